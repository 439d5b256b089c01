//! How the tuned version gets a node's f: under unit costs, or with a cost for each tile.

use npuz_core::graph::Cost;
use npuz_core::structure::Sums;
use npuz_core::{Board, Child, Estimate, Heuristic, Slide, State, TileCosts};

use super::slack::Rules;

/// A heuristic together with the costs of the moves.
pub trait Evaluation: Sync {
    /// What a node keeps beside its estimate's value.
    type Memo: Copy + Default + Send + Sync + 'static;

    /// The estimate for the start.
    fn start<S: State>(&self, state: &S) -> Estimate<Self::Memo>;

    /// Turns each parent's estimate into its child's.
    fn step_all<S: State>(&self, children: &mut [Child<S, Self::Memo>]);

    /// The f of a node that is `depth` moves from the start.
    fn f(estimate: &Estimate<Self::Memo>, depth: u32) -> Cost;

    /// What the moves take from a node's slack, if a slack kernel can tell.
    fn rules(&self, goal: &Board) -> Option<Rules>;

    /// The heuristic's sums, if it is made of pattern databases.
    fn sums(&self) -> Option<Sums<'_>> {
        None
    }
}

/// Any heuristic of unit-cost tiles.
pub struct UnitCosts<'a, H>(pub &'a H);

impl<H: Heuristic> Evaluation for UnitCosts<'_, H> {
    type Memo = H::Memo;

    fn start<S: State>(&self, state: &S) -> Estimate<H::Memo> {
        self.0.start(state)
    }

    #[inline]
    fn step_all<S: State>(&self, children: &mut [Child<S, H::Memo>]) {
        self.0.step_all(children);
    }

    #[inline]
    fn f(estimate: &Estimate<H::Memo>, depth: u32) -> Cost {
        Cost::from(estimate.value) + Cost::from(depth)
    }

    fn rules(&self, goal: &Board) -> Option<Rules> {
        match self.0.tile_costs() {
            Some(moves) => Rules::per_tile(goal, moves, &vec![1; goal.shape().area()]),
            None => Rules::of(goal, self.0.structure()?),
        }
    }

    fn sums(&self) -> Option<Sums<'_>> {
        self.0.structure()?.into_sums()
    }
}

/// Each tile's Manhattan distance times its cost.
///
/// A node keeps only its f, as the memo. A move towards home adds to g what it takes from h, and a
/// move away adds the tile's cost to both.
pub struct WeightedManhattan {
    goal: Board,
    distances: TileCosts,
    costs: Vec<Cost>,
}

impl WeightedManhattan {
    /// `costs` are by the tile's number.
    pub fn new(goal: &Board, costs: Vec<Cost>) -> Self {
        let distances = TileCosts::new(goal, |cell, home| goal.shape().distance(cell, home) as u8);
        Self { goal: goal.clone(), distances, costs }
    }
}

impl Evaluation for WeightedManhattan {
    type Memo = Cost;

    fn start<S: State>(&self, state: &S) -> Estimate<Cost> {
        let share = |cell| {
            let tile = state.tile(cell);
            Cost::from(self.distances.cost(tile, cell)) * self.costs[tile.index()]
        };
        Estimate { value: 0, memo: self.goal.shape().cells().map(share).sum() }
    }

    #[inline]
    fn step_all<S: State>(&self, children: &mut [Child<S, Cost>]) {
        for Child { slide: Slide { tile, from, to }, estimate, .. } in children {
            let moves_away = self.distances.cost(*tile, *to) > self.distances.cost(*tile, *from);
            estimate.memo += 2 * Cost::from(moves_away) * self.costs[tile.index()];
        }
    }

    #[inline]
    fn f(estimate: &Estimate<Cost>, _: u32) -> Cost {
        estimate.memo
    }

    fn rules(&self, goal: &Board) -> Option<Rules> {
        Rules::per_tile(goal, &self.distances, &self.costs)
    }
}
