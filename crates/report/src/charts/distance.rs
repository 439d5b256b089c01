//! Each measure against the distance: a median line in a quartile band.

use std::collections::BTreeMap;

use npuz_core::Cost;

use super::{Chart, Gallery, censored, key};
use crate::draw::{Axis, Frame, Plot, Point};
use crate::stats::Sample;
use crate::study::{Cohort, Measure, ShownSolver};
use crate::table::{csv, row};
use crate::unit::grouped;

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    use Measure::*;
    let by_distance = cohort.by_distance();
    let measures = [Expanded, Generated, Time, Memory, Rate, Branching, StartValue];
    Gallery {
        title: "Against distance",
        caption: "Lines are medians, and bands reach from the first quartile to the third. An \
            unsolved run ranks above every solved one, so a band ends where a quarter of the runs \
            are unsolved and a line where half are; markers on the top border show the distances \
            that have any. Speed is that of the solved runs. A perfect heuristic would follow the \
            grey diagonal.",
        charts: measures.into_iter().filter_map(|m| chart(cohort, &by_distance, m)).collect(),
    }
}

/// A solver's runs at one distance.
#[derive(PartialEq)]
struct Step {
    distance: f64,
    runs: usize,
    unsolved: usize,
    /// Infinite where they depend on an unsolved run.
    quartiles: [f64; 3],
}

struct Curve<'a> {
    solver: &'a ShownSolver<'a>,
    steps: Vec<Step>,
}

fn chart(
    cohort: &Cohort,
    by_distance: &BTreeMap<Cost, Vec<usize>>,
    measure: Measure,
) -> Option<Chart> {
    let curves =
        cohort.solvers.iter().filter_map(|solver| Curve::new(solver, by_distance, measure));
    let curves: Vec<Curve> = curves.collect();
    let steps = || curves.iter().flat_map(|curve| &curve.steps);
    let values = || steps().filter(|step| step.is_drawn()).flat_map(|step| step.quartiles);
    values().next()?;

    let x_title = format!("Distance (moves), {} boards", cohort.label());
    let distances = steps().map(|step| step.distance);
    let y = match measure {
        Measure::StartValue => Axis::whole(measure.title(), values().chain(distances.clone())),
        Measure::Branching => Axis::linear(measure.title(), values().chain([1.0])),
        _ => Axis::log(measure.title(), measure.unit(), values()),
    };
    let stopped: Vec<&Curve> = curves.iter().filter(|curve| curve.unsolved() > 0).collect();
    let frame = Frame {
        legend: curves.iter().map(|curve| key(curve.solver)).collect(),
        top_border: border_label(cohort, &curves, measure).map(|label| (stopped.len(), label)),
        ..Frame::new(cohort.study.size, Axis::whole(&x_title, distances.clone()), y)
    };
    let title = format!("{} against distance", measure.title());
    let svg = frame.draw(&title, |plot| {
        if measure == Measure::StartValue {
            let [low, high] = [f64::min, f64::max].map(|pick| distances.clone().reduce(pick));
            low.zip(high).inspect(|&(low, high)| plot.guide((low, low), (high, high)));
        }
        paint(plot, &curves, &stopped);
    });
    let rows = curves.iter().flat_map(|Curve { solver, steps }| {
        steps.iter().map(|&Step { distance, runs, unsolved, quartiles: [q1, median, q3] }| {
            row![solver.spec(), solver.name, distance, runs, unsolved, q1, median, q3]
        })
    });
    let header = ["solver", "name", "distance", "n", "unsolved", "q1", "median", "q3"];
    let name = if measure == Measure::StartValue { "heuristic".to_owned() } else { measure.slug() };
    Some(Chart::new(cohort, &name, title, svg, csv(&header, rows)))
}

