//! Which cells hold an item.
//!
//! A layout knows hashes and positions, and nothing of what a cell holds. It turns a batch of hashes into a list of
//! additions, under a [`Plan`] that says what the slots of a table stand for meanwhile.

mod plan;
mod schedule;
mod trees;
mod walk;

use alloc::format;
use core::{fmt, str::FromStr};

pub(crate) use plan::{CACHED_SLOTS, Fold, Plan};
pub(super) use schedule::{Placer, Schedule};
pub(crate) use trees::Leaves;
pub use walk::Generator;

use crate::{Error, ErrorKind};

/// The rule that puts each item into some cells. Under either, a short sketch is a prefix of a long one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The layout of "Practical Rateless Set Reconciliation", and of version 1 of the formats. An item is in about
    /// 2 ln m of m cells, and a large difference takes 1.36 cells an item.
    Walk,
    /// Eight binary trees, and version 2 of the formats. An item takes 3.5 additions however many cells there are, and
    /// a large difference 1.23 cells an item. A difference of under 500 items needs more cells than on the walk to be
    /// as sure of decoding.
    Trees,
}

impl Layout {
    /// Enough cells to decode this many differences at least 99 times in 100, unless the items were chosen against the
    /// namespace.
    pub fn cells_for(self, differences: usize) -> usize {
        let cells = match self {
            _ if differences < 2 => 1,
            Self::Walk => walk::cells_for(differences as u128),
            Self::Trees => trees::cells_for(differences as u128),
        };
        cells.try_into().unwrap_or(usize::MAX)
    }

    /// The probability that an item is in a cell, as a numerator and a denominator.
    pub(crate) fn density(self, cell: usize) -> (u64, u64) {
        match self {
            _ if cell == 0 => (1, 1),
            Self::Walk => walk::density(cell as u64),
            Self::Trees => trees::density(cell as u32),
        }
    }

    /// The slot from which a decoder subtracts a cell when it arrives, if there is one.
    pub(crate) fn parent(self, cell: usize) -> Option<usize> {
        match self {
            Self::Walk => None,
            Self::Trees => trees::parent(cell as u32).map(|parent| parent as usize),
        }
    }

    /// Whether a decoder's slot is one of those that together hold each item once.
    pub(crate) fn is_base(self, slot: usize) -> bool {
        match self {
            Self::Walk => slot == 0,
            Self::Trees => trees::is_base(slot as u32),
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Walk { "walk" } else { "trees" })
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "walk" => Ok(Self::Walk),
            "trees" => Ok(Self::Trees),
            _ => Err(Error::new(ErrorKind::Unsupported, format!("there is no layout {name:?}; use walk or trees"))),
        }
    }
}
