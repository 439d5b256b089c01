//! A run, sorted for comparison: its solvers, their attempts, and the instances by shape.

mod attempt;
mod cohort;
mod lineup;
mod space;

pub(crate) use attempt::{Attempt, Measure};
pub(crate) use cohort::{Cohort, Comparison};
pub(crate) use lineup::{ShownSolver, check};
pub(crate) use space::Space;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use npuz_core::Guarantee;
use npuz_core::domain::Distance;
use npuz_record::{FigureSize, ReportSettings, Results, Row};

use crate::Error;

/// Instances are named by their positions in the corpus.
pub(crate) struct Study<'a> {
    pub run: &'a Results,
    pub solvers: Vec<ShownSolver<'a>>,
    pub size: FigureSize,
    /// The user's choice, or else the optimal solver that completed most.
    baseline: Option<&'a str>,
    distances: &'a [Option<Distance>],
    is_solvable: Vec<bool>,
}

impl<'a> Study<'a> {
    pub fn new(
        run: &'a Results,
        distances: &'a [Option<Distance>],
        settings: &'a ReportSettings,
    ) -> Result<Self, Error> {
        let is_solvable: Vec<bool> = (run.instances.iter().zip(0..))
            .map(|(instance, position)| {
                !instance.problem.is_known_unsolvable()
                    && distances.get(position) != Some(&Some(Distance::Unsolvable))
            })
            .collect();
        let positions: HashMap<&str, usize> =
            run.instances.iter().map(|instance| instance.id.as_str()).zip(0..).collect();
        let mut rows: HashMap<&str, Vec<(usize, &Row)>> = HashMap::new();
        for row in &run.rows {
            if let Some(&instance) = positions.get(row.instance.as_str()) {
                rows.entry(&row.solver).or_default().push((instance, row));
            }
        }
        let mut solvers = lineup::shown_solvers(&run.manifest.solvers, settings)?;
        for solver in &mut solvers {
            let mut rows = rows.remove(solver.spec()).unwrap_or_default();
            rows.sort_unstable_by_key(|&(instance, row)| (instance, row.repeat));
            solver.attempts = vec![None; run.instances.len()];
            for repeats in rows.chunk_by(|a, b| a.0 == b.0) {
                let instance = repeats[0].0;
                let repeats = repeats.iter().map(|&(_, row)| row);
                solver.attempts[instance] = Attempt::of(repeats, is_solvable[instance]);
            }
        }
        let strength = |solver: &&ShownSolver| {
            let completed = (0..run.instances.len()).filter(|&i| solver.completed(i)).count();
            Reverse((
                solver.record.guarantee == Guarantee::Optimal,
                completed,
                !solver.is_external(),
            ))
        };
        let strongest = solvers.iter().min_by_key(strength).map(ShownSolver::spec);
        let baseline = settings.baseline.as_deref().or(strongest);
        Ok(Self { run, solvers, size: settings.size, baseline, distances, is_solvable })
    }

    /// The instances that were run, by shape, the solvable ones first.
    pub fn cohorts(&self) -> Vec<Cohort<'_>> {
        let mut members = BTreeMap::<_, Vec<usize>>::new();
        for (position, instance) in self.run.instances.iter().enumerate() {
            if self.solvers.iter().any(|solver| solver.attempt(position).is_some()) {
                let key = (Space::of(&*instance.problem), !self.is_solvable[position]);
                members.entry(key).or_default().push(position);
            }
        }
        let cohort = |((space, unsolvable), instances): ((_, bool), _)| {
            Cohort::new(self, space, !unsolvable, instances)
        };
        members.into_iter().map(cohort).collect()
    }

    pub fn id(&self, instance: usize) -> &'a str {
        &self.run.instances[instance].id
    }

    /// The cost of a cheapest solution, if there is one and it is known.
    pub fn distance(&self, instance: usize) -> Option<f64> {
        (*self.distances.get(instance)?)?.cost()
    }

    /// How many times the shortest known solution's length the solver's has.
    pub fn length_ratio(&self, solver: &ShownSolver, instance: usize) -> Option<f64> {
        let length = |solver: &ShownSolver| solver.value(Measure::Length, instance);
        let shortest = || self.solvers.iter().filter_map(length).reduce(f64::min);
        let shortest = self.distance(instance).or_else(shortest)?;
        Some(length(solver)?.max(1.0) / shortest.max(1.0))
    }
}
