//! How many instances each solver solves within a given time or number of nodes.

use super::{Chart, Gallery, key};
use crate::draw::{Axis, Frame, Point};
use crate::stats::Sample;
use crate::study::{Cohort, Measure};
use crate::table::{csv, row};

/// About how many corners a line has at most along either axis; more would not show.
const STEPS: f64 = 120.0;

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    Gallery {
        title: "Instances solved",
        caption: "How many instances a solver solves with at most so much for each. The grey line \
            is the number of instances; the coverage table says how many each solver was given.",
        charts: [Measure::Time, Measure::Expanded]
            .iter()
            .filter_map(|&m| chart(cohort, m))
            .collect(),
    }
}

fn chart(cohort: &Cohort, measure: Measure) -> Option<Chart> {
    let mut lines = Vec::new();
    for &solver in &cohort.solvers {
        let values = Sample::new(cohort.instances.iter().filter_map(|&i| solver.value(measure, i)));
        lines.extend(values.map(|values| (solver, corners(values.values(), measure))));
    }
    lines.first()?;
    let total = cohort.instances.len() as f64;
    let values = lines.iter().flat_map(|(_, corners)| corners).map(|corner| corner.0);
    let x_title = format!("{} per instance, {} boards", measure.title(), cohort.label());
    let (x, y) = (
        Axis::log(&x_title, measure.unit(), values),
        Axis::whole("Instances solved", [0.0, total]),
    );
    let legend = lines.iter().map(|(solver, _)| key(solver)).collect();
    let title = format!("Instances solved against {}", measure.title().to_lowercase());
    let svg = Frame { legend, ..Frame::new(cohort.study.size, x, y) }.draw(&title, |plot| {
        plot.guide((0.0, total), (f64::INFINITY, total));
        for (solver, corners) in &lines {
            let before = std::iter::once(0.0).chain(corners.iter().map(|corner| corner.1));
            let stairs = corners.iter().zip(before).flat_map(|(&(x, y), low)| [(x, low), (x, y)]);
            plot.line(stairs, solver.style);
        }
        for (solver, corners) in &lines {
            plot.markers(corners, solver.style);
        }
    });
    let rows = lines.iter().flat_map(|(solver, corners)| {
        corners.iter().map(|&(value, solved)| row![solver.spec(), solver.name, value, solved])
    });
    let csv = csv(&["solver", "name", measure.key(), "solved"], rows);
    Some(Chart::new(cohort, &format!("cactus-{}", measure.slug()), title, svg, csv))
}

/// Each of the `sorted` values with the number that do not exceed it. Of very many, those that
/// hardly differ from the one before are left out.
fn corners(sorted: &[f64], measure: Measure) -> Vec<Point> {
    let count = sorted.len() as f64;
    let log = |value: f64| value.max(measure.unit().least() / 10.0).ln();
    let range = log(sorted[sorted.len() - 1]) - log(sorted[0]);
    let (mut corners, mut solved) = (Vec::<Point>::new(), 0.0);
    for equals in sorted.chunk_by(|a, b| a == b) {
        solved += equals.len() as f64;
        let is_new = |&(value, before): &Point| {
            solved - before >= count / STEPS || log(equals[0]) - log(value) >= range / STEPS
        };
        if solved == count || corners.last().is_none_or(is_new) {
            corners.push((equals[0], solved));
        }
    }
    corners
}
