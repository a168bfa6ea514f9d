//! The attacks behind `docs/security.md`, run on toy curves and on the XOR checksum.
//!
//! An attack knows only what `docs/formats.md` makes public. The library's own digest and decoder then judge what it
//! built. Every run is seeded, so the figures are the same on every machine.

#![cfg(feature = "in-repository")]

pub mod birthday;
pub mod census;
pub mod collision;
pub mod preimages;
pub mod public;
pub mod rho;
mod sample;
pub mod stall;
pub mod toys;
pub mod victims;
mod wagner;
pub mod xor;

pub use sample::Sample;
