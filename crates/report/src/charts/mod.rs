//! The figures that every report has. Each is about one cohort of instances.

mod by_solver;
mod cactus;
mod distance;
mod facets;
mod quality;
mod scatter;
mod sweeps;

use crate::Figure;
use crate::study::Cohort;
use crate::tidy::Schema;

/// A figure with its place in a report.
pub(crate) struct Chart {
    /// The name of its files.
    pub name: String,
    pub title: String,
    pub figure: Figure,
}

/// Charts that are read in the same way.
pub(crate) struct Gallery {
    pub title: String,
    pub caption: String,
    pub charts: Vec<Chart>,
}

/// The figures that have something to show about `cohort`.
pub(crate) fn galleries(cohort: &Cohort, schema: &Schema) -> Vec<Gallery> {
    let mut galleries = match cohort.is_solvable {
        true => vec![
            sweeps::gallery(cohort, schema),
            quality::gallery(cohort),
            sweeps::anytime_gallery(cohort, schema),
            distance::gallery(cohort),
            by_solver::gallery(cohort),
            cactus::gallery(cohort),
            scatter::gallery(cohort),
        ],
        false => vec![by_solver::gallery(cohort)],
    };
    galleries.retain(|gallery| !gallery.charts.is_empty());
    galleries
}

impl Gallery {
    fn new(title: &str, caption: &str, charts: impl IntoIterator<Item = Option<Chart>>) -> Self {
        let charts = charts.into_iter().flatten().collect();
        Self { title: title.to_owned(), caption: caption.to_owned(), charts }
    }
}

impl Chart {
    fn new(cohort: &Cohort, name: &str, title: String, svg: String, csv: String) -> Self {
        Self { name: format!("{name}-{}", cohort.slug), title, figure: Figure { svg, csv } }
    }
}
