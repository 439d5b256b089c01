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
    claim: Claim,
    keys: PhantomData<K>,
}

impl<K: Key> List<K> {
    pub fn new(budget: &Budget) -> Self {
        Self { blocks: Vec::new(), claim: budget.empty_claim(), keys: PhantomData }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Appends a block of sorted keys, all greater than those before.
    pub fn append(&mut self, keys: &[K]) -> Result<(), Stop> {
        if keys.is_empty() {
            return Ok(());
        }
        let mut codes = Vec::with_capacity(size_of_val(keys) + PADDING.len());
        let mut previous = &K::LEAST;
        for key in keys {
            key.encode(std::mem::replace(&mut previous, key), &mut codes);
        }
        codes.extend(PADDING);
        self.claim.grow(codes.len() + 2 * size_of::<Block>())?;
        self.blocks.push(Block { keys: keys.len(), codes: codes.as_slice().into() });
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

/// Grows by an eighth at a time, since this buffer can be a good part of all the memory.
fn make_room<K>(buffer: &mut Vec<K>, more: usize, claim: &mut Claim) -> Result<(), Stop> {
    if buffer.capacity() - buffer.len() < more {
        let more = more.max(buffer.len() / 8);
        claim.resize((buffer.len() + more) * size_of::<K>())?;
        buffer.try_reserve_exact(more).map_err(|_| Stop::MemoryLimit)?;
    }
    Ok(())
}
