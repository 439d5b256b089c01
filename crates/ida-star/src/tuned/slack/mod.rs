//! Counting a tree in batches, for Manhattan distance with or without a cost for each tile.
//!
//! A move towards the tile's home leaves f as it is, and a move away raises it by twice the tile's
//! cost. So a node needs no g or h, only its *slack*: how much f may still rise within the bound,
//! in *steps* of the greatest common divisor of those rises. A child is pruned if its move needs
//! more slack than there is, and the least such *shortfall* gives the next bound.
//!
//! For example, let tile t cost t, so that a step is 2. A node with f = 100 under a bound of 110
//! has a slack of 5. Moving tile 3 away from home leaves 2. Moving tile 7 away falls short by 2,
//! and so offers 110 + 2·2 = 114 as the next bound.
//!
//! Nodes wait on one stack for each cell of the blank and last move. All nodes of a batch make the
//! same moves, so every shift is the same for the whole loop and nothing branches.
//!
//! Where all tiles cost the same, a move needs a slack of 0 or 1 and every shortfall is 1. The slack
//! then fits in four spare bits of the board. Otherwise it is *apart*, in a plane of its own.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
mod stacks;
#[cfg(test)]
mod tests;

use npuz_core::graph::Cost;
use npuz_core::{Board, Move, Tile, TileCosts};

use self::portable::Words;
pub use self::stacks::SlackCounter;
use self::stacks::{MOST_PACKED_SLACK, Rules, Stack, Stacks};
use crate::kernel::Kernel;

/// The choice of a kernel for one goal, heuristic and set of costs.
pub struct Plan {
    rules: Rules,
    step: Cost,
    is_apart: bool,
    kernel: Kernel,
}

impl Plan {
    /// The fastest kernel up to `wanted`, if any serves. The heuristic counts `moves` for each tile,
    /// which each cost that tile's entry in `costs`.
    pub fn new(goal: &Board, moves: &TileCosts, costs: &[Cost], wanted: Kernel) -> Option<Self> {
        let shape = goal.shape();
        if wanted == Kernel::Plain || shape.area() > stacks::MOST_CELLS {
            return None;
        }
        let changes_by_one = |cell, other| {
            let change =
                |tile| moves.cost(Tile(tile), cell).abs_diff(moves.cost(Tile(tile), other));
            (1..shape.area() as u8).all(|tile| change(tile) == 1)
        };
        let suits = shape.cells().all(|cell| {
            let later = [Move::Right, Move::Down].map(|direction| shape.neighbour(cell, direction));
            later.into_iter().flatten().all(|other| changes_by_one(cell, other))
        });
        let divisor =
            costs[1..].iter().copied().reduce(greatest_common_divisor).filter(|_| suits)?;
        let mut steps: Vec<u64> = costs.iter().map(|cost| cost / divisor).collect();
        steps[0] = 0;
        let dearest = steps.iter().copied().max()?;
        // A lane of 32 bits then holds the slack for over a hundred of the dearest moves.
        let fits_lanes = shape.area() <= 16 && dearest < 1 << 24;
        let kernel = if fits_lanes { wanted } else { Kernel::Portable };
        let rules = Rules { goal: goal.clone(), moves: moves.clone(), steps };
        Some(Self { rules, step: 2 * divisor, is_apart: dearest > 1, kernel })
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// What one step of slack is in f.
    pub fn step(&self) -> Cost {
        self.step
    }

    /// The most by which the f of a node on the stacks can lie below the bound.
    pub fn most_room(&self) -> Cost {
        let slack = match (self.is_apart, self.kernel) {
            (false, _) => MOST_PACKED_SLACK,
            (true, Kernel::Avx2) => i32::MAX as u64,
            (true, _) => i64::MAX as u64,
        };
        slack.saturating_mul(self.step)
    }

    pub fn counter(&self) -> Box<dyn SlackCounter> {
        if self.is_apart { self.counter_with::<true>() } else { self.counter_with::<false>() }
    }

    fn counter_with<const APART: bool>(&self) -> Box<dyn SlackCounter> {
        #[cfg(target_arch = "x86_64")]
        if let (Kernel::Avx2, Some(empty)) = (self.kernel, avx2::Planes::<APART>::detect()) {
            return self.stacks(empty);
        }
        match self.rules.goal.shape().area() {
            ..=16 => self.stacks(Words::<u64, APART>::default()),
            _ => self.stacks(Words::<u128, APART>::default()),
        }
    }

    fn stacks(&self, empty: impl Stack + 'static) -> Box<dyn SlackCounter> {
        Box::new(Stacks::new(&self.rules, empty))
    }
}

fn greatest_common_divisor(a: Cost, b: Cost) -> Cost {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
