//! Runs solvers over a corpus and stores the rows, for npuz.

mod limits;
mod measure;
mod panics;

pub use limits::{LimitError, parse_memory, parse_nodes, parse_time};
pub use measure::{Contestant, Outcome};
