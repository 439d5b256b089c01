//! The slack kernel for AVX2: eight nodes of up to 16 cells at once.
//!
//! A node is two 32-bit halves of eight cells each, kept in two planes. The blank's own four bits
//! hold the slack.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use npuz_core::{Cell, Cost, Tile};

use super::{BATCH, Stack};

const LANES: usize = 8;

/// Only [`Planes::detect`] makes one, so having one shows that the processor has the instructions.
#[derive(Clone)]
pub struct Planes {
    /// The nodes, then room that has been written before: at least [`LANES`] after any node.
    planes: [Vec<u32>; 2],
    len: usize,
}

pub struct Swap {
    blank: Cell,
    to: Cell,
    costs: [u8; 16],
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

impl Planes {
    /// An empty stack, if the processor can run this kernel.
    pub fn detect() -> Option<Self> {
        let can_run = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
        can_run.then(|| Self { planes: [Vec::new(), Vec::new()], len: 0 })
    }

    #[inline]
    fn make_room(&mut self) {
        if self.planes[0].len() < self.len + BATCH + LANES {
            self.planes.iter_mut().for_each(|plane| plane.resize(self.len + 2 * BATCH, 0));
        }
    }

    #[target_feature(enable = "avx2")]
    fn holds_halves(&self, first: usize, [low, high]: [u32; 2]) -> bool {
        let [lows, highs] = self.planes.each_ref().map(|plane| &plane[first..self.len]);
        // No early exit, so that the loop is vectorised.
        lows.iter().zip(highs).fold(false, |found, (&l, &h)| found | (l == low) & (h == high))
    }

    /// `CROSSES` says whether the blank moves to the other plane.
    #[target_feature(enable = "avx2,popcnt")]
    fn expand_lanes<const CROSSES: bool>(&self, first: usize, swap: &Swap, children: &mut Self) {
        let (count, own) = (self.len - first, plane(swap.blank));
        assert!(count <= BATCH);
        children.make_room();
        let padded = count.next_multiple_of(LANES);
        let [own_in, other_in] = [own, 1 - own]
            .map(|plane| self.planes[plane][first..][..padded].as_chunks::<LANES>().0);
        let out =
            children.planes.each_mut().map(|plane| plane[children.len..][..padded].as_mut_ptr());
        let (own_out, other_out) = (out[own], out[1 - own]);

        let [blank_shift, to_shift] =
            [swap.blank, swap.to].map(|cell| _mm256_set1_epi32(shift(cell) as i32));
        let nibble = _mm256_set1_epi32(15);
        let costs = _mm256_broadcastsi128_si256(bytemuck::cast(swap.costs));
        let mut kept = 0;
        let mut expand = |own: [u32; LANES], other: [u32; LANES], unused_lanes: i32| {
            let (mut own, mut other): (__m256i, __m256i) =
                (bytemuck::cast(own), bytemuck::cast(other));
            let slack = _mm256_and_si256(_mm256_srlv_epi32(own, blank_shift), nibble);
            let holder = if CROSSES { other } else { own };
            let tile = _mm256_and_si256(_mm256_srlv_epi32(holder, to_shift), nibble);
            // The upper bytes of each lane look up the blank, which costs nothing.
            let left = _mm256_sub_epi32(slack, _mm256_shuffle_epi8(costs, tile));
            own = _mm256_xor_si256(
                own,
                _mm256_sllv_epi32(_mm256_xor_si256(slack, tile), blank_shift),
            );
            let holder = if CROSSES { &mut other } else { &mut own };
            *holder = _mm256_xor_si256(
                *holder,
                _mm256_sllv_epi32(_mm256_xor_si256(tile, left), to_shift),
            );

            let pruned = (_mm256_movemask_ps(_mm256_castsi256_ps(left)) | unused_lanes) as u8;
            let survivors = bytemuck::cast(SURVIVORS.0[usize::from(pruned)]);
            // SAFETY: `kept` is at most the lanes read before these, so the stores end within `padded`.
            unsafe {
                _mm256_storeu_si256(
                    own_out.add(kept).cast(),
                    _mm256_permutevar8x32_epi32(own, survivors),
                );
                _mm256_storeu_si256(
                    other_out.add(kept).cast(),
                    _mm256_permutevar8x32_epi32(other, survivors),
                );
            }
            kept += LANES - pruned.count_ones() as usize;
        };
        let full = count / LANES;
        for (&own, &other) in own_in[..full].iter().zip(other_in) {
            expand(own, other, 0);
        }
        if let (Some(&own), Some(&other)) = (own_in.get(full), other_in.get(full)) {
            expand(own, other, !0 << (count % LANES));
        }
        children.len += kept;
    }
}

impl Stack for Planes {
    type Slide = Swap;

    fn slide(blank: Cell, to: Cell, costs: &[u8]) -> Swap {
        Swap { blank, to, costs: std::array::from_fn(|tile| costs.get(tile).copied().unwrap_or(0)) }
    }

    #[inline]
    fn len(&self) -> usize {
        self.len
    }

    fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    fn bytes(&self) -> usize {
        2 * self.planes[0].capacity() * size_of::<u32>()
    }

    fn push(&mut self, tiles: &[Tile], blank: Cell, slack: Cost) {
        let bits = tiles.iter().rev().fold(0, |bits, tile| bits << 4 | u64::from(tile.0));
        let bits = bits | u64::from(slack) << (4 * blank.0);
        self.make_room();
        self.planes[0][self.len] = bits as u32;
        self.planes[1][self.len] = (bits >> 32) as u32;
        self.len += 1;
    }

    fn holds(&self, first: usize, other: &Self) -> bool {
        // SAFETY: `self` exists, so the processor has AVX2.
        unsafe { self.holds_halves(first, other.planes.each_ref().map(|plane| plane[0])) }
    }

    #[inline]
    fn expand(&self, first: usize, swap: &Swap, children: &mut Self) {
        // SAFETY: `self` exists, so the processor has AVX2 and POPCNT.
        unsafe {
            if plane(swap.blank) == plane(swap.to) {
                self.expand_lanes::<false>(first, swap, children);
            } else {
                self.expand_lanes::<true>(first, swap, children);
            }
        }
    }
}
