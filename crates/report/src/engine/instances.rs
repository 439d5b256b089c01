//! Figures of how the values of single instances lie: boxes, and scatter plots.

use std::collections::HashMap;

use super::contest::{Contests, SEARCHED};
use super::figure::{Drawing, stated_n, stated_unsolved};
use super::pivot::{Pivot, grouped_by};
use super::{Request, Scope};
use crate::draw::{Axis, Mark, Panel, Plot, Point, Shape, Spacing};
use crate::label::Label;
use crate::stats::Need;
use crate::study::{Measure, ShownSolver};
use crate::table::{Value, csv, row};
use crate::unit::grouped;

const QUANTILES: [(&str, f64); 5] =
    [("min", 0.0), ("q1", 0.25), ("median", 0.5), ("q3", 0.75), ("max", 1.0)];

/// With more points than this, one stands for all those in its cell of a grid.
pub(crate) const MOST_POINTS: usize = 1000;
const GRID: f64 = 70.0;

/// A cell for each solver and comparison, over the instances that were searched.
fn by_solver<'a>(scope: &'a Scope<'a>, request: &'a Request<'a>) -> Result<Contests<'a>, String> {
    let mut pivot = Pivot::new(scope, request, |attempt, _| attempt.is_searched())?;
    let keys = pivot.add(&request.down)?;
    Contests::new(&pivot, [&keys, &keys], SEARCHED)
}

fn axis(title: Label, measure: Measure) -> Axis {
    Axis { title, spacing: Spacing::Log, unit: measure.unit(), ..Axis::default() }
}

