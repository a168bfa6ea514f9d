//! What the generator makes of a family's spec and its descriptions.

use super::{Array, Codec, Map, Model};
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
    type Fastest: Representation<Family = Self>;
}

/// Field elements of a representation, one to a lane.
pub type Lanes<R, V> = <<R as Representation>::Field as Field>::Packed<V>;
/// Its constants, in every lane.
pub type Constants<R, V> = <R as Representation>::Constants<Lanes<R, V>>;
/// Points, one to a lane.
pub type Points<R, V> = <R as Representation>::Point<Lanes<R, V>>;
/// Addends, one to a lane.
pub type Addends<R, V> = <R as Representation>::Addend<Lanes<R, V>>;
/// Affine points, one to a lane.
pub type Affines<R, V> = <<R as Representation>::Model as Model>::Affine<Lanes<R, V>>;

/// The formulas of `specs/formulas/NAME.toml`, compiled for one family. They are right on every input: where the
/// description declares exceptional cases, the generated code handles them.
pub trait Representation: Copy + Send + Sync + 'static {
    /// The stem of the file.
    const NAME: &'static str;
    /// How its points are encoded.
    const CODEC: Codec;
    /// The cost of [`add`](Self::add), as the compiler counted it.
    const ADD_COST: &'static str;

    /// The family.
    type Family: FamilySpec;
    /// The family's field.
    type Field: Field;
    /// The family's model.
    type Model: Model<Field = Self::Field>;
    /// What the formulas need of the curve's parameters.
    type Constants<T: Copy + Send + Sync>: Array<T>;
    /// The coordinates of a running sum.
    type Point<T: Copy + Send + Sync>: Array<T>;
    /// The coordinates of a prepared operand.
    type Addend<T: Copy + Send + Sync>: Array<T>;

    /// The constants of a curve.
    fn constants<V: Vector>(parameters: <Self::Model as Model>::Parameters<Lanes<Self, V>>) -> Constants<Self, V>;
    /// The empty sum.
    fn identity<V: Vector>(k: &Constants<Self, V>) -> Points<Self, V>;
    /// The lanes that hold the identity.
    fn is_identity<V: Vector>(k: &Constants<Self, V>, p: Points<Self, V>) -> Mask;
    /// −p.
    fn negate<V: Vector>(k: &Constants<Self, V>, p: Points<Self, V>) -> Points<Self, V>;
    /// −p.
    fn negate_addend<V: Vector>(k: &Constants<Self, V>, p: Addends<Self, V>) -> Addends<Self, V>;
    /// p + q.
    fn add<V: Vector>(k: &Constants<Self, V>, p: Points<Self, V>, q: Addends<Self, V>) -> Points<Self, V>;
    /// p + q.
    fn sum<V: Vector>(k: &Constants<Self, V>, p: Points<Self, V>, q: Points<Self, V>) -> Points<Self, V>;
    /// 2p.
    fn double<V: Vector>(k: &Constants<Self, V>, p: Points<Self, V>) -> Points<Self, V>;
    /// The lanes in which p = q.
    fn equals<V: Vector>(k: &Constants<Self, V>, p: Points<Self, V>, q: Addends<Self, V>) -> Mask;

    /// What [`prepare`](Self::prepare) needs the inverse of, if anything.
    fn prepare_denominator<V: Vector>(k: &Constants<Self, V>, p: Affines<Self, V>) -> Option<[Lanes<Self, V>; 1]>;
    /// An affine point as an addend. The inverse of zero is given as zero.
    fn prepare<V: Vector>(
        k: &Constants<Self, V>,
        p: Affines<Self, V>,
        inverse: [Lanes<Self, V>; 1],
    ) -> Addends<Self, V>;
    /// What [`normalise`](Self::normalise) needs the inverse of, if anything.
    fn normalise_denominator<V: Vector>(k: &Constants<Self, V>, p: Points<Self, V>) -> Option<[Lanes<Self, V>; 1]>;
    /// A sum as an affine point. The inverse of zero is given as zero.
    fn normalise<V: Vector>(
        k: &Constants<Self, V>,
        p: Points<Self, V>,
        inverse: [Lanes<Self, V>; 1],
    ) -> Affines<Self, V>;
}
