//! Sets of orders of a pattern's tiles, and what a move does to a whole set.
//!
//! The last four tiles are *minor* and the others *major*. The positions of the major tiles choose
//! a word, and the order of the minor tiles among themselves one of its 24 bits. A move then sends
//! each word to one other word, and shuffles its bits only if one minor tile jumps another.
//!
//! With five tiles, of which `A` is the major one, the occupied cells read row by row may hold:
//!
//! ```text
//! b A c d e    word 1, as A is at position 1; bit 0, as b c d e are in order
//! b c A d e    A has jumped c: word 2, and the same bit
//! b A d c e    c has jumped d: the same word, and another bit
//! ```
//!
//! The first kind of move is the same for all 24 orders of the minor tiles, so it costs one OR for
//! 24 states. The second costs three look-ups more, one for each byte of the word.

use rayon::prelude::*;

use crate::MAX_CELLS;
use crate::numbering::{Numbering, Placement};

const MINOR_TILES: usize = 4;

/// A bit for each order of the minor tiles.
pub type Word = u32;

/// A byte for each bit of a [`Word`], in eights.
pub type WordDistances = [[u8; 8]; 3];

/// What a move does to the order of the tiles: one goes to a new position and those between shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotation {
    pub from: u8,
    pub to: u8,
}

impl Rotation {
    pub const COUNT: usize = MAX_CELLS * MAX_CELLS;
    const NONE: Self = Self { from: 0, to: 0 };

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.from) * MAX_CELLS + usize::from(self.to)
    }

    pub fn apply(self, positions: Placement) -> Placement {
        positions.map(|position| {
            let without = position - u8::from(position > self.from);
            if position == self.from { self.to } else { without + u8::from(without >= self.to) }
        })
    }
}

/// The image of each byte of a word under one rotation of the minor tiles.
type Shuffle = [[Word; 256]; 3];

/// The words that a rotation shuffles in one way, each with the word that it goes to.
struct Transfer {
    minor: Rotation,
    shuffle: Box<Shuffle>,
    pairs: Vec<[u32; 2]>,
}

pub struct Orders {
    /// By rotation.
    transfers: Vec<Vec<Transfer>>,
}

impl Orders {
    /// Numbers the words, by the positions of the major tiles.
    pub fn major(tiles: usize) -> Numbering {
        Numbering::dense(tiles, tiles.saturating_sub(MINOR_TILES))
    }

    /// Numbers the bits, by the positions of the minor tiles among themselves.
    pub fn minor(tiles: usize) -> Numbering {
        Numbering::dense(tiles.min(MINOR_TILES), tiles.min(MINOR_TILES))
    }

    /// The words of one set.
    pub fn words(tiles: usize) -> usize {
        Self::major(tiles).size() as usize
    }

    /// Tabulates `rotations` for so many tiles.
    pub fn new(tiles: usize, rotations: &[Rotation]) -> Self {
        let tabulate = |index| {
            let rotation = rotations.iter().find(|rotation| rotation.index() == index);
            let needed = rotation.filter(|rotation| rotation.from != rotation.to);
            needed.map(|&rotation| transfers(tiles, rotation)).unwrap_or_default()
        };
        Self { transfers: (0..Rotation::COUNT).into_par_iter().map(tabulate).collect() }
    }

    /// Adds to `target` what `rotation` makes of the orders in `source`.
    #[inline]
    pub fn add_rotated(&self, source: &[Word], rotation: Rotation, target: &mut [Word]) {
        if rotation.from == rotation.to {
            return add(source, target);
        }
        for Transfer { minor, shuffle, pairs } in &self.transfers[rotation.index()] {
            if *minor == Rotation::NONE {
                transfer(source, pairs, target, |word| word);
            } else {
                let image =
                    |word: Word, byte: usize| shuffle[byte][(word >> (8 * byte)) as u8 as usize];
                transfer(source, pairs, target, |word| {
                    image(word, 0) | image(word, 1) | image(word, 2)
                });
            }
        }
    }
}

#[inline]
fn transfer(source: &[Word], pairs: &[[u32; 2]], target: &mut [Word], map: impl Fn(Word) -> Word) {
    for &[from, to] in pairs {
        target[to as usize] |= map(source[from as usize]);
    }
}

fn transfers(tiles: usize, rotation: Rotation) -> Vec<Transfer> {
    let major = Orders::major(tiles);
    // The position among the minor tiles of one that is at `position` among all.
    let among_minor = |position: u8, majors: &Placement| {
        position - majors[..major.tiles].iter().filter(|&&other| other < position).count() as u8
    };
    let mut transfers: Vec<Transfer> = Vec::new();
    for word in 0..Orders::words(tiles) {
        let before = major.placement(word);
        let after = rotation.apply(before);
        let (from, to) = (among_minor(rotation.from, &before), among_minor(rotation.to, &after));
        let keeps_order = from == to || before[..major.tiles].contains(&rotation.from);
        let minor = if keeps_order { Rotation::NONE } else { Rotation { from, to } };
        let pair = [word as u32, major.number(&after) as u32];
        match transfers.iter_mut().find(|transfer| transfer.minor == minor) {
            Some(transfer) => transfer.pairs.push(pair),
            None => transfers.push(Transfer {
                minor,
                shuffle: shuffle(tiles, minor),
                pairs: vec![pair],
            }),
        }
    }
    transfers.iter_mut().for_each(|transfer| transfer.pairs.shrink_to_fit());
    transfers
}

fn shuffle(tiles: usize, rotation: Rotation) -> Box<Shuffle> {
    let minor = Orders::minor(tiles);
    let mut shuffle = Box::new([[0; 256]; 3]);
    for bit in 0..minor.size() as usize {
        let image = minor.number(&rotation.apply(minor.placement(bit)));
        for (byte, word) in shuffle[bit / 8].iter_mut().enumerate() {
            *word |= (byte as Word >> (bit % 8) & 1) << image;
        }
    }
    shuffle
}

/// Adds the orders of `source` to `target`.
#[inline]
pub fn add(source: &[Word], target: &mut [Word]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
}

/// Each bit of a byte, in a byte of its own.
const SPREAD: [u64; 256] = {
    let mut spread = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        spread[byte] = spread[byte >> 1] << 8 | byte as u64 & 1;
        byte += 1;
    }
    spread
};

/// Gives `distance` to the `orders`, which had none, and counts them.
pub fn record(orders: &[Word], distance: u8, distances: &mut [WordDistances]) -> u64 {
    let mut count = 0;
    for (word, distances) in orders.iter().zip(distances).filter(|&(&word, _)| word != 0) {
        count += u64::from(word.count_ones());
        for (byte, eight) in word.to_le_bytes().into_iter().zip(distances) {
            let added = SPREAD[usize::from(byte)] * u64::from(distance);
            *eight = (u64::from_le_bytes(*eight) | added).to_le_bytes();
        }
    }
    count
}
