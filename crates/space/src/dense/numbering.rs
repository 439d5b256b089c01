//! Where each state has its bit.
//!
//! For one cell of the blank, the orders that can reach the goal are all even or all odd. Orders of
//! ranks 2i and 2i + 1 differ by a swap, so half the rank numbers them. A word holds the 60 that
//! share all but their last five tiles, and a chunk of words those that share a shorter beginning.

use npuz_core::{Board, Tile, rank};

use crate::layout::Layout;

/// The tiles at the end of an order that choose the bit within a word.
pub const WORD_TILES: usize = 5;
/// The ranks that one word covers.
pub const WORD_RANKS: u64 = 120;

pub type Order = [u8; rank::MAX_CELLS];

pub fn factorial(tiles: usize) -> u64 {
    rank::arrangements(tiles).expect("only small boards are numbered")
}

pub fn rank_of(order: &[u8]) -> u64 {
    rank::rank(order.iter().map(|&tile| Tile(tile)))
}

/// The order of `tiles` tiles with this rank, and whether it is odd.
pub fn unrank(mut rank: u64, tiles: usize) -> (Order, bool) {
    let (mut order, mut inversions) = (Order::default(), 0);
    for place in (0..tiles).rev() {
        let radix = (tiles - place) as u64;
        let smaller_later = (rank % radix) as u8;
        rank /= radix;
        inversions += smaller_later;
        order[place] = smaller_later;
        for later in &mut order[place + 1..tiles] {
            *later += u8::from(*later >= smaller_later);
        }
    }
    (order, inversions % 2 == 1)
}

/// The number of the bit for a rank, counting 64 to a word.
pub fn bit_of(rank: u64) -> usize {
    (rank / WORD_RANKS * 64 + rank % WORD_RANKS / 2) as usize
}

/// The numbers of the bits that are set in `word`.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Numbering {
    pub layout: Layout,
    goal_blank: usize,
    goal_is_odd: bool,
}

impl Numbering {
    pub fn new(goal: &Board) -> Self {
        let layout = Layout::new(goal.shape());
        let (goal_blank, order) = layout.split(goal);
        Self { layout, goal_blank, goal_is_odd: unrank(rank_of(&order), order.len()).1 }
    }

    /// The words for one cell of the blank.
    pub fn words(&self) -> usize {
        (factorial(self.layout.tiles()) / WORD_RANKS) as usize
    }

    /// The tiles at the end of an order that choose the bit within a chunk: enough for every turn
    /// that touches the last five to stay inside its chunk.
    pub fn chunk_tiles(&self) -> usize {
        (WORD_TILES + self.layout.width().max(3) - 1).min(self.layout.tiles())
    }

    pub fn chunk_words(&self) -> usize {
        (factorial(self.chunk_tiles()) / WORD_RANKS) as usize
    }

    /// The blank's cell and the bit of a board that can reach the goal.
    pub fn locate(&self, board: &Board) -> (usize, usize) {
        let (blank, order) = self.layout.split(board);
        (blank, bit_of(rank_of(&order)))
    }

    /// Whether the orders with the blank in this cell are odd. A turn of w tiles is w − 1 swaps.
    pub fn is_odd(&self, blank: usize) -> bool {
        let width = self.layout.width();
        let rows = (blank / width).abs_diff(self.goal_blank / width);
        self.goal_is_odd ^ (rows * (width - 1) % 2 == 1)
    }

    /// Whether states with the blank in this cell lie at even distances (0) or odd ones (1).
    pub fn colour(&self, blank: usize) -> usize {
        self.layout.distance(blank, self.goal_blank) % 2
    }

    /// The cells in which the blank can be at `distance`.
    pub fn blanks(&self, distance: usize) -> impl Iterator<Item = usize> + '_ {
        (0..self.layout.cells()).filter(move |&blank| self.colour(blank) == distance % 2)
    }
}
