//! Recovering a difference from its cells.
//!
//! A cell is *pure* if its row has the form of one symbol, with sign ±, and its point is ± that symbol's point. Pure
//! cells are found in waves, so that hashing, mapping and subtracting all work on batches. On the trees, the cells that
//! are peeled are the leaves.
//!
//! The cells may be anyone's invention. In the cells of two sets, taking out an item empties the cell that showed it
//! for good, so there are no more items than cells; and no item comes out twice. Cells that break a rule are refused.
//! A cell is examined only when it arrives or an item leaves it, so the work is bounded by that of an honest run.
//!
//! Subtracting points from cell 0 alone would spare most additions, but would accept later cells that are wrong.

use alloc::{format, vec::Vec};

use super::{Difference, Entry, Side, audit, estimate::Estimator, repeats, wave::Wave};
use crate::{
    Error, ErrorKind,
    group::{ItemHash, Pair},
    riblt::{
        cells::{Adder, Cells, Limits, Slots},
        item::{Batch, Seen, Sign},
        layout::Plan,
        scheme::Scheme,
    },
};

/// The peeling decoder, on the cells of a left set less those of a right set.
pub(crate) struct Peeler {
    limits: Limits,
    /// The cells received, less the items found. It runs on past `received`, where it holds just the negatives of the
    /// items found, and grows by doubling, so that short runs do not each cost a walk of all those items.
    cells: Cells,
    received: usize,
    /// How many cells there were when all were last seen empty.
    emptied: usize,
    /// Of the cells that together hold each item once, those that have not been seen empty.
    unsettled: Vec<u32>,
    /// The items found, each with its sign in its row and its addend.
    found: Batch,
    positions: Seen,
    /// For each cell received, whether it is waiting to be examined.
    queued: Vec<bool>,
    estimator: Estimator,
    /// A refusal is final.
    failure: Option<Error>,
}

impl Peeler {
    pub(crate) fn new(scheme: &Scheme, limits: &Limits) -> Self {
        Self {
            limits: *limits,
            cells: Cells::new(scheme, 0..0),
            received: 0,
            emptied: 0,
            unsettled: Vec::new(),
            found: Batch::new(scheme),
            positions: Seen::new(scheme),
            queued: Vec::new(),
            estimator: Estimator::default(),
            failure: None,
        }
    }

    pub(crate) fn received(&self) -> usize {
        self.received
    }

    /// Whether there is at least one cell, and the items found account for everything in every cell.
    pub(crate) fn is_done(&self) -> bool {
        self.failure.is_none() && self.received > 0 && self.emptied == self.received
    }

    /// About how many differences there are in all. With m cells, it is typically off by √(2/m) of itself.
    pub(crate) fn estimate(&self) -> usize {
        if self.is_done() { self.found.len() } else { self.estimator.differences().max(self.found.len() + 2) }
    }

    /// Takes the run that starts at [`received`](Self::received), and peels as far as it can.
    pub(crate) fn push(&mut self, run: Cells) -> Result<(), Error> {
        self.check()?;
        let first = self.received;
        assert_eq!(run.range().start, first);
        self.failure = self.receive(run).and_then(|()| self.peel(first)).err();
        self.check()
    }

