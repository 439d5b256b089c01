//! Sixteen lanes, with AVX-512.
//!
//! Every `unsafe` block here is sound because `self` exists, so that the processor has the
//! instruction. Those that need more say so.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::{__m512i as Words, *};
use std::mem::transmute;

use bytemuck::cast;

use npuz_core::Kernel;

use super::{ByTile, Lanes, inlined, last_index};

#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        (Kernel::fastest() >= Kernel::Avx512).then_some(Self(()))
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = 16;

    type Words = Words;

    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,popcnt")]
        fn compiled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { compiled(work) }
    }

    inlined! {
        fn splat(self, word: u32) -> Words { unsafe { _mm512_set1_epi32(word as i32) } }
        fn load(self, words: &[u32]) -> Words {
            // SAFETY: Both types are nothing but bits.
            unsafe { transmute::<[u32; 16], Words>(*words.first_chunk().expect("a whole vector")) }
        }
        fn store(self, words: Words, room: &mut [u32]) {
            // SAFETY: As above.
            room[..16].copy_from_slice(&unsafe { transmute::<Words, [u32; 16]>(words) });
        }

        fn and(self, a: Words, b: Words) -> Words { unsafe { _mm512_and_si512(a, b) } }
        fn xor(self, a: Words, b: Words) -> Words { unsafe { _mm512_xor_si512(a, b) } }
        fn add(self, a: Words, b: Words) -> Words { unsafe { _mm512_add_epi32(a, b) } }
        fn sub(self, a: Words, b: Words) -> Words { unsafe { _mm512_sub_epi32(a, b) } }
        fn max(self, a: Words, b: Words) -> Words { unsafe { _mm512_max_epu32(a, b) } }
        fn shift_left(self, words: Words, bits: u32) -> Words {
            unsafe { _mm512_sllv_epi32(words, self.splat(bits)) }
        }
        fn shift_right(self, words: Words, bits: u32) -> Words {
            unsafe { _mm512_srlv_epi32(words, self.splat(bits)) }
        }

        fn look_up(self, table: &ByTile<u32>, tiles: Words) -> Words {
            unsafe { _mm512_permutexvar_epi32(tiles, self.load(table)) }
        }
        fn look_up_byte(self, table: &ByTile<u8>, tiles: Words) -> Words {
            unsafe { _mm512_permutexvar_epi32(tiles, _mm512_cvtepu8_epi32(cast(*table))) }
        }
        fn gather(self, table: &[u32], indexes: Words) -> Words {
            let indexes = unsafe { _mm512_min_epu32(indexes, self.splat(last_index(table) as u32)) };
            // SAFETY: No index is past the last.
            unsafe { _mm512_i32gather_epi32::<4>(indexes, table.as_ptr().cast()) }
        }

        fn negative(self, words: Words) -> u32 {
            unsafe { _mm512_cmplt_epi32_mask(words, self.splat(0)).into() }
        }
        // Compressing straight into memory is many times as slow on some processors.
        fn compress(self, words: Words, dropped: u32) -> Words {
            unsafe { _mm512_mask_compress_epi32(words, !dropped as u16, words) }
        }
    }
}
