//! A set's items as one namespace sees them: their IDs, an index of those, and their first cells.

use alloc::vec::Vec;
use core::ops::Range;

use super::{
    column::Column,
    index::{Entry, Index},
    items::{Items, Symbols},
    kept::Kept,
    pages::others_after,
    sketches::Sketches,
};
use crate::{
    Namespace,
    group::Pair,
    hash::Message,
    ids::{Ids, Mixer, Node, Run, Sums},
    riblt::{Batch, Scheme, Sign},
};

/// Its slots are those of the set's [`Items`]. One takes the bytes of an ID, and about 9 more in the index.
#[derive(Clone)]
pub(crate) struct Table {
    scheme: Scheme,
    index: Index,
    kept: Kept,
    pub(super) sketches: Sketches,
}

impl Table {
    pub(super) fn new(scheme: Scheme) -> Self {
        let mixer = Mixer::new(scheme.namespace(), scheme.settings().schedule_key.as_ref());
        let kept = Kept::new(Column::new(scheme.namespace(), mixer));
        Self { scheme, index: Index::default(), kept, sketches: Sketches::default() }
    }

    pub(crate) fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    pub(crate) fn namespace(&self) -> &Namespace {
        self.scheme.namespace()
    }

    pub(crate) fn mixer(&self) -> Mixer {
        self.kept.column().mixer()
    }

    pub(crate) fn id(&self, slot: usize) -> &[u8] {
        self.kept.column().id(slot)
    }

    /// The slot of the item that has an ID.
    pub(crate) fn find(&self, id: &[u8]) -> Option<usize> {
        self.index.find(self.mixer().key(id), |slot| self.id(slot) == id)
    }

    /// The IDs of some items, and their slots where the set holds them.
    pub(crate) fn locate(&self, held: &Items, items: &[&[u8]]) -> (Ids, Vec<Option<usize>>) {
        let symbols = Symbols::new(items, self.scheme.settings().inline);
        let ids = self.identify(symbols.all());
        let slots = self.find_all(held, &ids.keys(), |number| symbols.get(number));
        (ids, slots)
    }

