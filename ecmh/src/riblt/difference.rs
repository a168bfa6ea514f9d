//! The result of a reconciliation.

use alloc::{format, vec::Vec};
use core::fmt;

use hashbrown::HashMap;
use sha2::{Digest, Sha256};

use super::{Batch, Tally, repeats};
use crate::{Error, ErrorKind};

/// One of the two sets: the first operand or the local set is on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first or local set.
    Left,
    /// The second or remote set.
    Right,
}

impl Side {
    pub(super) fn of(tally: Tally) -> Self {
        if tally.count() > 0 { Self::Left } else { Self::Right }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Left { "left" } else { "right" })
    }
}

/// An item that only one set holds. Items sort bytewise, and before all hashes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Entry {
    /// The item itself.
    Item(Vec<u8>),
    /// The plain SHA-256 of an item longer than [`Settings::inline`](super::Settings::inline).
    Sha256([u8; 32]),
}

/// The items that only one of two sets holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Indexed by [`Side`], each sorted.
    sides: [Vec<Entry>; 2],
    inline: usize,
}

impl Difference {
    pub(super) fn new(found: &Batch, inline: usize) -> Self {
        // The first bytes settle most comparisons without a look at the rows.
        let prefix = |bytes: &[u8]| match bytes.first_chunk() {
            Some(&first) => u64::from_be_bytes(first),
            None => bytes.iter().zip((0..8).rev()).map(|(&byte, place)| u64::from(byte) << (8 * place)).sum(),
        };
        let mut order: Vec<_> = (0..found.len()).map(|index| (prefix(found.symbol(index).bytes), index)).collect();
        order.sort_unstable_by_key(|&(prefix, _)| prefix);
        for tied in order.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.sort_unstable_by_key(|&(_, index)| found.symbol(index).bytes);
        }

        let left = (0..found.len()).filter(|&index| Side::of(found.rows.tally(index)) == Side::Left).count();
        let (mut sides, mut hashes) = ([left, found.len() - left].map(Vec::with_capacity), Vec::new());
        for (_, index) in order {
            let (side, symbol) = (Side::of(found.rows.tally(index)) as usize, found.symbol(index));
            match symbol.bytes.try_into() {
                Ok(hash) if symbol.kind == 1 => hashes.push((side, hash)),
                _ => sides[side].push(Entry::Item(symbol.bytes.to_vec())),
            }
        }
        hashes.into_iter().for_each(|(side, hash)| sides[side].push(Entry::Sha256(hash)));
        Self { sides, inline }
    }

    /// What only the left set holds, sorted.
    pub fn left(&self) -> &[Entry] {
        &self.sides[Side::Left as usize]
    }

    /// What only the right set holds, sorted.
    pub fn right(&self) -> &[Entry] {
        &self.sides[Side::Right as usize]
    }

    /// The number of entries on both sides.
    pub fn len(&self) -> usize {
        self.left().len() + self.right().len()
    }

    /// Whether the sets are equal.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Starts a pass over one of the two sets, which checks this difference against it and puts its long items in
    /// place of their hashes. With `unique`, an item of the difference that the pass meets twice is an error.
    ///
    /// The checksum vouches for the difference of two multisets. Only a set at hand can show that an item is listed
    /// because the other side counted it twice.
    pub fn audit(&mut self, side: Side, unique: bool) -> Audit<'_> {
        let (mut items, mut hashes) = (HashMap::new(), HashMap::new());
        for holder in [Side::Left, Side::Right] {
            for entry in &self.sides[holder as usize] {
                let sighting = Sighting { holder, times: 0, text: None };
                match entry {
                    Entry::Item(item) if item.len() <= self.inline => items.insert(item.clone(), sighting),
                    Entry::Item(item) => hashes.insert(Sha256::digest(item).into(), sighting),
                    Entry::Sha256(hash) => hashes.insert(*hash, sighting),
                };
            }
        }
        Audit { difference: self, side, unique, items, hashes }
    }

    /// Puts long items, on either side, in place of their hashes.
    pub(crate) fn resolve(&mut self, mut text: impl FnMut(&[u8; 32]) -> Option<Vec<u8>>) {
        for entries in &mut self.sides {
            for entry in entries.iter_mut() {
                if let Entry::Sha256(hash) = entry
                    && let Some(item) = text(hash)
                {
                    *entry = Entry::Item(item);
                }
            }
            entries.sort();
        }
    }
}

/// A pass over a set at hand. See [`Difference::audit`].
#[derive(Debug)]
#[must_use = "an audit says nothing until it is finished"]
pub struct Audit<'a> {
    difference: &'a mut Difference,
    side: Side,
    unique: bool,
    items: HashMap<Vec<u8>, Sighting>,
    hashes: HashMap<[u8; 32], Sighting>,
}

#[derive(Debug)]
struct Sighting {
    holder: Side,
    times: u64,
    text: Option<Vec<u8>>,
}

impl Audit<'_> {
    /// Takes the set's next item.
    pub fn see(&mut self, item: impl AsRef<[u8]>) {
        let item = item.as_ref();
        if item.len() <= self.difference.inline {
            if let Some(sighting) = self.items.get_mut(item) {
                sighting.times += 1;
            }
        } else if !self.hashes.is_empty()
            && let Some(sighting) = self.hashes.get_mut(&<[u8; 32]>::from(Sha256::digest(item)))
        {
            sighting.times += 1;
            sighting.text.get_or_insert_with(|| item.to_vec());
        }
    }

    /// Ends the pass, after the set's last item.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Corrupt`] if the difference disagrees with the set, and [`ErrorKind::InvalidInput`] if the set was
    /// said to be unique and is not. The difference must then not be used.
    pub fn finish(mut self) -> Result<(), Error> {
        let sightings = || self.items.values().chain(self.hashes.values());
        if self.unique && sightings().any(|sighting| sighting.times > 1) {
            let message =
                format!("the {} set was assumed unique, but holds an item twice; let duplicates be checked", self.side);
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        if let Some(wrong) = sightings().find(|sighting| (sighting.times > 0) != (sighting.holder == self.side)) {
            return Err(contradiction(self.side, wrong.holder));
        }
        self.difference.resolve(|hash| self.hashes.get_mut(hash)?.text.take());
        Ok(())
    }
}

/// The set on one side belies an item that was found to be in `holder` alone.
pub(super) fn contradiction(side: Side, holder: Side) -> Error {
    let message = if holder == side {
        format!(
            "the cells credit the {side} set with an item that it lacks; the other side removed one that it never held"
        )
    } else {
        format!("the {holder} side counts an item twice that the {side} set holds once; {}", repeats::ADVICE)
    };
    Error::new(ErrorKind::Corrupt, message)
}

#[cfg(test)]
mod tests {
    use crate::riblt::tests::sketch;

    #[test]
    fn each_side_is_given_just_the_room_that_it_needs() {
        let difference = sketch(&["ash", "elm", "fir"], 40).diff(&sketch(&["oak"], 40)).unwrap();
        assert_eq!(difference.sides.map(|entries| entries.capacity()), [3, 1]);
    }
}
