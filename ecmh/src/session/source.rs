//! One side's set, as a session sees it.

use alloc::vec::Vec;

use crate::{
    LiveSet, Namespace,
    ids::{Mixer, Node, Run, Sums},
    live::{Items, Table},
};

/// One version of a set in one namespace, with a place in its sequence of cells. It holds no other namespace.
pub(super) struct Source {
    pub(super) items: Items,
    pub(super) table: Table,
    /// That of the last restart.
    secret: Option<Mixer>,
    position: usize,
    /// Cells at hand. To get any can take a pass over the set, even kept ones if it has changed much since.
    ahead: Option<Run>,
    /// The first public cells, once a descent has needed them, and their leaves at each depth that it has needed.
    shallow: Option<Sums>,
    leaves: Vec<Sums>,
}

/// So many cells give every node down to depth 10.
const SHALLOW: usize = 4096;

impl Source {
    pub(super) fn new(set: &LiveSet, table: &Table) -> Self {
        let (items, table) = (set.items().clone(), table.clone());
        Self { items, table, secret: None, position: 0, ahead: None, shallow: None, leaves: Vec::new() }
    }

    pub(super) fn namespace(&self) -> &Namespace {
        self.table.namespace()
    }

    /// The length of a cell as bytes.
    pub(super) fn cell_len(&self) -> usize {
        Sums::encoded_len(self.namespace())
    }

    pub(super) fn id_len(&self) -> usize {
        self.namespace().checksum().encoded_len()
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    /// Goes back to cell 0, under the paths that a key gives.
    pub(super) fn restart(&mut self, key: &[u8; 32]) -> Mixer {
        (self.position, self.ahead) = (0, None);
        *self.secret.insert(Mixer::new(self.namespace(), Some(key)))
    }

    /// The sums of the descendants so many levels down of a node that holds `count` items. Honest items can be stuck near
    /// the root, in a node that holds much of the set, and there the kept cells give the sums in less time than the items.
    pub(super) fn split(&mut self, node: Node, count: usize, levels: u32) -> Sums {
        let (parts, mut sums) = (Vec::from_iter(node.split(levels)), Sums::new(self.namespace(), 0));
        let len = parts[0].as_leaf().0;
        let leaves = if len <= count.min(SHALLOW) as u64 { self.shallow_leaves(len as usize) } else { None };
        let Some(leaves) = leaves else { return self.table.split(node, levels) };
        parts.iter().map(|part| part.as_leaf().1 as usize).for_each(|leaf| sums.extend(leaves, leaf..leaf + 1));
        sums
    }

    /// The leaves of the first `len` public cells, if the set may keep so many.
    fn shallow_leaves(&mut self, len: usize) -> Option<&Sums> {
        self.shallow = self.shallow.take().or_else(|| self.table.kept_cells(0..SHALLOW / 2));
        let cells = self.shallow.as_ref().filter(|cells| (8..=cells.len()).contains(&len))?;
        if !self.leaves.iter().any(|leaves| leaves.len() == len) {
            self.leaves.push(cells.leaves(len));
        }
        self.leaves.iter().find(|leaves| leaves.len() == len)
    }

    /// The next cells. Each look goes as far ahead again, up to half as many cells as there are items, so a session makes
    /// few passes and holds little.
    pub(super) fn next(&mut self, len: usize) -> Sums {
        let cells = self.position..self.position + len;
        self.position = cells.end;
        let mut ahead = self.ahead.take().filter(|run| run.range().end >= cells.end).unwrap_or_else(|| {
            let (start, items) = (cells.start, self.items.len());
            match self.secret.is_none().then(|| self.table.kept_cells(cells.clone())).flatten() {
                Some(sums) => Run::around(start, sums),
                None => {
                    let end = cells.end + cells.end.clamp(items / 256, items / 2);
                    self.table.build(self.secret.unwrap_or(self.table.mixer()), start..end)
                }
            }
        });
        let sums = ahead.slice(cells);
        self.ahead = Some(ahead);
        sums
    }
}
