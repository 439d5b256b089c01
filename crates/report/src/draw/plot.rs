//! Two axes with a legend, and the marks that go between them.

use npuz_record::FigureSize;
use plotters::style::{Color, RGBColor, WHITE};

use super::axis::Tick;
use super::legend::Legend;
use super::style::{FAINT, INK};
use super::{Align, Axis, Canvas, GREY, LINE_HEIGHT, Point, Style, text_width, width_of, wrap};

pub(super) const LINE_WIDTH: f64 = 1.0;
const MARGIN: f64 = 2.0;
const TICK_LENGTH: f64 = 2.5;
/// Between the frame and the ends of the scales, so that no marker is cut by an axis.
const INSET: f64 = 4.0;
const LANE_WIDTH: f64 = 6.5;
const BORDER: RGBColor = RGBColor(0xf0, 0xf0, 0xf0);

/// What a plot is made of, apart from its data.
pub(crate) struct Frame<'a> {
    pub size: FigureSize,
    pub x: Axis,
    pub y: Axis,
    /// The height between the ends of the y scale.
    pub height: f64,
    /// Whether the x scale is as long as the y scale, where the figure is wide enough.
    pub is_square: bool,
    pub legend: Vec<(&'a str, Style)>,
    /// Whether the marks are joined by lines.
    pub has_lines: bool,
    /// The number of lanes for unsolved runs along the top border, and their label.
    pub top_border: Option<(usize, String)>,
    /// The label of one such lane along the right border.
    pub right_border: Option<String>,
}

/// A [`Frame`] on its page.
pub(crate) struct Plot<'a, 'b> {
    pub canvas: &'a Canvas<'b>,
    frame: &'a Frame<'a>,
    /// The ends of the scales on the page.
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Frame<'_> {
    pub fn new(size: FigureSize, x: Axis, y: Axis) -> Self {
        let height = if size == FigureSize::OneColumn { 125.0 } else { 165.0 };
        let (legend, top_border, right_border) = (Vec::new(), None, None);
        Self {
            size,
            x,
            y,
            height,
            is_square: false,
            legend,
            has_lines: true,
            top_border,
            right_border,
        }
    }

    /// The SVG of the plot, with the data that `paint` adds.
    pub fn draw(&self, title: &str, paint: impl FnOnce(&Plot)) -> String {
        let width = width_of(self.size);
        let y_title = title_lines(&self.y, self.height + 2.0 * INSET);
        let y_ticks = self.y.ticks(self.height, |_| LINE_HEIGHT + 1.0);
        let y_labels = y_ticks.iter().map(|tick| tick.width() + 7.5).fold(4.0, f64::max);
        let left = MARGIN + LINE_HEIGHT * y_title.len() as f64 + y_labels + INSET;

        // The last label of the x axis may reach past its end.
        let x_room = |tick: &Tick| tick.width() + 5.0;
        let last_label = self.x.ticks(width - left, x_room).pop().map_or(0.0, |tick| tick.width());
        let right_border =
            self.right_border.as_ref().map_or(0.0, |_| LANE_WIDTH + LINE_HEIGHT + 3.0);
        let right = width - MARGIN - (last_label / 2.0 + 2.0).max(INSET + right_border);
        let spare = if self.is_square { (right - left - self.height).max(0.0) / 2.0 } else { 0.0 };
        let (left, right) = (left + spare, right - spare);
        let x_ticks = self.x.ticks(right - left, x_room);
        let middle = (left + right) / 2.0;
        let x_title = title_lines(&self.x, 2.0 * (middle.min(width - middle) - MARGIN));

        let legend = Legend::new(&self.legend, width - 2.0 * MARGIN);
        let top_border = self.top_border.as_ref();
        let top_border =
            top_border.map_or(0.0, |(n, _)| LANE_WIDTH * *n as f64 + LINE_HEIGHT + 2.0);
        let legend_gap = if self.legend.is_empty() { 2.0 } else { 5.0 };
        let top = MARGIN + legend.height() + legend_gap + top_border + INSET;
        let bottom = top + self.height;
        let x_title_top = bottom + INSET + 16.0;
        let height = x_title_top + LINE_HEIGHT * x_title.len() as f64 + MARGIN;

        Canvas::page(title, (width, height), |canvas| {
            let legend_left = (middle - legend.width() / 2.0).min(width - MARGIN - legend.width());
            legend.draw(canvas, legend_left.max(MARGIN), MARGIN, self.has_lines);
            let line_middles = (0..).map(|line| LINE_HEIGHT * (f64::from(line) + 0.5));
            for (line, offset) in y_title.iter().zip(line_middles.clone()) {
                canvas.text_upwards(line, (MARGIN + spare + offset - 1.0, (top + bottom) / 2.0));
            }
            for (line, offset) in x_title.iter().zip(line_middles) {
                canvas.text(line, (middle, x_title_top + offset), Align::Centre);
            }
            let plot = Plot { canvas, frame: self, left, right, top, bottom };
            plot.borders();
            plot.axes(&x_ticks, &y_ticks);
            paint(&plot);
        })
    }
}

fn title_lines(axis: &Axis, length: f64) -> Vec<String> {
    if axis.title.is_empty() { Vec::new() } else { wrap(&axis.title, length) }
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
        self.canvas.line(
            points.into_iter().map(|point| self.at(point)),
            style.colour(),
            LINE_WIDTH,
        );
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

    fn borders(&self) {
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

    fn axes(&self, x_ticks: &[Tick], y_ticks: &[Tick]) {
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
            tick.label_around(canvas, (x, bottom + 9.5));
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
