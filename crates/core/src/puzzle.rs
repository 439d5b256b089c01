//! A start and a goal.

use crate::{Board, Shape};

/// A start and a goal of the same shape.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    start: Board,
    goal: Board,
    /// The lab asks several times for each run.
    is_solvable: bool,
}

/// A start and a goal of different shapes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the board is {start} but the goal is {goal}")]
pub struct ShapeMismatch {
    start: Shape,
    goal: Shape,
}

impl Puzzle {
    /// The puzzle of turning `start` into `goal`.
    pub fn new(start: Board, goal: Board) -> Result<Self, ShapeMismatch> {
        if start.shape() == goal.shape() {
            Ok(Self { is_solvable: start.can_reach(&goal), start, goal })
        } else {
            Err(ShapeMismatch { start: start.shape(), goal: goal.shape() })
        }
    }

    /// The board to begin from.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board to reach.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// The shape of both boards.
    pub fn shape(&self) -> Shape {
        self.start.shape()
    }

    /// Whether there is a solution, decided without a search.
    pub fn is_solvable(&self) -> bool {
        self.is_solvable
    }
}
