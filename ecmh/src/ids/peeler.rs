//! Recovering the IDs of a difference from its cells.
//!
//! A leaf is *pure* if its count s is ±1, its tally is s times that of the ID of s times its point, and a path of that
//! ID ends in it. A false pure leaf takes 2^56 trials, times the odds against the path, so no step is ever undone.
//!
//! The cells may be anyone's invention. No ID comes out of the cells of two sets twice, and each one empties a leaf for
//! good. Cells that break either rule are refused, so the work is bounded by that of an honest run.

use alloc::{format, vec::Vec};
use core::mem;

use super::{Found, Ids, Mixer, Node, Run, Sums, mixer};
use crate::{
    Error, ErrorKind, Layout, Namespace, Side,
    group::Pair,
    riblt::{Batch, Estimator, Leaves, Sign, Slots},
};

/// The most leaves examined at once. A longer wave would more often find one ID in several of its leaves.
const WAVE: usize = 256;

/// The peeling decoder, on the cells of a left set less those of a right set. After an error it is of no further use.
pub(crate) struct Peeler {
    /// The leaves of the cells received and then the `deep` nodes, all less the IDs found.
    slots: Sums,
    leaves: usize,
    /// Nodes below the leaves, in order.
    deep: Vec<Node>,
    found: Found,
    /// How many IDs were found before the last restart.
    carried: usize,
    /// How many more IDs the slots can honestly show.
    credit: usize,
    /// The size of the left set less that of the right.
    balance: i64,
    estimator: Estimator,
}

impl Peeler {
    pub(crate) fn new(namespace: &Namespace, mixer: Mixer, balance: i64) -> Self {
        let (slots, found) = (Sums::new(namespace, 0), Found::new(Ids::new(namespace, mixer)));
        Self {
            slots,
            leaves: 0,
            deep: Vec::new(),
            found,
            carried: 0,
            credit: 0,
            balance,
            estimator: Estimator::default(),
        }
    }

    /// Forgets the cells and keeps the IDs, to go on from cell 0 under another mixer.
    pub(crate) fn restart(&mut self, mixer: Mixer) {
        let left = (self.carried..self.found.len()).filter(|&index| self.found.side(index) == Side::Left).count();
        self.balance -= 2 * left as i64 - (self.found.len() - self.carried) as i64;
        self.found.ids.remix(mixer);
        self.slots.resize(0);
        (self.leaves, self.deep, self.carried) = (0, Vec::new(), self.found.len());
        self.estimator = Estimator::default();
    }

    /// The cells received since the last restart.
    pub(crate) fn received(&self) -> usize {
        self.leaves
    }

