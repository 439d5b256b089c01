//! Boards packed for searching.

use std::fmt::Debug;
use std::hash::Hash;

use crate::{Board, Cell, Move, Shape, Slide, Tile};

/// A board without its shape, as small as its size allows: [`Packed16`], [`Packed25`] or [`Bytes`].
pub trait State:
    sealed::Spare + Copy + Debug + Default + Ord + Hash + Send + Sync + 'static
{
    /// The most cells that this representation holds.
    const MAX_CELLS: usize;

    /// Packs a board of at most [`State::MAX_CELLS`] cells.
    fn pack(board: &Board) -> Self;

    /// The tile in `cell`.
    fn tile(&self, cell: Cell) -> Tile;

    /// The cell of the blank.
    fn blank(&self) -> Cell;

    /// The state after a tile slides into the blank.
    fn after(&self, slide: Slide) -> Self;

    /// The board again.
    fn unpack(&self, shape: Shape) -> Board {
        Board::from_fn(shape, |cell| self.tile(cell))
    }
}

mod sealed {
    /// Every representation has two bits that the others imply.
    pub trait Spare {
        fn with_spare(self, bits: u8) -> Self;
        fn spare(&self) -> u8;
        fn restored(self) -> Self;
        /// A hash that leaves the spare bits out.
        fn hash_code(&self) -> u64;
    }
}

/// A state and the move that led to it, in no more room than the state alone.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Tagged<S>(S);

impl<S: State> Tagged<S> {
    /// Tags `state` with `last_move`.
    #[inline]
    pub fn new(state: S, last_move: Move) -> Self {
        Self(state.with_spare(last_move as u8))
    }

    /// The state.
    #[inline]
    pub fn state(self) -> S {
        self.0.restored()
    }

    /// The move that led to the state.
    #[inline]
    pub fn last_move(self) -> Move {
        Move::from_bits(self.0.spare())
    }

    /// Whether the states are equal, whatever the moves.
    #[inline]
    pub fn same_state(self, other: Self) -> bool {
        self.0.with_spare(0) == other.0.with_spare(0)
    }

    /// A well-mixed hash of the state alone, the same on every machine.
    #[inline]
    pub fn hash_code(self) -> u64 {
        self.0.hash_code()
    }
}

/// A filler for empty slots, which is no board.
impl<S: State> Default for Tagged<S> {
    #[inline]
    fn default() -> Self {
        Self(S::default())
    }
}

/// Folds a 128-bit product, so that every bit of the result depends on every bit of `bits`.
#[inline]
fn mix(bits: u64) -> u64 {
    const GOLDEN_RATIO: u128 = 0x9E37_79B9_7F4A_7C15;
    let product = u128::from(bits) * GOLDEN_RATIO;
    (product >> 64) as u64 ^ product as u64
}

/// The tiles of `board`, then each cell's own number up to `cells`. A whole permutation of 16, 64 or
/// 256 numbers has an exclusive-or of zero, which is how the spare bits are restored.
fn padded(board: &Board, cells: usize) -> impl DoubleEndedIterator<Item = u8> {
    assert!(board.tiles().len() <= cells, "a {} board is too large to pack", board.shape());
    (0..cells).map(|cell| board.tiles().get(cell).map_or(cell as u8, |tile| tile.0))
}

/// Up to 16 cells, four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Packed16(u64);

impl State for Packed16 {
    const MAX_CELLS: usize = 16;

    fn pack(board: &Board) -> Self {
        Self(padded(board, 16).rfold(0, |bits, tile| bits << 4 | u64::from(tile)))
    }

    #[inline]
    fn tile(&self, cell: Cell) -> Tile {
        Tile((self.0 >> (4 * cell.0)) as u8 & 15)
    }

    #[inline]
    fn blank(&self) -> Cell {
        const ONES: u64 = u64::MAX / 15;
        // The lowest field that borrows when each loses one is the zero.
        let borrows = self.0.wrapping_sub(ONES) & !self.0 & ONES << 3;
        Cell((borrows.trailing_zeros() / 4) as u8)
    }

    #[inline]
    fn after(&self, Slide { tile, from, to }: Slide) -> Self {
        let tile = u64::from(tile.0);
        Self(self.0 ^ tile << (4 * from.0) ^ tile << (4 * to.0))
    }
}

impl sealed::Spare for Packed16 {
    #[inline]
    fn with_spare(self, bits: u8) -> Self {
        Self(self.0 & !3 | u64::from(bits))
    }

