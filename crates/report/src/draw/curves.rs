//! Curves through a few points each, or stairs through many, in panels under one legend.

use npuz_record::FigureSize;

use super::{Axis, Frame, Point, Style};

pub(crate) struct Curves<'a> {
    pub size: FigureSize,
    /// The panels in a row.
    pub across: usize,
    /// An entry without a name is not shown.
    pub legend: Vec<(&'a str, Style)>,
    pub panels: Vec<Panel>,
    /// Whether a value holds until the next, as the best solution so far does.
    pub are_stairs: bool,
}

pub(crate) struct Panel {
    pub heading: String,
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<Curve>,
}

pub(crate) struct Curve {
    pub style: Style,
    pub points: Vec<Point>,
    /// What to write beside each point, where there is room.
    pub notes: Vec<String>,
}

/// So many points each get their marker, however close they are.
const FEW: usize = 12;

impl Curves<'_> {
    pub fn draw(&self, title: &str) -> String {
        let legend: Vec<_> =
            self.legend.iter().copied().filter(|(name, _)| !name.is_empty()).collect();
        let has_lines = self.panels.iter().flat_map(|it| &it.curves).any(|it| it.points.len() > 1);
        let frame = |panel: &Panel| Frame {
            heading: panel.heading.clone(),
            legend: legend.clone(),
            has_lines,
            ..Frame::new(self.size, panel.x.clone(), panel.y.clone())
        };
        Frame::draw_panels(
            self.panels.iter().map(frame).collect(),
            self.across,
            title,
            |place, plot| {
                let curves = &self.panels[place].curves;
                for Curve { style, points, .. } in curves.iter().filter(|it| it.points.len() > 1) {
                    match self.are_stairs {
                        true => plot.stairs(points, *style),
                        false => plot.line(points.iter().copied(), *style),
                    }
                }
                for Curve { style, points, .. } in curves {
                    match points.len() {
                        ..=FEW => {
                            points.iter().for_each(|&point| style.mark(plot.canvas, plot.at(point)))
                        }
                        _ => plot.markers(points, *style),
                    }
                }
                // The ends of a curve say most, and so are served first.
                let mut notes = Vec::new();
                for Curve { points, notes: own, .. } in curves {
                    let is_inside = |place: usize| place > 0 && place + 1 < points.len();
                    notes.extend(
                        own.iter().enumerate().map(|(p, note)| (is_inside(p), points[p], &**note)),
                    );
                }
                notes.sort_by_key(|&(is_inside, ..)| is_inside);
                let notes: Vec<_> = notes
                    .into_iter()
                    .filter(|it| !it.2.is_empty())
                    .map(|it| (it.1, it.2))
                    .collect();
                plot.annotate(
                    &notes,
                    &curves.iter().flat_map(|it| &it.points).copied().collect::<Vec<_>>(),
                );
            },
        )
    }
}
