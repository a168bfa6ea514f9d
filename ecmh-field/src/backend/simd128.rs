//! One lane in a vector of WebAssembly.
//!
//! WebAssembly cannot detect features, so a build that has SIMD128 always runs this, in the place of the portable back
//! end and with its programs. It has no carry-less product, nor an integer one of 128 bits. Nine byte shuffles make a
//! carry-less product faster than vectors of 32-bit products do.

use core::arch::wasm32::*;

use super::{Isa, Kernel, LinearMap, Mask, Portable, Vector};

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Simd128>()
}

#[inline]
fn enabled<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(Clone, Copy)]
struct Simd128(v128);

const ZERO: Simd128 = Simd128(u64x2(0, 0));

/// Byte n of `BY_NIBBLES[b][k]` is byte k of the carry-less product of the byte b and the nibble n.
static BY_NIBBLES: [[u128; 2]; 256] = {
    // The product is linear in b, and doubling b doubles each of its sixteen values.
    let (mut table, ones) = ([[0; 2]; 256], u128::MAX / 255);
    let mut b = 1;
    while b < 256 {
        let [low, high] = table[b / 2];
        let nibbles = if b % 2 == 1 { 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100 } else { 0 };
        table[b] = [(low << 1 & !ones) ^ nibbles, high << 1 | low >> 7 & ones];
        b += 1;
    }
    table
};

/// The carry-less product of a word and the low word of y.
///
/// Byte j of x·n, for all sixteen nibbles n, is a vector that two bytes of x look up. One swizzle of it gives that byte
/// for every nibble of y: the even nibbles in the low word, and the odd ones in the high.
#[inline(always)]
fn clmul(x: u64, y: Simd128) -> Simd128 {
    let nibbles = y.lows(y.shr(4)).and(Simd128(u8x16_splat(15)));
    let part = |j: u32, k: usize| Simd128::splat(BY_NIBBLES[usize::from((x >> (8 * j)) as u8)][k]);
    let look_up = |table: Simd128| Simd128(u8x16_swizzle(table.0, nibbles.0));

    let (mut low, mut high) = (look_up(part(0, 0)), look_up(part(7, 1)));
    // A build for size would not unroll a loop.
    macro_rules! add_bytes {
        ($($j:literal)*) => {$(
            let bytes = look_up(part($j, 0).xor(part($j - 1, 1)));
            (low, high) = (low.xor(bytes.shl(8 * $j)), high.xor(bytes.shr(64 - 8 * $j)));
        )*};
    }
    add_bytes!(1 2 3 4 5 6 7);
    let (even, odd) = (low.lows(high), low.highs(high));
    even.xor(odd.shl(4)).xor(odd.shr(60).up())
}

/// The low and the high nibble of each byte, with its bits spread apart.
#[inline(always)]
fn spread_nibbles(x: v128) -> [v128; 2] {
    let table = u8x16(0, 1, 4, 5, 16, 17, 20, 21, 64, 65, 68, 69, 80, 81, 84, 85);
    let spread = |x| u8x16_swizzle(table, v128_and(x, u8x16_splat(15)));
    [spread(x), spread(u16x8_shr(x, 4))]
}

impl Simd128 {
    #[inline(always)]
    fn lane(self) -> u128 {
        u128::from(u64x2_extract_lane::<0>(self.0)) | u128::from(u64x2_extract_lane::<1>(self.0)) << 64
    }

    /// The addresses that [`clmul`] reads would reveal a secret, so such a product is left to the portable back end.
    #[inline(always)]
    fn steadily(self, other: Self, product: fn(Portable, Portable) -> Portable) -> Self {
        Self::splat(product(Portable::splat(self.lane()), Portable::splat(other.lane())).lane())
    }
}

intrinsics! {
    impl Vector for Simd128 {
        const ISA: Isa = Isa::Portable;
        const LANES: usize = 1;

        fn enabled<T>(work: impl FnOnce() -> T) -> T { enabled(work) }
        fn splat(lane: u128) -> Self { Self(core::mem::transmute(lane)) }
        fn from_fn(mut lane: impl FnMut(usize) -> u128) -> Self { Self::splat(lane(0)) }
        fn for_each(self, mut visit: impl FnMut(usize, u128)) { visit(0, core::mem::transmute(self.0)) }

        fn xor(self, other: Self) -> Self { Self(v128_xor(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(v128_and(self.0, other.0)) }
        fn shl(self, bits: u32) -> Self { Self(u64x2_shl(self.0, bits)) }
        fn shr(self, bits: u32) -> Self { Self(u64x2_shr(self.0, bits)) }
        fn up(self) -> Self { ZERO.lows(self) }
        fn down(self) -> Self { self.highs(ZERO) }
        fn swap(self) -> Self { Self(u64x2_shuffle::<1, 0>(self.0, self.0)) }
        fn lows(self, other: Self) -> Self { Self(u64x2_shuffle::<0, 2>(self.0, other.0)) }
        fn highs(self, other: Self) -> Self { Self(u64x2_shuffle::<1, 3>(self.0, other.0)) }

        fn clmul_low(self, other: Self) -> Self { clmul(u64x2_extract_lane::<0>(self.0), other) }
        fn clmul_high(self, other: Self) -> Self { clmul(u64x2_extract_lane::<1>(self.0), other.down()) }
        fn clmul_cross(self, other: Self) -> Self { self.clmul_low(other.down()) }
        fn steady_clmul_low(self, other: Self) -> Self { self.steadily(other, Portable::steady_clmul_low) }
        fn steady_clmul_high(self, other: Self) -> Self { self.steadily(other, Portable::steady_clmul_high) }
        fn steady_clmul_cross(self, other: Self) -> Self { self.steadily(other, Portable::steady_clmul_cross) }
        fn spread_low(self) -> Self {
            let [low, high] = spread_nibbles(self.0);
            Self(u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(low, high))
        }
        fn spread_high(self) -> Self {
            let [low, high] = spread_nibbles(self.0);
            Self(u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(low, high))
        }
        fn linear(self, map: &LinearMap) -> Self { map.apply(self.lane()) }

        fn zero_lanes(self) -> Mask { Mask::from(!v128_any_true(self.0)) }
        fn select(mask: Mask, set: Self, clear: Self) -> Self {
            Self(v128_bitselect(set.0, clear.0, u32x4_splat((mask & 1).wrapping_neg())))
        }
    }
}
