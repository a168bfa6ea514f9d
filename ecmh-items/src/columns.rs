//! The names of a table's columns: which of them count, and in what order they came.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::table::write_row;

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

/// Fingerprints of the first row of CSV that is read by place. If that is a header, they show one in another order.
#[derive(Clone, Copy, Debug)]
pub struct FirstRow {
    sorted: [u8; 8],
    in_order: [u8; 8],
}

impl FirstRow {
    /// Unless the fields could not be names: there is only one, or one comes twice, or none has a letter.
    pub fn new(fields: &[Name]) -> Option<Self> {
        let fields = without_padding(fields);
        let (sorted, in_order) = (folded(fields), Vec::from_iter(fields.iter().map(|name| name.to_ascii_lowercase())));
        let has_letter = fields.iter().flatten().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        (has_letter && sorted.len() > 1 && sorted.len() == fields.len())
            .then(|| Self { sorted: fingerprint(&mut sorted.iter()), in_order: fingerprint(&mut in_order.iter()) })
    }

    pub fn parse(fields: &[Name]) -> Option<Self> {
        let ([sorted, in_order], decode) = (<&[Name; 2]>::try_from(fields).ok()?, const_hex::decode_to_array);
        Some(Self { sorted: decode(sorted).ok()?, in_order: decode(in_order).ok()? })
    }

    /// As a row of a hint.
    pub fn to_row(self) -> String {
        format!("first,{},{}", const_hex::encode(self.sorted), const_hex::encode(self.in_order))
    }

    pub fn is_reordering_of(self, other: Self) -> bool {
        self.sorted == other.sorted && self.in_order != other.in_order
    }
}

fn fingerprint(names: &mut dyn Iterator<Item = &Name>) -> [u8; 8] {
    let mut row = Vec::new();
    write_row(&mut names.map(Vec::as_slice), &mut row);
    Sha256::digest(row).as_chunks().0[0]
}

/// A header without the empty names at its end, which spreadsheets add.
pub fn without_padding(names: &[Name]) -> &[Name] {
    &names[..names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)]
}
