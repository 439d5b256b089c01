//! Counting a tree in batches, for pattern databases.
//!
//! The time goes into reading random bytes of large tables. So all children of a batch ask the
//! memory for their entries before any reads its own, and no more entries are read than matter.
//!
//! The heuristic is the largest of some sums: one for each partition, and one for its reflection. A node
//! keeps the *slack* of each, which is the bound less g and that sum, and is pruned if any is negative.
//! A move changes one group of each sum, and the sums are looked up one after another.
//!
//! The least *shortfall* of the pruned nodes gives the next bound. Say that it is 2 so far. A child
//! with a slack of −2 or less is pruned whatever the others, and can only fall short by 2 or more, so
//! its later sums are not looked up. That is about half of all children.
//!
//! `tables.rs` prepares the databases, and `batches.rs` is the loop. It is plain Rust: with AVX-512
//! across the nodes it is no faster, since each look-up still takes instructions of its own.

mod batches;
mod tables;
#[cfg(test)]
mod tests;

use npuz_core::{Cell, Move, Tile};

use self::batches::Batches;
pub use self::tables::Databases;
use self::tables::MOST_SUMS;
use super::chunks::{ChunkMeter, Unsettled};
use crate::pruning::History;

/// How the top of a subtree was reached.
#[derive(Clone, Copy)]
pub struct Root {
    pub blank: Cell,
    pub last_move: Move,
    /// If the search prunes duplicates.
    pub history: History,
}

/// The nodes of one thread.
pub trait DatabaseCounter: Send {
    /// Adds a root whose g is `room` below the bound.
    fn push(&mut self, tile: &dyn Fn(Cell) -> Tile, root: Root, room: u16);

    /// Expands everything within the bound, unless the goal is there, and forgets the roots. Returns
    /// the least shortfall of all that this counter has pruned.
    fn count(&mut self, meter: &mut ChunkMeter) -> Result<Option<u16>, Unsettled>;

    fn bytes(&self) -> usize;
}

impl Databases<'_> {
    /// A counter with the smallest nodes that hold the sums.
    pub fn counter(&self) -> Box<dyn DatabaseCounter + '_> {
        match self.members.len() {
            ..=2 => self.counter_for::<2>(),
            3..=4 => self.counter_for::<4>(),
            5..=8 => self.counter_for::<8>(),
            _ => self.counter_for::<MOST_SUMS>(),
        }
    }

    fn counter_for<const SUMS: usize>(&self) -> Box<dyn DatabaseCounter + '_> {
        if self.sums.groups.iter().any(|lookup| lookup.shut_in_offset > 0) {
            Box::new(Batches::<SUMS, SUMS>::new(self))
        } else {
            Box::new(Batches::<SUMS, 0>::new(self))
        }
    }
}
