//! What sets one curve model apart in selection. Everything else is written once, over these traits.

mod binary;
#[cfg(any(feature = "all-families", feature = "lab", test))]
mod odd;
#[cfg(all(test, feature = "all-families"))]
mod tests;

use super::{candidate::Arithmetic, equation::Equation, selection::StartCounter};
use crate::{
    backend::Backend,
    field::{erased::Scalar, polynomial::Polynomial},
    group::{Affine, FamilyModel, Representation},
};

/// A representation whose model has rules. Any will do for the arithmetic of witnesses.
pub trait Selectable: Representation<Model: Rules> {}

impl<R: Representation<Model: Rules>> Selectable for R {}

/// A model's part in selection. `c` is always the constant of the curve: B, b or d.
pub trait Rules: FamilyModel {
    /// Starts what finds the orders of its curves.
    const COUNTER: StartCounter;

    /// A power of two that divides the order of every candidate.
    const COFACTOR: u32;
    /// The orders of the points that the sieve looks for. The first that a candidate has gives its witness.
    const SIEVE: &'static [u32];
    /// q times the chance that the model's map sends two hashes to equal or opposite points.
    /// `attacks/src/preimages.rs` derives it.
    const CROWDING: f64;

    /// Whether selection passes over a constant, beside those that `FamilyModel::new` refuses.
    fn skips(c: Self::Field) -> bool;
    /// An isomorphic Weierstrass curve.
    fn equation(c: Self::Field) -> Equation;
    /// Offers `accept` the x, on that curve or its twist, of points that `order` kills, until it takes one.
    fn find_torsion(c: Self::Field, order: u32, accept: &mut dyn FnMut(Scalar) -> bool) -> bool {
        Self::equation(c).torsion(order as usize).find_root(accept)
    }
    /// A polynomial whose roots are the x, on that curve, of points whose order is twice the cofactor.
    fn even_torsion(c: Self::Field) -> Polynomial {
        Self::equation(c).torsion(2 * Self::COFACTOR as usize)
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

/// Tells whether the points at an x of a candidate's equation have this order, and so refute it.
pub type Refutes<'a> = &'a mut dyn FnMut(u32, Scalar) -> bool;

/// Finds the orders of a family's curves.
pub trait Counter: Sync {
    /// The order of a curve over the cofactor. A counter may offer `refutes` the points of small order that it meets,
    /// and stops with `None` at one that is taken.
    fn count(&self, curve: &dyn Arithmetic, refutes: Option<Refutes>) -> Option<u128>;
    /// The least prime factor of a composite, or `None` in a family whose witnesses need none.
    fn factor(&self, m: u128) -> Option<u128>;
}
