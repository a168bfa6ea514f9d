//! Curves in odd characteristic.

use super::Rules;
use crate::{
    backend::Backend,
    field::{OddField, erased::Scalar, polynomial::Polynomial},
    group::{Edwards, FamilyModel, Twisted, Weierstrass},
    select::{equation::Equation, sea::Sea, selection::StartCounter},
};

/// y² = x³ − 3x + b. A point is named by its x, and O is held as (0, 0).
impl<F: OddField> Rules for Weierstrass<F> {
    const COUNTER: StartCounter = Sea::start;

    const COFACTOR: u32 = 1;
    const SIEVE: &'static [u32] = &[2, 3, 5, 7, 11, 13];
    const CROWDING: f64 = 6.0;

    fn skips(b: F) -> bool {
        has_j_in_prime_field(Self::equation(b))
    }

    fn equation(b: F) -> Equation {
        Equation::new(F::ZERO, F::ZERO, -F::from_u64(3), b)
    }

    fn point_at(&self, _: F, x: F, _: Backend) -> Option<[F; 2]> {
        Some([x, self.ordinate(x)?])
    }

    fn coordinate(&[x, y]: &[F; 2]) -> Option<F> {
        ([x, y] != [F::ZERO; 2]).then_some(x)
    }
}

/// a·x² + y² = 1 + d·x²y², where a is a square and d is not. A point is named by its y.
pub trait EdwardsForm: FamilyModel<Field: OddField> {
    const CROWDING: f64;

    fn a() -> Self::Field;
}

impl<F: OddField> EdwardsForm for Edwards<F> {
    const CROWDING: f64 = 4.0;

    fn a() -> F {
        F::ONE
    }
}

impl<F: OddField> EdwardsForm for Twisted<F> {
    const CROWDING: f64 = 6.0;

    fn a() -> F {
        -F::ONE
    }
}

impl<F: OddField, M: EdwardsForm<Field = F, Affine<F> = [F; 2]>> Rules for M {
    const COUNTER: StartCounter = Sea::start;

    const COFACTOR: u32 = 4;
    const SIEVE: &'static [u32] = &[3, 5, 8, 7, 11, 13];
    const CROWDING: f64 = <M as EdwardsForm>::CROWDING;

    fn skips(d: F) -> bool {
        has_j_in_prime_field(Self::equation(d))
    }

    /// The Montgomery form, scaled to Y² = X³ + 2(a + d)·X² + (a − d)²·X, where X = (a − d)(1 + y)/(1 − y).
    fn equation(d: F) -> Equation {
        let (sum, difference) = (M::a() + d, M::a() - d);
        Equation::new(F::ZERO, sum + sum, difference.square(), F::ZERO)
    }

    /// The points of order 4 have y = 0, and so X = a − d.
    fn even_torsion(d: F) -> Polynomial {
        Self::equation(d).halves(Scalar::of(M::a() - d))
    }

    fn coordinate_at(d: F, x: F) -> Option<F> {
        let difference = M::a() - d;
        Some((x - difference) * (x + difference).invert()?)
    }

    fn point_at(&self, d: F, y: F, _: Backend) -> Option<[F; 2]> {
        // The denominator is not zero, as a/d is not a square.
        let [(is_square, x)] = F::sqrt_ratio([F::ONE - y.square()], [M::a() - d * y.square()]);
        (is_square && y != F::ONE).then_some([x, y])
    }

    fn coordinate(&[_, y]: &[F; 2]) -> Option<F> {
        (y != F::ONE).then_some(y)
    }
}

/// Whether a curve over an extension has its j-invariant in the prime field, and so is a twist of a curve over that.
fn has_j_in_prime_field(equation: Equation) -> bool {
    let field = equation.a1.field;
    field.size != field.characteristic && equation.j_invariant().is_some_and(Scalar::is_in_prime_field)
}
