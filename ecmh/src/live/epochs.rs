//! Opening and closing the namespaces of a live set.

use alloc::format;
use core::fmt;

use super::{Items, LiveSet, Table};
use crate::{Error, ErrorKind, Namespace, riblt::Scheme};

/// A set's items in a namespace that is yet to be [opened](LiveSet::open_prepared).
pub struct Prepared {
    items: Items,
    table: Table,
}

impl LiveSet {
    /// The open namespaces, in the order in which they were opened.
    pub fn namespaces(&self) -> impl DoubleEndedIterator<Item = &Namespace> {
        self.tables.iter().map(Table::namespace)
    }

    /// Opens a further namespace, and hashes every item to its curve. If it is open already, nothing happens.
    ///
    /// That takes as long as inserting them all did. Under a lock, use [`prepare`](Self::prepare) instead.
    pub fn open(&mut self, namespace: &Namespace) {
        if self.table(namespace).is_err() {
            self.tables.push(self.prepare(namespace).table);
        }
    }

    /// Does the work of opening a namespace, and changes nothing. It is meant for a snapshot, on a thread of its own,
    /// while the set goes on changing and serving.
    ///
    /// ```
    /// # use ecmh::{Beacon, LiveSet, Namespace};
    /// # let (old, new) = (Namespace::new(Beacon::new([1; 32]))?, Namespace::new(Beacon::new([2; 32]))?);
    /// let pool = std::sync::Mutex::new(LiveSet::new(&old));
    /// let snapshot = pool.lock().unwrap().clone();
    /// let prepared = snapshot.prepare(&new);
    /// pool.lock().unwrap().insert("an item that came meanwhile");
    /// pool.lock().unwrap().open_prepared(prepared)?;
    /// # assert_eq!(pool.lock().unwrap().sketch(&new, 1)?.items(), 1);
    /// # Ok::<(), ecmh::Error>(())
    /// ```
    pub fn prepare(&self, namespace: &Namespace) -> Prepared {
        let mut table = Table::new(Scheme::new(namespace, self.settings()).expect("they were checked"));
        table.reserve(self.len(), self.tables.last());
        table.extend(&self.items);
        Prepared { items: self.items.clone(), table }
    }

    /// Opens a namespace that a snapshot has prepared, in time for the changes since that snapshot alone. If it is open
    /// already, nothing happens.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if it was prepared by a set with other settings.
    pub fn open_prepared(&mut self, prepared: Prepared) -> Result<(), Error> {
        let Prepared { items, mut table } = prepared;
        if table.scheme().settings() != self.settings() {
            let message = "the namespace was prepared under other settings; prepare it on a clone of this set";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        if self.table(table.namespace()).is_err() {
            table.catch_up(&items, &self.items);
            self.tables.push(table);
        }
        Ok(())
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
        self.tables.retain(|table| table.namespace() != namespace);
        Ok(())
    }

    /// The tables, the oldest first.
    pub(crate) fn tables(&self) -> &[Table] {
        &self.tables
    }

    pub(super) fn table(&self, namespace: &Namespace) -> Result<&Table, Error> {
        let closed =
            || Error::new(ErrorKind::InvalidInput, format!("{namespace} is not open in this set; open it first"));
        self.tables.iter().find(|table| table.namespace() == namespace).ok_or_else(closed)
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").field("namespace", self.table.namespace()).finish_non_exhaustive()
    }
}
