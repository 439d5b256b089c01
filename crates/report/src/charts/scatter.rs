//! Each solver against the baseline, instance by instance.

use std::collections::HashMap;

use npuz_record::FigureSize;

use super::{Chart, Gallery};
use crate::draw::{Axis, Frame, Point};
use crate::study::{Cohort, Measure, ShownSolver};
use crate::table::{csv, row};
use crate::unit::grouped;

/// With more points than this, one stands for all those in its cell of a grid.
const MOST_POINTS: usize = 1000;
const GRID: f64 = 70.0;

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    let mut charts = Vec::new();
    if let Some(baseline) = cohort.baseline {
        for measure in [Measure::Expanded, Measure::Time] {
            let others = cohort.solvers.iter().filter(|solver| solver.spec() != baseline.spec());
            charts.extend(others.map(|solver| chart(cohort, baseline, solver, measure)));
        }
    }
    Gallery::new(
        "Instance by instance",
        "Each mark is an instance; below the diagonal, the solver needs less than the baseline. A \
         run that did not solve its instance is a cross: on the border, or where it stood when a \
         limit on something else stopped it. Above 1,000 instances, one mark stands for all its \
         close neighbours, so density does not show.",
        charts,
    )
}

/// An instance, with the number that it stands for.
struct Dot {
    instance: usize,
    /// Infinite for an unsolved run.
    values: Point,
    /// Where it is drawn, with infinity for the border.
    place: Point,
    weight: usize,
}

fn chart(
    cohort: &Cohort,
    baseline: &ShownSolver,
    solver: &ShownSolver,
    measure: Measure,
) -> Option<Chart> {
    let dot = |&instance: &usize| {
        let (x, y) = baseline.bounds(measure, instance).zip(solver.bounds(measure, instance))?;
        Some(Dot { instance, values: (x.1, y.1), place: (x.0, y.0), weight: 1 })
    };
    let dots: Vec<Dot> = cohort.instances.iter().filter_map(dot).collect();
    // The crosses of a solver that solved nothing would say no more than the coverage table.
    dots.iter().find(|dot| dot.values.1.is_finite())?;
    let axis = Axis::log("", measure.unit(), dots.iter().flat_map(|d| [d.place.0, d.place.1]));
    let border = |value: fn(&Dot) -> f64| {
        let unsolved = dots.iter().filter(|dot| value(dot).is_infinite()).count();
        (unsolved > 0).then(|| format!("unsolved: {}", grouped(unsolved as u128)))
    };
    let cost = if measure == Measure::Time { "Time of" } else { "Nodes expanded by" };
    let x = axis.clone().titled(&format!("{cost} {}, {}", baseline.name, cohort.label()));
    let y = axis.clone().titled(&format!("{cost} {}", solver.name));
    let size = cohort.study.settings.size;
    let stopped = dots.iter().filter(|dot| dot.place != dot.values).count();
    let frame = Frame {
        heading: match stopped {
            0 => String::new(),
            _ => format!("× stopped by another limit: {}", grouped(stopped as u128)),
        },
        height: if size == FigureSize::OneColumn { 165.0 } else { 250.0 },
        is_square: true,
        top_border: border(|dot| dot.place.1).map(|label| (1, label)),
        right_border: border(|dot| dot.place.0),
        ..Frame::new(size, x, y)
    };
    let dots = if dots.len() > MOST_POINTS { thinned(dots, &axis) } else { dots };
    let scale = if dots.len() > 150 { 0.6 } else { 0.9 };
    let title = format!("{}: {} against {}", measure.title(), solver.name, baseline.name);
    let svg = frame.draw(&title, |plot| {
        for &Dot { place: (x, y), values, .. } in &dots {
            let (left, up) = plot.at((x, y));
            let across = if x.is_finite() { left } else { plot.right_lane() };
            let point = (across, if y.is_finite() { up } else { plot.top_lane(0) });
            if values.0.is_finite() && values.1.is_finite() {
                solver.style.mark_scaled(plot.canvas, point, scale);
            } else {
                solver.style.cross(plot.canvas, point);
            }
        }
        plot.guide((0.0, 0.0), (f64::INFINITY, f64::INFINITY));
    });
    let rows = dots.iter().map(|&Dot { instance, values: (x, y), weight, .. }| {
        let status = |solver: &ShownSolver| solver.status(instance).map(|status| status.name());
        row![cohort.study.id(instance), x, y, status(baseline), status(solver), weight]
    });
    let [x_key, y_key] = [baseline, solver].map(|s| format!("{}:{}", measure.key(), s.spec()));
    let [x_status, y_status] = [baseline, solver].map(|s| format!("status:{}", s.spec()));
    let csv = csv(&["instance", &x_key, &y_key, &x_status, &y_status, "instances"], rows);
    let name = format!("scatter-{}-{}", measure.slug(), solver.slug);
    Some(Chart::new(cohort, &name, title, svg, csv))
}

fn thinned(dots: Vec<Dot>, axis: &Axis) -> Vec<Dot> {
    let cell = |value: f64| value.is_finite().then(|| (axis.position(value) * GRID) as u32);
    let (mut kept, mut places) = (Vec::<Dot>::new(), HashMap::new());
    for dot in dots {
        let key = (cell(dot.place.0), cell(dot.place.1), dot.place == dot.values);
        let place = *places.entry(key).or_insert(kept.len());
        match kept.get_mut(place) {
            Some(first) => first.weight += 1,
            None => kept.push(dot),
        }
    }
    kept
}
