//! The instances that can be averaged together, and the solvers that can be compared on them.

use std::cmp::Reverse;

use npuz_core::Guarantee;

use super::{Entry, Measure, ShownSolver, Space, Study};
use crate::label::Label;
use crate::stats::Ratio;
use crate::text::listed;
use crate::unit::counted;

/// The solvable instances of one domain and shape, or the unsolvable ones.
pub(crate) struct Cohort<'a> {
    pub study: &'a Study<'a>,
    pub space: Space,
    /// Their group, if groups are kept apart.
    pub group: Option<&'a str>,
    pub is_solvable: bool,
    /// `3x3` or `pancake-16-hard-unsolvable`, for the names of files and macros.
    pub slug: String,
    pub instances: Vec<usize>,
    /// The solvers that have rows here.
    pub solvers: Vec<&'a ShownSolver<'a>>,
    /// Every solver that completed something is in one at least. The first has the most solvers.
    pub comparisons: Vec<Comparison<'a>>,
    /// The study's if it completed something here, or else the solver that completed most.
    pub baseline: Option<&'a ShownSolver<'a>>,
}

/// Some solvers, and the instances that all of them completed.
#[derive(Clone)]
pub(crate) struct Comparison<'a> {
    pub solvers: Vec<&'a ShownSolver<'a>>,
    pub instances: Vec<usize>,
}

impl<'a> Cohort<'a> {
    pub(super) fn new(
        study: &'a Study<'a>,
        space: Space,
        group: Option<&'a str>,
        is_solvable: bool,
        instances: Vec<usize>,
    ) -> Self {
        let has_rows =
            |solver: &&ShownSolver| instances.iter().any(|&i| solver.attempt(i).is_some());
        let solvers: Vec<_> = study.solvers.iter().filter(has_rows).collect();
        let ranked = by_coverage(&solvers, &instances);
        let chosen = ranked.iter().find(|solver| Some(solver.spec()) == study.baseline);
        let baseline = chosen.or(ranked.first()).copied();
        let mut comparisons: Vec<Comparison> = Vec::new();
        for &solver in &ranked {
            if !comparisons.iter().any(|comparison| comparison.has(solver)) {
                comparisons.extend(comparisons_with(solver, &ranked, &instances));
            }
        }
        for comparison in &mut comparisons {
            comparison.solvers = solvers.iter().copied().filter(|s| comparison.has(s)).collect();
        }
        comparisons.sort_by_key(|comparison| Reverse(comparison.solvers.len()));
        let unsolvable = if is_solvable { "" } else { "unsolvable" };
        let slug = format!("{space} {} {unsolvable}", group.unwrap_or_default());
        Self { study, space, group, is_solvable, slug, instances, solvers, comparisons, baseline }
    }

    /// `3×3` or `pancake 16 hard unsolvable`.
    pub fn label(&self) -> String {
        let group = self.group.map(|group| format!(" {}", self.study.label(group)));
        self.space.label()
            + &group.unwrap_or_default()
            + if self.is_solvable { "" } else { " unsolvable" }
    }

    /// The label as a noun: `3×3 boards`, but `pancake 16`.
    pub fn title(&self) -> String {
        self.label()
            + if self.space.domain() == npuz_core::domain::DEFAULT { " boards" } else { "" }
    }

    /// The measure of a solution: its moves where each costs 1, and else its cost.
    pub fn size_of_solutions(&self) -> Measure {
        if self.space.has_unit_costs { Measure::Length } else { Measure::Cost }
    }

    /// `solver` on these instances, with its averages over `common`.
    pub fn entry<'s>(&'s self, solver: &'s ShownSolver<'s>, common: &'s [usize]) -> Entry<'s> {
        Entry { solver, given: &self.instances, common }
    }

    /// A block of entries for each comparison, with what sets it apart from the others.
    pub fn blocks(&self) -> impl Iterator<Item = (Label, Vec<Entry<'_>>)> {
        self.comparisons.iter().map(|comparison| {
            let absent = self.solvers.iter().filter(|solver| !comparison.has(solver));
            let absent: Vec<_> = absent.filter(|solver| self.is_compared(solver)).collect();
            let names = listed(absent.iter().map(|solver| &solver.name));
            let without = match absent[..] {
                [] => Label::default(),
                [one] => Label::from(" but ").then(&one.name),
                _ if names.len() <= 30 => format!(" but {names}").into(),
                _ => format!(" but {}", counted(absent.len(), "solver")).into(),
            };
            let entries = comparison.solvers.iter().map(|it| self.entry(it, &comparison.instances));
            (Label::from("Finished by all").then(without), entries.collect())
        })
    }

    /// The [blocks](Self::blocks), and then one of the solvers that are in none of them.
    pub fn all_blocks(&self) -> impl Iterator<Item = (Label, Vec<Entry<'_>>)> {
        let left_out: Vec<_> = self.left_out().map(|solver| self.entry(solver, &[])).collect();
        self.blocks()
            .chain((!left_out.is_empty()).then(|| ("No search to measure".into(), left_out)))
    }

