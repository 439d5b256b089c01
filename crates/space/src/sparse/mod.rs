//! Layers as sorted lists, one for each cell of the blank: a frontier search for boards of any size.

mod key;
mod list;

use npuz_core::{Board, Budget, Stop};
use rayon::prelude::*;

use self::key::Key;
use self::list::{List, Reader};
use crate::layout::Layout;

/// The bytes of keys that are compressed together, which the first-level cache holds.
const BLOCK_BYTES: usize = 16 * 1024;
/// A smaller layer is expanded on the calling thread.
const PARALLEL_STATES: u64 = 10_000;

/// The last two layers of a search, whatever its keys are.
pub trait Frontier: Send {
    /// Makes the next layer, and counts it.
    fn advance(&mut self) -> Result<u64, Stop>;

    /// Counts the next layer without keeping it, which saves over half the memory.
    fn count_next(&self) -> Result<u64, Stop>;

    /// The tiles of each board in the last layer, one board after another in no order.
    fn boards(&self) -> Vec<u8>;
}

/// Begins at distance 0.
pub fn frontier(goal: &Board, budget: &Budget) -> Result<Box<dyn Frontier>, Stop> {
    fn boxed<K: Key>(goal: &Board, budget: &Budget) -> Result<Box<dyn Frontier>, Stop> {
        Ok(Box::new(Lists::<K>::new(goal, budget)?))
    }
    match goal.shape().area() - 1 {
        tiles if tiles <= u64::MAX_TILES => boxed::<u64>(goal, budget),
        tiles if tiles <= u128::MAX_TILES => boxed::<u128>(goal, budget),
        ..=64 => boxed::<[u8; 64]>(goal, budget),
        _ => boxed::<[u8; 255]>(goal, budget),
    }
}

struct Lists<K> {
    layout: Layout,
    budget: Budget,
    before_last: Vec<List<K>>,
    last: Vec<List<K>>,
    last_states: u64,
}

impl<K: Key> Lists<K> {
    fn new(goal: &Board, budget: &Budget) -> Result<Self, Stop> {
        let layout = Layout::new(goal.shape());
        let empty = || (0..layout.cells()).map(|_| List::new(budget)).collect::<Vec<_>>();
        let (before_last, mut last) = (empty(), empty());
        let (blank, order) = layout.split(goal);
        last[blank].append(&[K::new(&order)])?;
        Ok(Self { layout, budget: budget.clone(), before_last, last, last_states: 1 })
    }

    /// The fewest cells of the blank that are worth a thread.
    fn cells_per_task(&self) -> usize {
        if self.last_states < PARALLEL_STATES { self.layout.cells() } else { 1 }
    }

    /// Hands `keep` the new states with the blank in `cell`, in sorted blocks, and counts them.
    fn merge(
        &self,
        cell: usize,
        old: &List<K>,
        mut keep: impl FnMut(&[K]) -> Result<(), Stop>,
    ) -> Result<u64, Stop> {
        let tiles = self.layout.tiles();
        let sources = self.layout.entries(cell).filter(|&(from, _)| !self.last[from].is_empty());
        let mut sources =
            sources.map(|(from, turn)| self.last[from].reader(turn, tiles)).peekable();
        if sources.peek().is_none() {
            return Ok(0);
        }
        let nothing = List::new(&self.budget);
        let mut readers: [Reader<K>; 5] = std::array::from_fn(|number| match number {
            0 => old.reader(None, tiles),
            _ => sources.next().unwrap_or_else(|| nothing.reader(None, tiles)),
        });
        let mut block = vec![K::END; BLOCK_BYTES / size_of::<K>()];
        let (mut read, mut filled, mut states) = ([0; 5], 0, 0);
        loop {
            for (reader, read) in readers.iter_mut().zip(&mut read) {
                if *read == reader.batch().len() {
                    reader.refill()?;
                    *read = 0;
                }
            }
            let batches = readers.each_ref().map(Reader::batch);
            let ended = merge_batches(batches, &mut read, &mut block, &mut filled);
            if ended || filled == block.len() {
                keep(&block[..filled])?;
                states += std::mem::take(&mut filled) as u64;
            }
            if ended {
                return Ok(states);
            }
        }
    }
}

/// Moves to `block` each key that is not in the first batch, until a batch is used up or the block
/// is full. Tells whether all lists have ended. No branch depends on which list is ahead.
#[inline]
fn merge_batches<K: Key>(
    batches: [&[K]; 5],
    read: &mut [usize; 5],
    block: &mut [K],
    filled: &mut usize,
) -> bool {
    while *filled < block.len() && (0..5).all(|list| read[list] < batches[list].len()) {
        let heads: [K; 5] = std::array::from_fn(|list| batches[list][read[list]]);
        let least = heads[0].min(heads[1]).min(heads[2].min(heads[3])).min(heads[4]);
        if least == K::END {
            return true;
        }
        (0..5).for_each(|list| read[list] += usize::from(heads[list] == least));
        block[*filled] = least;
        *filled += usize::from(heads[0] != least);
    }
    false
}

impl<K: Key> Frontier for Lists<K> {
    fn advance(&mut self) -> Result<u64, Stop> {
        let old = std::mem::take(&mut self.before_last).into_par_iter();
        let renew = |(cell, old): (usize, List<K>)| {
            let mut new = List::new(&self.budget);
            Ok((self.merge(cell, &old, |keys| new.append(keys))?, new))
        };
        let cells = old.enumerate().with_min_len(self.cells_per_task()).with_max_len(1);
        let (states, new): (Vec<u64>, _) = cells.map(renew).collect::<Result<_, Stop>>()?;
        self.before_last = std::mem::replace(&mut self.last, new);
        self.last_states = states.iter().sum();
        Ok(self.last_states)
    }

    fn count_next(&self) -> Result<u64, Stop> {
        let old = self.before_last.par_iter();
        let cells = old.enumerate().with_min_len(self.cells_per_task()).with_max_len(1);
        cells.map(|(cell, old)| self.merge(cell, old, |_| Ok(()))).sum()
    }

    fn boards(&self) -> Vec<u8> {
        let (cells, tiles) = (self.layout.cells(), self.layout.tiles());
        let mut boards = vec![0; self.last_states as usize * cells];
        let mut unwritten = boards.chunks_mut(cells);
        for (blank, list) in self.last.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
            let places = self.layout.places(blank);
            for (key, board) in list.keys().zip(&mut unwritten) {
                for (number, &place) in places.iter().enumerate() {
                    board[place] = key.tile(number, tiles) + 1;
                }
            }
        }
        boards
    }
}
