//! Two axes on a page, and the marks that go between them.

use plotters::style::{Color, RGBColor, WHITE};

use super::axis::Tick;
use super::style::{FAINT, INK};
use super::{Align, Canvas, Frame, GREY, LINE_HEIGHT, Point, Style, text_width};

const TICK_LENGTH: f64 = 2.5;
/// Between the frame and the ends of the scales, so that no marker is cut by an axis.
pub(super) const INSET: f64 = 4.0;
pub(super) const LANE_WIDTH: f64 = 6.5;
const BORDER: RGBColor = RGBColor(0xf0, 0xf0, 0xf0);

/// A [`Frame`] on its page.
pub(crate) struct Plot<'a, 'b> {
    pub canvas: &'a Canvas<'b>,
    pub(super) frame: &'a Frame<'a>,
    /// The ends of the scales on the page.
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
}

impl Plot<'_, '_> {
    /// Where a pair of values is on the page.
    pub fn at(&self, (x, y): Point) -> Point {
        (self.across(self.frame.x.position(x)), self.up(self.frame.y.position(y)))
    }

    /// The height on the page of a lane of the top border.
    pub fn top_lane(&self, lane: usize) -> f64 {
        self.top - INSET - 1.0 - LANE_WIDTH * (lane as f64 + 0.5)
    }

    /// The place on the page of the lane of the right border.
    pub fn right_lane(&self) -> f64 {
        self.right + INSET + 1.0 + LANE_WIDTH / 2.0
    }

    /// A straight line for reference.
    pub fn guide(&self, from: Point, to: Point) {
        self.canvas.line([self.at(from), self.at(to)], GREY, 0.6);
    }

    /// Shades the range from `low` to `high` at each `(x, low, high)`.
    pub fn band(&self, ranges: &[(f64, f64, f64)], style: Style) {
        let lows = ranges.iter().map(|&(x, low, _)| self.at((x, low)));
        let highs = ranges.iter().rev().map(|&(x, _, high)| self.at((x, high)));
        let colour = style.colour().mix(0.18);
        match ranges {
            _ if ranges.iter().all(|(_, low, high)| low == high) => {}
            &[(x, low, high)] => {
                let ((x, low), (_, high)) = (self.at((x, low)), self.at((x, high)));
                self.canvas.rectangle((x - 3.0, high), (x + 3.0, low), colour);
            }
            _ => self.canvas.polygon(lows.chain(highs), colour),
        }
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, style: Style) {
        self.canvas.curve(points.into_iter().map(|point| self.at(point)), style);
    }

    /// A line that keeps each of its values until the next.
    pub fn stairs(&self, corners: &[Point], style: Style) {
        let steps = corners.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
        self.line(corners.first().copied().into_iter().chain(steps), style);
    }

    /// Writes each note beside its point, unless it would cover another note or one of `marks`.
    pub fn annotate(&self, notes: &[(Point, &str)], marks: &[Point]) {
        let marks = marks.iter().map(|&mark| (self.at(mark), (3.0, 3.0)));
        let mut taken: Vec<(Point, Point)> = marks.collect();
        for &(point, note) in notes {
            let ((x, y), half) = (self.at(point), (text_width(note) / 2.0, 4.0));
            let is_free = |&(x, y): &Point| {
                let is_apart = |&(at, size): &(Point, Point)| {
                    (at.0 - x).abs() >= size.0 + half.0 || (at.1 - y).abs() >= size.1 + half.1
                };
                (self.left - INSET + half.0..self.right + INSET - half.0).contains(&x)
                    && (self.top - INSET..self.bottom).contains(&y)
                    && taken.iter().all(is_apart)
            };
            let places = [(x + half.0 + 3.5, y - 4.5), (x, y - 8.0), (x - half.0 - 3.5, y + 4.5)];
            if let Some(place) = places.into_iter().find(is_free) {
                self.canvas.text(note, place, Align::Centre);
                taken.push((place, half));
            }
        }
    }

