//! What a reader must know before trusting the numbers, and what the run was made with.

use std::collections::BTreeSet;

use npuz_agreement::Verdict;
use npuz_core::Guarantee;
use npuz_record::{Manifest, Status};

use crate::label::Label;
use crate::study::{Attempt, Cohort, Entry, ShownSolver, Study, describe_limit, describe_limits};
use crate::text::{distinct, listed};
use crate::unit::{counted, grouped};

pub(super) fn notes(study: &Study, cohorts: &[Cohort], verdict: &Verdict) -> Vec<String> {
    let mut notes = caveats(study);
    for (solver, faults) in verdict.faults.iter().filter(|(_, faults)| faults.wrong > 0) {
        let wrong = counted(faults.wrong, "instance");
        notes.push(format!(
            "{solver} is wrong on {wrong}. They are in no average, and do not count as solved."
        ));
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
    let kernels = distinct(study.solvers.iter().filter_map(|solver| kernels(study, solver)));
    if !kernels.is_empty() {
        notes.push(format!(
            "Kernels that ran: {}. Times compare programs, and a batched or vectorised kernel is \
             another kind of program than a scalar one; node counts compare algorithms.",
            kernels.join("; ")
        ));
    }
    let programs = listed(study.solvers.iter().filter(|it| it.is_external()).map(|it| &it.name));
    if !programs.is_empty() {
        notes.push(format!(
            "An outside program's time includes start-up, its memory is the whole process's, and its \
             counts may follow other rules. That applies to {programs}."
        ));
    }
    for solver in study.solvers.iter().filter(|solver| solver.record.is_function) {
        notes.push(format!(
            "{} is a user's function: its memory is not measured, and its counts may follow other rules.",
            solver.name
        ));
    }
    let suboptimal = study.solvers.iter().filter(|s| s.record.guarantee != Guarantee::Optimal);
    match &distinct(suboptimal.map(|s| format!("{} ({})", s.name, s.record.guarantee)))[..] {
        [] => {}
        few @ ([_] | [_, _] | [_, _, _]) => notes.push(format!("Solutions need not be optimal for {}.", listed(few))),
        many => notes.push(format!(
            "Solutions need not be optimal for {}; the tables of solution quality give their bounds.",
            counted(many.len(), "solver")
        )),
    }
    for cohort in cohorts.iter().filter(|cohort| cohort.is_solvable && cohort.baseline.is_some()) {
        let has_failed = |solver: &&&ShownSolver| {
            cohort.instances.iter().any(|&i| solver.tried(i))
                && !cohort.instances.iter().any(|&i| solver.completed(i))
        };
        let left_out = listed(cohort.solvers.iter().filter(has_failed).map(|solver| &solver.name));
        if !left_out.is_empty() {
            let title = cohort.title();
            notes.push(format!("{title}: {left_out} finished no search, and so is in no average."));
        }
    }
    notes
}

/// What must be said wherever the numbers are shown, a terminal included.
pub(crate) fn caveats(study: &Study) -> Vec<String> {
    let mut caveats = Vec::new();
    let (chosen, all) = (study.instances.len(), study.run.instances.len());
    if chosen < all {
        let all = counted(all, "instance");
        caveats.push(format!(
            "The numbers are for {} of the {all}; the verdict is for all.",
            grouped(chosen as u128)
        ));
    }
    let attempts = || {
        study
            .solvers
            .iter()
            .flat_map(|solver| Entry { solver, given: &study.instances, common: &[] }.attempts())
    };
    for status in Status::ALL.into_iter().filter(|status| status.is_limit()) {
        let stopped: Vec<_> = attempts().filter(|attempt| attempt.status == status).collect();
        let limits =
            distinct(stopped.iter().filter_map(|it| Some(describe_limit(status, it.row.limit?))));
        if !stopped.is_empty() {
            let limit = Label::from(status.name().replace('-', " "))
                .remarked(listed(limits.iter().take(3)));
            caveats.push(format!("The {limit} stopped {}.", counted(stopped.len(), "run")));
        }
    }
    if study.has_unlike_limits {
        let limits = |solver| {
            describe_limits(
                Entry { solver, given: &study.instances, common: &[] }
                    .attempts()
                    .map(Attempt::limits),
            )
        };
        let limits: Vec<String> = study.solvers.iter().map(limits).collect();
        let each = distinct(&limits).into_iter().filter(|it| !it.is_empty()).map(|own| {
            let solvers = study.solvers.iter().zip(&limits).filter(|(_, limits)| *limits == own);
            format!("{} had {own}.", listed(solvers.map(|(solver, _)| &solver.name)))
        });
        caveats.push(format!(
            "The limits differ between solvers: {}",
            each.collect::<Vec<_>>().join(" ")
        ));
    }
    if study.solvers.iter().any(|solver| solver.is_held_back) {
        caveats
            .push("† marks a solver that was stopped where another had wider limits.".to_owned());
    }
    caveats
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
    let repeats = match manifest.repeats {
        1 => "no repeats".to_owned(),
        most => format!("up to {most} repeats"),
    };
    let (runs, jobs) = (counted(study.run.rows.len(), "run"), counted(manifest.jobs, "job"));
    facts.push(("Runs", format!("{runs}, {repeats}, {jobs} at a time")));
    let limits = describe_limits(
        study.solvers.iter().flat_map(|solver| &solver.rows).filter_map(|it| it.row.limits()),
    );
    if !limits.is_empty() {
        facts.push(("Limits set per run", limits));
    }
    for solver in &study.solvers {
        match &solver.record.command {
            Some(command) => facts.push(("Solver", format!("{} runs {command}", solver.name))),
            None if *solver.own_name == *solver.spec() => {}
            None => facts.push(("Solver", format!("{} is {}", solver.name, solver.spec()))),
        }
    }
    facts
}
