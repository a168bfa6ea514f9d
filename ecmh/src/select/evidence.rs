//! The evidence in a certificate: its prover and its verifier. The verifier counts no points.
//!
//! ```text
//! evidence = index (u32) ‖ r (u128) ‖ witness for each earlier candidate that is not skipped
//! witness  = label (LEB128) ‖ coordinate (a field element)
//! ```
//!
//! Any witnesses that pass will do, but this prover is deterministic. It takes the first point that the model's sieve
//! finds on the curve itself. Failing that it counts h·m points, and the label is the least prime factor of m. Where
//! that exceeds 2^10, a binary family takes the whole order as its label, and the others factor m.
//!
//! A candidate whose m is a prime that equals q, or that has a low embedding degree, has no witness, and the prover
//! then fails. Heuristically, fewer than one seed in 2^50 meets such a candidate.

use alloc::{format, vec::Vec};
use core::fmt::Display;

use unsigned_varint::{decode, encode};

use super::{
    Candidates, Finding, Findings, MAX_CANDIDATES, Search, Selected, candidate::Candidate, miscounted, rules::Counter,
    witness::Witness,
};
use crate::{
    Error, ErrorKind,
    field::encoded::{Encoded, integer},
};

impl Candidates {
    /// The evidence for what a search found.
    pub fn prove(&self, index: u32, r: u128, findings: &Findings, search: Search) -> Result<Vec<u8>, Error> {
        let counter = self.counter();
        let refuted = self.examine_all(index, search, &|candidate| {
            self.witness(candidate, findings.0[candidate.index as usize], &*counter).map(Finding::Refuted)
        })?;
        let mut witnesses = Vec::new();
        for finding in refuted {
            if let Finding::Refuted(witness) = finding {
                witnesses.push(witness);
            }
        }
        Ok(write(&self.selection.field, index, r, &witnesses))
    }

    /// The first witness of the sieve, or else the one that the order gives. It is the same whatever the search found.
    fn witness(&self, candidate: &Candidate, finding: Finding, counter: &dyn Counter) -> Result<Witness, Error> {
        let m = match finding {
            Finding::Refuted(witness) => return Ok(witness),
            Finding::Stopped(order)
                if self.selection.sieve.contains(&order)
                    && let Some(witness) = self.sieve(candidate, &|_| true) =>
            {
                return Ok(witness);
            }
            Finding::Counted(m) => m,
            _ => counter.count(&*candidate.curve, None).ok_or_else(|| miscounted(candidate.index))?,
        };
        let divides = |order: u32| (m % u128::from(order) * self.cofactor()).is_multiple_of(order.into());
        self.sieve(candidate, &divides).map_or_else(|| self.refute(candidate, m, counter), Ok)
    }

    /// The curve that the evidence establishes. The work is bounded by the witnesses that are present.
    pub fn verify(&self, evidence: &[u8]) -> Result<Selected, Error> {
        let (index, r, mut rest) = read_head(evidence).ok_or_else(|| refusal("it ends before its index and order"))?;
        if index >= MAX_CANDIDATES {
            return Err(refusal(format_args!("its index, {index}, is not below {MAX_CANDIDATES}")));
        }
        let candidate = self.get(index).ok_or_else(|| refusal(format_args!("its candidate, {index}, is skipped")))?;
        if let Some(objection) = self.orders.objection(r) {
            return Err(refusal(format_args!("its r {objection}")));
        }
        let selected = self.confirm(candidate, r).ok_or_else(|| refusal("its r is not that of its curve"))?;

        for earlier in self.before(index) {
            let fault = |fault| refusal(format_args!("the witness against candidate {} {fault}", earlier.index));
            let witness = read_witness(&self.selection.field, &mut rest);
            let Witness { label, coordinate } = witness.ok_or_else(|| fault("is missing or malformed"))?;
            let point = earlier.curve.point_at(coordinate).ok_or_else(|| fault("names no point of that curve"))?;
            self.judge(&earlier, label, &point).ok_or_else(|| fault("does not refute it"))?;
        }
        if rest.is_empty() { Ok(selected) } else { Err(refusal("it goes on after its last witness")) }
    }
}

pub(super) fn write(field: &Encoded, index: u32, r: u128, witnesses: &[Witness]) -> Vec<u8> {
    let mut bytes = [&index.to_le_bytes()[..], &r.to_le_bytes()].concat();
    for witness in witnesses {
        bytes.extend(encode::u128(witness.label, &mut encode::u128_buffer()));
        bytes.extend(&witness.coordinate.to_le_bytes()[..field.bytes]);
    }
    bytes
}

pub(super) fn read_head(bytes: &[u8]) -> Option<(u32, u128, &[u8])> {
    let (index, rest) = bytes.split_first_chunk()?;
    let (r, rest) = rest.split_first_chunk()?;
    Some((u32::from_le_bytes(*index), u128::from_le_bytes(*r), rest))
}

pub(super) fn read_witness(field: &Encoded, bytes: &mut &[u8]) -> Option<Witness> {
    // The decoder drops bits beyond the 128th, so the label must also be what the encoder writes.
    let label = decode::u128(bytes).ok()?.0;
    *bytes = bytes.strip_prefix(encode::u128(label, &mut encode::u128_buffer()))?;
    let coordinate = integer(bytes.split_off(..field.bytes)?);
    ((field.reduce)(coordinate) == coordinate).then_some(Witness { label, coordinate })
}

/// The error for a certificate that is damaged or dishonest.
pub fn refusal(cause: impl Display) -> Error {
    Error::new(
        ErrorKind::Corrupt,
        format!("the certificate is refused: {cause}; get another copy, or derive the curve"),
    )
}
