//! A difference, as rows that only one side has and rows that have changed.

use std::collections::BTreeMap;

use super::{Json, Shape, quote_item};
use crate::{
    Format, Found, Hint, Name, Result, Status,
    read::{abridged, copies},
    tree::{self, Node},
};

/// A difference, ready to be printed. Each form is made whole or not at all.
pub struct Comparison<'a> {
    pub(super) shape: Shape,
    /// The format in which each set was read, by its own account.
    pub(super) sources: [Option<Format>; 2],
    /// Sorted, and without the numbers of copies.
    pub(super) only: [Vec<Entry<'a>>; 2],
    pub(super) changed: Vec<[Entry<'a>; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry<'a> {
    pub key: Option<&'a [u8]>,
    pub body: Body<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Body<'a> {
    Item(&'a [u8]),
    /// That of a long item whose text is not at hand.
    Sha256(&'a [u8; 32]),
}

/// A column, and the value that each side has there.
pub type Change = (Name, [Option<Json>; 2]);

impl<'a> Comparison<'a> {
    /// Checks the items, and pairs those that have one key. The hints are those of the left set and the right.
    pub fn new(found: &'a Found, sources: [&Hint; 2], shape: Shape) -> Result<Self> {
        let (is_multiset, mut only) = (sources.iter().any(|source| source.is_multiset), [Vec::new(), Vec::new()]);
        for (side, entries) in only.iter_mut().zip([found.difference.left(), found.difference.right()]) {
            for entry in entries {
                side.push(Entry::new(entry, found, &shape, is_multiset)?);
            }
            side.sort_unstable();
        }
        let mut comparison = Self { shape, sources: sources.map(|source| source.format), only, changed: Vec::new() };
        if comparison.shape.hint.has_key() {
            comparison.pair()?;
        } else if is_multiset {
            comparison.require_copies_apart()?;
        }
        Ok(comparison)
    }

    /// Copies are numbered from 1 on both sides, so only the side with more can have any of its own.
    fn require_copies_apart(&self) -> Result<()> {
        let [left, right] = &self.only;
        let shared = left.iter().find(|entry| right.binary_search(entry).is_ok());
        let Some(&Entry { body: Body::Item(item), .. }) = shared else { return Ok(()) };
        Err(Status::Corrupt.because(format!(
            "one side counts a copy of {} twice; merge only shards that share no item, and do not use --assume-unique \
             where items repeat",
            quote_item(item, self.shape.format)
        )))
    }

    fn pair(&mut self) -> Result<()> {
        for pair in self.only.iter().flat_map(|side| side.windows(2)) {
            if let Some(key) = pair[0].key.filter(|_| pair[0].key == pair[1].key) {
                return Err(Status::Corrupt.because(format!(
                    "one side has two rows with the key {}; merge only shards that share no key, and do not use \
                     --assume-unique where keys repeat",
                    self.shape.label(key)?
                )));
            }
        }
        let all = self.only.clone();
        for (side, only) in self.only.iter_mut().enumerate() {
            let others = &all[1 - side];
            let from = |key: &[u8]| others.get(others.partition_point(|other| other.key < Some(key)));
            only.retain(|entry| {
                let Some(key) = entry.key else { return true };
                if let Some(other) = from(key).filter(|other| other.key == entry.key) {
                    self.changed.extend((side == 0).then_some([*entry, *other]));
                    return false;
                }
                // A directory that is empty here and holds something there is on both sides.
                let Body::Item(item) = entry.body else { return true };
                self.shape.format != Format::Directory || !matches!(tree::split(item), Some((_, Node::Directory))) || {
                    let below = [key, b"/"].concat();
                    !from(&below).and_then(|other| other.key).is_some_and(|path| path.starts_with(&below))
                }
            });
        }
        Ok(())
    }

    /// The columns that differ, if both rows are at hand.
    pub(super) fn changes(&self, pair: &[Entry; 2]) -> Option<Vec<Change>> {
        let (mut changes, mut places) = (Vec::<Change>::new(), BTreeMap::new());
        for (side, entry) in pair.iter().enumerate() {
            let Body::Item(item) = entry.body else { return None };
            for (name, value) in self.shape.record(item)? {
                let place = *places.entry(name.clone()).or_insert(changes.len());
                changes.extend((place == changes.len()).then_some((name, [None, None])));
                changes[place].1[side] = Some(value);
            }
        }
        changes.retain(|(_, [left, right])| left != right);
        Some(changes)
    }
}

impl<'a> Entry<'a> {
    fn new(entry: &'a ecmh::Entry, found: &'a Found, shape: &Shape, is_multiset: bool) -> Result<Self> {
        let long = |key, hash| found.texts.get(hash).map(Vec::as_slice).ok_or(Self { key, body: Body::Sha256(hash) });
        let item = match entry {
            ecmh::Entry::Sha256(hash) => long(None, hash),
            ecmh::Entry::Item(item) if is_multiset => Ok(copies::split(item).0),
            ecmh::Entry::Item(item) => match abridged::split(item).filter(|_| !shape.hint.columns.key.is_empty()) {
                Some((key, hash)) => long(Some(key), hash),
                None => Ok(&item[..]),
            },
        };
        let item = match item {
            Ok(item) => item,
            Err(hashed) => return Ok(hashed),
        };
        let key = shape.has_columns().then(|| shape.check(item)).transpose()?;
        Ok(Self { key: key.filter(|_| shape.hint.has_key()), body: Body::Item(item) })
    }
}
