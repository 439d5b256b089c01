//! Why a run or a merge does not go ahead.

use std::path::PathBuf;

use npuz_record::Build;

/// Why an experiment could not be read, run or merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something in an experiment, or in the flags that amend it, is wrong.
    #[error("{}{cause}", place.as_ref().map_or_else(String::new, |place| format!("{place}: ")))]
    Experiment {
        /// The file and line, unless a flag is at fault.
        place: Option<String>,
        /// What is wrong, and the remedy.
        cause: String,
    },
    /// A file of an experiment could not be read.
    #[error(transparent)]
    Read(#[from] npuz_corpus::ReadError),
    /// A folder could not be read or written.
    #[error(transparent)]
    Record(#[from] npuz_record::Error),
    /// A folder holds results that do not go with the others.
    #[error("{} {cause}", folder.display())]
    Mismatch {
        /// The folder.
        folder: PathBuf,
        /// What it holds, and the remedy.
        cause: String,
    },
    /// A folder holds the results of another build.
    #[error(
        "{} holds results of another build\n  it has:  {there}\n  against: {here}\n\
         Their counts and timings may not compare. Keep them apart, or allow it with --mix-builds",
        folder.display()
    )]
    OtherBuild {
        /// The folder.
        folder: PathBuf,
        /// The build that wrote it.
        there: Box<Build>,
        /// The build that it was to be mixed with.
        here: Box<Build>,
    },
    /// A folder's rows would not fit in memory.
    #[error("{0}; ask for fewer runs, or keep them in shards")]
    TooLarge(npuz_store::Shortage),
    /// The system would not start a thread.
    #[error("cannot start a thread ({0}); ask for fewer --jobs")]
    Threads(String),
}

/// Not derived: as a source, the shortage would be printed twice.
impl From<npuz_store::Shortage> for Error {
    fn from(shortage: npuz_store::Shortage) -> Self {
        Self::TooLarge(shortage)
    }
}

impl Error {
    pub(crate) fn threads(error: impl ToString) -> Self {
        Self::Threads(error.to_string())
    }

    /// A fault of the command line.
    pub(crate) fn by_flag(cause: impl ToString) -> Self {
        Self::Experiment { place: None, cause: cause.to_string() }
    }

    pub(crate) fn mismatch(folder: impl Into<PathBuf>, cause: impl Into<String>) -> Self {
        Self::Mismatch { folder: folder.into(), cause: cause.into() }
    }
}
