//! What one side will put up with, and what cells cost it.

use alloc::format;

use crate::{
    Error, Limit,
    riblt::{item::Rows, scheme::Scheme},
};

/// Bounds on what a sketch or a peer can make a reader hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most cells, and the most items in the difference of a session. The default is 2^24.
    pub cells: usize,
    /// The most bytes that decoding holds: the cells received, the local ones that match them, the difference of the
    /// two, and the items found in it. Items of up to 32 bytes on the default family take 272 for each cell and as
    /// many for each item found.
    ///
    /// The default is 2^31, which is enough for about three million such differences. On a 32-bit target it is 2^29.
    pub memory: usize,
    /// The most bytes in a [session](crate::session), both directions together. The default is 2^30, and on a 32-bit
    /// target 2^28.
    pub bytes: u64,
    /// The longest item that a session sends or takes. One that both sets hold may be longer. The default is 2^26.
    pub item_len: usize,
    /// How often a session may start again under secret paths, where that takes fewer bytes than to descend into many
    /// stuck nodes. The default is 2, and every session also ends with none.
    pub restarts: u32,
}

impl Default for Limits {
    fn default() -> Self {
        // A 32-bit process may have only 2^31 bytes of addresses, and a growing vector can take thrice what it holds.
        let memory: usize = if usize::BITS > 32 { 1 << 31 } else { 1 << 29 };
        Self { cells: 1 << 24, memory, bytes: memory as u64 / 2, item_len: 1 << 26, restarts: 2 }
    }
}

impl Limits {
    /// For cells that nobody else supplied.
    pub(crate) const NONE: Self =
        Self { cells: usize::MAX, memory: usize::MAX, bytes: u64::MAX, item_len: usize::MAX, restarts: u32::MAX };

    /// These limits, with those on cells and memory lowered to the other's.
    pub(crate) fn and(self, other: &Self) -> Self {
        Self { cells: self.cells.min(other.cells), memory: self.memory.min(other.memory), ..self }
    }

    /// Refuses this many cells, whatever they hold.
    pub(crate) fn admit_count(&self, cells: u64) -> Result<(), Error> {
        let most = self.cells.min(Scheme::MAX_CELLS);
        if cells > most as u64 {
            return Err(Error::past(Limit::Cells, format!("{cells} cells are more than the limit of {most} cells")));
        }
        Ok(())
    }

    /// Refuses to decode this many cells, from which `found` items have come, if the widest of all has `width` bytes.
    pub(crate) fn admit(&self, scheme: &Scheme, cells: u64, found: usize, width: usize) -> Result<(), Error> {
        self.admit_count(cells)?;
        let (needed, most) = (cells * cell_cost(scheme, width) + found as u64 * item_cost(scheme, width), self.room());
        if needed > most {
            let cause = format!("decoding {cells} cells of {} bytes takes at least {needed}", Rows::room_for(width));
            return Err(Error::past(Limit::Memory, format!("{cause} bytes of memory, and the limit is {most}")));
        }
        Ok(())
    }

    /// The most cells of this width that are admitted. There is no use in working out more ahead of need.
    pub(crate) fn horizon(&self, scheme: &Scheme, width: usize) -> usize {
        ((self.room() / cell_cost(scheme, width)) as usize).min(self.cells).min(Scheme::MAX_CELLS)
    }

    /// No allocation can be larger than `isize::MAX`, whatever the limit says.
    pub(crate) fn room(&self) -> u64 {
        self.memory.min(isize::MAX as usize) as u64
    }
}

/// A cell is held three times, and has a place in the decoder's queue.
fn cell_cost(scheme: &Scheme, width: usize) -> u64 {
    (3 * (8 + Rows::room_for(width) + scheme.checksum().point_size()) + 8) as u64
}

/// An item is held as a row with its hash and its addend, in an index, and again as an entry of the difference.
fn item_cost(scheme: &Scheme, width: usize) -> u64 {
    (2 * Rows::room_for(width) + scheme.checksum().addend_size() + 176) as u64
}
