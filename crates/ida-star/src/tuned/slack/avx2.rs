//! The slack kernel for AVX2: eight nodes of up to 16 cells at once.
//!
//! A board is two 32-bit halves of eight cells each, kept in two planes. The slack is in the blank's
//! own four bits or, if it is apart, in a third plane.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use npuz_core::{Cell, Tile};

use super::stacks::{BATCH, Stack};
use crate::kernel::Kernel;

const LANES: usize = 8;
/// The plane of the slack.
const SLACK: usize = 2;

/// Only [`Planes::detect`] makes one, so having one shows that the processor has the instructions.
#[derive(Clone)]
pub struct Planes<const APART: bool> {
    /// The nodes, then room that has been written before: at least [`LANES`] after any node.
    planes: [Vec<u32>; 3],
    len: usize,
}

pub struct Swap {
    blank: Cell,
    to: Cell,
    /// By tile: the slack that the move takes.
    costs: [u32; 16],
    /// The same where they are 0 or 1.
    byte_costs: [u8; 16],
}

/// By a mask of the lanes that are pruned: the other lanes, in order.
#[repr(align(32))]
struct Survivors([[u32; LANES]; 256]);

static SURVIVORS: Survivors = {
    let mut table = [[0; LANES]; 256];
    let mut pruned = 0;
    while pruned < table.len() {
        let (mut lane, mut kept) = (0, 0);
        while lane < LANES {
            table[pruned][kept] = lane as u32;
            kept += 1 - (pruned >> lane & 1);
            lane += 1;
        }
        pruned += 1;
    }
    Survivors(table)
};

fn plane(cell: Cell) -> usize {
    cell.index() / 8
}

fn shift(cell: Cell) -> u32 {
    4 * (u32::from(cell.0) % 8)
}

/// The entry of `table` for the index in each lane.
#[inline]
#[target_feature(enable = "avx2")]
fn look_up([low, high]: [__m256; 2], indexes: __m256i) -> __m256i {
    // A permutation reads three bits of an index. The fourth goes to the sign, which chooses a half.
    let is_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indexes));
    let (low, high) =
        (_mm256_permutevar8x32_ps(low, indexes), _mm256_permutevar8x32_ps(high, indexes));
    _mm256_castps_si256(_mm256_blendv_ps(low, high, is_high))
}

impl<const APART: bool> Planes<APART> {
    /// How many of the planes are in use.
    const USED: usize = if APART { 3 } else { 2 };

    /// An empty stack, if the processor can run this kernel.
    pub fn detect() -> Option<Self> {
        (Kernel::fastest() == Kernel::Avx2).then(|| Self { planes: Default::default(), len: 0 })
    }

    #[inline]
    fn make_room(&mut self) {
        if self.planes[0].len() < self.len + BATCH + LANES {
            self.planes[..Self::USED]
                .iter_mut()
                .for_each(|plane| plane.resize(self.len + 2 * BATCH, 0));
        }
    }

    #[target_feature(enable = "avx2")]
    fn holds_board(&self, first: usize, other: &Self, blank: Cell) -> bool {
        let (own, rest) = (plane(blank), 1 - plane(blank));
        let (board, tiles) = ((other.planes[own][0], other.planes[rest][0]), !(15 << shift(blank)));
        let nodes = self.planes[own][first..self.len].iter().zip(&self.planes[rest][first..]);
        // No early exit, so that the loop is vectorised.
        nodes.fold(false, |found, (&own, &rest)| {
            found | (own & tiles == board.0) & (rest == board.1)
        })
    }

