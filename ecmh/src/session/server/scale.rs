//! Weighing a copy of a set against a client's other plans.

use alloc::vec::Vec;

use crate::{Error, Limits, live::Items, session::piece};

/// Up to this many bytes, a copy is weighed uncompressed. It would save too little to be worth a compressor's time.
const TOO_FEW_TO_TRY: u64 = 1 << 13;

/// Finds whether all the items take at most so many bytes, by compressing them until they have taken more.
///
/// That is exact where a sample would not be, and takes time in the bytes that the client was about to ask for anyway.
/// It goes on from where it stopped, so a session compresses no item twice to weigh it.
#[derive(Default)]
pub(super) struct Scale {
    /// The first items, which have been weighed, and their bytes.
    items: usize,
    bytes: u64,
    /// The weight of the last piece. Pieces grow, as a short one compresses less well.
    piece: usize,
}

impl Scale {
    pub(super) fn is_at_most(&mut self, most: u64, items: &Items, limits: &Limits) -> Result<bool, Error> {
        let uncompressed = (items.len() as u64).saturating_mul(items.longest() as u64 + 1);
        if most == 0 || items.longest() > limits.item_len {
            return Ok(false);
        } else if uncompressed <= most || most <= TOO_FEW_TO_TRY {
            return Ok(uncompressed <= most);
        }
        while self.bytes <= most && self.items < items.len() {
            self.piece =
                (4 * self.piece).max((most - self.bytes).min(piece::FULL as u64) as usize * 9 / 8).min(piece::FULL);
            let (mut rest, mut body) = ((self.items..items.len()).map(|slot| items.text(slot)), Vec::new());
            self.items += piece::write(&mut rest, self.piece, limits, &mut body)?;
            self.bytes += body.len() as u64;
        }
        Ok(self.bytes <= most)
    }
}
