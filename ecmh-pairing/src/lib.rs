//! Pairings on generated arithmetic, to verify the beacon from which `ecmh` derives its curves: see [`drand`].
//!
//! Everything runs in variable time and is for public data: there is no way to sign. The code has not been audited.
//!
//! # What is promised
//!
//! The module [`drand`], which returns the beacon values and errors of [`ecmh`]. Any release may change the curves and
//! pairings beneath it, which are hidden here, and the features `bw6` and `test-with-blst`. They serve this project's
//! tests and benchmarks.
//!
//! # The pairings
//!
//! ```
//! use ecmh::group::{Point, short::FixedCurve};
//! use ecmh_pairing::bls12_381::{Fp12, G1, G2, pairing_product};
//!
//! // e(7·P, Q)·e(−P, 7·Q) = 1.
//! let (p, q) = (G1::GENERATOR, G2::GENERATOR);
//! let (seven_p, seven_q) = (Point::from(p).times(&[7]).normalise(), Point::from(q).times(&[7]).normalise());
//! assert_eq!(pairing_product(&[(seven_p.0, q.0), ((-p).0, seven_q.0)]), Fp12::ONE);
//! ```
//!
//! The pairs of a product share their squarings and one final exponentiation. Each point is affine, and the second lies
//! on the twist. The caller leaves out the identity and checks the subgroups: for other points the result means
//! nothing.
//!
//! A final exponentiation raises to a *multiple* of (p^k − 1)/r, where k is the embedding degree, r the order of the
//! groups and x the curve's seed. The multiple is prime to r, so the result is still a pairing.
//!
//! | Target field | Has | Multiple | Tested against |
//! |---|---|---|---|
//! | `bls12_381::Fp12` | the pairing | 3 | arkworks and blst, which give the same value |
//! | `bw6::bw6_761::Fp6` | the pairing | x + 1 | arkworks, whose multiple is 3(x³ − x² + 1) |
//! | `bw6::bw6_756::Fp6` | the final exponentiation | x + 1 | a plain power |
//! | `bw6::bw6_633::Fp6` | the final exponentiation | x⁵ − x⁴ − x | a plain power |
//!
//! The BW6 curves need the feature `bw6`. Another pairing is a file in `specs/pairings/`, as the macro `pairing!` of
//! `ecmh-macros` describes.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

#[doc(hidden)]
pub mod bls12_381;
#[cfg(feature = "bw6")]
#[doc(hidden)]
pub mod bw6;
pub mod drand;
#[doc(hidden)]
pub mod pairing;
