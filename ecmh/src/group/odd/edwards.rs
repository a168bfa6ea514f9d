//! Edwards curves, x² + y² = 1 + d·x²y², and what the twisted ones share with them.
//!
//! The curve a·x² + y² = 1 + d·x²y², where a is a square and d is not, has no points at infinity. It is equivalent to
//! the Montgomery curve K·t² = s³ + J·s² + s, with J = 2(a + d)/(a − d) and K = 4/(a − d), through
//!
//! ```text
//! y = (s − 1)/(s + 1),    x² = (s/t)² = (1 − y²)/(a − d·y²).
//! ```
//!
//! A point is encoded as s and the sign of x. The identity (0, 1) has s = ∞. It takes the code of s = 0 with the sign
//! set, which is free because the only point there is (0, −1).

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::{Signed, signed_root};
use crate::{
    backend::Backend,
    field::{OddField, batch::invert_all, odd::sqrt_ratios},
    group::{Codec, Draw, FamilyModel, ItemHash, Map, Model, map::first_draw},
};

/// The curve with one constant d.
#[derive(Clone, Debug)]
pub struct Edwards<F>(Coefficients<F>);

/// The a and d of a·x² + y² = 1 + d·x²y².
#[derive(Clone, Debug)]
pub(super) struct Coefficients<F> {
    a: F,
    pub d: F,
}

impl<F: OddField> Coefficients<F> {
    /// Refuses a curve whose addition law is incomplete, and the one with J = 0, where Elligator is constant.
    pub fn new(a: F, d: F) -> Option<Self> {
        (!(a * d).is_square() && (a == F::ONE || a.is_square()) && a + d != F::ZERO).then_some(Self { a, d })
    }

    /// x² as a ratio, at s = n/m. As a/d is not a square, the denominator vanishes only if both n and m do.
    #[inline(always)]
    fn x_squared(&self, n: F, m: F) -> [F; 2] {
        let (above, below) = ((n - m).square(), (n + m).square());
        [below - above, self.a * below - self.d * above]
    }

    /// Elligator 2 (Bernstein, Hamburg, Krasnova and Lange, "Elligator: Elliptic-Curve Points Indistinguishable from
    /// Uniform Random Strings").
    ///
    /// With t = Z·u², the abscissas s = −J/(1 + t) and t·s sum to −J, so s² + J·s + 1 is the same at both. Then x² at
    /// the second is t times x² at the first, and just one is a square. The sign of x is 1 if that is the first.
    #[inline(never)]
    pub fn elligator(&self, backend: Backend, hashes: &[ItemHash], points: &mut Vec<[F; 2]>) {
        let (sum, difference) = (self.a + self.d, self.d - self.a);
        let n = sum + sum;
        let (mut inputs, mut ratios) = (Vec::with_capacity(hashes.len()), Vec::with_capacity(hashes.len()));
        for hash in hashes {
            let u = F::from_hash(&first_draw(hash));
            let t = F::NON_SQUARE * u.square();
            let m = difference * (F::ONE + t);
            inputs.push([u, t, m]);
            ratios.push(self.x_squared(n, m));
        }
        let roots = sqrt_ratios(&ratios);

        // s = −1 would need x² = 1/d, so no denominator is zero.
        let (start, mut inverses) = (points.len(), Vec::with_capacity(hashes.len()));
        points.reserve(hashes.len());
        for i in 0..hashes.len() {
            let ([u, t, m], (is_first, root)) = (inputs[i], roots[i]);
            let [x, n] = select_unpredictable(is_first, [root, n], [root * u, n * t]);
            points.push([x.with_sign(is_first), n - m]);
            inverses.push(n + m);
        }
        invert_all(backend, &mut inverses);
        for i in 0..hashes.len() {
            points[start + i][1] = points[start + i][1] * inverses[i];
        }
    }
}

impl<F: OddField> Edwards<F> {
    const IDENTITY: Signed<F> = Signed(F::ZERO, true);

    #[inline(never)]
    fn points(&self, backend: Backend, codes: &[Option<Signed<F>>]) -> Vec<Option<[F; 2]>> {
        let (mut ratios, mut inverses) = (Vec::with_capacity(codes.len()), Vec::with_capacity(codes.len()));
        for code in codes {
            let Signed(s, _) = code.unwrap_or(Self::IDENTITY);
            ratios.push(self.0.x_squared(s, F::ONE));
            inverses.push(s + F::ONE);
        }
        let roots = sqrt_ratios(&ratios);
        invert_all(backend, &mut inverses);
        let mut points = Vec::with_capacity(codes.len());
        for i in 0..codes.len() {
            points.push(match codes[i] {
                None => None,
                Some(code) if code == Self::IDENTITY => Some([F::ZERO, F::ONE]),
                Some(Signed(s, sign)) => signed_root(roots[i], sign).map(|x| [x, (s - F::ONE) * inverses[i]]),
            });
        }
        points
    }
}

impl<F: OddField> Model for Edwards<F> {
    type Field = F;
    type Parameters<T: Copy + Send + Sync> = [T; 1];
    type Affine<T: Copy + Send + Sync> = [T; 2];

    const ENCODED_LEN: usize = Signed::<F>::BYTES;

    fn parameters(&self) -> [F; 1] {
        [self.0.d]
    }

    #[inline(never)]
    fn encode(&self, backend: Backend, _: Codec, points: &[[F; 2]], bytes: &mut Vec<u8>) {
        let mut inverses = Vec::with_capacity(points.len());
        for &[_, y] in points {
            inverses.push(F::ONE - y);
        }
        invert_all(backend, &mut inverses);
        for i in 0..points.len() {
            let [x, y] = points[i];
            let code = if y == F::ONE { Self::IDENTITY } else { Signed((F::ONE + y) * inverses[i], x.sgn0()) };
            code.write(bytes);
        }
    }

    #[inline(never)]
    fn decode(&self, backend: Backend, _: Codec, bytes: &[u8]) -> Vec<Option<[F; 2]>> {
        self.points(backend, &Signed::read_all(bytes))
    }
}

impl<F: OddField> FamilyModel for Edwards<F> {
    const MAPS: &'static [Map] = &[Map::Elligator2, Map::TryAndIncrement];

    fn new(d: F) -> Option<Self> {
        Some(Self(Coefficients::new(F::ONE, d)?))
    }

    fn lift(&self, backend: Backend, draws: &[Draw]) -> Vec<Option<[F; 2]>> {
        self.points(backend, &Signed::from_draws(draws))
    }

    fn map(&self, backend: Backend, hashes: &[ItemHash], points: &mut Vec<[F; 2]>) {
        self.0.elligator(backend, hashes, points);
    }
}
