//! Sends the shards of an experiment to a Slurm cluster.
//!
//! A [`Depot`] is the experiment's folder. The [`Queue`] tells which of its jobs Slurm still has,
//! and a [`Plan`] is the jobs that make up the rest of a [`Request`]: one that builds tables, arrays
//! with a task for each shard, and one that merges.
//!
//! No job id is stored. Jobs are known by their names, and finished work by its rows, so a
//! submission that is cut off at any point is completed by the next.

mod depot;
mod error;
mod options;
mod plan;
mod queue;
mod scripts;
mod tools;

pub use depot::Depot;
pub use error::Error;
pub use options::SbatchOptions;
pub use plan::{Plan, Request};
pub use queue::Queue;
pub use tools::ArraySize;
