//! A run of cells, and adding items to it.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Batch, Rows, Scheme, buckets::Layout, schedule::Walker};
use crate::{
    Namespace,
    group::{Addends, Pair, Points},
};

/// About as many slots as a second-level cache holds.
pub(super) const CACHED_SLOTS: usize = 12_000;

/// Whether to add or to subtract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Plus = 1,
    Minus = -1,
}

/// Slots that each hold a sum of symbols and the sum of their points.
#[derive(Clone)]
pub(super) struct Table {
    pub(super) rows: Rows,
    pub(super) points: Points,
}

impl Table {
    pub(super) fn resize(&mut self, namespace: &Namespace, len: usize) {
        self.rows.resize(len);
        namespace.checksum().resize(&mut self.points, len);
    }

    fn slice(&self, namespace: &Namespace, range: Range<usize>) -> Self {
        let mut points = namespace.checksum().points(0);
        points.extend(&self.points, range.clone());
        Self { rows: self.rows.slice(range), points }
    }

    /// Adds the other's slots to as many of these, from `first` on.
    fn absorb(&mut self, namespace: &Namespace, sign: Sign, other: &mut Self, first: usize) {
        let pairs = (0..other.rows.len() as u32).map(|source| Pair { target: first as u32 + source, source });
        let pairs: Vec<_> = pairs.collect();
        self.rows.add(namespace.backend(), sign, &other.rows, 0, &pairs);
        if sign == Sign::Minus {
            namespace.checksum().negate(&mut other.points);
        }
        namespace.checksum().combine(&mut self.points, &other.points, &pairs);
    }

    /// Adds a run of slots to the runs that start at each target.
    pub(super) fn fold(&mut self, namespace: &Namespace, sources: Range<usize>, targets: &[usize]) {
        let mut sources = self.slice(namespace, sources);
        targets.iter().for_each(|&first| self.absorb(namespace, Sign::Plus, &mut sources, first));
    }
}

/// Consecutive cells of one multiset's sequence. Every index here is a position in the whole sequence.
#[derive(Clone)]
pub(crate) struct Cells {
    scheme: Scheme,
    range: Range<usize>,
    /// One slot for each cell; and buckets after them, while an [`Adder`] is at work.
    pub(super) table: Table,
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

    /// Adds or subtracts whole mapped batches, which share one set of buckets.
    pub(crate) fn add_all<'a>(&mut self, batches: impl Iterator<Item = &'a Batch> + Clone, sign: Sign) {
        let mut adder = Adder::new(self);
        adder.expect(self, batches.clone().map(Batch::len).sum());
        batches.for_each(|batch| adder.add(self, batch, 0..batch.len(), sign, |_, _| {}));
        adder.finish(self);
    }

    /// Adds or subtracts another multiset's cells, where the two runs overlap. The schemes must be the same.
    pub(crate) fn merge(&mut self, other: &Self, sign: Sign) {
        let shared = self.range.start.max(other.range.start)..self.range.end.min(other.range.end);
        for start in shared.clone().step_by(Batch::STEP) {
            let mut piece = other.slice(start..shared.end.min(start + Batch::STEP)).table;
            self.table.absorb(self.scheme.namespace(), sign, &mut piece, start - self.range.start);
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
        self.table.resize(self.scheme.namespace(), self.range.len());
    }
}

/// The state of adding many items to one run. The cells are not up to date until [`finish`](Self::finish).
pub(super) struct Adder {
    layout: Layout,
    walker: Walker,
    /// Room for the points of a step that is subtracted.
    negated: Option<Addends>,
}

impl Adder {
    pub(super) fn new(cells: &Cells) -> Self {
        Self { layout: Layout::plain(cells.range()), walker: Walker::default(), negated: None }
    }

    /// An adder that leaves the cells before `start` alone. It has no buckets, and needs no finishing.
    pub(super) fn starting_at(cells: &Cells, start: usize) -> Self {
        Self { layout: Layout { start: start as u32, ..Layout::plain(cells.range()) }, ..Self::new(cells) }
    }

    /// Changes to the buckets that suit this many further items.
    pub(super) fn expect(&mut self, cells: &mut Cells, items: usize) {
        let (width, backend) = (cells.table.rows.width(), cells.scheme.namespace().backend());
        self.arrange(cells, Layout::for_items(cells.range(), items, width, backend));
    }

    pub(super) fn finish(&mut self, cells: &mut Cells) {
        self.arrange(cells, Layout::plain(cells.range()));
    }

    fn arrange(&mut self, cells: &mut Cells, layout: Layout) {
        if layout != self.layout {
            self.layout.spread(cells.scheme.namespace(), &mut cells.table);
            cells.table.resize(cells.scheme.namespace(), layout.slots());
            self.layout = layout;
        }
    }

    /// Adds or subtracts some items of a mapped batch, and shows the rows and the additions after each step.
    pub(super) fn add(
        &mut self,
        cells: &mut Cells,
        batch: &Batch,
        items: Range<usize>,
        sign: Sign,
        mut observe: impl FnMut(&Rows, &[Pair]),
    ) {
        let Cells { scheme, table, .. } = cells;
        let checksum = scheme.checksum();
        for first in items.clone().step_by(Batch::STEP) {
            let step = first..items.end.min(first + Batch::STEP);
            let pairs = self.walker.walk(scheme.schedule(), &batch.hashes[step.clone()], &self.layout);
            let (addends, offset) = if sign == Sign::Minus {
                let negated = self.negated.get_or_insert_with(|| checksum.addends());
                negated.truncate(0);
                negated.extend(&batch.addends, step.clone());
                checksum.negate_addends(negated, 0..step.len());
                (&*negated, 0)
            } else {
                (&batch.addends, first)
            };
            if table.rows.len() > CACHED_SLOTS {
                checksum.accumulate_far(&mut table.points, addends, offset, pairs, table.rows.addresses());
            } else {
                checksum.accumulate(&mut table.points, addends, offset, pairs);
            }
            table.rows.add(scheme.namespace().backend(), sign, &batch.rows, first, pairs);
            observe(&table.rows, pairs);
        }
    }
}