    /// The error that ended decoding, if one has.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn receive(&mut self, run: Cells) -> Result<(), Error> {
        let (range, width) = (run.range(), run.width().max(self.cells.width()));
        self.limits.admit(run.scheme(), range.end as u64, self.found.len(), width)?;
        range.clone().for_each(|cell| self.estimator.observe(run.scheme().layout(), cell, |_| run.count(cell)));
        if range.start == 0 {
            self.cells = run;
        } else {
            let known = self.cells.range().end;
            if range.end > known {
                let end = range.end.max((2 * known).min(self.limits.horizon(run.scheme(), width)));
                let mut more = Cells::new(run.scheme(), known..end);
                more.add(&self.found, 0..self.found.len(), Sign::Minus);
                self.cells.append(&more);
            }
            self.cells.merge(&run, Sign::Plus);
        }
        self.received = range.end;
        self.queued.resize(range.end, false);
        self.cells.fold(&self.plan(0).enter(range.start), Sign::Minus);
        Ok(())
    }

    fn plan(&self, waiting: usize) -> Plan {
        Plan::for_peeling(self.cells.scheme().layout(), self.cells.range().end, self.received, waiting)
    }

    /// Peels as far as it can, after the cells from `first` on have arrived.
    fn peel(&mut self, first: usize) -> Result<(), Error> {
        let (layout, received) = (self.cells.scheme().layout(), self.received);
        let (waiting, before) = (Plan::slots_that_wait(layout, received), self.found.len());
        let (expected, width) = (self.estimator.differences(), self.cells.width());
        if expected <= self.received
            && self.limits.admit(self.cells.scheme(), self.received as u64, expected, width).is_ok()
        {
            self.positions.reserve(expected.saturating_sub(before));
        }
        let parents = (first..received).filter_map(|cell| layout.parent(cell).filter(|&parent| parent < first));
        let changed = parents.chain(first..received);
        self.drain(changed.clone().filter(|&cell| cell >= waiting), waiting)?;
        // The cells that waited lose all the items found so far in one batch, which can use buckets.
        if waiting > 0 && (first < waiting || self.found.len() > before) {
            let mut owed = Cells::new(self.cells.scheme(), 0..waiting);
            owed.add(&self.found, before..self.found.len(), Sign::Minus);
            self.cells.merge(&owed, Sign::Plus);
            self.drain(0..waiting, 0)?;
        }

        // Once the sum of all the items is empty, the difference is known and later cells can only confirm it.
        self.unsettled.extend(changed.filter(|&cell| layout.is_base(cell)).map(|cell| cell as u32));
        while self.unsettled.pop_if(|&mut cell| self.cells.is_empty(cell as usize)).is_some() {}
        if self.unsettled.is_empty() || self.emptied > 0 {
            if !(self.emptied..self.received).all(|cell| self.cells.is_empty(cell)) {
                return Err(corrupt("the first is accounted for, and a later one is not"));
            }
            self.emptied = self.received;
        }
        Ok(())
    }

    /// Examines some cells and all that change in consequence, taking items out of the cells from `start` on.
    fn drain(&mut self, changed: impl Iterator<Item = usize>, start: usize) -> Result<(), Error> {
        // The queue is a stack, and later cells are likelier to be pure.
        let mut queue = Vec::new();
        for cell in changed {
            if self.cells.count(cell).abs() == 1 && !core::mem::replace(&mut self.queued[cell], true) {
                queue.push(cell as u32);
            }
        }
        let (mut wave, mut adder) =
            (Wave::new(self.cells.scheme(), self.plan(start)), Adder::with_plan(self.plan(start)));
        while !queue.is_empty() {
            wave.examine(&self.cells, core::iter::from_fn(|| queue.pop()), &mut self.queued);
            let before = self.found.len();
            self.record(&wave)?;

            let Self { cells, found, queued, .. } = self;
            adder.add(cells, found, before..found.len(), Sign::Minus, |rows, pairs| {
                // Whether a cell joins the queue is unpredictable, so it is written regardless and kept by a count.
                let mut len = queue.len();
                queue.resize(len + pairs.len(), 0);
                for &Pair { target, .. } in pairs {
                    let Some(queued) = queued.get_mut(target as usize) else { continue };
                    let joins = (rows.tally(target as usize).count().abs() == 1) & !*queued;
                    *queued |= joins;
                    queue[len] = target;
                    len += usize::from(joins);
                }
                queue.truncate(len);
            });
            if wave.pure.iter().any(|pair| !cells.columns().0.is_zero(pair.target as usize)) {
                return Err(corrupt("a cell holds an item that does not belong in it"));
            }
        }
        Ok(())
    }

    /// Adds a wave's items to those found. One item can be pure in several of its cells.
    fn record(&mut self, wave: &Wave) -> Result<(), Error> {
        let (mut sources, mut fresh, mut twice) =
            (wave.pure.iter().map(|pair| pair.source), Vec::with_capacity(wave.pure.len()), false);
        let keys = sources.clone().map(|source| &wave.batch.hashes[source as usize]);
        self.positions.insert_all(keys, |earlier| {
            fresh.extend(sources.next().filter(|_| earlier.is_none()));
            twice |= earlier.is_some_and(|position| position < self.found.len());
        });
        if twice {
            return Err(corrupt("one item comes out of them twice"));
        }
        if self.found.len() + fresh.len() > self.received {
            return Err(corrupt("they yield more items than there are cells"));
        }
        if self.emptied > 0 && !fresh.is_empty() {
            return Err(corrupt("an item comes out of them after the first is accounted for"));
        }
        // A symbol can be wider than any cell, if it ends in zeros.
        let widest = fresh.iter().map(|&source| wave.batch.symbol(source as usize).bytes.len()).max();
        let width = widest.unwrap_or(0).max(self.cells.width());
        self.limits.admit(self.cells.scheme(), self.received as u64, self.found.len() + fresh.len(), width)?;
        self.found.copy(&wave.batch, &fresh);
        Ok(())
    }

    /// The hash of each item found, and the side that alone holds it.
    pub(crate) fn found(&self) -> impl Iterator<Item = (&ItemHash, Side)> {
        self.found.hashes.iter().enumerate().map(|(index, hash)| (hash, Side::of(self.found.rows.tally(index))))
    }

    /// Where an item comes in [`found`](Self::found), if it does.
    pub(crate) fn position(&self, hash: &ItemHash) -> Option<usize> {
        self.positions.position(hash)
    }

    /// Checks the items found against one of the two sets.
    pub(crate) fn audit(&self, side: Side, mut holds: impl FnMut(&ItemHash) -> bool) -> Result<(), Error> {
        match self.found().enumerate().find(|&(_, (hash, holder))| holds(hash) != (holder == side)) {
            Some((index, (_, holder))) => Err(audit::contradiction(side, holder, &Entry::of(self.found.symbol(index)))),
            None => Ok(()),
        }
    }

    /// The difference, or why there is none yet.
    pub(crate) fn finish(&self) -> Result<Difference, Error> {
        self.check()?;
        if self.is_done() {
            return Ok(Difference::new(&self.found, self.cells.scheme().settings().inline));
        }
        let (received, estimate) = (self.received, self.estimate());
        if let Some(error) = repeats::diagnose(&self.cells, received) {
            return Err(error);
        }
        // The estimate is raised by twice its standard error.
        let generous = estimate.saturating_add(estimate.saturating_mul(3) / received.max(1).isqrt());
        let suggestion = self.cells.scheme().layout().cells_for(generous).max(received + received / 2);
        // Too few cells leave a large part of them unsolved. A few items that keep together leave only their own.
        let unsolved = (0..received).filter(|&cell| !self.cells.is_empty(cell)).count();
        let message = if 8 * unsolved <= received {
            format!(
                "decoding has stalled on a few items that share their cells, by chance or because they were authored to; \
                 sketch both sets under a new beacon value or a schedule key, or reconcile in a session, or if it is \
                 chance, try {suggestion} cells"
            )
        } else {
            format!(
                "{received} cells are too few, as the sets differ in about {estimate} items; try {suggestion} cells"
            )
        };
        Err(Error::new(ErrorKind::NeedMoreCells, message))
    }
}

fn corrupt(cause: &str) -> Error {
    Error::new(ErrorKind::Corrupt, format!("these are not the cells of two sets: {cause}; get them afresh"))
}
