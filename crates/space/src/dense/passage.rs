//! One move of the blank, made on a whole chunk of states at once.

use super::numbering::{Numbering, Order, WORD_RANKS, WORD_TILES};
use super::numbering::{bit_of, factorial, ones, rank_of, unrank};
use crate::layout::Turn;

/// A turn changes only the digits of the rank that belong to its own tiles, so a small table has it.
pub enum Passage {
    /// A sideways move: every state keeps its bit.
    Straight,
    /// A turn among the tiles that choose the word, which moves runs of whole words.
    Words {
        run: usize,
        /// Where each run of a group comes from.
        sources: Vec<usize>,
    },
    /// A turn that reaches the last five tiles, which moves single bits within a chunk.
    Bits {
        /// Where each bit goes, if the chunk's own tiles are in even order, and if in odd.
        targets: [Vec<[u32; 64]>; 2],
    },
}

impl Passage {
    /// `endings` is every order of a chunk's own tiles, by rank, and whether it is odd.
    pub fn new(numbering: &Numbering, turn: Option<Turn>, endings: &[(Order, bool)]) -> Self {
        let tiles = numbering.layout.tiles();
        match turn {
            None => Self::Straight,
            Some(turn) if turn.end + WORD_TILES <= tiles => {
                let (from_start, ranks) = (tiles - turn.start, factorial(tiles - turn.end));
                let source = |run| {
                    let (mut order, _) = unrank(run * ranks, from_start);
                    turn.after(turn.start).reversed().apply(&mut order);
                    (rank_of(&order[..from_start]) / ranks) as usize
                };
                let sources = (0..factorial(from_start) / ranks).map(source).collect();
                Self::Words { run: (ranks / WORD_RANKS) as usize, sources }
            }
            Some(turn) => {
                let own = numbering.chunk_tiles();
                let mut targets = [(); 2].map(|()| vec![[0; 64]; numbering.chunk_words()]);
                for (rank, &(mut order, is_odd)) in (0..).zip(endings) {
                    turn.after(tiles - own).apply(&mut order);
                    let (from, to) = (bit_of(rank), bit_of(rank_of(&order[..own])));
                    targets[usize::from(is_odd)][from / 64][from % 64] = to as u32;
                }
                Self::Bits { targets }
            }
        }
    }

    /// Adds to `chunk`, which begins at word `start`, the states of `source` that the move takes
    /// there. `is_odd` is the parity of the chunk's own tiles in `source`.
    #[inline]
    pub fn pull(&self, source: &[u64], start: usize, is_odd: bool, chunk: &mut [u64]) {
        match self {
            Self::Straight => unite(chunk, &source[start..]),
            Self::Words { run, sources } => {
                let (mut place, offset) = (start / run % sources.len(), start % run);
                let mut group = start - place * run;
                debug_assert!(offset == 0 || chunk.len() < *run);
                for piece in chunk.chunks_mut(*run) {
                    unite(piece, &source[group + sources[place] * run..]);
                    place += 1;
                    if place == sources.len() {
                        (group, place) = (group + place * run, 0);
                    }
                }
            }
            Self::Bits { targets } => {
                for (&word, targets) in source[start..].iter().zip(&targets[usize::from(is_odd)]) {
                    for target in ones(word).map(|bit| targets[bit] as usize) {
                        chunk[target / 64] |= 1 << (target % 64);
                    }
                }
            }
        }
    }
}

#[inline]
pub fn unite(into: &mut [u64], from: &[u64]) {
    into.iter_mut().zip(from).for_each(|(into, from)| *into |= from);
}
