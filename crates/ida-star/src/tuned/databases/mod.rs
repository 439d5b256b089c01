//! Searching a tree in batches, for pattern databases.
//!
//! The heuristic is the largest of some sums: one for each partition, and one for its reflection. A move
//! changes one group of each sum. Three things make the look-ups fast:
//!
//! - A node keeps its groups side by side, so that one vector instruction serves all sums (`node.rs`).
//! - All children of a batch are looked up together, in loops without a branch (`expansion.rs`).
//! - Most entries come from a small store of recent ones, and not from the tables (`recent.rs`).
//!
//! `tables.rs` prepares the databases, and `batches.rs` keeps the textbook's order. All is plain Rust,
//! which is compiled once more for AVX2.

mod batches;
mod expansion;
mod node;
mod recent;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use npuz_core::{Cell, Counts, Kernel, Move, Stop, Tile};

use self::batches::Batches;
pub use self::tables::Databases;
use self::tables::MOST_SUMS;
use super::chunks::{ChunkMeter, Unsettled};
use super::lanes::{Lanes, OneLane};
use super::trail::Trail;
use crate::pruning::History;

/// The top of a subtree, but for its board.
#[derive(Clone, Copy)]
pub struct Root {
    pub blank: Cell,
    pub last_move: Option<Move>,
    /// If the search prunes duplicates.
    pub history: History,
    /// The bound less its g.
    pub room: i16,
    pub trail: Trail,
    /// What has been counted of the nodes that the textbook reaches after all of this subtree.
    pub ahead: Counts,
}

/// The nodes of one thread.
pub trait DatabaseSearch: Send {
    /// Gets ready for about `expected` expansions.
    fn prepare(&mut self, expected: u64) -> Result<(), Stop>;

    /// Adds a root that the textbook reaches before the others.
    fn push(&mut self, tile: &dyn Fn(Cell) -> Tile, root: Root);

    /// Searches below the roots, and forgets them. The first goal goes to `meter`. Without one, it
    /// returns the least *shortfall*, by which a pruned node's f passed the bound.
    fn search(&mut self, meter: &mut ChunkMeter) -> Result<Option<u16>, Unsettled>;

    fn bytes(&self) -> usize;
}

impl<'a> Databases<'a> {
    /// The kernel that runs where `wanted` is the fastest that may.
    pub fn kernel(wanted: Kernel) -> Kernel {
        wanted.min(Kernel::Avx2)
    }

    pub fn search(self: Arc<Self>, wanted: Kernel) -> Box<dyn DatabaseSearch + 'a> {
        match Self::kernel(wanted) {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 if let Some(lanes) = super::lanes::Avx2::detect() => {
                self.search_with(lanes)
            }
            _ => self.search_with(OneLane),
        }
    }

    /// With the smallest nodes that hold the layers and the sums.
    fn search_with<L: Lanes>(self: Arc<Self>, lanes: L) -> Box<dyn DatabaseSearch + 'a> {
        match (self.layers.len(), self.mixed_sums.len()) {
            (..=2, 0) => Box::new(Batches::<L, 2, 2>::new(self, lanes)),
            (..=4, ..=4) => Box::new(Batches::<L, 4, 8>::new(self, lanes)),
            (..=8, ..=8) => Box::new(Batches::<L, 8, MOST_SUMS>::new(self, lanes)),
            _ => Box::new(Batches::<L, MOST_SUMS, MOST_SUMS>::new(self, lanes)),
        }
    }
}
