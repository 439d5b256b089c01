//! The files of a run's folder for npuz.

mod manifest;
mod plan;
mod report_settings;
mod row;
mod text;

pub use manifest::{Build, FORMAT_VERSION, Machine, Manifest, SolverRecord};
pub use plan::{Batch, Shard, ShardError};
pub use report_settings::{FigureSize, ImageFormat, ReportSettings};
pub use row::{Row, Status};
pub use text::{one_line, shell_line};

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
