//! Lays cells out as curves in panels.

use std::cmp::Reverse;

use npuz_record::{Exhibit, FigureSize};

use super::contest::{Contests, compared};
use super::key::Run;
use super::pivot::{Pivot, combinations};
use super::request::{Abscissa, Kind, Request};
use super::{Scope, progress};
use crate::Figure;
use crate::charts::{Chart, Gallery};
use crate::draw::{Axis, Curve, Curves, Frame, Panel, Point, Style};
use crate::label::Label;
use crate::study::{self, Attempt, Measure, Statistic, number};
use crate::table::{Value, csv};
use crate::text::distinct;
use crate::tidy::{Field, InstanceField, Schema, SolverField};
use crate::unit::{Unit, grouped};

const MOST_PANELS: usize = 24;
const MOST_SERIES: usize = 30;
/// A setting with at most so many values has a tick at each.
const FEW_VALUES: usize = 12;

/// The figure that `exhibit` asks for, with its caption, or why there is none.
pub(crate) fn figure<'a>(
    scope: &Scope<'a>,
    schema: &Schema<'a>,
    exhibit: &'a Exhibit,
) -> Result<Gallery, String> {
    let request = Request::new(scope.study, schema, Kind::Figure, exhibit)?;
    let mut named = [&request.down, &request.across, &request.panels]
        .into_iter()
        .flatten()
        .chain(request.filter.iter().map(|it| &it.0));
    let has_unsolvable = named.any(|&field| field == Field::Instance(InstanceField::Boards));
    let is_placed = |run: Run| match request.across[..] {
        [
            field @ (Field::Solver(SolverField::Option(_))
            | Field::Instance(InstanceField::Distance)),
        ] => {
            let text = run.text(scope.study, field);
            !text.is_empty()
        }
        _ => true,
    };
    let mut pivot = Pivot::new(scope, schema, &request, |run| {
        is_placed(run) && (has_unsolvable || scope.study.is_solvable(run.instance))
    })?;
    let (roles, compared) = Roles::assign(&mut pivot, &request);
    let counts: fn(&Attempt) -> bool = match request.x {
        Abscissa::Budget(_) if request.values.iter().any(|y| y.is_over_common()) => {
            |it| it.best_cost().is_some()
        }
        Abscissa::Budget(_) => |it| it.is_tried(),
        _ => |it| it.is_complete,
    };
    let contests = Contests::new(
        &pivot,
        &request,
        [&compared, &pivot.those(|key| key.is_of_solver())],
        counts,
    )?;
    let title = exhibit.title.clone().unwrap_or_else(|| exhibit.name.clone());
    let figure = Layout { scope, pivot: &pivot, request: &request, contests: &contests, roles }
        .figure(&title)?;
    let caption = match request.x {
        Abscissa::Budget(_) => {
            "What the runs had found with so much effort each, over the n instances.".to_owned()
        }
        _ if contests.is_any_left_out() => {
            contests.method() + " A solver that would more than halve n has no point."
        }
        _ => contests.method(),
    };
    Ok(Gallery {
        title: title.clone(),
        caption,
        charts: vec![Chart { name: exhibit.name.clone(), title, figure }],
    })
}

/// What each key does in the figure.
struct Roles {
    panels: Vec<usize>,
    series: Vec<usize>,
    /// Those that tell the points of a curve apart.
    along: Vec<usize>,
}

impl Roles {
    /// The user's keys, and those that must be added so that no curve mixes spaces or solvers. Also
    /// the keys whose values compete.
    fn assign<'a>(pivot: &mut Pivot<'a>, request: &Request<'a>) -> (Self, Vec<usize>) {
        let [mut panels, mut series, mut along] =
            [&request.panels, &request.down, &request.across].map(|fields| pivot.add(fields));
        let is_by_domain = request.across.contains(&Field::Instance(InstanceField::Domain));
        if is_by_domain { &mut along } else { &mut panels }.extend(pivot.keep_spaces_apart());
        // Along an option or the heuristics, a curve keeps to one algorithm and to the other options.
        let is_setting = |&key: &usize| {
            matches!(
                pivot.keys[key].field,
                Field::Solver(SolverField::Option(_) | SolverField::Heuristic)
            )
        };
        let settings: Vec<usize> = along.iter().copied().filter(is_setting).collect();
        let mut added = pivot.keep_solvers_apart(&settings);
        if let Abscissa::Statistic(_) = request.x {
            along = swept(pivot, &added);
            added.retain(|key| !along.contains(key));
        }
        let usual: Vec<usize> =
            series.iter().copied().filter(|&key| pivot.keys[key].is_of_solver()).collect();
        let compared = compared(pivot, request, &usual, &added);
        series.extend(added);
        (Self { panels, series, along }, compared)
    }
}

