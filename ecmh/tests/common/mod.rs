//! What the integration tests compare the library with.

#![allow(dead_code)]

#[path = "../../../ecmh-field/tests/common/mod.rs"]
mod fields;
pub mod property;

pub use fields::*;
