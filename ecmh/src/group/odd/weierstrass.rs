//! Short Weierstrass curves, y² = x³ − 3x + b.
//!
//! A point is encoded as x and the sign of y. The identity is all ones, which no element is. As an affine point it is
//! (0, 0), which lies on no curve with b ≠ 0.

use alloc::{boxed::Box, vec::Vec};

use once_cell::race::OnceBox;

use super::{Signed, signed_root, swu::Swu};
use crate::{
    backend::Backend,
    field::{OddField, odd::sqrt_ratios},
    group::{Codec, Draw, FamilyModel, ItemHash, Map, Model},
};

const IDENTITY_BYTE: u8 = 0xff;

/// The curve with one constant b.
#[derive(Clone)]
pub struct Weierstrass<F> {
    b: F,
    /// Found on first use, as selection makes hundreds of curves and maps to one.
    swu: OnceBox<Swu<F>>,
}

/// x³ − 3x + b.
#[inline]
pub(super) fn cubic<F: OddField>(x: F, b: F) -> F {
    (x.square() - F::from_u64(3)) * x + b
}

impl<F: OddField> Weierstrass<F> {
    /// One of the y that go with an x, if there are any.
    pub fn ordinate(&self, x: F) -> Option<F> {
        cubic(x, self.b).sqrt()
    }

    #[inline(never)]
    fn points(&self, codes: &[Option<Signed<F>>]) -> Vec<Option<[F; 2]>> {
        let mut ratios = Vec::with_capacity(codes.len());
        for code in codes {
            ratios.push([code.map_or(F::ONE, |Signed(x, _)| cubic(x, self.b)), F::ONE]);
        }
        let roots = sqrt_ratios(&ratios);
        let mut points = Vec::with_capacity(codes.len());
        for i in 0..codes.len() {
            points.push(codes[i].and_then(|Signed(x, sign)| Some([x, signed_root(roots[i], sign)?])));
        }
        points
    }
}

impl<F: OddField> Model for Weierstrass<F> {
    type Field = F;
    type Parameters<T: Copy + Send + Sync> = [T; 1];
    type Affine<T: Copy + Send + Sync> = [T; 2];

    const ENCODED_LEN: usize = Signed::<F>::BYTES;

    fn parameters(&self) -> [F; 1] {
        [self.b]
    }

    #[inline(never)]
    fn encode(&self, _: Backend, _: Codec, points: &[[F; 2]], bytes: &mut Vec<u8>) {
        for &[x, y] in points {
            if [x, y] == [F::ZERO; 2] {
                bytes.resize(bytes.len() + Self::ENCODED_LEN, IDENTITY_BYTE);
            } else {
                Signed(x, y.sgn0()).write(bytes);
            }
        }
    }

    #[inline(never)]
    fn decode(&self, _: Backend, _: Codec, bytes: &[u8]) -> Vec<Option<[F; 2]>> {
        let mut points = self.points(&Signed::read_all(bytes));
        for (i, encoding) in bytes.chunks_exact(Self::ENCODED_LEN).enumerate() {
            if encoding.iter().all(|&byte| byte == IDENTITY_BYTE) {
                points[i] = Some([F::ZERO; 2]);
            }
        }
        points
    }
}

impl<F: OddField> FamilyModel for Weierstrass<F> {
    const MAPS: &'static [Map] = &[Map::Swu, Map::TryAndIncrement];

    /// At b = ±2 the curve is singular.
    fn new(b: F) -> Option<Self> {
        (b != F::ZERO && b.square() != F::from_u64(4)).then(|| Self { b, swu: OnceBox::new() })
    }

    fn lift(&self, _: Backend, draws: &[Draw]) -> Vec<Option<[F; 2]>> {
        self.points(&Signed::from_draws(draws))
    }

    fn map(&self, backend: Backend, hashes: &[ItemHash], points: &mut Vec<[F; 2]>) {
        self.swu.get_or_init(|| Box::new(Swu::new(self.b))).map(backend, hashes, points);
    }
}