    /// The slots of the symbols that have these keys.
    pub(super) fn find_all<'a>(
        &self,
        held: &Items,
        keys: &[u32],
        symbol: impl Fn(usize) -> Message<'a>,
    ) -> Vec<Option<usize>> {
        keys.iter().for_each(|&key| self.index.prefetch(key));
        let find = |(number, &key)| self.index.find(key, |slot| held.symbol(slot) == symbol(number));
        keys.iter().enumerate().map(find).collect()
    }

    /// The items under a node, by rising keys.
    pub(crate) fn under(&self, node: Node) -> Vec<Entry> {
        let mut entries = Vec::new();
        self.index.visit(node, &mut |some| entries.extend_from_slice(some));
        entries
    }

    /// How many those are. It looks at none but the first and the last few.
    pub(crate) fn count(&self, node: Node) -> usize {
        let mut count = 0;
        self.index.visit(node, &mut |some| count += some.len());
        count
    }

    /// The sums of a node's descendants so many levels down, by a pass over its items.
    pub(crate) fn split(&self, node: Node, levels: u32) -> Sums {
        let mut sums = Sums::new(self.namespace(), 1 << levels);
        for some in self.under(node).chunks(Batch::STEP) {
            let mut ids = self.kept.column().batch();
            ids.extend(&self.kept.column().gather(some.iter().map(|entry| entry.slot())));
            let pair = |(entry, source): (&Entry, _)| Pair { target: node.part_of(entry.key(), levels), source };
            sums.add(&ids, 0, &Vec::from_iter(some.iter().zip(0..).map(pair)));
        }
        sums
    }

    /// Some of the public cells, if the set may keep them. They go on up to twice as far.
    pub(crate) fn kept_cells(&self, cells: Range<usize>) -> Option<Sums> {
        let limit = [self.kept.len(), self.kept.most()].into_iter().find(|&limit| cells.end <= limit)?;
        Some(self.kept.cells(cells.start..limit.min(2 * cells.end)))
    }

    /// Any cells under any mixer, by a pass over the IDs.
    pub(crate) fn build(&self, mixer: Mixer, cells: Range<usize>) -> Run {
        self.kept.column().remixed(mixer).build(cells)
    }

    pub(super) fn identify<'a>(&self, symbols: impl Iterator<Item = Message<'a>>) -> Ids {
        let (mut hashes, mut ids) = (Vec::new(), self.kept.column().batch());
        self.scheme.hasher().hash_all(symbols, &mut hashes);
        ids.map(&hashes);
        ids
    }

    /// Gets ready for this many items in all, and to keep as many cells as another table.
    pub(super) fn reserve(&mut self, items: usize, like: Option<&Self>) {
        self.kept.reserve(items, like.map_or(0, |table| table.kept.worth_keeping()));
    }

    /// Stores the IDs of the next slots, and appends their entries, which are yet to be filed.
    pub(super) fn store(&mut self, ids: &Ids, unfiled: &mut Vec<Entry>) {
        let first = self.kept.column().len();
        unfiled.extend((0..ids.len()).map(|number| Entry::new(ids.key(number), first + number)));
        self.kept.change(ids.len(), |column, run| {
            column.extend(ids.bytes());
            run.add(ids, 0..ids.len());
        });
    }

    /// Files sorted entries.
    pub(super) fn file(&mut self, entries: &[Entry]) {
        self.index.insert(entries);
    }

    /// Stores and files the items that come after its last.
    pub(super) fn extend(&mut self, items: &Items) {
        let mut unfiled = Vec::with_capacity(items.len() - self.kept.column().len());
        for first in (self.kept.column().len()..items.len()).step_by(Batch::STEP) {
            let symbols = (first..items.len().min(first + Batch::STEP)).map(|slot| items.symbol(slot));
            self.store(&self.identify(symbols), &mut unfiled);
        }
        unfiled.sort_unstable();
        self.file(&unfiled);
    }

    pub(super) fn key(&self, slot: usize) -> u32 {
        self.kept.column().key(slot)
    }

    /// Stores and files the IDs at some slots of another table.
    pub(super) fn adopt(&mut self, other: &Self, slots: &[usize]) {
        let (first, cells) = (self.kept.column().len(), 0..self.kept.len());
        let mut entries: Vec<_> =
            slots.iter().zip(first..).map(|(&from, to)| Entry::new(other.key(from), to)).collect();
        entries.sort_unstable();
        self.file(&entries);
        // Cells are linear in the set, so if all the other's items are new, its cells spare their additions.
        let theirs = other.kept.column();
        let whole = (slots.len() == theirs.len() && slots.len() >= cells.end).then(|| other.kept.cells(cells));
        self.kept.change(slots.len(), |column, run| {
            column.extend(&theirs.gather(slots.iter().copied()));
            match whole.filter(|sums| sums.len() == run.range().end) {
                Some(sums) => run.at_rest().absorb(sums, Sign::Plus, 0),
                None => theirs.add(&mut slots.iter().copied(), Sign::Plus, run),
            }
        });
    }

    /// Removes the IDs at some slots, in rising order, of which none is filed. The later ones move up.
    pub(super) fn remove_unfiled(&mut self, slots: &[usize]) {
        self.kept.change(slots.len(), |column, run| {
            column.add(&mut slots.iter().copied(), Sign::Minus, run);
            let later = column.gather(others_after(slots, column.len()));
            column.truncate(slots[0]);
            column.extend(&later);
        });
    }

    /// Removes the items at some slots, in falling order. The last item moves into each.
    pub(super) fn swap_remove(&mut self, slots: &[usize]) {
        self.sketches.note_removals(slots.len());
        let Self { index, kept, .. } = self;
        kept.change(slots.len(), |column, run| {
            column.add(&mut slots.iter().copied(), Sign::Minus, run);
            for &slot in slots {
                let last = column.id(column.len() - 1).to_vec();
                unfile_last(index, column);
                if slot < column.len() {
                    refile(index, column, slot, &last);
                }
            }
        });
    }

    /// Turns the table of `old` items into that of `new` ones, in time for the slots that differ.
    pub(super) fn catch_up(&mut self, old: &Items, new: &Items) {
        let changed: Vec<_> = new.changed(old).collect();
        let ids = self.identify(changed.iter().map(|&slot| new.symbol(slot)));
        let Self { index, kept, .. } = self;
        kept.rewrite(|column| {
            (new.len()..old.len()).for_each(|_| unfile_last(index, column));
            changed.iter().zip(0..).for_each(|(&slot, i)| refile(index, column, slot, ids.id(i)));
        });
        self.extend(new);
    }
}

fn unfile_last(index: &mut Index, column: &mut Column) {
    let last = column.len() - 1;
    index.remove(Entry::new(column.key(last), last));
    column.truncate(last);
}

/// Gives a slot another ID.
fn refile(index: &mut Index, column: &mut Column, slot: usize, id: &[u8]) {
    index.remove(Entry::new(column.key(slot), slot));
    column.set(slot, id);
    index.insert(&[Entry::new(column.key(slot), slot)]);
}
