//! One lane in an SSE register.
//!
//! The AVX encodings of these instructions would gain little, and need a second copy of every kernel.

use core::{arch::x86_64::*, mem::transmute};

use super::{Isa, Kernel, LinearMap, Mask, Vector};

pub(super) fn is_detected() -> bool {
    has_features!("pclmulqdq", "ssse3", "sse4.1")
}

#[target_feature(enable = "pclmulqdq,sse4.1")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Pclmul>()
}

#[inline]
#[target_feature(enable = "pclmulqdq,sse4.1")]
fn enabled<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// For byte shuffles: entry n holds the bits of the nibble n, spread apart.
pub(super) const SPREAD_NIBBLE: u128 = 0x5554_5150_4544_4140_1514_1110_0504_0100;

/// The image of one lane, which is long enough to be worth a call.
#[inline(never)]
#[target_feature(enable = "pclmulqdq,sse4.1")]
pub(super) fn apply(map: &LinearMap, lane: u128) -> __m128i {
    map.apply::<Pclmul>(lane).0
}

#[derive(Clone, Copy)]
struct Pclmul(__m128i);

intrinsics! {
    impl Vector for Pclmul {
        const ISA: Isa = Isa::Pclmul;
        const LANES: usize = 1;

        fn enabled<T>(work: impl FnOnce() -> T) -> T { enabled(work) }
        fn splat(lane: u128) -> Self { Self(transmute(lane)) }
        fn from_fn(mut lane: impl FnMut(usize) -> u128) -> Self { Self::splat(lane(0)) }
        fn for_each(self, mut visit: impl FnMut(usize, u128)) { visit(0, transmute(self.0)) }

        fn xor(self, other: Self) -> Self { Self(_mm_xor_si128(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm_and_si128(self.0, other.0)) }
        fn shl(self, bits: u32) -> Self { Self(_mm_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn shr(self, bits: u32) -> Self { Self(_mm_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn up(self) -> Self { Self(_mm_bslli_si128::<8>(self.0)) }
        fn down(self) -> Self { Self(_mm_bsrli_si128::<8>(self.0)) }
        fn swap(self) -> Self { Self(_mm_shuffle_epi32::<0x4e>(self.0)) }
        fn lows(self, other: Self) -> Self { Self(_mm_unpacklo_epi64(self.0, other.0)) }
        fn highs(self, other: Self) -> Self { Self(_mm_unpackhi_epi64(self.0, other.0)) }

        fn clmul_low(self, other: Self) -> Self { Self(_mm_clmulepi64_si128::<0x00>(self.0, other.0)) }
        fn clmul_high(self, other: Self) -> Self { Self(_mm_clmulepi64_si128::<0x11>(self.0, other.0)) }
        fn clmul_cross(self, other: Self) -> Self { Self(_mm_clmulepi64_si128::<0x10>(self.0, other.0)) }
        fn spread_low(self) -> Self {
            let nibbles = Self(_mm_unpacklo_epi8(self.0, self.shr(4).0)).and(Self(_mm_set1_epi8(15)));
            Self(_mm_shuffle_epi8(transmute(SPREAD_NIBBLE), nibbles.0))
        }
        fn spread_high(self) -> Self {
            let nibbles = Self(_mm_unpackhi_epi8(self.0, self.shr(4).0)).and(Self(_mm_set1_epi8(15)));
            Self(_mm_shuffle_epi8(transmute(SPREAD_NIBBLE), nibbles.0))
        }
        fn linear(self, map: &LinearMap) -> Self { Self(apply(map, transmute(self.0))) }

        fn zero_lanes(self) -> Mask { _mm_testz_si128(self.0, self.0) as Mask }
        fn select(mask: Mask, set: Self, clear: Self) -> Self {
            Self(_mm_blendv_epi8(clear.0, set.0, _mm_set1_epi32((mask & 1).wrapping_neg() as i32)))
        }
        fn choose(self, set: Self, clear: Self) -> Self {
            Self(transmute(_mm_blendv_pd(transmute(clear.0), transmute(set.0), transmute(self.lows(self).shl(63).0))))
        }
    }
}
