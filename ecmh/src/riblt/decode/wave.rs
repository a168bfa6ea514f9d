//! Testing cells for purity, a batch at a time.

use alloc::vec::Vec;

use crate::{
    group::Pair,
    riblt::{
        cells::Cells,
        item::Batch,
        layout::{Layout, Placer, Plan},
        scheme::Scheme,
    },
};

/// The most cells examined at once. A longer wave would more often find one item in several of its cells.
const WAVE: usize = 128;

/// Some cells that may be pure, and the symbols that they show.
pub(super) struct Wave {
    pub(super) batch: Batch,
    /// The candidates with a count of 1, and those with −1.
    candidates: [Vec<u32>; 2],
    /// Each pure cell, with its symbol.
    pub(super) pure: Vec<Pair>,
    equal: Vec<bool>,
    /// The plan of the cells, if looking up an item's own is cheaper than mapping it.
    plan: Option<Plan>,
    placer: Placer,
}

impl Wave {
    pub(super) fn new(scheme: &Scheme, plan: Plan) -> Self {
        let (batch, plan) = (Batch::new(scheme), (scheme.layout() == Layout::Trees).then_some(plan));
        Self {
            batch,
            candidates: Default::default(),
            pure: Vec::new(),
            equal: Vec::new(),
            plan,
            placer: Placer::default(),
        }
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
        self.batch.truncate(0);
        self.pure.clear();
        for (target, source) in positive.drain(..).chain(negative.drain(..)).zip(0..) {
            self.batch.rows.push_single(rows, target as usize);
            self.pure.push(Pair { target, source });
        }
        self.drop_strays(scheme);
        self.batch.map(scheme);
        let negatives = self.pure.partition_point(|pair| cells.count(pair.target as usize) > 0)..self.pure.len();
        scheme.checksum().negate_addends(&mut self.batch.addends, negatives);
        scheme.checksum().equals(points, &self.batch.addends, &self.pure, &mut self.equal);

        let mut kept = 0;
        for (index, equal) in self.equal.drain(..).enumerate() {
            self.pure[kept] = self.pure[index];
            kept += usize::from(equal);
        }
        self.pure.truncate(kept);
    }

    /// Three items of one length and mixed signs look like one. What they show is rarely in that cell, and is dropped
    /// before it costs a map.
    fn drop_strays(&mut self, scheme: &Scheme) {
        let Some(plan) = &self.plan else { return };
        self.batch.hash(scheme);
        let mut belongs = [false; WAVE];
        for pair in self.placer.place(scheme.schedule(), self.batch.hashes(), plan) {
            belongs[pair.source as usize] |= pair.target == self.pure[pair.source as usize].target;
        }
        self.batch.retain_from(0, &belongs);
        self.pure.retain(|pair| belongs[pair.source as usize]);
        self.pure.iter_mut().zip(0..).for_each(|(pair, source)| pair.source = source);
    }
}
