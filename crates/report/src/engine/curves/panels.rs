//! From the points of a figure of curves to its panels and their marks.

use npuz_record::Status;

use super::legend::Series;
use super::{Datum, FEW_VALUES, Layout};
use crate::draw::{Axis, Mark, Panel, Plot, Point, Shape, Style};
use crate::engine::Form;
use crate::engine::figure::{stated_n, stated_unsolved};
use crate::label::Label;
use crate::study::{Measure, Statistic};
use crate::tidy::Field;
use crate::unit::counted;

impl Layout<'_> {
    /// The `data` are in the order of the values, the panels, the series and their points.
    pub fn plot(&self, data: &[Datum], series: &[Series], x: &Axis, ys: &[Axis]) -> Plot {
        let pivot = &self.pivot;
        let key = |datum: &Datum| (datum.value, datum.cell.at(&self.panels), datum.cell.comparison);
        let groups: Vec<Vec<&Datum>> =
            data.chunk_by(|a, b| key(a) == key(b)).map(Vec::from_iter).collect();
        let is_one_space =
            self.panels.iter().all(|&key| !matches!(pivot.keys[key].field, Field::Instance(_)));
        let each = if pivot.request.bins.is_empty() { "" } else { " per point" };
        let ns = |data: &[&Datum]| stated_n(data.iter().map(|it| it.cell.common.len())) + each;
        let has_one_n = groups.iter().all(|group| ns(group) == ns(&groups[0]));
        let mut panels = Vec::new();
        for (place, group) in groups.iter().enumerate() {
            let (first, y) = (&group[0].cell, pivot.request.values[group[0].value]);
            let name = match pivot.label(&self.panels, first) {
                name if !name.is_empty() || self.panels.is_empty() => name,
                _ if pivot.request.is_chosen => pivot.heading(&self.panels, first),
                _ => "other solvers".into(),
            };
            let heading =
                Label::joined([name, if has_one_n { "".into() } else { ns(group).into() }]);
            let mut marks = Vec::new();
            for series in series {
                let own: Vec<&Datum> = group
                    .iter()
                    .copied()
                    .filter(|it| it.cell.at(&self.series) == series.levels)
                    .collect();
                marks.extend(own.first().map(|_| self.marks(&own, series)).unwrap_or_default());
            }
            let xs = [f64::min, f64::max]
                .map(|pick| group.iter().map(|it| it.x).reduce(pick).unwrap_or_default());
            let guide = match (pivot.request.form, y) {
                (Form::Budget(_), Statistic::Ended(Status::Solved)) => {
                    xs.map(|x| (x, first.common.len() as f64)).to_vec()
                }
                (_, Statistic::CensoredMedian(Measure::StartValue)) => xs.map(|x| (x, x)).to_vec(),
                _ => Vec::new(),
            };
            marks.push(Mark::new(Shape::Guide, Style::PLAIN, guide));
            // Panels of one space share their scales. Scales of x have even numbers, and those of y odd.
            let x_scale =
                if is_one_space || pivot.request.form == Form::Values { 0 } else { 2 * place };
            let y_scale = 2 * if is_one_space { group[0].value } else { place } + 1;
            let [x, y] = [(x, x_scale), (&ys[group[0].value], y_scale)]
                .map(|(axis, scale)| Axis { scale, ..axis.clone() });
            panels.push(Panel {
                headings: [heading].into_iter().chain(self.unsolved(group)).collect(),
                x,
                y,
                marks,
            });
        }
        let heading = if has_one_n { ns(&groups[0]).into() } else { Label::default() };
        let legend = series.iter().flat_map(|series| series.legend.clone()).collect();
        let in_a_row =
            if panels.len() > ys.len() { panels.len().div_ceil(ys.len()) } else { ys.len() };
        Plot { heading, legend, panels, in_a_row, ..Plot::default() }
    }

    /// What stands over the markers of unsolved runs. Runs on instances that nobody solved have no
    /// place on the axis, but must not go unmentioned.
    fn unsolved(&self, data: &[&Datum]) -> Vec<Label> {
        let (scope, y) = (self.pivot.scope, self.pivot.request.values[data[0].value]);
        if !matches!(y, Statistic::CensoredMedian(measure) if measure.limit().is_some()) {
            return Vec::new();
        }
        let cells = data.iter().filter(|datum| datum.unsolved > 0).map(|datum| &datum.cell);
        let placed = stated_unsolved(
            cells.flat_map(|it| it.common.iter().filter_map(|&i| it.solver.attempt(i))),
        );
        let unknown =
            scope.instances.iter().filter(|&&i| scope.study.distance(i).is_none()).count();
        let unplaced = (unknown > 0 && self.panels.is_empty())
            .then(|| format!("Not shown: {} of unknown distance", counted(unknown, "instance")));
        unplaced.into_iter().chain(placed).map(Label::from).collect()
    }

    /// The marks of one series in one panel.
    fn marks(&self, data: &[&Datum], series: &Series) -> Vec<Mark> {
        let (request, style) = (self.pivot.request, series.style);
        let are_stairs = matches!(request.form, Form::Budget(_));
        // A value holds until the next, as the best solution so far does.
        let path = |points: Vec<Point>| -> Vec<Point> {
            let steps = points.windows(2).flat_map(|two| [(two[1].0, two[0].1), two[1]]);
            if are_stairs {
                points.first().copied().into_iter().chain(steps).collect()
            } else {
                points
            }
        };
        let point = |datum: &&Datum| (datum.x, datum.y.number);
        let mut marks = Vec::new();
        for stretch in data.split(|datum| datum.y.number.is_infinite()).filter(|it| !it.is_empty())
        {
            let is_from_zero = are_stairs && !request.values[stretch[0].value].is_over_finished();
            let foot = is_from_zero.then_some((stretch[0].x, 0.0));
            let line = path(foot.into_iter().chain(stretch.iter().map(point)).collect());
            let is_drawn = line.len() > 1 || style.dashes > 0;
            let shape = if series.keeps_markers { Shape::Guide } else { Shape::Line };
            marks.extend(is_drawn.then(|| Mark::new(shape, style, line)));
            match series.keeps_markers {
                true => marks.extend(
                    stretch
                        .iter()
                        .map(|it| Mark::new(Shape::Markers, it.cell.solver.style, [point(it)])),
                ),
                false => marks.push(Mark::new(Shape::Markers, style, stretch.iter().map(point))),
            }
        }
        let ends = |datum: &Datum| datum.y.ends.filter(|(low, high)| (low + high).is_finite());
        for stretch in data.split(|datum| ends(datum).is_none()) {
            let side = |pick: fn(Point) -> f64| {
                path(stretch.iter().filter_map(|it| Some((it.x, pick(ends(it)?)))).collect())
            };
            let (lows, highs) = (side(|it| it.0), side(|it| it.1));
            let is_dense = are_stairs
                || !request.bins.is_empty()
                || data.len() > FEW_VALUES && request.form == Form::Values;
            if is_dense && stretch.len() > 1 {
                let outline = lows.iter().chain(highs.iter().rev()).chain(&lows[..1]).copied();
                marks.push(Mark::new(Shape::Band, style, outline));
            } else {
                for (datum, ends) in
                    stretch.iter().zip(lows.into_iter().zip(highs)).filter(|(_, it)| it.0 != it.1)
                {
                    let style = if series.keeps_markers { datum.cell.solver.style } else { style };
                    marks.push(Mark::new(Shape::Bar, style, [ends.0, ends.1]));
                }
            }
        }
        let unsolved = data.iter().filter(|datum| datum.unsolved > 0);
        marks.push(Mark::new(Shape::Lane, style, unsolved.map(|datum| (datum.x, f64::INFINITY))));
        if matches!(request.form, Form::Statistic(_)) && data.len() > 1 {
            for (place, datum) in data.iter().enumerate() {
                // The ends of a curve say most.
                let rank = u8::from(place > 0 && place + 1 < data.len());
                let text: String =
                    self.pivot.values(&self.along, &datum.cell).map(|it| &*it.text).collect();
                marks.extend(
                    (!text.is_empty())
                        .then(|| Mark::new(Shape::Note { rank, text }, style, [point(datum)])),
                );
            }
        }
        marks.retain(|mark| !mark.points.is_empty());
        marks
    }
}
