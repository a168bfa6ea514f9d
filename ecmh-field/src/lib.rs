//! A finite field from one line of TOML.
//!
//! [`field!`] reads a spec at compile time, derives the arithmetic that suits its modulus, checks it, and defines a
//! type. With `modulus = "2^255 - 19"` in `examples/field.toml`:
//!
//! ```
#![doc = include_str!("../examples/field.rs")]
//! ```
//!
//! Arithmetic runs in variable time unless the spec asks for [constant time](field!#secret-values). The crate is
//! `no_std` with `alloc`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | Detection of the CPU on every system that `std` knows, and the variable `ECMH_BACKEND` |
//! | `subtle` (default) | Specs with `constant_time = true` |
//! | `ff` | For such specs, `ff::Field` in odd characteristic and `ff::PrimeField` for a prime (`ff` 0.14) |
//! | `rand` | `random(rng)`, and `StandardUniform` (`rand` 0.10) |
//! | `serde` | An element's text in formats that people read, and its bytes in others |
//! | `zeroize` | `Zeroize` |
//!
//! # Compatibility
//!
//! The macro, what its page says of the type, and the features are stable: a break comes with an upgrade step. The modules
//! and traits serve generated code and the curves of [`ecmh`](https://docs.rs/ecmh), and any release may change them.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[macro_use]
pub mod backend;
pub mod batch;
pub mod binary;
#[doc(hidden)]
pub mod number;
pub mod odd;
#[doc(hidden)]
pub mod secret;
mod traits;

#[cfg(not(feature = "ff"))]
#[doc(hidden)]
pub use __nothing as __ff;
#[cfg(not(feature = "rand"))]
#[doc(hidden)]
pub use __nothing as __rand;
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
pub use __nothing as __serde;
#[cfg(not(feature = "zeroize"))]
#[doc(hidden)]
pub use __nothing as __zeroize;
#[doc(hidden)]
pub use ecmh_macros as __macros;
#[doc(inline)]
pub use number::{Exponent, ParseError};
pub use odd::OddField;
#[cfg(feature = "subtle")]
pub use subtle;
pub use traits::{Field, Modulus, Packed, Ring, debug};
#[cfg(feature = "zeroize")]
pub use zeroize;
#[cfg(feature = "ff")]
pub use {ff, number::ff::Repr};

/// Defines a finite field from a spec file, whose path is relative to the crate's `Cargo.toml`.
///
/// A spec is one line of TOML, such as `modulus = "z^127 + z^63 + 1"` or `modulus = "2^255 - 19"`. A faulty spec is a
/// compile error that gives its file, line and cause, and a changed one triggers a rebuild.
///
/// The type is `Copy`, `Eq`, `Hash`, `Debug` and `Default`, and has:
///
/// | Item | |
/// |---|---|
/// | `+`, `-`, `*`, `/`, their assigning forms, `Sum`, `Product` | on values and references; division by zero panics |
/// | `ZERO`, `ONE` | |
/// | `from_u64(n)`, `From<u64>` | `const`; n is reduced, and in a binary field its bits are a polynomial |
/// | `Display`, `FromStr` | `5`, or `0x57` in a binary field, or `[5, 0]` in an extension; fails with [`ParseError`] |
/// | `constant(text)` | `FromStr` for a `const` |
/// | `square()`, `pow(e)` | e is an [`Exponent`] |
/// | `invert()` | `None` for zero |
/// | `batch_invert(&mut [Self])` | zeros stay zero |
/// | `sqrt()` | `None` for a non-square |
/// | `BYTES`, `to_le_bytes()` | the canonical encoding, `[u8; BYTES]` |
/// | `from_le_bytes(&[u8])` | `None` unless canonical and exactly `BYTES` long |
/// | `frobenius()` | x^p, in an extension of odd characteristic |
///
/// Text may be decimal, `0x` or `0b`, and negative, but not out of range. An encoding has the fewest bytes that hold
/// every element, and that of an extension is its coefficients', lowest first. Which of two roots `sqrt` returns is
/// unspecified.
///
/// ```
/// ecmh_field::field!(pub Fe, "examples/field.toml");
///
/// const X: Fe = Fe::constant("0x1234_5678_9abc_def0_1234");
/// let x = X.pow(3) / Fe::from(7);
/// assert_eq!(x * x.invert().unwrap(), Fe::ONE);
/// assert!(x.square().sqrt().is_some_and(|root| root == x || root == -x));
/// ```
///
/// # Spec syntax
///
/// A spec is a TOML file of at most 64 KiB. Only `modulus` is required.
///
/// | Key | Value |
/// |---|---|
/// | `modulus` | An odd prime of up to 768 bits, or an irreducible polynomial over GF(2) of degree 3 to 571. With `base`, the irreducible monic modulus of an extension. |
/// | `base` | The name of a spec in the same folder, such as `"koala"`. |
/// | `constant_time` | `true` or `false`. An extension follows its base by default. |
/// | `reduction` | For a prime, `"montgomery"` or `"barrett"` in place of the generator's choice. It changes no result. |
/// | `generator` | For a prime, the `MULTIPLICATIVE_GENERATOR` of `ff`, such as `"7"`. |
///
/// A modulus is an expression in `+`, `-`, `*`, `^` and parentheses, over decimal and `0x` numbers and single letters.
/// Spacing, the order of terms, the choice of letter, CRLF and a byte-order mark count for nothing.
///
/// In odd characteristic, the modulus of an extension has degree 2 to 5, like `"t^3 - t - 1"` or `"x^4 - 3"`, with no
/// odd power in degree 4, and coefficients between −2^127 and 2^127. An extension can be a base in turn, up to degree
/// 12 in all, and a modulus may use the letters below it: `"v^3 - (1 + i)"`. A binary field of degree up to 128 takes
/// one extension, `"u^2 + u + c"`, where c has trace 1 and may use the base's letter.
///
/// A generator is tested against each prime below 2^16 that divides p − 1, and against the rest of p − 1 as a whole.
/// The default is the least that passes. If that rest is composite, each of its primes ℓ leaves a chance of 1/ℓ that
/// the order is smaller, so name the generator if a standard fixes one.
///
/// # Secret values
///
/// With `constant_time = true` in the spec, no branch or address depends on an element or on the exponent of `pow`.
/// The repository's `asm-probes` checks that in optimised builds for the targets that it lists, and nothing more is
/// claimed. Text still takes variable time.
///
/// Such a type has `subtle`'s `ConstantTimeEq` and `ConditionallySelectable`. Its `invert`, `sqrt` and `from_le_bytes`
/// return a `CtOption`, a division by zero gives zero, and `pow_vartime` is faster for a public exponent.
#[macro_export]
macro_rules! field {
    ($visibility:vis $name:ident, $path:literal $(,)?) => {
        $crate::__macros::field!($crate, $visibility $name, $path);
    };
}
