//! What the generator writes for an odd field, and how the operators and traits follow from it.

use core::array::from_fn;

use super::{OddField, limbs};

/// The generated part of a field whose elements are D coefficients of L limbs.
///
/// A stored coefficient is below p, so equal elements have equal limbs. The programs rely on that bound.
#[allow(missing_docs)]
pub trait Programs<const L: usize, const D: usize>: Copy {
    const P: [u64; L];
    const STORED_ONE: [[u64; L]; D];
    const STORED_GENERATOR: [[u64; L]; D];
    const STORED_NON_SQUARE: [[u64; L]; D];

    fn stored(&self) -> &[[u64; L]; D];
    fn from_stored(stored: [[u64; L]; D]) -> Self;
    /// The stored form of an integer that has no more bits than p.
    fn enter(x: [u64; L]) -> [u64; L];
    /// The integer, below p, with this stored form.
    fn leave(x: [u64; L]) -> [u64; L];

    fn add(x: [&Self; 2]) -> [Self; 1];
    fn sub(x: [&Self; 2]) -> [Self; 1];
    fn neg(x: [&Self; 1]) -> [Self; 1];
    fn mul(x: [&Self; 2]) -> [Self; 1];
    fn square(x: [&Self; 1]) -> [Self; 1];
    #[inline(always)]
    fn frobenius(x: [&Self; 1]) -> [Self; 1] {
        [*x[0]]
    }

    fn invert(x: Self) -> Option<Self>;
    fn is_square(x: Self) -> bool;
    fn inverse_sqrt<const N: usize>(x: [Self; N]) -> [(bool, Self); N];
}

/// The integers in the first `F::BYTES` bytes.
#[inline(always)]
fn read<F: OddField, const L: usize, const D: usize>(bytes: &[u8]) -> [[u64; L]; D] {
    let size = F::BYTES / D;
    from_fn(|i| limbs::from_bytes(&bytes[i * size..][..size]))
}

/// See [`Field::from_le_bytes`](crate::Field::from_le_bytes).
#[inline]
pub fn from_le_bytes<F: OddField + Programs<L, D>, const L: usize, const D: usize>(bytes: &[u8]) -> Option<F> {
    let integers = (bytes.len() == F::BYTES).then(|| read::<F, L, D>(bytes))?;
    integers.iter().all(|&x| limbs::less(x, F::P)).then(|| F::from_stored(integers.map(F::enter)))
}

/// See [`Field::from_hash`](crate::Field::from_hash).
#[inline]
pub fn from_hash<F: OddField + Programs<L, D>, const L: usize, const D: usize>(bytes: &[u8]) -> F {
    F::from_stored(read::<F, L, D>(bytes).map(|mut x| {
        x[L - 1] &= u64::MAX >> (64 * L - F::BITS);
        F::enter(x)
    }))
}

/// See [`Field::to_le_bytes`](crate::Field::to_le_bytes).
#[inline]
pub fn to_le_bytes<F: Programs<L, D>, const L: usize, const D: usize, const BYTES: usize>(x: F) -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    bytes.chunks_exact_mut(BYTES / D).zip(*x.stored()).for_each(|(bytes, x)| limbs::to_bytes(F::leave(x), bytes));
    bytes
}

/// See [`OddField::from_u64`].
#[inline]
pub fn from_u64<F: Programs<L, D>, const L: usize, const D: usize>(n: u64) -> F {
    let mut stored = [[0; L]; D];
    stored[0] = F::enter(limbs::add([if L == 1 { n % F::P[0] } else { n }], []));
    F::from_stored(stored)
}

/// See [`OddField::sgn0`].
#[inline]
pub fn sgn0<F: Programs<L, D>, const L: usize, const D: usize>(x: F) -> bool {
    x.stored().iter().find(|&&x| x != [0; L]).is_some_and(|&x| F::leave(x)[0] & 1 == 1)
}

/// What an extension has beyond a field: its Frobenius map, and conversions to and from its coefficients.
#[doc(hidden)]
#[macro_export]
macro_rules! __odd_extension {
    ($name:ident, $base:ident, $degree:literal) => {
        impl $name {
            /// The power by the characteristic.
            #[allow(dead_code)]
            #[inline]
            pub fn frobenius(self) -> Self {
                $crate::OddField::frobenius(self)
            }
        }

        impl ::core::convert::From<$name> for [$base; $degree] {
            #[inline(always)]
            fn from(x: $name) -> Self {
                let (parts, _) = x.0.as_chunks();
                ::core::array::from_fn(|i| $base(parts[i]))
            }
        }

        impl ::core::convert::From<[$base; $degree]> for $name {
            #[inline(always)]
            fn from(parts: [$base; $degree]) -> Self {
                let size = parts[0].0.len();
                Self(::core::array::from_fn(|i| parts[i / size].0[i % size]))
            }
        }
    };
}

