//! Sketches of multisets whose parts never meet.
//!
//! In a [`Sketch`](crate::Sketch) two copies of an item cancel, so copies have to be numbered, and that takes one place
//! that sees them all. Here a cell adds the IDs of its items as integers. A cell of k copies of one item then holds k
//! times its ID and k times its point, and division shows the ID. The cells are the leaves of the trees.

mod cell;
mod peel;
#[cfg(test)]
mod tests;

use alloc::{format, vec, vec::Vec};
use core::fmt;

use cell::Cell;

use super::{
    Layout, Scheme, Settings, Sketch, in_steps,
    layout::{Leaves, Placer, Plan},
};
use crate::{
    Error, ErrorKind, Namespace,
    group::{ItemHash, Pair, Points},
    hash::Message,
};

/// An item's first eight bytes, padded with zeros, and then its salted hash. The first can be a key to look it up by.
pub type MultisetId = [u8; 40];

/// A sketch in which every copy of an item counts, so that those of any shards can be merged, such as the partitions of
/// a table. It yields the IDs of the items that differ, and whoever holds an item finds it by [`ids`](Self::ids).
///
/// It is sized by the number of distinct items that differ, as [`Layout::Trees`] is. Both sides need the same length.
/// Its schedule is public, so whoever authors items after learning the beacon value can keep it from decoding. Draw a
/// fresh value once the items are fixed.
///
/// ```
/// use ecmh::{Beacon, Layout, MultisetSketch, Namespace};
///
/// let empty = MultisetSketch::new(&Namespace::new(Beacon::new([7; 32]))?, Layout::Trees.cells_for(10))?;
/// let (mut left, mut right) = (empty.clone(), empty);
/// left.insert_all(["ash", "elm", "ash", "ash"]);
/// right.insert_all(["ash", "elm", "oak"]);
///
/// let ids = left.ids(["ash", "oak"]);
/// assert_eq!(left.diff(&right)?, [(ids[0], 2), (ids[1], -1)]);
/// # Ok::<(), ecmh::Error>(())
/// ```
#[derive(Clone)]
pub struct MultisetSketch {
    pub(crate) scheme: Scheme,
    pub(crate) hint: Vec<u8>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) points: Points,
}

impl MultisetSketch {
    /// The sketch of no items.
    ///
    /// # Errors
    ///
    /// As for [`Sketch::new`].
    pub fn new(namespace: &Namespace, cells: usize) -> Result<Self, Error> {
        Sketch::require_len(cells)?;
        let (scheme, points) =
            (Scheme::new(namespace, &Settings::new(Layout::Trees))?, namespace.checksum().points(cells));
        Ok(Self { scheme, hint: Vec::new(), cells: vec![Cell::default(); cells], points })
    }

    /// The namespace.
    pub fn namespace(&self) -> &Namespace {
        self.scheme.namespace()
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.cells.len()
    }

    /// The application's own bytes.
    pub fn hint(&self) -> &[u8] {
        &self.hint
    }

    /// Stores some bytes with the sketch. They are never compared.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] for more than [`Sketch::MAX_LONG_HINT_LEN`] bytes.
    pub fn set_hint(&mut self, hint: &[u8]) -> Result<(), Error> {
        self.hint = Sketch::checked_hint(hint)?;
        Ok(())
    }

    /// Adds one copy of each item, in constant memory.
    pub fn insert_all(&mut self, items: impl IntoIterator<Item: AsRef<[u8]>>) {
        let mut placer = Placer::default();
        in_steps(items.into_iter(), &mut |items| self.insert_step(&mut placer, items));
    }

    /// The IDs of some items in this sketch's namespace. The sketch's content plays no part.
    pub fn ids(&self, items: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<MultisetId> {
        let mut all = Vec::new();
        in_steps(items.into_iter(), &mut |items| all.extend(identify(&self.scheme, items).0));
        all
    }

    /// Adds all of another multiset's items.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Mismatch`] if the namespaces or the lengths differ.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        self.require_same(other)?;
        self.cells.iter_mut().zip(&other.cells).for_each(|(cell, other)| cell.add(other));
        self.scheme.checksum().combine(&mut self.points, &other.points, &Pair::in_step(0, other.cells()));
        Ok(())
    }

    fn require_same(&self, other: &Self) -> Result<(), Error> {
        self.scheme.require_same(&other.scheme)?;
        if self.cells() != other.cells() {
            let lengths = format!("the lengths differ: {} cells against {}", self.cells(), other.cells());
            return Err(Error::new(ErrorKind::Mismatch, format!("{lengths}; build both sides with the same")));
        }
        Ok(())
    }

    fn insert_step(&mut self, placer: &mut Placer, items: &[&[u8]]) {
        let (ids, hashes) = identify(&self.scheme, items);
        let (checksum, pairs) = (self.scheme.checksum(), self.place(placer, &hashes));
        let (mut addends, singles) = (checksum.addends(), Vec::from_iter(ids.iter().map(Cell::single)));
        checksum.map(&hashes, &mut addends);
        checksum.accumulate(&mut self.points, &addends, 0, pairs);
        pairs.iter().for_each(|pair| self.cells[pair.target as usize].add(&singles[pair.source as usize]));
    }

    /// The cells of some items.
    fn place<'a>(&self, placer: &'a mut Placer, hashes: &[ItemHash]) -> &'a [Pair] {
        placer.place(self.scheme.schedule(), hashes, &Plan::Trees(Leaves::new(0..self.cells(), self.cells())))
    }
}

impl fmt::Debug for MultisetSketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MultisetSketch").field("namespace", self.namespace()).field("cells", &self.cells()).finish()
    }
}

/// The IDs and the hashes of some items. An item is hashed whole, however long.
fn identify(scheme: &Scheme, items: &[&[u8]]) -> (Vec<MultisetId>, Vec<ItemHash>) {
    let mut hashes = Vec::new();
    scheme.hasher().hash_all(items.iter().map(|&bytes| Message { bytes, kind: 0 }), &mut hashes);
    (items.iter().zip(&hashes).map(|(item, hash)| id(item, hash)).collect(), hashes)
}

#[inline]
fn id(item: &[u8], hash: &ItemHash) -> MultisetId {
    let mut id = [0; 40];
    id[..item.len().min(8)].copy_from_slice(&item[..item.len().min(8)]);
    id[8..].copy_from_slice(hash);
    id
}