/// The options among `keys` to join points along: the one with most values, and any that only
/// other solvers have.
fn swept(pivot: &Pivot, keys: &[usize]) -> Vec<usize> {
    let is_swept = |&key: &usize| {
        pivot.keys[key].is_numeric
            && matches!(pivot.keys[key].field, Field::Solver(SolverField::Option(_)))
    };
    let mut candidates: Vec<usize> = keys.iter().copied().filter(is_swept).collect();
    candidates.sort_by_key(|&key| Reverse(pivot.keys[key].levels.len()));
    let has = |key: usize| {
        pivot.keys[key].of_runs.iter().map(move |&level| !pivot.keys[key].level(level).is_empty())
    };
    let mut along: Vec<usize> = Vec::new();
    for key in candidates {
        if along.iter().all(|&other| has(key).zip(has(other)).all(|(a, b)| !(a && b))) {
            along.push(key);
        }
    }
    along
}

struct Layout<'a> {
    scope: &'a Scope<'a>,
    pivot: &'a Pivot<'a>,
    request: &'a Request<'a>,
    contests: &'a Contests<'a>,
    roles: Roles,
}

/// A point with the cell that it is from.
type Dot = (usize, Point);

impl Layout<'_> {
    fn figure(&self, title: &str) -> Result<Figure, String> {
        let (cells, values) = (&self.contests.cells, &self.request.values);
        let [panels, series] =
            [&self.roles.panels, &self.roles.series].map(|keys| combinations(cells, keys));
        let count = panels.len() * values.len();
        if count > MOST_PANELS || series.len() > MOST_SERIES {
            return Err(format!(
                "it has {count} panels and {} series, and the limits are {MOST_PANELS} and {MOST_SERIES}",
                series.len()
            ));
        }
        let dots: Vec<Vec<Dot>> = values.iter().map(|&y| self.dots(y)).collect();
        let series: Vec<_> = series
            .into_iter()
            .filter(|it| {
                dots.iter().flatten().any(|dot| cells[dot.0].at(&self.roles.series) == *it)
            })
            .collect();
        if series.is_empty() {
            return Err("no run gives it a point".to_owned());
        }
        let legend = self.legend(&series);
        let mut drawn = Vec::new();
        for (&y, dots) in values.iter().zip(&dots) {
            drawn.extend(panels.iter().map(|panel| self.panel(y, dots, panel, &series, &legend)));
        }
        // What a report draws unasked keeps to the report's size.
        let is_crowded = count > 2 && self.scope.about.is_empty();
        let size = if is_crowded { FigureSize::TwoColumn } else { self.scope.study.settings.size };
        let size = self.request.exhibit.size.unwrap_or(size);
        let across = Frame::across(size, if panels.len() > 1 { panels.len() } else { count });
        let legend = legend.iter().map(|(name, style)| (&**name, *style)).collect();
        let are_stairs = matches!(self.request.x, Abscissa::Budget(_));
        Ok(Figure {
            svg: Curves { size, across, legend, panels: drawn, are_stairs }.draw(title),
            csv: self.csv(&dots),
        })
    }

    /// The points of `y`, in the order of the panels, of the series, and along each curve.
    fn dots(&self, y: Statistic) -> Vec<Dot> {
        let (cells, Roles { panels, series, along }) = (&self.contests.cells, &self.roles);
        let mut order: Vec<usize> = (0..cells.len()).collect();
        order.sort_by_cached_key(|&cell| [panels, series, along].map(|keys| cells[cell].at(keys)));
        let xs: Vec<Option<f64>> = match self.request.x {
            Abscissa::Budget(effort) => {
                let curve = |cell| {
                    progress::curve(self.contests.entry(cell), effort, y)
                        .into_iter()
                        .map(move |it| (cell, it))
                };
                return order.into_iter().flat_map(curve).collect();
            }
            Abscissa::Statistic(x) => self.contests.numbers(x),
            Abscissa::Values if self.is_numeric() => cells
                .iter()
                .map(|cell| number(self.pivot.texts(along, &cell.at(along))[0]))
                .collect(),
            Abscissa::Values => {
                let places = combinations(cells, along);
                cells
                    .iter()
                    .map(|cell| places.binary_search(&cell.at(along)).ok().map(|it| it as f64))
                    .collect()
            }
        };
        let ys = self.contests.numbers(y);
        order.into_iter().filter_map(|cell| Some((cell, xs[cell].zip(ys[cell])?))).collect()
    }

    fn is_numeric(&self) -> bool {
        matches!(self.roles.along[..], [key] if self.pivot.keys[key].is_numeric)
    }

    /// The name and the style of each series.
    fn legend(&self, series: &[Vec<u32>]) -> Vec<(Label, Style)> {
        let keys = &self.roles.series;
        let place_of = |wanted: &[SolverField]| {
            keys.iter().position(|&key| {
                wanted.iter().any(|&it| self.pivot.keys[key].field == Field::Solver(it))
            })
        };
        let (algorithm, whole) = (
            place_of(&[SolverField::Algorithm]),
            place_of(&[SolverField::Spec, SolverField::Name]),
        );
        let (mut names, mut looks) = (Vec::new(), Vec::new());
        for levels in series {
            let cells = self.contests.cells.iter().filter(|cell| cell.at(keys) == *levels);
            let solvers: Vec<_> = cells.map(|cell| cell.solver).collect();
            let is_named = solvers.iter().all(|it| it.spec() == solvers[0].spec())
                && self.scope.study.settings.names.contains_key(solvers[0].spec())
                && self.request.down.is_empty();
            let name =
                if is_named { solvers[0].own_name.clone() } else { self.pivot.label(keys, levels) };
            names.push(name.then(if solvers.iter().any(|solver| solver.is_held_back) {
                "†"
            } else {
                ""
            }));
            // The other keys stand where a spec has its heuristic, and so get the dashes.
            let mut others: Vec<String> = levels.iter().map(u32::to_string).collect();
            let spec = match algorithm.map(|place| others.remove(place)) {
                _ if whole.is_some() && keys.len() == 1 => solvers[0].spec().to_owned(),
                Some(_) => format!("{}:{}", solvers[0].parts.algorithm, others.join("/")),
                None => format!(":{}", others.join("/")),
            };
            looks.push((spec, algorithm.or(whole).map(|_| solvers[0])));
        }
        names.into_iter().zip(study::styles(&looks)).collect()
    }

    fn panel(
        &self,
        y: Statistic,
        dots: &[Dot],
        levels: &[u32],
        series: &[Vec<u32>],
        legend: &[(Label, Style)],
    ) -> Panel {
        let (cells, Roles { panels, along, .. }) = (&self.contests.cells, &self.roles);
        let own: Vec<Dot> =
            dots.iter().copied().filter(|dot| cells[dot.0].at(panels) == levels).collect();
        let curve = |(levels, &(_, style)): (&Vec<u32>, &(Label, Style))| {
            let dots = own.iter().filter(|dot| cells[dot.0].at(&self.roles.series) == *levels);
            let noted = dots.clone().filter(|_| matches!(self.request.x, Abscissa::Statistic(_)));
            let notes = noted
                .map(|dot| self.pivot.texts(along, &cells[dot.0].at(along)).concat())
                .collect();
            Curve { style, points: dots.map(|dot| dot.1).collect(), notes }
        };
        let ns = own.iter().filter_map(|dot| self.n(dot.0));
        let n = match ns
            .clone()
            .min()
            .zip(ns.max())
            .map(|ends| [ends.0, ends.1].map(|n| grouped(n as u128)))
        {
            Some([least, most]) if least == most => format!("n\u{a0}=\u{a0}{least}"),
            Some([least, most]) => format!("n\u{a0}=\u{a0}{least}–{most}"),
            None => "n\u{a0}=\u{a0}0".to_owned(),
        };
        let about =
            Label::joined([self.scope.about.as_str().into(), self.pivot.label(panels, levels)]);
        // Panels of one space share their scales.
        let is_one_space =
            panels.iter().all(|&key| !matches!(self.pivot.keys[key].field, Field::Instance(_)));
        let scaled = if is_one_space { dots } else { &own };
        Panel {
            heading: if about.is_empty() { n } else { format!("{about} ({n})") },
            x: self.x_axis(if self.request.x == Abscissa::Values { dots } else { scaled }),
            y: self.axis(y, scaled.iter().map(|dot| dot.1.1).collect()),
            curves: series.iter().zip(legend).map(curve).collect(),
        }
    }

    fn n(&self, cell: usize) -> Option<usize> {
        match self.request.x {
            Abscissa::Budget(_) => Some(self.contests.entry(cell).common.len()),
            Abscissa::Statistic(x) => {
                self.contests.n(cell, &[&self.request.values[..], &[x]].concat())
            }
            Abscissa::Values => self.contests.n(cell, &self.request.values),
        }
    }

    fn x_axis(&self, dots: &[Dot]) -> Axis {
        let (along, mut xs) =
            (&self.roles.along, dots.iter().map(|dot| dot.1.0).collect::<Vec<_>>());
        let title = Label::joined(along.iter().map(|&key| self.pivot.keys[key].heading()));
        match self.request.x {
            Abscissa::Budget(effort) => {
                let title =
                    self.scope.study.own_label(effort.key()).unwrap_or(effort.title().into());
                Axis::log(&title, effort.unit(), xs)
            }
            Abscissa::Statistic(x) => self.axis(x, xs),
            Abscissa::Values if self.is_numeric() => {
                xs.sort_by(f64::total_cmp);
                xs.dedup();
                if xs.len() <= FEW_VALUES {
                    Axis::swept(&title, &xs)
                } else {
                    Axis::linear(&title, xs)
                }
            }
            Abscissa::Values => {
                let name = |levels: Vec<u32>| {
                    Label::joined(
                        along.iter().zip(levels).map(|(&key, it)| self.pivot.keys[key].label(it)),
                    )
                    .to_string()
                };
                Axis::named(&title, combinations(&self.contests.cells, along).into_iter().map(name))
            }
        }
    }

    /// Efforts span powers of ten, and the rest do not.
    fn axis(&self, statistic: Statistic, values: Vec<f64>) -> Axis {
        let is_relative =
            self.contests.is_relative(statistic) && !matches!(self.request.x, Abscissa::Budget(_));
        let usual = || statistic.title() + if is_relative { " / baseline's" } else { "" };
        let title = self.scope.study.own_label(&statistic.key()).unwrap_or_else(|| usual().into());
        let is_wide = values.iter().any(|value| !(0.2..=5.0).contains(value));
        match (statistic, statistic.unit()) {
            _ if is_relative && is_wide => Axis::log(&title, Unit::Factor, values),
            (Statistic::Of(Measure::CostRatio, _), _) => {
                Axis::linear(&title, values.into_iter().chain([1.0]))
            }
            _ if is_relative => Axis::linear(&title, values.into_iter().chain([1.0])),
            (_, Unit::Decimals(_) | Unit::Share) => Axis::linear(&title, values),
            (Statistic::Of(..) | Statistic::Counter(..) | Statistic::Rate, unit) => {
                Axis::log(&title, unit, values)
            }
            (Statistic::Setup, _) => Axis::log(&title, Unit::Seconds, values),
            _ => Axis::whole(&title, values.into_iter().chain([0.0])),
        }
    }

    /// A row for each point, with a column for each y.
    fn csv(&self, dots: &[Vec<Dot>]) -> String {
        let Roles { panels, series, along } = &self.roles;
        let keys = [&panels[..], series, along].concat();
        let x = match self.request.x {
            Abscissa::Values => None,
            Abscissa::Statistic(x) => Some(self.contests.key(x)),
            Abscissa::Budget(effort) => Some(effort.key().to_owned()),
        };
        let mut header: Vec<String> =
            keys.iter().map(|&key| self.pivot.keys[key].name.clone()).collect();
        header.extend(["n".to_owned()].into_iter().chain(x.clone()));
        header.extend(self.request.values.iter().map(|&y| self.contests.key(y)));
        let place = |&(cell, (x, _)): &Dot| (cell, x.to_bits());
        let ys: Vec<std::collections::HashMap<_, _>> =
            dots.iter().map(|it| it.iter().map(|dot| (place(dot), dot.1.1)).collect()).collect();
        let rows =
            distinct(dots.iter().flatten().map(place)).into_iter().map(|place @ (cell, bits)| {
                let texts = self.pivot.texts(&keys, &self.contests.cells[cell].at(&keys));
                let mut row: Vec<Value> = texts.into_iter().map(Value::from).collect();
                row.push(self.n(cell).into());
                row.extend(x.iter().map(|_| f64::from_bits(bits).into()));
                row.extend(ys.iter().map(|ys| ys.get(&place).copied().into()));
                row
            });
        csv(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows)
    }
}
