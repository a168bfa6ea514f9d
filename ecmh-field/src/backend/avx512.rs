//! Four lanes in an AVX-512 register.
//!
//! The carry-less multiplier is the scarce unit, so squarings and linear maps go to GFNI, whose GF2P8AFFINEQB
//! multiplies each byte by the 8 × 8 bit matrix that lies in the same word of a second register.

use core::{arch::x86_64::*, mem::transmute};

use super::{Isa, Kernel, LinearMap, Mask, Vector, avx2, isa::has_avx512f};

pub(super) fn is_detected() -> bool {
    has_features!("avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "gfni") && has_avx512f() && avx2::is_detected()
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,gfni,vpclmulqdq,bmi1,bmi2,popcnt")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,gfni,vpclmulqdq,bmi1,bmi2,popcnt")]
fn enabled<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// The matrices that spread the low and the high nibble of a byte over a whole byte.
const SPREAD: [i64; 2] = [0x0100_0200_0400_0800, 0x1000_2000_4000_8000];

/// Orders for VPERMT2B between two registers of four lanes, and two of eight words in which word `j` holds byte `j`
/// of all eight lanes: there, and back.
const TRANSPOSE: [[u8; 128]; 2] = {
    let mut orders = [[0; 128]; 2];
    let mut i = 0;
    while i < 128 {
        orders[0][i] = (i % 8 * 16 + i / 8) as u8;
        orders[1][i] = (i % 16 * 8 + i / 16) as u8;
        i += 1;
    }
    orders
};

#[derive(Clone, Copy)]
struct Avx512(__m512i);

intrinsics! {
    impl Vector for Avx512 {
        const ISA: Isa = Isa::Avx512;
        const LANES: usize = 4;

        fn enabled<T>(work: impl FnOnce() -> T) -> T { enabled(work) }
        fn splat(lane: u128) -> Self { Self(_mm512_broadcast_i32x4(transmute(lane))) }
        fn from_fn(mut lane: impl FnMut(usize) -> u128) -> Self {
            let low = _mm256_setr_m128i(transmute(lane(0)), transmute(lane(1)));
            let high = _mm256_setr_m128i(transmute(lane(2)), transmute(lane(3)));
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }
        fn for_each(self, mut visit: impl FnMut(usize, u128)) {
            visit(0, transmute(_mm512_castsi512_si128(self.0)));
            visit(1, transmute(_mm512_extracti32x4_epi32::<1>(self.0)));
            visit(2, transmute(_mm512_extracti32x4_epi32::<2>(self.0)));
            visit(3, transmute(_mm512_extracti32x4_epi32::<3>(self.0)));
        }

        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn shl(self, bits: u32) -> Self { Self(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn shr(self, bits: u32) -> Self { Self(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn up(self) -> Self { Self(_mm512_bslli_epi128::<8>(self.0)) }
        fn down(self) -> Self { Self(_mm512_bsrli_epi128::<8>(self.0)) }
        fn swap(self) -> Self { Self(_mm512_shuffle_epi32::<0x4e>(self.0)) }
        fn lows(self, other: Self) -> Self { Self(_mm512_unpacklo_epi64(self.0, other.0)) }
        fn highs(self, other: Self) -> Self { Self(_mm512_unpackhi_epi64(self.0, other.0)) }

        fn clmul_low(self, other: Self) -> Self { Self(_mm512_clmulepi64_epi128::<0x00>(self.0, other.0)) }
        fn clmul_high(self, other: Self) -> Self { Self(_mm512_clmulepi64_epi128::<0x11>(self.0, other.0)) }
        fn clmul_cross(self, other: Self) -> Self { Self(_mm512_clmulepi64_epi128::<0x10>(self.0, other.0)) }
        fn spread_low(self) -> Self {
            let low = _mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(SPREAD[0]));
            let high = _mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(SPREAD[1]));
            Self(_mm512_unpacklo_epi8(low, high))
        }
        fn spread_high(self) -> Self {
            let low = _mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(SPREAD[0]));
            let high = _mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(SPREAD[1]));
            Self(_mm512_unpackhi_epi8(low, high))
        }
        fn linear(self, map: &LinearMap) -> Self { self.linear_pair(self, map)[0] }
        fn linear_pair(self, other: Self, map: &LinearMap) -> [Self; 2] {
            let [there, back]: [[__m512i; 2]; 2] = transmute(TRANSPOSE);
            let mut image = [_mm512_setzero_si512(); 2];
            for (half, order) in there.into_iter().enumerate() {
                let bytes = _mm512_permutex2var_epi8(self.0, order, other.0);
                for j in 0..8 {
                    let byte = _mm512_permutexvar_epi64(_mm512_set1_epi64(j as i64), bytes);
                    let blocks: [__m512i; 2] = transmute(map.blocks[8 * half + j]);
                    image[0] = _mm512_xor_si512(image[0], _mm512_gf2p8affine_epi64_epi8::<0>(byte, blocks[0]));
                    image[1] = _mm512_xor_si512(image[1], _mm512_gf2p8affine_epi64_epi8::<0>(byte, blocks[1]));
                }
            }
            [
                Self(_mm512_permutex2var_epi8(image[0], back[0], image[1])),
                Self(_mm512_permutex2var_epi8(image[0], back[1], image[1])),
            ]
        }

        fn zero_lanes(self) -> Mask {
            let either = _mm512_or_si512(self.0, self.swap().0);
            _pext_u32(_mm512_testn_epi64_mask(either, either).into(), 0x55)
        }
        fn select(mask: Mask, set: Self, clear: Self) -> Self {
            Self(_mm512_mask_blend_epi64((_pdep_u32(mask, 0x55) * 3) as u8, clear.0, set.0))
        }
    }
}
