//! Lays out one plot, or a grid of panels under one legend.

use npuz_record::FigureSize;

use super::axis::Tick;
use super::legend::Legend;
use super::plot::{INSET, LANE_WIDTH, Plot};
use super::{Align, Axis, Canvas, LINE_HEIGHT, Style, width_of, wrap};

const MARGIN: f64 = 2.0;
/// The height of the scale of a panel that has others beside it.
const PANEL_HEIGHT: f64 = 95.0;

/// What a plot is made of, apart from its data.
pub(crate) struct Frame<'a> {
    pub size: FigureSize,
    /// What stands above it, if it is one of several panels.
    pub heading: String,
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

/// What is written around one panel.
struct Lettering {
    heading: Vec<String>,
    x_title: Vec<String>,
    x_ticks: Vec<Tick>,
    is_upright: bool,
    /// The height that the labels of the x ticks take.
    x_labels: f64,
}

impl Frame<'_> {
    pub fn new(size: FigureSize, x: Axis, y: Axis) -> Self {
        Self {
            size,
            heading: String::new(),
            x,
            y,
            height: if size == FigureSize::OneColumn { 125.0 } else { 165.0 },
            is_square: false,
            legend: Vec::new(),
            has_lines: true,
            top_border: None,
            right_border: None,
        }
    }

    /// The SVG of the plot, with the data that `paint` adds.
    pub fn draw(self, title: &str, paint: impl Fn(&Plot)) -> String {
        Self::draw_panels(vec![self], 1, title, |_, plot| paint(plot))
    }

    /// How many of so many panels stand side by side, in rows as even as can be.
    pub fn across(size: FigureSize, panels: usize) -> usize {
        let most = if size == FigureSize::OneColumn { 2 } else { 4 };
        panels.div_ceil(panels.div_ceil(most).max(1)).max(1)
    }

    /// The SVG of `frames` in rows of `across`, with the size and the legend of the first. An axis
    /// goes without its title where the panel to its left, or below it, has the same.
    pub fn draw_panels(
        mut frames: Vec<Self>,
        across: usize,
        title: &str,
        paint: impl Fn(usize, &Plot),
    ) -> String {
        if across > 1 {
            frames.iter_mut().for_each(|frame| frame.height = PANEL_HEIGHT);
        }
        let (first, width) = (&frames[0], width_of(frames[0].size));
        let y_title = |(place, frame): (usize, &Self)| match place % across {
            1.. if frames[place - 1].y.title == frame.y.title => Vec::new(),
            _ => lines(&frame.y.title, frame.height + 2.0 * INSET + 16.0),
        };
        let y_titles: Vec<_> = frames.iter().enumerate().map(y_title).collect();
        let y_ticks: Vec<_> =
            frames.iter().map(|it| it.y.ticks(it.height, |_| LINE_HEIGHT + 1.0)).collect();
        let margins = |column: usize| {
            let places = (column..frames.len()).step_by(across);
            let each =
                places.map(|p| frames[p].margins(&y_titles[p], &y_ticks[p], width / across as f64));
            each.fold((0.0, 0.0), |most, it| (it.0.max(most.0), it.1.max(most.1)))
        };
        let margins: Vec<(f64, f64)> = (0..across).map(margins).collect();
        let room =
            (width - margins.iter().map(|(left, right)| left + right).sum::<f64>()) / across as f64;
        let length = if first.is_square { room.min(first.height) } else { room };
        let start = |column: usize| {
            (room - length) / 2.0
                + margins[..column].iter().map(|(left, right)| left + room + right).sum::<f64>()
        };
        let lettering = |(place, frame): (usize, &Self)| {
            let (left, right) = margins[place % across];
            let is_titled =
                frames.get(place + across).is_none_or(|below| below.x.title != frame.x.title);
            frame.lettering(length, room + 2.0 * (left.min(right) - MARGIN), is_titled)
        };
        let letterings: Vec<Lettering> = frames.iter().enumerate().map(lettering).collect();

        let legend = Legend::new(&first.legend, width - 2.0 * MARGIN);
        let mut height = MARGIN + legend.height() + if first.legend.is_empty() { 2.0 } else { 5.0 };
        let mut tops = Vec::new();
        for (row, letterings) in frames.chunks(across).zip(letterings.chunks(across)) {
            let above = row
                .iter()
                .zip(letterings)
                .map(|(frame, it)| frame.border_height() + stack(&it.heading));
            let below = letterings.iter().map(|it| it.x_labels + stack(&it.x_title));
            let top = height + above.fold(0.0, f64::max) + INSET;
            height = top + first.height + INSET + below.fold(0.0, f64::max) + MARGIN;
            tops.push((top, top + first.height));
        }

        Canvas::page(title, (width, height), |canvas| {
            let middle =
                (start(0) + margins[0].0 + start(across - 1) + margins[across - 1].0 + length)
                    / 2.0;
            let legend_left = (middle - legend.width() / 2.0).min(width - MARGIN - legend.width());
            legend.draw(canvas, legend_left.max(MARGIN), MARGIN, first.has_lines);
            for (place, (frame, lettering)) in frames.iter().zip(&letterings).enumerate() {
                let (column, (top, bottom)) = (place % across, tops[place / across]);
                let left = start(column) + margins[column].0;
                for (line, offset) in y_titles[place].iter().zip(line_middles()) {
                    canvas.text_upwards(
                        line,
                        (start(column) + MARGIN + offset - 1.0, (top + bottom) / 2.0),
                    );
                }
                let heading_top =
                    top - INSET - frame.border_height() - stack(&lettering.heading) - 1.0;
                let title_top = bottom + INSET + lettering.x_labels;
                for (lines, top) in
                    [(&lettering.heading, heading_top), (&lettering.x_title, title_top)]
                {
                    for (line, offset) in lines.iter().zip(line_middles()) {
                        canvas.text(line, (left + length / 2.0, top + offset), Align::Centre);
                    }
                }
                let plot = Plot { canvas, frame, left, right: left + length, top, bottom };
                plot.borders();
                plot.axes(&lettering.x_ticks, &y_ticks[place], lettering.is_upright);
                paint(place, &plot);
            }
        })
    }

    /// The room to the left and to the right of the x scale, in a panel of about `width`.
    fn margins(&self, y_title: &[String], y_ticks: &[Tick], width: f64) -> (f64, f64) {
        let y_labels = y_ticks.iter().map(|tick| tick.width() + 7.5).fold(4.0, f64::max);
        let left = MARGIN + stack(y_title) + y_labels + INSET;
        // The last label of the x axis may reach past its end.
        let last =
            self.x.ticks(width - left, side_by_side).pop().filter(|tick| tick.position > 0.9);
        let last_label = last.map_or(8.0, |tick| tick.width().min(40.0));
        let border = self.right_border.as_ref().map_or(0.0, |_| LANE_WIDTH + LINE_HEIGHT + 3.0);
        (left, MARGIN + (last_label / 2.0 + 2.0).max(INSET + border))
    }

    /// For an x scale of `length`, with titles of at most `width`.
    fn lettering(&self, length: f64, width: f64, is_titled: bool) -> Lettering {
        let is_upright = self.x.is_crowded(length);
        let x_ticks = self
            .x
            .ticks(length, |tick| if is_upright { LINE_HEIGHT - 2.0 } else { side_by_side(tick) });
        let tallest = x_ticks.iter().map(Tick::width).fold(0.0, f64::max);
        Lettering {
            heading: lines(&self.heading, width),
            x_title: lines(if is_titled { &self.x.title } else { "" }, width),
            x_ticks,
            is_upright,
            x_labels: if is_upright { tallest + 7.0 } else { 16.0 },
        }
    }

    fn border_height(&self) -> f64 {
        self.top_border
            .as_ref()
            .map_or(0.0, |(lanes, _)| LANE_WIDTH * *lanes as f64 + LINE_HEIGHT + 2.0)
    }
}

fn side_by_side(tick: &Tick) -> f64 {
    tick.width() + 4.0
}

fn lines(text: &str, length: f64) -> Vec<String> {
    if text.is_empty() { Vec::new() } else { wrap(text, length) }
}

/// The height of some lines of text.
fn stack(lines: &[String]) -> f64 {
    LINE_HEIGHT * lines.len() as f64
}

fn line_middles() -> impl Iterator<Item = f64> {
    (0..).map(|line| LINE_HEIGHT * (f64::from(line) + 0.5))
}