    /// `CROSSES` says whether the blank moves to the other plane.
    #[target_feature(enable = "avx2,popcnt")]
    fn expand_lanes<const CROSSES: bool>(
        &self,
        first: usize,
        swap: &Swap,
        children: &mut Self,
    ) -> u64 {
        let (count, own) = (self.len - first, plane(swap.blank));
        assert!(count <= BATCH);
        children.make_room();
        let padded = count.next_multiple_of(LANES);
        // The blank's plane, the other half of the board, and the plane that holds the slack.
        let order = [own, 1 - own, if APART { SLACK } else { own }];
        let [own_in, other_in, slack_in] =
            order.map(|plane| self.planes[plane][first..][..padded].as_chunks::<LANES>().0);
        let mut out = [std::ptr::null_mut(); 3];
        for (out, plane) in out.iter_mut().zip(&mut children.planes[..Self::USED]) {
            *out = plane[children.len..][..padded].as_mut_ptr();
        }
        let [own_out, other_out, slack_out] = order.map(|plane| out[plane]);

        let [blank_shift, to_shift] =
            [swap.blank, swap.to].map(|cell| _mm256_set1_epi32(shift(cell) as i32));
        let nibble = _mm256_set1_epi32(15);
        let (costs, byte_costs) =
            (cast(swap.costs), _mm256_broadcastsi128_si256(cast(swap.byte_costs)));
        // Read without a sign, the least shortfall is the greatest slack that is left.
        let (mut kept, mut greatest) = (0, _mm256_setzero_si256());
        // `used` is all ones in the lanes that hold a node, and `unused_lanes` has a bit for each other.
        let mut expand = |nodes: [[u32; LANES]; 3], used: __m256i, unused_lanes: i32| {
            let [mut own, mut other, slack]: [__m256i; 3] = cast(nodes);
            let holder = if CROSSES { other } else { own };
            let tile = _mm256_and_si256(_mm256_srlv_epi32(holder, to_shift), nibble);
            // What is left of the slack, and the bits of the blank before and after the move.
            let (left, old_blank, new_blank) = if APART {
                let left = _mm256_sub_epi32(slack, look_up(costs, tile));
                greatest = _mm256_max_epu32(greatest, _mm256_and_si256(left, used));
                (left, _mm256_setzero_si256(), _mm256_setzero_si256())
            } else {
                let slack = _mm256_and_si256(_mm256_srlv_epi32(own, blank_shift), nibble);
                // The upper bytes of each lane look up the blank, which costs nothing.
                let left = _mm256_sub_epi32(slack, _mm256_shuffle_epi8(byte_costs, tile));
                (left, slack, left)
            };
            let replace = |half, old, new, shift| {
                _mm256_xor_si256(half, _mm256_sllv_epi32(_mm256_xor_si256(old, new), shift))
            };
            own = replace(own, old_blank, tile, blank_shift);
            let holder = if CROSSES { &mut other } else { &mut own };
            *holder = replace(*holder, tile, new_blank, to_shift);

            let pruned = (_mm256_movemask_ps(_mm256_castsi256_ps(left)) | unused_lanes) as u8;
            let survivors = cast(SURVIVORS.0[usize::from(pruned)]);
            let store = |plane: *mut u32, lanes| {
                let lanes = _mm256_permutevar8x32_epi32(lanes, survivors);
                // SAFETY: `kept` is at most the lanes read before these, so the store ends within `padded`.
                unsafe { _mm256_storeu_si256(plane.add(kept).cast(), lanes) }
            };
            store(own_out, own);
            store(other_out, other);
            if APART {
                store(slack_out, left);
            }
            kept += LANES - pruned.count_ones() as usize;
        };
        let (full, rest) = (count / LANES, (count % LANES) as i32);
        for ((&own, &other), &slack) in own_in[..full].iter().zip(other_in).zip(slack_in) {
            expand([own, other, slack], _mm256_set1_epi32(-1), 0);
        }
        if rest > 0 {
            let used = _mm256_cmpgt_epi32(_mm256_set1_epi32(rest), cast([0, 1, 2, 3, 4, 5, 6, 7]));
            expand([own_in[full], other_in[full], slack_in[full]], used, !0 << rest);
        }
        children.len += kept;
        match (kept < count, APART) {
            (false, _) => u64::MAX,
            (true, false) => 1,
            (true, true) => cast::<_, [u32; LANES]>(greatest)
                .into_iter()
                .fold(0, u32::max)
                .wrapping_neg()
                .into(),
        }
    }
}

impl<const APART: bool> Stack for Planes<APART> {
    type Slide = Swap;

    fn slide(blank: Cell, to: Cell, costs: &[u64]) -> Swap {
        let costs = std::array::from_fn(|tile| costs.get(tile).map_or(0, |&cost| cost as u32));
        Swap { blank, to, costs, byte_costs: costs.map(|cost| cost as u8) }
    }

    #[inline]
    fn len(&self) -> usize {
        self.len
    }

    fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    fn bytes(&self) -> usize {
        Self::USED * self.planes[0].capacity() * size_of::<u32>()
    }

    fn push(&mut self, tiles: &[Tile], blank: Cell, slack: u64) {
        let mut bits = tiles.iter().rev().fold(0, |bits, tile| bits << 4 | u64::from(tile.0));
        self.make_room();
        if APART {
            self.planes[SLACK][self.len] = slack as u32;
        } else {
            bits |= slack << (4 * blank.0);
        }
        self.planes[0][self.len] = bits as u32;
        self.planes[1][self.len] = (bits >> 32) as u32;
        self.len += 1;
    }

    fn holds(&self, first: usize, other: &Self, blank: Cell) -> bool {
        // SAFETY: `self` exists, so the processor has AVX2.
        unsafe { self.holds_board(first, other, blank) }
    }

    #[inline]
    fn expand(&self, first: usize, swap: &Swap, children: &mut Self) -> u64 {
        // SAFETY: `self` exists, so the processor has AVX2 and POPCNT.
        unsafe {
            if plane(swap.blank) == plane(swap.to) {
                self.expand_lanes::<false>(first, swap, children)
            } else {
                self.expand_lanes::<true>(first, swap, children)
            }
        }
    }
}