    /// Marks the last of `points`, and the others as densely as there is room for. The series of
    /// the legend take turns, so that all show where they coincide.
    pub fn markers(&self, points: &[Point], style: Style) {
        let legend = &self.frame.legend;
        let turn = legend.iter().position(|&(_, other)| other == style).unwrap_or(0) as f64;
        let points: Vec<Point> = points.iter().map(|&point| self.at(point)).collect();
        let steps = points.windows(2).map(|p| (p[1].0 - p[0].0).hypot(p[1].1 - p[0].1));
        let average_step = steps.clone().sum::<f64>() / steps.len().max(1) as f64;
        let series = legend.len().max(1) as f64;
        let spacing = if average_step > 13.0 { 0.0 } else { (5.5 * series).min(44.0) };
        let mut ahead = spacing * turn / series;
        for (&point, step) in points.iter().zip(steps) {
            if ahead <= step / 2.0 {
                style.mark(self.canvas, point);
                ahead = ahead.max(-spacing / 2.0) + spacing;
            }
            ahead -= step;
        }
        if let Some(&last) = points.last() {
            style.mark(self.canvas, last);
        }
    }

    fn across(&self, position: f64) -> f64 {
        self.left + (self.right - self.left) * position
    }

    fn up(&self, position: f64) -> f64 {
        self.bottom - (self.bottom - self.top) * position
    }

    pub(super) fn borders(&self) {
        let (left, bottom) = (self.left - INSET, self.bottom + INSET);
        let lanes = self.frame.top_border.as_ref().map_or(0, |&(lanes, _)| lanes);
        let (inner_top, inner_right) = (self.top - INSET, self.right + INSET);
        let top = inner_top - if lanes > 0 { LANE_WIDTH * lanes as f64 + 2.0 } else { 0.0 };
        let right =
            inner_right + self.frame.right_border.as_ref().map_or(0.0, |_| LANE_WIDTH + 2.0);
        if let Some((_, label)) = &self.frame.top_border {
            self.canvas.rectangle((left, top), (right, inner_top), BORDER);
            self.canvas.text(
                label,
                (left.min(right - text_width(label)), top - LINE_HEIGHT / 2.0),
                Align::Left,
            );
        }
        if let Some(label) = &self.frame.right_border {
            self.canvas.rectangle((inner_right, top), (right, bottom), BORDER);
            self.canvas
                .text_upwards(label, (right + LINE_HEIGHT / 2.0 + 0.5, (top + bottom) / 2.0));
        }
    }

    pub(super) fn axes(&self, x_ticks: &[Tick], y_ticks: &[Tick], is_upright: bool) {
        let canvas = self.canvas;
        let (left, right) = (self.left - INSET, self.right + INSET);
        let (top, bottom) = (self.top - INSET, self.bottom + INSET);
        let stroke = |from, to| canvas.line([from, to], INK, 0.5);
        for tick in x_ticks {
            let x = self.across(tick.position);
            if !y_ticks.is_empty() {
                canvas.line([(x, top), (x, bottom)], FAINT, 0.4);
            }
            stroke((x, bottom), (x, bottom + TICK_LENGTH));
            match is_upright {
                true => tick.label_below(canvas, (x, bottom + TICK_LENGTH + 2.0)),
                false => tick.label_around(canvas, (x, bottom + 9.5)),
            }
        }
        for tick in y_ticks {
            let y = self.up(tick.position);
            canvas.line([(left, y), (right, y)], FAINT, 0.4);
            stroke((left - TICK_LENGTH, y), (left, y));
            tick.label_before(canvas, (left - TICK_LENGTH - 2.0, y));
        }
        for x in self.frame.x.minor_ticks().into_iter().map(|position| self.across(position)) {
            stroke((x, bottom), (x, bottom + TICK_LENGTH / 2.0));
        }
        for y in self.frame.y.minor_ticks().into_iter().map(|position| self.up(position)) {
            stroke((left - TICK_LENGTH / 2.0, y), (left, y));
        }
        stroke((left, bottom), (right, bottom));
        if !y_ticks.is_empty() {
            stroke((left, top), (left, bottom));
        }
        if let Some(position) = self.frame.x.gap() {
            self.break_axis((self.across(position), bottom), (1.0, 0.0), (1.0, -2.2));
        }
        if let Some(position) = self.frame.y.gap() {
            self.break_axis((left, self.up(position)), (0.0, 1.0), (2.2, -1.0));
        }
    }

    /// Cuts the axis at a point with two slashes, `apart` from it on either side.
    fn break_axis(&self, (x, y): Point, apart: Point, slash: Point) {
        let ends = [(x - apart.0, y - apart.1), (x + apart.0, y + apart.1)];
        self.canvas.line(ends, WHITE, 1.0);
        for (x, y) in ends {
            self.canvas.line([(x - slash.0, y - slash.1), (x + slash.0, y + slash.1)], INK, 0.5);
        }
    }
}
