//! The whole of npuz with one more heuristic, Gaschnig's:
//! `cargo run --release --example gaschnig -- solve 867254301 -s astar:gaschnig -s astar`

use npuz::{About, Board, Cell, Estimate, Heuristic, Properties, Registry, Shape, State, Tile};

fn main() -> std::process::ExitCode {
    let about = About::new("gaschnig", "the distance if any tile could jump into the blank");
    npuz::main(Registry::new().with_heuristic(about, |goal| Ok(Gaschnig::new(goal))))
}

struct Gaschnig {
    shape: Shape,
    /// Each tile's cell in the goal.
    homes: Vec<Cell>,
}

impl Gaschnig {
    fn new(goal: &Board) -> Self {
        Self { shape: goal.shape(), homes: goal.cells_by_tile() }
    }
}

impl Heuristic for Gaschnig {
    /// Nothing is carried from move to move. To update the value, write `step` as well.
    type Memo = ();

    /// The exact distance in a puzzle with more moves is consistent.
    const PROPERTIES: Properties = Properties::CONSISTENT;

    fn start<S: State>(&self, state: &S) -> Estimate<()> {
        let mut seen = [false; Shape::MAX_CELLS];
        let mut jumps = 0;
        for first in self.shape.cells() {
            let (mut cell, mut length, mut has_blank) = (first, 0, false);
            while !std::mem::replace(&mut seen[cell.index()], true) {
                let tile = state.tile(cell);
                has_blank |= tile == Tile::BLANK;
                length += 1;
                cell = self.homes[tile.index()];
            }
            // Each tile of a cycle jumps once, after one more jump to let the blank in.
            if length > 1 {
                jumps += if has_blank { length - 1 } else { length + 1 };
            }
        }
        jumps.into()
    }

    /// With this, `bae-star` and `mm` can use it too.
    fn towards(&self, target: &Board) -> Option<Self> {
        Some(Self::new(target))
    }
}
