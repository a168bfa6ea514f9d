//! Reading and validating spec files.

mod advice;
mod document;
mod expression;
mod field;
pub(crate) mod generator;
pub(crate) mod polynomial;
mod primality;
pub(crate) mod ring;

pub(crate) use document::{Document, Table, Text};
pub(crate) use expression::{Expression, is_name};
#[cfg(feature = "curves")]
pub(crate) use field::element;
pub use field::{Field, Kind, Odd, Reduction};
pub use primality::is_prime;
