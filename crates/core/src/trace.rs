//! A search's expansions one by one, for teaching.

use crate::graph::{self, Graph};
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

/// How many states a search holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListSizes {
    /// Those that wait to be expanded, or lie on the path of a depth-first search.
    pub open: usize,
    /// Those that it remembers as expanded.
    pub closed: usize,
}

/// One expansion in any domain. A search fills it with its own states, moves and costs, and whoever
/// [follows](crate::Meter::followed) the search gets them as text and numbers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visit<S = String, M = String, C = f64> {
    /// The state.
    pub state: S,
    /// The move that led to it; `None` at a root.
    pub last_move: Option<M>,
    /// The state that this move was made from. The meter fills it in.
    pub parent: Option<S>,
    /// The cost from its root.
    pub g: C,
    /// The heuristic's value, where there is one.
    pub h: Option<C>,
    /// The end that it was reached from.
    pub direction: Direction,
    /// The sizes of the lists, if the search tells them.
    pub lists: Option<ListSizes>,
}

impl<S, M, C> Visit<S, M, C> {
    /// The expansion of `state` in a forward search.
    pub fn new(state: S, last_move: Option<M>, g: C, h: Option<C>) -> Self {
        Self { state, last_move, parent: None, g, h, direction: Direction::Forward, lists: None }
    }

    /// The same in a search that runs in `direction`.
    #[must_use]
    pub fn going(self, direction: Direction) -> Self {
        Self { direction, ..self }
    }

    /// The same with the sizes of the open and the closed list.
    #[must_use]
    pub fn with_lists(self, open: usize, closed: usize) -> Self {
        Self { lists: Some(ListSizes { open, closed }), ..self }
    }
}

/// A [`Visit`] as a search of `G` makes it.
pub(crate) type GraphVisit<G> = Visit<<G as Graph>::State, <G as Graph>::Move, graph::Cost>;

/// Whoever is shown a run's expansions.
pub(crate) enum Tracer {
    Boards(Box<dyn FnMut(Expansion) + Send>),
    Text(Box<dyn FnMut(Visit) + Send>),
}

impl Tracer {
    pub fn show_board(&mut self, expansion: Expansion) {
        match self {
            Self::Boards(show) => show(expansion),
            Self::Text(show) => {
                let Expansion { board, last_move, g, h, direction } = expansion;
                let parent = last_move.and_then(|step| board.after(step.opposite()));
                let last_move = last_move.map(|step| step.to_string());
                let visit = Visit::new(board.to_string(), last_move, g.into(), h.map(f64::from));
                show(Visit { parent: parent.map(|board| board.to_string()), direction, ..visit });
            }
        }
    }

    #[cold]
    pub fn show<G: Graph>(&mut self, graph: &G, visit: GraphVisit<G>) {
        let Visit { state, last_move, g, h, direction, lists, .. } = visit;
        match self {
            Self::Boards(show) => {
                if let Some((board, last_move)) = graph.as_board(&state, last_move) {
                    let (g, h) = (g as Cost, h.map(|h| h as Cost));
                    show(Expansion { board, last_move, g, h, direction });
                }
            }
            Self::Text(show) => {
                let parent = last_move.map(|step| graph.after(&state, graph.reverse(step)));
                show(Visit {
                    state: graph.write_state(&state),
                    last_move: last_move.map(|step| graph.write_move(step)),
                    parent: parent.map(|parent| graph.write_state(&parent)),
                    g: graph::number(graph, g),
                    h: h.map(|h| graph::number(graph, h)),
                    direction,
                    lists,
                });
            }
        }
    }
}
