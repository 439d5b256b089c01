//! A board as a small grid of tiles.

use npuz_core::{Board, Cell, Shape, Tile};
use plotters::style::{RGBColor, WHITE};

use crate::draw::{Align, Canvas, GREY, Point, text_width};

/// The most cells in one figure, which keeps its file under a megabyte.
pub(super) const MOST_CELLS: usize = 5000;
pub(super) const HIGHLIGHT: RGBColor = RGBColor(0xb5, 0xdd, 0xf5);
const BLANK: RGBColor = RGBColor(0x55, 0x55, 0x55);

/// The side of a tile, which has room for the largest number.
fn side(shape: Shape) -> f64 {
    (text_width(&(shape.area() - 1).to_string()) + 2.5).max(11.0)
}

pub(super) fn size(shape: Shape) -> Point {
    (side(shape) * shape.cols() as f64, side(shape) * shape.rows() as f64)
}

/// Draws `board` from its top left corner, highlighting the tiles that are `marked`.
pub(super) fn draw(canvas: &Canvas, board: &Board, (x, y): Point, marked: impl Fn(Cell) -> bool) {
    let shape = board.shape();
    let (side, (width, height)) = (side(shape), size(shape));
    canvas.rectangle((x, y), (x + width, y + height), WHITE);
    for cell in shape.cells() {
        let (left, top) = (x + side * shape.col(cell) as f64, y + side * shape.row(cell) as f64);
        let fill = |colour| canvas.rectangle((left, top), (left + side, top + side), colour);
        let tile = board.tile(cell);
        if tile == Tile::BLANK {
            fill(BLANK);
            continue;
        }
        if marked(cell) {
            fill(HIGHLIGHT);
        }
        canvas.text(&tile.0.to_string(), (left + side / 2.0, top + side / 2.0), Align::Centre);
    }
    for across in (0..=shape.cols()).map(|col| x + side * col as f64) {
        canvas.line([(across, y), (across, y + height)], GREY, 0.4);
    }
    for down in (0..=shape.rows()).map(|row| y + side * row as f64) {
        canvas.line([(x, down), (x + width, down)], GREY, 0.4);
    }
}
