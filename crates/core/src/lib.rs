//! Boards, moves, counts, limits and the traits that the parts of npuz meet through.
//!
//! There are two levels. A [`Board`] and a [`Puzzle`] are checked values for input and output, and a
//! [`Solver`] answers them. Inside a search, boards are packed into a [`State`], and the algorithm
//! ([`Blind`] or [`Informed`]) is generic over that and over its [`Heuristic`], so that nothing is
//! dispatched per node.

mod board;
mod budget;
mod goal;
mod heuristic;
mod limits;
mod measurement;
mod meter;
mod moves;
mod notice;
mod options;
mod problem;
mod puzzle;
pub mod rank;
mod search;
mod shape;
mod solver;
mod state;
mod trace;
mod watch;

pub use board::{Board, BoardError, Tile};
pub use budget::{Budget, Claim};
pub use goal::NamedGoal;
pub use heuristic::{Child, Estimate, Heuristic, Properties, TileCosts};
pub use limits::Limits;
pub use measurement::{Counts, Layer, Measurement};
pub use meter::Meter;
pub use moves::{Move, Moves, MovesError};
pub use notice::{Listener, Notice};
pub use options::{OptionDoc, Options, SpecError, closest};
pub use problem::{Node, Problem, Slide, Step};
pub use puzzle::{Distance, Instance, Puzzle, ShapeMismatch};
pub use search::{About, Algorithm, Answer, Blind, Guarantee, Informed, Stop};
pub use shape::{Cell, Shape, ShapeError};
pub use solver::{Parity, Prepared, Solver};
pub use state::{Bytes, Packed16, Packed25, State, Tagged};
pub use trace::{Direction, Expansion};
pub use watch::{Pulse, Watch};

/// A number of moves, or an estimate of one.
pub type Cost = u32;
