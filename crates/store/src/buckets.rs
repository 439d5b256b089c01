//! The open list: a queue with one bucket for each priority.

use npuz_core::{Budget, Stop};

use crate::Buffer;
use crate::chains::{CHUNK, Chains};

/// An item's place in a queue: the lowest `cost` comes first, and among those the lowest `tie`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    /// What the search minimises, such as f.
    pub cost: u64,
    /// What decides between equal costs.
    pub tie: u32,
}

/// Which items of a bucket leave first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// First in, first out.
    Oldest,
    /// Last in, first out.
    Newest,
}

/// A priority queue for many items with few distinct priorities, at constant time per item.
pub struct Buckets<T> {
    pool: Buffer<T>,
    chains: Chains,
}

impl<T: Copy> Buckets<T> {
    /// An empty queue that is charged to `budget`.
    pub fn new(budget: &Budget) -> Self {
        Self { pool: Buffer::new(budget), chains: Chains::new(budget) }
    }

    /// The priority that comes first, unless the queue is empty.
    #[inline]
    pub fn lowest(&self) -> Option<Priority> {
        self.chains.sizes().next().map(|(priority, _)| priority)
    }

    /// Each priority that has items, in order, with their number.
    pub fn sizes(&self) -> impl Iterator<Item = (Priority, usize)> {
        self.chains.sizes()
    }

    /// Adds an item. After an error the queue must not be used again.
    #[inline(always)]
    pub fn push(&mut self, priority: Priority, item: T) -> Result<(), Stop> {
        let place = self.chains.add(priority)?;
        match self.pool.get_mut(place) {
            Some(slot) => *slot = item,
            None => self.pool.resize(place + CHUNK, item)?,
        }
        Ok(())
    }

    /// Removes one item of the lowest priority.
    pub fn pop(&mut self, end: End) -> Option<(Priority, T)> {
        let mut place = 0;
        let priority = self.chains.remove(end, 1, &mut |places| place = places.start)?;
        Some((priority, self.pool[place]))
    }

    /// Replaces the contents of `batch` with up to `most` items of the lowest priority, in the
    /// order in which they leave, and returns that priority.
    pub fn take(&mut self, end: End, most: usize, batch: &mut Vec<T>) -> Option<Priority> {
        batch.clear();
        self.chains.remove(end, most, &mut |places| match end {
            End::Oldest => batch.extend_from_slice(&self.pool[places]),
            End::Newest => batch.extend(self.pool[places].iter().rev()),
        })
    }
}