    #[inline]
    fn spare(&self) -> u8 {
        self.0 as u8
    }

    #[inline]
    fn restored(self) -> Self {
        let excess = [32, 16, 8, 4].into_iter().fold(self.0, |bits, half| bits ^ bits >> half);
        Self(self.0 ^ excess & 3)
    }

    #[inline]
    fn hash_code(&self) -> u64 {
        mix(self.0 & !3)
    }
}

/// Up to 25 cells, five bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(8))]
pub struct Packed25(u128);

impl Packed25 {
    const FIELDS: u128 = (1 << 125) - 1;
}

impl State for Packed25 {
    const MAX_CELLS: usize = 25;

    fn pack(board: &Board) -> Self {
        Self(padded(board, 25).rfold(0, |bits, tile| bits << 5 | u128::from(tile)))
    }

    #[inline]
    fn tile(&self, cell: Cell) -> Tile {
        Tile((self.0 >> (5 * cell.0)) as u8 & 31)
    }

    #[inline]
    fn blank(&self) -> Cell {
        const ONES: u128 = Packed25::FIELDS / 31;
        let borrows = self.0.wrapping_sub(ONES) & !self.0 & ONES << 4;
        Cell((borrows.trailing_zeros() / 5) as u8)
    }

    #[inline]
    fn after(&self, Slide { tile, from, to }: Slide) -> Self {
        let tile = u128::from(tile.0);
        Self(self.0 ^ tile << (5 * from.0) ^ tile << (5 * to.0))
    }
}

impl sealed::Spare for Packed25 {
    #[inline]
    fn with_spare(self, bits: u8) -> Self {
        Self(self.0 & Self::FIELDS | u128::from(bits) << 125)
    }

    #[inline]
    fn spare(&self) -> u8 {
        (self.0 >> 125) as u8
    }

    #[inline]
    fn restored(self) -> Self {
        self.with_spare(0)
    }

    #[inline]
    fn hash_code(&self) -> u64 {
        let bits = self.restored().0;
        mix(mix(bits as u64) ^ (bits >> 64) as u64)
    }
}

/// Up to `CELLS` cells, a byte each. `CELLS` is 64 or 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes<const CELLS: usize = { Shape::MAX_CELLS }>([u8; CELLS]);

impl<const CELLS: usize> Bytes<CELLS> {
    /// Eight cells at a time, the first in the lowest byte.
    #[inline]
    fn words(&self) -> impl Iterator<Item = u64> {
        const { assert!(CELLS.is_multiple_of(8) && CELLS <= Shape::MAX_CELLS) };
        self.0.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
    }
}

impl<const CELLS: usize> Default for Bytes<CELLS> {
    fn default() -> Self {
        Self([0; CELLS])
    }
}

impl<const CELLS: usize> State for Bytes<CELLS> {
    const MAX_CELLS: usize = CELLS;

    fn pack(board: &Board) -> Self {
        let mut tiles = [0; CELLS];
        tiles.iter_mut().zip(padded(board, CELLS)).for_each(|(slot, tile)| *slot = tile);
        Self(tiles)
    }

    #[inline]
    fn tile(&self, cell: Cell) -> Tile {
        Tile(self.0[cell.index()])
    }

    #[inline]
    fn blank(&self) -> Cell {
        // A look at every cell is vectorised, and has no branch to mispredict.
        let cell_if_blank = |(cell, &tile): (usize, &u8)| if tile == 0 { cell as u8 } else { 0 };
        Cell(self.0.iter().enumerate().map(cell_if_blank).fold(0, |blank, cell| blank | cell))
    }

    #[inline]
    fn after(&self, Slide { from, to, .. }: Slide) -> Self {
        let mut state = *self;
        state.0.swap(from.index(), to.index());
        state
    }
}

impl<const CELLS: usize> sealed::Spare for Bytes<CELLS> {
    #[inline]
    fn with_spare(mut self, bits: u8) -> Self {
        self.0[0] = bits;
        self
    }

    #[inline]
    fn spare(&self) -> u8 {
        self.0[0]
    }

    fn restored(self) -> Self {
        self.with_spare(self.0[1..].iter().fold(0, |sum, tile| sum ^ tile))
    }

    fn hash_code(&self) -> u64 {
        self.with_spare(0).words().fold(0, |hash, word| mix(hash ^ word))
    }
}
