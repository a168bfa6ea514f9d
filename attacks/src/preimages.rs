//! The inverses of the maps, which show how evenly each covers its curve. Throughout, q is the size of the field.
//!
//! Each model solves its map's equations for the few field elements that could lead to a point. The library's own map
//! then sifts those, so no preimage is false; the [census](crate::census) shows that none is missed.
//!
//! - Pornin's map has q/4 values of c, each with two signs. A point fixes m and the sign, and c is then m, m + z², or
//!   z²·t for either root of t² + t = m/z².
//! - Under Elligator 2 a point fixes s. Then Z·u² is −J/s − 1 or its reciprocal, and the sign of x says which. A
//!   twisted class has two values of s.
//! - Under SWU, Z·u² is a root of t² + t = b/(3x − b), or the reciprocal of one. The sign of y chooses between ±u.
//!
//! So no point has more than α preimages, in any field. β is α over their mean number, and the *crowding* is q times
//! the chance that two inputs have equal or opposite images. The last two columns take the traces and quadratic
//! characters in a map for independent fair bits. The example `preimages` checks the table, on every input in toy
//! fields and on a sample in each family.
//!
//! | Map | α | β | Shares of the group with 0, 1, 2, … preimages | Crowding |
//! |---|---|---|---|---|
//! | Pornin's | 4 | 4 | 14, 7, 9, 1, 1 in 32 | 8.5 |
//! | Elligator 2, Edwards | 2 | 2 | 1, 0, 1 in 2 | 4 |
//! | Elligator 2, twisted | 4 | 2 | 1, 0, 2, 0, 1 in 4 | 6 |
//! | SWU | 6 | 6 | 5, 0, 2, 0, 1 in 8 | 6 |
//!
//! Under SWU only the image of u = 0 and its negative can have more than four. By Hasse's bound, β is within a factor
//! (1 ± 1/√q)² of the figure shown. In an odd field the reduction of a draw modulo p at most doubles α and β for each
//! coefficient.
//!
//! Each map is therefore an *(α, β)-weak encoding* in the sense of Maitin-Shepard, Tibouchi and Aranha ("Elliptic Curve
//! Multiset Hash", section 4.1, as the study "Ephemeral ECMH" states it). After a random oracle, a collision with
//! multiplicities below r then gives a discrete logarithm. That reduction spends about β scalar multiplications for
//! each hash and loses half its chance, so it proves less than the cost of rho. It does not make a point
//! indifferentiable from a random one, and says nothing of try-and-increment, the sum map or the projections of IDs. No
//! specialist has reviewed the argument.

use ecmh::lab::{
    backend::{Backend, Portable},
    field::{
        Field, OddField,
        binary::{BinaryField, Lanes},
    },
    group::{Affine, Binary, Codec, Draw, Edwards, FamilyModel, Model, Twisted, Weierstrass},
};

/// A model whose map can be run backwards.
pub trait Invertible: FamilyModel {
    /// The number of the map's inputs over the size of the field.
    const INPUTS: f64 = 1.0;

    /// The distinct inputs that hold an element, each as one of the draws that the map reads as it.
    fn inputs(element: Self::Field) -> Vec<Draw> {
        let bytes = element.to_le_bytes();
        vec![std::array::from_fn(|i| bytes.as_ref().get(i).copied().unwrap_or(0))]
    }

    /// −P.
    fn negate(point: Affine<Self>) -> Affine<Self>;

    /// A function that gives every element that the map could send to ±P, and perhaps others.
    fn solver(&self) -> impl Fn(Affine<Self>) -> Vec<Self::Field>;
}

/// The library's map.
pub fn map<M: FamilyModel>(model: &M, draws: &[Draw]) -> Vec<Affine<M>> {
    let hashes = Vec::from_iter(draws.iter().map(|draw| std::array::from_fn(|i| draw[i % 16])));
    let mut points = Vec::new();
    model.map(Backend::selected().unwrap(), &hashes, &mut points);
    points
}

/// The encodings, as integers. Only binary curves have a choice of codec.
pub fn encode<M: FamilyModel>(model: &M, points: &[Affine<M>]) -> Vec<u128> {
    let mut bytes = Vec::new();
    model.encode(Backend::selected().unwrap(), Codec::W, points, &mut bytes);
    let integer = |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | u128::from(byte));
    bytes.chunks(M::ENCODED_LEN).map(integer).collect()
}

/// All the preimages of each point, in ascending order.
pub fn preimages<M: Invertible>(model: &M, points: &[Affine<M>]) -> Vec<Vec<Draw>> {
    let solve = model.solver();
    let mut candidates = Vec::from_iter(points.iter().map(|&point| {
        let mut inputs = Vec::from_iter(solve(point).into_iter().flat_map(M::inputs));
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }));
    let mut images = encode(model, &map(model, &candidates.concat())).into_iter();
    for (inputs, code) in candidates.iter_mut().zip(encode(model, points)) {
        inputs.retain(|_| images.next() == Some(code));
    }
    candidates
}

