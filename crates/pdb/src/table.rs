//! The entries of one pattern, in memory.

use std::fmt;

use bytemuck::Zeroable;
use npuz_core::{Budget, Stop};
use npuz_store::Buffer;
use rayon::prelude::*;

/// A byte for each number of the pattern's numbering. Numbers that no solvable board has hold 0.
pub struct Table(Buffer<u8>);

impl Table {
    pub fn zeroed(entries: usize) -> Result<Self, Stop> {
        zeroed(entries).map(Self)
    }

    #[inline]
    pub fn entries(&self) -> &[u8] {
        &self.0
    }

    pub fn entries_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    pub fn largest_entry(&self) -> u8 {
        let largest = |entries: &[u8]| entries.iter().fold(0, |largest, &entry| entry.max(largest));
        self.entries().par_chunks(1 << 20).map(largest).max().unwrap_or(0)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({} entries)", self.entries().len())
    }
}

/// A buffer that is charged to no run, as limits leave heuristic tables aside.
pub fn zeroed<T: Copy + Zeroable>(len: usize) -> Result<Buffer<T>, Stop> {
    Buffer::zeroed(len, &Budget::new(None))
}
