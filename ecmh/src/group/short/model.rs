//! The encoding of SEC 1: the byte 2 or 3, for an even or an odd y, and then x with its highest byte first. The identity
//! is as many zeros.

use alloc::vec::Vec;

use crate::{
    backend::Backend,
    field::{OddField, odd::sqrt_ratios},
    group::{Codec, Model, odd::signed_root},
};

/// The curve y² = x³ + a·x + b, with b ≠ 0. As an affine point the identity is (0, 0), which lies on no such curve.
#[derive(Clone)]
pub struct Short<F> {
    /// The coefficient of x.
    pub a: F,
    /// The constant.
    pub b: F,
}

impl<F: OddField> Model for Short<F> {
    type Field = F;
    type Parameters<T: Copy + Send + Sync> = [T; 1];
    type Affine<T: Copy + Send + Sync> = [T; 2];

    const ENCODED_LEN: usize = 1 + F::BYTES;

    fn parameters(&self) -> [F; 1] {
        [self.a]
    }

    fn encode(&self, _: Backend, _: Codec, points: &[[F; 2]], bytes: &mut Vec<u8>) {
        for &[x, y] in points {
            bytes.push(if [x, y] == [F::ZERO; 2] { 0 } else { 2 + u8::from(y.sgn0()) });
            bytes.extend(x.to_le_bytes().as_ref().iter().rev());
        }
    }

    fn decode(&self, _: Backend, _: Codec, bytes: &[u8]) -> Vec<Option<[F; 2]>> {
        let (mut codes, mut ratios, mut points) = (Vec::new(), Vec::new(), Vec::new());
        for encoding in bytes.chunks_exact(Self::ENCODED_LEN) {
            let x = F::from_le_bytes(&Vec::from_iter(encoding[1..].iter().rev().copied()));
            codes.push((encoding[0], x));
            ratios.push([x.map_or(F::ONE, |x| (x.square() + self.a) * x + self.b), F::ONE]);
        }
        for (&code, &root) in codes.iter().zip(&sqrt_ratios(&ratios)) {
            points.push(match code {
                (0, Some(x)) if x == F::ZERO => Some([F::ZERO; 2]),
                (prefix @ (2 | 3), Some(x)) => signed_root(root, prefix == 3).map(|y| [x, y]),
                _ => None,
            });
        }
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::field!(Fp4, "specs/toy/fields/fp4.toml");

    #[test]
    fn a_point_of_order_two_has_one_encoding() {
        let curve = Short { a: Fp4::ONE, b: -Fp4::from_u64(2) };
        assert_eq!(curve.decode(Backend::PORTABLE, Codec::X, &[2, 1, 3, 1]), [Some([Fp4::ONE, Fp4::ZERO]), None]);
    }
}
