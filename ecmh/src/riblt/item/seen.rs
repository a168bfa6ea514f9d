//! Telling new items from repeated ones, by the salted hash that they have anyway.

use alloc::vec::Vec;

use super::Batch;
use crate::{backend::prefetch, group::ItemHash, riblt::Scheme, table_hash::TableHash};

fn halves(hash: &ItemHash) -> [u128; 2] {
    [0, 1].map(|half| u128::from_le_bytes(hash.as_chunks().0[half]))
}

/// A set of hashes: a list of them, and an index with linear probing of at most 16 bytes for each.
///
/// It keeps as much of a hash as the group reads. Two items that share that share a point, so nothing is lost by
/// confusing them.
///
/// A general hash table would wait for memory once for each item. This one asks for a whole batch's slots first, so
/// that the waits overlap. The salt is public, so slots are chosen by a further hash whose seed is secret.
pub(crate) struct Seen {
    /// The first half of each hash.
    keys: Vec<u128>,
    /// The second half of each, if the group reads it.
    tails: Option<Vec<u128>>,
    /// 2^k slots, at most half of them in use. The low k bits of one are a position in `keys` plus one, or zero if it
    /// is free. The others are bits of the key's hash, which settle most comparisons without a look at the list.
    slots: Vec<u32>,
    hash: TableHash,
}

impl Seen {
    pub(crate) fn new(scheme: &Scheme) -> Self {
        let tails = scheme.checksum().reads_whole_hash().then(Vec::new);
        Self { keys: Vec::new(), tails, slots: Vec::new(), hash: TableHash::new() }
    }

    /// Inserts the hashes in order. Reports for each the position that it had already, or `None` if it is new.
    pub(crate) fn insert_all<'a>(
        &mut self,
        hashes: impl ExactSizeIterator<Item = &'a ItemHash> + Clone,
        mut report: impl FnMut(Option<usize>),
    ) {
        self.reserve(hashes.len());
        let hashes = hashes.map(halves);
        for [key, _] in hashes.clone() {
            prefetch(&self.slots[self.hash.of(key) as usize & (self.slots.len() - 1)]);
        }
        for [key, tail] in hashes {
            let place = self.probe(key, |position| self.has_tail(position, tail));
            if let Err((index, tag)) = place {
                self.keys.push(key);
                self.tails.iter_mut().for_each(|tails| tails.push(tail));
                self.slots[index] = tag | u32::try_from(self.keys.len()).expect("fewer than 2^32 items");
            }
            report(place.ok());
        }
    }

    /// Inserts at most [`Batch::STEP`] hashes, and says of each whether it was new.
    pub(crate) fn sift(&mut self, hashes: &[ItemHash]) -> [bool; Batch::STEP] {
        let (mut fresh, mut index) = ([false; Batch::STEP], 0);
        self.insert_all(hashes.iter(), |earlier| {
            fresh[index] = earlier.is_none();
            index += 1;
        });
        fresh
    }

    /// How many distinct hashes were inserted before this one, if it was.
    pub(crate) fn position(&self, hash: &ItemHash) -> Option<usize> {
        let [key, tail] = halves(hash);
        if self.slots.is_empty() { None } else { self.probe(key, |position| self.has_tail(position, tail)).ok() }
    }

    #[inline]
    fn has_tail(&self, position: usize, tail: u128) -> bool {
        self.tails.as_ref().is_none_or(|tails| tails[position] == tail)
    }

    /// A position that has this key and passes, or else the free slot and the tag that the key would get.
    #[inline]
    fn probe(&self, key: u128, passes: impl Fn(usize) -> bool) -> Result<usize, (usize, u32)> {
        let (hash, mask) = (self.hash.of(key), self.slots.len() - 1);
        let (mut index, tag) = (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32));
        while self.slots[index] != 0 {
            let untagged = (self.slots[index] ^ tag) as usize;
            if untagged <= mask && self.keys[untagged - 1] == key && passes(untagged - 1) {
                return Ok(untagged - 1);
            }
            index = (index + 1) & mask;
        }
        Err((index, tag))
    }

    /// Makes room for this many more.
    pub(crate) fn reserve(&mut self, more: usize) {
        let needed = (2 * (self.keys.len() + more)).next_power_of_two();
        if needed > self.slots.len() {
            self.slots.clear();
            self.slots.resize(needed, 0);
            for (&key, number) in self.keys.iter().zip(1..) {
                let (index, tag) = self.probe(key, |_| false).expect_err("nothing passes");
                self.slots[index] = tag | number;
            }
        }
    }
}

/// A [`Seen`] that threads share. It is split by four bits of a secret hash, so that threads seldom meet, and so
/// that an index is rebuilt within the cache.
#[cfg(feature = "std")]
pub(crate) struct SharedSeen {
    parts: [std::sync::Mutex<Seen>; 16],
    hash: TableHash,
}

#[cfg(feature = "std")]
impl SharedSeen {
    pub(crate) fn new(scheme: &Scheme) -> Self {
        Self { parts: core::array::from_fn(|_| Seen::new(scheme).into()), hash: TableHash::new() }
    }

    /// As [`Seen::sift`].
    pub(crate) fn sift(&self, hashes: &[ItemHash]) -> [bool; Batch::STEP] {
        let (mut members, mut sizes) = ([[0u16; Batch::STEP]; 16], [0; 16]);
        for (index, hash) in hashes.iter().enumerate() {
            let part = self.hash.of(halves(hash)[0]) as usize % 16;
            members[part][sizes[part]] = index as u16;
            sizes[part] += 1;
        }
        let mut fresh = [false; Batch::STEP];
        for ((part, members), size) in self.parts.iter().zip(&members).zip(sizes) {
            let mut indices = members[..size].iter().map(|&index| usize::from(index));
            let keys = indices.clone().map(|index| &hashes[index]);
            let mut part = part.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            part.insert_all(keys, |earlier| {
                fresh[indices.next().expect("one report for each key")] = earlier.is_none()
            });
        }
        fresh
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Namespace, Settings,
        backend::Backend,
        riblt::tests::{BEACON, Sum},
    };

    #[test]
    fn hashes_differ_where_the_group_reads_them() {
        // They all share their first half, and there are enough for the index to grow.
        let hashes = Vec::from_iter((0..40).map(|i| core::array::from_fn(|byte| if byte == 31 { i % 20 } else { 7 })));
        let narrow = Namespace::around("narrow", BEACON, Backend::PORTABLE, Sum::<false>);
        let wide = Namespace::around("wide", BEACON, Backend::PORTABLE, Sum::<true>);
        for (namespace, distinct) in [(narrow, 1), (wide, 20)] {
            let mut seen = Seen::new(&Scheme::new(&namespace, &Settings::default()).unwrap());
            for (i, hash) in hashes.iter().enumerate() {
                seen.insert_all([hash].into_iter(), |earlier| {
                    assert_eq!(earlier, (i >= distinct).then_some(i % distinct));
                });
                assert_eq!(seen.position(hash), Some(i % distinct));
            }
        }
    }
}
