//! A sorted list of keys, compressed, and read back with a move applied.

use std::marker::PhantomData;
use std::slice;

use npuz_core::{Budget, Claim, Stop};

use super::key::{Key, PADDING};
use crate::layout::Turn;

struct Block {
    keys: usize,
    codes: Box<[u8]>,
}

impl Block {
    fn keys<K: Key>(&self) -> impl ExactSizeIterator<Item = K> {
        let (mut key, mut codes) = (K::LEAST, &*self.codes);
        (0..self.keys).map(move |_| {
            key.decode(&mut codes);
            key
        })
    }
}

pub struct List<K> {
    blocks: Vec<Block>,
    bytes: usize,
    claim: Claim,
    keys: PhantomData<K>,
}

impl<K: Key> List<K> {
    pub fn new(budget: &Budget) -> Self {
        Self { blocks: Vec::new(), bytes: 0, claim: budget.empty_claim(), keys: PhantomData }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Appends a block of sorted keys, all greater than those before.
    pub fn append(&mut self, keys: &[K]) -> Result<(), Stop> {
        if keys.is_empty() {
            return Ok(());
        }
        let mut codes = with_room(size_of_val(keys) + PADDING.len())?;
        let mut previous = &K::LEAST;
        for key in keys {
            key.encode(std::mem::replace(&mut previous, key), &mut codes);
        }
        codes.extend(PADDING);
        self.bytes += codes.len() + 2 * size_of::<Block>();
        self.claim.resize(self.bytes)?;
        let mut exact = with_room(codes.len())?;
        exact.extend_from_slice(&codes);
        self.blocks.try_reserve(1).map_err(|_| Stop::MemoryLimit)?;
        self.blocks.push(Block { keys: keys.len(), codes: exact.into() });
        Ok(())
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.blocks.iter().flat_map(Block::keys)
    }

    /// Reads orders of `tiles` as they are after `turn`, sorted again.
    pub fn reader(&self, turn: Option<Turn>, tiles: usize) -> Reader<'_, K> {
        let claim = self.claim.budget().empty_claim();
        Reader { blocks: self.blocks.iter(), turn, tiles, buffer: Vec::new(), ready: 0, claim }
    }
}

pub struct Reader<'a, K> {
    blocks: slice::Iter<'a, Block>,
    turn: Option<Turn>,
    tiles: usize,
    buffer: Vec<K>,
    /// The keys at the front of the buffer that are in their final order.
    ready: usize,
    claim: Claim,
}

impl<K: Key> Reader<'_, K> {
    /// The keys that are ready. The list ends in [`Key::END`].
    #[inline]
    pub fn batch(&self) -> &[K] {
        &self.buffer[..self.ready]
    }

    /// The memory that it holds, which never falls.
    pub fn bytes(&self) -> usize {
        self.buffer.capacity() * size_of::<K>()
    }

    /// Drops the batch, and makes the next.
    ///
    /// A turn leaves the tiles before it alone, so only keys that share those need sorting together.
    pub fn refill(&mut self) -> Result<(), Stop> {
        self.buffer.drain(..std::mem::take(&mut self.ready));
        let tiles = self.tiles;
        let together = |a: &K, b: &K| self.turn.is_some_and(|turn| a.agrees(b, turn.start, tiles));
        while self.ready == 0 {
            let Some(block) = self.blocks.next() else {
                make_room(&mut self.buffer, 1, &mut self.claim)?;
                self.buffer.push(K::END);
                self.ready = self.buffer.len();
                break;
            };
            make_room(&mut self.buffer, block.keys, &mut self.claim)?;
            match self.turn {
                Some(turn) => self.buffer.extend(block.keys().map(|k: K| k.turned(turn, tiles))),
                None => self.buffer.extend(block.keys::<K>()),
            }
            let last = self.buffer[self.buffer.len() - 1];
            self.ready = self.buffer.partition_point(|key| !together(key, &last));
        }
        if self.turn.is_some() {
            self.buffer[..self.ready].chunk_by_mut(together).for_each(<[K]>::sort_unstable);
        }
        Ok(())
    }
}

/// `Vec::with_capacity`, without the abort where the system refuses.
pub fn with_room<T>(items: usize) -> Result<Vec<T>, Stop> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(items).map_err(|_| Stop::MemoryLimit)?;
    Ok(vector)
}

/// Grows by an eighth at a time, since this buffer can be a good part of all the memory.
fn make_room<K>(buffer: &mut Vec<K>, more: usize, claim: &mut Claim) -> Result<(), Stop> {
    if buffer.capacity() - buffer.len() < more {
        let more = more.max(buffer.len() / 8);
        claim.resize((buffer.len() + more) * size_of::<K>())?;
        buffer.try_reserve_exact(more).map_err(|_| Stop::MemoryLimit)?;
    }
    Ok(())
}
