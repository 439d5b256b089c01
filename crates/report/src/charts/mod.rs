//! The figures of a report. Each is about one cohort of instances.

mod by_solver;
mod cactus;
mod distance;
mod quality;
mod scatter;

use crate::Figure;
use crate::draw::Style;
use crate::study::{Cohort, Measure, ShownSolver};

/// A figure with its place in a report.
pub(crate) struct Chart {
    /// The name of its files.
    pub name: String,
    pub title: String,
    pub figure: Figure,
}

/// Charts that are read in the same way.
pub(crate) struct Gallery {
    pub title: &'static str,
    pub caption: &'static str,
    pub charts: Vec<Chart>,
}

/// The figures that have something to show about `cohort`.
pub(crate) fn galleries(cohort: &Cohort) -> Vec<Gallery> {
    let mut galleries = vec![by_solver::gallery(cohort)];
    if cohort.is_solvable {
        galleries.insert(0, distance::gallery(cohort));
        galleries.extend([
            quality::gallery(cohort),
            cactus::gallery(cohort),
            scatter::gallery(cohort),
        ]);
    }
    galleries.retain(|gallery| !gallery.charts.is_empty());
    galleries
}

impl Chart {
    fn new(cohort: &Cohort, name: &str, title: String, svg: String, csv: String) -> Self {
        Self { name: format!("{name}-{}", cohort.slug()), title, figure: Figure { svg, csv } }
    }
}

/// The value of a run that was tried, with infinity for one that found no solution.
fn censored(solver: &ShownSolver, measure: Measure, instance: usize) -> Option<f64> {
    let stopped = solver.tried(instance) && !solver.completed(instance);
    if stopped { Some(f64::INFINITY) } else { solver.value(measure, instance) }
}

fn key<'a>(solver: &ShownSolver<'a>) -> (&'a str, Style) {
    (solver.name, solver.style)
}
