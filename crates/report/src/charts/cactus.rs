//! How many instances each solver solves within a given time or number of nodes.

use super::facets::{Facet, Facets};
use super::{Chart, Gallery};
use crate::chosen::thinned;
use crate::draw::{Axis, Frame, Point};
use crate::stats::Sample;
use crate::study::{Cohort, Measure};
use crate::table::{csv, row};

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    Gallery::new(
        "Instances solved",
        "How many instances a solver solves with at most so much for each. The grey line is the \
         number of instances; the coverage table says how many each solver was given.",
        [Measure::Time, Measure::Expanded].map(|measure| chart(cohort, measure)),
    )
}

fn chart(cohort: &Cohort, measure: Measure) -> Option<Chart> {
    let mut lines = Vec::new();
    for &solver in &cohort.solvers {
        let values = Sample::new(cohort.instances.iter().filter_map(|&i| solver.value(measure, i)));
        let counted =
            |values: Sample| values.values().iter().copied().zip((1..).map(f64::from)).collect();
        lines.extend(values.map(|values| (solver, thinned(counted(values), measure.unit()))));
    }
    lines.first()?;
    let facets = Facets::of(cohort, &lines.iter().map(|&(solver, _)| solver).collect::<Vec<_>>());
    let total = cohort.instances.len() as f64;
    let values = lines.iter().flat_map(|(_, corners)| corners).map(|corner| corner.0);
    let x_title = format!("{} per instance, {}", measure.title(), cohort.title());
    let (x, y) = (
        Axis::log(&x_title, measure.unit(), values),
        Axis::whole("Instances solved", [0.0, total]),
    );
    let title = format!("Instances solved against {}", measure.title().to_lowercase());
    let frame = |_: &Facet| Frame::new(cohort.study.settings.size, x.clone(), y.clone());
    let svg = facets.draw(&title, frame, |facet, plot| {
        plot.guide((0.0, total), (f64::INFINITY, total));
        let own = facet.members.iter().filter_map(|&(solver, style)| {
            lines
                .iter()
                .find(|(it, _)| it.spec() == solver.spec())
                .map(|(_, corners)| (corners, style))
        });
        for (corners, style) in own.clone() {
            let foot: Point = (corners[0].0, 0.0);
            plot.stairs(&[&[foot], &corners[..]].concat(), style);
        }
        own.for_each(|(corners, style)| plot.markers(corners, style));
    });
    let rows = lines.iter().flat_map(|(solver, corners)| {
        corners.iter().map(|&(value, solved)| row![solver.spec(), &solver.name, value, solved])
    });
    let csv = csv(&["solver", "name", measure.key(), "solved"], rows);
    Some(Chart::new(cohort, &format!("cactus-{}", measure.slug()), title, svg, csv))
}
