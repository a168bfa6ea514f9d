//! Testing cells for purity, a batch at a time.

use alloc::vec::Vec;

use crate::{
    group::Pair,
    riblt::{cells::Cells, item::Batch, scheme::Scheme},
};

/// The most cells examined at once. A longer wave would more often find one item in several of its cells.
const WAVE: usize = 64;

/// Some cells that may be pure, and the symbols that they show.
pub(super) struct Wave {
    pub(super) batch: Batch,
    /// The candidates with a count of 1, and those with −1.
    candidates: [Vec<u32>; 2],
    /// Each pure cell, with its symbol.
    pub(super) pure: Vec<Pair>,
    equal: Vec<bool>,
}

impl Wave {
    pub(super) fn new(scheme: &Scheme) -> Self {
        Self { batch: Batch::new(scheme), candidates: Default::default(), pure: Vec::new(), equal: Vec::new() }
    }

    /// Takes cells from the queue until the wave is full, and tests them.
    pub(super) fn examine(&mut self, cells: &Cells, queue: impl Iterator<Item = u32>, queued: &mut [bool]) {
        let (scheme, (rows, points)) = (cells.scheme(), cells.columns());
        queue
            .inspect(|&cell| queued[cell as usize] = false)
            .filter(|&cell| rows.looks_single(cell as usize, scheme.settings().inline))
            .take(WAVE)
            .for_each(|cell| self.candidates[usize::from(cells.count(cell as usize) < 0)].push(cell));

        // With the negative symbols last, one call negates their points.
        let [positive, negative] = &mut self.candidates;
        let negatives = positive.len()..positive.len() + negative.len();
        self.batch.truncate(0);
        self.pure.clear();
        for (target, source) in positive.drain(..).chain(negative.drain(..)).zip(0..) {
            self.batch.rows.push_single(rows, target as usize);
            self.pure.push(Pair { target, source });
        }
        self.batch.map(scheme);
        scheme.checksum().negate_addends(&mut self.batch.addends, negatives);
        scheme.checksum().equals(points, &self.batch.addends, &self.pure, &mut self.equal);

        let mut kept = 0;
        for (index, equal) in self.equal.drain(..).enumerate() {
            self.pure[kept] = self.pure[index];
            kept += usize::from(equal);
        }
        self.pure.truncate(kept);
    }
}
