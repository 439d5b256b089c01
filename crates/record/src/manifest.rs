//! `manifest.json`: what was planned, and what ran it.

use std::fmt;

use npuz_core::domain::Instance;
use npuz_core::{Guarantee, Limits};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::plan::stored_limits;
use crate::{Batch, ReportSettings, Shard, corpus, solver_identity};

/// The newest version of the folder's format.
pub const FORMAT_VERSION: u32 = 2;

/// What a run's folder holds, and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the folder's format.
    pub format_version: u32,
    /// The experiment's title.
    pub title: String,
    /// The shell command that reproduces the run; one a line if later ones added to it.
    pub command: String,
    /// The builds that wrote rows; more than one only on the user's word.
    pub builds: Vec<Build>,
    /// The machines that wrote rows.
    pub machines: Vec<Machine>,
    /// The seed of the generated corpora.
    pub seed: Option<u64>,
    /// The SHA-256 of `corpus.csv`, in hexadecimal.
    pub corpus_hash: String,
    /// The solvers, in the order given.
    pub solvers: Vec<SolverRecord>,
    /// The most repeats of any batch.
    pub repeats: u32,
    /// The most runs that went side by side.
    pub jobs: usize,
    /// The experiment's limits. A batch may have others.
    #[serde(with = "stored_limits")]
    pub limits: Limits,
    /// The runs that were asked for, earliest first.
    pub plan: Vec<Batch>,
    /// The part of the plan that this folder is for, unless it is for all of it.
    pub shard: Option<Shard>,
    /// How the report is drawn.
    pub report: ReportSettings,
    /// The keys that this build does not know, which it keeps for whoever wrote them.
    #[serde(flatten)]
    pub other_keys: Map<String, Value>,
    /// The same within `report`.
    #[serde(skip)]
    pub other_report_keys: Map<String, Value>,
}

impl Manifest {
    /// An experiment file refuses a key of the report that it does not know, as a likely slip. Here
    /// such keys are put aside first.
    pub(crate) fn from_json(text: &str) -> serde_json::Result<Self> {
        let fault = match serde_json::from_str(text) {
            Ok(manifest) => return Ok(manifest),
            Err(fault) => fault,
        };
        let mut whole: Value = serde_json::from_str(text)?;
        let usual = serde_json::to_value(ReportSettings::default())?;
        let is_unknown = |(key, value): &(String, Value)| {
            usual.get(key).is_none() && ReportSettings::deserialize(json!({ key: value })).is_err()
        };
        let Some(Value::Object(report)) = whole.get_mut("report") else { return Err(fault) };
        let other_report_keys;
        (other_report_keys, *report) = std::mem::take(report).into_iter().partition(is_unknown);
        Ok(Self { other_report_keys, ..Self::deserialize(whole).or(Err(fault))? })
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        if self.other_report_keys.is_empty() {
            return serde_json::to_string_pretty(self);
        }
        let mut whole = serde_json::to_value(self)?;
        for (key, value) in &self.other_report_keys {
            whole["report"][key] = value.clone();
        }
        serde_json::to_string_pretty(&whole)
    }

    /// The oldest format that holds a run on `instances`. A reader of version 1 would judge costs
    /// by their numbers of moves, so other domains get a version that it refuses.
    pub fn version_for(instances: &[Instance]) -> u32 {
        if corpus::names_domains(instances) { FORMAT_VERSION } else { 1 }
    }

    /// The solver with this name.
    pub fn solver(&self, name: &str) -> Option<&SolverRecord> {
        self.solvers.iter().find(|solver| solver.name == name)
    }

    /// Whether the instance at this position of the corpus belongs to the folder's shard.
    pub fn holds(&self, position: usize) -> bool {
        self.shard.is_none_or(|shard| shard.holds(position))
    }

    /// The batches that the folder runs on the instance at this position, earliest first.
    pub fn batches_for(&self, position: usize) -> impl DoubleEndedIterator<Item = &Batch> {
        let held = self.holds(position);
        self.plan.iter().filter(move |batch| held && batch.instances.contains(&position))
    }

    /// How often `solver` should have run on the instance at this position.
    pub fn planned_repeats(&self, position: usize, solver: &str) -> u32 {
        let has_solver = |batch: &&Batch| batch.solvers.iter().any(|name| name == solver);
        self.batches_for(position).filter(has_solver).map(|batch| batch.repeats).max().unwrap_or(0)
    }

    /// The latest batch that has `solver` on the instance at this position.
    pub fn last_batch(&self, position: usize, solver: &str) -> Option<&Batch> {
        self.batches_for(position).rfind(|batch| batch.solvers.iter().any(|name| name == solver))
    }

    /// Gives its solvers the names that `other` has for them, as `astar:manhattan:weight=2` for
    /// `astar:manhattan:weight=2.0`. Their order stays.
    pub fn spell_like(&mut self, other: &Self) {
        for place in 0..self.solvers.len() {
            let SolverRecord { name, command: None, .. } = self.solvers[place].clone() else {
                continue;
            };
            let identity = solver_identity(&name);
            let mut theirs = other.solvers.iter().map(|solver| &solver.name);
            // The first release took two spellings for two solvers, and a folder may have both.
            let Some(same) = theirs
                .find(|it| self.solver(it).is_none() && solver_identity(it) == identity)
                .filter(|_| other.solver(&name).is_none())
            else {
                continue;
            };
            let Self { solvers, plan, report, .. } = self;
            let planned = plan.iter_mut().flat_map(|batch| &mut batch.solvers);
            let mentions = planned.chain(&mut report.solvers).chain(&mut report.baseline);
            mentions.filter(|it| **it == name).for_each(|it| it.clone_from(same));
            if let Some(shown) = report.names.remove(&name) {
                report.names.insert(same.clone(), shown);
            }
            solvers[place].name.clone_from(same);
        }
    }

