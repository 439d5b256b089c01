//! Runs solvers over a corpus and stores the rows, for npuz. It knows no algorithm.
//!
//! A [`Design`] is an experiment file as written, and an [`Experiment`] is its instances and
//! solvers. A [`Session`] makes the runs that a folder lacks, each through a [`Runner`], and
//! [`merge()`] joins the folders of shards.

mod backlog;
mod compatible;
mod error;
mod execute;
mod experiment;
mod limits;
mod listed;
mod measure;
mod merge;
mod observer;
mod panics;
mod session;
mod sweep;
mod visits;

pub use backlog::{Backlog, Conditions};
pub use error::Error;
pub use experiment::{Design, Experiment, Overrides};
pub use limits::{LimitError, default_memory, parse_memory, parse_nodes, parse_time};
pub use listed::{ListedSolver, Resolver, parse_guarantee};
pub use measure::{Run, Runner};
pub use merge::{Merged, merge};
pub use npuz_external::Conventions;
pub use observer::Observer;
pub use session::Session;
pub use sweep::sweep;