/// The operators and traits, for a type that implements `Programs`. An element is its own one-lane vector.
#[doc(hidden)]
#[macro_export]
macro_rules! __odd_field {
    ($name:ident, $spec:literal, $characteristic:literal, $bits:literal, $bytes:literal, $moduli:expr) => {
        const _: () = {
            use ::core::{ops, option::Option};
            use $crate::{
                backend::{Backend, Kernel, Mask, Portable, Vector},
                Field, Modulus, OddField, Packed, odd::programs::{self, Programs},
            };

            $crate::__odd_field!($name: Add add, Sub sub, Mul mul);

            impl ops::Neg for $name {
                type Output = Self;
                #[inline(always)]
                fn neg(self) -> Self {
                    Programs::neg([&self])[0]
                }
            }

            impl Field for $name {
                const NAME: &'static str = $spec;
                const CHARACTERISTIC: &'static str = $characteristic;
                const MODULI: &'static [Modulus] = $moduli;
                const BYTES: usize = $bytes;
                const ZERO: Self = Self([[0; _]; _]);
                const ONE: Self = Self(Self::STORED_ONE);

                type Bytes = [u8; $bytes];
                type Packed<V: Vector> = Self;

                #[inline]
                fn run<K: Kernel>(_: Backend, kernel: K) -> K::Output {
                    kernel.run::<Portable>()
                }
                #[inline(always)]
                fn square(self) -> Self {
                    Programs::square([&self])[0]
                }
                #[inline]
                fn invert(self) -> Option<Self> {
                    Programs::invert(self)
                }
                #[inline]
                fn sqrt(self) -> Option<Self> {
                    let [(is_square, inverse)] = Programs::inverse_sqrt([self]);
                    is_square.then(|| self * inverse)
                }
                #[inline]
                fn to_le_bytes(self) -> Self::Bytes {
                    programs::to_le_bytes(self)
                }
                #[inline]
                fn from_le_bytes(bytes: &[u8]) -> Option<Self> {
                    programs::from_le_bytes(bytes)
                }
                #[inline]
                fn from_hash(bytes: &[u8]) -> Self {
                    programs::from_hash(bytes)
                }
            }

            impl OddField for $name {
                const BITS: usize = $bits;
                const NON_SQUARE: Self = Self(Self::STORED_NON_SQUARE);
                const GENERATOR: Self = Self(Self::STORED_GENERATOR);

                #[inline]
                fn from_u64(n: u64) -> Self {
                    programs::from_u64(n)
                }
                #[inline]
                fn sgn0(self) -> bool {
                    programs::sgn0(self)
                }
                #[inline]
                fn is_in_prime_field(self) -> bool {
                    self.0[1..].as_flattened().iter().all(|&limb| limb == 0)
                }
                #[inline]
                fn frobenius(self) -> Self {
                    Programs::frobenius([&self])[0]
                }
                #[inline]
                fn is_square(self) -> bool {
                    Programs::is_square(self)
                }
                #[inline]
                fn inverse_sqrt<const N: usize>(x: [Self; N]) -> [(bool, Self); N] {
                    Programs::inverse_sqrt(x)
                }
            }

            impl Packed for $name {
                type Scalar = Self;
                const LANES: usize = 1;

                #[inline(always)]
                fn splat(element: Self) -> Self {
                    element
                }
                #[inline(always)]
                fn from_fn(mut element: impl FnMut(usize) -> Self) -> Self {
                    element(0)
                }
                #[inline(always)]
                fn for_each(self, mut visit: impl FnMut(usize, Self)) {
                    visit(0, self)
                }
                #[inline(always)]
                fn square(self) -> Self {
                    Field::square(self)
                }
                #[inline(always)]
                fn zero_lanes(self) -> Mask {
                    (self == <Self as Field>::ZERO).into()
                }
                #[inline(always)]
                fn select(mask: Mask, set: Self, clear: Self) -> Self {
                    if mask & 1 == 1 { set } else { clear }
                }
            }
        };
    };
    ($name:ident: $($trait:ident $method:ident),*) => {$(
        impl ::core::ops::$trait for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                $crate::odd::programs::Programs::$method([&self, &other])[0]
            }
        }
    )*};
}
