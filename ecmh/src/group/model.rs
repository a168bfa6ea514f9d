//! Curve models: the part of a group that does not depend on how sums are kept.

use alloc::vec::Vec;

use super::{Array, Draw, ItemHash, Map};
use crate::{backend::Backend, field::Field};

/// Which coordinate an encoding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    /// The model's usual one: an abscissa, and a sign if it needs one.
    X,
    /// Pornin's w, on a binary curve.
    W,
}

/// A curve of one model, with its encodings. Methods that fill a vector append to it.
pub trait Model: Clone + Send + Sync + 'static {
    /// Its field.
    type Field: Field;
    /// The constants that formulas may name.
    type Parameters<T: Copy + Send + Sync>: Array<T>;
    /// A point in the form that encodings and maps deal in. It can be the identity.
    type Affine<T: Copy + Send + Sync>: Array<T>;

    /// The length of an encoded point.
    const ENCODED_LEN: usize;

    /// The values of its parameters.
    fn parameters(&self) -> Self::Parameters<Self::Field>;
    /// The canonical encodings.
    fn encode(&self, backend: Backend, codec: Codec, points: &[Affine<Self>], bytes: &mut Vec<u8>);
    /// The points of a whole number of encodings; `None` for each that is not canonical or not in the group.
    fn decode(&self, backend: Backend, codec: Codec, bytes: &[u8]) -> Vec<Option<Affine<Self>>>;
}

/// The model of a family: most constants give a curve, and its maps read 16 bytes at a time.
pub trait FamilyModel: Model {
    /// The maps that apply, the deterministic one first.
    const MAPS: &'static [Map];

    /// The curve with this constant, unless it is singular or the model's formulas fail on it.
    fn new(constant: Self::Field) -> Option<Self>;
    /// One round of try-and-increment: the point that each draw stands for, if any.
    fn lift(&self, backend: Backend, draws: &[Draw]) -> Vec<Option<Affine<Self>>>;
    /// The deterministic map, of the first 16 bytes of each hash.
    fn map(&self, backend: Backend, hashes: &[ItemHash], points: &mut Vec<Affine<Self>>);
}

/// An affine point of a model.
pub type Affine<M> = <M as Model>::Affine<<M as Model>::Field>;
