//! Curve selection: from a seed to the first candidate of admissible order, and the evidence that it is the first.
//! `docs/curves.md` states the rule, and [`witness`] shows that the evidence is sound.
//!
//! One procedure serves every family. Most candidates have a point of small order, which costs less to find than a
//! count. So a binary candidate meets a sieve before [`agm`] counts it, and the count of any other stops at the first
//! such point.
//!
//! No count is trusted. The chosen curve's order is checked as a certificate's would be. An earlier candidate is passed
//! over only for a witness, or for an inadmissible order in the Hasse interval that kills a hashed point. So a faulty
//! count gives an error, and never another curve.

// Without odd families their counter is left out, and with it the users of a few functions here.
#![cfg_attr(not(any(feature = "all-families", feature = "lab")), allow(dead_code))]

mod agm;
mod candidate;
mod equation;
mod evidence;
#[cfg(any(feature = "all-families", feature = "lab", test))]
mod factor;
mod info;
mod modular;
mod order;
mod prime;
mod rules;
#[cfg(any(feature = "all-families", feature = "lab", test))]
mod sea;
mod search;
mod selection;
mod tag;
mod witness;

#[cfg(test)]
mod tests;

use alloc::{boxed::Box, format, vec::Vec};

use self::{
    candidate::{Candidate, Coordinates},
    order::Orders,
    rules::Counter,
    witness::Witness,
};
pub use self::{evidence::refusal, info::CurveInfo, rules::Selectable, search::Search, selection::Selection, tag::Tag};
use crate::{
    Error, ErrorKind,
    backend::Backend,
    field::{encoded::integer, erased::Scalar},
    group::Checksum,
};

/// Selection gives up after this many candidates. Some hundreds are usual.
const MAX_CANDIDATES: u32 = 1 << 16;

/// A candidate whose order was checked to be admissible.
pub struct Selected {
    pub info: CurveInfo,
    pub checksum: Box<dyn Checksum>,
}

/// What a search learnt about each candidate, by index, kept so that a prover need not learn it again.
#[derive(Default)]
pub struct Findings(Vec<Finding>);

#[derive(Clone, Copy)]
enum Finding {
    Skipped,
    /// The witness that a certificate holds.
    Refuted(Witness),
    /// The count stopped early, at a point of this order.
    Stopped(u32),
    /// The order over the cofactor, which is not admissible.
    Counted(u128),
    /// The same, where it is.
    Admissible(u128),
}

/// The candidates of one seed, in one family.
pub struct Candidates {
    selection: &'static Selection,
    seed: [u8; 32],
    curve_tag: Tag,
    point_tag: Tag,
    orders: Orders,
    backend: Backend,
}

impl Candidates {
    pub fn new(selection: &'static Selection, seed: [u8; 32], backend: Backend) -> Result<Self, Error> {
        let orders = selection.field.size.and_then(|q| Orders::new(q, selection.cofactor)).ok_or_else(|| {
            Error::new(ErrorKind::Unsupported, "this family's r can exceed 128 bits; choose a smaller field")
        })?;
        let [curve_tag, point_tag] = ["curve/", "point/"].map(|kind| Tag::new(&[kind, selection.tag]));
        Ok(Self { selection, seed, curve_tag, point_tag, orders, backend })
    }

    /// Finds the first admissible candidate, and notes what it learns of the others.
    pub fn search(&self, search: Search, findings: &mut Findings) -> Result<Selected, Error> {
        let counter = self.counter();
        findings.0 = self.examine_all(MAX_CANDIDATES, search, &|candidate| self.examine(candidate, &*counter))?;
        let Some(&Finding::Admissible(r)) = findings.0.last() else {
            let cause = format!("none of {MAX_CANDIDATES} candidates is admissible");
            return Err(Error::new(ErrorKind::Limit, format!("{cause}; choose a family over a larger field")));
        };
        let index = findings.0.len() as u32 - 1;
        let selected = self.get(index).and_then(|candidate| self.confirm(candidate, r));
        selected.ok_or_else(|| miscounted(index))
    }

