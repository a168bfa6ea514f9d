//! The generator behind [`ecmh`](https://docs.rs/ecmh): spec files in, checked Rust out.
//!
//! To define a field, depend on `ecmh-field` and use its `field!`. This package adds a command that shows what the
//! macro makes of a spec:
//!
//! | Command | Does |
//! |---|---|
//! | `ecmh-codegen check SPEC...` | Runs the full checks, and reports the strategy, bounds and operation counts. |
//! | `ecmh-codegen emit SPEC` | Prints the Rust that the spec becomes. |
//!
//! Each exits with 0, or with 2 after a message. The message for a faulty spec gives its file, line and cause.
//!
//! The documentation of [`field!`](https://docs.rs/ecmh-field/latest/ecmh_field/macro.field.html) has the syntax of a
//! field's spec, and that of [`ecmh-macros`](https://docs.rs/ecmh-macros) the other kinds.
//!
//! # What is promised
//!
//! The two commands with their exit statuses, and the syntax of field specs. Any release may change what the commands
//! print, and the syntax of families, formulas, curves and pairings. It may also change this library's Rust API and
//! its features `curves`, `families` and `pairings`, which are hidden here: they serve only `ecmh`'s own crates, which
//! pin this one by its exact version.

// 1. `spec` reads a file and shows that its field exists.
// 2. `binary` or `odd` derives every constant, and builds straight-line programs whose values carry bounds.
// 3. The same programs are interpreted by the checks and printed as Rust.

#![forbid(unsafe_code)]
// Fields alone use only part of what reads specs and compiles formulas.
#![cfg_attr(not(feature = "families"), allow(dead_code, unused_imports))]

#[cfg(all(feature = "curves", feature = "pairings"))]
mod any;
#[doc(hidden)]
pub mod binary;
#[cfg(feature = "curves")]
#[doc(hidden)]
pub mod curve;
mod error;
#[cfg(feature = "families")]
#[doc(hidden)]
pub mod family;
mod field;
#[cfg(feature = "families")]
#[doc(hidden)]
pub mod folder;
#[doc(hidden)]
pub mod formula;
mod interface;
mod odd;
#[cfg(feature = "pairings")]
#[doc(hidden)]
pub mod pairing;
#[cfg(test)]
mod properties;
#[doc(hidden)]
pub mod spec;
mod tokens;

#[cfg(all(feature = "curves", feature = "pairings"))]
#[doc(hidden)]
pub use any::Spec;
#[doc(hidden)]
pub use {
    error::{Error, Place},
    field::{TRIALS, Target},
    tokens::{snake_name, type_name},
};
