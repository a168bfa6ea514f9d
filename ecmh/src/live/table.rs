//! A set's items as one namespace sees them: hashed, mapped, indexed and summed.

use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

use super::{prefix::Prefix, shards::Shards};
use crate::{
    group::ItemHash,
    riblt::{Batch, Cells, Scheme, Sign},
};

/// Items are stored this many together, and a change to a table that has a clone copies one such chunk.
const CHUNK: usize = 1024;

/// Items at positions 0, 1, 2, … with no gaps. A 32-byte item takes 104 bytes, and at most 22 more in the index.
#[derive(Clone)]
pub(crate) struct Table {
    scheme: Scheme,
    /// Each is full, and has no spare capacity.
    chunks: Vec<Arc<Batch>>,
    /// The last items: at most a chunk of them.
    tail: Batch,
    /// Positions, by hash.
    index: Shards<u32>,
    prefix: Prefix,
}

impl Table {
    pub(super) fn new(scheme: Scheme) -> Self {
        Self { chunks: Vec::new(), tail: Batch::new(&scheme), index: Shards::new(), prefix: Prefix::default(), scheme }
    }

    pub(crate) fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    pub(crate) fn len(&self) -> usize {
        self.chunks.len() * CHUNK + self.tail.len()
    }

    /// The room that the widest item needs in a cell.
    pub(crate) fn width(&self) -> usize {
        self.batches().map(Batch::width).max().unwrap_or(0)
    }

    pub(super) fn batches(&self) -> impl Iterator<Item = &Batch> + Clone {
        self.chunks.iter().map(|chunk| &**chunk).chain([&self.tail])
    }

    pub(crate) fn holds(&self, hash: &ItemHash) -> bool {
        self.position(hash).is_some()
    }

    fn position(&self, hash: &ItemHash) -> Option<usize> {
        let is_match = |&position: &u32| hash_at(&self.chunks, &self.tail, position as usize) == hash;
        self.index.find(hash, is_match).map(|&position| position as usize)
    }

    /// Some cells, at least one, under the table's own schedule.
    pub(crate) fn cells(&self, range: Range<usize>) -> Cells {
        self.prefix.cells(range, self.len(), |range| self.build(&self.scheme, range))
    }

    /// Some cells under any schedule of the table's namespace. Nothing is hashed or mapped, and nothing is kept.
    pub(crate) fn build(&self, scheme: &Scheme, range: Range<usize>) -> Cells {
        let mut cells = Cells::new(scheme, range);
        cells.add_all(self.batches(), Sign::Plus);
        cells
    }

    /// The symbols and hashes of some items.
    pub(super) fn hash(&self, items: &[impl AsRef<[u8]>]) -> Batch {
        let mut batch = Batch::new(&self.scheme);
        items.iter().for_each(|item| batch.push(item.as_ref()));
        batch.hash(&self.scheme);
        batch
    }

    /// Inserts the new items of a hashed batch, and maps only those.
    pub(super) fn insert(&mut self, mut batch: Batch) {
        let fresh = self.claim(batch.hashes());
        let mut is_fresh =
            (0..).scan(fresh.iter().peekable(), |fresh, index| Some(fresh.next_if_eq(&&index).is_some()));
        batch.retain_from(0, |_| is_fresh.next() == Some(true));
        batch.map(&self.scheme);
        self.store(&batch, &(0..batch.len() as u32).collect::<Vec<_>>());
    }

    /// Inserts the new items of a mapped batch.
    pub(super) fn adopt(&mut self, batch: &Batch) {
        let fresh = self.claim(batch.hashes());
        self.store(batch, &fresh);
    }

    /// Gives the next positions to the hashes that are new, and returns their indices.
    fn claim(&mut self, hashes: &[ItemHash]) -> Vec<u32> {
        let (len, mut fresh) = (self.len(), Vec::<u32>::with_capacity(hashes.len()));
        hashes.iter().for_each(|hash| self.index.prefetch(hash));
        for (index, hash) in (0..).zip(hashes) {
            let is_match = |&position: &u32| match (position as usize).checked_sub(len) {
                Some(claimed) => hashes[fresh[claimed] as usize] == *hash,
                None => hash_at(&self.chunks, &self.tail, position as usize) == hash,
            };
            let position = u32::try_from(len + fresh.len()).expect("a live set has fewer than 2^32 items");
            if self.index.insert(hash, position, is_match) {
                fresh.push(index);
            }
        }
        fresh
    }

    fn store(&mut self, batch: &Batch, mut indices: &[u32]) {
        while !indices.is_empty() {
            if self.tail.len() == CHUNK {
                self.chunks.push(Arc::new(self.tail.clone()));
                self.tail.truncate(0);
            }
            let start = self.tail.len();
            let (now, later) = indices.split_at(indices.len().min(CHUNK - start));
            self.tail.copy(batch, now);
            if let Some(cells) = self.prefix.joined() {
                cells.add(&self.tail, start..self.tail.len(), Sign::Plus);
            }
            indices = later;
        }
    }

    /// Removes the items that have these hashes, and returns them. Their points are at hand, so nothing is mapped.
    pub(super) fn remove(&mut self, hashes: &[ItemHash]) -> Batch {
        let mut removed = Batch::new(&self.scheme);
        for hash in hashes {
            let Some(position) = self.position(hash) else { continue };
            self.index.remove(hash, |&filed| filed as usize == position);
            if self.tail.len() == 0 {
                self.tail = Arc::unwrap_or_clone(self.chunks.pop().expect("the item is somewhere"));
            }
            let (chunk, slot) = (position / CHUNK, position % CHUNK);
            let batch = self.chunks.get_mut(chunk).map_or(&mut self.tail, Arc::make_mut);
            removed.copy(batch, &[slot as u32]);
            // The batch's last item moves into the gap, and if that leaves a chunk short, the tail's last fills it.
            let last = batch.len() - 1;
            if slot != last {
                refile(&mut self.index, &batch.hashes()[last], chunk * CHUNK + last, position);
            }
            batch.swap_remove(slot);
            let end = self.len();
            if let Some(short) = self.chunks.get_mut(chunk) {
                let filler = self.tail.len() - 1;
                refile(&mut self.index, &self.tail.hashes()[filler], end - 1, chunk * CHUNK + last);
                Arc::make_mut(short).copy(&self.tail, &[filler as u32]);
                self.tail.truncate(filler);
            }
        }
        if let Some(cells) = self.prefix.joined() {
            cells.add(&removed, 0..removed.len(), Sign::Minus);
        }
        removed
    }
}

fn hash_at<'a>(chunks: &'a [Arc<Batch>], tail: &'a Batch, position: usize) -> &'a ItemHash {
    &chunks.get(position / CHUNK).map_or(tail, |chunk| chunk).hashes()[position % CHUNK]
}

fn refile(index: &mut Shards<u32>, hash: &ItemHash, from: usize, to: usize) {
    index.remove(hash, |&filed| filed as usize == from);
    index.insert(hash, to as u32, |_| false);
}
