//! The place of a board among all arrangements of its tiles, in dictionary order.

use crate::{Board, Shape, Tile};

/// The most cells whose arrangements a `u64` can number.
pub const MAX_CELLS: usize = 20;

/// The number of arrangements of `cells` tiles, solvable or not; `None` past [`MAX_CELLS`].
pub fn arrangements(cells: usize) -> Option<u64> {
    (1..=cells as u64).try_fold(1, u64::checked_mul)
}

/// The rank of a permutation of at most [`MAX_CELLS`] tiles.
#[inline]
pub fn rank(tiles: impl ExactSizeIterator<Item = Tile>) -> u64 {
    let radixes = (1..=tiles.len() as u64).rev();
    let mut used = 0_u32;
    tiles.zip(radixes).fold(0, |rank, (tile, radix)| {
        let smaller_used = (used & ((1 << tile.0) - 1)).count_ones();
        used += 1 << tile.0;
        rank * radix + u64::from(u32::from(tile.0) - smaller_used)
    })
}

/// The board with this rank, if the shape has so many arrangements and at most [`MAX_CELLS`] cells.
pub fn unrank(shape: Shape, mut rank: u64) -> Option<Board> {
    let mut block = arrangements(shape.area()).filter(|&count| rank < count)?;
    let mut unused: Vec<Tile> = shape.cells().map(|cell| Tile(cell.0)).collect();
    Some(Board::from_fn(shape, |_| {
        block /= unused.len() as u64;
        let digit = rank / block;
        rank %= block;
        unused.remove(digit as usize)
    }))
}