    fn is_compared(&self, solver: &ShownSolver) -> bool {
        self.comparisons.iter().any(|comparison| comparison.has(solver))
    }

    /// The solvers that are in no comparison.
    pub fn left_out(&self) -> impl Iterator<Item = &'a ShownSolver<'a>> {
        self.solvers.iter().copied().filter(|solver| !self.is_compared(solver))
    }

    /// Whether the costs of solutions may differ.
    pub fn has_suboptimal(&self) -> bool {
        let mut compared = self.comparisons.iter().flat_map(|comparison| &comparison.solvers);
        self.is_solvable && compared.any(|solver| solver.record.guarantee != Guarantee::Optimal)
    }

    /// The best solver on `instances`, and those others that leave at least half of its instances
    /// in common.
    pub fn comparison_on(&self, instances: &[usize]) -> Option<Comparison<'a>> {
        let ranked = by_coverage(&self.solvers, instances);
        let mut comparison = Comparison::of(instances).with(ranked.first()?);
        let enough = comparison.instances.len().div_ceil(2);
        for solver in &ranked[1..] {
            let wider = comparison.with(solver);
            if wider.instances.len() >= enough {
                comparison = wider;
            }
        }
        Some(comparison)
    }

    /// `solver` with the baseline, if they are two and have something in common.
    pub fn against_baseline(&self, solver: &'a ShownSolver<'a>) -> Option<Comparison<'a>> {
        let baseline = self.baseline.filter(|baseline| baseline.spec() != solver.spec())?;
        let pair = Comparison::of(&self.instances).with(solver).with(baseline);
        (!pair.instances.is_empty()).then_some(pair)
    }
}

impl<'a> Comparison<'a> {
    fn of(instances: &[usize]) -> Self {
        Self { solvers: Vec::new(), instances: instances.to_vec() }
    }

    fn with(&self, solver: &'a ShownSolver<'a>) -> Self {
        let instances = self.instances.iter().copied().filter(|&i| solver.completed(i)).collect();
        Self { solvers: [&self.solvers[..], &[solver]].concat(), instances }
    }

    pub fn has(&self, solver: &ShownSolver) -> bool {
        self.solvers.iter().any(|member| member.spec() == solver.spec())
    }

    /// The ratio of the first solver to the second.
    pub fn ratio(&self, measure: Measure) -> Option<Ratio> {
        let [a, b] = self.solvers[..] else { return None };
        let pair = |&i: &usize| a.value(measure, i).zip(b.value(measure, i));
        let pairs: Vec<_> = self.instances.iter().map(pair).collect::<Option<_>>()?;
        // A ratio to or from nothing at all, such as IDA*'s memory, would only mirror the floor.
        let is_real = pairs.iter().any(|p| p.0 > 0.0) && pairs.iter().any(|p| p.1 > 0.0);
        Ratio::of(pairs, measure.unit().least()).filter(|_| is_real)
    }
}

/// Those of `solvers` that completed any of `instances`, best first.
fn by_coverage<'a>(
    solvers: &[&'a ShownSolver<'a>],
    instances: &[usize],
) -> Vec<&'a ShownSolver<'a>> {
    let coverage =
        |solver: &ShownSolver| instances.iter().filter(|&&i| solver.completed(i)).count();
    let mut ranked: Vec<_> = solvers.iter().map(|&solver| (coverage(solver), solver)).collect();
    ranked.sort_by_key(|&(coverage, _)| Reverse(coverage));
    ranked.into_iter().filter(|&(coverage, _)| coverage > 0).map(|(_, solver)| solver).collect()
}

/// Adds the `ranked` solvers to `first` one by one, while any instance is left in common.
///
/// The weakest solver would confine the others to the easiest instances, so some steps on the way
/// are kept too: the one with most instances that compares anything, and any that doubles them.
fn comparisons_with<'a>(
    first: &'a ShownSolver<'a>,
    ranked: &[&'a ShownSolver<'a>],
    instances: &[usize],
) -> Vec<Comparison<'a>> {
    let mut current = Comparison::of(instances).with(first);
    let mut steps = Vec::new();
    for solver in ranked.iter().filter(|solver| solver.spec() != first.spec()) {
        let next = current.with(solver);
        match next.instances.len() {
            0 => {}
            n if n == current.instances.len() => current = next,
            _ => steps.push(std::mem::replace(&mut current, next)),
        }
    }
    let widest = steps.iter().position(|step| step.solvers.len() > 1);
    let mut kept = vec![current];
    for (place, step) in steps.into_iter().enumerate().rev() {
        if Some(place) == widest || step.instances.len() >= 2 * kept[kept.len() - 1].instances.len()
        {
            kept.push(step);
        }
    }
    kept
}
