//! Where the items of each bucket lie.
//!
//! A vector for each bucket would waste memory: those of low f empty as those of high f fill, and
//! neither could use the other's room. So all buckets share one array, the pool, which is cut into
//! chunks of 64 places. A bucket is a doubly linked list of chunks, and grows or shrinks at either
//! end. Here are two buckets, with chunks of 4:
//!
//! ```text
//! chunk        0         1         2         3
//! pool     [. . a b] [x y . .] [c d e f] [g . . .]
//!
//! f = 40:  a b c d e f g    chunks 0, 2, 3
//! f = 42:  x y              chunk 1
//! ```
//!
//! Once `a` and `b` have left, chunk 0 serves whichever bucket grows next. This file deals only in
//! places and never sees an item, so it is compiled once for all types of item.

use std::collections::BTreeMap;
use std::ops::Range;

use npuz_core::{Budget, Stop};

use crate::Buffer;
use crate::priority::{End, Rank};

/// Items per chunk. Buckets share one pool of chunks, so what one gives up serves the next.
pub const CHUNK: usize = 64;
/// The cache of buckets has at least this many slots, and this many for each bucket.
const FEWEST_SLOTS: usize = 64;
const SLOTS_PER_BUCKET: usize = 4;

/// A list of chunks. Only the first and last may be partly used, and none is empty.
#[derive(Clone, Copy, Default)]
struct Bucket {
    /// The place of the oldest item in the pool.
    oldest: usize,
    /// One past the place of the newest item.
    end: usize,
    len: usize,
}

impl Bucket {
    /// Whether its last chunk takes another item.
    #[inline]
    fn has_room(&self) -> bool {
        !self.end.is_multiple_of(CHUNK)
    }
}

#[derive(Clone, Copy, Default)]
struct Links {
    older: u32,
    newer: u32,
}

pub struct BucketLayout {
    /// By chunk. Free chunks are chained through `older`.
    links: Buffer<Links>,
    free_chunks: usize,
    first_free: usize,
    buckets: Vec<Bucket>,
    unused_buckets: Vec<usize>,
    by_priority: BTreeMap<Rank, usize>,
    /// The first entry of that map.
    lowest: Option<(Rank, usize)>,
    /// Most of the others, by a hash of their rank. Its length is a power of two.
    cache: Vec<Option<(Rank, usize)>>,
}

impl BucketLayout {
    pub fn new(budget: &Budget) -> Self {
        Self {
            links: Buffer::new(budget),
            free_chunks: 0,
            first_free: 0,
            buckets: Vec::new(),
            unused_buckets: Vec::new(),
            by_priority: BTreeMap::new(),
            lowest: None,
            cache: vec![None; FEWEST_SLOTS],
        }
    }

    #[inline]
    pub fn sizes(&self) -> impl Iterator<Item = (Rank, usize)> {
        self.by_priority.iter().map(|(&priority, &bucket)| (priority, self.buckets[bucket].len))
    }

    /// The lowest rank, and the place of the item that leaves it first from `end`.
    #[inline]
    pub fn first(&self, end: End) -> Option<(Rank, usize)> {
        let (rank, bucket) = self.lowest.map(|(rank, index)| (rank, &self.buckets[index]))?;
        Some((rank, if end == End::Oldest { bucket.oldest } else { bucket.end - 1 }))
    }

    #[inline]
    pub fn lowest(&self) -> Option<Rank> {
        self.lowest.map(|(rank, _)| rank)
    }

    /// The children of one bucket differ a little in each part of their rank, and should not collide.
    #[inline]
    fn slot(&self, rank: Rank) -> usize {
        rank.cost.wrapping_mul(0x9E37_79C7).wrapping_add(rank.tie) as usize & (self.cache.len() - 1)
    }

    /// How many buckets have items.
    #[inline]
    pub fn bucket_count(&self) -> usize {
        self.by_priority.len()
    }

    /// The place for one more item. A chunk that is new to the pool follows its last.
    #[inline(always)]
    pub fn add(&mut self, priority: Rank) -> Result<usize, Stop> {
        self.add_up_to(priority, 1).map(|places| places.start)
    }

    /// The same for as many of `wanted` items as one chunk takes, which is at least one.
    #[inline(always)]
    pub fn add_up_to(&mut self, priority: Rank, wanted: usize) -> Result<Range<usize>, Stop> {
        let index = match self.cache[self.slot(priority)] {
            Some((known, index)) if known == priority && self.buckets[index].has_room() => index,
            _ => self.bucket_with_room(priority)?,
        };
        let bucket = &mut self.buckets[index];
        let count = wanted.min(CHUNK - bucket.end % CHUNK);
        bucket.end += count;
        bucket.len += count;
        Ok(bucket.end - count..bucket.end)
    }

