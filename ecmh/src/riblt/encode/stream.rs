//! The sending side of rateless reconciliation.

use core::fmt;

use crate::{
    Error, Namespace,
    riblt::{
        cells::Cells,
        item::{Batch, Seen, Sign},
        scheme::{Scheme, Settings},
    },
};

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
    pub(crate) items: Batch,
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
        let (mut batch, mut seen) = (Batch::new(&scheme), Seen::new(&scheme));
        let mut items = items.into_iter().peekable();
        while items.peek().is_some() {
            items.by_ref().take(Batch::STEP).for_each(|item| batch.push(item.as_ref()));
            batch.hash_new(&scheme, &mut |hashes| seen.sift(hashes));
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

    /// Goes back to cell 0.
    pub(crate) fn rewind(&mut self) {
        if self.position > 0 {
            (self.position, self.ahead) = (0, Cells::new(self.scheme(), 0..0));
        }
    }

    /// The next cells, which must end by [`Scheme::MAX_CELLS`].
    ///
    /// Working out any run takes a pass over all the items, and a run four times as far out adds at most a
    /// few cells to each. So the runs grow by that factor, and the first is not short unless the set is. No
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
