//! The first cells of a set, kept for all its peers.
//!
//! The clones of a set share one run of cells, which follows whichever of them changed last: the *head*. So a change
//! costs its few additions whatever snapshots there are, and cells that a snapshot builds serve the live set too. Any
//! other clone reads the head's cells, and corrects its copy for the slots in which the two differ. If such a clone
//! changes, it takes a copy of its own. So does a clone that changes much, lest it lead the head far from the others.

use core::{mem, ops::Range};

use super::{column::Column, lock::Shared};
use crate::ids::{Run, Sums};

/// A set of twice as many items keeps this many cells from the start. They fit in a second-level cache, and spare the
/// first session a pass over the set.
const FROM_THE_START: usize = 4096;

/// A column of IDs, and a share in the cells of its clones.
pub(super) struct Kept {
    column: Column,
    head: Shared<Head>,
    /// For a clone, how many changes it has made to cells that were not its own.
    borrowed: Option<usize>,
}

impl Clone for Kept {
    fn clone(&self) -> Self {
        Self { column: self.column.clone(), head: self.head.clone(), borrowed: Some(0) }
    }
}

struct Head {
    /// It is away during a change, so that the change need not copy.
    column: Option<Column>,
    run: Run,
}

impl Head {
    fn column(&self) -> &Column {
        self.column.as_ref().expect("no change is under way")
    }
}

impl Kept {
    pub(super) fn new(column: Column) -> Self {
        let head = Head { column: Some(column.clone()), run: column.build(0..0) };
        Self { column, head: Shared::new(head), borrowed: None }
    }

    pub(super) fn column(&self) -> &Column {
        &self.column
    }

    /// The number of cells that are kept now.
    pub(super) fn len(&self) -> usize {
        self.head.lock().run.range().end
    }

    /// The most that are ever kept, which bounds what a peer can make the set hold: 14 bytes an item on `binary127`.
    pub(super) fn most(&self) -> usize {
        (self.column.len() / 4).max(FROM_THE_START / 4)
    }

    /// How many of those that are kept now a copy should have. The set may have shrunk.
    pub(super) fn worth_keeping(&self) -> usize {
        self.len().min(self.most().max(FROM_THE_START))
    }

    /// Gets ready to hold this many items, and to keep at least this many cells.
    pub(super) fn reserve(&mut self, items: usize, cells: usize) {
        let cells = cells.max(if items >= 2 * FROM_THE_START { FROM_THE_START } else { 0 });
        if self.len() < cells {
            self.keep_alone(self.column.build(0..cells));
        }
    }

    /// Changes the column and the cells alike, in so many slots.
    pub(super) fn change(&mut self, slots: usize, change: impl FnOnce(&mut Column, &mut Run)) {
        self.borrowed = self.borrowed.map(|changes| changes + slots);
        loop {
            let mut head = self.head.lock();
            if head.column().is(&self.column) && self.borrowed <= Some(head.run.range().end / 16) {
                head.column = None;
                change(&mut self.column, &mut head.run);
                head.column = Some(self.column.clone());
                return;
            }
            drop(head);
            self.keep_alone(Run::around(0, self.cells(0..self.worth_keeping())));
        }
    }

    /// Changes the column alone. The cells then catch up with it.
    pub(super) fn rewrite(&mut self, change: impl FnOnce(&mut Column)) {
        self.change(0, |column, run| {
            let old = column.clone();
            change(column);
            column.catch_up(&old, run);
        });
    }

    fn keep_alone(&mut self, run: Run) {
        self.head = Shared::new(Head { column: Some(self.column.clone()), run });
        self.borrowed = None;
    }

    /// Some cells. If they are not kept yet, it builds them well ahead of need, and keeps them.
    pub(super) fn cells(&self, cells: Range<usize>) -> Sums {
        let mut head = self.head.lock();
        let theirs = head.column().clone();
        if !self.column.is_near(&theirs) {
            drop(head);
            return self.column.build(cells).into_sums();
        } else if cells.end <= head.run.range().end {
            let mut run = Run::around(cells.start, head.run.slice(cells));
            drop(head);
            self.column.catch_up(&theirs, &mut run);
            return run.into_sums();
        }
        drop(head);

        let ahead = (2 * cells.end).max(256).min(self.most()).max(cells.end);
        let mut run = self.column.build(0..ahead);
        let sums = run.slice(cells);
        // All but the changes of the last moment are made good outside the lock.
        let recent = self.head.lock().column().clone();
        recent.catch_up(&self.column, &mut run);
        let mut head = self.head.lock();
        if head.run.range().end < ahead {
            head.column().catch_up(&recent, &mut run);
            mem::swap(&mut head.run, &mut run);
        }
        sums
    }
}
