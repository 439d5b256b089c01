//! The marks that stand for data, and how they are drawn between two axes.

use plotters::style::Color;

use super::scale::Scale;
use super::{Align, Canvas, GREY, Point, Style, text_width};

/// Between the axes and the ends of the scales, so that no marker is cut by an axis.
pub(super) const INSET: f64 = 4.0;
/// The width of a lane of the border, where unsolved runs are marked.
pub(super) const LANE: f64 = 6.5;
/// A curve with no more points than this has a marker on each, however close they are.
const FEW_POINTS: usize = 12;
/// A marker hides another whose middle is nearer than this.
const HIDDEN_WITHIN: f64 = 1.5;

/// Some values in one shape. An infinite value is drawn on the border.
#[derive(Clone, PartialEq)]
pub(crate) struct Mark {
    pub shape: Shape,
    pub style: Style,
    pub points: Vec<Point>,
}

/// In the order in which they are drawn.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    /// A shaded area, given by its outline.
    Band,
    /// A grey line that is no series.
    Guide,
    /// A grey line from corner to corner, where x and y have one scale.
    Diagonal,
    /// An error bar between two points.
    Bar,
    /// The least value, the quartiles and the greatest. An open one ends in an arrow.
    Box { is_open: bool },
    /// Through a single point it is a short piece, which shows its dashes.
    Line,
    /// The markers of a curve. A long curve gets as many as there is room for.
    Markers,
    /// A small marker at every point.
    Dots,
    /// The sign for runs that did not finish.
    Crosses,
    /// Markers in a lane of their own along the top border.
    Lane,
    /// A text beside its point, if there is room for it. Those of the lowest rank are served first.
    Note { rank: u8, text: String },
}

impl Mark {
    pub fn new(shape: Shape, style: Style, points: impl IntoIterator<Item = Point>) -> Self {
        Self { shape, style, points: points.into_iter().collect() }
    }
}

/// The place of a panel's scales on the page.
pub(super) struct Area<'a, 'b> {
    pub canvas: &'a Canvas<'b>,
    pub x: &'a Scale<'a>,
    pub y: &'a Scale<'a>,
    /// Where the low ends of both scales meet, and where the high ends do.
    pub origin: Point,
    pub corner: Point,
}

impl Area<'_, '_> {
    /// The point on the page at two positions along the scales.
    pub fn place(&self, (across, up): Point) -> Point {
        let Self { origin, corner, .. } = self;
        (origin.0 + (corner.0 - origin.0) * across, origin.1 + (corner.1 - origin.1) * up)
    }

    /// Where a pair of values is on the page.
    pub fn at(&self, (x, y): Point) -> Point {
        let (left, top) = self.place((self.x.position(x), self.y.position(y)));
        let border = INSET + 1.0 + LANE / 2.0;
        (
            if x.is_finite() { left } else { self.corner.0 + border },
            if y.is_finite() { top } else { self.corner.1 - border },
        )
    }

    /// The places of those of a mark's points that are on the scales or on the border.
    fn visible(&self, mark: &Mark) -> Vec<Point> {
        let holds = |scale: &Scale, value: f64| value.is_infinite() || scale.holds(value);
        let points = mark.points.iter().filter(|(x, y)| holds(self.x, *x) && holds(self.y, *y));
        points.map(|&point| self.at(point)).collect()
    }