    fn bucket_with_room(&mut self, priority: Rank) -> Result<usize, Stop> {
        let cached = self.cache[self.slot(priority)].filter(|&(known, _)| known == priority);
        let known =
            cached.map(|(_, index)| index).or_else(|| self.by_priority.get(&priority).copied());
        let index = match known {
            Some(index) if self.buckets[index].has_room() => index,
            Some(index) => {
                let (full, chunk) = (self.buckets[index].end / CHUNK - 1, self.new_chunk()?);
                self.links[full].newer = chunk as u32;
                self.links[chunk].older = full as u32;
                self.buckets[index].end = chunk * CHUNK;
                index
            }
            None => {
                let start = self.new_chunk()? * CHUNK;
                let index = self.unused_buckets.pop().unwrap_or_else(|| {
                    self.buckets.push(Bucket::default());
                    self.buckets.len() - 1
                });
                self.buckets[index] = Bucket { oldest: start, end: start, len: 0 };
                self.by_priority.insert(priority, index);
                if self.lowest.is_none_or(|(lowest, _)| priority < lowest) {
                    self.lowest = Some((priority, index));
                }
                if self.cache.len() < SLOTS_PER_BUCKET * self.buckets.len() {
                    self.cache = vec![None; 2 * self.cache.len()];
                }
                index
            }
        };
        let slot = self.slot(priority);
        self.cache[slot] = Some((priority, index));
        Ok(index)
    }

    fn new_chunk(&mut self) -> Result<usize, Stop> {
        if self.free_chunks > 0 {
            let chunk = self.first_free;
            self.first_free = self.links[chunk].older as usize;
            self.free_chunks -= 1;
            return Ok(chunk);
        }
        let chunk = self.links.len();
        u32::try_from(chunk).map_err(|_| Stop::MemoryLimit)?;
        self.links.push(Links::default())?;
        Ok(chunk)
    }

    /// Frees a chunk, and returns what its links were.
    fn free_chunk(&mut self, chunk: usize) -> Links {
        let links = self.links[chunk];
        self.links[chunk].older = self.first_free as u32;
        self.first_free = chunk;
        self.free_chunks += 1;
        links
    }

    /// Removes the first item, and gives its rank and place.
    #[inline]
    pub fn pop(&mut self, end: End) -> Option<(Rank, usize)> {
        let (first, (_, index)) = (self.first(end)?, self.lowest?);
        let bucket = &mut self.buckets[index];
        if end == End::Newest && bucket.len > 1 && !first.1.is_multiple_of(CHUNK) {
            // Neither the bucket nor the chunk is left empty.
            bucket.end -= 1;
            bucket.len -= 1;
        } else {
            self.remove(end, 1, &mut |_| ());
        }
        Some(first)
    }

    /// Removes up to `most` items of the lowest priority, and hands `receive` their places, a chunk
    /// at a time.
    pub fn remove(
        &mut self,
        end: End,
        most: usize,
        receive: &mut dyn FnMut(Range<usize>),
    ) -> Option<Rank> {
        let (priority, index) = self.lowest?;
        let mut bucket = self.buckets[index];
        let mut wanted = bucket.len.min(most);
        while wanted > 0 {
            let places = match end {
                End::Oldest => self.remove_oldest(&mut bucket, wanted),
                End::Newest => self.remove_newest(&mut bucket, wanted),
            };
            wanted -= places.len();
            receive(places);
        }
        self.buckets[index] = bucket;
        if bucket.len == 0 {
            self.by_priority.pop_first();
            self.unused_buckets.push(index);
            self.lowest = self.by_priority.first_key_value().map(|(&rank, &index)| (rank, index));
            let slot = self.slot(priority);
            self.cache[slot] = None;
        }
        Some(priority)
    }

    fn remove_oldest(&mut self, bucket: &mut Bucket, wanted: usize) -> Range<usize> {
        let chunk = bucket.oldest / CHUNK;
        let places = bucket.oldest..(bucket.oldest + wanted).min((chunk + 1) * CHUNK);
        bucket.oldest = places.end;
        bucket.len -= places.len();
        if bucket.len == 0 || bucket.oldest.is_multiple_of(CHUNK) {
            bucket.oldest = self.free_chunk(chunk).newer as usize * CHUNK;
        }
        places
    }

    fn remove_newest(&mut self, bucket: &mut Bucket, wanted: usize) -> Range<usize> {
        let chunk = (bucket.end - 1) / CHUNK;
        let places = bucket.end.saturating_sub(wanted).max(chunk * CHUNK)..bucket.end;
        bucket.end = places.start;
        bucket.len -= places.len();
        if bucket.len == 0 || bucket.end.is_multiple_of(CHUNK) {
            bucket.end = (self.free_chunk(chunk).older as usize + 1) * CHUNK;
        }
        places
    }
}
