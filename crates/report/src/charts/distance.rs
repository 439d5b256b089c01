//! Each measure against the distance: a median line in a quartile band.

use super::facets::{Facet, Facets};
use super::{Chart, Gallery};
use crate::draw::{Axis, Frame, Plot, Point, Style};
use crate::label::Label;
use crate::stats::Censored;
use crate::study::{Bin, Cohort, Measure, ShownSolver};
use crate::table::{csv, row};
use crate::unit::grouped;

pub(super) fn gallery(cohort: &Cohort) -> Gallery {
    use Measure::*;
    let bins = cohort.by_distance();
    Gallery::new(
        "Against distance",
        "Lines are medians, and bands reach from the first quartile to the third. Each is drawn only \
         where no unsolved run could change it, and markers on the top border show the distances \
         that have unsolved runs. Distances with few instances are taken together, at their mean. \
         Speed is that of the solved runs. A perfect heuristic would follow the grey diagonal.",
        [Expanded, Generated, Time, Memory, Rate, Branching, StartValue]
            .map(|it| chart(cohort, &bins, it)),
    )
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

struct Line<'a> {
    solver: &'a ShownSolver<'a>,
    name: Label,
    steps: Vec<Step>,
}

fn chart(cohort: &Cohort, bins: &[Bin], measure: Measure) -> Option<Chart> {
    let mut lines: Vec<Line> =
        cohort.solvers.iter().filter_map(|it| Line::new(it, bins, measure)).collect();
    let facets = match measure {
        Measure::StartValue => by_heuristic(cohort, &mut lines),
        _ => Facets::of(cohort, &lines.iter().map(|line| line.solver).collect::<Vec<_>>()),
    };
    let steps = || lines.iter().flat_map(|line| &line.steps);
    let values = || steps().filter(|step| step.is_drawn()).flat_map(|step| step.quartiles);
    values().next()?;

    let unit = if cohort.space.has_unit_costs { "moves" } else { "cost" };
    let distances = steps().map(|step| step.distance);
    let scale = if cohort.space.has_unit_costs { Axis::whole } else { Axis::linear };
    let x = scale(
        &format!("Distance ({unit}), {}", cohort.title()),
        distances.clone().collect::<Vec<_>>(),
    );
    let y = match measure {
        Measure::StartValue => scale(measure.title(), values().chain(distances.clone()).collect()),
        Measure::Branching => Axis::linear(measure.title(), values().chain([1.0])),
        _ => Axis::log(measure.title(), measure.unit(), values()),
    };
    let own = |facet: &Facet| -> Vec<(&Line, Style)> {
        let line =
            |solver: &ShownSolver| lines.iter().find(|line| line.solver.spec() == solver.spec());
        facet.members.iter().filter_map(|&(solver, style)| Some((line(solver)?, style))).collect()
    };
    let frame = |facet: &Facet| {
        let lanes = own(facet).iter().filter(|(line, _)| line.unsolved() > 0).count();
        let label = border_label(cohort, &own(facet), measure, facets.panels.len() > 1);
        Frame {
            top_border: label.map(|it| (lanes, it)),
            ..Frame::new(cohort.study.settings.size, x.clone(), y.clone())
        }
    };
    let title = format!("{} against distance", measure.title());
    let svg = facets.draw(&title, frame, |facet, plot| {
        if measure == Measure::StartValue {
            let [low, high] = [f64::min, f64::max].map(|pick| distances.clone().reduce(pick));
            low.zip(high).inspect(|&(low, high)| plot.guide((low, low), (high, high)));
        }
        paint(plot, &own(facet));
    });
    let rows = lines.iter().flat_map(|Line { solver, name, steps }| {
        steps.iter().map(move |&Step { distance, runs, unsolved, quartiles: [q1, median, q3] }| {
            row![solver.spec(), name, distance, runs, unsolved, q1, median, q3]
        })
    });
    let header = ["solver", "name", "distance", "n", "unsolved", "q1", "median", "q3"];
    let name = if measure == Measure::StartValue { "heuristic".to_owned() } else { measure.slug() };
    Some(Chart::new(cohort, &name, title, svg, csv(&header, rows)))
}

