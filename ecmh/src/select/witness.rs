//! Witnesses: points whose order shows that a curve is not admissible. This is why a certificate cannot lie.
//!
//! Write r_min and r_max for the least and greatest m with h·m in the Hasse interval. The bound on the embedding degree
//! gives r > 2^20, so wherever an admissible r exists, r_min > 4√q and r_max < 2·r_min.
//!
//! **The selected candidate has h·r points.** The verifier has Q ≠ O with r·Q = O and r prime, so r divides the order.
//! The Hasse interval is 4√q wide, which is less than r, so the order and h·r are its one multiple of r.
//!
//! **No admissible candidate has a witness.** Let E have h·r points with r admissible, and let P ≠ O lie on E. The
//! order of P divides h·r, and h is a power of two. The formulas are complete on E, so nothing degenerate can pass for
//! O.
//!
//! | Witness | Why E has none |
//! |---|---|
//! | ℓ odd, 3 ≤ ℓ < r_min, ℓ·P = O | The order of P would be odd, and so r. But it divides ℓ, and ℓ < r_min ≤ r. |
//! | Weierstrass: 2·P = O | P would have order 2, and E has odd order. |
//! | Edwards, twisted: 8·P = O, 4·P ≠ O | P would have order 8, which does not divide 4r. |
//! | binary: 2·P ≠ O, 2m·P = O, m composite or excluded | r would divide m. As m ≤ r_max < 2r, m would be r. |
//!
//! Each condition is needed. Every binary curve has a point of order 2, which any even label kills. A point of the
//! twist says nothing about E, and orders in a quotient differ from orders on the curve.
//!
//! An m is called composite only when that is proved. So a certificate can never pass over an admissible candidate, and
//! the one chance of error is a composite r that is [taken for a prime](super::prime).

use alloc::format;
use core::iter::successors;

use super::{
    Candidates,
    candidate::{Candidate, Coordinates},
    miscounted,
    prime::{is_prime, small_factor},
    rules::Counter,
};
use crate::{Error, ErrorKind};

/// A point, by the encoding of its coordinate, and a multiple of its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Witness {
    pub label: u128,
    pub coordinate: u128,
}

impl Candidates {
    /// The witness that a label and a point make, if they prove that the candidate is not admissible.
    ///
    /// On an admissible curve, a point has the prime r ≥ r_min in its order, unless the cofactor h kills it. Each arm
    /// takes labels that are no multiple of r, and rules out the points that h kills: for an odd label, that is just O.
    pub(super) fn judge(&self, candidate: &Candidate, label: u128, point: &Coordinates) -> Option<Witness> {
        let (h, hasse, half) = (self.cofactor(), &self.orders.hasse, label / 2);
        let coordinate = candidate.curve.coordinate(point)?;
        let is_decisive = if label % 2 == 1 {
            (3..*hasse.start()).contains(&label)
        } else if self.selection.field.is_binary {
            // The one multiple of r in the interval is r itself.
            hasse.contains(&half) && (!is_prime(half) || self.orders.descends(half)) && !candidate.kills(h, point)
        } else {
            half == h && !candidate.kills(h, point)
        };
        (is_decisive && candidate.kills(label, point)).then_some(Witness { label, coordinate })
    }

    /// A witness against a candidate with h·m points, where m is not admissible.
    pub(super) fn refute(&self, candidate: &Candidate, m: u128, counter: &dyn Counter) -> Result<Witness, Error> {
        let (h, index) = (self.cofactor(), candidate.index);
        if !self.orders.hasse.contains(&m) {
            return Err(miscounted(index));
        }
        if is_prime(m) && !self.orders.descends(m) {
            let objection = self.orders.objection(m).ok_or_else(|| miscounted(index))?;
            let message = format!(
                "this curve has no certificate, as no point can show that the r of candidate {index} {objection}; \
                 derive the curve on each side, or use another beacon value"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }

        let mut points = self.points(candidate);
        let witness = match small_factor(m).or_else(|| counter.factor(m)) {
            None => points.find_map(|point| self.judge(candidate, h * m, &point)),
            Some(prime) => {
                // Clear every other prime from the order of a point, then climb down the powers of this one.
                let rest = successors(Some(m), |&m| m.is_multiple_of(prime).then(|| m / prime)).last().unwrap_or(m);
                let (label, twos) = if prime == 2 { (2 * h, 1) } else { (prime, h) };
                points.find_map(|point| {
                    let cleared = candidate.times(&candidate.times(&point, twos), rest);
                    let ladder = successors(Some(cleared), |point| Some(candidate.times(point, prime)));
                    ladder.take((m / rest).ilog(prime) as usize).find_map(|point| self.judge(candidate, label, &point))
                })
            }
        };
        witness.ok_or_else(|| miscounted(index))
    }
}