    /// No count is taken on trust: a candidate is passed over only for a point that the family's own arithmetic checks.
    fn examine(&self, candidate: &Candidate, counter: &dyn Counter) -> Result<Finding, Error> {
        // In odd characteristic the counter meets points of small order for less than the sieve would.
        if self.selection.field.is_binary
            && let Some(witness) = self.sieve(candidate, &|_| true)
        {
            return Ok(Finding::Refuted(witness));
        }
        let mut stopped = None;
        let mut refutes = |order, x| {
            stopped = self.witness_at(candidate, order, x).map(|_| Finding::Stopped(order));
            stopped.is_some()
        };
        let finding = match counter.count(&*candidate.curve, Some(&mut refutes)) {
            None => stopped,
            Some(r) if self.orders.objection(r).is_none() => Some(Finding::Admissible(r)),
            // On an admissible curve, r is the only m in the interval that kills Q.
            Some(m) => {
                let is_killed = |point| candidate.surely_kills(m, &point);
                let fits = self.orders.hasse.contains(&m) && self.generator(candidate).is_none_or(is_killed);
                fits.then_some(Finding::Counted(m))
            }
        };
        finding.ok_or_else(|| miscounted(candidate.index))
    }

    fn counter(&self) -> Box<dyn Counter> {
        (self.selection.counter)(self.selection, self.backend)
    }

    fn cofactor(&self) -> u128 {
        self.selection.cofactor.into()
    }

    /// The candidate at an index, unless it is skipped.
    fn get(&self, index: u32) -> Option<Candidate> {
        let hash = self.curve_tag.hash(&[&self.seed, &[0; 32], &index.to_le_bytes()]);
        let drawn = self.selection.constant(integer(&hash[..16]));
        Some(Candidate { index, drawn, curve: (self.selection.curve)(drawn, self.backend)? })
    }

    /// The candidates before an index that are not skipped.
    fn before(&self, end: u32) -> impl Iterator<Item = Candidate> {
        (0..end).filter_map(|index| self.get(index))
    }

    /// The points hashed from the seed and a candidate's index.
    fn points(&self, candidate: &Candidate) -> impl Iterator<Item = Coordinates> {
        (0..256u32).filter_map(|k| {
            let hash = self.point_tag.hash(&[&self.seed, &candidate.index.to_le_bytes(), &k.to_le_bytes()]);
            candidate.curve.point_at(integer(&hash[..16]))
        })
    }

    /// Looks for a point of small order, among those orders of the sieve that are worth trying.
    fn sieve(&self, candidate: &Candidate, is_possible: &dyn Fn(u32) -> bool) -> Option<Witness> {
        self.selection.sieve.iter().filter(|&&order| is_possible(order)).find_map(|&order| {
            let mut witness = None;
            candidate.curve.find_torsion(order, &mut |x| {
                witness = self.witness_at(candidate, order, x);
                witness.is_some()
            });
            witness
        })
    }

    /// The witness at an x of the candidate's equation. That may belong to the twist, so it is judged as any other is.
    fn witness_at(&self, candidate: &Candidate, order: u32, x: Scalar) -> Option<Witness> {
        let point = candidate.curve.point_at(candidate.curve.coordinate_at(x)?)?;
        self.judge(candidate, order.into(), &point)
    }

    /// Q: the first multiple of a hashed point by the cofactor that is not O.
    fn generator(&self, candidate: &Candidate) -> Option<Coordinates> {
        let multiples = |point| candidate.times(&point, self.cofactor());
        self.points(candidate).map(multiples).find(|point| !candidate.kills(1, point))
    }

    /// Checks that a curve has a point of order r. For an admissible r, that leaves it one order in the Hasse interval.
    fn confirm(&self, candidate: Candidate, r: u128) -> Option<Selected> {
        let point = self.generator(&candidate)?;
        candidate.surely_kills(r, &point).then(|| {
            let Candidate { index, drawn, curve } = candidate;
            let info = CurveInfo { index, constant: drawn, r, cofactor: self.selection.cofactor };
            Selected { info, checksum: curve.into_checksum() }
        })
    }
}

fn miscounted(index: u32) -> Error {
    let cause = format!("the points of candidate {index} contradict its count");
    Error::new(ErrorKind::Unsupported, format!("{cause}; report this fault, and use another beacon value"))
}
