//! Adding items to cells.

use core::ops::Range;

use super::{Cells, Slots};
use crate::{
    group::{Addends, Pair},
    riblt::{
        item::{Batch, Rows, Sign},
        layout::{CACHED_SLOTS, Placer, Plan},
    },
};

/// The state of adding many items to one run. The cells are not up to date until [`finish`](Self::finish).
pub(crate) struct Adder {
    plan: Plan,
    placer: Placer,
    /// Room for the points of a step that is subtracted.
    negated: Option<Addends>,
}

impl Adder {
    pub(crate) fn new(cells: &Cells) -> Self {
        Self::with_plan(Plan::at_rest(cells.scheme.layout(), cells.range()))
    }

    /// For slots that have this plan's form already, and are to keep it.
    pub(crate) fn with_plan(plan: Plan) -> Self {
        Self { plan, placer: Placer::default(), negated: None }
    }

    /// Changes to the plan that suits this many further items.
    pub(crate) fn expect(&mut self, cells: &mut Cells, items: usize) {
        let (layout, backend) = (cells.scheme.layout(), cells.scheme.namespace().backend());
        self.arrange(cells, Plan::for_items(layout, cells.range(), items, cells.width(), backend));
    }

    pub(crate) fn finish(&mut self, cells: &mut Cells) {
        self.arrange(cells, Plan::at_rest(cells.scheme.layout(), cells.range()));
    }

    fn arrange(&mut self, cells: &mut Cells, plan: Plan) {
        cells.arrange(&self.plan, &plan);
        self.plan = plan;
    }

    /// Adds or subtracts some items of a mapped batch, and shows the rows and the additions after each step.
    pub(crate) fn add(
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
            let pairs = self.placer.place(scheme.schedule(), &batch.hashes[step.clone()], &self.plan);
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