    /// All the slots that it holds.
    pub(crate) fn held(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn found(&self) -> &Found {
        &self.found
    }

    pub(crate) fn into_found(self) -> Found {
        self.found
    }

    /// Whether the IDs found account for everything in every slot.
    pub(crate) fn is_done(&self) -> bool {
        self.leaves > 0 && self.slots.are_all_empty()
    }

    /// The least number of differences that the cells since the last restart can hold, and an estimate.
    pub(crate) fn estimate(&self) -> [usize; 2] {
        let least = (self.balance.unsigned_abs() as usize).max(self.found.len() - self.carried + 2);
        [least, self.estimator.differences().max(least)]
    }

    /// Takes the next cells, of which the first call brings at least eight, and peels as far as it can.
    pub(crate) fn push_cells(&mut self, cells: Sums) -> Result<(), Error> {
        assert!(self.deep.is_empty());
        let (first, mut run) = (self.leaves, Run::around(self.leaves, cells));
        run.add(&self.found.ids, 0..self.carried);
        for cell in run.range() {
            let sums = run.at_rest();
            let count = |expected| if cell == 0 { self.balance } else { sums.count(cell - first, expected) };
            self.estimator.observe(Layout::Trees, cell, count);
        }
        run.add(&self.found.ids, self.carried..self.found.len());
        self.leaves = run.range().end;
        self.take(&run.into_sums());
        self.slots.fold(&self.form().splits(first as u32), Sign::Minus);
        let parents =
            (first..self.leaves).filter_map(|cell| Layout::Trees.parent(cell).filter(|&parent| parent < first));
        self.peel(parents.chain(first..self.leaves).map(|slot| slot as u32).collect())
    }

    /// Takes the sums of nodes that come after any that it holds, and peels as far as it can.
    pub(crate) fn push_nodes(&mut self, nodes: &[Node], mut sums: Sums) -> Result<(), Error> {
        let within = |index| Node::holding(nodes, self.found.ids.key(index)).map(|target| (target, index));
        let pairs = (0..self.found.len()).filter_map(within);
        let pairs: Vec<_> =
            pairs.map(|(target, source)| Pair { target: target as u32, source: source as u32 }).collect();
        sums.add(&self.found.ids, 0, &pairs);
        let first = self.slots.len() as u32;
        self.deep.extend(nodes);
        self.take(&sums);
        self.peel((first..self.slots.len() as u32).collect())
    }

    /// Takes IDs that are known to be on one side alone, some of which it may have found, and peels as far as it can.
    pub(crate) fn push_ids(&mut self, bytes: &[u8], side: Side) -> Result<(), Error> {
        let mut ids = self.found.ids.empty();
        ids.decode(bytes).map_err(|_| lie("an ID is not on the curve"))?;
        if side == Side::Left {
            ids.negate(0..ids.len());
        }
        let new: Vec<_> =
            (0..ids.len() as u32).filter(|&i| self.found.position(ids.id(i as usize)).is_none()).collect();
        let (before, mut queue) = (self.found.len(), Vec::new());
        self.found.extend(&ids, new.into_iter());
        self.take_out(before, &mut queue);
        self.peel(queue)
    }

    /// Of the nodes that together hold each ID that is left once, those that are not empty, in order.
    pub(crate) fn stuck_leaves(&self) -> Vec<Node> {
        let stuck = (0..self.leaves).filter(|&leaf| Layout::Trees.is_base(leaf) && !self.slots.is_empty(leaf));
        let mut nodes: Vec<_> = stuck.map(|leaf| Node::of_leaf(leaf, self.leaves)).collect();
        nodes.sort_unstable();
        nodes
    }

    /// Forgets the deep nodes, and returns those that are not empty.
    pub(crate) fn take_stuck_nodes(&mut self) -> Vec<Node> {
        let deep = mem::take(&mut self.deep).into_iter().zip(self.leaves..);
        let stuck = deep.filter(|&(_, slot)| !self.slots.is_empty(slot)).map(|(node, _)| node).collect();
        self.slots.resize(self.leaves);
        stuck
    }

    fn take(&mut self, sums: &Sums) {
        self.slots.extend(sums, 0..sums.len());
        self.credit += sums.len();
    }

    fn form(&self) -> Leaves {
        Leaves::new(0..self.leaves, self.leaves)
    }

    /// The slots that hold each of some IDs.
    fn place(&self, seeds: &[mixer::Seed]) -> Vec<Pair> {
        let mut pairs = Vec::new();
        self.form().place(seeds, &mut pairs);
        for (seed, source) in seeds.iter().zip(0..).filter(|_| !self.deep.is_empty()) {
            let node = Node::holding(&self.deep, mixer::key(seed));
            pairs.extend(node.map(|node| Pair { target: (self.leaves + node) as u32, source }));
        }
        pairs
    }

    fn is_single(&self, slot: u32) -> bool {
        self.slots.count(slot as usize, 0).abs() == 1
    }

    /// Examines some slots, and all that change in consequence.
    fn peel(&mut self, mut queue: Vec<u32>) -> Result<(), Error> {
        while !queue.is_empty() {
            let mut wave: Vec<_> =
                core::iter::from_fn(|| queue.pop()).filter(|&slot| self.is_single(slot)).take(WAVE).collect();
            wave.sort_unstable();
            wave.dedup();
            let (before, (ids, pure)) = (self.found.len(), self.examine(&wave));
            if !self.found.extend(&ids, pure.into_iter()) {
                return Err(lie("one ID comes out of its cells twice"));
            }
            let credit = self.credit.checked_sub(self.found.len() - before);
            self.credit = credit.ok_or_else(|| lie("its cells yield more IDs than there are cells"))?;
            self.take_out(before, &mut queue);
        }
        Ok(())
    }

    /// The IDs that some slots with a count of ±1 show, and which of them are in a pure one.
    fn examine(&self, wave: &[u32]) -> (Ids, Vec<u32>) {
        let (left, right): (Vec<u32>, Vec<u32>) =
            wave.iter().partition(|&&slot| self.slots.count(slot as usize, 0) == 1);
        let (bytes, mut ids) = (self.slots.encode([&left, &right]), self.found.ids.empty());
        let (mut passed, mut slots, mut lefts) = (Vec::new(), Vec::new(), 0);
        for (number, (id, &slot)) in bytes.chunks(ids.width()).zip(left.iter().chain(&right)).enumerate() {
            let (tally, is_left) = (mixer::tally(&ids.mixer().seed(id)), number < left.len());
            if self.slots.tally(slot as usize) == if is_left { tally } else { tally.wrapping_neg() } {
                passed.extend_from_slice(id);
                slots.push(slot);
                lefts += usize::from(is_left);
            }
        }
        ids.extend(&passed);
        ids.negate(0..lefts);
        let own = self.place(&ids.seeds).into_iter().filter(|pair| pair.target == slots[pair.source as usize]);
        let pure = own.map(|pair| pair.source).collect();
        (ids, pure)
    }

    /// Takes the IDs found since `before` out of their slots, and queues those that may now be pure.
    fn take_out(&mut self, before: usize, queue: &mut Vec<u32>) {
        for first in (before..self.found.len()).step_by(Batch::STEP) {
            let pairs = self.place(&self.found.ids.seeds[first..self.found.len().min(first + Batch::STEP)]);
            self.slots.add(&self.found.ids, first, &pairs);
            queue.extend(pairs.iter().map(|pair| pair.target).filter(|&slot| self.is_single(slot)));
        }
    }
}

/// The peer's answers cannot all be true of one set.
pub(crate) fn lie(cause: &str) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the peer's answers are not those of a set: {cause}; check what it runs"))
}
