//! `manifest.json`: what was planned, and what ran it.

use npuz_core::Guarantee;
use serde::{Deserialize, Serialize};

use crate::ReportSettings;

/// What a run's folder holds, and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the folder's format.
    pub format_version: u32,
    /// The experiment's title.
    pub title: String,
    /// The shell command that reproduces the run.
    pub command: String,
    /// The builds that wrote rows; more than one only on the user's word.
    pub builds: Vec<Build>,
    /// The machines that wrote rows.
    pub machines: Vec<Machine>,
    /// The seed of the generated corpora.
    pub seed: Option<u64>,
    /// A hash of the corpus.
    pub corpus_hash: String,
    /// The solvers, in the order given.
    pub solvers: Vec<SolverRecord>,
    /// How often each run is made.
    pub repeats: u32,
    /// The most runs that went side by side.
    pub jobs: usize,
    /// How the report is drawn.
    pub report: ReportSettings,
}

/// A build of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// The package's version.
    pub version: String,
    /// The commit that it was built from, if known.
    pub commit: Option<String>,
    /// The compiler's version.
    pub compiler: String,
    /// Whether it is a debug build, whose timings mean little.
    pub debug: bool,
}

/// A computer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's model.
    pub cpu: String,
    /// The number of cores that the program could use.
    pub cores: usize,
    /// The operating system and its version.
    pub system: String,
    /// The fastest IDA* kernel that the processor runs.
    pub kernel: String,
}

/// A solver of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolverRecord {
    /// Its name in the rows.
    pub name: String,
    /// What it is held to.
    pub guarantee: Guarantee,
    /// The command of an external solver.
    pub command: Option<String>,
}
