//! Checking a difference against a set at hand.

use alloc::{collections::BTreeMap, format, vec, vec::Vec};
use core::fmt;

use hashbrown::HashTable;
use sha2::{Digest, Sha256};

use super::{Difference, Entry, Side, repeats};
use crate::{Error, ErrorKind, table_hash::TableHash};

impl Difference {
    /// Starts a pass over one of the two sets, which checks this difference against it and puts its long items in
    /// place of their hashes. With `unique`, an item of the difference that the pass meets twice is an error.
    ///
    /// The checksum vouches for the difference of two multisets. Only a set at hand can show that an item is listed
    /// because the other side counted it twice.
    pub fn audit(&mut self, side: Side, unique: bool) -> Audit<'_> {
        let (hash, mut positions) = (TableHash::new(), HashTable::with_capacity(self.len()));
        let place = |&position: &usize| hash.of(key(self.at(position).1));
        for position in 0..self.len() {
            positions.insert_unique(place(&position), position, place);
        }
        let has_hashes = [self.left(), self.right()].iter().any(|side| matches!(side.last(), Some(Entry::Sha256(_))));
        let times = vec![0; self.len()];
        Audit { difference: self, side, unique, hash, positions, has_hashes, times, texts: BTreeMap::new() }
    }

    /// An entry and its side, counting the left ones first.
    fn at(&self, position: usize) -> (Side, &Entry) {
        match position.checked_sub(self.left().len()) {
            None => (Side::Left, &self.left()[position]),
            Some(position) => (Side::Right, &self.right()[position]),
        }
    }
}

/// Whether an entry is a hash, and its bytes.
fn key(entry: &Entry) -> (bool, &[u8]) {
    match entry {
        Entry::Item(item) => (false, item),
        Entry::Sha256(hash) => (true, hash),
    }
}

/// A pass over a set at hand. See [`Difference::audit`].
#[must_use = "an audit says nothing until it is finished"]
pub struct Audit<'a> {
    difference: &'a mut Difference,
    side: Side,
    unique: bool,
    hash: TableHash,
    positions: HashTable<usize>,
    has_hashes: bool,
    /// How often the pass has met each entry.
    times: Vec<u8>,
    /// The long items that it has met, by their SHA-256.
    texts: BTreeMap<[u8; 32], Vec<u8>>,
}

impl Audit<'_> {
    /// Takes the set's next item.
    pub fn see(&mut self, item: impl AsRef<[u8]>) {
        let item = item.as_ref();
        if !self.count((false, item)) && self.has_hashes && item.len() > self.difference.inline {
            let hash: [u8; 32] = Sha256::digest(item).into();
            if self.count((true, &hash)) {
                self.texts.entry(hash).or_insert_with(|| item.to_vec());
            }
        }
    }

    /// Counts a sight of an entry, if the difference has it.
    fn count(&mut self, wanted: (bool, &[u8])) -> bool {
        let is_wanted = |&position: &usize| key(self.difference.at(position).1) == wanted;
        let Some(&position) = self.positions.find(self.hash.of(wanted), is_wanted) else { return false };
        self.times[position] = self.times[position].saturating_add(1);
        true
    }

    /// Ends the pass, after the set's last item.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Corrupt`] if the difference disagrees with the set, and [`ErrorKind::InvalidInput`] if the set was
    /// said to be unique and is not. The message names an item that shows it. The difference must then not be used.
    pub fn finish(self) -> Result<(), Error> {
        let with_text = |entry: &Entry| match entry {
            Entry::Sha256(hash) if self.texts.contains_key(hash) => Entry::Item(self.texts[hash].clone()),
            entry => entry.clone(),
        };
        if let Some(position) = self.times.iter().position(|&times| self.unique && times > 1) {
            let (side, item) = (self.side, with_text(self.difference.at(position).1).name());
            let message =
                format!("the {side} set was assumed unique, but holds {item} twice; let duplicates be checked");
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        for (position, &times) in self.times.iter().enumerate() {
            let (holder, entry) = self.difference.at(position);
            if (times > 0) != (holder == self.side) {
                return Err(contradiction(self.side, holder, &with_text(entry)));
            }
        }
        self.resolve();
        Ok(())
    }

    /// Puts the long items that were seen in place of their hashes, and checks nothing.
    pub(crate) fn resolve(mut self) {
        self.difference.resolve(|hash| self.texts.remove(hash));
    }
}

impl fmt::Debug for Audit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audit").field("side", &self.side).field("unique", &self.unique).finish_non_exhaustive()
    }
}

/// The set on one side belies an entry that was found to be in `holder` alone.
pub(super) fn contradiction(side: Side, holder: Side, entry: &Entry) -> Error {
    let item = entry.name();
    let message = if holder == side {
        format!(
            "the cells credit the {side} set with an item that it lacks; the other side removed {item}, which it never \
             held"
        )
    } else {
        format!("the {holder} side counts an item twice that the {side} set holds once: {item}; {}", repeats::ADVICE)
    };
    Error::new(ErrorKind::Corrupt, message)
}
