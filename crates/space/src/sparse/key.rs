//! An order of tiles in the least room, compared as in a dictionary.

use crate::layout::Turn;

/// Zeros after the last code of a block, so that a whole integer can always be read.
pub const PADDING: [u8; 16] = [0; 16];

pub trait Key: Copy + Ord + Send + Sync + 'static {
    /// The longest order that it holds.
    const MAX_TILES: usize;
    /// Before every order but the empty one.
    const LEAST: Self;
    /// After every order.
    const END: Self;

    fn new(order: &[u8]) -> Self;

    /// The tile at `place` in an order of `tiles`.
    fn tile(&self, place: usize, tiles: usize) -> u8;

    fn turned(self, turn: Turn, tiles: usize) -> Self;

    /// Whether two orders of `tiles` agree before `place`.
    fn agrees(&self, other: &Self, place: usize, tiles: usize) -> bool;

    /// Appends how this key differs from the smaller one before it.
    fn encode(&self, previous: &Self, codes: &mut Vec<u8>);

    /// Becomes the next key, and moves past its code.
    fn decode(&mut self, codes: &mut &[u8]);
}

/// An integer with `$bits` for each tile. Its code is the difference, in as few bytes as hold it
/// together with their number.
macro_rules! integer_key {
    ($integer:ty, $bits:literal) => {
        impl Key for $integer {
            const MAX_TILES: usize = (Self::BITS as usize - 4) / $bits;
            const LEAST: Self = 0;
            const END: Self = Self::MAX;

            fn new(order: &[u8]) -> Self {
                order.iter().fold(0, |key, &tile| key << $bits | Self::from(tile))
            }

            fn tile(&self, place: usize, tiles: usize) -> u8 {
                (self >> ($bits * (tiles - 1 - place))) as u8 & ((1 << $bits) - 1)
            }

            #[inline]
            fn turned(self, turn: Turn, tiles: usize) -> Self {
                let width = $bits * (turn.end - turn.start);
                let mask = ((1 << width) - 1) << ($bits * (tiles - turn.end));
                let right = if turn.forwards { $bits } else { width - $bits };
                let part = self & mask;
                self ^ part ^ (part >> right | part << (width - right)) & mask
            }

            #[inline]
            fn agrees(&self, other: &Self, place: usize, tiles: usize) -> bool {
                (self ^ other) >> ($bits * (tiles - place)) == 0
            }

            #[inline]
            fn encode(&self, previous: &Self, codes: &mut Vec<u8>) {
                let tag_bits = size_of::<Self>().ilog2();
                let code = (self - previous) << tag_bits;
                let spare = (code | 1).leading_zeros() / 8;
                codes.extend_from_slice(&(code | Self::from(spare)).to_le_bytes());
                codes.truncate(codes.len() - spare as usize);
            }

            #[inline]
            fn decode(&mut self, codes: &mut &[u8]) {
                const BYTES: usize = size_of::<$integer>();
                let code = Self::from_le_bytes(*codes.first_chunk().expect("blocks are padded"));
                let spare = code as usize % BYTES;
                *self += (code & Self::MAX >> (8 * spare)) >> BYTES.ilog2();
                *codes = &codes[BYTES - spare..];
            }
        }
    };
}

integer_key!(u64, 4);
integer_key!(u128, 5);

/// A byte for each tile. Its code is each place that differs, with its new tile.
impl<const N: usize> Key for [u8; N] {
    const MAX_TILES: usize = N;
    const LEAST: Self = [0; N];
    const END: Self = [u8::MAX; N];

    fn new(order: &[u8]) -> Self {
        let mut key = Self::LEAST;
        key[..order.len()].copy_from_slice(order);
        key
    }

    fn tile(&self, place: usize, _: usize) -> u8 {
        self[place]
    }

    fn turned(mut self, turn: Turn, _: usize) -> Self {
        turn.apply(&mut self);
        self
    }

    fn agrees(&self, other: &Self, place: usize, _: usize) -> bool {
        self[..place] == other[..place]
    }

    fn encode(&self, previous: &Self, codes: &mut Vec<u8>) {
        for place in (0..N).filter(|&place| self[place] != previous[place]) {
            codes.extend([place as u8, self[place]]);
        }
        codes.push(NO_PLACE);
    }

    fn decode(&mut self, codes: &mut &[u8]) {
        while codes[0] != NO_PLACE {
            self[usize::from(codes[0])] = codes[1];
            *codes = &codes[2..];
        }
        *codes = &codes[1..];
    }
}

/// The largest board has 255 tiles, at places 0 to 254.
const NO_PLACE: u8 = u8::MAX;
