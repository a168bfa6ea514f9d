//! The two encodings of a binary point, and try-and-increment, which is the decoding of random abscissas.
//!
//! Each is a field element, and a *flag* in the top bit of the last byte, which a field of odd degree leaves spare.
//! The identity is all zeros.
//!
//! | Codec | Element | Flag |
//! |---|---|---|
//! | `X` | x̄ | Tr(y), which negation changes because it adds x̄ to y |
//! | `W` | w | always set, as w = 0 can be a point |

use alloc::{vec, vec::Vec};

use super::from_w;
use crate::{
    backend::{Backend, Kernel, Vector},
    field::{
        Packed,
        batch::{Inverter, MAX_LANES, blend},
        binary::{BinaryField, Lanes},
    },
    group::{
        Codec, Draw,
        coordinates::{load_rows, store_rows},
    },
};

const FLAG: u8 = 0x80;

/// An element, and its flag as 0 or 1.
type Code<F> = [F; 2];

pub(super) fn encode<F: BinaryField>(backend: Backend, codec: Codec, points: &[[F; 3]], bytes: &mut Vec<u8>) {
    let mut codes = vec![[F::ZERO; 2]; points.len()];
    backend.run(Encode { codec, points, codes: &mut codes });
    for &[element, flag] in &codes {
        bytes.extend_from_slice(element.to_le_bytes().as_ref());
        let last = bytes.len() - 1;
        bytes[last] |= FLAG * flag.lane() as u8;
    }
}

pub(super) fn decode<F: BinaryField>(backend: Backend, codec: Codec, b: F, bytes: &[u8]) -> Vec<Option<[F; 3]>> {
    let read = |encoding: &[u8]| {
        let mut element = [0; 16];
        element[..F::BYTES].copy_from_slice(encoding);
        let flag = element[F::BYTES - 1] & FLAG;
        element[F::BYTES - 1] ^= flag;
        Some([F::from_le_bytes(&element[..F::BYTES])?, F::from_lane((flag / FLAG).into())])
    };
    let mut codes = Vec::with_capacity(bytes.len() / F::BYTES);
    for encoding in bytes.chunks_exact(F::BYTES) {
        // No point has the code (0, 0), so it can stand for bytes that are not canonical, and for the identity.
        codes.push(read(encoding).unwrap_or([F::ZERO; 2]));
    }
    let mut points = backend.run(Decode { backend, codec, b, codes: &codes });
    for (i, encoding) in bytes.chunks_exact(F::BYTES).enumerate() {
        if encoding == &[0; 16][..F::BYTES] {
            points[i] = Some([F::ZERO; 3]);
        }
    }
    points
}

/// A draw gives x̄, with a added if its trace is 0, and bit 127 gives Tr(y).
pub(super) fn lift<F: BinaryField>(backend: Backend, b: F, draws: &[Draw]) -> Vec<Option<[F; 3]>> {
    let mut codes = Vec::with_capacity(draws.len());
    for &draw in draws {
        let draw = u128::from_le_bytes(draw);
        let xbar = F::from_bits(draw);
        codes.push([xbar + F::from_lane(F::A_BITS * u128::from(!xbar.has_trace())), F::from_lane(draw >> 127)]);
    }
    backend.run(Decode { backend, codec: Codec::X, b, codes: &codes })
}

/// Tr(y), for y = x̄·(λ + x̄).
#[inline(always)]
fn trace_of_y<F: BinaryField, V: Vector>(xbar: Lanes<F, V>, ww: Lanes<F, V>) -> Lanes<F, V> {
    (xbar * (ww + Lanes::one() + Lanes::one().times_a() + xbar)).trace()
}

struct Encode<'a, F> {
    codec: Codec,
    points: &'a [[F; 3]],
    codes: &'a mut [Code<F>],
}

impl<F: BinaryField> Kernel for Encode<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        for start in (0..self.points.len()).step_by(V::LANES) {
            let [xbar, _, ww]: [Lanes<F, V>; 3] = load_rows(&self.points[start..]);
            let code = match self.codec {
                Codec::X => [xbar, trace_of_y(xbar, ww)],
                Codec::W => blend(xbar.zero_lanes(), [Lanes::zero(); 2], [ww.sqrt(), Lanes::one()]),
            };
            store_rows(&code, &mut self.codes[start..]);
        }
    }
}

struct Decode<'a, F> {
    backend: Backend,
    codec: Codec,
    b: F,
    codes: &'a [Code<F>],
}

impl<F: BinaryField> Kernel for Decode<'_, F> {
    type Output = Vec<Option<[F; 3]>>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let (a, vectors) = (Lanes::<F, V>::one().times_a(), self.codes.len().div_ceil(V::LANES));
        let mut inverter = Inverter::new(vectors);
        for i in 0..vectors {
            let [element, _]: [Lanes<F, V>; 2] = load_rows(&self.codes[i * V::LANES..]);
            inverter.push(if self.codec == Codec::X { element } else { (element.square() + element + a).square() });
        }
        inverter.invert(self.backend, self.b);

        // Each b/x̄ or b/d², which must have trace 0, and the right side of a quadratic equation, last first.
        let mut states = Vec::with_capacity(vectors);
        for i in (0..vectors).rev() {
            let [element, _]: [Lanes<F, V>; 2] = load_rows(&self.codes[i * V::LANES..]);
            let quotient = inverter.pop();
            states.push([quotient, if self.codec == Codec::X { (element + quotient + a).square() } else { quotient }]);
        }
        Lanes::linear_each(&mut states, 1, F::QUADRATIC);

        let mut points = vec![None; vectors * V::LANES];
        for i in 0..vectors {
            let [element, flag]: [Lanes<F, V>; 2] = load_rows(&self.codes[i * V::LANES..]);
            let [quotient, root] = states[vectors - 1 - i];
            let (point, plausible) = if self.codec == Codec::X {
                ([element, quotient, root + trace_of_y(element, root) + flag], element.trace_lanes())
            } else {
                (from_w(element, root), !flag.zero_lanes())
            };
            let valid = plausible & !quotient.trace_lanes();
            let mut rows = [[F::ZERO; 3]; MAX_LANES];
            store_rows(&point, &mut rows);
            for lane in 0..V::LANES {
                points[i * V::LANES + lane] = (valid >> lane & 1 == 1).then_some(rows[lane]);
            }
        }
        points.truncate(self.codes.len());
        points
    }
}
