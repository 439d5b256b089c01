//! The solvers one below the other, each with the range of its values.

use plotters::style::Color;

use super::{Chart, Gallery};
use crate::draw::{Align, Axis, Frame, LINE_HEIGHT, width_of, wrap};
use crate::study::{Cohort, Comparison, Measure};
use crate::table::{Value, csv, row};
use crate::unit::grouped;

/// The height of a solver's range with the room around it.
const RANGE_HEIGHT: f64 = 11.0;
/// The part of a figure's width that is not for names.
const MARGINS: f64 = 44.0;

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    let comparison = cohort.comparisons.first().filter(|comparison| comparison.solvers.len() > 1);
    let measures = [Measure::Expanded, Measure::Time, Measure::Memory];
    Gallery {
        title: "By solver",
        caption: "Over the n instances that all these solvers finished: the marker and the number are the median, \
            the box reaches from the first quartile to the third, and the line from the least \
            value to the greatest.",
        charts: measures
            .iter()
            .filter_map(|&measure| chart(cohort, comparison?, measure))
            .collect(),
    }
}

fn chart(cohort: &Cohort, comparison: &Comparison, measure: Measure) -> Option<Chart> {
    let size = cohort.study.size;
    let mut ranges = Vec::new();
    for &solver in &comparison.solvers {
        if let Some(sample) = solver.sample(measure, &comparison.instances) {
            let quantiles = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| sample.quantile(share));
            let median = measure.unit().show(quantiles[2]).replace(' ', "\u{a0}");
            let label = format!("{}: {median}", solver.name);
            ranges.push((solver, quantiles, wrap(&label, width_of(size) - MARGINS)));
        }
    }
    ranges.first()?;
    let n = comparison.instances.len();
    let x_title =
        format!("{}, {} boards (n = {})", measure.title(), cohort.label(), grouped(n as u128));
    let x = Axis::log(&x_title, measure.unit(), ranges.iter().flat_map(|range| range.1));
    let heights =
        ranges.iter().map(|(_, _, label)| LINE_HEIGHT * label.len() as f64 + RANGE_HEIGHT);
    let height = heights.sum::<f64>() - 4.0;
    let title = format!("{} by solver", measure.title());
    let svg = Frame { height, ..Frame::new(size, x, Axis::bare()) }.draw(&title, |plot| {
        let (left, top) = plot.at((0.0, 1.0));
        let mut y = top + 2.0;
        for (solver, quantiles, label) in &ranges {
            for line in label {
                plot.canvas.text(line, (left - 3.0, y), Align::Left);
                y += LINE_HEIGHT;
            }
            let [least, q1, median, q3, most] = quantiles.map(|value| plot.at((value, 0.0)).0);
            let (colour, middle) = (solver.style.colour(), y - 1.5);
            plot.canvas.line([(least, middle), (most, middle)], colour, 0.7);
            plot.canvas.rectangle((q1, middle - 3.2), (q3, middle + 3.2), colour.mix(0.3));
            solver.style.mark_scaled(plot.canvas, (median, middle), 1.15);
            y += RANGE_HEIGHT;
        }
    });
    let rows = ranges.iter().map(|(solver, quantiles, _)| {
        [row![solver.spec(), solver.name, n], quantiles.map(Value::from).to_vec()].concat()
    });
    let csv = csv(&["solver", "name", "n", "min", "q1", "median", "q3", "max"], rows);
    Some(Chart::new(cohort, &format!("by-solver-{}", measure.slug()), title, svg, csv))
}
