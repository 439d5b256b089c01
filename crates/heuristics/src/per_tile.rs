//! The heuristics that add up a cost for each tile on its own.

use npuz_core::{Board, Cell, Estimate, Heuristic, Properties, Shape, Slide, State, TileCosts};

/// What a tile in a cell costs, given its home.
type Rule = fn(Shape, Cell, Cell) -> u8;

/// Zero, misplaced tiles or Manhattan distance. One type serves all three, so that each search is
/// compiled once for them.
#[derive(Clone, Debug)]
pub struct PerTile {
    rule: Rule,
    costs: TileCosts,
}

impl PerTile {
    /// Always 0.
    pub fn zero(goal: &Board) -> Self {
        Self::new(goal, |_, _, _| 0)
    }

    /// The number of tiles that are not at home.
    pub fn misplaced(goal: &Board) -> Self {
        Self::new(goal, |_, cell, home| u8::from(cell != home))
    }

    /// The rows and columns between each tile and its home.
    pub fn manhattan(goal: &Board) -> Self {
        Self::new(goal, |shape, cell, home| shape.distance(cell, home) as u8)
    }

    fn new(goal: &Board, rule: Rule) -> Self {
        Self { rule, costs: TileCosts::new(goal, |cell, home| rule(goal.shape(), cell, home)) }
    }
}

impl Heuristic for PerTile {
    type Memo = ();

    const PROPERTIES: Properties = Properties::CONSISTENT;

    fn start<S: State>(&self, state: &S) -> Estimate<()> {
        self.costs.total(state).into()
    }

    #[inline]
    fn step<S: State>(&self, parent: &Estimate<()>, slide: Slide, _: &S) -> Estimate<()> {
        self.costs.after(parent.value, slide).into()
    }

    fn tile_costs(&self) -> Option<&TileCosts> {
        Some(&self.costs)
    }

    fn towards(&self, target: &Board) -> Option<Self> {
        Some(Self::new(target, self.rule))
    }
}
