//! Rateless reconciliation: one side sends cells until the other has enough.

use alloc::vec::Vec;
use core::fmt;

use super::{Batch, Cells, Difference, Limits, Peeler, Scheme, Settings, Side, Sign, seen::Seen};
use crate::{Error, Namespace};

/// The endless sequence of a fixed set's cells, in blocks of any length.
///
/// Each item is hashed and mapped once. The first block also names the namespace and the settings.
///
/// ```
/// use ecmh::{Beacon, Decoder, Encoder, Limits, Namespace, Settings};
///
/// let (namespace, settings) = (Namespace::new(Beacon::new([7; 32]))?, Settings::default());
/// let mut remote = Encoder::new(&namespace, &settings, (0..1000u32).map(u32::to_be_bytes))?;
/// let local = Encoder::new(&namespace, &settings, (10..1005u32).map(u32::to_be_bytes))?;
///
/// let mut decoder = Decoder::new(local, &Limits::default());
/// while !decoder.is_done() {
///     decoder.push(&remote.next_block(8)?)?;
/// }
/// let difference = decoder.difference()?;
/// assert_eq!((difference.left().len(), difference.right().len()), (5, 10));
/// # Ok::<(), ecmh::Error>(())
/// ```
#[derive(Clone)]
pub struct Encoder {
    items: Batch,
    /// Cells worked out in advance, from `position` or before.
    ahead: Cells,
    position: usize,
}

impl Encoder {
    /// Takes a set. Duplicates count once.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) if a setting is out of range.
    pub fn new(
        namespace: &Namespace,
        settings: &Settings,
        items: impl IntoIterator<Item: AsRef<[u8]>>,
    ) -> Result<Self, Error> {
        let scheme = Scheme::new(namespace, settings)?;
        let (mut batch, mut seen, mut fresh) = (Batch::new(&scheme), Seen::new(&scheme), Vec::new());
        let mut items = items.into_iter().peekable();
        while items.peek().is_some() {
            let start = batch.len();
            items.by_ref().take(Batch::STEP).for_each(|item| batch.push(item.as_ref()));
            batch.hash(&scheme);
            seen.insert_all(batch.hashes[start..].iter(), |earlier| fresh.push(earlier.is_none()));
            let mut fresh = fresh.drain(..);
            batch.retain_from(start, |_| fresh.next() == Some(true));
            batch.map(&scheme);
        }
        Ok(Self { items: batch, ahead: Cells::new(&scheme, 0..0), position: 0 })
    }

    /// The size of the set.
    pub fn items(&self) -> usize {
        self.items.len()
    }

    /// How many cells have been given out.
    pub fn position(&self) -> usize {
        self.position
    }

    pub(crate) fn scheme(&self) -> &Scheme {
        self.ahead.scheme()
    }

    /// The next cells, which must end by [`Scheme::MAX_CELLS`].
    ///
    /// Working out any run walks every item's schedule from its start, and a run four times as far out adds under
    /// three cells to an item. So the runs grow by that factor, and the first is not short unless the set is. No
    /// cell is worked out in advance beyond the `horizon`.
    pub(crate) fn advance(&mut self, cells: usize, horizon: usize) -> Cells {
        let (wanted, known) = (self.position..self.position + cells, self.ahead.range().end);
        if wanted.end > known {
            let ahead = (4 * known.min(Scheme::MAX_CELLS / 4)).max((self.items.len() / 16).min(256));
            let mut more = Cells::new(self.scheme(), known..wanted.end.max(ahead.min(horizon)));
            more.add(&self.items, 0..self.items.len(), Sign::Plus);
            self.ahead = self.ahead.slice(wanted.start..known);
            self.ahead.append(&more);
        }
        self.position = wanted.end;
        let run = self.ahead.slice(wanted);
        // A long run is not held twice.
        if 2 * cells > self.ahead.range().len() {
            self.ahead = self.ahead.slice(self.position..self.ahead.range().end);
        }
        run
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("items", &self.items()).field("position", &self.position).finish()
    }
}

/// Compares a local set with the blocks of a remote [`Encoder`], which need not be honest.
pub struct Decoder {
    local: Encoder,
    peeler: Peeler,
    pub(crate) limits: Limits,
}

impl Decoder {
    /// Starts from the local set, whose items come out on the left.
    pub fn new(mut local: Encoder, limits: &Limits) -> Self {
        if local.position > 0 {
            (local.position, local.ahead) = (0, Cells::new(local.scheme(), 0..0));
        }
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
