//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

/// Why a report or a figure was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be written.
    #[error("cannot write {}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// Files that npuz did not write, or that were changed since, stand where its own would go.
    #[error("{0}")]
    InTheWay(String),
    /// The settings cannot be applied to the run's solvers.
    #[error("{0}")]
    Settings(String),
    /// A figure's path ends in something other than `.svg`, `.pdf` and `.png`.
    #[error("cannot tell the format of {}; end its name in .svg, .pdf or .png", .0.display())]
    UnknownFormat(PathBuf),
    /// PDF or PNG was asked of a build without the `images` feature.
    #[error(
        "PDF and PNG figures need npuz's cargo feature `images`; add `--features images` to \
         `cargo install`, or in a crate of your own to `cargo add npuz`"
    )]
    NoImages,
    /// A figure could not be turned into PDF or PNG.
    #[error("cannot convert the figure: {0}")]
    Convert(String),
    /// Two runs have nothing to set side by side.
    #[error("{0}")]
    NothingInCommon(String),
}

impl Error {
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Write { path: path.to_owned(), source }
    }
}
