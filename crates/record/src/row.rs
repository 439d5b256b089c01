//! One line of `results.csv`.

use npuz_core::{Cost, Moves};
use serde::{Deserialize, Serialize};

/// How a run ended.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It found a solution.
    Solved,
    /// It found that there is none.
    Unsolvable,
    /// It ran out of time.
    TimeLimit,
    /// It ran out of memory.
    MemoryLimit,
    /// It ran out of expansions.
    NodeLimit,
    /// The solver is not for this shape.
    Unsupported,
    /// The solver broke.
    #[default]
    Error,
}

/// One run of one solver on one instance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The id in the corpus.
    pub instance: String,
    /// The spec.
    pub solver: String,
    /// Which run of this pair it is, from 1.
    pub repeat: u32,
    /// How it ended.
    pub status: Status,
    /// The number of moves, if solved.
    pub length: Option<Cost>,
    /// The solution, if solved.
    pub moves: Option<Moves>,
    /// The heuristic's value at the start, where there is one.
    pub h_start: Option<Cost>,
    /// States whose children were asked for. An external solver may not say.
    pub expanded: Option<u64>,
    /// Roots and children made. An external solver may not say.
    pub generated: Option<u64>,
    /// The expansions that no tie-breaking can change, for searches that have layers.
    pub expanded_before_last: Option<u64>,
    /// Wall time of the search.
    pub seconds: f64,
    /// Time spent on building or loading heuristic tables for this run.
    pub setup_seconds: f64,
    /// The most memory that the search held.
    pub peak_bytes: u64,
    /// The code path that ran, for searches that have several.
    pub kernel: Option<String>,
    /// The reason for an `unsupported` or `error` status.
    pub note: Option<String>,
}
