//! A state of any domain, drawn from its problem's rectangles.

use npuz_core::domain::{Piece, Problem, Scenery};
use plotters::style::{RGBColor, WHITE};

use super::Map;
use crate::draw::{Align, Canvas, GREY, LINE_HEIGHT, Point, text_width};

/// The most pieces in one figure, which keeps its file under a megabyte.
const MOST_PIECES: usize = 4000;
/// A picture shrinks to this many points a side, and then has no room for labels.
const MOST_SIDE: f64 = 260.0;
pub(super) const HIGHLIGHT: RGBColor = RGBColor(0xb5, 0xdd, 0xf5);
const WALL: RGBColor = RGBColor(0x55, 0x55, 0x55);

/// Draws the states of one problem, all at one size.
pub(super) struct Painter<'a> {
    problem: &'a dyn Problem,
    /// Without it a state is written as text.
    scenery: Option<Scenery>,
    /// Points for each cell.
    scale: f64,
    has_labels: bool,
    pieces: usize,
}

impl<'a> Painter<'a> {
    /// For figures of many states. A map would drown its one piece, so that is written as text.
    pub fn of_states(problem: &'a dyn Problem) -> Self {
        let painter = Self::new(problem);
        if Map::of(problem).is_some() { Self { scenery: None, ..painter } } else { painter }
    }

    /// Draws at the least scale that has room for every label.
    pub fn new(problem: &'a dyn Problem) -> Self {
        let (scenery, pieces) = (problem.scenery(), problem.pieces(&problem.start()));
        let room_for = |piece: &Piece| match &*piece.label {
            "" => 0.0,
            label => ((text_width(label) + 2.5) / piece.size.0).max(11.0 / piece.size.1),
        };
        let needed = pieces.iter().map(room_for).fold(0.0, f64::max);
        let cells = scenery.as_ref().map_or(1.0, |it| it.size.0.max(it.size.1));
        let has_labels = needed > 0.0 && needed * cells <= 1.25 * MOST_SIDE;
        let scale = if has_labels { needed } else { (MOST_SIDE / cells).min(5.0) };
        Self { problem, scenery, scale, has_labels, pieces: pieces.len().max(1) }
    }

    /// The same, as large as fits in `width`.
    pub fn widened_to(self, width: f64) -> Self {
        let cells = self.scenery.as_ref().map_or(1.0, |it| it.size.0.max(it.size.1));
        Self { scale: width / cells, ..self }
    }

    /// How many states fit in one figure.
    pub fn room(&self) -> usize {
        let walls = self.scenery.as_ref().map_or(0, |scenery| scenery.walls.len());
        (MOST_PIECES / (self.pieces + walls)).max(3)
    }

    pub fn size(&self) -> Point {
        match &self.scenery {
            Some(Scenery { size, .. }) => (size.0 * self.scale, size.1 * self.scale),
            None => {
                let widest =
                    text_width(&self.problem.start()).max(text_width(&self.problem.goal()));
                (widest + 8.0, LINE_HEIGHT + 2.0)
            }
        }
    }

    /// The middle of the first piece of `state`, from the picture's corner.
    pub fn centre(&self, state: &str) -> Option<Point> {
        let Piece { corner, size, .. } = self.problem.pieces(state).into_iter().next()?;
        Some(((corner.0 + size.0 / 2.0) * self.scale, (corner.1 + size.1 / 2.0) * self.scale))
    }

    /// Draws `state` from its top left corner, highlighting the pieces that are `marked`.
    pub fn draw(&self, canvas: &Canvas, state: &str, at: Point, marked: impl Fn(&Piece) -> bool) {
        if self.scenery.is_none() {
            let whole = Piece::new((0.0, 0.0), self.size()).labelled(state);
            return draw_piece(canvas, &whole, at, 1.0, marked(&whole));
        }
        self.draw_walls(canvas, at);
        for piece in self.problem.pieces(state) {
            let is_marked = marked(&piece);
            let piece = if self.has_labels { piece } else { piece.labelled("") };
            draw_piece(canvas, &piece, at, self.scale, is_marked);
        }
    }

    pub fn draw_walls(&self, canvas: &Canvas, at: Point) {
        for wall in self.scenery.iter().flat_map(|scenery| &scenery.walls) {
            let [corner, opposite] = corners(wall, at, self.scale);
            canvas.rectangle(corner, opposite, WALL);
        }
    }
}

fn corners(Piece { corner, size, .. }: &Piece, (x, y): Point, scale: f64) -> [Point; 2] {
    let (left, top) = (x + corner.0 * scale, y + corner.1 * scale);
    [(left, top), (left + size.0 * scale, top + size.1 * scale)]
}

fn draw_piece(canvas: &Canvas, piece: &Piece, at: Point, scale: f64, is_marked: bool) {
    let [(left, top), (right, bottom)] = corners(piece, at, scale);
    canvas.rectangle((left, top), (right, bottom), if is_marked { HIGHLIGHT } else { WHITE });
    canvas.line(
        [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)],
        GREY,
        0.4,
    );
    if !piece.label.is_empty() {
        canvas.text(&piece.label, ((left + right) / 2.0, (top + bottom) / 2.0), Align::Centre);
    }
}
