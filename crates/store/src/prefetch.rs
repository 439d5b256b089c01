//! Asking for memory before it is read.

/// Starts to bring `place` into the cache, so that many misses can overlap. It changes no result.
#[inline(always)]
pub fn prefetch<T>(place: &T) {
    prefetch_address(std::ptr::from_ref(place).cast());
}

#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch_address(address: *const u8) {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        }
        target_arch = "aarch64" => {
            // SAFETY: a prefetch of any address is harmless.
            unsafe { std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly)) }
        }
        _ => {
            let _ = address;
        }
    }
}
