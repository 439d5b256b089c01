//! One line of `results.csv`.

use std::fmt;
use std::sync::Arc;

use npuz_core::Limits;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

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
    /// It is an incomplete search, and ended without a solution.
    GaveUp,
    /// The solver is not for this domain or shape.
    Unsupported,
    /// An outside program printed something whose answer cannot be told.
    Unreadable,
    /// The solver broke.
    #[default]
    Error,
}

impl Status {
    /// Every status.
    pub const ALL: [Self; 9] = [
        Self::Solved,
        Self::Unsolvable,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::NodeLimit,
        Self::GaveUp,
        Self::Unsupported,
        Self::Error,
        Self::Unreadable,
    ];

    /// The word in the `status` column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::NodeLimit => "node-limit",
            Self::GaveUp => "gave-up",
            Self::Unsupported => "unsupported",
            Self::Unreadable => "unreadable",
            Self::Error => "error",
        }
    }

    /// Whether the run has an answer: solved or unsolvable.
    pub const fn is_finished(self) -> bool {
        matches!(self, Self::Solved | Self::Unsolvable)
    }

    /// Whether the run fails the check whatever the instance: an error, or an unreadable output.
    pub const fn is_broken(self) -> bool {
        matches!(self, Self::Error | Self::Unreadable)
    }

    /// Whether a limit stopped the run.
    pub const fn is_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::NodeLimit)
    }

    /// The one of `limits` that this status names, in seconds, bytes or expansions.
    pub fn limit_among(self, limits: Limits) -> Option<f64> {
        match self {
            // One division, so that the number is the one nearest to its nine decimals.
            Self::TimeLimit => limits.time.map(|time| time.as_nanos() as f64 / 1e9),
            Self::MemoryLimit => limits.memory.map(|bytes| bytes as f64),
            Self::NodeLimit => limits.nodes.map(|nodes| nodes as f64),
            _ => None,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One run of one solver on one instance. It serializes as the object that `solve --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row {
    /// The id in the corpus.
    pub instance: String,
    /// The spec.
    pub solver: String,
    /// Which run of this pair it is, from 1.
    pub repeat: u32,
    /// How it ended.
    pub status: Status,
    /// The number of moves of the solution.
    pub length: Option<u32>,
    /// The solution, as its domain writes it. A run that was stopped has the best that it reported.
    /// A solver that [may omit them](crate::SolverRecord::may_omit_moves) can have a cost alone.
    pub moves: Option<String>,
    /// The heuristic's value at the start, where there is one.
    #[serde(serialize_with = "as_number")]
    pub h_start: Option<f64>,
    /// States whose children were asked for. An external solver may not say.
    pub expanded: Option<u64>,
    /// Roots and children made. An external solver may not say.
    pub generated: Option<u64>,
    /// The expansions that no tie-breaking can change, for searches that have layers.
    pub expanded_before_last: Option<u64>,
    /// Wall time of the search.
    pub seconds: f64,
    /// Time spent on building or loading heuristic tables for this run. Runs that share tables
    /// have it in the first of their rows, so the column adds up to the time that was spent.
    pub setup_seconds: f64,
    /// The most memory that the search held.
    pub peak_bytes: u64,
    /// The code path that ran, for searches that have several.
    pub kernel: Option<String>,
    /// The limit that stopped the run, in seconds, bytes or expansions as the status says.
    pub limit: Option<f64>,
    /// The reason for an `unsupported`, `unreadable` or `error` status, what the machine did to the run, or how
    /// an outside program's answer was read.
    pub note: Option<String>,
    /// The domain's spec.
    pub domain: String,
    /// The sum of the costs of the solution's moves.
    #[serde(serialize_with = "as_number")]
    pub cost: Option<f64>,
    /// The search's own counters.
    #[serde(serialize_with = "as_map")]
    pub counters: Vec<(String, u64)>,
    /// Each better solution that the search reported on its way.
    pub improvements: Vec<Milestone>,
    /// What it ran under, which many rows share. Every row of a folder has it.
    #[serde(flatten, serialize_with = "as_columns")]
    pub provenance: Option<Arc<Provenance>>,
    /// The processor time of the run's own threads, or of the outside program.
    pub cpu_seconds: Option<f64>,
    /// The GPU that the solver was given, with its driver.
    pub device: Option<String>,
    /// The most states that the search kept at once: open and closed, or on its path. Rows from
    /// before format 3, outside programs and runs that a limit stopped do not have it.
    pub peak_states: Option<u64>,
    /// The size of the heuristic's tables, which `peak_bytes` leaves out. Rows from before format 3
    /// and outside programs do not have it.
    pub table_bytes: Option<u64>,
    /// The name and the text of each column that the user added, unless it is empty in this row.
    #[serde(skip)]
    pub own_columns: Box<[(Arc<str>, String)]>,
}

/// The limits that a run had, and the program that made it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The limits that the user set. The memory that the machine happened to have is not among them.
    pub limits: Limits,
    /// The start of the `program_hash` of the solver, or else of the build. It is never empty.
    pub program: String,
}

impl Provenance {
    /// What stands for a program whose hash was not kept.
    pub const UNKNOWN_PROGRAM: &str = "unknown";

    /// For a run of the program with this hash, if its file could be read.
    pub fn new(limits: Limits, program_hash: Option<&str>) -> Self {
        Self { limits, program: format!("{:.10}", program_hash.unwrap_or(Self::UNKNOWN_PROGRAM)) }
    }
}

impl Row {
    /// The row as one line of JSON, with the fields of `results.csv`.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a row has only text and numbers")
    }

    /// The limits that the user set on this run, if they are known.
    pub fn limits(&self) -> Option<Limits> {
        self.provenance.as_ref().map(|it| it.limits)
    }

    /// The program that made this run, if it is known.
    pub fn program(&self) -> Option<&str> {
        self.provenance.as_ref().map(|it| &*it.program)
    }

    /// Whether it ran out of the machine's memory, and not into a limit that the user set.
    pub fn is_shortage(&self) -> bool {
        let set = self.limits().and_then(|limits| self.status.limit_among(limits));
        self.status == Status::MemoryLimit && (set.is_none() || set != self.limit)
    }

    /// Whether it and `other`, a row of the same run, were made at one and the same time.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let marks = |row: &Self| (row.seconds, row.cpu_seconds, row.limits());
        marks(self) == marks(other)
    }
}

/// A solution that was cheaper than any before it in its run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Milestone {
    /// Its cost.
    pub cost: f64,
    /// The wall time until it was found.
    pub seconds: f64,
    /// The expansions until it was found.
    pub expanded: u64,
}

/// A whole cost is written without a point, so that programs can read it as an integer.
fn as_number<S: Serializer>(cost: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *cost {
        Some(whole) if whole.fract() == 0.0 => serializer.serialize_u64(whole as u64),
        other => other.serialize(serializer),
    }
}

fn as_map<S: Serializer>(pairs: &[(String, u64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, count)| (name, count)))
}

fn as_columns<S: Serializer>(
    provenance: &Option<Arc<Provenance>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let limits = provenance.as_ref().map_or(Limits::NONE, |it| it.limits);
    let mut columns = serializer.serialize_map(None)?;
    columns.serialize_entry("time_limit", &Status::TimeLimit.limit_among(limits))?;
    columns.serialize_entry("memory_limit", &limits.memory)?;
    columns.serialize_entry("node_limit", &limits.nodes)?;
    columns.serialize_entry("program", &provenance.as_ref().map(|it| &it.program))?;
    columns.end()
}
