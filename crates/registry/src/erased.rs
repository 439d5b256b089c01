//! A heuristic behind a pointer, for the places where its type cannot be known.

use std::any::Any;
use std::sync::Arc;

use npuz_core::{
    Board, Bytes, Child, Cost, Estimate, Heuristic, Move, Node, Packed16, Packed25, Properties,
    State, Step, TileCosts,
};

/// Evaluates `$body` with `$state` standing for the smallest [`State`] that holds `$shape`.
/// Those for more than `$most` cells are not compiled.
macro_rules! with_state {
    ($shape:expr, $most:expr, $state:ident => $body:expr) => {{
        let cells = $shape.area();
        if const { $most <= 16 } || cells <= 16 {
            type $state = npuz_core::Packed16;
            $body
        } else if const { $most <= 25 } || cells <= 25 {
            type $state = npuz_core::Packed25;
            $body
        } else {
            type $state = npuz_core::Bytes;
            $body
        }
    }};
    ($shape:expr, $state:ident => $body:expr) => {
        with_state!($shape, npuz_core::Shape::MAX_CELLS, $state => $body)
    };
}
pub(crate) use with_state;

/// A [`Heuristic`] without its generic methods.
pub trait DynHeuristic: Any + Send + Sync {
    fn properties(&self) -> Properties;
    /// The value for a [`State`] of any of the three types.
    fn value(&self, state: &dyn Any) -> Cost;
    fn values_along(&self, board: &Board, moves: &[Move]) -> Vec<Cost>;
    fn child_values(&self, board: &Board) -> Vec<(Move, Cost)>;
    fn costs(&self) -> Option<&TileCosts>;
    fn aimed_at(&self, target: &Board) -> Option<Arc<dyn DynHeuristic>>;
}

impl<H: Heuristic> DynHeuristic for H {
    fn properties(&self) -> Properties {
        H::PROPERTIES
    }

    fn value(&self, state: &dyn Any) -> Cost {
        if let Some(state) = state.downcast_ref::<Packed16>() {
            self.start(state).value
        } else if let Some(state) = state.downcast_ref::<Packed25>() {
            self.start(state).value
        } else {
            self.start::<Bytes>(state.downcast_ref().expect("there are three states")).value
        }
    }

    fn values_along(&self, board: &Board, moves: &[Move]) -> Vec<Cost> {
        with_state!(board.shape(), S => values_along::<S, H>(self, board, moves))
    }

    fn child_values(&self, board: &Board) -> Vec<(Move, Cost)> {
        with_state!(board.shape(), S => child_values::<S, H>(self, board))
    }

    fn costs(&self) -> Option<&TileCosts> {
        self.tile_costs()
    }

    fn aimed_at(&self, target: &Board) -> Option<Arc<dyn DynHeuristic>> {
        Some(Arc::new(self.towards(target)?))
    }
}

fn values_along<S: State, H: Heuristic>(heuristic: &H, board: &Board, moves: &[Move]) -> Vec<Cost> {
    let mut node = Node::root(S::pack(board));
    let mut estimate = heuristic.start(&node.state);
    let mut values = vec![estimate.value];
    for &direction in moves {
        let Some(to) = board.shape().neighbour(node.blank, direction) else { break };
        let step = Step { direction, to };
        let slide = node.slide(step);
        node = node.after(step);
        estimate = heuristic.step(&estimate, slide, &node.state);
        values.push(estimate.value);
    }
    values
}

fn child_values<S: State, H: Heuristic>(heuristic: &H, board: &Board) -> Vec<(Move, Cost)> {
    let node = Node::root(S::pack(board));
    let estimate = heuristic.start(&node.state);
    let child = |direction| {
        let slide =
            node.slide(Step { direction, to: board.shape().neighbour(node.blank, direction)? });
        Some((direction, Child { state: node.state.after(slide), slide, estimate }))
    };
    let (moves, mut children): (Vec<_>, Vec<_>) = Move::ALL.into_iter().filter_map(child).unzip();
    heuristic.step_all(&mut children);
    moves.into_iter().zip(children.iter().map(|child| child.estimate.value)).collect()
}

/// Any heuristic as a [`Heuristic`] of one of three types, one for each promise, since a search may
/// rely on [`Heuristic::PROPERTIES`].
pub struct Erased<const ADMISSIBLE: bool, const CONSISTENT: bool>(pub Arc<dyn DynHeuristic>);

impl<const ADMISSIBLE: bool, const CONSISTENT: bool> Heuristic for Erased<ADMISSIBLE, CONSISTENT> {
    type Memo = ();

    const PROPERTIES: Properties = match (ADMISSIBLE, CONSISTENT) {
        (_, true) => Properties::CONSISTENT,
        (true, false) => Properties::ADMISSIBLE,
        (false, false) => Properties::INADMISSIBLE,
    };

    fn start<S: State>(&self, state: &S) -> Estimate<()> {
        self.0.value(state).into()
    }

    fn tile_costs(&self) -> Option<&TileCosts> {
        self.0.costs()
    }

    fn towards(&self, target: &Board) -> Option<Self> {
        self.0.aimed_at(target).map(Self)
    }
}

/// A heuristic of a [`Registry`](crate::Registry), built for one goal, to be asked about boards of
/// that goal's shape.
pub struct AnyHeuristic {
    pub(crate) name: String,
    pub(crate) inner: Arc<dyn DynHeuristic>,
}

impl AnyHeuristic {
    /// Its spec, with its options.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it promises.
    pub fn properties(&self) -> Properties {
        self.inner.properties()
    }

    /// Its value for `board`, computed afresh.
    pub fn value(&self, board: &Board) -> Cost {
        with_state!(board.shape(), S => self.inner.value(&S::pack(board)))
    }

    /// Its value for `board`, and then as [`Heuristic::step`] updates it after each of `moves`, up
    /// to the first that leaves the board.
    pub fn values_along(&self, board: &Board, moves: &[Move]) -> Vec<Cost> {
        self.inner.values_along(board, moves)
    }

    /// Its value after each legal move from `board`, as [`Heuristic::step_all`] updates it.
    pub fn child_values(&self, board: &Board) -> Vec<(Move, Cost)> {
        self.inner.child_values(board)
    }
}
