//! The names of the layouts.

use crate::error::named_choice;

/// A way of arranging boards in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// One row a line, bare or in a box.
    Grid,
    /// A size line, and then boards of that size.
    Sized,
    /// A count line, and then that many boards.
    Counted,
    /// Boards in pairs: a start, and then its goal.
    StartGoal,
    /// Tiles one after another, wherever the lines break.
    Stream,
    /// One board a line, and nothing else.
    Board,
    /// An id and a board on each line.
    IdBoard,
    /// A size and a board on each line.
    SizeBoard,
    /// A board and its known length on each line.
    BoardLength,
    /// A known length and a board on each line.
    LengthBoard,
    /// An id, a known length and a board on each line.
    IdLengthBoard,
    /// An id, a board and its known length on each line.
    IdBoardLength,
    /// Boards under labels that say which is the start and which the goal.
    Labelled,
    /// CSV or TSV with a header.
    Csv,
    /// JSON objects, one a line or in an array.
    Json,
}

impl Layout {
    /// Every layout.
    pub const ALL: &[Self] = &[
        Self::Grid,
        Self::Sized,
        Self::Counted,
        Self::StartGoal,
        Self::Stream,
        Self::Board,
        Self::IdBoard,
        Self::SizeBoard,
        Self::BoardLength,
        Self::LengthBoard,
        Self::IdLengthBoard,
        Self::IdBoardLength,
        Self::Labelled,
        Self::Csv,
        Self::Json,
    ];

    /// The name that `--layout` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Sized => "sized",
            Self::Counted => "counted",
            Self::StartGoal => "start-goal",
            Self::Stream => "stream",
            Self::Board => "board",
            Self::IdBoard => "id-board",
            Self::SizeBoard => "size-board",
            Self::BoardLength => "board-length",
            Self::LengthBoard => "length-board",
            Self::IdLengthBoard => "id-length-board",
            Self::IdBoardLength => "id-board-length",
            Self::Labelled => "labelled",
            Self::Csv => "csv",
            Self::Json => "json",
        }
    }
}

named_choice!(Layout);

/// What the numbers under a label such as `starting positions for each tile:` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lists {
    /// The tile in each cell, as in every other layout.
    Tiles,
    /// The cell of each tile, beginning with the blank's: the default if the label says `positions`.
    Cells,
}

impl Lists {
    /// Both readings.
    pub const ALL: &[Self] = &[Self::Tiles, Self::Cells];

    /// The name that `--lists` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::Cells => "cells",
        }
    }
}

named_choice!(Lists);