/// The first step of Pornin's map, which makes Tr(c) = 1 and Tr(c/z) = 0.
pub fn adjust<F: BinaryField>(c: F) -> F {
    let (a, z) = (F::from_bits(F::A_BITS), F::from_bits(0b10));
    let c = if c.has_trace() { c } else { c + a };
    if Lanes::<F, Portable>::from(c).over_z().trace_lanes() != 0 { c + a * z } else { c }
}

impl<F: BinaryField> Invertible for Binary<F> {
    const INPUTS: f64 = 0.5;

    /// An adjusted c, with either sign.
    fn inputs(c: F) -> Vec<Draw> {
        if adjust(c) == c { [0, 1 << 127].map(|sign| (c.to_bits() | sign).to_le_bytes()).into() } else { Vec::new() }
    }

    fn negate([xbar, x, ww]: [F; 3]) -> [F; 3] {
        [xbar, x, ww + F::ONE]
    }

    /// The point fixes m = (x̄ + x)², which is c, c + z², or z²·(t² + t) for c = z²·t.
    fn solver(&self) -> impl Fn([F; 3]) -> Vec<F> {
        let zz = F::from_bits(0b100);
        let over_zz = zz.invert().unwrap();
        move |[xbar, x, _]| {
            let m = (xbar + x).square();
            let third = (m * over_zz).solve_quadratic().map(|t| zz * t);
            [m].into_iter().chain(third).flat_map(|c| [c, c + zz]).collect()
        }
    }
}

impl<F: OddField> Invertible for Edwards<F> {
    fn negate([x, y]: [F; 2]) -> [F; 2] {
        [-x, y]
    }

    fn solver(&self) -> impl Fn([F; 2]) -> Vec<F> {
        |[_, y]| elligator(F::ONE, self.parameters()[0], y)
    }
}

impl<F: OddField> Invertible for Twisted<F> {
    fn negate([x, y]: [F; 2]) -> [F; 2] {
        [-x, y]
    }

    /// The map may have reached either member of the class.
    fn solver(&self) -> impl Fn([F; 2]) -> Vec<F> {
        |[_, y]| [y, -y].into_iter().flat_map(|y| elligator(-F::ONE, self.parameters()[0], y)).collect()
    }
}

impl<F: OddField> Invertible for Weierstrass<F> {
    fn negate([x, y]: [F; 2]) -> [F; 2] {
        [x, -y]
    }

    /// The library keeps Z to itself, so this takes the first of the trial sequence that explains a few images.
    fn solver(&self) -> impl Fn([F; 2]) -> Vec<F> {
        let ([b], probes) = (self.parameters(), [2, 3, 4, 5].map(F::from_u64));
        let images = map(self, &probes.map(Self::inputs).concat());
        let explains = |&z: &F| probes.iter().zip(&images).all(|(u, &[x, _])| swu(b, z, x).contains(u));
        let mut trials = (0..1024).map(|n| F::GENERATOR + F::from_u64(n)).flat_map(|z| [z, -z]);
        let z = trials.find(explains).expect("the map is SWU");
        move |[x, _]| swu(b, z, x)
    }
}

/// The abscissa s = (1 + y)/(1 − y) is −J/(1 + t), or the same of 1/t. At the identity t = −1, and at s = 0, t = 0.
fn elligator<F: OddField>(a: F, d: F, y: F) -> Vec<F> {
    let j_over_s = ((a - d) * (F::ONE + y)).invert().map(|inverse| (a + d + a + d) * (F::ONE - y) * inverse);
    roots([j_over_s.map_or(F::ZERO, |ratio| -ratio - F::ONE)], F::NON_SQUARE)
}

/// The abscissa is (b/3)·(1 + 1/(t² + t)), or the same of 1/t. The exceptional one comes from t² + t = 0.
fn swu<F: OddField>(b: F, z: F, x: F) -> Vec<F> {
    let [one, two, three] = [1, 2, 3].map(F::from_u64);
    // (2t + 1)² = 1 + 4b/(3x − b).
    let root = (three * x - b).invert().and_then(|inverse| (one + two * two * b * inverse).sqrt());
    let solutions = root.into_iter().flat_map(|root| [root, -root]).map(|root| (root - one) * two.invert().unwrap());
    let exceptional = (three * x * z == -b).then_some([F::ZERO, -one]);
    roots(solutions.chain(exceptional.into_iter().flatten()), z)
}

/// Each u for which Z·u² is one of these, or the reciprocal of one.
fn roots<F: OddField>(ts: impl IntoIterator<Item = F>, z: F) -> Vec<F> {
    let (ts, over_z) = (ts.into_iter().flat_map(|t| [Some(t), t.invert()]).flatten(), z.invert());
    ts.filter_map(|t| (t * over_z?).sqrt()).flat_map(|u| [u, -u]).collect()
}