/// Runs on instances that nobody solved have no place on the axis, but must not go unmentioned.
fn border_label(cohort: &Cohort, curves: &[Curve], measure: Measure) -> Option<String> {
    let unknown = cohort.instances.iter().filter(|&&i| cohort.study.distance(i).is_none());
    let values =
        unknown.flat_map(|&i| curves.iter().filter_map(move |c| value(c.solver, measure, i)));
    let unplaced = values.filter(|value| value.is_infinite()).count() as u128;
    match (curves.iter().map(|curve| curve.unsolved() as u128).sum(), unplaced) {
        (0, 0) => None,
        (placed, 0) => Some(format!("unsolved: {}", grouped(placed))),
        (0, _) => Some(format!("unsolved: {} of unknown distance", grouped(unplaced))),
        (placed, _) => Some(format!(
            "unsolved: {} (+{} of unknown distance)",
            grouped(placed),
            grouped(unplaced)
        )),
    }
}

fn value(solver: &ShownSolver, measure: Measure, instance: usize) -> Option<f64> {
    match measure {
        // The heuristic's value is known however the run ended.
        Measure::StartValue => solver.attempt(instance)?.row.h_start,
        Measure::Rate => solver.value(measure, instance),
        _ => censored(solver, measure, instance),
    }
}

fn paint(plot: &Plot, curves: &[Curve], stopped: &[&Curve]) {
    // Solvers with the same counts share one band, and take turns with their markers.
    let twins =
        |curve: &Curve, others: &[Curve]| others.iter().filter(|o| o.steps == curve.steps).count();
    for (place, curve) in curves.iter().enumerate() {
        if twins(curve, &curves[..place]) == 0 {
            for stretch in curve.steps.split(|step| step.quartiles[2].is_infinite()) {
                let range = |step: &Step| (step.distance, step.quartiles[0], step.quartiles[2]);
                plot.band(&stretch.iter().map(range).collect::<Vec<_>>(), curve.solver.style);
            }
        }
    }
    for curve in curves {
        for stretch in curve.stretches() {
            plot.line(stretch.iter().map(Step::median), curve.solver.style);
        }
    }
    for (place, curve) in curves.iter().enumerate() {
        let (turn, turns) = (twins(curve, &curves[..place]), twins(curve, curves));
        for stretch in curve.stretches() {
            let medians = stretch.iter().skip(turn).step_by(turns).map(Step::median);
            plot.markers(&medians.collect::<Vec<_>>(), curve.solver.style);
        }
    }
    for (lane, curve) in stopped.iter().rev().enumerate() {
        for step in curve.steps.iter().filter(|step| step.unsolved > 0) {
            let (x, _) = plot.at((step.distance, 0.0));
            curve.solver.style.mark_scaled(plot.canvas, (x, plot.top_lane(lane)), 0.85);
        }
    }
}

impl Step {
    fn is_drawn(&self) -> bool {
        self.quartiles[1].is_finite()
    }

    fn median(&self) -> Point {
        (self.distance, self.quartiles[1])
    }
}

impl<'a> Curve<'a> {
    fn new(
        solver: &'a ShownSolver<'a>,
        by_distance: &BTreeMap<Cost, Vec<usize>>,
        measure: Measure,
    ) -> Option<Self> {
        let step = |(&distance, instances): (&Cost, &Vec<usize>)| {
            let sample = Sample::new(instances.iter().filter_map(|&i| value(solver, measure, i)))?;
            Some(Step {
                distance: distance.into(),
                runs: sample.values().len(),
                unsolved: sample.values().iter().filter(|value| value.is_infinite()).count(),
                quartiles: [0.25, 0.5, 0.75].map(|share| sample.quantile(share)),
            })
        };
        let steps: Vec<Step> = by_distance.iter().filter_map(step).collect();
        (!steps.is_empty()).then_some(Self { solver, steps })
    }

    fn unsolved(&self) -> usize {
        self.steps.iter().map(|step| step.unsolved).sum()
    }

    /// The line is broken where a median is unknown.
    fn stretches(&self) -> impl Iterator<Item = &[Step]> {
        self.steps.split(|step| !step.is_drawn()).filter(|stretch| !stretch.is_empty())
    }
}
