//! Twisted Edwards curves, −x² + y² = 1 + d·x²y², modulo the point (0, −1) of order 2.
//!
//! A class is {(x, y), (−x, −y)}. It is encoded as the x of the member whose y has sign 0, or at y = 0 the x of sign
//! 0. That needs no further bit, so a field may fill its bytes.
//!
//! The ratio x/y also determines the class: with x = c·y the equation is a quadratic in y² whose roots multiply to
//! 1/(d·c²), so at most one of them is a square.

use alloc::vec::Vec;

use super::{edwards::Coefficients, signed_root};
use crate::{
    backend::Backend,
    field::{OddField, odd::sqrt_ratios},
    group::{Codec, Draw, FamilyModel, ItemHash, Map, Model},
};

/// The curve with one constant d, over a field in which −1 is a square. An affine point is either member of its class.
#[derive(Clone, Debug)]
pub struct Twisted<F>(Coefficients<F>);

impl<F: OddField> Twisted<F> {
    /// y² = (1 + x²)/(1 − d·x²).
    #[inline(never)]
    fn points(&self, codes: &[Option<F>]) -> Vec<Option<[F; 2]>> {
        let mut ratios = Vec::with_capacity(codes.len());
        for code in codes {
            let xx = code.unwrap_or(F::ZERO).square();
            ratios.push([F::ONE + xx, F::ONE - self.0.d * xx]);
        }
        let roots = sqrt_ratios(&ratios);
        let mut points = Vec::with_capacity(codes.len());
        for i in 0..codes.len() {
            points.push(match (codes[i], signed_root(roots[i], false)) {
                (Some(x), Some(y)) if is_encoded([x, y]) => Some([x, y]),
                _ => None,
            });
        }
        points
    }
}

/// Whether this is the member of its class whose x is the encoding.
fn is_encoded<F: OddField>([x, y]: [F; 2]) -> bool {
    !if y == F::ZERO { x } else { y }.sgn0()
}

impl<F: OddField> Model for Twisted<F> {
    type Field = F;
    type Parameters<T: Copy + Send + Sync> = [T; 1];
    type Affine<T: Copy + Send + Sync> = [T; 2];

    const ENCODED_LEN: usize = F::BYTES;

    fn parameters(&self) -> [F; 1] {
        [self.0.d]
    }

    #[inline(never)]
    fn encode(&self, _: Backend, _: Codec, points: &[[F; 2]], bytes: &mut Vec<u8>) {
        for &[x, y] in points {
            let code = if is_encoded([x, y]) { x } else { -x };
            bytes.extend_from_slice(code.to_le_bytes().as_ref());
        }
    }

    #[inline(never)]
    fn decode(&self, _: Backend, _: Codec, bytes: &[u8]) -> Vec<Option<[F; 2]>> {
        let mut codes = Vec::with_capacity(bytes.len() / F::BYTES);
        for encoding in bytes.chunks_exact(F::BYTES) {
            codes.push(F::from_le_bytes(encoding));
        }
        self.points(&codes)
    }
}

impl<F: OddField> FamilyModel for Twisted<F> {
    const MAPS: &'static [Map] = &[Map::Elligator2, Map::TryAndIncrement];

    fn new(d: F) -> Option<Self> {
        Some(Self(Coefficients::new(-F::ONE, d)?))
    }

    fn lift(&self, _: Backend, draws: &[Draw]) -> Vec<Option<[F; 2]>> {
        self.points(&Vec::from_iter(draws.iter().map(|draw| Some(F::from_hash(draw)))))
    }

    fn map(&self, backend: Backend, hashes: &[ItemHash], points: &mut Vec<[F; 2]>) {
        self.0.elligator(backend, hashes, points);
    }
}
