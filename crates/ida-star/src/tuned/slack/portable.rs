//! The slack kernel of Manhattan distance for any processor: one node to a machine word or two.
//!
//! A word holds the numbered tiles in their order, without the blank, so a sideways move does not
//! change them. Unless the slack is apart, the top four bits hold how much of it is *spent*, and
//! running out of it is a carry.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use npuz_core::{Cell, Tile};

use super::rules::Rules;
use super::stacks::{BATCH, MOST_PACKED_SLACK, Stack};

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

#[derive(Default)]
pub struct Words<W, const APART: bool> {
    /// The nodes, then room that has been written before.
    words: Vec<W>,
    /// The slack of each, if it is apart.
    slacks: Vec<u64>,
    len: usize,
}

/// A move in the order of the tiles: one leaves its place, and those that it passes shift.
pub struct Reorder<W> {
    old_shift: u32,
    new_shift: u32,
    kept: W,
    passed: W,
    /// By tile: its bits in their new place, unless it stays, and the slack that it spends in the word.
    added: [W; 32],
    /// By tile: the slack that it takes, if that is apart.
    costs: [u64; 32],
}

impl<W: Word, const APART: bool> Words<W, APART> {
    fn make_room(&mut self) {
        if self.words.len() < self.len + BATCH {
            self.words.resize(self.len + 2 * BATCH, W::default());
            self.slacks.resize(if APART { self.words.len() } else { 0 }, 0);
        }
    }

    /// `reordered` gives a node's word with the passed tiles shifted and without the moving one.
    #[inline]
    fn expand_with(
        &self,
        first: usize,
        slide: &Reorder<W>,
        children: &mut Self,
        reordered: impl Fn(W) -> W,
    ) -> u64 {
        let (parents, old_shift) = (&self.words[first..self.len], slide.old_shift);
        let child = |node: W| reordered(node).overflowing_add(slide.added[node.tile(old_shift)]);
        children.make_room();
        let room =
            children.words[children.len..].first_chunk_mut::<BATCH>().expect("room was made");
        let mut kept = 0;
        // The remainder changes nothing, but proves to the compiler that an index is in range.
        let shortfall = if APART {
            let slacks =
                children.slacks[children.len..].first_chunk_mut::<BATCH>().expect("room was made");
            // Slack that falls short wraps around, so the least shortfall is the greatest number.
            let mut greatest = 0;
            for (&parent, &slack) in parents.iter().zip(&self.slacks[first..]) {
                let (left, is_pruned) = slack.overflowing_sub(slide.costs[parent.tile(old_shift)]);
                (room[kept % BATCH], slacks[kept % BATCH]) = (child(parent).0, left);
                greatest = left.max(greatest);
                kept += usize::from(!is_pruned);
            }
            greatest.wrapping_neg()
        } else {
            let mut keep = |(child, is_pruned): (W, bool)| {
                room[kept % BATCH] = child;
                kept += usize::from(!is_pruned);
            };
            // Four at a time, since the loop itself would be a fifth of the work.
            let (groups, rest) = parents.as_chunks::<4>();
            groups.iter().for_each(|group| group.map(&child).into_iter().for_each(&mut keep));
            rest.iter().for_each(|&parent| keep(child(parent)));
            1
        };
        children.len += kept;
        if kept < parents.len() { shortfall } else { u64::MAX }
    }
}

impl<W: Word, const APART: bool> Stack for Words<W, APART> {
    type Slide = Reorder<W>;

    fn slide(rules: &Rules, blank: Cell, to: Cell) -> Reorder<W> {
        let costs = std::array::from_fn(|tile| rules.price(tile, blank, to));
        let shift = |cell: Cell, blank| W::TILE_BITS * u32::from(cell.0 - u8::from(cell > blank));
        let (old_shift, new_shift) = (shift(to, blank), shift(blank, to));
        let from = |shift| !W::default() << shift;
        let span = |low, high| from(low) & !from(high + W::TILE_BITS);
        let window = span(old_shift.min(new_shift), old_shift.max(new_shift));
        let mut added = [W::default(); 32];
        for (tile, (added, &cost)) in
            (0..).zip(added.iter_mut().zip(&costs)).take(rules.goal.shape().area())
        {
            let moved = if old_shift == new_shift { 0 } else { tile };
            let spent = if APART { 0 } else { cost as u8 };
            *added = W::from(spent) << W::SPENT_SHIFT | W::from(moved) << new_shift;
        }
        let passed = window & !span(old_shift, old_shift);
        Reorder { old_shift, new_shift, kept: !window, passed, added, costs }
    }

    fn empty(&self) -> Self {
        Self::default()
    }

    #[inline]
    fn len(&self) -> usize {
        self.len
    }

    fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<W>() + self.slacks.capacity() * size_of::<u64>()
    }

    fn push(&mut self, tiles: &[Tile], _: Cell, slack: u64, _: [u32; 2]) {
        let numbered = tiles.iter().rev().filter(|&&tile| tile != Tile::BLANK);
        let order =
            numbered.fold(W::default(), |order, tile| order << W::TILE_BITS | tile.0.into());
        self.make_room();
        if APART {
            (self.words[self.len], self.slacks[self.len]) = (order, slack);
        } else {
            let spent = (MOST_PACKED_SLACK - slack) as u8;
            self.words[self.len] = order | W::from(spent) << W::SPENT_SHIFT;
        }
        self.len += 1;
    }

    fn holds(&self, first: usize, other: &Self, _: Cell) -> bool {
        // The shift drops the spent slack.
        let board = other.words[0] << 4;
        self.words[first..self.len].iter().any(|&word| word << 4 == board)
    }

    fn expand(&self, first: usize, slide: &Reorder<W>, children: &mut Self) -> u64 {
        let &Reorder { old_shift, new_shift, kept, passed, .. } = slide;
        match new_shift.cmp(&old_shift) {
            Equal => self.expand_with(first, slide, children, |node| node),
            Less => self.expand_with(first, slide, children, |node| {
                node & kept | (node & passed) << W::TILE_BITS
            }),
            Greater => self.expand_with(first, slide, children, |node| {
                node & kept | (node & passed) >> W::TILE_BITS
            }),
        }
    }
}