    pub fn paint(&self, marks: &[Mark]) {
        let (canvas, mut marks) = (self.canvas, Vec::from_iter(marks));
        marks.sort_by_key(|mark| &mark.shape);
        let markers = marks.iter().filter(|mark| mark.shape == Shape::Markers);
        let curves: Vec<Vec<Point>> = markers.map(|mark| self.visible(mark)).collect();
        let (markers, mut turns) = (curves.concat(), taking_turns(&curves));
        let mut notes = Vec::new();
        for peers in marks.chunk_by(|a, b| a.shape == b.shape) {
            for (place, &mark @ &Mark { ref shape, style, ref points }) in peers.iter().enumerate()
            {
                let (colour, visible) = (style.colour(), self.visible(mark));
                match shape {
                    // Series with the same values share one band.
                    Shape::Band if peers[..place].iter().any(|it| it.points == *points) => {}
                    Shape::Band => canvas.polygon(self.clipped(points), colour.mix(0.18)),
                    Shape::Guide => self.pieces(points, |it| canvas.line(it.to_vec(), GREY, 0.6)),
                    Shape::Diagonal => canvas.line([self.origin, self.corner], GREY, 0.6),
                    Shape::Line if points.len() == 1 => {
                        for (x, y) in visible {
                            let ends = [
                                (x - 11.0).max(self.origin.0 - INSET),
                                (x + 11.0).min(self.corner.0 + INSET),
                            ];
                            canvas.curve(&ends.map(|x| (x, y)), style);
                        }
                    }
                    Shape::Line => self.pieces(points, |piece| canvas.curve(piece, style)),
                    Shape::Bar => {
                        self.pieces(points, |piece| canvas.line(piece.to_vec(), colour, 0.6));
                        for (x, y) in visible {
                            canvas.line([(x - 2.0, y), (x + 2.0, y)], colour, 0.6);
                        }
                    }
                    Shape::Box { is_open } => self.draw_box(&visible, *is_open, style),
                    Shape::Markers => {
                        for point in spaced(std::mem::take(&mut turns[place]), place, peers.len()) {
                            style.mark(canvas, point, 1.0);
                        }
                    }
                    Shape::Dots => {
                        let size = if points.len() > 150 { 0.6 } else { 0.9 };
                        visible.into_iter().for_each(|point| style.mark(canvas, point, size));
                    }
                    Shape::Crosses => visible.into_iter().for_each(|it| style.cross(canvas, it)),
                    Shape::Lane => {
                        let raised = LANE * (peers.len() - 1 - place) as f64;
                        visible
                            .into_iter()
                            .for_each(|(x, y)| style.mark(canvas, (x, y - raised), 0.85));
                    }
                    Shape::Note { text, .. } => {
                        notes.extend(
                            visible.first().and_then(|&it| self.note(text, it, &markers, &notes)),
                        );
                    }
                }
            }
        }
    }

    fn draw_box(&self, places: &[Point], is_open: bool, style: Style) {
        let &[least, (q1, y), median, (q3, _), most @ (end, _)] = places else { return };
        self.canvas.line([least, most], style.colour(), 0.7);
        self.canvas.rectangle((q1, y - 3.2), (q3, y + 3.2), style.colour().mix(0.3));
        if is_open {
            let arrow = [(end + 3.0, y - 2.5), (end + 5.5, y), (end + 3.0, y + 2.5)];
            self.canvas.line([most, arrow[1]], style.colour(), 0.7);
            self.canvas.line(arrow, style.colour(), 0.7);
        }
        style.mark(self.canvas, median, 1.15);
    }

    /// Writes `text` beside the marker at a point, and gives its middle and half its width. It must
    /// cover none of the `notes` so far, and be clearly nearer to its marker than to other `markers`.
    fn note(
        &self,
        text: &str,
        own: Point,
        markers: &[Point],
        notes: &[(Point, f64)],
    ) -> Option<(Point, f64)> {
        let (half, (x, y)) = (text_width(text) / 2.0, own);
        let is_free = |&(x, y): &Point| {
            let gap = |(a, b): Point, wider: f64| {
                ((a - x).abs() - half - wider).max(0.0).hypot(((b - y).abs() - 3.5).max(0.0))
            };
            (self.origin.0 - INSET + half..self.corner.0 + INSET - half).contains(&x)
                && (self.corner.1 - 1.0..self.origin.1).contains(&y)
                && markers.iter().all(|&it| it == own || gap(it, 0.0) > gap(own, 0.0) + 3.0)
                && markers.iter().filter(|&&it| it == own).count() == 1
                && notes.iter().all(|&(middle, wider)| gap(middle, wider) > 5.0)
        };
        let beside = half + 3.5;
        let places = [(x + beside, y - 4.0), (x, y - 7.5), (x - beside, y + 4.0), (x, y + 7.5)];
        let place = places.into_iter().find(is_free)?;
        self.canvas.text(text, place, Align::Centre);
        Some((place, half))
    }

