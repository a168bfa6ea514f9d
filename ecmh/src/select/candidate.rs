//! One candidate curve, and the arithmetic of its points, with the types of its family erased.

use alloc::boxed::Box;

use super::{equation::Equation, rules::Rules};
use crate::{
    backend::Backend,
    field::{
        Field,
        encoded::{from_integer, to_integer},
        erased::Scalar,
        polynomial::Polynomial,
    },
    group::{Affine, Array, Checksum, Curve, FamilySpec, Representation},
};

/// The encoded coordinates of an affine point of the curve itself, and then zeros. The point can be O.
pub type Coordinates = [u128; 3];

pub struct Candidate {
    pub index: u32,
    /// What was drawn from the seed: the constant, or the β of a GLS curve.
    pub drawn: u128,
    pub curve: Box<dyn Arithmetic>,
}

impl Candidate {
    /// k·P.
    pub fn times(&self, point: &Coordinates, k: u128) -> Coordinates {
        if k == 1 { *point } else { self.curve.times(point, k) }
    }

    /// Whether k·P = O.
    pub fn kills(&self, k: u128, point: &Coordinates) -> bool {
        self.curve.coordinate(&self.times(point, k)).is_none()
    }

    /// The same for a P ≠ O, as (k + 1)·P = P. Formulas that are complete on curves of odd order can collapse to zeros
    /// on others, where a prover's choice of k leads them. Zeros could pass for O, but not for P.
    pub fn surely_kills(&self, k: u128, point: &Coordinates) -> bool {
        self.times(point, k + 1) == *point
    }
}

/// A curve under its model's [`Rules`], with every field element encoded.
pub trait Arithmetic {
    /// An isomorphic Weierstrass curve.
    fn equation(&self) -> Equation;
    /// One of the points ±P ≠ O that a coordinate names, if it names any.
    fn point_at(&self, coordinate: u128) -> Option<Coordinates>;
    /// The coordinate that names a point, unless that is O.
    fn coordinate(&self, point: &Coordinates) -> Option<u128>;
    /// Offers `accept` the x, on that curve or its twist, of points that `order` kills, until it takes one.
    fn find_torsion(&self, order: u32, accept: &mut dyn FnMut(Scalar) -> bool);
    /// A polynomial that has a root just if twice the cofactor divides the order: the x of a point that shows it.
    fn even_torsion(&self) -> Polynomial;
    /// The coordinate of the points with this x on that curve.
    fn coordinate_at(&self, x: Scalar) -> Option<u128>;
    /// k·P.
    fn times(&self, point: &Coordinates, k: u128) -> Coordinates;
    /// Its group, with the map of its family.
    fn into_checksum(self: Box<Self>) -> Box<dyn Checksum>;
}

/// The curve that a family makes of what was drawn, unless it is skipped.
pub fn curve<S: FamilySpec<Fastest: Representation<Model: Rules>>>(
    drawn: u128,
    backend: Backend,
) -> Option<Box<dyn Arithmetic>> {
    let drawn: <S::Fastest as Representation>::Field = from_integer(drawn);
    let constant = if S::GLS { drawn.square().square() } else { drawn };
    if <S::Fastest as Representation>::Model::skips(constant) {
        return None;
    }
    Some(Box::new(Typed { constant, curve: Curve::new(constant, backend)?.with_map_of::<S>() }))
}

struct Typed<R: Representation> {
    constant: R::Field,
    curve: Curve<R>,
}

impl<R: Representation<Model: Rules>> Arithmetic for Typed<R> {
    fn equation(&self) -> Equation {
        R::Model::equation(self.constant)
    }

    fn point_at(&self, coordinate: u128) -> Option<Coordinates> {
        let point = self.curve.model().point_at(self.constant, from_integer(coordinate), self.curve.backend())?;
        Some(encode(point.as_ref()))
    }

    fn coordinate(&self, point: &Coordinates) -> Option<u128> {
        R::Model::coordinate(&decode(point)).map(to_integer)
    }

    fn find_torsion(&self, order: u32, accept: &mut dyn FnMut(Scalar) -> bool) {
        R::Model::find_torsion(self.constant, order, accept);
    }

    fn even_torsion(&self) -> Polynomial {
        R::Model::even_torsion(self.constant)
    }

    fn coordinate_at(&self, x: Scalar) -> Option<u128> {
        Some(to_integer(R::Model::coordinate_at(self.constant, x.get())?))
    }

    fn times(&self, point: &Coordinates, k: u128) -> Coordinates {
        let point: Affine<R::Model> = decode(point);
        encode(self.curve.times(&point, k).as_ref())
    }

    fn into_checksum(self: Box<Self>) -> Box<dyn Checksum> {
        Box::new(self.curve)
    }
}

fn encode<F: Field>(point: &[F]) -> Coordinates {
    let mut coordinates = [0; 3];
    for i in 0..point.len() {
        coordinates[i] = to_integer(point[i]);
    }
    coordinates
}

fn decode<F: Field, A: Array<F>>(coordinates: &Coordinates) -> A {
    let mut point = A::filled(F::ZERO);
    for (i, &coordinate) in coordinates[..A::LEN].iter().enumerate() {
        point.as_mut()[i] = from_integer(coordinate);
    }
    point
}
