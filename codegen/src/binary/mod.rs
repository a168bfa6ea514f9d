//! Binary fields: from a modulus to proved programs on vector lanes.
//!
//! `lower` builds every way to multiply and reduce, `plan` keeps the cheapest for each instruction set, and `prove`
//! shows that they are right on all inputs. An extension that outgrows a lane is a `pair`, and a degree above 128 is
//! `long`. Any irreducible modulus serves, at a few shifts for each term of it and of its reciprocal.

mod field;
mod formula;
pub mod ir;
mod long;
mod lower;
mod pair;
mod plan;
mod polynomial;
mod print;
mod prove;
#[cfg(test)]
mod tests;

pub(crate) use field::Binary;
pub(crate) use formula::{clmuls, print_formula};
pub(crate) use long::Long;
pub(crate) use pair::Pair;
use plan::Multiplier;
pub(crate) use plan::Plan;
