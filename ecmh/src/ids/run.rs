//! Consecutive cells of one set, to which IDs can be added.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Ids, Sums};
use crate::{
    Namespace,
    riblt::{Batch, Leaves, Plan, Slots},
};

/// Cells are read *at rest*, where a path takes an addition at every other level. Once that has cost as much as to
/// turn them into leaves, where it takes one, they are so turned until they are next read.
#[derive(Clone)]
pub(crate) struct Run {
    cells: Range<usize>,
    sums: Sums,
    form: Leaves,
    /// The IDs added since the cells were last read.
    added: usize,
}

impl Run {
    /// Empty cells, in the form that suits this many IDs.
    pub(crate) fn new(namespace: &Namespace, cells: Range<usize>, expected: usize) -> Self {
        let (sums, form) = (Sums::new(namespace, cells.len()), Leaves::for_items(cells.clone(), expected));
        Self { cells, sums, form, added: expected }
    }

    /// The cells from `start` on.
    pub(crate) fn around(start: usize, sums: Sums) -> Self {
        let cells = start..start + sums.len();
        Self { form: Leaves::new(cells.clone(), start), cells, sums, added: 0 }
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.cells.clone()
    }

    pub(crate) fn add(&mut self, ids: &Ids, range: Range<usize>) {
        if self.cells.is_empty() {
            return;
        }
        self.added = self.added.saturating_add(range.len());
        self.arrange(Leaves::for_items(self.range(), self.added));
        let mut pairs = Vec::new();
        for first in range.clone().step_by(Batch::STEP) {
            pairs.clear();
            self.form.place(&ids.seeds[first..range.end.min(first + Batch::STEP)], &mut pairs);
            self.sums.add(ids, first, &pairs);
        }
    }

    /// The cells, which count from the first of the run.
    pub(crate) fn at_rest(&mut self) -> &mut Sums {
        self.added = 0;
        self.arrange(Leaves::new(self.range(), self.cells.start));
        &mut self.sums
    }

    pub(crate) fn into_sums(mut self) -> Sums {
        self.at_rest();
        self.sums
    }

    /// A copy of some of the cells, by their positions in the whole sequence.
    pub(crate) fn slice(&mut self, cells: Range<usize>) -> Sums {
        let start = self.cells.start;
        self.at_rest().slice(cells.start - start..cells.end - start)
    }

    fn arrange(&mut self, form: Leaves) {
        self.sums.arrange(&Plan::Trees(self.form), &Plan::Trees(form));
        self.form = form;
    }
}