/// Keeps one line for each heuristic, under its name. Where an option changes a heuristic's values,
/// only the solvers' names can tell its lines apart.
fn by_heuristic<'a>(cohort: &Cohort, lines: &mut Vec<Line<'a>>) -> Facets<'a> {
    let heuristic = |line: &Line<'a>| line.solver.parts.heuristic;
    for line in std::mem::take(lines) {
        if !lines.iter().any(|kept| heuristic(kept) == heuristic(&line) && kept.steps == line.steps)
        {
            lines.push(line);
        }
    }
    let heuristics: Vec<&str> = lines.iter().map(heuristic).collect();
    for (line, &own) in lines.iter_mut().zip(&heuristics) {
        if !own.is_empty() && heuristics.iter().filter(|&&other| other == own).count() == 1 {
            line.name = cohort.study.label(own);
        }
    }
    let places: Vec<String> = (0..lines.len()).map(|place| place.to_string()).collect();
    let styles = Style::assign(&places.iter().map(String::as_str).collect::<Vec<_>>());
    Facets::single(
        cohort,
        lines.iter().zip(styles).map(|(it, style)| (it.solver, it.name.clone(), style)).collect(),
    )
}

/// Runs on instances that nobody solved have no place on the axis, but must not go unmentioned.
fn border_label(
    cohort: &Cohort,
    lines: &[(&Line, Style)],
    measure: Measure,
    is_narrow: bool,
) -> Option<String> {
    let unknown = cohort.instances.iter().filter(|&&i| cohort.study.distance(i).is_none());
    let runs = unknown
        .flat_map(|&i| lines.iter().filter_map(move |(it, _)| bounds(it.solver, measure, i)));
    let unplaced = runs.filter(|(_, most)| most.is_infinite()).count() as u128;
    let counts = match (lines.iter().map(|(line, _)| line.unsolved() as u128).sum(), unplaced) {
        (0, 0) => return None,
        (placed, _) if unplaced == 0 || is_narrow => grouped(placed + unplaced),
        (0, _) => format!("{} of unknown distance", grouped(unplaced)),
        (placed, _) => format!("{} (+{} of unknown distance)", grouped(placed), grouped(unplaced)),
    };
    Some(format!("unsolved: {counts}"))
}

fn bounds(solver: &ShownSolver, measure: Measure, instance: usize) -> Option<(f64, f64)> {
    let known = match measure {
        // The heuristic's value is known however the run ended.
        Measure::StartValue => solver.attempt(instance)?.row.h_start,
        Measure::Rate => solver.value(measure, instance),
        _ => return solver.bounds(measure, instance),
    };
    known.zip(known)
}

fn paint(plot: &Plot, lines: &[(&Line, Style)]) {
    // Solvers with the same counts share one band, and take turns with their markers.
    let twins = |line: &Line, others: &[(&Line, Style)]| {
        others.iter().filter(|it| it.0.steps == line.steps).count()
    };
    for (place, &(line, style)) in lines.iter().enumerate() {
        if twins(line, &lines[..place]) == 0 {
            for stretch in line.steps.split(|step| step.quartiles.iter().any(|it| it.is_infinite()))
            {
                let range = |step: &Step| (step.distance, step.quartiles[0], step.quartiles[2]);
                plot.band(&stretch.iter().map(range).collect::<Vec<_>>(), style);
            }
        }
    }
    for &(line, style) in lines {
        line.stretches().for_each(|stretch| plot.line(stretch.iter().map(Step::median), style));
    }
    for (place, &(line, style)) in lines.iter().enumerate() {
        let (turn, turns) = (twins(line, &lines[..place]), twins(line, lines));
        for stretch in line.stretches() {
            let medians = stretch.iter().skip(turn).step_by(turns).map(Step::median);
            plot.markers(&medians.collect::<Vec<_>>(), style);
        }
    }
    for (lane, (line, style)) in lines.iter().rev().filter(|it| it.0.unsolved() > 0).enumerate() {
        for step in line.steps.iter().filter(|step| step.unsolved > 0) {
            let (x, _) = plot.at((step.distance, 0.0));
            style.mark_scaled(plot.canvas, (x, plot.top_lane(lane)), 0.85);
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

impl<'a> Line<'a> {
    fn new(solver: &'a ShownSolver<'a>, bins: &[Bin], measure: Measure) -> Option<Self> {
        let step = |bin: &Bin| {
            let runs =
                Censored::new(bin.instances.iter().filter_map(|&i| bounds(solver, measure, i)))?;
            Some(Step {
                distance: bin.mean,
                runs: runs.runs(),
                unsolved: runs.unsolved(),
                quartiles: [0.25, 0.5, 0.75].map(|share| runs.quantile(share)),
            })
        };
        let steps: Vec<Step> = bins.iter().filter_map(step).collect();
        (!steps.is_empty()).then(|| Self { solver, name: solver.name.clone(), steps })
    }

    fn unsolved(&self) -> usize {
        self.steps.iter().map(|step| step.unsolved).sum()
    }

    /// The line is broken where a median is unknown.
    fn stretches(&self) -> impl Iterator<Item = &[Step]> {
        self.steps.split(|step| !step.is_drawn()).filter(|stretch| !stretch.is_empty())
    }
}
