//! Set reconciliation that resists authored items.
//!
//! Two peers with similar sets exchange about 1.3 *cells* for each item that only one of them has. The cells are those
//! of a rateless invertible Bloom lookup table. Their checksum is a sum of points on a small elliptic curve, which a
//! public [`Beacon`] value selects anew for each epoch, so that whoever authors items cannot make two sets look equal.
//!
//! ```
#![doc = include_str!("../examples/reconcile.rs")]
//! ```
//!
//! Items are bytes, and everything starts from a [`Namespace`]: the curve and the salt of one beacon value.
//!
//! | To | Use |
//! |---|---|
//! | find a difference whose size you can bound, in one message | [`Sketch::for_differences`] |
//! | stream cells until the other side has enough | [`Encoder`] and [`Decoder`] |
//! | keep a changing set and serve many peers from it | [`LiveSet`] and [`session`] |
//! | find how two multisets differ, when each is spread over shards | [`MultisetSketch`] |
//! | compare two multisets in 16 bytes | [`Digest`] |
//! | compute in a finite field of your own | [`field!`] |
//!
//! # Security
//!
//! Forging a checksum takes a nominal 2^52 to 2^63 operations for each epoch, depending on the [`Family`]. All
//! arithmetic runs in variable time, so items must be public. The code has not been audited.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | The variable `ECMH_BACKEND`, sharing between threads, and the system's seeds for hash tables. Without it the crate is `no_std`, with `alloc`. |
//! | `all-families` | Every family. Without it, `binary127` alone. |
//! | `curves` | Fixed curves from specs, for `ecmh-pairing`. It is outside the compatibility promise. |
//! | `lab` | Raw groups and insecure checksums, outside the compatibility promise. |
//!
//! # Compatibility
//!
//! Every later release will open a stored sketch, certificate or digest. It will break what these pages show only where
//! users gain, and its changelog will give the upgrade step. The module `lab` and all hidden items may change freely.

#![no_std]
// A live set's cache of cells is shared between threads only with `std`, and is held in an `Arc` either way.
#![cfg_attr(not(feature = "std"), allow(clippy::arc_with_non_send_sync))]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod digest;
mod error;
#[doc(hidden)]
#[macro_use]
pub mod field;
mod format;
#[doc(hidden)]
#[macro_use]
pub mod group;
mod hash;
mod hint;
mod ids;
#[cfg(feature = "lab")]
pub mod lab;
mod live;
mod namespace;
mod riblt;
mod select;
pub mod session;
mod table_hash;

pub use digest::Digest;
#[doc(hidden)]
pub use ecmh_field::backend;
#[doc(inline)]
pub use ecmh_field::field;
#[doc(hidden)]
pub use ecmh_macros as __macros;
pub use error::{Error, ErrorKind, Limit};
pub use format::{SketchHeader, SketchScan};
pub use hash::{Hashing, Projection};
pub use live::{Archive, LiveSet, Prepared};
pub use namespace::{Beacon, CurveInfo, Family, Namespace, Search};
pub use riblt::{
    Audit, Decoder, Descriptor, Difference, Encoder, Entry, Layout, Limits, MultisetId, MultisetSketch, Settings, Side,
    Sketch, SketchBuilder,
};
pub use table_hash::seed_hash_tables;

// These traits are part of the promise, and a private field could take them away unseen.
const _: () = {
    const fn crosses_threads<T: Send + Sync + Unpin + 'static>() {}
    crosses_threads::<(Beacon, CurveInfo, Descriptor, Difference, Error, Family, Limits, Namespace, Settings)>();
    crosses_threads::<(Decoder, Digest, Encoder, MultisetSketch, Sketch, SketchBuilder, SketchHeader, session::Offer)>(
    );
    #[cfg(feature = "std")]
    crosses_threads::<(LiveSet, Prepared, session::Client, session::Server)>();
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
