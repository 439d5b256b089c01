//! The solvers one below the other, each with the range of its values.

use plotters::style::Color;

use super::{Chart, Gallery};
use crate::draw::{Align, Axis, Frame, LINE_HEIGHT, width_of, wrap};
use crate::stats::Censored;
use crate::study::{Cohort, Comparison, Measure};
use crate::table::{Value, csv, row};
use crate::unit::grouped;

/// The height of a solver's range with the room around it.
const RANGE_HEIGHT: f64 = 11.0;
/// The part of a figure's width that is not for names.
const MARGINS: f64 = 44.0;
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    let comparison = cohort.comparisons.first().filter(|comparison| comparison.solvers.len() > 1);
    Gallery::new(
        "By solver",
        "Over the n instances that all these solvers were given: the marker and the number are the \
         median, the box reaches from the first quartile to the third, and the line from the least \
         value to the greatest. An unsolved run counts with what it is known to need at least, and \
         the line then ends in an arrow.",
        [Measure::Expanded, Measure::Time, Measure::Memory]
            .map(|it| chart(cohort, comparison?, it)),
    )
}

fn chart(cohort: &Cohort, comparison: &Comparison, measure: Measure) -> Option<Chart> {
    let size = cohort.study.settings.size;
    // An answer by parity is no unsolved run, and no search either.
    let is_searched = |i: usize| {
        comparison.solvers.iter().all(|it| it.completed(i) || cohort.is_solvable && it.tried(i))
    };
    let instances: Vec<usize> =
        cohort.instances.iter().copied().filter(|&i| is_searched(i)).collect();
    let mut ranges = Vec::new();
    for &solver in &comparison.solvers {
        let bounds: Option<Vec<_>> = instances.iter().map(|&i| solver.bounds(measure, i)).collect();
        if let Some(runs) = bounds.and_then(Censored::new) {
            let at_least = if runs.quantile(0.5).is_finite() { "" } else { "≥ " };
            let median = format!("{at_least}{}", measure.unit().show(runs.floor(0.5)));
            let mut label = format!("{}: {}", solver.name, median.replace(' ', "\u{a0}"));
            if runs.unsolved() > 0 {
                label += &format!(" ({}\u{a0}unsolved)", grouped(runs.unsolved() as u128));
            }
            ranges.push((solver, runs, wrap(&label, width_of(size) - MARGINS)));
        }
    }
    ranges.first()?;
    let n = instances.len();
    let x_title = format!("{}, {} (n = {})", measure.title(), cohort.title(), grouped(n as u128));
    let ends = ranges.iter().flat_map(|(_, runs, _)| [runs.floor(0.0), runs.floor(1.0)]);
    let x = Axis::log(&x_title, measure.unit(), ends);
    let heights =
        ranges.iter().map(|(_, _, label)| LINE_HEIGHT * label.len() as f64 + RANGE_HEIGHT);
    let height = heights.sum::<f64>() - 4.0;
    let title = format!("{} by solver", measure.title());
    let svg = Frame { height, ..Frame::new(size, x, Axis::bare()) }.draw(&title, |plot| {
        let (left, top) = plot.at((0.0, 1.0));
        let mut y = top + 2.0;
        for (solver, runs, label) in &ranges {
            for line in label {
                plot.canvas.text(line, (left - 3.0, y), Align::Left);
                y += LINE_HEIGHT;
            }
            let [least, q1, median, q3, most] =
                SHARES.map(|share| plot.at((runs.floor(share), 0.0)).0);
            let (colour, middle) = (solver.style.colour(), y - 1.5);
            plot.canvas.line([(least, middle), (most, middle)], colour, 0.7);
            plot.canvas.rectangle((q1, middle - 3.2), (q3, middle + 3.2), colour.mix(0.3));
            if runs.unsolved() > 0 {
                let arrow =
                    [(most + 3.0, middle - 2.5), (most + 6.0, middle), (most + 3.0, middle + 2.5)];
                plot.canvas.line([(most, middle), arrow[1]], colour, 0.7);
                plot.canvas.line(arrow, colour, 0.7);
            }
            solver.style.mark_scaled(plot.canvas, (median, middle), 1.15);
            y += RANGE_HEIGHT;
        }
    });
    let rows = ranges.iter().map(|(solver, runs, _)| {
        let quantiles = SHARES.map(|share| Value::from(runs.quantile(share))).to_vec();
        [row![solver.spec(), &solver.name, n], quantiles, row![runs.unsolved()]].concat()
    });
    let csv = csv(&["solver", "name", "n", "min", "q1", "median", "q3", "max", "unsolved"], rows);
    Some(Chart::new(cohort, &format!("by-solver-{}", measure.slug()), title, svg, csv))
}
