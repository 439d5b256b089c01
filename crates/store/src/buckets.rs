//! The open list: a queue with one bucket for each priority.

use std::collections::BTreeMap;
use std::ops::Range;

use npuz_core::{Budget, Stop};

use crate::Buffer;

/// Items per chunk. Buckets share one pool of chunks, so what one gives up serves the next.
const CHUNK: usize = 64;
/// The number of buckets that are found without a search of the map.
const RECENT: usize = 64;

/// An item's place in a queue: the lowest `cost` comes first, and among those the lowest `tie`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    /// What the search minimises, such as f.
    pub cost: u64,
    /// What decides between equal costs.
    pub tie: u32,
}

impl Priority {
    #[inline]
    fn recent_slot(self) -> usize {
        // The children of one bucket differ a little in each part, and should not collide.
        (self.cost as usize).wrapping_mul(7).wrapping_add(self.tie as usize) % RECENT
    }
}

/// Which items of a bucket leave first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// First in, first out.
    Oldest,
    /// Last in, first out.
    Newest,
}

/// A chain of chunks. Only the first and last may be partly used, and none is empty.
#[derive(Clone, Copy, Default)]
struct Bucket {
    /// The place of the oldest item in the pool.
    oldest: usize,
    /// One past the place of the newest item.
    end: usize,
    len: usize,
}

#[derive(Clone, Copy, Default)]
struct Links {
    older: usize,
    newer: usize,
}

/// A priority queue for many items with few distinct priorities, at constant time per item.
pub struct Buckets<T> {
    pool: Buffer<T>,
    /// By chunk. Free chunks are chained through `older`.
    links: Buffer<Links>,
    free_chunks: usize,
    first_free: usize,
    buckets: Vec<Bucket>,
    unused_buckets: Vec<usize>,
    by_priority: BTreeMap<Priority, usize>,
    recent: [Option<(Priority, usize)>; RECENT],
}

impl<T: Copy> Buckets<T> {
    /// An empty queue that is charged to `budget`.
    pub fn new(budget: &Budget) -> Self {
        Self {
            pool: Buffer::new(budget),
            links: Buffer::new(budget),
            free_chunks: 0,
            first_free: 0,
            buckets: Vec::new(),
            unused_buckets: Vec::new(),
            by_priority: BTreeMap::new(),
            recent: [None; RECENT],
        }
    }

    /// The priority that comes first, unless the queue is empty.
    #[inline]
    pub fn lowest(&self) -> Option<Priority> {
        self.by_priority.first_key_value().map(|(&priority, _)| priority)
    }

    /// Each priority that has items, in order, with their number.
    pub fn sizes(&self) -> impl Iterator<Item = (Priority, usize)> {
        self.by_priority.iter().map(|(&priority, &bucket)| (priority, self.buckets[bucket].len))
    }

    /// Adds an item.
    #[inline(always)]
    pub fn push(&mut self, priority: Priority, item: T) -> Result<(), Stop> {
        let index = match self.recent[priority.recent_slot()] {
            Some((known, index)) if known == priority && self.buckets[index].end % CHUNK != 0 => {
                index
            }
            _ => self.bucket_with_room(priority, item)?,
        };
        let bucket = &mut self.buckets[index];
        self.pool[bucket.end] = item;
        bucket.end += 1;
        bucket.len += 1;
        Ok(())
    }

