//! Asking for memory before it is needed. A kernel module.

/// Starts to fetch a small value into the cache, and does not wait. It does nothing but on x86-64 and AArch64.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    if size_of::<T>() > align_of::<T>() {
        Strided::of(core::slice::from_ref(value)).prefetch(0);
    } else {
        line(core::ptr::from_ref(value).cast());
    }
}

/// Where an array's elements lie. It is never read through, so it need not borrow them.
#[derive(Clone, Copy, Debug)]
pub struct Strided {
    start: *const u8,
    stride: usize,
}

impl Strided {
    /// Rows of `stride` bytes.
    #[inline]
    pub fn new(bytes: &[u8], stride: usize) -> Self {
        Self { start: bytes.as_ptr(), stride }
    }

    /// The elements of a slice.
    #[inline(always)]
    pub fn of<T>(elements: &[T]) -> Self {
        Self { start: elements.as_ptr().cast(), stride: size_of::<T>() }
    }

    /// Starts to fetch an element's first and last bytes, which is all of it up to the 64 bytes of a cache line.
    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        let first = self.start.wrapping_add(index.wrapping_mul(self.stride));
        line(first);
        line(first.wrapping_add(self.stride).wrapping_sub(1));
    }
}

#[inline(always)]
#[allow(unsafe_code, unused_variables)]
fn line(address: *const u8) {
    // SAFETY: every x86-64 CPU has SSE, and a prefetch neither faults nor changes memory, whatever its address.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: PRFM is in the base instruction set, and is only a hint, as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        core::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
