//! Counting a tree in batches: for Manhattan distance with or without a cost for each tile, and for
//! linear conflict and walking distance, which also change by one with every move.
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
//!
//! `stacks.rs` chooses the batches. `planes.rs` expands them on up to 16 cells, with the processor's
//! `../lanes/` and the heuristic's `prices.rs`. `portable.rs` does for Manhattan distance on up to 25.

mod planes;
mod portable;
mod prices;
mod rules;
mod stacks;
#[cfg(test)]
mod tests;

use npuz_core::Kernel;
use npuz_core::graph::Cost;

use self::planes::Planes;
use self::portable::Words;
use self::prices::{Conflict, Even, Uneven, Walking};
use self::rules::Guide;
pub use self::rules::Rules;
pub use self::stacks::{MOST_CELLS, SlackCounter};
use self::stacks::{MOST_PACKED_SLACK, Stack, Stacks};
use super::lanes::{self, Lanes, OneLane};

/// The choice of a kernel for some rules.
pub struct Plan {
    pub rules: Rules,
    pub kernel: Kernel,
}

impl Plan {
    /// The fastest kernel up to `wanted`, if any serves. The board has at most [`MOST_CELLS`].
    pub fn new(rules: Rules, wanted: Kernel) -> Option<Self> {
        // A lane of 32 bits then holds the slack for over a hundred of the dearest moves.
        let fits_lanes = rules.goal.shape().area() <= 16 && rules.dearest() < 1 << 24;
        match (fits_lanes, &rules.guide) {
            (true, _) => Some(Self { rules, kernel: wanted }),
            (false, Guide::PerTile) => Some(Self { rules, kernel: Kernel::Portable }),
            (false, _) => None,
        }
    }

    fn is_apart(&self) -> bool {
        self.rules.dearest() > 1
    }

    /// The most by which the f of a node on the stacks can lie below the bound.
    pub fn most_room(&self) -> Cost {
        let slack = match (self.is_apart(), self.kernel) {
            (false, _) => MOST_PACKED_SLACK,
            (true, Kernel::Portable) => i64::MAX as u64,
            (true, _) => i32::MAX as u64,
        };
        slack.saturating_mul(self.rules.step)
    }

    pub fn counter(&self) -> Box<dyn SlackCounter> {
        #[cfg(target_arch = "x86_64")]
        match (self.kernel, lanes::Avx2::detect(), lanes::Avx512::detect()) {
            (Kernel::Avx2, Some(lanes), _) => return self.in_planes(lanes),
            (Kernel::Avx512, _, Some(lanes)) => return self.in_planes(lanes),
            _ => {}
        }
        match (&self.rules.guide, self.is_apart()) {
            (Guide::PerTile, true) => self.in_words::<true>(),
            (Guide::PerTile, false) => self.in_words::<false>(),
            _ => self.in_planes(OneLane),
        }
    }

    fn in_planes<L: Lanes>(&self, lanes: L) -> Box<dyn SlackCounter> {
        match self.rules.guide {
            Guide::PerTile if self.is_apart() => self.stacks(Planes::<L, Uneven, 3>::new(lanes)),
            Guide::PerTile => self.stacks(Planes::<L, Even, 2>::new(lanes)),
            Guide::Conflicts(_) => self.stacks(Planes::<L, Conflict, 2>::new(lanes)),
            Guide::Walks(_) => self.stacks(Planes::<L, Walking, 4>::new(lanes)),
        }
    }

    fn in_words<const APART: bool>(&self) -> Box<dyn SlackCounter> {
        match self.rules.goal.shape().area() {
            ..=16 => self.stacks(Words::<u64, APART>::default()),
            _ => self.stacks(Words::<u128, APART>::default()),
        }
    }

    fn stacks(&self, empty: impl Stack + 'static) -> Box<dyn SlackCounter> {
        Box::new(Stacks::new(&self.rules, &empty))
    }
}
