//! Lays cells out as curves in panels.

mod axes;
mod csv;
mod legend;
mod panels;
pub(super) mod progress;

use std::cmp::Reverse;

use super::contest::{Basis, Contests, FINISHED, SEARCHED, compared};
use super::figure::Drawing;
use super::pivot::{Cell, Pivot};
use super::{Form, Request, Scope};
use crate::draw::Point;
use crate::study::{Entry, Measure, Statistic};
use crate::table::Estimate;
use crate::text::number;
use crate::tidy::{Field, InstanceField, SolverField};
use crate::unit::counted;

const MOST_PANELS: usize = 24;
const MOST_SERIES: usize = 30;
/// A setting with at most so many values has a tick at each, and a curve of so many points has
/// error bars in place of a band.
const FEW_VALUES: usize = 12;

/// One point of a figure. Its y is infinite where that depends on an unsolved run.
struct Datum<'a> {
    cell: Cell<'a>,
    /// The place of its statistic among the request's values.
    value: usize,
    x: f64,
    y: Estimate,
    unsolved: usize,
}

/// The keys by what they do in the figure.
struct Layout<'a> {
    pivot: Pivot<'a>,
    panels: Vec<usize>,
    series: Vec<usize>,
    /// Those that tell the points of a curve apart.
    along: Vec<usize>,
    compared: Vec<usize>,
}

pub(super) fn curves<'a>(
    scope: &'a Scope<'a>,
    request: &'a Request<'a>,
) -> Result<Drawing, String> {
    let layout = Layout::new(scope, request)?;
    let (mut data, mut method) = (Vec::new(), String::new());
    for (value, &y) in request.values.iter().enumerate() {
        let sharing = layout.pivot.those(|key| key.is_of_solver());
        let basis = basis(request.form, y);
        let contests = Contests::new(&layout.pivot, [&layout.compared, &sharing], basis)?;
        data.extend((0..contests.cells.len()).flat_map(|cell| layout.data(&contests, cell, value)));
        if method.is_empty() || y.is_over_finished() {
            let is_budget = matches!(request.form, Form::Budget(_));
            method = contests.method(y.is_over_finished() && !is_budget);
            if contests.is_any_left_out() {
                method += " A solver that would more than halve n has no point.";
            }
        }
    }
    data.iter().find(|datum| datum.y.number.is_finite()).ok_or("no run gives it a point")?;
    data.sort_by_cached_key(|it| {
        (
            it.value,
            it.cell.at(&layout.panels),
            it.cell.comparison,
            it.cell.at(&layout.series),
            it.cell.at(&layout.along),
        )
    });
    let (x, ys) = layout.axes(&mut data)?;
    let is_outside = |value: f64, range: Option<[f64; 2]>| {
        range.is_some_and(|[low, high]| !(low..=high).contains(&value))
    };
    match data
        .iter()
        .filter(|it| is_outside(it.x, x.range) || is_outside(it.y.number, request.ranges[1]))
        .count()
    {
        0 => {}
        points => {
            method += &format!(" The ranges of the axes leave out {}.", counted(points, "point"))
        }
    }
    let series = legend::series(&layout, &data);
    let plot = layout.plot(&data, &series, &x, &ys);
    if request.is_chosen && (plot.panels.len() > MOST_PANELS || series.len() > MOST_SERIES) {
        let size = format!("{} panels and {} series", plot.panels.len(), series.len());
        return Err(format!("it has {size}, and the limits are {MOST_PANELS} and {MOST_SERIES}"));
    }
    Ok(Drawing { plot, csv: layout.csv(&data), method })
}

/// The runs that count for `y`. Those that did not finish count wherever they have something to show.
fn basis(form: Form, y: Statistic) -> Basis {
    match form {
        Form::Budget(_) if y.is_over_finished() => |attempt| attempt.best_cost().is_some(),
        Form::Statistic(x) if x.is_over_finished() => FINISHED,
        _ if y.is_over_finished() => FINISHED,
        _ => SEARCHED,
    }
}

