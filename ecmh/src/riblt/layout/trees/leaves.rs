//! A run of cells of which the first are held as leaves.

use alloc::vec::Vec;
use core::ops::Range;

use super::{TREES, is_base, paths};
use crate::{
    group::{ItemHash, Pair},
    riblt::layout::Fold,
};

/// The slots of the cells from `origin` to `end`. Those below `bound` hold the leaves of the first `bound` cells.
///
/// A path's cells all come at or before its leaf, so a run that starts late needs only its own leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leaves {
    origin: u32,
    bound: u32,
    end: u32,
}

impl Leaves {
    pub(crate) fn new(cells: Range<usize>, bound: usize) -> Self {
        Self { origin: cells.start as u32, bound: bound as u32, end: cells.end as u32 }
    }

    /// A path passes through a cell at every other level, and leaves cost each cell a subtraction and an addition. So
    /// a few items go straight to their cells.
    pub(crate) fn for_items(cells: Range<usize>, items: usize) -> Self {
        let [top, bottom] = [cells.start, cells.end].map(|cell| cell.max(TREES as usize).ilog2() as usize);
        let bound = if items.saturating_mul(bottom - top) > cells.len() { cells.end } else { cells.start };
        Self::new(cells, bound)
    }

    pub(crate) fn slots(&self) -> usize {
        (self.end - self.origin) as usize
    }

    /// The cells from `first` up to the bound, with their parents in this run, a level at a time from the roots down.
    pub(crate) fn splits(&self, first: u32) -> Vec<Fold> {
        let levels = core::iter::successors(Some(TREES), |start| start.checked_mul(2));
        let mut splits = Vec::new();
        for distance in [1].into_iter().chain(levels).take_while(|&start| start < self.bound) {
            let cells = first.max(self.origin + distance)..self.bound.min(2 * distance);
            if !cells.is_empty() {
                let sources = (cells.start - self.origin) as usize..(cells.end - self.origin) as usize;
                splits.push(Fold { target: sources.start - distance as usize, sources });
            }
        }
        splits
    }

    /// Appends the additions of some items.
    pub(crate) fn place(&self, seeds: &[ItemHash], pairs: &mut Vec<Pair>) {
        if self.origin == 0 && self.bound == self.end && self.end > TREES {
            return self.place_in_leaves(seeds, pairs);
        }
        for (seed, source) in seeds.iter().zip(0..) {
            let more = paths::has_more(seed).then(|| paths::more(seed));
            for path in paths::first(seed).into_iter().chain(more.into_iter().flatten()) {
                self.visit(path, |cell| pairs.push(Pair { target: cell - self.origin, source }));
            }
        }
    }

    /// The usual case, in which each path is one addition.
    fn place_in_leaves(&self, seeds: &[ItemHash], pairs: &mut Vec<Pair>) {
        let (bound, size) = (self.bound, self.bound.next_power_of_two());
        let pair = move |path, source| Pair { target: leaf(path, bound, size), source };
        for (some, start) in seeds.chunks(64).zip((0..).step_by(64)) {
            // Whether an item has more paths is unpredictable, so those that do are marked, and taken afterwards.
            let (before, mut marked) = (pairs.len(), 0u64);
            pairs.resize(before + 3 * some.len(), Pair::default());
            for ((seed, three), index) in some.iter().zip(pairs[before..].as_chunks_mut().0).zip(0..) {
                *three = paths::first(seed).map(|path| pair(path, start + index));
                marked |= u64::from(paths::has_more(seed)) << index;
            }
            for index in ones(marked) {
                pairs.extend(paths::more(&some[index as usize]).map(|path| pair(path, start + index)));
            }
        }
    }

    /// Visits a path's leaf, and then the cells past the bound that it passes through, as far as they are in the run.
    fn visit(&self, path: u32, mut visit: impl FnMut(u32)) {
        let tree = path % TREES;
        let leaf = match self.bound {
            TREES.. => Some(leaf(path, self.bound, self.bound.next_power_of_two())),
            bound if tree < bound => Some(tree),
            _ => is_base(tree).then_some(0),
        };
        leaf.filter(|leaf| (self.origin..self.bound).contains(leaf)).into_iter().for_each(&mut visit);

        let roots = [is_base(tree).then_some(0), (tree > 0).then_some(tree)].into_iter().flatten();
        let turns = u64::from(path) & u64::MAX << self.bound.max(TREES).ilog2();
        let nodes = roots.chain(ones(turns).map(|bit| path & u32::MAX >> (31 - bit)));
        nodes.take_while(|&cell| cell < self.end).filter(|&cell| cell >= self.bound).for_each(visit);
    }
}

/// A path's leaf among `bound`, at least eight, where `size` is the power of two that they are on their way to.
#[inline(always)]
fn leaf(path: u32, bound: u32, size: u32) -> u32 {
    let split = path & (size - 1);
    core::hint::select_unpredictable(split < bound, split, path & (size / 2 - 1))
}

/// The positions of the bits that are set, the lowest first.
fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let position = bits.trailing_zeros();
        bits &= bits.checked_sub(1)?;
        Some(position)
    })
}
