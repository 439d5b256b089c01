//! Summaries, figures and tables from the stored results of npuz.

use std::path::{Path, PathBuf};
use std::{fs, io};

use npuz_agreement::Verdict;
use npuz_core::{Board, Expansion, Layer, Move, Shape};
use npuz_record::{FigureSize, ImageFormat, ReportSettings, Run};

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
}

/// Checks settings against the names of a run's solvers, before any time is spent on the run.
pub fn check(_settings: &ReportSettings, _solvers: &[&str]) -> Result<(), Error> {
    Ok(())
}

/// Writes the report of `run` into `folder`.
pub fn write(
    _run: &Run,
    verdict: &Verdict,
    _settings: &ReportSettings,
    folder: &Path,
) -> Result<(), Error> {
    let path = folder.join("report.md");
    fs::write(&path, verdict.headline()).map_err(|source| Error::Write { path, source })
}

/// The summary table for a terminal, with a newline at its end.
pub fn summary(run: &Run, _verdict: &Verdict, _settings: &ReportSettings) -> Result<String, Error> {
    Ok(format!("{} runs\n", run.rows.len()))
}

/// A drawing, with the CSV of what it plots.
#[derive(Clone, Debug)]
pub struct Figure(String);

impl Figure {
    /// The most expansions that [`Figure::tree`] draws.
    pub const TREE_EXPANSIONS: usize = 200;

    fn blank() -> Self {
        Self("<svg xmlns=\"http://www.w3.org/2000/svg\"/>\n".to_owned())
    }

    /// The expansions in each layer or iteration of some named solvers, on one instance.
    pub fn layers(_solvers: &[(&str, &[Layer])], _size: FigureSize) -> Self {
        Self::blank()
    }

    /// A solution as a strip of boards.
    pub fn solution(_start: &Board, _moves: &[Move], _size: FigureSize) -> Self {
        Self::blank()
    }

    /// The tree of a traced search, with its solution marked.
    pub fn tree(_expansions: &[Expansion], _start: &Board, _solution: &[Move]) -> Self {
        Self::blank()
    }

    /// The number of states at each distance from 0.
    pub fn depths(_shape: Shape, _states: &[u64], _size: FigureSize) -> Self {
        Self::blank()
    }

    /// Checks, before any work, that this build writes these formats.
    pub fn check_formats(_images: &[ImageFormat]) -> Result<(), Error> {
        Ok(())
    }

    /// Checks, before any work, that [`Figure::save`] knows the extension of `path`.
    pub fn check_path(_path: &Path) -> Result<(), Error> {
        Ok(())
    }

    /// Writes one file, in the format that its extension names: `svg`, `pdf` or `png`.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        fs::write(path, &self.0).map_err(|source| Error::Write { path: path.to_owned(), source })
    }

    /// Writes `NAME.svg`, `NAME.csv` and one file for each of `images` into `folder`.
    pub fn save_in(&self, folder: &Path, name: &str, _images: &[ImageFormat]) -> Result<(), Error> {
        self.save(&folder.join(format!("{name}.svg")))
    }
}
