//! The receiving side of rateless reconciliation.

use core::fmt;

use super::{Difference, Peeler, Side};
use crate::{
    Error,
    riblt::{
        cells::{Cells, Limits},
        encode::Encoder,
        item::Sign,
        scheme::Scheme,
    },
};

/// Compares a local set with the blocks of a remote [`Encoder`], which need not be honest.
pub struct Decoder {
    local: Encoder,
    peeler: Peeler,
    pub(crate) limits: Limits,
}

impl Decoder {
    /// Starts from the local set, whose items come out on the left.
    pub fn new(mut local: Encoder, limits: &Limits) -> Self {
        local.rewind();
        Self { peeler: Peeler::new(local.scheme(), limits), local, limits: *limits }
    }

    pub(crate) fn scheme(&self) -> &Scheme {
        self.local.scheme()
    }

    /// Takes the remote set's next cells.
    pub(crate) fn receive(&mut self, remote: Cells) -> Result<(), Error> {
        self.peeler.check()?;
        let width = self.local.items.width().max(remote.width());
        self.limits.admit(self.scheme(), remote.range().end as u64, 0, width)?;
        let mut run = self.local.advance(remote.range().len(), self.limits.horizon(self.scheme(), width));
        run.merge(&remote, Sign::Minus);
        drop(remote);
        self.peeler.push(run)
    }

    /// Whether the blocks so far are enough.
    pub fn is_done(&self) -> bool {
        self.peeler.is_done()
    }

    /// How many cells have arrived.
    pub fn cells(&self) -> usize {
        self.peeler.received()
    }

    /// About how many differences there are in all, to size the next block by. After m cells it is typically off by
    /// √(2/m) of itself.
    pub fn estimate(&self) -> usize {
        self.peeler.estimate()
    }

    /// The difference, checked against the local set.
    ///
    /// # Errors
    ///
    /// - [`NeedMoreCells`](crate::ErrorKind::NeedMoreCells) until the decoder [is done](Self::is_done).
    /// - [`Corrupt`](crate::ErrorKind::Corrupt) if the cells are not those of a set.
    /// - The error that ended decoding, if one has.
    pub fn difference(&self) -> Result<Difference, Error> {
        let difference = self.peeler.finish()?;
        if !difference.is_empty() {
            let mut held = alloc::vec![false; difference.len()];
            self.local.items.hashes.iter().filter_map(|hash| self.peeler.position(hash)).for_each(|at| held[at] = true);
            self.peeler.audit(Side::Left, |hash| self.peeler.position(hash).is_some_and(|at| held[at]))?;
        }
        Ok(difference)
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").field("cells", &self.cells()).field("is_done", &self.is_done()).finish()
    }
}