    /// Takes the solvers that it does not list out of the report's settings.
    pub fn forget_absent_solvers(&mut self) {
        let Self { solvers, report, .. } = self;
        let is_present = |name: &String| solvers.iter().any(|solver| solver.name == *name);
        report.solvers.retain(is_present);
        report.names.retain(|name, _| is_present(name));
        report.baseline.take_if(|name| !is_present(name));
    }

    /// Adds what a later run on the same corpus planned, and what ran it. Its choices prevail.
    pub fn absorb(&mut self, later: Self) {
        self.absorb_report(&later);
        for line in later.command.lines() {
            if !self.command.lines().any(|known| known == line) {
                self.command = format!("{}\n{line}", self.command).trim_start().to_owned();
            }
        }
        extend_with_new(&mut self.builds, later.builds);
        extend_with_new(&mut self.machines, later.machines);

        for solver in later.solvers {
            match self.solvers.iter_mut().find(|known| known.name == solver.name) {
                Some(known) => known.absorb(solver),
                None => self.solvers.push(solver),
            }
        }
        self.plan.retain(|earlier| !later.plan.iter().any(|batch| batch.covers(earlier)));
        self.plan.extend(later.plan);
        self.format_version = self.format_version.max(later.format_version);
        self.other_keys.extend(later.other_keys);
        self.other_report_keys.extend(later.other_report_keys);
        self.seed = self.seed.or(later.seed);
        self.repeats = self.repeats.max(later.repeats);
        self.jobs = self.jobs.max(later.jobs);
        self.limits = later.limits;
        if !later.title.is_empty() {
            self.title = later.title;
        }
    }

    /// Takes the later settings if there are any. A list of the solvers to show keeps those that
    /// the later run says nothing about, and gains those that it brings.
    fn absorb_report(&mut self, later: &Self) {
        let mut unmentioned = self.report.solvers.clone();
        if later.report == ReportSettings::default() {
            let names = later.solvers.iter().map(|solver| solver.name.clone());
            unmentioned = names.filter(|name| self.solver(name).is_none()).collect();
        } else {
            unmentioned.retain(|name| later.solver(name).is_none());
            self.report = later.report.clone();
        }
        if !self.report.solvers.is_empty() {
            extend_with_new(&mut self.report.solvers, unmentioned);
        }
    }
}

fn extend_with_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}

/// A build of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// The package's version.
    pub version: String,
    /// The commit that it was built from, if known, with `-dirty` after it if files had changed.
    pub commit: Option<String>,
    /// The compiler's version.
    pub compiler: String,
    /// Whether it is a debug build, whose timings mean little.
    pub debug: bool,
    /// The SHA-256 of the program's file, which tells apart builds with uncommitted changes or
    /// with a user's own solvers.
    pub program_hash: Option<String>,
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "npuz {} (", self.version)?;
        if let Some(commit) = &self.commit {
            let changed = if commit.ends_with("-dirty") { " with changes" } else { "" };
            write!(f, "commit {commit:.10}{changed}, ")?;
        }
        if let Some(hash) = &self.program_hash {
            write!(f, "program {hash:.10}, ")?;
        }
        write!(f, "{}, {})", self.compiler, if self.debug { "debug" } else { "release" })
    }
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
    /// The GPUs that the solvers were given, each with its driver.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<String>,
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
    /// The folder that the command runs in, unless it is the current one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The SHA-256 of the files that hold its code, as far as the command names them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program_hash: Option<String>,
    /// What the program is given, unless that is a line of JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub protocol: Option<String>,
    /// What its moves of tiles name, if the user said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notation: Option<String>,
    /// The one shape that it is given, if it knows no other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only_shape: Option<String>,
    /// Whether it may answer with a length or a cost, and no moves.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_omit_moves: bool,
    /// What `program_hash` was before the program was changed on the user's word.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_programs: Vec<String>,
    /// The keys that this build does not know.
    #[serde(flatten)]
    pub other_keys: Map<String, Value>,
}

impl SolverRecord {
    /// A solver inside the program.
    pub fn new(name: impl Into<String>, guarantee: Guarantee) -> Self {
        Self {
            name: name.into(),
            guarantee,
            command: None,
            folder: None,
            program_hash: None,
            protocol: None,
            notation: None,
            only_shape: None,
            may_omit_moves: false,
            earlier_programs: Vec::new(),
            other_keys: Map::new(),
        }
    }

    /// Whether its program took the place of that of `other`.
    pub fn succeeds(&self, other: &Self) -> bool {
        other.program_hash.as_ref().is_some_and(|hash| self.earlier_programs.contains(hash))
    }

    /// Becomes what a later run has under the same name, and remembers the program that it was.
    fn absorb(&mut self, later: Self) {
        let earlier = std::mem::replace(self, later);
        extend_with_new(&mut self.earlier_programs, earlier.earlier_programs);
        extend_with_new(&mut self.earlier_programs, Vec::from_iter(earlier.program_hash));
        self.earlier_programs.retain(|hash| Some(hash) != self.program_hash.as_ref());
        self.other_keys.extend(earlier.other_keys);
    }
}
