//! What a folder holds of an experiment already, and what is left to run.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;

use npuz_core::Limits;
use npuz_record::{
    Build, Extent, Machine, Manifest, Row, RunIndex, RunKey, Shard, Status, corpus_hash,
    load_corpus, load_rows,
};

use crate::execute::Task;
use crate::{Error, Experiment, compatible, default_memory};

/// How an experiment is run, as opposed to what it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conditions {
    /// How many runs go side by side; 0 is taken as 1.
    pub jobs: usize,
    /// The part of the experiment to run, unless it is all of it.
    pub shard: Option<Shard>,
    /// Whether stored runs that have no answer are made again, even under the same limits.
    pub retry: bool,
    /// Whether rows may join those of another build.
    pub mix_builds: bool,
    /// The bytes that all jobs together can get, if the runs are for another machine than this.
    pub memory: Option<u64>,
    /// This program.
    pub build: Build,
    /// This computer.
    pub machine: Machine,
    /// The shell command that reproduces the experiment.
    pub command: String,
}

/// What a folder holds of an experiment, and what it lacks.
#[derive(Debug)]
pub struct Backlog {
    /// The folder's manifest with the experiment added.
    pub(crate) manifest: Manifest,
    pub(crate) tasks: Vec<Task>,
    /// The stored runs that are among the tasks.
    pub(crate) stale: HashSet<RunKey>,
    kept: usize,
    pub(crate) extent: Extent,
}

impl Backlog {
    /// Looks at `folder`, which need not exist, and writes nothing. It fails if the folder holds a
    /// run that the experiment may not join.
    pub fn of(
        experiment: &Experiment,
        folder: &Path,
        conditions: &Conditions,
    ) -> Result<Self, Error> {
        let asked = manifest_for(experiment, conditions);
        let mut manifest = match Manifest::load(folder) {
            Err(npuz_record::Error::NotARun(_)) => asked,
            stored => joined(folder, stored?, asked, experiment, conditions.mix_builds)?,
        };
        forget_absent_solvers(&mut manifest);

        let share = |bytes| bytes / conditions.jobs.max(1) as u64;
        let memory = conditions.memory.map(share).or_else(|| default_memory(conditions.jobs));
        let (mut kept, mut stale) = (HashSet::new(), HashSet::new());
        let index = RunIndex::new(&manifest, &experiment.instances);
        let extent = load_rows(folder, &index, |key, row| {
            let again = |limits| {
                (conditions.retry && !row.status.is_finished())
                    || has_more_room(&row, limits, memory)
            };
            let is_stale = limits_for(experiment, key, &row.solver).is_some_and(again);
            if is_stale { &mut stale } else { &mut kept }.insert(key);
            Ok(())
        })?;
        let tasks = tasks_without(experiment, &manifest, &kept);
        Ok(Self { manifest, tasks, stale, kept: kept.len(), extent })
    }

    /// The number of runs to make.
    pub fn due(&self) -> usize {
        self.tasks.len()
    }

    /// The number of those that have a row already, which will be replaced.
    pub fn retried(&self) -> usize {
        self.stale.len()
    }

    /// The number of rows that stay.
    pub fn kept(&self) -> usize {
        self.kept
    }

    /// Whether the results end in part of a line.
    pub fn cut_short(&self) -> bool {
        self.extent.cut_bytes > 0
    }
}

fn manifest_for(experiment: &Experiment, conditions: &Conditions) -> Manifest {
    Manifest {
        format_version: Manifest::version_for(&experiment.instances),
        title: experiment.title.clone(),
        command: conditions.command.clone(),
        builds: vec![conditions.build.clone()],
        machines: vec![conditions.machine.clone()],
        seed: experiment.seed,
        corpus_hash: corpus_hash(&experiment.instances),
        solvers: experiment.solvers.iter().map(|solver| solver.record.clone()).collect(),
        repeats: experiment.plan.iter().map(|batch| batch.repeats).max().unwrap_or(1),
        // Known once the runs that are due have been counted.
        jobs: 1,
        limits: experiment.limits,
        plan: experiment.plan.clone(),
        shard: conditions.shard,
        report: experiment.report.clone(),
    }
}

fn joined(
    folder: &Path,
    mut stored: Manifest,
    asked: Manifest,
    experiment: &Experiment,
    mix: bool,
) -> Result<Manifest, Error> {
    compatible::check(folder, &stored, &asked, mix)?;
    if stored.shard != asked.shard {
        let cause = match stored.shard {
            Some(shard) => {
                format!("holds shard {shard}; give each shard its own --out, then merge")
            }
            None => "holds a whole run; give each shard its own --out, then merge".to_owned(),
        };
        return Err(Error::mismatch(folder, cause));
    }
    match load_corpus(folder, &stored, &|spec| experiment.domain(spec)) {
        // A kill can come between writing the manifest and writing the corpus.
        Err(npuz_record::Error::Read { source, .. }) if source.kind() == ErrorKind::NotFound => {}
        found => drop(found?),
    }
    stored.absorb(asked);
    Ok(stored)
}

/// Flags may have left out solvers that the experiment's `[report]` speaks of.
fn forget_absent_solvers(Manifest { solvers, report, .. }: &mut Manifest) {
    let is_present = |name: &String| solvers.iter().any(|solver| solver.name == *name);
    report.solvers.retain(is_present);
    report.names.retain(|name, _| is_present(name));
    report.baseline.take_if(|name| !is_present(name));
}

/// The limits that the experiment sets on a run, if it has that run.
fn limits_for(experiment: &Experiment, key: RunKey, solver: &str) -> Option<Limits> {
    let mut batches = experiment.plan.iter();
    let batch = batches.find(|batch| batch.instances.contains(&key.position))?;
    let has_run = key.repeat <= batch.repeats && batch.solvers.iter().any(|name| name == solver);
    has_run.then_some(batch.limits)
}

/// Whether the limit that stopped `row` has been raised or lifted.
fn has_more_room(row: &Row, limits: Limits, default_memory: Option<u64>) -> bool {
    // The machine's free memory drifts, and that alone should not undo a day's work.
    const MORE_MEMORY: f64 = 1.5;
    let Some(before) = row.limit else { return false };
    match (row.status.limit_among(limits), default_memory) {
        (Some(now), _) => now > before,
        (None, Some(bytes)) if row.status == Status::MemoryLimit => {
            bytes as f64 > MORE_MEMORY * before
        }
        (None, _) => row.status.is_limit(),
    }
}

/// The experiment's runs but for `kept`. Solvers take turns, so that a slow spell of the machine
/// falls on all alike.
fn tasks_without(
    experiment: &Experiment,
    manifest: &Manifest,
    kept: &HashSet<RunKey>,
) -> Vec<Task> {
    let mut tasks = Vec::new();
    for (number, batch) in experiment.plan.iter().enumerate() {
        let places = |name: &String| {
            let listed = experiment.solvers.iter().position(|it| it.record.name == *name)?;
            Some((listed, manifest.solvers.iter().position(|it| it.name == *name)?))
        };
        let solvers: Vec<(usize, usize)> = batch.solvers.iter().filter_map(places).collect();
        for position in batch.instances.clone().filter(|&position| manifest.holds(position)) {
            for repeat in 1..=batch.repeats {
                for &(listed, solver) in &solvers {
                    if !kept.contains(&RunKey { position, repeat, solver }) {
                        tasks.push(Task { position, repeat, solver: listed, batch: number });
                    }
                }
            }
        }
    }
    tasks
}
