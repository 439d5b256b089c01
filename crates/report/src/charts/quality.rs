//! What the solvers that may give up optimality get for it.

use super::{Chart, Gallery, key};
use crate::draw::{Axis, Frame};
use crate::stats::Sample;
use crate::study::{Cohort, Comparison, Measure};
use crate::table::{csv, row};
use crate::unit::grouped;

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    let comparison = cohort.comparisons.first().filter(|_| cohort.has_suboptimal());
    let measures = [Measure::Expanded, Measure::Time];
    Gallery {
        title: "Solution quality against effort",
        caption: "Means over the n instances that all these solvers finished. Each length is set \
            against the distance, or where that is unknown against the shortest solution found. \
            Lower and further left is better.",
        charts: measures
            .iter()
            .filter_map(|&measure| chart(cohort, comparison?, measure))
            .collect(),
    }
}

fn chart(cohort: &Cohort, comparison: &Comparison, measure: Measure) -> Option<Chart> {
    let instances = &comparison.instances;
    let points = comparison.solvers.iter().filter_map(|&solver| {
        let ratios = instances.iter().filter_map(|&i| cohort.study.length_ratio(solver, i));
        Some((solver, (solver.sample(measure, instances)?.mean(), Sample::new(ratios)?.mean())))
    });
    let points: Vec<_> = points.collect();
    points.first()?;
    let (effort, n) = (measure.title().to_lowercase(), instances.len());
    let x_title = format!("Mean {effort}, {} boards (n = {})", cohort.label(), grouped(n as u128));
    let x = Axis::log(&x_title, measure.unit(), points.iter().map(|(_, point)| point.0));
    let is_exact = instances.iter().all(|&instance| cohort.study.distance(instance).is_some());
    let y_title = if is_exact { "Length / optimum" } else { "Length / shortest found" };
    let y = Axis::linear(y_title, points.iter().map(|(_, point)| point.1).chain([1.0]));
    let legend = points.iter().map(|(solver, _)| key(solver)).collect();
    let title = format!("Solution quality against {effort}");
    let frame = Frame { legend, has_lines: false, ..Frame::new(cohort.study.size, x, y) };
    let svg = frame.draw(&title, |plot| {
        for &(solver, point) in &points {
            solver.style.mark_scaled(plot.canvas, plot.at(point), 1.25);
        }
    });
    let rows = points.iter().map(|&(solver, (x, y))| row![solver.spec(), solver.name, n, x, y]);
    let mean = format!("{}_mean", measure.key());
    let csv = csv(&["solver", "name", "n", &mean, "length_ratio_mean"], rows);
    Some(Chart::new(cohort, &format!("quality-{}", measure.slug()), title, svg, csv))
}
