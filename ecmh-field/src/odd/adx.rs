//! The inner loop of long products on x86-64 with BMI2 and ADX.
//!
//! `mulx` leaves the flags alone, and `adcx` and `adox` carry through one flag each, so the low and the high words of
//! a row of products are added in one pass. LLVM never emits these two chains, even from their intrinsics.

#![allow(unsafe_code)]

use core::{
    arch::asm,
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
}

impl Rows for Adx {
    #[inline(always)]
    fn add_product<const A: usize>(self, t: &mut [u64; A], a: &[u64; A], k: u64) -> u64 {
        let (mut carry, mut start) = (0, 0);
        macro_rules! block {
            ($($i:literal $limb:ident),*) => {
                // SAFETY: `self` shows that the instructions exist. They read only the limbs of `a` at the indices
                // of those of `t`, which is as long and whose indices are checked.
                unsafe {
                    asm!(
                        "xor {low:e}, {low:e}",
                        $(
                            concat!("adox {", stringify!($limb), "}, {high}"),
                            concat!("mulx {high}, {low}, [{a} + 8*", $i, "]"),
                            concat!("adcx {", stringify!($limb), "}, {low}"),
                        )*
                        "mov {low:e}, 0",
                        "adox {high}, {low}",
                        "adcx {high}, {low}",
                        $($limb = inout(reg) t[start + $i],)*
                        high = inout(reg) carry,
                        low = out(reg) _,
                        a = in(reg) a[start..].as_ptr(),
                        in("rdx") k,
                        options(pure, readonly, nostack),
                    )
                }
            };
        }
        // Six limbs at a time leave the compiler a few registers.
        while start < A {
            match A - start {
                1 => block!(0 t0),
                2 => block!(0 t0, 1 t1),
                3 => block!(0 t0, 1 t1, 2 t2),
                4 => block!(0 t0, 1 t1, 2 t2, 3 t3),
                5 => block!(0 t0, 1 t1, 2 t2, 3 t3, 4 t4),
                _ => block!(0 t0, 1 t1, 2 t2, 3 t3, 4 t4, 5 t5),
            }
            start += 6;
        }
        carry
    }
}
