//! What the generator makes of a family's spec, and of a description of formulas.

use super::{Array, Codec, FamilyModel, Map, Model};
use crate::{
    backend::{Mask, Vector},
    field::Field,
};

/// The constants of `specs/families/NAME.toml`.
pub trait FamilySpec: 'static {
    /// The stem of the file.
    const NAME: &'static str;
    /// The suffix of the tag under which candidate curves are hashed.
    const TAG: &'static str;
    /// The map that namespaces use.
    const MAP: Map;
    /// Whether the curve's constant is β⁴ for a β in the base field.
    const GLS: bool;
    /// Whether its security has not been assessed.
    const EXPERIMENTAL: bool;
    /// The representation that namespaces use.
    type Fastest: Representation<Model: FamilyModel>;
}

/// Field elements of a representation, one to a lane.
pub type PackedElement<R, V> = <<R as Representation>::Field as Field>::Packed<V>;
/// Its constants, in every lane.
pub type PackedConstants<R, V> = <R as Representation>::Constants<PackedElement<R, V>>;
/// Points, one to a lane.
pub type PackedPoint<R, V> = <R as Representation>::Point<PackedElement<R, V>>;
/// Addends, one to a lane.
pub type PackedAddend<R, V> = <R as Representation>::Addend<PackedElement<R, V>>;
/// Affine points, one to a lane.
pub type PackedAffine<R, V> = <<R as Representation>::Model as Model>::Affine<PackedElement<R, V>>;

/// The formulas of `specs/formulas/NAME.toml`, compiled for one field. They are right on every input: where the
/// description declares exceptional cases, the generated code handles them.
pub trait Representation: Copy + Send + Sync + 'static {
    /// The stem of the file.
    const NAME: &'static str;
    /// How its points are encoded.
    const CODEC: Codec;
    /// The cost of [`add`](Self::add), as the compiler counted it.
    const ADD_COST: &'static str;
    /// Whether [`prepare`](Self::prepare) needs an inverse.
    const PREPARE_INVERTS: bool;
    /// Whether [`normalise`](Self::normalise) does.
    const NORMALISE_INVERTS: bool;

    /// The field.
    type Field: Field;
    /// The model.
    type Model: Model<Field = Self::Field>;
    /// What the formulas need of the curve's parameters.
    type Constants<T: Copy + Send + Sync>: Array<T>;
    /// The coordinates of a running sum.
    type Point<T: Copy + Send + Sync>: Array<T>;
    /// The coordinates of a prepared operand.
    type Addend<T: Copy + Send + Sync>: Array<T>;

    /// The constants of a curve.
    fn constants<V: Vector>(
        parameters: <Self::Model as Model>::Parameters<PackedElement<Self, V>>,
    ) -> PackedConstants<Self, V>;
    /// The empty sum.
    fn identity<V: Vector>(k: &PackedConstants<Self, V>) -> PackedPoint<Self, V>;
    /// The lanes that hold the identity.
    fn is_identity<V: Vector>(k: &PackedConstants<Self, V>, p: PackedPoint<Self, V>) -> Mask;
    /// −p.
    fn negate<V: Vector>(k: &PackedConstants<Self, V>, p: PackedPoint<Self, V>) -> PackedPoint<Self, V>;
    /// −p.
    fn negate_addend<V: Vector>(k: &PackedConstants<Self, V>, p: PackedAddend<Self, V>) -> PackedAddend<Self, V>;
    /// p + q.
    fn add<V: Vector>(
        k: &PackedConstants<Self, V>,
        p: PackedPoint<Self, V>,
        q: PackedAddend<Self, V>,
    ) -> PackedPoint<Self, V>;
    /// p + q.
    fn sum<V: Vector>(
        k: &PackedConstants<Self, V>,
        p: PackedPoint<Self, V>,
        q: PackedPoint<Self, V>,
    ) -> PackedPoint<Self, V>;
    /// 2p.
    fn double<V: Vector>(k: &PackedConstants<Self, V>, p: PackedPoint<Self, V>) -> PackedPoint<Self, V>;
    /// The lanes in which p = q.
    fn equals<V: Vector>(k: &PackedConstants<Self, V>, p: PackedPoint<Self, V>, q: PackedAddend<Self, V>) -> Mask;

    /// What [`prepare`](Self::prepare) needs the inverse of, or else 1.
    fn prepare_denominator<V: Vector>(
        k: &PackedConstants<Self, V>,
        p: PackedAffine<Self, V>,
    ) -> [PackedElement<Self, V>; 1];
    /// An affine point as an addend. The inverse of zero is given as zero.
    fn prepare<V: Vector>(
        k: &PackedConstants<Self, V>,
        p: PackedAffine<Self, V>,
        inverse: [PackedElement<Self, V>; 1],
    ) -> PackedAddend<Self, V>;
    /// What [`normalise`](Self::normalise) needs the inverse of, or else 1.
    fn normalise_denominator<V: Vector>(
        k: &PackedConstants<Self, V>,
        p: PackedPoint<Self, V>,
    ) -> [PackedElement<Self, V>; 1];
    /// A sum as an affine point. The inverse of zero is given as zero.
    fn normalise<V: Vector>(
        k: &PackedConstants<Self, V>,
        p: PackedPoint<Self, V>,
        inverse: [PackedElement<Self, V>; 1],
    ) -> PackedAffine<Self, V>;
}
