//! Asking the processor for memory before it is needed.

/// Only a hint, which changes no result.
#[inline(always)]
pub(super) fn prefetch<T>(value: &T) {
    const CACHE_LINE: usize = 64;
    const MOST_BYTES: usize = 8 * CACHE_LINE;
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>().min(MOST_BYTES) + CACHE_LINE).step_by(CACHE_LINE) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let address = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        #[expect(unsafe_code, reason = "stable Rust has no safe prefetch")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever its address.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(address)
        };
    }
    let _ = (value, MOST_BYTES);
}
