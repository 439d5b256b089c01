//! The open list of any graph: a heap or buckets, whichever suits the ranks that it holds.

use std::collections::HashSet;
use std::mem;

use npuz_core::{Budget, Stop};

use crate::Buckets;
use crate::heap::Heap;
use crate::priority::{End, Rank};

/// A heap is considered for buckets each time that it doubles, between these lengths.
const FIRST_REVIEW: usize = 1 << 10;
const LAST_REVIEW: usize = 1 << 20;
/// Buckets pay from this many items for each rank, on average.
const CROWDED: usize = 16;
/// Below this many their half-empty chunks waste too much.
const SPARSE: usize = 4;
/// So few buckets cost little, however empty they are.
const FEW_BUCKETS: usize = 1 << 10;

#[allow(clippy::large_enum_variant, reason = "a search has few, and a box would cost every push")]
enum Queue<T> {
    Heap(Heap<T>),
    Buckets(Buckets<T>),
}

/// A priority queue for any costs. The lowest [`Rank`] leaves first, and of equal ranks the oldest
/// or the newest.
///
/// It begins as a heap and turns into [`Buckets`] if many items share each rank, as they do under
/// small whole costs. That changes its speed and size, and never the order.
pub struct Open<T> {
    queue: Queue<T>,
    end: End,
    len: usize,
    next_review: usize,
    budget: Budget,
}

impl<T: Copy> Open<T> {
    /// An empty list that is charged to `budget`, and whose equal ranks leave from `end`.
    pub fn new(end: End, budget: &Budget) -> Self {
        let queue = Queue::Heap(Heap::new(end, budget));
        Self { queue, end, len: 0, next_review: FIRST_REVIEW, budget: budget.clone() }
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The rank that comes first, unless the list is empty.
    #[inline]
    pub fn lowest(&self) -> Option<Rank> {
        match &self.queue {
            Queue::Heap(heap) => heap.entries().first().map(|entry| entry.rank),
            Queue::Buckets(buckets) => buckets.lowest_rank(),
        }
    }

    /// Adds an item. After an error the list must not be used again.
    #[inline(always)]
    pub fn push(&mut self, rank: Rank, item: T) -> Result<(), Stop> {
        self.len += 1;
        let is_due = match &mut self.queue {
            Queue::Heap(heap) => {
                heap.push(rank, item)?;
                self.len == self.next_review
            }
            Queue::Buckets(buckets) => {
                buckets.push_ranked(rank, item)?;
                buckets.bucket_count() > FEW_BUCKETS.max(self.len / SPARSE)
            }
        };
        if is_due { self.review() } else { Ok(()) }
    }

    /// Removes the first item.
    #[inline]
    pub fn pop(&mut self) -> Option<(Rank, T)> {
        self.len = self.len.checked_sub(1)?;
        match &mut self.queue {
            Queue::Heap(heap) => heap.pop(),
            Queue::Buckets(buckets) => buckets.pop_ranked(self.end),
        }
    }

    /// Replaces the contents of `batch` with up to `most` items of the lowest rank, in the order in
    /// which they leave, and returns that rank.
    #[inline]
    pub fn take(&mut self, most: usize, batch: &mut Vec<T>) -> Option<Rank> {
        if let Queue::Buckets(buckets) = &mut self.queue {
            let rank = buckets.take_ranked(self.end, most, batch);
            self.len -= batch.len();
            return rank;
        }
        batch.clear();
        let rank = self.lowest()?;
        while batch.len() < most && self.lowest() == Some(rank) {
            batch.extend(self.pop().map(|(_, item)| item));
        }
        Some(rank)
    }

    /// Moves the items out of buckets that have grown sparse, or out of a heap that is crowded.
    #[cold]
    fn review(&mut self) -> Result<(), Stop> {
        self.next_review = if self.len < LAST_REVIEW { 2 * self.len.max(FIRST_REVIEW) } else { 0 };
        if matches!(&self.queue, Queue::Heap(heap) if !is_crowded(heap)) {
            return Ok(());
        }
        let mut heap = Heap::new(self.end, &self.budget);
        let mut buckets = Buckets::new(&self.budget);
        self.queue = match &mut self.queue {
            Queue::Heap(crowded) => {
                for entry in mem::replace(crowded, heap).into_oldest_first().iter() {
                    buckets.push_ranked(entry.rank, entry.item)?;
                }
                Queue::Buckets(buckets)
            }
            Queue::Buckets(sparse) => {
                while let Some((rank, item)) = sparse.pop_ranked(End::Oldest) {
                    heap.push(rank, item)?;
                }
                Queue::Heap(heap)
            }
        };
        Ok(())
    }
}

fn is_crowded<T: Copy>(heap: &Heap<T>) -> bool {
    let (mut ranks, most) = (HashSet::new(), heap.entries().len() / CROWDED);
    heap.entries().iter().all(|entry| !ranks.insert(entry.rank) || ranks.len() <= most)
}
