//! One solver on some instances: what a row or a cell of a table is about.

use std::collections::BTreeSet;

use npuz_record::Status;

use super::{Attempt, Measure, ShownSolver};
use crate::stats::{Censored, Sample};
use crate::unit::grouped;

#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub solver: &'a ShownSolver<'a>,
    /// The instances that it is counted on.
    pub given: &'a [usize],
    /// Those that it is averaged on, which its rivals finished too. There may be none.
    pub common: &'a [usize],
}

impl<'a> Entry<'a> {
    pub fn attempts(self) -> impl Iterator<Item = &'a Attempt<'a>> {
        self.given.iter().filter_map(|&instance| self.solver.attempt(instance))
    }

    pub fn common_attempts(self) -> impl Iterator<Item = &'a Attempt<'a>> {
        Self { given: self.common, ..self }.attempts()
    }

    /// The instances whose run ended with a status that is `wanted`, and was not refuted.
    pub fn tally(self, wanted: impl Fn(Status) -> bool) -> usize {
        self.attempts().filter(|it| wanted(it.status) && !it.judgement.is_refuted()).count()
    }

    pub fn wrong(self) -> usize {
        self.attempts().filter(|attempt| attempt.judgement.is_refuted()).count()
    }

    pub fn setup_seconds(self) -> f64 {
        self.attempts().fold(0.0, |sum, attempt| sum + attempt.setup_seconds)
    }

    /// On each instance the best known cost over its own, or 0 where it has no solution.
    pub fn quality(self) -> Option<Sample> {
        let solvable = self.attempts().filter(|it| it.is_tried() && it.best_known.is_some());
        let quality = |it: &Attempt| {
            it.best_cost().and_then(|cost| it.cost_ratio(cost)).map_or(0.0, f64::recip)
        };
        Sample::new(solvable.map(quality))
    }

    /// The values on the common instances, unless one is missing.
    pub fn sample(self, measure: Measure) -> Option<Sample> {
        let value = |&instance: &usize| self.solver.value(measure, instance).unwrap_or(f64::NAN);
        Sample::new(self.common.iter().map(value))
            .filter(|it| !it.values().iter().any(|it| it.is_nan()))
    }

    /// What it needs on the common instances, unsolved ones included. An effort must be known on all of
    /// them, since the rest would be no fair sample: memory is unknown in an outside program's briefest runs.
    pub fn censored(self, measure: Measure) -> Option<Censored> {
        let needs = self.common.iter().filter_map(|&instance| self.solver.need(measure, instance));
        let needs: Vec<_> = needs.collect();
        Censored::new(&needs).filter(|_| needs.len() == self.common.len() || !measure.is_effort())
    }

    /// `14/24`: the instances that it finished, and those that it was given.
    pub fn finished(self) -> String {
        let counts = [self.tally(Status::is_finished), self.attempts().count()];
        counts.map(|count| grouped(count as u128)).join("/")
    }

    /// A solver that has the counter at all has 0 of it where it does not say.
    pub fn counter(self, name: &str) -> Option<Sample> {
        self.attempts().find_map(|attempt| attempt.counter(name))?;
        let complete = |&i: &usize| self.solver.attempt(i).filter(|attempt| attempt.is_complete);
        let counts = self.common.iter().map(|i| Some(complete(i)?.counter(name).unwrap_or(0.0)));
        Sample::new(counts.collect::<Option<Vec<_>>>()?)
    }

    /// The median spread of the instances that were repeated.
    pub fn spread(self) -> Option<f64> {
        let spreads = self.common.iter().filter_map(|&i| self.solver.value(Measure::Spread, i));
        Sample::new(spreads).map(|spreads| spreads.median())
    }

    /// All nodes generated over all the time taken.
    pub fn rate(self) -> Option<f64> {
        let mean = |measure| self.sample(measure).map(|sample| sample.mean());
        Some(mean(Measure::Generated)? / mean(Measure::Time)?).filter(|rate| rate.is_finite())
    }
}

/// What kept some searches from an answer: `memory limit`, or `node limit, wrong answer`.
pub(crate) fn obstacles<'a>(attempts: impl Iterator<Item = &'a Attempt<'a>>) -> String {
    Vec::from_iter(BTreeSet::from_iter(attempts.filter_map(Attempt::obstacle))).join(", ")
}
