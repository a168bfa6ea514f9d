//! Finite fields: the traits and routines of `ecmh-field`, and the fields that the library ships.

pub(crate) mod encoded;
pub(crate) mod polynomial;

pub use ecmh_field::*;

/// The fields of `specs/fields/`.
#[macro_use]
pub mod shipped {
    #[cfg(feature = "all-families")]
    ecmh_macros::fields!(crate, "*", "specs/fields");
    #[cfg(not(feature = "all-families"))]
    ecmh_macros::fields!(crate, "gf2_127", "specs/fields");
}
