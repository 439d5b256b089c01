//! Layers as sorted lists, one for each cell of the blank: a frontier search for boards of any size.
//!
//! The cells' lists are renewed side by side, so the most memory that is held at once depends on
//! the number of threads and on their luck. What fits must depend on neither. So a list for which
//! there was no room beside the others is made again alone, and a layer's [`Needs`] are worked out
//! for one list at a time, in the worst order.

mod key;
mod list;

use npuz_core::{Board, Budget, Stop};
use rayon::prelude::*;

use self::key::Key;
use self::list::{List, Reader, with_room};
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
    fn count_next(self: Box<Self>) -> Result<u64, Stop>;

    /// What the last layer needed.
    fn needs(&self) -> Needs;

    /// The tiles of each board in the last layer, one board after another in no order.
    fn boards(&self) -> Vec<u8>;
}

/// The bytes with which a layer is sure to be made, the two layers before it included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// For [`Frontier::advance`].
    pub to_keep: usize,
    /// For [`Frontier::count_next`].
    pub to_count: usize,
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
    needs: Needs,
}

/// What the merge for one cell of the blank found, and what it took.
#[derive(Clone, Copy, Default)]
struct Merge {
    states: u64,
    /// The buffers of its readers, which are freed when it ends.
    buffer_bytes: usize,
}

impl<K: Key> Lists<K> {
    fn new(goal: &Board, budget: &Budget) -> Result<Self, Stop> {
        let layout = Layout::new(goal.shape());
        let empty = || (0..layout.cells()).map(|_| List::new(budget)).collect::<Vec<_>>();
        let (before_last, mut last) = (empty(), empty());
        let (blank, order) = layout.split(goal);
        last[blank].append(&[K::new(&order)])?;
        let needs = Needs { to_keep: last[blank].bytes(), to_count: last[blank].bytes() };
        Ok(Self { layout, budget: budget.clone(), before_last, last, last_states: 1, needs })
    }

    /// The fewest cells of the blank that are worth a thread.
    fn cells_per_task(&self) -> usize {
        if self.last_states < PARALLEL_STATES { self.layout.cells() } else { 1 }
    }

    /// Calls `renew` with each cell and its list: on all cores, and then alone where that failed.
    fn each_cell(
        &self,
        lists: &mut [List<K>],
        renew: impl Fn(usize, &mut List<K>) -> Result<Merge, Stop> + Sync,
    ) -> Result<Vec<Merge>, Stop> {
        let cells = lists.par_iter_mut().enumerate();
        let cells = cells.with_min_len(self.cells_per_task()).with_max_len(1);
        let tries: Vec<_> = cells.map(|(cell, list)| renew(cell, list)).collect();
        let tries = tries.into_iter().zip(lists).enumerate();
        tries.map(|(cell, (first, list))| first.or_else(|_| renew(cell, list))).collect()
    }

    /// Hands `keep` the new states with the blank in `cell`, in sorted blocks, and counts them.
    fn merge(
        &self,
        cell: usize,
        old: &List<K>,
        mut keep: impl FnMut(&[K]) -> Result<(), Stop>,
    ) -> Result<Merge, Stop> {
        let tiles = self.layout.tiles();
        let sources = self.layout.entries(cell).filter(|&(from, _)| !self.last[from].is_empty());
        let mut sources =
            sources.map(|(from, turn)| self.last[from].reader(turn, tiles)).peekable();
        if sources.peek().is_none() {
            return Ok(Merge::default());
        }
        let nothing = List::new(&self.budget);
        let mut readers: [Reader<K>; 5] = std::array::from_fn(|number| match number {
            0 => old.reader(None, tiles),
            _ => sources.next().unwrap_or_else(|| nothing.reader(None, tiles)),
        });
        let mut block = with_room(BLOCK_BYTES / size_of::<K>())?;
        block.resize(BLOCK_BYTES / size_of::<K>(), K::END);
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
                return Ok(Merge { states, buffer_bytes: readers.iter().map(Reader::bytes).sum() });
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
        let mut lists = std::mem::take(&mut self.before_last);
        let old_bytes: Vec<_> = lists.iter().map(List::bytes).collect();
        let merges = self.each_cell(&mut lists, |cell, list| {
            let mut new = List::new(&self.budget);
            let merge = self.merge(cell, list, |keys| new.append(keys))?;
            *list = new;
            Ok(merge)
        })?;

        // At worst every cell holds the larger of its old and new lists, while the one that is
        // being merged holds the smaller as well, and its buffers.
        let last: usize = self.last.iter().map(List::bytes).sum();
        let (mut larger, mut merging, mut buffers) = (0, 0, 0);
        for ((&old, new), merge) in old_bytes.iter().zip(&lists).zip(&merges) {
            larger += old.max(new.bytes());
            merging = merging.max(old.min(new.bytes()) + merge.buffer_bytes);
            buffers = buffers.max(merge.buffer_bytes);
        }
        let old: usize = old_bytes.iter().sum();
        self.needs = Needs { to_keep: last + larger + merging, to_count: last + old + buffers };

        self.before_last = std::mem::replace(&mut self.last, lists);
        self.last_states = merges.iter().map(|merge| merge.states).sum();
        Ok(self.last_states)
    }

    fn count_next(mut self: Box<Self>) -> Result<u64, Stop> {
        let mut lists = std::mem::take(&mut self.before_last);
        let merges = self.each_cell(&mut lists, |cell, old| self.merge(cell, old, |_| Ok(())))?;
        Ok(merges.iter().map(|merge| merge.states).sum())
    }

    fn needs(&self) -> Needs {
        self.needs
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

#[cfg(test)]
mod tests {
    use npuz_core::NamedGoal;
    use rayon::ThreadPoolBuilder;

    use super::*;

    #[test]
    fn the_needs_are_the_same_and_enough_for_any_number_of_threads() {
        let pools = [1, 16].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build());
        let pools = pools.map(Result::unwrap);
        for (shape, distance) in [("4x4", 17), ("2x9", 23), ("5x5", 14), ("7x7", 12)] {
            let goal = NamedGoal::BlankFirst.board(shape.parse().unwrap());
            let search = |layers, bytes: Option<usize>| {
                let budget = Budget::new(bytes.map(|bytes| bytes as u64));
                let mut frontier = frontier(&goal, &budget).unwrap();
                let layer = |_| (frontier.advance().expect(shape), frontier.needs());
                let layers: Vec<_> = (0..layers).map(layer).collect();
                (layers, frontier, budget.peak() as usize)
            };
            let (layers, _, peak) = pools[0].install(|| search(distance, None));
            let [.., (_, before), (states, needs)] = layers[..] else { unreachable!() };
            assert!(needs.to_keep < peak + peak / 2, "{shape} needs {needs:?} and took {peak}");
            pools[1].install(|| {
                assert_eq!(search(distance, Some(needs.to_keep)).0, layers);
                let (_, frontier, _) =
                    search(distance - 1, Some(needs.to_count.max(before.to_keep)));
                assert_eq!(frontier.count_next(), Ok(states));
            });
        }
    }
}
