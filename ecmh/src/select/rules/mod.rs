//! What sets one curve model apart in selection. Everything else is written once, over these traits.

mod binary;
mod odd;
#[cfg(all(test, feature = "all-families"))]
mod tests;

use super::{equation::Equation, selection::StartCounter};
use crate::{
    Error,
    backend::Backend,
    group::{Affine, FamilyModel, Representation},
};

/// A representation whose model has rules. Any will do for the arithmetic of witnesses.
pub trait Selectable: Representation<Model: Rules> {}

impl<R: Representation<Model: Rules>> Selectable for R {}

/// A model's part in selection. `c` is always the constant of the curve: B, b or d.
pub trait Rules: FamilyModel {
    /// Starts what finds the orders of its curves.
    const COUNTER: StartCounter;
    /// Whether that needs no outside program.
    const IS_NATIVE: bool;

    /// A power of two that divides the order of every candidate.
    const COFACTOR: u32;
    /// The orders of the points that the sieve looks for. It stops where the search for one more would cost more than
    /// the counts that it saves.
    const SIEVE: &'static [u32];
    /// q times the chance that the model's map sends two hashes to equal or opposite points. `docs/maps.md` derives it.
    const CROWDING: f64;

    /// Whether selection passes over a constant, beside those that `FamilyModel::new` refuses.
    fn skips(c: Self::Field) -> bool;
    /// An isomorphic Weierstrass curve.
    fn equation(c: Self::Field) -> Equation<Self::Field>;
    /// Offers `accept` the x, on that curve or its twist, of points that `order` kills, until it takes one.
    fn find_torsion(c: Self::Field, order: u32, accept: &mut dyn FnMut(Self::Field) -> bool) -> bool {
        Self::equation(c).torsion(order as usize).find_root(accept)
    }
    /// The coordinate of the points with this x on that curve.
    fn coordinate_at(_c: Self::Field, x: Self::Field) -> Option<Self::Field> {
        Some(x)
    }

    /// One of the points ±P ≠ O that a coordinate names, if it names any.
    fn point_at(&self, c: Self::Field, coordinate: Self::Field, backend: Backend) -> Option<Affine<Self>>;
    /// The coordinate that names a point. Only O has none: this is the curve itself, never a quotient.
    fn coordinate(point: &Affine<Self>) -> Option<Self::Field>;
}

/// How far a count must go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// It may stop once the order is known to be inadmissible.
    UntilComposite,
    Whole,
}

/// Finds the orders of a family's curves.
pub trait Counter {
    /// The order of a curve over the cofactor, or `None` if the count stopped early.
    fn count(&mut self, equation: Equation<u128>, effort: Effort) -> Result<Option<u128>, Error>;
    /// The least prime factor of a composite, or `None` from a counter that cannot factor.
    fn factor(&mut self, m: u128) -> Result<Option<u128>, Error>;
}
