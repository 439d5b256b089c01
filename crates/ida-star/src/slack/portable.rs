//! The slack kernel for any processor: one node to a machine word or two.
//!
//! A word holds the numbered tiles in their order, without the blank, and on top the slack that is
//! *spent*. A sideways move then changes only the slack, and running out of it is a carry.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use npuz_core::{Cell, Cost, Tile};

use super::{BATCH, MOST, Stack};

pub trait Word:
    Copy
    + Default
    + Eq
    + Send
    + From<u8>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const TILE_BITS: u32;
    const SPENT_SHIFT: u32 = 8 * size_of::<Self>() as u32 - 4;

    fn overflowing_add(self, other: Self) -> (Self, bool);

    fn low_bits(self) -> usize;

    /// The tile whose bits begin at `shift`.
    #[inline]
    fn tile(self, shift: u32) -> usize {
        (self >> shift).low_bits() % (1 << Self::TILE_BITS)
    }
}

macro_rules! word {
    ($word:ty, $tile_bits:expr) => {
        impl Word for $word {
            const TILE_BITS: u32 = $tile_bits;

            #[inline]
            fn overflowing_add(self, other: Self) -> (Self, bool) {
                self.overflowing_add(other)
            }

            #[inline]
            fn low_bits(self) -> usize {
                self as usize
            }
        }
    };
}
word!(u64, 4);
word!(u128, 5);

#[derive(Clone, Default)]
pub struct Words<W> {
    /// The nodes, then room that has been written before.
    words: Vec<W>,
    len: usize,
}

/// A move in the order of the tiles: one leaves its place, and those that it passes shift.
pub struct Reorder<W> {
    old_shift: u32,
    new_shift: u32,
    kept: W,
    passed: W,
    /// By tile: the slack that it spends and, unless it stays, its bits in their new place.
    added: [W; 32],
}

impl<W: Word> Words<W> {
    fn make_room(&mut self) {
        if self.words.len() < self.len + BATCH {
            self.words.resize(self.len + 2 * BATCH, W::default());
        }
    }

    #[inline]
    fn push_survivors(&mut self, parents: &[W], child: impl Fn(W) -> (W, bool)) {
        self.make_room();
        let room = self.words[self.len..].first_chunk_mut::<BATCH>().expect("room was made");
        let mut kept = 0;
        let mut keep = |(child, is_pruned): (W, bool)| {
            // The remainder changes nothing, but proves to the compiler that the index is in range.
            room[kept % BATCH] = child;
            kept += usize::from(!is_pruned);
        };
        // Four at a time, since the loop itself would be a fifth of the work.
        let (groups, rest) = parents.as_chunks::<4>();
        groups.iter().for_each(|group| group.map(&child).into_iter().for_each(&mut keep));
        rest.iter().for_each(|&parent| keep(child(parent)));
        self.len += kept;
    }
}

impl<W: Word> Stack for Words<W> {
    type Slide = Reorder<W>;

    fn slide(blank: Cell, to: Cell, costs: &[u8]) -> Reorder<W> {
        let shift = |cell: Cell, blank| W::TILE_BITS * u32::from(cell.0 - u8::from(cell > blank));
        let (old_shift, new_shift) = (shift(to, blank), shift(blank, to));
        let from = |shift| !W::default() << shift;
        let span = |low, high| from(low) & !from(high + W::TILE_BITS);
        let window = span(old_shift.min(new_shift), old_shift.max(new_shift));
        let mut added = [W::default(); 32];
        for (tile, (added, &cost)) in (0..).zip(added.iter_mut().zip(costs)) {
            let moved = if old_shift == new_shift { 0 } else { tile };
            *added = W::from(cost) << W::SPENT_SHIFT | W::from(moved) << new_shift;
        }
        let passed = window & !span(old_shift, old_shift);
        Reorder { old_shift, new_shift, kept: !window, passed, added }
    }

    #[inline]
    fn len(&self) -> usize {
        self.len
    }

    fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<W>()
    }

    fn push(&mut self, tiles: &[Tile], _: Cell, slack: Cost) {
        let numbered = tiles.iter().rev().filter(|&&tile| tile != Tile::BLANK);
        let order =
            numbered.fold(W::default(), |order, tile| order << W::TILE_BITS | tile.0.into());
        self.make_room();
        self.words[self.len] = order | W::from((MOST - slack) as u8) << W::SPENT_SHIFT;
        self.len += 1;
    }

    fn holds(&self, first: usize, other: &Self) -> bool {
        self.words[first..self.len].contains(&other.words[0])
    }

    fn expand(&self, first: usize, slide: &Reorder<W>, children: &mut Self) {
        let &Reorder { old_shift, new_shift, kept, passed, ref added } = slide;
        let parents = &self.words[first..self.len];
        let finish = |node: W, rest: W| rest.overflowing_add(added[node.tile(old_shift)]);
        match new_shift.cmp(&old_shift) {
            Equal => children.push_survivors(parents, |node| finish(node, node)),
            Less => children.push_survivors(parents, |node| {
                finish(node, node & kept | (node & passed) << W::TILE_BITS)
            }),
            Greater => children.push_survivors(parents, |node| {
                finish(node, node & kept | (node & passed) >> W::TILE_BITS)
            }),
        }
    }
}
