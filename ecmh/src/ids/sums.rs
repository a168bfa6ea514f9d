//! Slots that each hold a sum of points and the sum of their tallies.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::Ids;
use crate::{
    Error, Namespace,
    backend::Strided,
    format::{Reader, malformed},
    group::{Pair, Points},
    riblt::{CACHED_SLOTS, Leaves, Sign, Slots},
};

#[derive(Clone)]
pub(crate) struct Sums {
    namespace: Namespace,
    points: Points,
    /// Sums modulo 2^64, of which the low byte is a count.
    tallies: Vec<u64>,
}

impl Sums {
    /// Empty slots.
    pub(crate) fn new(namespace: &Namespace, len: usize) -> Self {
        Self { namespace: namespace.clone(), points: namespace.checksum().points(len), tallies: vec![0; len] }
    }

    /// The length of a slot as bytes.
    pub(crate) fn encoded_len(namespace: &Namespace) -> usize {
        8 + namespace.checksum().encoded_len()
    }

    pub(crate) fn len(&self) -> usize {
        self.tallies.len()
    }

    #[inline]
    pub(super) fn tally(&self, slot: usize) -> u64 {
        self.tallies[slot]
    }

    /// How many items a slot holds, of all the numbers that agree with its byte the one that is nearest to `expected`.
    #[inline]
    pub(super) fn count(&self, slot: usize, expected: i64) -> i64 {
        expected + i64::from((self.tallies[slot] as u8).wrapping_sub(expected as u8) as i8)
    }

    pub(crate) fn is_empty(&self, slot: usize) -> bool {
        self.tallies[slot] == 0 && self.namespace.checksum().is_identity(&self.points, slot)
    }

    /// Adds IDs to slots. Sources count from the ID at `first`.
    pub(crate) fn add(&mut self, ids: &Ids, first: usize, pairs: &[Pair]) {
        let checksum = self.namespace.checksum();
        if self.len() > CACHED_SLOTS {
            checksum.accumulate_far(&mut self.points, &ids.addends, first, pairs, Strided::of(&self.tallies));
        } else {
            checksum.accumulate(&mut self.points, &ids.addends, first, pairs);
        }
        for pair in pairs {
            let tally = &mut self.tallies[pair.target as usize];
            *tally = tally.wrapping_add(ids.tally(first + pair.source as usize));
        }
    }

    /// Adds or subtracts the other's slots, to or from as many of these from `first` on.
    pub(crate) fn absorb(&mut self, mut other: Self, sign: Sign, first: usize) {
        if sign == Sign::Minus {
            self.namespace.checksum().negate(&mut other.points);
        }
        self.namespace.checksum().combine(&mut self.points, &other.points, &Pair::in_step(first, other.len()));
        for (tally, change) in self.tallies[first..].iter_mut().zip(other.tallies) {
            *tally = tally.wrapping_add(change.wrapping_mul(sign as i64 as u64));
        }
    }

    pub(crate) fn slice(&self, slots: Range<usize>) -> Self {
        let mut slice = Self::new(&self.namespace, 0);
        slice.extend(self, slots);
        slice
    }

    /// Of the first cells of a set, the leaves of so many.
    pub(crate) fn leaves(&self, len: usize) -> Self {
        let mut leaves = self.slice(0..len);
        leaves.fold(&Leaves::new(0..len, len).splits(0), Sign::Minus);
        leaves
    }

    pub(crate) fn extend(&mut self, other: &Self, slots: Range<usize>) {
        self.points.extend(&other.points, slots.clone());
        self.tallies.extend_from_slice(&other.tallies[slots]);
    }

    /// The encodings of the points of some slots, and then of the negated points of others.
    pub(super) fn encode(&self, [plain, negated]: [&[u32]; 2]) -> Vec<u8> {
        let checksum = self.namespace.checksum();
        let (mut points, mut others, mut bytes) = (checksum.points(0), checksum.points(0), Vec::new());
        points.gather(&self.points, plain);
        others.gather(&self.points, negated);
        checksum.negate(&mut others);
        points.extend(&others, 0..negated.len());
        checksum.encode(&points, 0..points.len(), &mut bytes);
        bytes
    }

    /// Appends all the tallies, and then all the points.
    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.tallies.iter().flat_map(|tally| tally.to_le_bytes()));
        self.namespace.checksum().encode(&self.points, 0..self.len(), bytes);
    }

    /// Reads this many slots. Nothing is allocated before their bytes are seen to be there.
    pub(crate) fn read(namespace: &Namespace, len: usize, reader: &mut Reader) -> Result<Self, Error> {
        let checksum = namespace.checksum();
        let (tallies, points) = reader.take(len.saturating_mul(Self::encoded_len(namespace)))?.split_at(8 * len);
        let mut addends = checksum.addends();
        checksum.decode(points, &mut addends).map_err(|_| malformed("a cell's point is not on the curve"))?;
        let mut points = checksum.points(len);
        checksum.accumulate(&mut points, &addends, 0, &Pair::in_step(0, len));
        let tallies = tallies.as_chunks().0.iter().map(|&tally| u64::from_le_bytes(tally)).collect();
        Ok(Self { namespace: namespace.clone(), points, tallies })
    }
}

impl Slots for Sums {
    fn resize(&mut self, len: usize) {
        self.namespace.checksum().resize(&mut self.points, len);
        self.tallies.resize(len, 0);
    }

    fn are_all_empty(&self) -> bool {
        self.tallies.iter().all(|&tally| tally == 0) && (0..self.len()).all(|slot| self.is_empty(slot))
    }

    fn fold_step(&mut self, sources: Range<usize>, target: usize, sign: Sign) {
        self.absorb(self.slice(sources), sign, target);
    }
}
