//! Streaming items into cells.

#[cfg(feature = "std")]
use alloc::sync::Arc;

#[cfg(feature = "std")]
use crate::riblt::item::SharedSeen;
use crate::riblt::{
    cells::{Adder, Cells},
    item::{Batch, Sign},
};

/// Gathers items into batches, and adds those to a run of cells.
pub(crate) struct Loader {
    sign: Sign,
    batch: Batch,
    adder: Adder,
    /// The items added so far, and how many the plan was made for.
    added: usize,
    expected: usize,
    pub(crate) duplicates: u64,
    #[cfg(feature = "std")]
    pub(crate) seen: Option<Arc<SharedSeen>>,
}

impl Loader {
    pub(crate) fn new(cells: &mut Cells, sign: Sign, expected: usize) -> Self {
        let mut adder = Adder::new(cells);
        adder.expect(cells, expected);
        Self {
            sign,
            batch: Batch::new(cells.scheme()),
            adder,
            added: 0,
            expected,
            duplicates: 0,
            #[cfg(feature = "std")]
            seen: None,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, cells: &mut Cells, item: &[u8]) {
        self.batch.push(item);
        if self.batch.len() == Batch::STEP {
            self.flush(cells);
        }
    }

    /// Takes all the items of a batch, which may be hashed already, and leaves it empty.
    pub(crate) fn push_batch(&mut self, cells: &mut Cells, batch: &mut Batch) {
        self.flush(cells);
        core::mem::swap(&mut self.batch, batch);
        self.flush(cells);
    }

    pub(crate) fn finish(&mut self, cells: &mut Cells) {
        self.flush(cells);
        self.adder.finish(cells);
    }

    /// Goes on with other cells, after it has finished.
    pub(crate) fn restart(&mut self, cells: &Cells) {
        (self.adder, self.added, self.expected) = (Adder::new(cells), 0, 0);
    }

    pub(crate) fn flush(&mut self, cells: &mut Cells) {
        #[cfg(feature = "std")]
        if let Some(seen) = &self.seen {
            let before = self.batch.len();
            self.batch.hash_new(cells.scheme(), &mut |hashes| seen.sift(hashes));
            self.duplicates += (before - self.batch.len()) as u64;
        }
        self.batch.map(cells.scheme());
        // A stream that outlasts the guess is likely to go on for some multiple of its length so far.
        self.added = self.added.saturating_add(self.batch.len());
        if self.added > self.expected {
            self.expected = self.added.saturating_mul(4);
            self.adder.expect(cells, self.expected - self.added);
        }
        self.adder.add(cells, &self.batch, 0..self.batch.len(), self.sign, |_, _| {});
        self.batch.truncate(0);
    }
}
