//! The figures that sweeps and anytime searches get unasked. A user could have chosen each of them.

use npuz_record::Exhibit;

use super::{Chart, Gallery};
use crate::chosen::{self, Scope, words};
use crate::study::{Cohort, Measure, ShownSolver, Statistic};
use crate::text::slugs;
use crate::tidy::{Field, Schema, SolverField};

/// So many solvers can share a plot.
const FEW: usize = 6;

pub(super) fn gallery<'a>(cohort: &'a Cohort<'a>, schema: &Schema) -> Gallery {
    let options = cohort.swept_options().into_iter();
    let mut sweeps: Vec<_> =
        options.map(|(key, solvers)| (SolverField::Option(key), solvers)).collect();
    if sweeps.is_empty() {
        let has_sibling = |one: &&ShownSolver| {
            cohort.solvers.iter().any(|it| {
                it.parts.algorithm == one.parts.algorithm
                    && it.parts.heuristic != one.parts.heuristic
            })
        };
        sweeps.push((
            SolverField::Heuristic,
            cohort.solvers.iter().copied().filter(has_sibling).collect(),
        ));
    }
    let mut measures = vec![Measure::Expanded, Measure::Time];
    measures.extend(cohort.has_suboptimal().then_some(Measure::CostRatio));
    let names: Vec<&str> =
        sweeps.iter().map(|&(field, _)| schema.name(Field::Solver(field))).collect();
    let mut charts = Vec::new();
    for ((&x, slug), (_, solvers)) in names.iter().zip(slugs(names.iter().copied())).zip(&sweeps) {
        for &measure in &measures {
            let name = format!("sweep-{slug}-{}", measure.slug());
            let title = format!("{} against {x}", measure.title());
            charts.push(chart(
                cohort,
                schema,
                solvers,
                [&name, &title],
                [x, &Statistic::mean(measure).key()],
            ));
        }
    }
    Gallery::new(
        "Sweeps",
        "Means over the n instances that all the solvers drawn finished. A solver that would more \
         than halve n has no point.",
        charts,
    )
}

pub(super) fn anytime_gallery<'a>(cohort: &'a Cohort<'a>, schema: &Schema) -> Gallery {
    let is_anytime = |solver: &&ShownSolver| {
        cohort.entry(solver, &[]).attempts().any(|attempt| !attempt.row.improvements.is_empty())
    };
    let mut solvers: Vec<_> = cohort.solvers.iter().copied().filter(is_anytime).collect();
    if !solvers.is_empty() && cohort.solvers.len() <= FEW {
        solvers = cohort.solvers.clone();
    }
    let charts = [Measure::Time, Measure::Expanded].map(|effort| {
        let name = format!("anytime-{}", effort.slug());
        let title = format!("Best solution so far against {}", effort.title().to_lowercase());
        chart(cohort, schema, &solvers, [&name, &title], [effort.key(), &Statistic::Quality.key()])
    });
    Gallery::new(
        "Anytime searches",
        "The quality of the best solution that a run had found with so much effort, which is the best \
         known cost over its own, and 0 while it has none. It is the mean over the n instances, \
         stopped runs included.",
        charts,
    )
}

fn chart<'a>(
    cohort: &'a Cohort<'a>,
    schema: &Schema,
    solvers: &[&'a ShownSolver<'a>],
    [name, title]: [&str; 2],
    [x, y]: [&str; 2],
) -> Option<Chart> {
    let mut exhibit = Exhibit::default();
    (exhibit.x, exhibit.y, exhibit.title) = (words([x]), words([y]), Some(title.to_owned()));
    let scope = Scope { solvers: solvers.to_vec(), ..Scope::of(cohort) };
    let chart = chosen::figure(&scope, schema, &exhibit).ok()?.charts.pop()?;
    Some(Chart { name: format!("{name}-{}", cohort.slug), ..chart })
}
