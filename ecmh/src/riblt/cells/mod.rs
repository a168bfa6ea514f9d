//! Runs of cells: sums of items, as two columns.

mod adder;
mod limits;
mod slots;
mod table;

use core::ops::Range;

pub(super) use adder::Adder;
pub use limits::Limits;
pub(crate) use slots::Slots;
use table::Table;

use super::{
    item::{Batch, Rows, Sign},
    scheme::Scheme,
};
use crate::group::Points;

/// Consecutive cells of one multiset's sequence. Every index here is a position in the whole sequence.
#[derive(Clone)]
pub(crate) struct Cells {
    scheme: Scheme,
    range: Range<usize>,
    /// One slot for each cell, except while an [`Adder`] or a decoder is at work.
    table: Table,
}

impl Cells {
    /// Empty cells. The range ends at [`Scheme::MAX_CELLS`] at the latest.
    pub(crate) fn new(scheme: &Scheme, range: Range<usize>) -> Self {
        Self::from_columns(scheme, range.start, Rows::zeroed(range.len()), scheme.checksum().points(range.len()))
    }

    pub(crate) fn from_columns(scheme: &Scheme, start: usize, rows: Rows, points: Points) -> Self {
        assert!(rows.len() == points.len() && start + rows.len() <= Scheme::MAX_CELLS);
        Self { scheme: scheme.clone(), range: start..start + rows.len(), table: Table { rows, points } }
    }

    /// The two columns, which count from the first cell of the run.
    pub(crate) fn columns(&self) -> (&Rows, &Points) {
        (&self.table.rows, &self.table.points)
    }

    pub(crate) fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The room that each cell has for the bytes of items.
    pub(crate) fn width(&self) -> usize {
        self.table.rows.width()
    }

    #[inline]
    pub(crate) fn count(&self, cell: usize) -> i64 {
        self.table.rows.tally(cell - self.range.start).count()
    }

    /// Whether a cell's count, symbols and points all sum to nothing.
    pub(crate) fn is_empty(&self, cell: usize) -> bool {
        let slot = cell - self.range.start;
        self.table.rows.is_zero(slot) && self.scheme.checksum().is_identity(&self.table.points, slot)
    }

    /// Adds or subtracts some items of a mapped batch.
    pub(crate) fn add(&mut self, batch: &Batch, items: Range<usize>, sign: Sign) {
        let mut adder = Adder::new(self);
        adder.expect(self, items.len());
        adder.add(self, batch, items, sign, |_, _| {});
        adder.finish(self);
    }

    /// Adds or subtracts another multiset's cells, where the two runs overlap. The schemes must be the same.
    pub(crate) fn merge(&mut self, other: &Self, sign: Sign) {
        let shared = self.range.start.max(other.range.start)..self.range.end.min(other.range.end);
        for start in shared.clone().step_by(Batch::STEP) {
            let slots = start - other.range.start..shared.end.min(start + Batch::STEP) - other.range.start;
            self.table.absorb(self.scheme.namespace(), sign, &other.table, slots, start - self.range.start);
        }
    }

    /// A copy of part of the run.
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let slots = range.start - self.range.start..range.end - self.range.start;
        Self { scheme: self.scheme.clone(), range, table: self.table.slice(self.scheme.namespace(), slots) }
    }

    /// Joins on the run that starts where this one ends.
    pub(crate) fn append(&mut self, next: &Self) {
        assert_eq!(self.range.end, next.range.start);
        self.range.end = next.range.end;
        self.table.rows.extend(&next.table.rows, 0..next.range.len());
        self.table.points.extend(&next.table.points, 0..next.range.len());
    }

    /// Drops the cells from `end` on, if there are any.
    pub(crate) fn truncate(&mut self, end: usize) {
        self.range.end = end.clamp(self.range.start, self.range.end);
        self.resize(self.range.len());
    }
}

impl Slots for Cells {
    fn resize(&mut self, len: usize) {
        self.table.resize(self.scheme.namespace(), len);
    }

    fn are_all_empty(&self) -> bool {
        self.range().all(|cell| self.is_empty(cell))
    }

    fn fold_step(&mut self, sources: Range<usize>, target: usize, sign: Sign) {
        self.table.fold(self.scheme.namespace(), sign, sources, target);
    }
}
