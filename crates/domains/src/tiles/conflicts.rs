//! Linear conflict among tiles with costs.
//!
//! Tiles that are in their home row cannot pass each other there. Those that stay in the row must
//! already be in order, and each of the others leaves it and comes back: two moves that Manhattan
//! distance does not count. The cheapest way keeps the *heaviest* rising subsequence, where unit
//! costs keep the longest. In the row 3 1 2 of heavy tiles, either tile 3 steps aside or both 1 and
//! 2 do, for 2 × 3 either way; in 4 1 2, it is cheaper to move the two. Columns are alike.
//!
//! It is consistent. A tile of cost c that leaves its home line adds c to Manhattan distance and
//! takes between 0 and 2c from that line's detours, and changes no other line's.

use npuz_core::graph::Cost;
use npuz_core::{Board, Cell, Shape, Slide, State};

/// The detours that the order of tiles within rows and columns forces.
#[derive(Clone, Debug)]
pub struct Conflicts {
    shape: Shape,
    /// The row and the column of each cell.
    cells: Box<[[u8; 2]]>,
    /// The row and the column of each tile in the goal.
    homes: Box<[[u8; 2]]>,
    costs: Box<[Cost]>,
}

const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// The longest line of any board but a narrow one, for which room is cheap to clear.
const SHORT: usize = 8;

impl Conflicts {
    pub fn new(goal: &Board, costs: Box<[Cost]>) -> Self {
        let shape = goal.shape();
        let coordinates = |cell: Cell| [shape.row(cell) as u8, shape.col(cell) as u8];
        let homes = goal.cells_by_tile().into_iter().map(coordinates).collect();
        Self { shape, cells: shape.cells().map(coordinates).collect(), homes, costs }
    }

    /// The cost of the detours of all lines.
    pub fn total<S: State>(&self, state: &S) -> Cost {
        let rows = (0..self.shape.rows()).map(|row| self.detours(state, ROWS, row));
        let columns = (0..self.shape.cols()).map(|column| self.detours(state, COLUMNS, column));
        rows.chain(columns).sum()
    }

    /// An estimate that includes the detours of `parent`, with those after `slide` in their place.
    pub fn after<S: State>(&self, estimate: Cost, parent: &S, slide: Slide) -> Cost {
        let [from, to] = [slide.from, slide.to].map(|cell| self.cells[cell.index()]);
        let axis = if from[ROWS] == to[ROWS] { COLUMNS } else { ROWS };
        let line = self.homes[slide.tile.index()][axis];
        if line != from[axis] && line != to[axis] {
            return estimate;
        }
        let detours = |state| self.detours(state, axis, line.into());
        estimate + detours(&parent.after(slide)) - detours(parent)
    }

    fn detours<S: State>(&self, state: &S, axis: usize, line: usize) -> Cost {
        let (rows, columns) = (self.shape.rows(), self.shape.cols());
        let (first, stride, length) =
            if axis == ROWS { (line * columns, 1, columns) } else { (line, columns, rows) };
        let tiles = (0..length).map(|at| state.tile(Cell((first + at * stride) as u8)).index());
        let at_home = tiles.filter(|&tile| usize::from(self.homes[tile][axis]) == line);
        // The blank costs nothing, so it changes no sum.
        let tiles = at_home.map(|tile| (self.homes[tile][1 - axis].into(), self.costs[tile]));
        2 * match length {
            ..=SHORT => cheapest_removal(tiles, &mut [0; SHORT]),
            _ => cheapest_removal(tiles, &mut [0; Shape::MAX_CELLS]),
        }
    }
}

/// The least cost of the tiles that must go for the others' places to rise. `heaviest`, all zeros at
/// first, holds the weight of the heaviest rising subsequence that ends at each place.
fn cheapest_removal(tiles: impl Iterator<Item = (usize, Cost)>, heaviest: &mut [Cost]) -> Cost {
    let (mut all, mut kept) = (0, 0);
    for (place, cost) in tiles {
        heaviest[place] = cost + heaviest[..place].iter().max().unwrap_or(&0);
        kept = kept.max(heaviest[place]);
        all += cost;
    }
    all - kept
}
