//! A multiset as a set: every copy of an item after the first gets its number.
//!
//! Copy n is the item, then n as eight little-endian bytes, then [`MARK`]. The first is the item alone, unless the item
//! itself ends in the mark. So no two copies are the same bytes, and where nothing repeats the items are unchanged.

use std::{collections::HashMap, sync::Mutex};

use siphasher::sip128::SipHasher13;

use crate::{choice::random, failure::Result};

const MARK: &[u8] = b"\xff\0\xff#";

/// How many bytes a number adds to an item.
pub const NUMBER_LEN: usize = 8 + MARK.len();

/// Counts the items that any thread has met.
pub struct Copies {
    /// Items are told apart by 128 bits of a hash whose key their authors cannot know.
    hasher: SipHasher13,
    /// None are kept if no item is to come twice.
    counts: Option<Mutex<HashMap<[u8; 16], u64>>>,
}

impl Copies {
    pub fn new(assume_unique: bool) -> Result<Self> {
        let hasher = SipHasher13::new_with_key(&random()?.as_chunks().0[0]);
        Ok(Self { hasher, counts: (!assume_unique).then(Mutex::default) })
    }

    /// Replaces the items that need a number, with copies in `numbered`.
    pub fn number<'a>(&self, items: &mut [&'a [u8]], numbered: &'a mut Vec<u8>) {
        let mut replaced = Vec::new();
        numbered.clear();
        for (index, (item, number)) in items.iter().zip(self.count(items)).enumerate() {
            if number > 1 || item.ends_with(MARK) {
                replaced.push((index, numbered.len()..numbered.len() + item.len() + NUMBER_LEN));
                [item, &number.to_le_bytes()[..], MARK].iter().for_each(|part| numbered.extend(*part));
            }
        }
        replaced.into_iter().for_each(|(index, range)| items[index] = &numbered[range]);
    }

    /// Which copy each item is, from 1.
    fn count(&self, items: &[&[u8]]) -> Vec<u64> {
        let Some(counts) = &self.counts else { return vec![1; items.len()] };
        let hashes: Vec<_> = items.iter().map(|item| self.hasher.hash(item).as_bytes()).collect();
        let mut counts = counts.lock().expect("no thread panics");
        hashes.into_iter().map(|hash| *counts.entry(hash).and_modify(|count| *count += 1).or_insert(1)).collect()
    }
}

/// The item that this is a copy of, and its number.
pub fn split(copy: &[u8]) -> (&[u8], u64) {
    let numbered = copy.strip_suffix(MARK).and_then(<[u8]>::split_last_chunk);
    numbered.map_or((copy, 1), |(item, number)| (item, u64::from_le_bytes(*number)))
}
