//! Fewer additions for large sets.
//!
//! An item is in about 2 ln(b/a) of the cells from a to b, so the first cells take most of the work, and many items do
//! the same work there. As in Pippenger's method, such items are summed in a bucket, which is added to its cells once,
//! at the end. There are two kinds:
//!
//! - one for each *pattern*, or subset, of the first `dense` cells, which turns four or five additions into one;
//! - one for each *couple* of cells from there up to `coupled`, which takes an item's cells there two at a time.
//!
//! Buckets are extra slots after the cells of the same table. Their number grows with the number of items, so that
//! spreading them costs less than they save, and small work has none.

use alloc::vec::Vec;
use core::ops::Range;

use crate::{
    backend::{Backend, Isa},
    riblt::layout::{CACHED_SLOTS, Fold},
};

/// A run of cells, and the buckets in the slots after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Buckets {
    /// The cell in slot 0.
    pub(crate) origin: u32,
    /// Cells below this are passed over.
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// Cells below this go by pattern. Zero if there are no buckets, and otherwise `start` is zero.
    pub(crate) dense: u32,
    /// Cells from `dense` up to this go by couples. At most `end`.
    pub(crate) coupled: u32,
}

impl Buckets {
    /// No buckets.
    pub(crate) fn none(cells: Range<usize>) -> Self {
        Self { origin: cells.start as u32, start: cells.start as u32, end: cells.end as u32, dense: 0, coupled: 0 }
    }

    /// The buckets that suit this many items, in rows of this width.
    ///
    /// A bucket costs two additions to spread. One more dense cell doubles the patterns and saves about 1/`dense`
    /// additions an item; one more coupled cell brings a bucket for each before it and saves about 1/`coupled`. Both
    /// stop growing at a size that suits the cache: a small one while a miss would cost as much as an addition.
    pub(crate) fn for_items(cells: Range<usize>, items: usize, width: usize, backend: Backend) -> Self {
        let budget = match backend.isa() {
            _ if cells.len() > CACHED_SLOTS => 12 << 20,
            Isa::Avx512 => 3 << 19,
            Isa::Portable => 48 << 20,
            _ => 12 << 20,
        };
        let plain = Self::none(cells);
        if plain.start > 0 || items < 128 {
            return plain;
        }
        let items = items.min(budget / (width + 72)) as u32;
        let dense = ((items / 8).ilog2() + 1).min(plain.end);
        Self { dense, coupled: (dense + (items / 4).isqrt()).min(plain.end), ..plain }
    }

    /// The slot of a pattern, which has bit i set for each cell i. Bit 0 is always set.
    #[inline]
    pub(super) fn pattern(&self, bits: u32) -> u32 {
        self.end - self.origin + bits / 2
    }

    /// The slot of two coupled cells. Couples follow the patterns, by their gap and then by their first cell.
    #[inline]
    pub(super) fn couple(&self, first: u32, second: u32) -> u32 {
        let (gap, span) = (second - first, self.coupled - self.dense);
        self.pattern(1 << self.dense) + (gap - 1) * (2 * span - gap) / 2 + (first - self.dense)
    }

    /// Cells and buckets together.
    pub(crate) fn slots(&self) -> usize {
        let span = self.coupled - self.dense;
        (self.pattern(1 << self.dense) + span * span.saturating_sub(1) / 2) as usize
    }

    /// The additions that take every bucket to its cells.
    pub(crate) fn spread(&self) -> Vec<Fold> {
        let mut folds = Vec::new();
        let mut fold = |sources, target| folds.push(Fold { sources, target });
        let (dense, span) = (self.dense as usize, (self.coupled - self.dense) as usize);
        for gap in 1..span {
            let first = self.couple(self.dense, self.dense + gap as u32) as usize;
            fold(first..first + span - gap, dense);
            fold(first..first + span - gap, dense + gap);
        }
        // The upper half of the patterns are those with the last dense cell. Adding them to the lower half forgets that
        // cell, and their total, found by halving, is what it is owed.
        let patterns = self.pattern(1) as usize;
        for cell in (1..dense).rev() {
            let upper = patterns + (1 << (cell - 1));
            fold(upper..patterns + (1 << cell), patterns);
            for half in (0..cell - 1).rev().map(|level| 1 << level) {
                fold(upper + half..upper + 2 * half, upper);
            }
            fold(upper..upper + 1, cell);
        }
        if dense > 0 {
            fold(patterns..patterns + 1, 0);
        }
        folds
    }
}
