//! The files of a run's folder for npuz.

mod manifest;
mod report_settings;
mod row;

pub use manifest::{Build, Machine, Manifest, SolverRecord};
pub use report_settings::{FigureSize, ImageFormat, ReportSettings};
pub use row::{Row, Status};

use npuz_core::Instance;

/// A run's folder, in memory.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// `manifest.json`.
    pub manifest: Manifest,
    /// `corpus.csv`.
    pub instances: Vec<Instance>,
    /// `results.csv`, at most one row per instance, solver and repeat, in no particular order.
    pub rows: Vec<Row>,
}
