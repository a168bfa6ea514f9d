//! Two lanes in an AVX register.

use core::{arch::x86_64::*, mem::transmute};

use super::{Isa, Kernel, LinearMap, Mask, Vector, isa::has_avx2, pclmul, sliced::Sliced};

pub(super) fn is_detected() -> bool {
    has_features!("vpclmulqdq", "bmi1", "bmi2", "popcnt") && has_avx2() && pclmul::is_detected()
}

#[target_feature(enable = "avx2,vpclmulqdq,bmi1,bmi2,popcnt")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[inline]
#[target_feature(enable = "avx2,vpclmulqdq,bmi1,bmi2,popcnt")]
fn enabled<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

intrinsics! {
    impl Vector for Avx2 {
        const ISA: Isa = Isa::Avx2;
        const LANES: usize = 2;

        fn enabled<T>(work: impl FnOnce() -> T) -> T { enabled(work) }
        fn splat(lane: u128) -> Self { Self(_mm256_broadcastsi128_si256(transmute(lane))) }
        fn from_fn(mut lane: impl FnMut(usize) -> u128) -> Self {
            Self(_mm256_setr_m128i(transmute(lane(0)), transmute(lane(1))))
        }
        fn for_each(self, mut visit: impl FnMut(usize, u128)) {
            visit(0, transmute(_mm256_castsi256_si128(self.0)));
            visit(1, transmute(_mm256_extracti128_si256::<1>(self.0)));
        }

        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn shl(self, bits: u32) -> Self { Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn shr(self, bits: u32) -> Self { Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn up(self) -> Self { Self(_mm256_bslli_epi128::<8>(self.0)) }
        fn down(self) -> Self { Self(_mm256_bsrli_epi128::<8>(self.0)) }
        fn swap(self) -> Self { Self(_mm256_shuffle_epi32::<0x4e>(self.0)) }
        fn lows(self, other: Self) -> Self { Self(_mm256_unpacklo_epi64(self.0, other.0)) }
        fn highs(self, other: Self) -> Self { Self(_mm256_unpackhi_epi64(self.0, other.0)) }

        fn clmul_low(self, other: Self) -> Self { Self(_mm256_clmulepi64_epi128::<0x00>(self.0, other.0)) }
        fn clmul_high(self, other: Self) -> Self { Self(_mm256_clmulepi64_epi128::<0x11>(self.0, other.0)) }
        fn clmul_cross(self, other: Self) -> Self { Self(_mm256_clmulepi64_epi128::<0x10>(self.0, other.0)) }
        fn spread_low(self) -> Self {
            let nibbles = Self(_mm256_unpacklo_epi8(self.0, self.shr(4).0)).and(Self(_mm256_set1_epi8(15)));
            Self(_mm256_shuffle_epi8(Self::splat(pclmul::SPREAD_NIBBLE).0, nibbles.0))
        }
        fn spread_high(self) -> Self {
            let nibbles = Self(_mm256_unpackhi_epi8(self.0, self.shr(4).0)).and(Self(_mm256_set1_epi8(15)));
            Self(_mm256_shuffle_epi8(Self::splat(pclmul::SPREAD_NIBBLE).0, nibbles.0))
        }
        fn linear(self, map: &LinearMap) -> Self {
            let [first, second]: [u128; 2] = transmute(self.0);
            Self(_mm256_setr_m128i(pclmul::apply(map, first), pclmul::apply(map, second)))
        }
        fn linear_each<T>(rows: &mut [T], vector: impl Fn(&mut T) -> &mut Self, map: &LinearMap) {
            // The tables take as long to slice as some twenty lanes take one by one.
            let tables = (rows.len() >= 16).then(|| Sliced::new(map));
            for rows in rows.chunks_mut(16) {
                if let Some(tables) = tables.as_ref().filter(|_| rows.len() > 4) {
                    let mut block = [_mm256_setzero_si256(); 16];
                    block.iter_mut().zip(&mut *rows).for_each(|(slot, row)| *slot = vector(row).0);
                    tables.apply(&mut block);
                    block.iter().zip(rows).for_each(|(&image, row)| vector(row).0 = image);
                } else {
                    for row in rows {
                        *vector(row) = vector(row).linear(map);
                    }
                }
            }
        }

        fn zero_lanes(self) -> Mask {
            let zero_words = Self(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()));
            _pext_u32(_mm256_movemask_pd(transmute(zero_words.and(zero_words.swap()).0)) as u32, 0b0101)
        }
        fn select(mask: Mask, set: Self, clear: Self) -> Self {
            let signs = _mm256_sllv_epi64(_mm256_set1_epi64x(mask.into()), _mm256_setr_epi64x(63, 63, 62, 62));
            Self(transmute(_mm256_blendv_pd(transmute(clear.0), transmute(set.0), transmute(signs))))
        }
        fn choose(self, set: Self, clear: Self) -> Self {
            let signs = self.lows(self).shl(63).0;
            Self(transmute(_mm256_blendv_pd(transmute(clear.0), transmute(set.0), transmute(signs))))
        }
    }
}
