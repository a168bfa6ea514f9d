//! The result of a reconciliation.
//!
//! Each entry owns its bytes. One buffer for all would spare those allocations, but make every entry borrow.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use crate::{
    hash::Message,
    riblt::item::{Batch, Tally},
};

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
    /// The plain SHA-256 of an item longer than [`Settings::inline`](crate::Settings::inline).
    Sha256([u8; 32]),
}

impl Entry {
    pub(super) fn of(symbol: Message) -> Self {
        match symbol.bytes.try_into() {
            Ok(hash) if symbol.kind == 1 => Self::Sha256(hash),
            _ => Self::Item(symbol.bytes.to_vec()),
        }
    }

    /// What a message calls it. The item can be anyone's, so it is escaped and cut.
    pub(super) fn name(&self) -> String {
        const MOST: usize = 200;
        let item = match self {
            Self::Item(item) => item,
            Self::Sha256(hash) => return format!("the item whose SHA-256 is {}", const_hex::encode(hash)),
        };
        let (start, more) = (&item[..item.len().min(MOST)], if item.len() > MOST { "..." } else { "" });
        match str::from_utf8(item) {
            Ok(text) => format!("the item {:?}{more}", &text[..text.floor_char_boundary(MOST)]),
            Err(_) => format!("the item {}{more}", const_hex::encode(start)),
        }
    }
}

/// The items that only one of two sets holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Indexed by [`Side`], each sorted.
    sides: [Vec<Entry>; 2],
    pub(super) inline: usize,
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
            let side = Side::of(found.rows.tally(index)) as usize;
            match Entry::of(found.symbol(index)) {
                hash @ Entry::Sha256(_) => hashes.push((side, hash)),
                item => sides[side].push(item),
            }
        }
        hashes.into_iter().for_each(|(side, hash)| sides[side].push(hash));
        Self { sides, inline }
    }

    /// Of items that all have their text.
    pub(crate) fn of_items(sides: [Vec<Vec<u8>>; 2], inline: usize) -> Self {
        let sorted = |mut items: Vec<Vec<u8>>| {
            items.sort_unstable();
            items.into_iter().map(Entry::Item).collect()
        };
        Self { sides: sides.map(sorted), inline }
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
            entries.sort_unstable();
        }
    }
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
