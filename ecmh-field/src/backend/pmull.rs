//! One lane in a NEON register.

use core::{arch::aarch64::*, mem::transmute};

use super::{Isa, Kernel, LinearMap, Mask, Vector};

pub(super) fn is_detected() -> bool {
    // Rust's `aes` feature stands for both FEAT_AES and FEAT_PMULL, and detection tests for both.
    has_features!("aes")
}

#[target_feature(enable = "neon,aes")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Pmull>()
}

#[inline]
#[target_feature(enable = "neon,aes")]
fn enabled<T>(work: impl FnOnce() -> T) -> T {
    work()
}

// These two intrinsics are inlined only into a function that itself has their features.
#[inline]
#[target_feature(enable = "neon,aes")]
fn pmull(x: uint64x2_t, y: uint64x2_t) -> u128 {
    vmull_p64(vgetq_lane_u64::<0>(x), vgetq_lane_u64::<0>(y))
}

#[inline]
#[target_feature(enable = "neon,aes")]
fn pmull2(x: uint64x2_t, y: uint64x2_t) -> u128 {
    vmull_high_p64(vreinterpretq_p64_u64(x), vreinterpretq_p64_u64(y))
}

#[derive(Clone, Copy)]
struct Pmull(uint64x2_t);

intrinsics! {
    impl Vector for Pmull {
        const ISA: Isa = Isa::Pmull;
        const LANES: usize = 1;

        fn enabled<T>(work: impl FnOnce() -> T) -> T { enabled(work) }
        fn splat(lane: u128) -> Self { Self(transmute(lane)) }
        fn from_fn(mut lane: impl FnMut(usize) -> u128) -> Self { Self::splat(lane(0)) }
        fn for_each(self, mut visit: impl FnMut(usize, u128)) { visit(0, transmute(self.0)) }

        fn xor(self, other: Self) -> Self { Self(veorq_u64(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(vandq_u64(self.0, other.0)) }
        fn shl(self, bits: u32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(i64::from(bits)))) }
        fn shr(self, bits: u32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits)))) }
        fn up(self) -> Self { Self(vextq_u64::<1>(vdupq_n_u64(0), self.0)) }
        fn down(self) -> Self { Self(vextq_u64::<1>(self.0, vdupq_n_u64(0))) }
        fn swap(self) -> Self { Self(vextq_u64::<1>(self.0, self.0)) }
        fn lows(self, other: Self) -> Self { Self(vzip1q_u64(self.0, other.0)) }
        fn highs(self, other: Self) -> Self { Self(vzip2q_u64(self.0, other.0)) }

        fn clmul_low(self, other: Self) -> Self { Self::splat(pmull(self.0, other.0)) }
        fn clmul_high(self, other: Self) -> Self { Self::splat(pmull2(self.0, other.0)) }
        fn clmul_cross(self, other: Self) -> Self { self.clmul_low(other.swap()) }
        fn linear(self, map: &LinearMap) -> Self { map.apply(transmute(self.0)) }

        fn zero_lanes(self) -> Mask { Mask::from(vmaxvq_u32(vreinterpretq_u32_u64(self.0)) == 0) }
        fn select(mask: Mask, set: Self, clear: Self) -> Self {
            Self(vbslq_u64(vdupq_n_u64(u64::from(mask & 1).wrapping_neg()), set.0, clear.0))
        }
    }
}
