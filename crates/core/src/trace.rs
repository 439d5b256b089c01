//! A search's expansions one by one, for teaching.

use crate::{Board, Cost, Move, Node, Shape, State};

/// Which end a search works from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From the start.
    Forward,
    /// From the goal.
    Backward,
}

/// One state whose children were asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expansion {
    /// The state.
    pub board: Board,
    /// The move that led to it; `None` at a root.
    pub last_move: Option<Move>,
    /// Its depth below its root.
    pub g: Cost,
    /// The heuristic's value, where there is one.
    pub h: Option<Cost>,
    /// The end that it was reached from.
    pub direction: Direction,
}

impl Expansion {
    /// The expansion of `node` in a forward search.
    pub fn new<S: State>(node: &Node<S>, shape: Shape, g: Cost, h: Option<Cost>) -> Self {
        let board = node.state.unpack(shape);
        Self { board, last_move: node.last_move, g, h, direction: Direction::Forward }
    }

    /// The same in a search that runs in `direction`.
    pub fn going(self, direction: Direction) -> Self {
        Self { direction, ..self }
    }
}
