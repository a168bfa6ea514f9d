//! Two vectors as one.
//!
//! GFNI applies a linear map to eight lanes for the price of four, and AVX-512 has the registers to hold them. With
//! every other instruction issued twice, on independent values, the units also have work while each half waits.

// A closure can be told to inline, and a reference to one cannot.
#![allow(clippy::redundant_closure)]

use super::{Isa, Kernel, LinearMap, Mask, Vector};

/// A kernel that is heavy on linear maps, and so takes two vectors at a time where that pays.
pub struct Paired<K>(pub K);

impl<K: Kernel> Kernel for Paired<K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<V: Vector>(self) -> K::Output {
        if const { matches!(V::ISA, Isa::Avx512) } { self.0.run::<Twice<V>>() } else { self.0.run::<V>() }
    }
}

/// The lanes of one `V`, and then of another.
#[derive(Clone, Copy)]
struct Twice<V>(V, V);

inline_always! {
    impl<V> Vector for Twice<V> {
        const ISA: Isa = V::ISA;
        const LANES: usize = 2 * V::LANES;

        fn enabled<T>(work: impl FnOnce() -> T) -> T { V::enabled(work) }
        fn splat(lane: u128) -> Self { Self(V::splat(lane), V::splat(lane)) }
        fn from_fn(mut lane: impl FnMut(usize) -> u128) -> Self {
            Self(V::from_fn(#[inline(always)] |i| lane(i)), V::from_fn(#[inline(always)] |i| lane(V::LANES + i)))
        }
        fn for_each(self, mut visit: impl FnMut(usize, u128)) {
            self.0.for_each(#[inline(always)] |i, lane| visit(i, lane));
            self.1.for_each(#[inline(always)] |i, lane| visit(V::LANES + i, lane));
        }

        fn xor(self, other: Self) -> Self { Self(self.0.xor(other.0), self.1.xor(other.1)) }
        fn and(self, other: Self) -> Self { Self(self.0.and(other.0), self.1.and(other.1)) }
        fn shl(self, bits: u32) -> Self { Self(self.0.shl(bits), self.1.shl(bits)) }
        fn shr(self, bits: u32) -> Self { Self(self.0.shr(bits), self.1.shr(bits)) }
        fn up(self) -> Self { Self(self.0.up(), self.1.up()) }
        fn down(self) -> Self { Self(self.0.down(), self.1.down()) }
        fn swap(self) -> Self { Self(self.0.swap(), self.1.swap()) }
        fn lows(self, other: Self) -> Self { Self(self.0.lows(other.0), self.1.lows(other.1)) }
        fn highs(self, other: Self) -> Self { Self(self.0.highs(other.0), self.1.highs(other.1)) }

        fn clmul_low(self, other: Self) -> Self { Self(self.0.clmul_low(other.0), self.1.clmul_low(other.1)) }
        fn clmul_high(self, other: Self) -> Self { Self(self.0.clmul_high(other.0), self.1.clmul_high(other.1)) }
        fn clmul_cross(self, other: Self) -> Self { Self(self.0.clmul_cross(other.0), self.1.clmul_cross(other.1)) }
        fn spread_low(self) -> Self { Self(self.0.spread_low(), self.1.spread_low()) }
        fn spread_high(self) -> Self { Self(self.0.spread_high(), self.1.spread_high()) }
        fn linear(self, map: &LinearMap) -> Self { let [x, y] = self.0.linear_pair(self.1, map); Self(x, y) }

        fn zero_lanes(self) -> Mask { self.0.zero_lanes() | self.1.zero_lanes() << V::LANES }
        fn select(mask: Mask, set: Self, clear: Self) -> Self {
            Self(V::select(mask, set.0, clear.0), V::select(mask >> V::LANES, set.1, clear.1))
        }
    }
}
