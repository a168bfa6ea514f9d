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
//! | `ff` | `ff::Field` for those of odd characteristic, and `ff::PrimeField` for the prime ones |
//! | `rand` | `random(rng)`, and `StandardUniform` |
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
