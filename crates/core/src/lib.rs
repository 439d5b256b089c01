//! Counts, limits, boards and the traits that the parts of npuz meet through.
//!
//! There are two levels. The lab sees a [`domain`] through trait objects, with states and moves as
//! text. A search sees a [`graph`], and is generic over that and over its heuristic, so that
//! the compiler can inline both. Every node and byte goes through a [`Meter`].
//!
//! Sliding tiles are here too, as a [`TileGraph`] of packed [`State`]s, because several searches have
//! [specialised](graph::Specialised) code for them.

mod board;
mod budget;
pub mod domain;
mod goal;
pub mod graph;
mod kernel;
mod limits;
mod measurement;
mod meter;
mod moves;
mod notice;
mod options;
mod puzzle;
pub mod rank;
mod search;
mod shape;
mod spec;
pub mod spreadsheet;
mod state;
pub mod structure;
mod text;
mod tile_costs;
mod tile_graph;
mod trace;
mod watch;
pub mod weight;

pub use board::{Board, BoardError, Tile};
pub use budget::{Budget, Claim};
pub use goal::NamedGoal;
pub use graph::Properties;
pub use kernel::Kernel;
pub use limits::Limits;
pub use measurement::{Counts, Improvement, Layer, Measurement};
pub use meter::Meter;
pub use moves::{Move, Moves, MovesError};
pub use notice::{Listener, Notice};
pub use options::{OptionDoc, Options, SpecError, closest};
pub use puzzle::{Puzzle, ShapeMismatch};
pub use search::{About, Algorithm, Answer, Guarantee, Stop};
pub use shape::{Cell, Shape, ShapeError};
pub use spec::Spec;
pub use state::{Bytes, Packed16, Packed25, State, Tagged};
pub use text::one_line;
pub use tile_costs::TileCosts;
pub use tile_graph::{Node, Slide, Step, TileGraph};
pub use trace::{Direction, ListSizes, Visit};
pub use watch::{StopCheck, Watch};

/// A number of moves.
pub type Length = u32;
