//! The solvers that a report shows, under the names that the user chose.

use std::collections::HashMap;

use npuz_core::{Guarantee, Spec, closest};
use npuz_record::{ReportSettings, Results, SolverRecord};

use super::names::{self, Identity};
use super::{Attempt, Judged, Measure};
use crate::Error;
use crate::draw::Style;
use crate::label::Label;
use crate::stats::Need;
use crate::text::{listed, printable, slugs};

/// A solver with its attempts.
pub(crate) struct ShownSolver<'a> {
    pub record: &'a SolverRecord,
    pub parts: Spec,
    /// The option in whose number alone it differs from other solvers, if it is part of a sweep.
    pub swept: Option<String>,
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
    /// Each [value](Self::value) by measure and instance, or NaN. A report goes over these some fifty
    /// times, and the rows lie far apart in memory.
    values: [Vec<f64>; Measure::ALL.len()],
    /// By measure, whether it finished runs and gave the measure in none, as an outside program may.
    is_silent_on: [bool; Measure::ALL.len()],
}

impl<'a> ShownSolver<'a> {
    pub fn spec(&self) -> &'a str {
        &self.record.name
    }

    /// Empty if it has none.
    pub fn heuristic(&self) -> &str {
        self.parts.heuristic().unwrap_or_default()
    }

    pub fn is_external(&self) -> bool {
        self.record.command.is_some()
    }

    pub fn attempt(&self, instance: usize) -> Option<&Attempt<'a>> {
        self.attempts[instance].as_ref()
    }

    /// Whether it ran on the instance, to whatever end.
    pub fn tried(&self, instance: usize) -> bool {
        self.attempt(instance).is_some_and(Attempt::is_tried)
    }

    pub fn completed(&self, instance: usize) -> bool {
        self.attempt(instance).is_some_and(|attempt| attempt.is_complete)
    }

    /// The value of `measure`, if the search was complete and has one.
    pub fn value(&self, measure: Measure, instance: usize) -> Option<f64> {
        Some(self.values[measure as usize][instance]).filter(|value| !value.is_nan())
    }

    /// Sorts its rows and makes its attempts of them. The arguments are by instance.
    pub(super) fn make_attempts(&mut self, is_solvable: &[bool], best_known: &[Option<f64>]) {
        self.rows.sort_unstable_by_key(|it| (it.instance, it.row.repeat));
        self.attempts = vec![None; is_solvable.len()];
        self.values.fill(vec![f64::NAN; is_solvable.len()]);
        for repeats in self.rows.chunk_by(|a, b| a.instance == b.instance) {
            let i = repeats[0].instance;
            self.attempts[i] = Attempt::of(repeats, is_solvable[i], best_known[i]);
            for measure in Measure::ALL {
                let is_meaningful = |&value: &f64| match measure {
                    // Not every system tells what another program held.
                    Measure::Memory | Measure::PeakBytes => {
                        !self.record.is_outside() || value > 0.0
                    }
                    // Only an optimal search has a part that no tie-breaking can change.
                    Measure::BeforeLast => self.record.guarantee == Guarantee::Optimal,
                    _ => true,
                };
                let value = self.attempt(i).and_then(|it| it.value(measure)).filter(is_meaningful);
                self.values[measure as usize][i] = value.unwrap_or(f64::NAN);
            }
        }
        let has_finished = self.attempts.iter().flatten().any(|it| it.is_complete);
        self.is_silent_on = self
            .values
            .each_ref()
            .map(|values| has_finished && values.iter().all(|it| it.is_nan()));
    }

    /// How much of `measure` solving the instance takes, if it was searched.
    pub fn need(&self, measure: Measure, instance: usize) -> Option<Need> {
        if let Some(value) = self.value(measure, instance) {
            return Some(Need::Exactly(value));
        }
        let attempt = self.attempt(instance).filter(|attempt| attempt.is_searched())?;
        let spent = attempt.reached(measure).unwrap_or(0.0);
        match measure {
            // The heuristic's value is known however the run ended.
            Measure::StartValue => attempt.reached(measure).map(Need::Exactly),
            _ if attempt.is_complete || measure == Measure::Rate => None,
            _ if self.is_silent_on[measure as usize] => None,
            _ if !attempt.status.is_limit() => Some(Need::Most(0.0)),
            _ if Some(attempt.status) == measure.limit() => Some(Need::Most(spent)),
            _ => Some(Need::MoreThan(spent)),
        }
    }
}

/// The solvers to show, in order, and the number of looks that the run's solvers take. Names, styles
/// and slugs do not depend on which are shown.
pub(super) fn shown_solvers<'a>(
    run: &'a Results,
    settings: &'a ReportSettings,
) -> Result<(Vec<ShownSolver<'a>>, usize), Error> {
    let records = &run.manifest.solvers;
    let specs: Vec<&str> = records.iter().map(|record| record.name.as_str()).collect();
    crate::check(settings, &specs)?;
    let identities = names::identities(run, settings);
    let looks = identities.iter().map(|it| it.style.look + 1).max().unwrap_or(0);
    let shown = |((record, slug), Identity { parts, swept, name, style })| ShownSolver {
        record,
        parts,
        swept,
        own_name: Label::clone(&name),
        name,
        slug,
        style,
        is_held_back: false,
        rows: Vec::new(),
        attempts: Vec::new(),
        values: Default::default(),
        is_silent_on: Default::default(),
    };
    let mut solvers: Vec<_> = records.iter().zip(slugs(specs)).zip(identities).map(shown).collect();
    if !settings.solvers.is_empty() {
        let place = |solver: &ShownSolver| settings.solvers.iter().position(|s| s == solver.spec());
        solvers.retain(|solver| place(solver).is_some());
        solvers.sort_by_key(place);
    }
    Ok((solvers, looks))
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
