//! A board as the cell of its blank and the order of its tiles, read row by row.
//!
//! A sideways move keeps the order. An up or down move takes one tile past the others of a row's
//! length, which rotates that part of the order by one place.

use npuz_core::{Board, Cell, Move, Shape};

/// A shape, stood on end if it is wider than tall, so that the rotations are short.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    shape: Shape,
    upright: Shape,
}

/// What an up or down move does to the order.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub start: usize,
    pub end: usize,
    /// Whether the last tile of `start..end` becomes the first, rather than the first the last.
    pub forwards: bool,
}

impl Turn {
    #[inline]
    pub fn apply(self, order: &mut [u8]) {
        let part = &mut order[self.start..self.end];
        if self.forwards { part.rotate_right(1) } else { part.rotate_left(1) }
    }

    pub fn reversed(self) -> Self {
        Self { forwards: !self.forwards, ..self }
    }

    /// The same turn on the order without its first `tiles`.
    pub fn after(self, tiles: usize) -> Self {
        Self { start: self.start - tiles, end: self.end - tiles, ..self }
    }
}

impl Layout {
    pub fn new(shape: Shape) -> Self {
        let (long, short) = (shape.rows().max(shape.cols()), shape.rows().min(shape.cols()));
        Self { shape, upright: Shape::new(long, short).expect("the area is the same") }
    }

    pub fn cells(self) -> usize {
        self.shape.area()
    }

    /// The length of an order.
    pub fn tiles(self) -> usize {
        self.cells() - 1
    }

    /// The length of a turn.
    pub fn width(self) -> usize {
        self.upright.cols()
    }

    /// The fewest moves that take the blank from one cell to the other.
    pub fn distance(self, from: usize, to: usize) -> usize {
        self.upright.distance(Cell(from as u8), Cell(to as u8)) as usize
    }

    /// The place of `cell` in a [`Board`]'s tiles.
    pub fn place(self, cell: usize) -> usize {
        if self.upright == self.shape {
            return cell;
        }
        self.shape.cell(cell % self.width(), cell / self.width()).index()
    }

    /// The blank's cell and the order, in which tiles are numbered from 0.
    pub fn split(self, board: &Board) -> (usize, Vec<u8>) {
        let tiles = (0..self.cells()).map(|cell| board.tiles()[self.place(cell)].0);
        let blank = tiles.clone().take_while(|&tile| tile != 0).count();
        (blank, tiles.filter_map(|tile| tile.checked_sub(1)).collect())
    }

    /// Where in a [`Board`]'s tiles each tile of an order lies.
    pub fn places(self, blank: usize) -> Vec<usize> {
        (0..self.cells()).filter(|&cell| cell != blank).map(|cell| self.place(cell)).collect()
    }

    /// The cells from which the blank comes to `cell`, and what each of those moves does.
    pub fn entries(self, cell: usize) -> impl Iterator<Item = (usize, Option<Turn>)> {
        Move::ALL.into_iter().filter_map(move |side| {
            let from = self.upright.neighbour(Cell(cell as u8), side)?.index();
            let turn = Turn { start: from.min(cell), end: from.max(cell), forwards: from < cell };
            Some((from, matches!(side, Move::Up | Move::Down).then_some(turn)))
        })
    }

    /// The natural logarithm of the number of boards that can reach a goal.
    pub fn ln_states(self) -> f64 {
        if self.shape.is_line() {
            return (self.cells() as f64).ln();
        }
        (3..=self.cells()).map(|factor| (factor as f64).ln()).sum()
    }
}
