//! What the solvers that may give up optimality get for it.

use super::{Chart, Gallery};
use crate::draw::{Axis, Curve, Curves, Panel};
use crate::study::{Cohort, Comparison, Family, Measure, Statistic};
use crate::table::{csv, row};
use crate::unit::grouped;

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    let comparison =
        cohort.has_suboptimal().then(|| cohort.comparison_on(&cohort.instances)).flatten();
    Gallery::new(
        "Solution quality against effort",
        "Means over the n instances that all these solvers finished; one that would more than halve \
         n is left out. Each solution is set against the distance, or where that is unknown against \
         the best one found. Lower and further left is better. A line joins the solvers of a sweep, \
         whose values stand beside it.",
        [Measure::Expanded, Measure::Time]
            .map(|measure| chart(cohort, comparison.as_ref()?, measure)),
    )
}

fn chart<'a>(cohort: &'a Cohort<'a>, comparison: &Comparison, measure: Measure) -> Option<Chart> {
    let (instances, n) = (&comparison.instances, comparison.instances.len());
    let (mut legend, mut curves, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    let families: Vec<Family> = cohort.families();
    for family in &families {
        let mut curve = Curve { style: family.style, points: Vec::new(), notes: Vec::new() };
        for &solver in family.members.iter().filter(|solver| comparison.has(solver)) {
            let mean = |measure| Some(solver.sample(measure, instances)?.mean());
            let Some((x, y)) = mean(measure).zip(mean(Measure::CostRatio)) else { continue };
            curve.points.push((x, y));
            curve.notes.push(family.value(solver).unwrap_or_default().to_owned());
            rows.push(row![solver.spec(), &solver.name, n, x, y]);
        }
        if !curve.points.is_empty() {
            legend.push((&*family.name, family.style));
            curves.push(curve);
        }
    }
    curves.first()?;
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let (effort, size) = (measure.title().to_lowercase(), cohort.size_of_solutions());
    let x_title = format!("Mean {effort}, {} (n = {})", cohort.title(), grouped(n as u128));
    let x = Axis::log(&x_title, measure.unit(), points().map(|point| point.0));
    let is_exact = instances.iter().all(|&instance| cohort.study.distance(instance).is_some());
    let y_title =
        format!("{} / {}", size.heading(), if is_exact { "optimum" } else { "best found" });
    let y = Axis::linear(&y_title, points().map(|point| point.1).chain([1.0]));
    let title = format!("Solution quality against {effort}");
    let panels = vec![Panel { heading: String::new(), x, y, curves }];
    let svg =
        Curves { size: cohort.study.settings.size, across: 1, legend, panels, are_stairs: false }
            .draw(&title);
    let (mean, ratio) = (Statistic::mean(measure).key(), format!("{}_ratio_mean", size.key()));
    let csv = csv(&["solver", "name", "n", &mean, &ratio], rows);
    Some(Chart::new(cohort, &format!("quality-{}", measure.slug()), title, svg, csv))
}
