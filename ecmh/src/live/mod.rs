//! A set that changes while it serves peers.
//!
//! Each open namespace has a `table` of the items with their hashes and points, so that an item is hashed to a curve
//! once however many peers ask and whatever schedule they use. The table keeps a `prefix` of cells, to which every
//! change is applied: cells are linear in the set, so the result is that of a fresh build.
//!
//! A peer must see one version of the set from its first cell to its last. Everything here is therefore stored in
//! small reference-counted parts: a clone shares them all, and a later change copies only those that it touches.

mod prefix;
mod shards;
mod table;
#[cfg(test)]
mod tests;

use alloc::{format, sync::Arc, vec, vec::Vec};
use core::fmt;

use shards::Shards;
pub(crate) use table::Table;

use crate::{
    Error, ErrorKind, Namespace, Settings, Sketch,
    riblt::{Batch, Scheme},
};

/// A set of items that is always ready to be reconciled, in one namespace or several.
///
/// A clone is a snapshot. It takes constant time, and does not see later changes; each
/// [session](crate::session) takes one. To change a set from several threads, put it behind a lock: nothing long ever
/// happens under that lock, as cells are built from the snapshots.
///
/// A 32-byte item takes at most 128 bytes for each open namespace. A set holds fewer than 2^32 items. Without the
/// feature `std`, it is neither `Send` nor `Sync`.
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
    /// At least one, the oldest first. All hold the same items.
    tables: Vec<Arc<Table>>,
    long: Arc<Shards<Arc<LongItem>>>,
}

/// An item of which the tables hold only the SHA-256.
struct LongItem {
    id: [u8; 32],
    text: Vec<u8>,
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
        Ok(Self { tables: vec![Arc::new(table)], long: Arc::new(Shards::new()) })
    }

    /// The settings, which all its namespaces share.
    pub fn settings(&self) -> &Settings {
        self.tables[0].scheme().settings()
    }

    /// The open namespaces, in the order in which they were opened.
    pub fn namespaces(&self) -> impl DoubleEndedIterator<Item = &Namespace> {
        self.tables.iter().map(|table| table.scheme().namespace())
    }

    /// Opens a further namespace, and hashes every item to its curve. If it is open already, nothing happens.
    pub fn open(&mut self, namespace: &Namespace) {
        if self.namespaces().all(|open| open != namespace) {
            let mut table = Table::new(Scheme::new(namespace, self.settings()).expect("they were checked"));
            in_steps(self.iter(), |items| table.insert(table.hash(items)));
            self.tables.push(Arc::new(table));
        }
    }

    /// Closes a namespace. Sessions that have begun in it go on, and its memory is freed when the last has ended.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if it is not open, or is the only one: open the next before closing the last.
    pub fn close(&mut self, namespace: &Namespace) -> Result<(), Error> {
        self.table(namespace)?;
        if self.tables.len() == 1 {
            return Err(Error::new(ErrorKind::InvalidInput, "a live set needs a namespace; open another one first"));
        }
        self.tables.retain(|table| table.scheme().namespace() != namespace);
        Ok(())
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.tables[0].len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the set holds an item.
    pub fn contains(&self, item: impl AsRef<[u8]>) -> bool {
        self.tables[0].holds(&self.tables[0].hash(&[item]).hashes()[0])
    }

    /// The items, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.tables[0].batches().flat_map(|batch| (0..batch.len()).map(move |index| (batch, index))).map(
            |(batch, index)| match long_id(batch, index) {
                Some(id) => self.long_item(&id).expect("every long item has its text"),
                None => batch.symbol(index).bytes,
            },
        )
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
        let before = self.len();
        in_steps(items, |items| {
            for (number, table) in self.tables.iter_mut().enumerate() {
                let batch = table.hash(items);
                let long = (0..items.len()).filter(|_| number == 0).filter_map(|i| Some((long_id(&batch, i)?, i)));
                for (id, index) in long {
                    let item = Arc::new(LongItem { id, text: items[index].as_ref().into() });
                    Arc::make_mut(&mut self.long).insert(&id, item, |held| held.id == id);
                }
                Arc::make_mut(table).insert(batch);
            }
        });
        self.len() - before
    }

    /// Takes away items, and says how many were there.
    pub fn remove_all(&mut self, items: impl IntoIterator<Item: AsRef<[u8]>>) -> usize {
        let before = self.len();
        in_steps(items, |items| {
            for table in &mut self.tables {
                let batch = table.hash(items);
                let removed = Arc::make_mut(table).remove(batch.hashes());
                for id in (0..removed.len()).filter_map(|index| long_id(&removed, index)) {
                    Arc::make_mut(&mut self.long).remove(&id, |held| held.id == id);
                }
            }
        });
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
        let before = self.len();
        for (table, source) in self.tables.iter_mut().zip(sources) {
            source.batches().for_each(|batch| Arc::make_mut(table).adopt(batch));
        }
        for item in other.long.values() {
            Arc::make_mut(&mut self.long).insert(&item.id, item.clone(), |held| held.id == item.id);
        }
        Ok(self.len() - before)
    }

    /// The set's first cells in an open namespace.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if the namespace is not open, or as for [`Sketch::new`].
    pub fn sketch(&self, namespace: &Namespace, cells: usize) -> Result<Sketch, Error> {
        Sketch::require_len(cells)?;
        Ok(Sketch::around(self.table(namespace)?.cells(0..cells)))
    }

    fn table(&self, namespace: &Namespace) -> Result<&Table, Error> {
        let table = self.tables.iter().find(|table| table.scheme().namespace() == namespace);
        let closed =
            || Error::new(ErrorKind::InvalidInput, format!("{namespace} is not open in this set; open it first"));
        table.map(|table| &**table).ok_or_else(closed)
    }

    /// The tables, the oldest first.
    pub(crate) fn tables(&self) -> &[Arc<Table>] {
        &self.tables
    }

    /// The long item that has this SHA-256.
    pub(crate) fn long_item(&self, id: &[u8; 32]) -> Option<&[u8]> {
        self.long.find(id, |held| held.id == *id).map(|held| &*held.text)
    }
}

impl fmt::Debug for LiveSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let namespaces: Vec<_> = self.namespaces().collect();
        f.debug_struct("LiveSet").field("len", &self.len()).field("namespaces", &namespaces).finish()
    }
}

/// The SHA-256 that stands for an item, if it is long.
fn long_id(batch: &Batch, index: usize) -> Option<[u8; 32]> {
    let symbol = batch.symbol(index);
    symbol.bytes.try_into().ok().filter(|_| symbol.kind == 1)
}

fn in_steps<T>(items: impl IntoIterator<Item = T>, mut step: impl FnMut(&[T])) {
    let (mut items, mut some) = (items.into_iter().fuse(), Vec::new());
    loop {
        some.extend(items.by_ref().take(Batch::STEP));
        if some.is_empty() {
            return;
        }
        step(&some);
        some.clear();
    }
}