/// A panel for each comparison, with a box for each of its solvers.
pub(super) fn boxes<'a>(
    scope: &'a Scope<'a>,
    request: &'a Request<'a>,
    measure: Measure,
) -> Result<Drawing, String> {
    let contests = by_solver(scope, request)?;
    let (mut panels, mut rows, mut has_values) = (Vec::new(), Vec::new(), false);
    for members in grouped_by(contests.cells.iter().map(|cell| cell.comparison)) {
        let (mut names, mut marks, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        for &cell in &members {
            let (entry, comparison) = (contests.entry(cell), contests.cells[cell].comparison + 1);
            let Some(runs) = entry.censored(measure) else { continue };
            let (solver, row) = (entry.solver, names.len() as f64);
            let is_drawn = runs.unsolved < entry.common.len() || runs.at_least(0.0) > 0.0;
            let drawn = QUANTILES.map(|(_, share)| is_drawn.then(|| runs.at_least(share)));
            let sign = if runs.quantile(0.5).is_finite() { "" } else { "≥ " };
            let median = drawn[2]
                .map(|it| format!("{sign}{}", measure.unit().show(it)).replace(' ', "\u{a0}"));
            let name =
                solver.name.clone().then(median.map(|it| format!(": {it}")).unwrap_or_default());
            let unsolved = (runs.unsolved > 0)
                .then(|| format!("{}\u{a0}unsolved", grouped(runs.unsolved as u128)));
            names.push(name.remarked(unsolved.unwrap_or_default()));
            let points = drawn.into_iter().flatten().map(|value| (value, row));
            marks.push(Mark::new(Shape::Box { is_open: runs.unsolved > 0 }, solver.style, points));
            shown.push(entry);
            has_values |= runs.unsolved < entry.common.len();
            let known = QUANTILES.map(|(_, share)| Value::from(runs.quantile(share))).to_vec();
            let start = row![solver.spec(), &solver.own_name, entry.common.len()];
            rows.push(
                [start, known, row![runs.unsolved, comparison], drawn.map(Value::from).to_vec()]
                    .concat(),
            );
        }
        if !names.is_empty() {
            let n = stated_n([contests.cells[members[0]].common.len()].into_iter());
            let unsolved = stated_unsolved(shown.iter().flat_map(|it| it.common_attempts()));
            let headings = [n].into_iter().chain(unsolved).map(Label::from).collect();
            let y =
                Axis { spacing: Spacing::Rows(names), scale: 1 + panels.len(), ..Axis::default() };
            panels.push(Panel { headings, x: axis(measure.title().into(), measure), y, marks });
        }
    }
    if !has_values || rows.len() < 2 {
        return Err("it has nothing to compare".to_owned());
    }
    let (names, floors) =
        (QUANTILES.map(|it| it.0), QUANTILES.map(|it| format!("{}_at_least", it.0)));
    let floors = floors.each_ref().map(String::as_str);
    let header =
        [&["solver", "name", "n"][..], &names, &["unsolved", "comparison"], &floors].concat();
    let heading =
        if let [only] = &mut panels[..] { only.headings.remove(0) } else { Label::default() };
    let plot = Plot { heading, panels, in_a_row: 1, ..Plot::default() };
    Ok(Drawing { plot, csv: csv(&header, rows), method: String::new() })
}

/// An instance, with the number of instances that it stands for.
struct Dot {
    instance: usize,
    /// Infinite for an unsolved run.
    values: Point,
    /// Where it is drawn, with infinity for the border.
    place: Point,
    weight: usize,
}

/// The two solvers of `scope`, of which the first is the baseline.
pub(super) fn scatter<'a>(
    scope: &'a Scope<'a>,
    request: &'a Request<'a>,
    measure: Measure,
) -> Result<Drawing, String> {
    let contests = by_solver(scope, request)?;
    let [first, second] = &contests.cells[..] else {
        return Err("they have no instance in common".to_owned());
    };
    let (baseline, solver) = (first.solver, second.solver);
    let coordinate = |solver: &ShownSolver, instance| match solver.need(measure, instance)? {
        Need::Exactly(value) => Some((value, value)),
        Need::MoreThan(spent) => Some((f64::INFINITY, spent)),
        Need::Most(_) => Some((f64::INFINITY, f64::INFINITY)),
    };
    let dot = |&instance: &usize| {
        let (x, y) = coordinate(baseline, instance).zip(coordinate(solver, instance))?;
        Some(Dot { instance, values: (x.0, y.0), place: (x.1, y.1), weight: 1 })
    };
    let dots: Vec<Dot> = second.common.iter().filter_map(dot).collect();
    // The crosses of a solver that solved nothing would say no more than the coverage table.
    dots.iter().find(|dot| dot.values.1.is_finite()).ok_or("it solved nothing")?;
    let heading = stated_n([dots.len()].into_iter()).into();
    let crosses = |solver: &'a ShownSolver| {
        let unsolved = stated_unsolved(dots.iter().filter_map(|dot| solver.attempt(dot.instance)))?;
        Some(Label::from("× ").then(&solver.name).then(": ").then(unsolved))
    };
    let headings = [baseline, solver].into_iter().filter_map(crosses).collect();
    let dots = if dots.len() > MOST_POINTS { thinned(dots, measure) } else { dots };
    let places = |is_solved: bool| {
        dots.iter()
            .filter(move |it| (it.values.0 + it.values.1).is_finite() == is_solved)
            .map(|it| it.place)
    };
    let marks = vec![
        Mark::new(Shape::Diagonal, solver.style, []),
        Mark::new(Shape::Dots, solver.style, places(true)),
        Mark::new(Shape::Crosses, solver.style, places(false)),
    ];
    let [x, y] = [baseline, solver]
        .map(|it| axis(Label::from(measure.title()).then(", ").then(&it.name), measure));
    let plot = Plot {
        heading,
        panels: vec![Panel { headings, x, y, marks }],
        in_a_row: 1,
        ..Plot::default()
    };

    let rows = dots.iter().map(|&Dot { instance, values: (x, y), place, weight }| {
        let status = |solver: &ShownSolver| solver.attempt(instance).map(|it| it.status.name());
        row![
            scope.study.id(instance),
            x,
            y,
            status(baseline),
            status(solver),
            weight,
            place.0,
            place.1
        ]
    });
    let [values, statuses, floors] = [measure.key(), "status", "at_least"]
        .map(|key| [baseline, solver].map(|solver| format!("{key}:{}", solver.spec())));
    let header = [
        "instance",
        &values[0],
        &values[1],
        &statuses[0],
        &statuses[1],
        "instances",
        &floors[0],
        &floors[1],
    ];
    Ok(Drawing { plot, csv: csv(&header, rows), method: String::new() })
}

fn thinned(dots: Vec<Dot>, measure: Measure) -> Vec<Dot> {
    let log = |value: f64| value.max(measure.unit().least() / 10.0).ln();
    let logs =
        dots.iter().flat_map(|dot| [dot.place.0, dot.place.1].map(log)).filter(|it| it.is_finite());
    let (least, most) =
        logs.fold((f64::MAX, f64::MIN), |(least, most), it| (it.min(least), it.max(most)));
    let cell = |value: f64| ((log(value) - least) / (most - least).max(1.0) * GRID) as u32;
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
