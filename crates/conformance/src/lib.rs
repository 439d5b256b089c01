//! Checks that solvers and heuristics do what they declare, in any domain.
//!
//! A [`Kit`] checks a solver, and a [`HeuristicCheck`] a heuristic. Both take their true distances
//! from [`npuz_space`], whose exhaustive searches share no code with any solver.

mod heuristic;
mod solver;

pub use heuristic::{CheckError, Findings, HeuristicCheck};
pub use solver::{Fault, Kit, Rule, Summary, check};
