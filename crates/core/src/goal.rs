//! The goals that have names.

use std::fmt;

use crate::{Board, Cell, Move, Shape, Tile};

/// A goal that exists for every shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NamedGoal {
    /// `1 2 … 0`, the usual goal of courses and toys.
    #[default]
    BlankLast,
    /// `0 1 2 …`, the usual goal of papers.
    BlankFirst,
    /// Clockwise from the top left corner inwards, the blank last: `1 2 3 / 8 0 4 / 7 6 5`.
    Spiral,
}

impl NamedGoal {
    /// Every named goal.
    pub const ALL: &[Self] = &[Self::BlankLast, Self::BlankFirst, Self::Spiral];

    /// The name that `--goal` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BlankLast => "blank-last",
            Self::BlankFirst => "blank-first",
            Self::Spiral => "spiral",
        }
    }

    /// The goal with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|goal| goal.name().eq_ignore_ascii_case(name))
    }

    /// The first named goal that equals `board`, if any does.
    pub fn of(board: &Board) -> Option<Self> {
        Self::ALL.iter().copied().find(|goal| goal.board(board.shape()) == *board)
    }

    /// This goal on a board of `shape`.
    pub fn board(self, shape: Shape) -> Board {
        match self {
            Self::BlankLast => {
                Board::from_fn(shape, |cell| Tile(((cell.index() + 1) % shape.area()) as u8))
            }
            Self::BlankFirst => Board::from_fn(shape, |cell| Tile(cell.0)),
            Self::Spiral => spiral(shape),
        }
    }
}

fn spiral(shape: Shape) -> Board {
    const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut tiles = vec![Tile::BLANK; shape.area()];
    let (mut cell, mut turns) = (Cell(0), 0);
    for number in 1..shape.area() {
        tiles[cell.index()] = Tile(number as u8);
        cell = loop {
            match shape.neighbour(cell, CLOCKWISE[turns % 4]) {
                Some(next) if tiles[next.index()] == Tile::BLANK => break next,
                _ => turns += 1,
            }
        };
    }
    Board::from_fn(shape, |cell| tiles[cell.index()])
}

impl fmt::Display for NamedGoal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
