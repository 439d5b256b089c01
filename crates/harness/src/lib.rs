//! Runs solvers over a corpus and stores the rows, for npuz. It knows no algorithm.
//!
//! A [`Design`] is an experiment file as written, and an [`Experiment`] is its instances and
//! solvers. A [`Session`] makes the runs that a folder lacks, each through a [`Contestant`], and
//! [`merge()`] joins the folders of shards.

mod backlog;
mod compatible;
mod entrant;
mod error;
mod execute;
mod experiment;
mod limits;
mod measure;
mod merge;
mod observer;
mod panics;
mod session;

pub use backlog::{Backlog, Conditions};
pub use entrant::{Entrant, Resolver, parse_guarantee};
pub use error::Error;
pub use experiment::{Amendments, Design, Experiment};
pub use limits::{LimitError, default_memory, parse_memory, parse_nodes, parse_time};
pub use measure::{Contestant, Outcome};
pub use merge::{Merged, merge};
pub use observer::Observer;
pub use session::Session;
