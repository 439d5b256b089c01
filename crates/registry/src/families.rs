//! The built-in families of domains, and the graph that each makes of a problem.

use npuz_core::Stop;
use npuz_core::domain::Problem;
use npuz_core::graph::Zero;
use npuz_domains::grid::{GridGraph, GridProblem, Octile};
use npuz_domains::pancake::{Gap, MAX_PANCAKES, PancakeGraph, PancakeProblem, SHORT_STACK};
use npuz_domains::tiles::{TileProblem, WeightedHeuristic, WeightedTiles};

use crate::entries::typed;
use crate::graphs::{Graphs, Task};

/// Evaluates `$body` with `$state` standing for the smallest [`State`](npuz_core::State) that holds
/// `$shape`. Those for more than `$most` cells are not compiled.
macro_rules! with_state {
    ($shape:expr, $most:expr, $state:ident => $body:expr) => {{
        let cells = $shape.area();
        if const { $most <= 16 } || cells <= 16 {
            type $state = npuz_core::Packed16;
            $body
        } else if const { $most <= 25 } || cells <= 25 {
            type $state = npuz_core::Packed25;
            $body
        } else if cells <= 64 {
            type $state = npuz_core::Bytes<64>;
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

/// Sliding tiles with unit costs. They have traits of their own, and so a file, `tiles.rs`.
pub struct UnitTiles;

/// Sliding tiles with a cost for each tile.
pub struct CostlyTiles;

/// Stacks of pancakes.
pub struct Pancakes;

/// Paths on maps.
pub struct Grids;

/// Gives a family its graphs, with each of these types of heuristic.
macro_rules! graphs {
    ($family:ty, [$($heuristic:ty),*], |$problem:ident: $type:ty, $h:ident, $task:ident| $body:expr) => {$(
        impl Graphs<$heuristic> for $family {
            fn with<T: Task>(problem: &dyn Problem, $h: &$heuristic, $task: T) -> Result<T::Output, Stop> {
                let $problem = typed::<$type>(problem)?;
                Ok($body)
            }
        }
    )*};
}

graphs!(CostlyTiles, [Zero, WeightedHeuristic], |problem: TileProblem, heuristic, task| {
    with_state!(problem.puzzle.shape(), S => task.run(&WeightedTiles::<S>::new(problem), heuristic))
});

graphs!(Pancakes, [Zero, Gap], |problem: PancakeProblem, heuristic, task| {
    if problem.height() <= SHORT_STACK {
        task.run(&PancakeGraph::<SHORT_STACK>::new(problem), heuristic)
    } else {
        task.run(&PancakeGraph::<MAX_PANCAKES>::new(problem), heuristic)
    }
});

graphs!(Grids, [Zero, Octile], |problem: GridProblem, heuristic, task| {
    task.run(&GridGraph::new(problem), heuristic)
});
