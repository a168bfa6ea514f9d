//! The names of a table's columns: which of them count.

use std::collections::BTreeSet;

/// A column's name, as the bytes that the file has.
pub type Name = Vec<u8>;

/// Which columns of a table count. For CSV the names are in lower case, as its header may be in either.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Columns {
    /// Those that identify a row.
    pub key: BTreeSet<Name>,
    /// If there are any, only these are compared, with the key.
    pub only: BTreeSet<Name>,
    /// Those that are not compared.
    pub ignore: BTreeSet<Name>,
}

impl Columns {
    pub(crate) fn compares(&self, name: &[u8]) -> bool {
        self.key.contains(name) || (self.only.is_empty() || self.only.contains(name)) && !self.ignore.contains(name)
    }

    /// Those that a table must have.
    pub(crate) fn required(&self) -> impl Iterator<Item = &Name> {
        self.key.union(&self.only).filter(|name| self.compares(name))
    }

    /// A column's place in an item of CSV: the key comes first, and each part is sorted.
    pub(crate) fn rank(&self, name: &[u8]) -> (bool, Name) {
        let name = name.to_ascii_lowercase();
        (!self.key.contains(&name), name)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.key.is_empty() && self.only.is_empty() && self.ignore.is_empty()
    }
}

/// The names of some columns of CSV, as they are compared.
pub fn folded(names: &[Name]) -> BTreeSet<Name> {
    names.iter().map(|name| name.to_ascii_lowercase()).collect()
}
