//! A set that changes while it serves peers.
//!
//! The set holds its `items` once. Each open namespace has a `table` of their IDs: a `column` of them, an `index`, and
//! the first cells, which are `kept` up to date. Cells are linear in the set, so they are those of a fresh build.
//!
//! A peer must see one version of the set from its first cell to its last. Everything is therefore stored in small
//! reference-counted `pages`: a clone shares them all, and a later change copies only those that it touches. The pages
//! that two versions do not share also tell what has changed between them, so that whatever was worked out for one
//! version can catch up with another.

mod column;
mod epochs;
mod index;
mod items;
mod kept;
mod loader;
mod lock;
mod pages;
mod sketches;
mod table;
#[cfg(test)]
mod tests;

use alloc::{sync::Arc, vec, vec::Vec};
use core::fmt;

pub use epochs::Prepared;
pub use items::Archive;
pub(crate) use items::Items;
use loader::Loader;
pub(crate) use table::Table;

#[cfg(doc)]
use crate::ErrorKind;
use crate::{
    Error, Namespace, Settings, Sketch,
    riblt::{Batch, Scheme, in_steps},
};

/// A set of items that is always ready to be reconciled, in one namespace or several.
///
/// A clone is a snapshot. It takes constant time, and does not see later changes; each [session](crate::session) takes
/// one. To change a set from several threads, put it behind a lock. A change takes microseconds whatever snapshots there
/// are, and all that takes longer can be done on a snapshot: sessions, sketches, and to [`prepare`](Self::prepare) the
/// next epoch.
///
/// Beyond its own bytes, an item takes 5 more, and on the default family 25 to 40 for each open namespace. An item that
/// is longer than [`Settings::inline`] takes a further 80. A set holds fewer than 2^32 items. Without the feature `std`,
/// it is neither `Send` nor `Sync`.
///
/// ```
/// use ecmh::{Beacon, LiveSet, Namespace};
///
/// let (old, new) = (Namespace::new(Beacon::new([1; 32]))?, Namespace::new(Beacon::new([2; 32]))?);
/// let mut set = LiveSet::new(&old);
/// set.insert_all(["ash", "elm", "oak"]);
/// let snapshot = set.clone();
///
/// // A new epoch begins. Peers that lag behind can use the old one until it is closed.
/// set.open(&new);
/// set.remove("elm");
/// set.close(&old)?;
///
/// assert_eq!(set.sketch(&new, 10)?.items(), 2);
/// assert_eq!(snapshot.sketch(&old, 10)?.items(), 3);
/// # Ok::<(), ecmh::Error>(())
/// ```
#[derive(Clone)]
pub struct LiveSet {
    items: Items,
    /// At least one, the oldest first.
    tables: Vec<Table>,
    archive: Option<Arc<dyn Archive>>,
}

impl LiveSet {
    /// The empty set, with one namespace open, under the default settings.
    pub fn new(namespace: &Namespace) -> Self {
        Self::with_settings(namespace, &Settings::default()).expect("the default settings are in range")
    }

    /// The empty set, with one namespace open.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if a setting is out of range.
    pub fn with_settings(namespace: &Namespace, settings: &Settings) -> Result<Self, Error> {
        let table = Table::new(Scheme::new(namespace, settings)?);
        Ok(Self { items: Items::default(), tables: vec![table], archive: None })
    }

    /// The same set, which from now on puts each new item that is longer than [`Settings::inline`] in an archive, and
    /// keeps only its hash and its place. Sessions get such items back when they need them, and [`iter`](Self::iter)
    /// passes over them.
    #[must_use]
    pub fn with_archive(self, archive: Arc<dyn Archive>) -> Self {
        Self { archive: Some(archive), ..self }
    }

    /// The settings, which all its namespaces share.
    pub fn settings(&self) -> &Settings {
        self.tables[0].scheme().settings()
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the set holds an item.
    pub fn contains(&self, item: impl AsRef<[u8]>) -> bool {
        self.tables[0].locate(&self.items, &[item.as_ref()]).1[0].is_some()
    }

    /// The items, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).filter_map(|slot| self.items.held(slot))
    }

    /// Adds an item, and says whether it is new. [`insert_all`](Self::insert_all) is several times faster for each.
    pub fn insert(&mut self, item: impl AsRef<[u8]>) -> bool {
        self.insert_all([item]) == 1
    }

    /// Takes away an item, and says whether it was there.
    pub fn remove(&mut self, item: impl AsRef<[u8]>) -> bool {
        self.remove_all([item]) == 1
    }

    /// Adds items, and says how many are new.
    pub fn insert_all(&mut self, items: impl IntoIterator<Item: AsRef<[u8]>>) -> usize {
        let (before, items) = (self.len(), items.into_iter());
        let mut loader = Loader::new(self, items.size_hint().0);
        in_steps(items, &mut |items| loader.add(items));
        drop(loader);
        self.len() - before
    }

    /// Takes away items, and says how many were there.
    pub fn remove_all(&mut self, items: impl IntoIterator<Item: AsRef<[u8]>>) -> usize {
        let before = self.len();
        in_steps(items.into_iter(), &mut |items| self.remove_step(items));
        before - self.len()
    }

    /// Adds another set's items, and says how many are new. Nothing is hashed again, so threads can each fill a set of
    /// their own and then merge them.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] unless the other set has all of these namespaces open, and [`ErrorKind::Mismatch`]
    /// if its settings differ. This set is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<usize, Error> {
        let sources: Vec<_> = self.namespaces().map(|namespace| other.table(namespace)).collect::<Result<_, _>>()?;
        self.tables[0].scheme().require_same(sources[0].scheme())?;
        self.reserve(other.len());
        let mut taken = Vec::new();
        for first in (0..other.len()).step_by(Batch::STEP) {
            let keys: Vec<_> = (first..other.len().min(first + Batch::STEP)).map(|slot| sources[0].key(slot)).collect();
            let held = self.tables[0].find_all(&self.items, &keys, |number| other.items.symbol(first + number));
            taken.extend((first..).zip(held).filter(|(_, held)| held.is_none()).map(|(slot, _)| slot));
        }
        self.items.copy(&other.items, &taken);
        self.tables.iter_mut().zip(sources).for_each(|(table, source)| table.adopt(source, &taken));
        Ok(taken.len())
    }

    /// The set's first cells in an open namespace. The first sketch hashes every item, and a later one that is no longer
    /// only those that have changed.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if the namespace is not open, or as for [`Sketch::new`].
    pub fn sketch(&self, namespace: &Namespace, cells: usize) -> Result<Sketch, Error> {
        Sketch::require_len(cells)?;
        let table = self.table(namespace)?;
        Ok(Sketch::around(table.sketches.cells(table.scheme(), &self.items, cells)))
    }

    pub(crate) fn items(&self) -> &Items {
        &self.items
    }

    fn reserve(&mut self, more: usize) {
        self.tables.iter_mut().for_each(|table| table.reserve(self.items.len().saturating_add(more), None));
    }

    fn remove_step(&mut self, items: &[&[u8]]) {
        let mut slots: Vec<_> = self.tables[0].locate(&self.items, items).1.into_iter().flatten().collect();
        slots.sort_unstable();
        slots.dedup();
        slots.reverse();
        if !slots.is_empty() {
            slots.iter().for_each(|&slot| self.items.swap_remove(slot));
            self.tables.iter_mut().for_each(|table| table.swap_remove(&slots));
        }
    }
}

impl fmt::Debug for LiveSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let namespaces: Vec<_> = self.namespaces().collect();
        f.debug_struct("LiveSet").field("len", &self.len()).field("namespaces", &namespaces).finish()
    }
}
