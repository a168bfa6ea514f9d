//! Curve selection: from a seed to the first candidate of admissible order, and the evidence that it is the first.
//!
//! One procedure serves every family. A candidate meets a torsion sieve, then a point count, then the tests of its
//! order. `docs/curves.md` states the rule and proves the evidence sound.

mod agm;
mod candidate;
mod equation;
mod evidence;
mod gp;
mod modular;
mod order;
mod prime;
mod rules;
mod selection;
mod witness;

#[cfg(test)]
mod tests;

use alloc::{boxed::Box, format, string::String, vec::Vec};

use sha2::{Digest, Sha256};

use self::{
    candidate::{Candidate, Coordinates},
    order::Orders,
    rules::{Counter, Effort},
    witness::Witness,
};
pub use self::{evidence::refusal, rules::Selectable, selection::Selection};
use crate::{Error, ErrorKind, backend::Backend, field::encoded::integer, group::Checksum};

/// Selection gives up after this many candidates. Some hundreds are usual.
const MAX_CANDIDATES: u32 = 1 << 16;

/// A tagged hash: SHA-256 after a block that holds the hash of the tag twice.
#[derive(Clone)]
pub struct Tag(Sha256);

impl Tag {
    /// The tag `ephemeral-ecmh/` followed by these parts.
    pub fn new(parts: &[&str]) -> Self {
        let tag = parts.iter().fold(Sha256::new_with_prefix("ephemeral-ecmh/"), Sha256::chain_update).finalize();
        Self(Sha256::new_with_prefix(tag).chain_update(tag))
    }

    pub fn hash(&self, parts: &[&[u8]]) -> [u8; 32] {
        parts.iter().fold(self.0.clone(), Sha256::chain_update).finalize().into()
    }
}

/// The curve that a seed selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CurveInfo {
    /// How many candidates came before it.
    pub index: u32,
    /// The candidate's constant (B, β for GLS, d or b): its encoding, read as a little-endian integer.
    pub constant: u128,
    /// The prime factor of its order.
    pub r: u128,
    /// Its order over `r`.
    pub cofactor: u32,
}

impl CurveInfo {
    /// The number of points, in decimal. It can exceed 2^128.
    pub fn order(&self) -> String {
        const SPLIT: u128 = 10u128.pow(19);
        let low = self.r % SPLIT * u128::from(self.cofactor);
        match self.r / SPLIT * u128::from(self.cofactor) + low / SPLIT {
            0 => format!("{low}"),
            high => format!("{high}{:019}", low % SPLIT),
        }
    }
}

/// A candidate whose order was checked to be admissible.
pub struct Selected {
    pub info: CurveInfo,
    pub checksum: Box<dyn Checksum>,
}

/// What a search learnt about each candidate that it rejected, kept so that a prover need not learn it again.
#[derive(Default)]
pub struct Findings(Vec<Finding>);

#[derive(Clone, Copy)]
enum Finding {
    Sieved(Witness),
    /// The order over the cofactor.
    Counted(u128),
    /// The count stopped early.
    Composite,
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
    pub fn search(&self, findings: &mut Findings) -> Result<Selected, Error> {
        let mut counter = self.counter()?;
        for candidate in self.before(MAX_CANDIDATES) {
            findings.0.push(match self.sieve(&candidate) {
                Some(witness) => Finding::Sieved(witness),
                None => match counter.count(candidate.curve.equation(), Effort::UntilComposite)? {
                    Some(r) if self.orders.objection(r).is_none() => {
                        let index = candidate.index;
                        return self.confirm(candidate, r).ok_or_else(|| miscounted(index));
                    }
                    Some(m) => Finding::Counted(m),
                    None => Finding::Composite,
                },
            });
        }
        let message = format!("none of {MAX_CANDIDATES} candidates is admissible; choose a family over a larger field");
        Err(Error::new(ErrorKind::Limit, message))
    }

    fn counter(&self) -> Result<Box<dyn Counter>, Error> {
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

    /// Looks for a point of small order. A root may belong to the twist, so it is judged as any witness is.
    fn sieve(&self, candidate: &Candidate) -> Option<Witness> {
        self.selection.sieve.iter().find_map(|&order| {
            let mut witness = None;
            candidate.curve.find_torsion(order, &mut |coordinate| {
                let point = candidate.curve.point_at(coordinate);
                witness = point.and_then(|point| self.judge(candidate, order.into(), &point));
                witness.is_some()
            });
            witness
        })
    }

    /// Checks that a curve has a point of order r. For an admissible r, that leaves it one order in the Hasse interval.
    fn confirm(&self, candidate: Candidate, r: u128) -> Option<Selected> {
        let multiples = |point| candidate.times(&point, self.cofactor());
        let point = self.points(&candidate).map(multiples).find(|point| !candidate.kills(1, point))?;
        // r·Q = O is tested as (r + 1)·Q = Q. Formulas that are complete on curves of odd order can collapse to zeros on
        // others, where a prover's choice of r leads them; zeros could pass for O, but not for Q.
        (candidate.times(&point, r + 1) == point).then(|| {
            let Candidate { index, drawn, curve } = candidate;
            let info = CurveInfo { index, constant: drawn, r, cofactor: self.selection.cofactor };
            Selected { info, checksum: curve.into_checksum() }
        })
    }
}

fn miscounted(index: u32) -> Error {
    let message = format!("the points of candidate {index} contradict its count; check `gp`, if the family uses it");
    Error::new(ErrorKind::Tool, message)
}
