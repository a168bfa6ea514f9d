//! Pairings on generated arithmetic, to verify the beacon from which `ecmh` derives its curves: see [`drand`].
//!
//! Everything runs in variable time and is for public data: there is no way to sign. The code has not been audited.
//!
//! # What is promised
//!
//! The module [`drand`], which returns the beacon values and errors of [`ecmh`]. Any release may change the curves
//! and pairings beneath it, which are hidden here, and the features `bw6` and `test-with-blst`. They serve this
//! project's tests and benchmarks.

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
