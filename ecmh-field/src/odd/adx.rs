//! The inner loop of long products on x86-64 with BMI2 and ADX.
//!
//! `mulx` leaves the flags alone, and `adcx` and `adox` carry through one flag each, so the low and the high words of
//! a row of products are added in one pass. LLVM never emits these two chains, even from their intrinsics.
//!
//! Above 256 bits, it is this loop that keeps a product ahead of those of fiat-crypto and `ff_derive`.

#![allow(unsafe_code)]

use core::{
    arch::asm,
    mem::MaybeUninit,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

use super::rows::Rows;
use crate::backend::{Backend, Isa};

/// Evidence that this CPU has both extensions.
#[derive(Clone, Copy)]
pub struct Adx(());

impl Adx {
    /// Unless the CPU lacks them, or the portable back end was asked for.
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        const UNKNOWN: u8 = 2;
        static CACHE: AtomicU8 = AtomicU8::new(UNKNOWN);

        #[cold]
        fn fill() -> bool {
            let is_detected = has_features!("bmi2", "adx") && Backend::cached().isa() != Isa::Portable;
            CACHE.store(is_detected.into(), Relaxed);
            is_detected
        }
        let cached = CACHE.load(Relaxed);
        (cached == 1 || cached == UNKNOWN && fill()).then_some(Self(()))
    }

    /// Compiles inline work with BMI2, whose `mulx` spares the moves around each product of words.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "bmi2")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` shows that the CPU has the feature.
        unsafe { enabled(work) }
    }

    /// Adds k·a to at most nine limbs, which take every register that the compiler can give. Returns the carry.
    ///
    /// The carry that comes in is read only if the block `CONTINUES` a row.
    #[inline(always)]
    fn block<const CONTINUES: bool>(self, t: &mut [u64], a: &[u64], k: u64, mut carry: MaybeUninit<u64>) -> u64 {
        let a = &a[..t.len()];
        macro_rules! block {
            ($($i:literal $limb:ident),*) => {
                // SAFETY: `self` shows that the instructions exist. They read only the limbs of `a` at the indices
                // of those of `t`, which is as long and whose indices are checked. They always write the carry.
                unsafe {
                    asm!(
                        "xor {low:e}, {low:e}",
                        $(
                            concat!(".if {continues} + ", $i),
                            concat!("adox {", stringify!($limb), "}, {high}"),
                            ".endif",
                            concat!("mulx {high}, {low}, [{a} + 8*", $i, "]"),
                            concat!("adcx {", stringify!($limb), "}, {low}"),
                        )*
                        "mov {low:e}, 0",
                        "adox {high}, {low}",
                        "adcx {high}, {low}",
                        $($limb = inout(reg) t[$i],)*
                        high = inout(reg) carry,
                        low = out(reg) _,
                        a = in(reg) a.as_ptr(),
                        continues = const CONTINUES as u8,
                        in("rdx") k,
                        options(pure, readonly, nostack),
                    );
                    carry.assume_init()
                }
            };
        }
        match t.len() {
            1 => block!(0 t0),
            2 => block!(0 t0, 1 t1),
            3 => block!(0 t0, 1 t1, 2 t2),
            4 => block!(0 t0, 1 t1, 2 t2, 3 t3),
            5 => block!(0 t0, 1 t1, 2 t2, 3 t3, 4 t4),
            6 => block!(0 t0, 1 t1, 2 t2, 3 t3, 4 t4, 5 t5),
            7 => block!(0 t0, 1 t1, 2 t2, 3 t3, 4 t4, 5 t5, 6 t6),
            8 => block!(0 t0, 1 t1, 2 t2, 3 t3, 4 t4, 5 t5, 6 t6, 7 t7),
            _ => block!(0 t0, 1 t1, 2 t2, 3 t3, 4 t4, 5 t5, 6 t6, 7 t7, 8 t8),
        }
    }
}

impl Rows for Adx {
    #[inline(always)]
    fn add_product(self, t: &mut [u64], a: &[u64], k: u64) -> u64 {
        // A row that needs several blocks goes six limbs at a time, which leaves the compiler a few registers.
        let mut start = if t.len() <= 9 { t.len() } else { 6 };
        let mut carry = self.block::<false>(&mut t[..start], a, k, MaybeUninit::uninit());
        while start < t.len() {
            let end = t.len().min(start + 6);
            (carry, start) = (self.block::<true>(&mut t[start..end], &a[start..], k, MaybeUninit::new(carry)), end);
        }
        carry
    }
}
