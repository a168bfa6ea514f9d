//! What the slots of a table stand for while items are added to it.
//!
//! At rest each slot is one cell. Many items are added with less work in another form, which is entered and left by
//! adding runs of slots to each other.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Layout, trees::Leaves, walk::Buckets};
use crate::backend::Backend;

/// About as many slots as a second-level cache holds.
pub(crate) const CACHED_SLOTS: usize = 12_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plan {
    Walk(Buckets),
    Trees(Leaves),
}

/// A run of slots, and the first of as many others that it is added to or subtracted from.
pub(crate) struct Fold {
    pub(crate) sources: Range<usize>,
    pub(crate) target: usize,
}

impl Plan {
    /// Each slot is a cell of the run.
    pub(crate) fn at_rest(layout: Layout, cells: Range<usize>) -> Self {
        match layout {
            Layout::Walk => Self::Walk(Buckets::none(cells)),
            Layout::Trees => Self::Trees(Leaves::new(cells.clone(), cells.start)),
        }
    }

    /// The plan that suits this many items, in rows of this width.
    pub(crate) fn for_items(layout: Layout, cells: Range<usize>, items: usize, width: usize, backend: Backend) -> Self {
        match layout {
            Layout::Walk => Self::Walk(Buckets::for_items(cells, items, width, backend)),
            Layout::Trees => Self::Trees(Leaves::for_items(cells, items)),
        }
    }

    /// A decoder's table of `len` slots, of which the first `received` are ready to be peeled, and the first `waiting`
    /// are left alone.
    pub(crate) fn for_peeling(layout: Layout, len: usize, received: usize, waiting: usize) -> Self {
        match layout {
            Layout::Walk => Self::Walk(Buckets { start: waiting as u32, ..Buckets::none(0..len) }),
            Layout::Trees => Self::Trees(Leaves::new(0..len, received)),
        }
    }

    /// How many of a decoder's first slots are best left alone until the others give out.
    pub(crate) fn slots_that_wait(layout: Layout, received: usize) -> usize {
        // The walk's first cells take a third of the additions, and are pure only at the very end.
        if layout == Layout::Walk && received >= 256 { (received / 16).min(256) } else { 0 }
    }

    /// How many of the slots are cells at rest.
    pub(crate) fn cells(&self) -> usize {
        match self {
            Self::Walk(buckets) => (buckets.end - buckets.origin) as usize,
            Self::Trees(leaves) => leaves.slots(),
        }
    }

    pub(crate) fn slots(&self) -> usize {
        match self {
            Self::Walk(buckets) => buckets.slots(),
            Self::Trees(leaves) => leaves.slots(),
        }
    }

    /// The subtractions that bring the cells from `first` on into this form, which those before it have already.
    pub(crate) fn enter(&self, first: usize) -> Vec<Fold> {
        match self {
            Self::Walk(_) => Vec::new(),
            Self::Trees(leaves) => leaves.splits(first as u32),
        }
    }

    /// The additions that bring the slots to rest.
    pub(crate) fn leave(&self) -> Vec<Fold> {
        match self {
            Self::Walk(buckets) => buckets.spread(),
            Self::Trees(leaves) => leaves.splits(0).into_iter().rev().collect(),
        }
    }
}
