//! A hash table whose clones share what neither has changed.
//!
//! It probes linearly, so the first slot of a key is known without a look at the table. A batch of insertions can then
//! ask for all its slots at once, where a general table would wait for memory at each.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use core::{mem, num::NonZeroU32};

use crate::{backend::prefetch, table_hash::TableHash};

/// A change to a table that has a clone copies one part in this many.
const SHARDS: usize = 64;

/// Values filed under SHA-256 outputs. The table keeps a 32-bit tag of each key, and the caller tells the rest apart.
#[derive(Clone)]
pub(super) struct Shards<T> {
    shards: Box<[Option<Arc<Shard<T>>>]>,
    hash: TableHash,
}

impl<T: Clone> Shards<T> {
    pub(super) fn new() -> Self {
        Self { shards: vec![None; SHARDS].into(), hash: TableHash::new() }
    }

    fn locate(&self, key: &[u8; 32]) -> (usize, NonZeroU32) {
        let hash = self.hash.of(u128::from_le_bytes(key.as_chunks().0[0]));
        ((hash >> 32) as usize % SHARDS, NonZeroU32::new(hash as u32).unwrap_or(NonZeroU32::MIN))
    }

    pub(super) fn prefetch(&self, key: &[u8; 32]) {
        let (shard, tag) = self.locate(key);
        if let Some(shard) = &self.shards[shard] {
            prefetch(&shard.slots[shard.wrap(tag.get() as usize)]);
        }
    }

    pub(super) fn find(&self, key: &[u8; 32], is_match: impl Fn(&T) -> bool) -> Option<&T> {
        let (shard, tag) = self.locate(key);
        let shard = self.shards[shard].as_ref()?;
        shard.slots[shard.probe(tag, is_match)].as_ref().map(|(_, value)| value)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.shards.iter().flatten().flat_map(|shard| shard.slots.iter().flatten().map(|(_, value)| value))
    }

    /// Files a value unless one matches already, and says whether it did.
    pub(super) fn insert(&mut self, key: &[u8; 32], value: T, is_match: impl Fn(&T) -> bool) -> bool {
        let (shard, tag) = self.locate(key);
        let shard = self.shards[shard].get_or_insert_with(|| Arc::new(Shard { slots: vec![None; 4], len: 0 }));
        let slot = shard.probe(tag, is_match);
        let is_new = shard.slots[slot].is_none();
        if is_new {
            Arc::make_mut(shard).fill(slot, tag, value);
        }
        is_new
    }

    pub(super) fn remove(&mut self, key: &[u8; 32], is_match: impl Fn(&T) -> bool) {
        let (shard, tag) = self.locate(key);
        let Some(shard) = &mut self.shards[shard] else { return };
        let slot = shard.probe(tag, is_match);
        if shard.slots[slot].is_some() {
            Arc::make_mut(shard).vacate(slot);
        }
    }
}

/// A power of two of slots, at most three quarters of them in use. A value's home is given by the low bits of its tag,
/// and no slot is free between there and where it lies.
#[derive(Clone)]
struct Shard<T> {
    slots: Vec<Option<(NonZeroU32, T)>>,
    len: usize,
}

impl<T: Clone> Shard<T> {
    fn wrap(&self, slot: usize) -> usize {
        slot & (self.slots.len() - 1)
    }

    /// The slot of the value that matches, or else the free one where it would go.
    fn probe(&self, tag: NonZeroU32, is_match: impl Fn(&T) -> bool) -> usize {
        let mut slot = self.wrap(tag.get() as usize);
        while self.slots[slot].as_ref().is_some_and(|(held, value)| *held != tag || !is_match(value)) {
            slot = self.wrap(slot + 1);
        }
        slot
    }

    fn fill(&mut self, slot: usize, tag: NonZeroU32, value: T) {
        self.slots[slot] = Some((tag, value));
        self.len += 1;
        if self.len > self.slots.len() / 4 * 3 {
            let doubled = vec![None; 2 * self.slots.len()];
            for (tag, value) in mem::replace(&mut self.slots, doubled).into_iter().flatten() {
                let slot = self.probe(tag, |_| false);
                self.slots[slot] = Some((tag, value));
            }
        }
    }

    /// Each later value of the cluster moves back into the gap, unless that would put it before its home.
    fn vacate(&mut self, mut gap: usize) {
        self.slots[gap] = None;
        self.len -= 1;
        let mut slot = self.wrap(gap + 1);
        while let Some((tag, _)) = &self.slots[slot] {
            if self.wrap(slot.wrapping_sub(tag.get() as usize)) >= self.wrap(slot.wrapping_sub(gap)) {
                self.slots.swap(gap, slot);
                gap = slot;
            }
            slot = self.wrap(slot + 1);
        }
    }
}
