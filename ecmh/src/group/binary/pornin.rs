//! Pornin's map ("Faster Complete Formulas for the GLS254 Binary Curve", IACR ePrint 2023/1688).
//!
//! A value m is d² for some point when Tr(m) = 1 and Tr(b/m) = 0. The input c is adjusted so that Tr(c) = 1 and
//! Tr(c/z) = 0. Since Tr(z) = 0, all three of
//!
//! ```text
//! m₁ = c,    m₂ = c + z²,    m₃ = m₁·m₂/z² = c + (c/z)²
//! ```
//!
//! then have trace 1. Their reciprocals sum to zero, so at least one b/mᵢ has trace 0, and the first such is taken.
//! Only m₃ is inverted, for b/m₁ = (b/m₃)·(c/z² + 1). Bit 127 of the input chooses between w and w + 1.
//!
//! With the inversion shared, a point costs 5M + 2S and two tables.

use alloc::vec::Vec;

use super::from_w;
use crate::{
    backend::{Backend, Kernel, Vector},
    field::{
        Packed,
        batch::Inverter,
        binary::{BinaryField, Lanes},
    },
    group::{ItemHash, coordinates::store_rows, map::first_draw},
};

pub(super) struct Pornin<'a, F> {
    pub backend: Backend,
    pub b: F,
    pub hashes: &'a [ItemHash],
    /// As long as `hashes`.
    pub points: &'a mut [[F; 3]],
}

impl<F: BinaryField> Kernel for Pornin<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let constant = |bits| Lanes::<F, V>::from(F::from_lane(bits));
        let (a, z_squared) = (constant(F::A_BITS), constant(4));

        let vectors = self.hashes.len().div_ceil(V::LANES);
        let (mut inverter, mut states) = (Inverter::new(vectors), Vec::with_capacity(vectors));
        for hashes in self.hashes.chunks(V::LANES) {
            let draws = V::from_fn(|i| u128::from_le_bytes(first_draw(&hashes[i.min(hashes.len() - 1)])));
            let sign = Lanes::from_bits(draws.down().shr(63));
            // Adding a changes Tr(c). Adding a·z then changes Tr(c/z) alone.
            let c = Lanes::<F, V>::from_bits(draws);
            let c = c + (c.trace() + Lanes::one()).times_a();
            let correction = c.over_z().trace().times_a();
            let (c, c_over_z) = (c + correction.monomial_times_z(), c.over_z() + correction);
            let m3 = c + c_over_z.square();
            inverter.push_nonzero(m3);
            states.push([c, c_over_z.over_z(), m3, sign]);
        }
        inverter.invert(self.backend, self.b);

        // Short loops, whose rounds a core can overlap, rather than one long chain for each vector.
        for state in states.iter_mut().rev() {
            let [c, c_over_z_squared, m3, _] = *state;
            let e3 = inverter.pop();
            let e2 = e3 * c_over_z_squared;
            let e1 = e2 + e3;
            let [m, e] = e1.by_trace(e2.by_trace([m3, e3], [c + z_squared, e2]), [c, e1]);
            [state[0], state[1]] = [m + a.times_a(), e];
        }
        // w² + w = √m + a, and f² + f = e.
        Lanes::linear_each(&mut states, 0, F::QUARTIC);
        Lanes::linear_each(&mut states, 1, F::QUADRATIC);
        for i in 0..vectors {
            let [w, f, _, sign] = states[i];
            store_rows(&from_w(w + sign, f), &mut self.points[i * V::LANES..]);
        }
    }
}
