//! Layers as one bit for every state.
//!
//! The blank alternates between the two colours of a chessboard, so a bitset for each of its cells
//! holds two layers, and the new layer overwrites the one before the last.

mod numbering;
mod passage;
mod planes;

use npuz_core::{Board, Shape, rank};
use rayon::prelude::*;

use self::numbering::{Numbering, WORD_TILES, factorial, unrank};
use self::passage::Passage;
pub use self::planes::Planes;
use crate::Size;
use crate::layout::Layout;

/// The words in one thread's piece of work. A smaller board never leaves the calling thread.
const TASK_WORDS: usize = 1 << 13;

pub struct Sweep {
    numbering: Numbering,
    /// For each cell of the blank, the cells that it comes from, and how.
    entries: Vec<Vec<(usize, Passage)>>,
    /// Whether the tiles before each chunk's own make its orders odd.
    chunk_is_odd: Vec<bool>,
    /// For each cell of the blank, its states in the last two layers.
    sets: Vec<Vec<u64>>,
    distance: usize,
}

impl Sweep {
    pub fn suits(shape: Shape) -> bool {
        !shape.is_line() && (WORD_TILES + 1..=rank::MAX_CELLS).contains(&shape.area())
    }

    /// The memory of a sweep: 60 states to 8 bytes, and its tables.
    pub fn size(shape: Shape) -> Size {
        Size { ln: Layout::new(shape).ln_states() }.times(8.0 / 60.0 * 1.001)
    }

    /// Begins at distance 0, on a shape that it [suits](Sweep::suits).
    pub fn new(goal: &Board) -> Self {
        let numbering = Numbering::new(goal);
        let (layout, own) = (numbering.layout, numbering.chunk_tiles());
        let endings: Vec<_> = (0..factorial(own)).map(|rank| unrank(rank, own)).collect();
        let passage = |(from, turn)| (from, Passage::new(&numbering, turn, &endings));
        let entries = (0..layout.cells()).map(|cell| layout.entries(cell).map(passage).collect());
        let chunk_ranks = (0..factorial(layout.tiles())).step_by(endings.len());
        let mut sets: Vec<_> = (0..layout.cells()).map(|_| vec![0; numbering.words()]).collect();
        let (blank, bit) = numbering.locate(goal);
        sets[blank][bit / 64] = 1 << (bit % 64);
        Self {
            numbering,
            entries: entries.collect(),
            chunk_is_odd: chunk_ranks.map(|rank| unrank(rank, layout.tiles()).1).collect(),
            sets,
            distance: 0,
        }
    }

    /// Makes the next layer, and counts it.
    pub fn advance(&mut self) -> u64 {
        self.distance += 1;
        let (numbering, mut states) = (self.numbering, 0);
        for blank in numbering.blanks(self.distance) {
            let mut set = std::mem::take(&mut self.sets[blank]);
            states += self.renew(blank, &mut set);
            self.sets[blank] = set;
        }
        states
    }

    /// Replaces the states of `set` with the neighbours of the last layer that are not among them.
    fn renew(&self, blank: usize, set: &mut [u64]) -> u64 {
        let words = self.numbering.chunk_words();
        let sources: Vec<_> = (self.entries[blank].iter())
            .map(|(from, passage)| (&self.sets[*from], self.numbering.is_odd(*from), passage))
            .collect();
        let renew_chunk = |reached: &mut Vec<u64>, (number, chunk): (usize, &mut [u64])| {
            for (source, is_odd, passage) in &sources {
                passage.pull(source, number * words, is_odd ^ self.chunk_is_odd[number], reached);
            }
            let mut states = 0;
            for (old, reached) in chunk.iter_mut().zip(reached) {
                *old = std::mem::take(reached) & !*old;
                states += u64::from(old.count_ones());
            }
            states
        };
        let chunks = set.par_chunks_mut(words).enumerate().with_min_len(TASK_WORDS / words);
        chunks.map_init(|| vec![0; words], renew_chunk).sum()
    }
}
