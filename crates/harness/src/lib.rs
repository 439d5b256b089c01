//! Runs solvers over a corpus and stores the rows, for npuz.

mod entrant;
mod limits;
mod measure;
mod observer;
mod panics;

pub use entrant::{Entrant, Resolver, parse_guarantee};
pub use limits::{LimitError, default_memory, parse_memory, parse_nodes, parse_time};
pub use measure::{Contestant, Outcome};
pub use observer::Observer;
