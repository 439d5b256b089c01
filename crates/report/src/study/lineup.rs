//! The solvers that a report shows, under the names that the user chose.

use std::collections::HashMap;

use npuz_core::{Guarantee, closest};
use npuz_record::{ReportSettings, Results, SolverRecord, Status};

use super::{Attempt, Judged, Measure, Spec};
use crate::Error;
use crate::draw::Style;
use crate::label::Label;
use crate::stats::Sample;
use crate::text::{distinct, listed, printable, slugs};

/// A solver with its attempts.
pub(crate) struct ShownSolver<'a> {
    pub record: &'a SolverRecord,
    pub parts: Spec<'a>,
    /// What it is called.
    pub own_name: Label,
    /// That name as it stands beside others, with a dagger if it [is held back](Self::is_held_back).
    pub name: Label,
    /// Its name in the names of files and macros.
    pub slug: String,
    pub style: Style,
    /// Whether it was stopped by a limit that was wider for another solver on the same instance.
    pub is_held_back: bool,
    /// By instance and repeat.
    pub rows: Vec<Judged<'a>>,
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
        self.attempt(instance).map(|attempt| attempt.status)
    }

    /// Whether it ran on the instance, to whatever end.
    pub fn tried(&self, instance: usize) -> bool {
        self.attempt(instance).is_some_and(Attempt::is_tried)
    }

    pub fn completed(&self, instance: usize) -> bool {
        self.attempt(instance).is_some_and(|attempt| attempt.is_complete)
    }

    pub fn value(&self, measure: Measure, instance: usize) -> Option<f64> {
        let value = self.attempt(instance)?.value(measure)?;
        let is_meaningless = match measure {
            // Not every system tells what another program held.
            Measure::Memory => self.is_external() && value == 0.0,
            // Only an optimal search has a part that no tie-breaking can change.
            Measure::BeforeLast => self.record.guarantee != Guarantee::Optimal,
            _ => false,
        };
        (!is_meaningless).then_some(value)
    }

    /// The least and the most of `measure` that solving the instance takes.
    ///
    /// A run that reached its limit on this measure, or that would never have answered rightly,
    /// ranks above all that are solved. One that another limit stopped needs more than it spent, and
    /// no more is known: a run that soon reached its node limit is not thereby slow.
    pub fn bounds(&self, measure: Measure, instance: usize) -> Option<(f64, f64)> {
        let attempt = self.attempt(instance).filter(|attempt| attempt.is_tried())?;
        let status = attempt.status;
        if attempt.is_complete {
            self.value(measure, instance).map(|value| (value, value))
        } else if status.is_limit() && Some(status) != measure.limit() {
            Some((attempt.reached(measure).unwrap_or(0.0), f64::INFINITY))
        } else {
            Some((f64::INFINITY, f64::INFINITY))
        }
    }

    /// The values on `instances`, unless one is missing.
    pub fn sample(&self, measure: Measure, instances: &[usize]) -> Option<Sample> {
        let values = instances.iter().map(|&instance| self.value(measure, instance));
        Sample::new(values.collect::<Option<Vec<_>>>()?)
    }
}

/// The solvers to show, in order. Styles and slugs do not depend on which those are.
pub(super) fn shown_solvers<'a>(
    run: &'a Results,
    settings: &'a ReportSettings,
) -> Result<Vec<ShownSolver<'a>>, Error> {
    let records = &run.manifest.solvers;
    let specs: Vec<&str> = records.iter().map(|record| record.name.as_str()).collect();
    crate::check(settings, &specs)?;
    let looks = slugs(specs.iter().copied()).into_iter().zip(styles(run, &specs));
    let shown = |(record, (slug, style)): (&'a SolverRecord, _)| {
        let spec = record.name.as_str();
        let name = settings.names.get(spec).map_or(spec.into(), |name| Label::marked(name));
        ShownSolver {
            record,
            parts: if record.command.is_some() { Spec::whole(spec) } else { Spec::parse(spec) },
            own_name: name.clone(),
            name,
            slug,
            style,
            is_held_back: false,
            rows: Vec::new(),
            attempts: Vec::new(),
        }
    };
    let mut solvers: Vec<_> = records.iter().zip(looks).map(shown).collect();
    if !settings.solvers.is_empty() {
        let place = |solver: &ShownSolver| settings.solvers.iter().position(|s| s == solver.spec());
        solvers.retain(|solver| place(solver).is_some());
        solvers.sort_by_key(place);
    }
    Ok(solvers)
}

/// Heuristics of different domains never meet in a figure, so each domain's first has a solid line.
fn styles(run: &Results, specs: &[&str]) -> Vec<Style> {
    let mut domains: HashMap<&str, &str> = HashMap::new();
    for row in run.rows.iter().filter(|row| row.status != Status::Unsupported) {
        let first = domains.entry(&row.solver).or_insert(&row.domain);
        *first = (*first).min(&row.domain);
    }
    let mut styles = Style::assign(specs);
    for domain in distinct(specs.iter().map(|spec| domains.get(spec))) {
        let (places, own): (Vec<usize>, Vec<&str>) = specs
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, spec)| domains.get(spec) == domain)
            .unzip();
        for (place, among_own) in places.into_iter().zip(Style::assign(&own)) {
            styles[place].dashes = among_own.dashes;
        }
    }
    styles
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
