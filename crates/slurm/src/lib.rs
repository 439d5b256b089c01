//! Sends the shards of an experiment to a Slurm cluster.
//!
//! A [`Plan`] is the jobs that a [`Request`] still needs: one that sets up the solvers, arrays with
//! a task for each shard, and one that merges. It is made from the experiment's folder and from
//! Slurm's queue, which together give the shards' [`Progress`].
//!
//! No job id is stored. Jobs are known by their names, and finished work by its rows, so a
//! submission that is cut off at any point is completed by the next.

mod cluster;
mod error;
mod job;
mod options;
mod plan;
mod progress;
mod queue;
mod request;
mod scripts;
mod setup;
mod submission;

pub use error::Error;
pub use options::SbatchOptions;
pub use plan::Plan;
pub use progress::Progress;
pub use request::Request;
pub use setup::set_up;
pub use submission::shard_folders;
