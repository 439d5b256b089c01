//! What a reader must know before trusting the numbers, and what the run was made with.

use std::collections::BTreeSet;

use bytesize::ByteSize;
use npuz_agreement::Verdict;
use npuz_core::{Guarantee, Limits};
use npuz_record::Manifest;

use crate::study::{Cohort, ShownSolver, Study};
use crate::text::listed;
use crate::unit::{Unit, counted, grouped};

pub(super) fn notes(study: &Study, cohorts: &[Cohort], verdict: &Verdict) -> Vec<String> {
    let mut notes = Vec::new();
    if verdict.failed > 0 {
        notes.push("The check failed, and the numbers below include the runs at fault.".to_owned());
    }
    if let Some(shard) = study.run.manifest.shard {
        notes.push(format!("This is shard {shard} alone; npuz merge joins it with the others."));
    }
    let specs = study.run.manifest.solvers.iter().map(|record| &record.name);
    let hidden = listed(specs.filter(|&spec| study.solvers.iter().all(|s| s.spec() != spec)));
    if !hidden.is_empty() {
        notes.push(format!("The verdict also covers {hidden}, which the report does not show."));
    }
    notes.extend(timing_notes(&study.run.manifest));
    let kernels: Vec<String> = study.solvers.iter().filter_map(|s| kernels(study, s)).collect();
    if !kernels.is_empty() {
        notes.push(format!(
            "Kernels that ran: {}. Times compare programs, and a batched or vectorised kernel is \
             another kind of program than a scalar one; node counts compare algorithms.",
            kernels.join("; ")
        ));
    }
    for solver in study.solvers.iter().filter(|solver| solver.is_external()) {
        notes.push(format!(
            "{} is an external program: its time includes start-up, its memory is the whole \
             process's, and its counts are its own, perhaps by other rules.",
            solver.name
        ));
    }
    let suboptimal = study.solvers.iter().filter(|s| s.record.guarantee != Guarantee::Optimal);
    let suboptimal = listed(suboptimal.map(|s| format!("{} ({})", s.name, s.record.guarantee)));
    if !suboptimal.is_empty() {
        notes.push(format!("Solutions need not be the shortest for {suboptimal}."));
    }
    for cohort in cohorts.iter().filter(|cohort| cohort.is_solvable && cohort.baseline.is_some()) {
        let left_out = listed(cohort.left_out().map(|solver| solver.name));
        if !left_out.is_empty() {
            let label = cohort.label();
            notes.push(format!(
                "No {label} board was solved by {left_out}: those runs are in no average."
            ));
        }
    }
    notes
}

/// The reasons to doubt a run's times.
pub(crate) fn timing_notes(manifest: &Manifest) -> Vec<String> {
    let mut notes = Vec::new();
    if manifest.builds.iter().any(|build| build.debug) {
        notes.push("Times come from a debug build, and say little about a release.".to_owned());
    }
    if manifest.jobs > 1 {
        notes.push(format!(
            "Times were taken under parallel load, with up to {} runs side by side sharing caches \
             and memory; node counts are unaffected.",
            manifest.jobs
        ));
    }
    let cpus: BTreeSet<&str> = manifest.machines.iter().map(|machine| &*machine.cpu).collect();
    if cpus.len() > 1 {
        notes.push(format!("Times come from different CPUs: {}.", listed(cpus)));
    }
    if manifest.builds.len() > 1 {
        notes.push(format!("Results come from different builds: {}.", listed(&manifest.builds)));
    }
    notes
}

fn kernels(study: &Study, solver: &ShownSolver) -> Option<String> {
    let attempts = (0..study.run.instances.len()).filter_map(|instance| solver.attempt(instance));
    let mut kernels = BTreeSet::new();
    kernels.extend(attempts.filter_map(|attempt| attempt.row.kernel.as_deref()));
    (!kernels.is_empty()).then(|| format!("{} for {}", listed(kernels), solver.name))
}

pub(super) fn facts(study: &Study) -> Vec<(&'static str, String)> {
    let manifest = &study.run.manifest;
    let mut facts = Vec::new();
    for machine in &manifest.machines {
        let cores = counted(machine.cores, "core");
        let (cpu, system, kernel) = (&machine.cpu, &machine.system, &machine.kernel);
        facts.push(("Machine", format!("{cpu}, {cores}, {system}; fastest kernel: {kernel}")));
        facts.extend(machine.devices.iter().map(|device| ("Device", device.clone())));
    }
    facts.extend(manifest.builds.iter().map(|build| ("Build", build.to_string())));
    let seed = manifest.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let instances = counted(study.run.instances.len(), "instance");
    facts.push(("Corpus", format!("{instances}{seed}, SHA-256 {}", manifest.corpus_hash)));
    let repeats = counted(manifest.repeats as usize, "repeat");
    let (runs, jobs) = (counted(study.run.rows.len(), "run"), counted(manifest.jobs, "job"));
    facts.push(("Runs", format!("{runs}, up to {repeats}, {jobs} at a time")));
    let limits: BTreeSet<String> =
        manifest.plan.iter().map(|batch| describe(batch.limits)).collect();
    if !limits.is_empty() {
        facts.push(("Limits set per run", Vec::from_iter(limits).join("; or ")));
    }
    for solver in &study.solvers {
        match &solver.record.command {
            Some(command) => facts.push(("Solver", format!("{} runs {command}", solver.name))),
            None if solver.name == solver.spec() => {}
            None => facts.push(("Solver", format!("{} is {}", solver.name, solver.spec()))),
        }
    }
    facts
}

fn describe(limits: Limits) -> String {
    let time = limits.time.map(|time| Unit::Seconds.show(time.as_secs_f64()));
    let memory = limits.memory.map(|bytes| ByteSize(bytes).to_string());
    let nodes = limits.nodes.map(|nodes| format!("{} expansions", grouped(nodes.into())));
    let limits = listed([time, memory, nodes].into_iter().flatten());
    if limits.is_empty() { "none".to_owned() } else { limits }
}
