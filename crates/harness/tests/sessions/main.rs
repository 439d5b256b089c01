//! Sessions in real folders, with solvers whose every result is known beforehand.

mod faulty_solvers;
mod life;
mod model;
mod ring;
