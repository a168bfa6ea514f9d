//! The IDs of a set's items in one namespace and under one mixer, slot by slot.

use alloc::vec::Vec;
use core::ops::Range;

use super::pages::{PAGE, Pages};
use crate::{
    Namespace,
    ids::{Ids, Mixer, Run},
    riblt::{Batch, Sign},
};

#[derive(Clone)]
pub(super) struct Column {
    pages: Pages<Vec<u8>>,
    len: usize,
    width: usize,
    namespace: Namespace,
    mixer: Mixer,
}

impl Column {
    pub(super) fn new(namespace: &Namespace, mixer: Mixer) -> Self {
        let width = namespace.checksum().encoded_len();
        Self { pages: Pages::default(), len: 0, width, namespace: namespace.clone(), mixer }
    }

    pub(super) fn mixer(&self) -> Mixer {
        self.mixer
    }

    /// An empty batch for IDs like these.
    pub(super) fn batch(&self) -> Ids {
        Ids::new(&self.namespace, self.mixer)
    }

    /// Whether the two are clones that nobody has changed.
    pub(super) fn is(&self, other: &Self) -> bool {
        self.pages.is(&other.pages)
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn id(&self, slot: usize) -> &[u8] {
        &self.pages.page(slot)[slot % PAGE * self.width..][..self.width]
    }

    pub(super) fn key(&self, slot: usize) -> u32 {
        self.mixer.key(self.id(slot))
    }

    /// Appends a whole number of IDs.
    pub(super) fn extend(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let page = self.pages.page_mut(self.len);
            let room = PAGE * self.width - page.len();
            let (now, later) = bytes.split_at(bytes.len().min(room));
            page.reserve_exact(room);
            page.extend_from_slice(now);
            (self.len, bytes) = (self.len + now.len() / self.width, later);
        }
    }

    pub(super) fn set(&mut self, slot: usize, id: &[u8]) {
        self.pages.page_mut(slot)[slot % PAGE * self.width..][..self.width].copy_from_slice(id);
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for first in (len / PAGE * PAGE..self.len).step_by(PAGE) {
            let page = self.pages.page_mut(first);
            page.truncate(len.saturating_sub(first) * self.width);
            if page.is_empty() {
                page.shrink_to_fit();
            }
        }
        self.len = len;
    }

    /// The IDs at some slots, one after another.
    pub(super) fn gather(&self, slots: impl Iterator<Item = usize>) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(slots.size_hint().0 * self.width);
        slots.for_each(|slot| bytes.extend_from_slice(self.id(slot)));
        bytes
    }

    /// The same IDs, under another mixer.
    pub(super) fn remixed(&self, mixer: Mixer) -> Self {
        Self { mixer, ..self.clone() }
    }

    /// Some cells of these IDs. It takes one pass, in which nothing is hashed.
    pub(super) fn build(&self, cells: Range<usize>) -> Run {
        let mut run = Run::new(&self.namespace, cells, self.len);
        self.add(&mut (0..self.len), Sign::Plus, &mut run);
        run
    }

    /// Whether catching up from another column costs no more than a few passes over this one.
    pub(super) fn is_near(&self, other: &Self) -> bool {
        other.len <= 2 * self.len
    }

    /// Turns cells of an `old` column into those of this one, in time for the slots that differ.
    pub(super) fn catch_up(&self, old: &Self, run: &mut Run) {
        let both = self.len.min(old.len);
        let changed: Vec<_> = self.pages.unshared(&old.pages, both).filter(|&s| self.id(s) != old.id(s)).collect();
        for (column, sign) in [(old, Sign::Minus), (self, Sign::Plus)] {
            column.add(&mut changed.iter().copied().chain(both..column.len), sign, run);
        }
    }

    /// Adds or subtracts the IDs at some slots.
    pub(super) fn add(&self, slots: &mut dyn Iterator<Item = usize>, sign: Sign, run: &mut Run) {
        while !run.range().is_empty()
            && let bytes @ [_, ..] = &self.gather(slots.take(Batch::STEP))[..]
        {
            let mut ids = self.batch();
            ids.extend(bytes);
            if sign == Sign::Minus {
                ids.negate(0..ids.len());
            }
            run.add(&ids, 0..ids.len());
        }
    }
}
