//! Eight lanes, with AVX2.
//!
//! Every `unsafe` block here is sound because `self` exists, so that the processor has the
//! instruction. Those that need more say so.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::{__m256i as Words, *};

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use npuz_core::Kernel;

use super::{ByTile, Lanes, inlined, last_index};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (Kernel::fastest() >= Kernel::Avx2).then_some(Self(()))
    }
}

/// By a mask of the lanes that are dropped: the other lanes, in order.
#[repr(align(32))]
struct Survivors([[u32; 8]; 256]);

static SURVIVORS: Survivors = {
    let mut table = [[0; 8]; 256];
    let mut dropped = 0;
    while dropped < table.len() {
        let (mut lane, mut kept) = (0, 0);
        while lane < 8 {
            table[dropped][kept] = lane as u32;
            kept += 1 - (dropped >> lane & 1);
            lane += 1;
        }
        dropped += 1;
    }
    Survivors(table)
};

impl Lanes for Avx2 {
    const COUNT: usize = 8;

    type Words = Words;

    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,popcnt")]
        fn compiled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { compiled(work) }
    }

    inlined! {
        fn splat(self, word: u32) -> Words { unsafe { _mm256_set1_epi32(word as i32) } }
        fn load(self, words: &[u32]) -> Words { pod_read_unaligned(cast_slice(&words[..8])) }
        fn store(self, words: Words, room: &mut [u32]) {
            room[..8].copy_from_slice(&cast::<_, [u32; 8]>(words));
        }

        fn and(self, a: Words, b: Words) -> Words { unsafe { _mm256_and_si256(a, b) } }
        fn xor(self, a: Words, b: Words) -> Words { unsafe { _mm256_xor_si256(a, b) } }
        fn add(self, a: Words, b: Words) -> Words { unsafe { _mm256_add_epi32(a, b) } }
        fn sub(self, a: Words, b: Words) -> Words { unsafe { _mm256_sub_epi32(a, b) } }
        fn max(self, a: Words, b: Words) -> Words { unsafe { _mm256_max_epu32(a, b) } }
        fn shift_left(self, words: Words, bits: u32) -> Words {
            unsafe { _mm256_sllv_epi32(words, self.splat(bits)) }
        }
        fn shift_right(self, words: Words, bits: u32) -> Words {
            unsafe { _mm256_srlv_epi32(words, self.splat(bits)) }
        }

        fn look_up(self, table: &ByTile<u32>, tiles: Words) -> Words {
            let [low, high]: [__m256; 2] = cast(*table);
            // A permutation reads three bits. The fourth goes to the sign, which chooses a half.
            unsafe {
                let is_high = cast(_mm256_slli_epi32::<28>(tiles));
                let low = _mm256_permutevar8x32_ps(low, tiles);
                cast(_mm256_blendv_ps(low, _mm256_permutevar8x32_ps(high, tiles), is_high))
            }
        }
        fn look_up_byte(self, table: &ByTile<u8>, tiles: Words) -> Words {
            unsafe { _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(*table)), tiles) }
        }
        fn gather(self, table: &[u32], indexes: Words) -> Words {
            let indexes = unsafe { _mm256_min_epu32(indexes, self.splat(last_index(table) as u32)) };
            // SAFETY: No index is past the last.
            unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), indexes) }
        }

        fn negative(self, words: Words) -> u32 { unsafe { _mm256_movemask_ps(cast(words)) as u32 } }
        fn compress(self, words: Words, dropped: u32) -> Words {
            unsafe { _mm256_permutevar8x32_epi32(words, cast(SURVIVORS.0[dropped as usize % 256])) }
        }
    }
}
