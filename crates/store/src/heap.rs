//! A heap whose equal ranks leave in the order that buckets would give them.

use std::hint::select_unpredictable;

use npuz_core::{Budget, Stop};

use crate::Buffer;
use crate::priority::{End, Rank};

/// Four children halve the levels of a binary heap, and their comparisons overlap.
const CHILDREN: usize = 4;

#[derive(Clone, Copy)]
pub struct Entry<T> {
    pub rank: Rank,
    /// Decides between equal ranks: the number of earlier pushes, inverted if the newest goes first.
    turn: u64,
    pub item: T,
}

impl<T> Entry<T> {
    /// One subtraction of 192 bits, since a branch on each part would be mispredicted.
    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        let (_, borrow) = self.rank.tie.borrowing_sub(other.rank.tie, self.turn < other.turn);
        self.rank.cost.borrowing_sub(other.rank.cost, borrow).1
    }
}

pub struct Heap<T> {
    entries: Buffer<Entry<T>>,
    pushes: u64,
    /// All ones if the newest goes first.
    inversion: u64,
}

impl<T: Copy> Heap<T> {
    pub fn new(end: End, budget: &Budget) -> Self {
        let inversion = if end == End::Newest { u64::MAX } else { 0 };
        Self { entries: Buffer::new(budget), pushes: 0, inversion }
    }

    /// The first is the lowest, and the others are in no useful order.
    #[inline]
    pub fn entries(&self) -> &[Entry<T>] {
        &self.entries
    }

    pub fn into_oldest_first(mut self) -> Buffer<Entry<T>> {
        self.entries.sort_unstable_by_key(|entry| entry.turn ^ self.inversion);
        self.entries
    }

    #[inline]
    pub fn push(&mut self, rank: Rank, item: T) -> Result<(), Stop> {
        let entry = Entry { rank, turn: self.pushes ^ self.inversion, item };
        self.pushes += 1;
        let hole = self.entries.len();
        self.entries.push(entry)?;
        lift(&mut self.entries, hole, entry);
        Ok(())
    }

    /// The last entry nearly always belongs at the bottom again. So the hole sinks all the way
    /// without a look at it, and it rises from there.
    #[inline]
    pub fn pop(&mut self) -> Option<(Rank, T)> {
        let (first, last) = (*self.entries.first()?, *self.entries.last()?);
        let entries = &mut self.entries[..];
        let mut hole = 0;
        let lower = |entries: &[Entry<T>], a: usize, b: usize| {
            select_unpredictable(entries[a].precedes(&entries[b]), a, b)
        };
        let len = entries.len() - 1;
        while CHILDREN * hole + CHILDREN < len {
            let left = CHILDREN * hole + 1;
            let children = &entries[left..left + CHILDREN];
            let child = left + lower(children, lower(children, 0, 1), lower(children, 2, 3));
            entries[hole] = entries[child];
            hole = child;
        }
        if let Some(child) = (CHILDREN * hole + 1..len).reduce(|a, b| lower(entries, a, b)) {
            entries[hole] = entries[child];
            hole = child;
        }
        lift(entries, hole, last);
        self.entries.truncate(len);
        Some((first.rank, first.item))
    }
}

/// Puts `entry` into `hole` or above it.
#[inline(always)]
fn lift<T: Copy>(entries: &mut [Entry<T>], mut hole: usize, entry: Entry<T>) {
    while hole > 0 && entry.precedes(&entries[(hole - 1) / CHILDREN]) {
        entries[hole] = entries[(hole - 1) / CHILDREN];
        hole = (hole - 1) / CHILDREN;
    }
    entries[hole] = entry;
}
