//! What can be wrong with a run's folder.

use std::io;
use std::path::{Path, PathBuf};

use crate::FORMAT_VERSION;

/// Why a run's folder could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read {}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A file could not be written.
    #[error("cannot write {}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The folder has no manifest.
    #[error("{} has no manifest.json; name a folder that `npuz run` wrote", .0.display())]
    NotARun(PathBuf),
    /// The folder was written by a later npuz.
    #[error(
        "{} has format version {version}, and this npuz reads up to {FORMAT_VERSION}; use a newer npuz",
        path.display()
    )]
    Newer {
        /// The manifest.
        path: PathBuf,
        /// Its format version.
        version: u64,
    },
    /// A file is not what npuz wrote.
    #[error("{place}: {cause}")]
    Damaged {
        /// The file, and the line if one is at fault.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// The folder holds something other than a run.
    #[error("{} holds {entry:?} and no run; choose a new or empty folder with --out", path.display())]
    Occupied {
        /// The folder.
        path: PathBuf,
        /// One of the names in it.
        entry: String,
    },
    /// Another process has the folder.
    #[error("another npuz is writing to {}; wait for it, or choose another --out", .0.display())]
    Locked(PathBuf),
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Read { path: path.to_owned(), source }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Write { path: path.to_owned(), source }
    }

    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { place: path.display().to_string(), cause: cause.to_string() }
    }
}
