//! Changing the form of a table, whatever its slots hold.

use core::ops::Range;

use crate::riblt::{
    item::{Batch, Sign},
    layout::{Fold, Plan},
};

/// Sums that can be added to each other.
pub(crate) trait Slots {
    /// Cuts the slots, or pads them with empty ones.
    fn resize(&mut self, len: usize);

    /// Whether nothing is in any cell.
    fn are_all_empty(&self) -> bool;

    /// Adds or subtracts at most [`Batch::STEP`] slots, to or from as many others from `target` on.
    fn fold_step(&mut self, sources: Range<usize>, target: usize, sign: Sign);

    /// Adds or subtracts runs of slots, in order.
    fn fold(&mut self, folds: &[Fold], sign: Sign) {
        for Fold { sources, target } in folds {
            for start in sources.clone().step_by(Batch::STEP) {
                self.fold_step(start..sources.end.min(start + Batch::STEP), target + start - sources.start, sign);
            }
        }
    }

    /// Goes from one plan of some cells to another.
    fn arrange(&mut self, old: &Plan, new: &Plan) {
        if old == new {
            return;
        }
        self.fold(&old.leave(), Sign::Plus);
        self.resize(old.cells());
        self.resize(new.slots());
        let entry = new.enter(0);
        // Empty cells are the same in every form.
        if !entry.is_empty() && !self.are_all_empty() {
            self.fold(&entry, Sign::Minus);
        }
    }
}