    /// How far a point on the page is inside each of the four edges at which lines are cut.
    fn depths(&self, (x, y): Point) -> [f64; 4] {
        let Self { origin, corner, .. } = self;
        [x - origin.0, corner.0 - x, y - corner.1, origin.1 - y].map(|depth| depth + INSET / 2.0)
    }

    /// A path on the page, in which what is outside a range that the user has set is replaced by a
    /// stretch along the edge (Sutherland and Hodgman's clipping).
    fn clipped(&self, points: &[Point]) -> Vec<Point> {
        let path: Vec<Point> = points.iter().map(|&point| self.at(point)).collect();
        (0..4).fold(path, |path, edge| {
            let depth = |point| self.depths(point)[edge];
            let mut kept = Vec::from_iter(path.first().copied().filter(|&it| depth(it) >= 0.0));
            for (&from, &to) in path.iter().zip(path.iter().skip(1)) {
                if (depth(from) < 0.0) != (depth(to) < 0.0) {
                    let share = depth(from) / (depth(from) - depth(to));
                    kept.push((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share));
                }
                kept.extend((depth(to) >= 0.0).then_some(to));
            }
            kept
        })
    }

    /// Hands `draw` each piece of a line that is within the scales.
    fn pieces(&self, points: &[Point], draw: impl Fn(&[Point])) {
        let is_on_edge = |&a: &Point, &b: &Point| {
            (0..4).any(|it| self.depths(a)[it] + self.depths(b)[it] < 1e-6)
        };
        self.clipped(points)
            .chunk_by(|a, b| !is_on_edge(a, b))
            .filter(|it| it.len() > 1)
            .for_each(draw);
    }
}

/// The points of each curve that get a marker. Where markers would hide each other, the curve with the
/// fewest so far has its turn. Every curve gets one at least.
fn taking_turns(curves: &[Vec<Point>]) -> Vec<Vec<Point>> {
    let mut kept = vec![Vec::new(); curves.len()];
    for index in 0..curves.iter().map(Vec::len).max().unwrap_or(0) {
        let mut waiting = Vec::from_iter((0..curves.len()).filter(|&it| index < curves[it].len()));
        let mut taken: Vec<Point> = Vec::new();
        waiting.sort_by_key(|&curve| kept[curve].len());
        for curve in waiting {
            let (x, y) = curves[curve][index];
            let is_free = taken.iter().all(|it| (it.0 - x).hypot(it.1 - y) >= HIDDEN_WITHIN);
            if is_free || kept[curve].is_empty() && index + 1 == curves[curve].len() {
                kept[curve].push((x, y));
                taken.push((x, y));
            }
        }
    }
    kept
}

/// The last of `points`, and as many of the others as there is room for. Each of the `curves` begins
/// further along than the one before, so that all show where they coincide.
fn spaced(points: Vec<Point>, curve: usize, curves: usize) -> Vec<Point> {
    let steps = points.windows(2).map(|two| (two[1].0 - two[0].0).hypot(two[1].1 - two[0].1));
    if points.len() <= FEW_POINTS || steps.clone().sum::<f64>() > 13.0 * steps.len() as f64 {
        return points;
    }
    let spacing = (5.5 * curves as f64).clamp(16.0, 44.0);
    let (mut ahead, mut kept) = (spacing * curve as f64 / curves as f64, Vec::new());
    for (&point, step) in points.iter().zip(steps) {
        if ahead <= step / 2.0 {
            kept.push(point);
            ahead = ahead.max(-spacing / 2.0) + spacing;
        }
        ahead -= step;
    }
    kept.extend(points.last());
    kept
}