impl<'a> Layout<'a> {
    /// The request's keys, and those that must be added so that no curve mixes spaces or solvers.
    fn new(scope: &'a Scope<'a>, request: &'a Request<'a>) -> Result<Self, String> {
        let [boards, distance, domain] =
            [InstanceField::Boards, InstanceField::Distance, InstanceField::Domain]
                .map(Field::Instance);
        let named = [&request.down[..], &request.across, &request.panels].concat();
        let has_unsolvable =
            named.contains(&boards) || request.filter.iter().any(|it| it.0 == boards);
        let is_by_distance = request.across == [distance];
        let mut pivot = Pivot::new(scope, request, |attempt, instance| {
            attempt.is_tried()
                && (has_unsolvable || scope.study.is_solvable(instance))
                && (!is_by_distance || scope.study.distance(instance).is_some())
        })?;
        if let [Field::Solver(SolverField::Option(key))] = request.across[..]
            && request.is_chosen
        {
            pivot.cells.retain(|cell| cell.solver.parts.option(key).is_some());
        }
        let (mut panels, mut series) = (pivot.add(&request.panels)?, pivot.add(&request.down)?);
        let mut along = pivot.add(&request.across)?;
        if request.across.contains(&domain) { &mut along } else { &mut panels }
            .extend(pivot.keep_spaces_apart()?);
        // Along an option or the heuristics, a curve keeps to one algorithm and to the other options.
        let is_setting = |&key: &usize| {
            matches!(
                pivot.keys[key].field,
                Field::Solver(SolverField::Option(_) | SolverField::Heuristic)
            )
        };
        let settings: Vec<usize> =
            along.iter().chain(&panels).copied().filter(is_setting).collect();
        let mut added = pivot.keep_solvers_apart(&settings)?;
        if let Form::Statistic(_) = request.form {
            along = swept(&pivot, &added);
            added.retain(|key| !along.contains(key));
        }
        let usual: Vec<usize> =
            series.iter().copied().filter(|&key| pivot.keys[key].is_of_solver()).collect();
        let compared = compared(&pivot, &usual, &added);
        series.extend(added);
        Ok(Self { pivot, panels, series, along, compared })
    }

    /// The points of one cell. Along names, their x is set later.
    fn data(&self, contests: &Contests<'a>, place: usize, value: usize) -> Vec<Datum<'a>> {
        let (request, cell) = (self.pivot.request, &contests.cells[place]);
        let (y, entry) = (request.values[value], contests.entry(place));
        let datum = |x, y, unsolved| Datum { cell: cell.clone(), value, x, y, unsolved };
        // In a figure, counts too are of the instances that the rivals have in common.
        let estimate = |statistic: Statistic| match statistic.is_over_finished() {
            true => contests.estimate(place, statistic),
            false => contests.absolute(place, Entry { given: entry.common, ..entry }, statistic),
        };
        let x = match request.form {
            _ if entry.common.is_empty() => None,
            Form::Budget(effort) => {
                let corner = |(spent, number): Point| {
                    let ends = request.spread.and_then(|spread| {
                        y.ends(spread, &progress::sample(entry, effort, y, spent)?, y.unit())
                    });
                    datum(spent, Estimate { number, ends }, 0)
                };
                return progress::curve(entry, effort, y).into_iter().map(corner).collect();
            }
            Form::Statistic(x) => estimate(x).map(|it| it.number),
            _ if self.is_numeric() => {
                self.pivot.values(&self.along, cell).find_map(|it| number(&it.text))
            }
            _ => Some(0.0),
        };
        let point = match y {
            Statistic::CensoredMedian(measure) => entry.censored(measure).map(|runs| {
                let ends = Some((runs.quantile(0.25), runs.quantile(0.75)));
                (Estimate { number: runs.quantile(0.5), ends }, runs.unsolved)
            }),
            _ => estimate(y).map(|estimate| (estimate, 0)),
        };
        Vec::from_iter(x.zip(point).map(|(x, (y, unsolved))| datum(x, y, unsolved)))
    }

    /// Whether each solver only stands for its heuristic.
    fn is_of_heuristics(&self) -> bool {
        self.pivot.request.values == [Statistic::CensoredMedian(Measure::StartValue)]
    }

    fn is_numeric(&self) -> bool {
        matches!(self.along[..], [key] if self.pivot.keys[key].is_numeric)
    }
}

/// The options among `keys` to join points along: the one with most values, and any that only
/// other solvers have.
fn swept(pivot: &Pivot, keys: &[usize]) -> Vec<usize> {
    let is_option =
        |key: usize| matches!(pivot.keys[key].field, Field::Solver(SolverField::Option(_)));
    let mut candidates: Vec<usize> =
        keys.iter().copied().filter(|&key| pivot.keys[key].is_numeric && is_option(key)).collect();
    candidates.sort_by_key(|&key| Reverse(pivot.keys[key].levels.len()));
    let mut along: Vec<usize> = Vec::new();
    for key in candidates {
        along.push(key);
        let has_two =
            |cell: &Cell| pivot.values(&along, cell).filter(|it| !it.text.is_empty()).count() > 1;
        if pivot.cells.iter().any(has_two) {
            along.pop();
        }
    }
    along
}
