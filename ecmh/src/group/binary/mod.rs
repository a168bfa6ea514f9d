//! Ordinary binary curves, y² + x̄y = x̄³ + a·x̄² + B with Tr(a) = 1.
//!
//! The order of such a curve is twice an odd number, and the group is the part of odd order: the identity, and the
//! points with Tr(x̄) = 1. Following Pornin ("Efficient and Complete Formulas for Binary Curves", IACR ePrint
//! 2022/1325), put b = √B, λ = x̄ + y/x̄, w² = λ + 1 + a and x = b/x̄. The curve's equation then reads
//!
//! ```text
//! x̄ + x = w² + w + a,    x̄·x = b.
//! ```
//!
//! So for d = w² + w + a, the two abscissas are the roots of X² + d·X + b, which exist when Tr(b/d²) = 0. As
//! Tr(d) = 1, one root has trace 1, and that is x̄. Thus w alone determines the point, and w + 1 is its negative.
//!
//! An affine point here is (x̄, x, w²), since decoding and the map find all three, and every representation then makes
//! its addend without an inversion. The identity has x̄ = x = 0.

mod codec;
mod pornin;

use alloc::vec::Vec;

use super::{Codec, Draw, FamilyModel, ItemHash, Map, Model};
use crate::{
    backend::{Backend, Paired, Vector},
    field::{
        Field, Packed,
        binary::{BinaryField, Lanes, scalar},
    },
};

/// The curve with one constant B.
#[derive(Clone, Debug)]
pub struct Binary<F> {
    b: F,
}

impl<F: BinaryField> Model for Binary<F> {
    type Field = F;
    type Parameters<T: Copy + Send + Sync> = [T; 4];
    type Affine<T: Copy + Send + Sync> = [T; 3];

    const ENCODED_LEN: usize = F::BYTES;

    /// B, b, β = √b and 1/b.
    fn parameters(&self) -> [F; 4] {
        [Field::square(self.b), self.b, scalar::sqrt(self.b), self.b.invert().unwrap_or(F::ZERO)]
    }

    fn encode(&self, backend: Backend, codec: Codec, points: &[[F; 3]], bytes: &mut Vec<u8>) {
        codec::encode(backend, codec, points, bytes);
    }

    fn decode(&self, backend: Backend, codec: Codec, bytes: &[u8]) -> Vec<Option<[F; 3]>> {
        codec::decode(backend, codec, self.b, bytes)
    }
}

impl<F: BinaryField> FamilyModel for Binary<F> {
    const MAPS: &'static [Map] = &[Map::Pornin, Map::PorninSum, Map::TryAndIncrement];

    fn new(constant: F) -> Option<Self> {
        (constant != F::ZERO).then(|| Self { b: scalar::sqrt(constant) })
    }

    fn lift(&self, backend: Backend, draws: &[Draw]) -> Vec<Option<[F; 3]>> {
        codec::lift(backend, self.b, draws)
    }

    fn map(&self, backend: Backend, hashes: &[ItemHash], points: &mut Vec<[F; 3]>) {
        let start = points.len();
        points.resize(start + hashes.len(), [F::ZERO; 3]);
        backend.run(Paired(pornin::Pornin { backend, b: self.b, hashes, points: &mut points[start..] }));
    }
}

/// The point with this w, given an f with f² + f = b/d². The roots of X² + d·X + b are d·f and d·f + d.
#[inline(always)]
fn from_w<F: BinaryField, V: Vector>(w: Lanes<F, V>, f: Lanes<F, V>) -> [Lanes<F, V>; 3] {
    let ww = w.square();
    let d = ww + w + Lanes::one().times_a();
    let root = d * f;
    let [x] = root.by_trace([root + d], [root]);
    [x + d, x, ww]
}
