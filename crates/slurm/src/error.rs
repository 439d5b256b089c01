//! Why nothing, or not everything, was submitted.

use std::io;
use std::path::{Path, PathBuf};

/// Why a submission failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("cannot use {}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The folder is not one for this submission.
    #[error("{} {cause}", path.display())]
    Folder {
        /// The folder, or the file in it that is at fault.
        path: PathBuf,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// An option for `sbatch` would break the submission.
    #[error("cannot pass {option:?} to sbatch: {cause}")]
    Option {
        /// The word as it was given.
        option: String,
        /// Why not.
        cause: &'static str,
    },
    /// There are more shards than instances.
    #[error("--shards is more than the {instances} instances")]
    TooManyShards {
        /// How many there are.
        instances: usize,
    },
    /// More than one cluster is named.
    #[error(
        "{0:?} names several clusters, but a job can wait only for jobs on its own; name one in \
         --clusters, SLURM_CLUSTERS or SBATCH_CLUSTERS"
    )]
    Clusters(String),
    /// The site takes no more jobs for now. It holds what `sbatch` said.
    #[error(
        "the limit on submitted jobs is reached, so give the same command again when some have \
         ended ({0})"
    )]
    SubmitLimit(String),
    /// A solver's set-up failed.
    #[error("cannot prepare {solver}")]
    Setup {
        /// Its name.
        solver: String,
        /// Why not.
        source: npuz_core::Stop,
    },
    /// The stored rows cannot be read, or are not this experiment's.
    #[error(transparent)]
    Rows(#[from] npuz_harness::Error),
    /// One of Slurm's programs is not installed here.
    #[error(
        "cannot find {0}; submit from a login node of the cluster, or see the jobs with --dry-run"
    )]
    NoSlurm(&'static str),
    /// One of Slurm's programs failed.
    #[error("{tool} failed: {message}")]
    Tool {
        /// The program.
        tool: &'static str,
        /// What it said.
        message: String,
    },
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }

    pub(crate) fn folder(path: &Path, cause: impl Into<String>) -> Self {
        Self::Folder { path: path.to_owned(), cause: cause.into() }
    }
}
