//! Which group orders a family admits.
//!
//! Every curve of a family has a multiple of the cofactor h as its order. An order can exceed 2^128, so it is always
//! handled as the quotient m = order/h.
//!
//! The GHS attack moves a logarithm on a binary curve to the Jacobian of a curve over a subfield. It extends to every
//! isogenous curve, so whether it applies depends on the order alone.
//!
//! - Modulo 127, 2 has order 7, so a few curves over GF(2^127) descend to a genus of at most 255. `sage/descent.py`
//!   derives their 65 orders, which are refused. The study "Ephemeral ECMH" makes no such check, and estimates that it
//!   affects one seed in 2^52.
//! - Modulo 109, 2 has order 36, and the study finds that every descent has a genus of at least 2^35.
//! - Over GF(2^122), the study finds that descent to GF(2^61) gains nothing over rho.
//! - No other degree has been assessed, so the generator wants `experimental = true` for it.

use alloc::vec::Vec;
use core::{iter::successors, ops::RangeInclusive};

use super::{modular::Modular, prime::is_prime};

/// The embedding degree must exceed the square of this.
const STEPS: usize = 1 << 10;

/// The prime r of each order 2r over GF(2^127) that the generalised GHS descent reaches, one a line.
const DESCENT_127: &str = include_str!("../../specs/descent/gf2_127.txt");

/// The orders of the curves over a field of q elements with cofactor h.
pub struct Orders {
    q: u128,
    /// The m for which h·m is in the Hasse interval.
    pub hasse: RangeInclusive<u128>,
}

impl Orders {
    /// `None` if an m could overflow.
    pub fn new(q: u128, h: u32) -> Option<Self> {
        // ⌊2√q⌋ is 2s or 2s + 1 for s = ⌊√q⌋, and (2s + 1)² ≤ 4q exactly when s² + s < q.
        let (s, h) = (q.isqrt(), u128::from(h));
        let radius = 2 * s + u128::from(s * s + s < q);
        let (least, greatest) = ((q - (radius - 1)).div_ceil(h), (q / h).checked_add((q % h + 1 + radius) / h)?);
        Some(Self { q, hasse: least..=greatest })
    }

    /// Why h·r is not an admissible order, if it is not.
    pub fn objection(&self, r: u128) -> Option<&'static str> {
        if !self.hasse.contains(&r) {
            Some("is outside the Hasse interval")
        } else if !is_prime(r) {
            Some("is not prime")
        } else if r == self.q {
            Some("is the size of the field")
        } else if self.descends(r) {
            Some("is within reach of Weil descent")
        } else if self.has_low_embedding_degree(r) {
            Some("has an embedding degree of at most 2^20")
        } else {
            None
        }
    }

    /// Whether the order 2r is excluded for Weil descent.
    pub fn descends(&self, r: u128) -> bool {
        self.q == 1 << 127 && descent_127().any(|excluded| excluded == r)
    }

    /// Whether q^k = 1 modulo the prime r for some k from 1 to STEPS². Those k are the STEPS·i − j with
    /// 1 ≤ i ≤ STEPS and 0 ≤ j < STEPS, so a giant step q^(STEPS·i) then meets a baby step q^j.
    fn has_low_embedding_degree(&self, r: u128) -> bool {
        if r == 2 {
            return true;
        }
        let ring = &Modular::new(r);
        let powers = |base| successors(Some(ring.one()), move |&power| Some(ring.mul(power, base)));
        let q = ring.residue(self.q);
        let mut babies: Vec<_> = powers(q).take(STEPS).collect();
        let stride = ring.mul(babies[STEPS - 1], q);
        babies.sort_unstable();
        powers(stride).skip(1).take(STEPS).any(|giant| babies.binary_search(&giant).is_ok())
    }
}

/// The r of the excluded orders over GF(2^127).
pub fn descent_127() -> impl Iterator<Item = u128> {
    DESCENT_127.lines().filter_map(|line| line.parse().ok())
}

#[cfg(test)]
mod tests {
    use num_bigint::{BigInt, BigUint};

    use super::*;
    use crate::select::tests::numbers;

    #[test]
    fn the_hasse_interval_is_exact() {
        let large = [1 << 122, 1 << 127, (1 << 127) - 1, u128::MAX - 274, ((1 << 64) - 59) * ((1 << 64) - 59)];
        for (q, h) in (20..200).chain(large).flat_map(|q| [(q, 1), (q, 2), (q, 4)]) {
            let inside = |m: BigInt| (BigInt::from(q) + 1u8 - m * BigInt::from(h)).pow(2) <= BigInt::from(q) * 4u8;
            let Some(Orders { hasse, .. }) = Orders::new(q, h) else {
                assert_eq!((q, h), (u128::MAX - 274, 1));
                continue;
            };
            let (least, greatest) = (BigInt::from(*hasse.start()), BigInt::from(*hasse.end()));
            assert_eq!([&least - 1, least, greatest.clone(), greatest + 1].map(inside), [false, true, true, false]);
        }
    }

    #[test]
    fn the_embedding_bound_is_exact() {
        for k in [1, 2, 1023, 1024, 1025, (1 << 20) - 1, 1 << 20, (1 << 20) + 1] {
            // A prime r = 1 modulo k, and a q of order exactly k modulo r.
            let r = ((1u128 << 100)..).map(|i| i * k + 1).find(|&r| is_prime(r)).unwrap();
            let power = |x: u128, e: u128| u128::try_from(BigUint::from(x).modpow(&e.into(), &r.into())).unwrap();
            let has_order_k = |&q: &u128| (2..=k).filter(|d| k % d == 0).all(|d| power(q, k / d) != 1);
            let q = numbers("roots").map(|x| power(x, (r - 1) / k)).find(has_order_k).unwrap();
            assert_eq!(Orders::new(q, 1).unwrap().has_low_embedding_degree(r), k <= 1 << 20, "degree {k}");
        }
    }

    #[test]
    fn an_anomalous_order_is_refused() {
        let p = (1 << 127) - 1;
        assert_eq!(Orders::new(p, 1).unwrap().objection(p), Some("is the size of the field"));
    }

    #[test]
    fn every_order_that_descends_is_refused() {
        let orders = Orders::new(1 << 127, 2).unwrap();
        assert_eq!(descent_127().count(), 65);
        assert_eq!(DESCENT_127.lines().filter(|line| !line.starts_with('#')).count(), 65);
        for r in descent_127() {
            assert_eq!(orders.objection(r), Some("is within reach of Weil descent"));
        }
    }
}
