//! Items made ready to be added to cells.

use alloc::vec::Vec;

use super::Rows;
use crate::{
    group::{Addends, ItemHash},
    hash::Message,
    riblt::Scheme,
};

/// Symbols, their salted hashes and their points, as three columns.
///
/// The columns fill in that order, each in bulk: [`push`](Self::push) many items, [`hash`](Self::hash) them, drop any
/// that are unwanted, and [`map`](Self::map) the rest. Nothing here depends on the schedule.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(in crate::riblt) rows: Rows,
    pub(in crate::riblt) hashes: Vec<ItemHash>,
    pub(in crate::riblt) addends: Addends,
    inline: usize,
}

impl Batch {
    /// So many items amortise a dispatch and an inversion, and their columns take a small part of the cache.
    pub(crate) const STEP: usize = 512;

    pub(crate) fn new(scheme: &Scheme) -> Self {
        let inline = scheme.settings().inline;
        Self { rows: Rows::zeroed(0), hashes: Vec::new(), addends: scheme.checksum().addends(), inline }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn width(&self) -> usize {
        self.rows.width()
    }

    /// The hashes so far. Within a scheme's namespace, they identify the items.
    pub(crate) fn hashes(&self) -> &[ItemHash] {
        &self.hashes
    }

    /// An item's bytes with kind 0, or a long item's SHA-256 with kind 1.
    #[inline]
    pub(crate) fn symbol(&self, index: usize) -> Message<'_> {
        self.rows.symbol(index)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: &[u8]) {
        self.rows.push_item(item, self.inline);
    }

    pub(crate) fn push_symbol(&mut self, symbol: Message) {
        self.rows.push_symbol(symbol);
    }

    /// Hashes the symbols that have no hash yet.
    pub(crate) fn hash(&mut self, scheme: &Scheme) {
        let symbols = (self.hashes.len()..self.len()).map(|index| self.rows.symbol(index));
        scheme.hasher().hash_all(symbols, &mut self.hashes);
    }

    /// Of the items from `start` on, which are hashed and not mapped, keeps those that are marked. Order is kept.
    pub(crate) fn retain_from(&mut self, start: usize, marks: &[bool]) {
        assert!(self.addends.len() <= start && self.hashes.len() == self.len());
        let mut kept = start;
        for (index, &is_marked) in (start..self.len()).zip(marks) {
            if is_marked {
                if kept != index {
                    self.rows.copy_within(index, kept);
                    self.hashes[kept] = self.hashes[index];
                }
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// Hashes the symbols that have no hash yet, at most a step of them, and keeps only those that `sift` finds new.
    pub(in crate::riblt) fn hash_new(
        &mut self,
        scheme: &Scheme,
        sift: &mut dyn FnMut(&[ItemHash]) -> [bool; Self::STEP],
    ) {
        let start = self.hashes.len();
        self.hash(scheme);
        self.retain_from(start, &sift(&self.hashes[start..]));
    }

    /// Hashes and maps the symbols that have no point yet.
    pub(crate) fn map(&mut self, scheme: &Scheme) {
        self.hash(scheme);
        scheme.checksum().map(&self.hashes[self.addends.len()..], &mut self.addends);
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.rows.resize(len.min(self.len()));
        self.hashes.truncate(len);
        self.addends.truncate(len);
    }

    /// Appends some items of another batch. Both are mapped.
    pub(crate) fn copy(&mut self, other: &Self, indices: &[u32]) {
        indices.iter().for_each(|&index| self.rows.push_single(&other.rows, index as usize));
        self.hashes.extend(indices.iter().map(|&index| other.hashes[index as usize]));
        self.addends.gather(&other.addends, indices);
    }
}

/// Shows some items [`Batch::STEP`] at a time.
pub(crate) fn in_steps(items: impl Iterator<Item: AsRef<[u8]>>, step: &mut dyn FnMut(&[&[u8]])) {
    let (mut items, mut some) = (items.fuse(), Vec::new());
    loop {
        some.extend(items.by_ref().take(Batch::STEP));
        if some.is_empty() {
            return;
        }
        step(&Vec::from_iter(some.iter().map(AsRef::as_ref)));
        some.clear();
    }
}
