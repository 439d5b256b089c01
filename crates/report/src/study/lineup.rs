//! The solvers that a report shows, under the names that the user chose.

use std::collections::HashMap;

use npuz_core::closest;
use npuz_record::{ReportSettings, SolverRecord, Status};

use super::{Attempt, Measure};
use crate::Error;
use crate::draw::Style;
use crate::stats::Sample;
use crate::text::{listed, printable, slugs};

/// A solver with its attempts.
pub(crate) struct ShownSolver<'a> {
    pub record: &'a SolverRecord,
    /// What people read.
    pub name: &'a str,
    /// Its name in the names of files and macros.
    pub slug: String,
    pub style: Style,
    pub(super) attempts: Vec<Option<Attempt<'a>>>,
}

impl<'a> ShownSolver<'a> {
    pub fn spec(&self) -> &'a str {
        &self.record.name
    }

    pub fn is_external(&self) -> bool {
        self.record.command.is_some()
    }

    pub fn attempt(&self, instance: usize) -> Option<&Attempt<'a>> {
        self.attempts[instance].as_ref()
    }

    pub fn status(&self, instance: usize) -> Option<Status> {
        self.attempt(instance).map(|attempt| attempt.row.status)
    }

    /// Whether it ran on the instance, to whatever end.
    pub fn tried(&self, instance: usize) -> bool {
        self.status(instance).is_some_and(|status| status != Status::Unsupported)
    }

    pub fn completed(&self, instance: usize) -> bool {
        self.attempt(instance).is_some_and(|attempt| attempt.is_complete)
    }

    pub fn value(&self, measure: Measure, instance: usize) -> Option<f64> {
        let value = self.attempt(instance)?.value(measure)?;
        // Not every system tells what another program held.
        let is_unmeasured = measure == Measure::Memory && self.is_external() && value == 0.0;
        (!is_unmeasured).then_some(value)
    }

    /// The values on `instances`, unless one is missing.
    pub fn sample(&self, measure: Measure, instances: &[usize]) -> Option<Sample> {
        let values = instances.iter().map(|&instance| self.value(measure, instance));
        Sample::new(values.collect::<Option<Vec<_>>>()?)
    }
}

/// The solvers to show, in order. Styles and slugs do not depend on which those are.
pub(super) fn shown_solvers<'a>(
    records: &'a [SolverRecord],
    settings: &'a ReportSettings,
) -> Result<Vec<ShownSolver<'a>>, Error> {
    let specs: Vec<&str> = records.iter().map(|record| record.name.as_str()).collect();
    check(settings, &specs)?;
    let looks = slugs(specs.iter().copied()).into_iter().zip(Style::assign(&specs));
    let shown = |(record, (slug, style)): (&'a SolverRecord, _)| {
        let name = settings.names.get(&record.name).unwrap_or(&record.name);
        ShownSolver { record, name, slug, style, attempts: Vec::new() }
    };
    let mut shown_solvers: Vec<_> = records.iter().zip(looks).map(shown).collect();
    if !settings.solvers.is_empty() {
        let place = |solver: &ShownSolver| settings.solvers.iter().position(|s| s == solver.spec());
        shown_solvers.retain(|solver| place(solver).is_some());
        shown_solvers.sort_by_key(place);
    }
    Ok(shown_solvers)
}

/// Checks that `settings` name only solvers among `specs`, and leave them distinguishable.
pub(crate) fn check(settings: &ReportSettings, specs: &[&str]) -> Result<(), Error> {
    let fail = |message: String| Err(Error::Settings(printable(&message)));
    let shown = settings.solvers.iter().map(|spec| ("show", spec));
    let baseline = settings.baseline.iter().map(|spec| ("take ratios to", spec));
    let named = settings.names.keys().map(|spec| ("name", spec));
    for (verb, spec) in shown.chain(baseline).chain(named) {
        if !specs.contains(&spec.as_str()) {
            let guess = closest(spec, specs.iter().copied());
            let guess = guess.map(|guess| format!("; did you mean {guess}?")).unwrap_or_default();
            let specs = listed(specs);
            return fail(format!("the report cannot {verb} {spec:?}: the run has {specs}{guess}"));
        }
    }
    let is_shown =
        |spec: &str| settings.solvers.is_empty() || settings.solvers.iter().any(|s| s == spec);
    if let Some(spec) = settings.baseline.as_deref().filter(|spec| !is_shown(spec)) {
        return fail(format!(
            "the baseline {spec} is not among the solvers shown; show it too, or choose another"
        ));
    }
    let mut owners = HashMap::new();
    for &spec in specs.iter().filter(|spec| is_shown(spec)) {
        let name = settings.names.get(spec).map_or(spec, |name| name.trim());
        if name.is_empty() {
            return fail(format!("the name for {spec} is empty; give it one or leave it out"));
        }
        if let Some(other) = owners.insert(name, spec).filter(|&other| other != spec) {
            return fail(format!("{other} and {spec} are both named {name:?}; rename one of them"));
        }
    }
    Ok(())
}