    #[inline(never)]
    fn bucket_with_room(&mut self, priority: Priority, filler: T) -> Result<usize, Stop> {
        let recent = self.recent[priority.recent_slot()].filter(|&(known, _)| known == priority);
        let known =
            recent.map(|(_, index)| index).or_else(|| self.by_priority.get(&priority).copied());
        let index = match known {
            Some(index) if self.buckets[index].end % CHUNK != 0 => index,
            Some(index) => {
                let (full, chunk) = (self.buckets[index].end / CHUNK - 1, self.new_chunk(filler)?);
                self.links[full].newer = chunk;
                self.links[chunk].older = full;
                self.buckets[index].end = chunk * CHUNK;
                index
            }
            None => {
                let start = self.new_chunk(filler)? * CHUNK;
                let index = self.unused_buckets.pop().unwrap_or_else(|| {
                    self.buckets.push(Bucket::default());
                    self.buckets.len() - 1
                });
                self.buckets[index] = Bucket { oldest: start, end: start, len: 0 };
                self.by_priority.insert(priority, index);
                index
            }
        };
        self.recent[priority.recent_slot()] = Some((priority, index));
        Ok(index)
    }

    fn new_chunk(&mut self, filler: T) -> Result<usize, Stop> {
        if self.free_chunks > 0 {
            let chunk = self.first_free;
            self.first_free = self.links[chunk].older;
            self.free_chunks -= 1;
            return Ok(chunk);
        }
        let chunk = self.links.len();
        self.pool.resize((chunk + 1) * CHUNK, filler)?;
        self.links.push(Links::default())?;
        Ok(chunk)
    }

    /// Frees a chunk, and returns what its links were.
    fn free_chunk(&mut self, chunk: usize) -> Links {
        let links = self.links[chunk];
        self.links[chunk].older = self.first_free;
        self.first_free = chunk;
        self.free_chunks += 1;
        links
    }

    /// Removes one item of the lowest priority.
    pub fn pop(&mut self, end: End) -> Option<(Priority, T)> {
        let mut item = None;
        let priority = self.remove(end, 1, |items| item = items.first().copied())?;
        Some((priority, item?))
    }

    /// Replaces the contents of `batch` with up to `most` items of the lowest priority, in the
    /// order in which they leave, and returns that priority.
    pub fn take(&mut self, end: End, most: usize, batch: &mut Vec<T>) -> Option<Priority> {
        batch.clear();
        self.remove(end, most, |items| match end {
            End::Oldest => batch.extend_from_slice(items),
            End::Newest => batch.extend(items.iter().rev()),
        })
    }

    /// Hands `receive` the items of one chunk at a time.
    fn remove(&mut self, end: End, most: usize, mut receive: impl FnMut(&[T])) -> Option<Priority> {
        let (&priority, &index) = self.by_priority.first_key_value()?;
        let mut bucket = self.buckets[index];
        let mut wanted = bucket.len.min(most);
        while wanted > 0 {
            let places = match end {
                End::Oldest => self.remove_oldest(&mut bucket, wanted),
                End::Newest => self.remove_newest(&mut bucket, wanted),
            };
            wanted -= places.len();
            receive(&self.pool[places]);
        }
        self.buckets[index] = bucket;
        if bucket.len == 0 {
            self.by_priority.pop_first();
            self.unused_buckets.push(index);
            self.recent[priority.recent_slot()] = None;
        }
        Some(priority)
    }

    fn remove_oldest(&mut self, bucket: &mut Bucket, wanted: usize) -> Range<usize> {
        let chunk = bucket.oldest / CHUNK;
        let places = bucket.oldest..(bucket.oldest + wanted).min((chunk + 1) * CHUNK);
        bucket.oldest = places.end;
        bucket.len -= places.len();
        if bucket.len == 0 || bucket.oldest % CHUNK == 0 {
            bucket.oldest = self.free_chunk(chunk).newer * CHUNK;
        }
        places
    }

    fn remove_newest(&mut self, bucket: &mut Bucket, wanted: usize) -> Range<usize> {
        let chunk = (bucket.end - 1) / CHUNK;
        let places = bucket.end.saturating_sub(wanted).max(chunk * CHUNK)..bucket.end;
        bucket.end = places.start;
        bucket.len -= places.len();
        if bucket.len == 0 || bucket.end % CHUNK == 0 {
            bucket.end = (self.free_chunk(chunk).older + 1) * CHUNK;
        }
        places
    }
}
