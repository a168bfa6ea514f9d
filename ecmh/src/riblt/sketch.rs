//! The first cells of a set.

use alloc::{format, vec::Vec};
use core::fmt;

use super::{
    Batch, Cells, Difference, Entry, Layout, Limits, Peeler, Scheme, Settings, Side, Sign, encode::Loader, item::Seen,
};
use crate::{Error, ErrorKind, Namespace, hint::require_plain_items};

/// A fixed number of a set's cells: enough to find how it differs from another set, if they differ little enough.
///
/// A sketch does not hold the set, so it cannot tell a repeated insertion or a removal of something absent. Keeping to
/// a set is the caller's part, or that of [`SketchBuilder::deduplicate`](super::SketchBuilder::deduplicate).
///
/// ```
/// use ecmh::{Beacon, Entry, Limits, Namespace, Sketch};
///
/// let namespace = Namespace::new(Beacon::new([7; 32]))?;
/// let mut theirs = Sketch::for_differences(&namespace, 2)?;
/// theirs.insert_all(["ash", "elm", "oak"]);
/// let bytes = theirs.to_bytes()?;
///
/// let difference = Sketch::from_bytes(&bytes, &Limits::default())?.diff_items(["ash", "fir", "oak"])?;
/// assert_eq!(difference.left(), [Entry::Item(b"elm".to_vec())]);
/// assert_eq!(difference.right(), [Entry::Item(b"fir".to_vec())]);
/// # Ok::<(), ecmh::Error>(())
/// ```
#[derive(Clone)]
pub struct Sketch {
    pub(crate) cells: Cells,
    pub(crate) hint: Vec<u8>,
    /// Those under which any of the cells were read, which decoding keeps to.
    pub(crate) limits: Limits,
}

impl Sketch {
    /// The most cells that a sketch can have.
    pub const MAX_CELLS: usize = Scheme::MAX_CELLS;
    /// The most bytes that a [hint](Self::set_hint) can have on the walk, and so in any sketch.
    pub const MAX_HINT_LEN: usize = 64;
    /// The most bytes that a hint can have on the trees, or in the offer of a session.
    pub const MAX_LONG_HINT_LEN: usize = 1 << 16;

    /// The sketch of the empty set, under the default settings.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] unless there are from 1 to [`MAX_CELLS`](Self::MAX_CELLS) cells.
    pub fn new(namespace: &Namespace, cells: usize) -> Result<Self, Error> {
        Self::with_settings(namespace, &Settings::default(), cells)
    }

    /// The sketch of the empty set, long enough to decode this many differences at least 99 times in 100.
    ///
    /// It has the faster layout, and so the settings `Settings::new(Layout::Trees)`.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if that takes over [`MAX_CELLS`](Self::MAX_CELLS) cells.
    pub fn for_differences(namespace: &Namespace, differences: usize) -> Result<Self, Error> {
        Self::with_settings(namespace, &Settings::new(Layout::Trees), Layout::Trees.cells_for(differences))
    }

    /// The sketch of the empty set.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if the number of cells or a setting is out of range.
    pub fn with_settings(namespace: &Namespace, settings: &Settings, cells: usize) -> Result<Self, Error> {
        Self::require_len(cells)?;
        Ok(Self::around(Cells::new(&Scheme::new(namespace, settings)?, 0..cells)))
    }

    pub(crate) fn require_len(cells: usize) -> Result<(), Error> {
        if !(1..=Self::MAX_CELLS).contains(&cells) {
            let message = format!("a sketch has from 1 to {} cells, not {cells}", Self::MAX_CELLS);
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        Ok(())
    }

    /// The cells are at least one, and start at zero.
    pub(crate) fn around(cells: Cells) -> Self {
        Self { cells, hint: Vec::new(), limits: Limits::NONE }
    }

    /// Enough cells to decode this many differences, of items that were not chosen against the schedule, at least 99
    /// times in 100 under the default settings. [`Layout::cells_for`] answers for either layout.
    pub fn cells_for(differences: usize) -> usize {
        Layout::Walk.cells_for(differences)
    }

    /// The namespace.
    pub fn namespace(&self) -> &Namespace {
        self.cells.scheme().namespace()
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        self.cells.scheme().settings()
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.cells.range().end
    }

    /// Insertions less removals: the size of the set.
    pub fn items(&self) -> i64 {
        self.cells.count(0)
    }

    /// The application's own bytes. See [`set_hint`](Self::set_hint).
    pub fn hint(&self) -> &[u8] {
        &self.hint
    }

    /// Stores a few bytes with the sketch, such as how to display its items.
    ///
    /// They mean nothing to the library, except for the hints by which the `ecmh` command marks a table or a multiset:
    /// a first line of `csv` or `jsonl`, or one such as `lines multiset`. The command rewrites those items, so such a
    /// sketch can be compared only with one that has the same hint.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] for more than [`MAX_HINT_LEN`](Self::MAX_HINT_LEN) bytes on the walk, or
    /// [`MAX_LONG_HINT_LEN`](Self::MAX_LONG_HINT_LEN) on the trees.
    pub fn set_hint(&mut self, hint: &[u8]) -> Result<(), Error> {
        self.hint = Self::hint_within(hint, Self::hint_room(self.settings().layout))?;
        Ok(())
    }

    /// The walk is written as version 1 of the file, which has less room.
    pub(crate) fn hint_room(layout: Layout) -> usize {
        if layout == Layout::Walk { Self::MAX_HINT_LEN } else { Self::MAX_LONG_HINT_LEN }
    }

    pub(crate) fn checked_hint(hint: &[u8]) -> Result<Vec<u8>, Error> {
        Self::hint_within(hint, Self::MAX_LONG_HINT_LEN)
    }

    fn hint_within(hint: &[u8], most: usize) -> Result<Vec<u8>, Error> {
        if hint.len() > most {
            let message = format!("a hint has at most {most} bytes, not {}", hint.len());
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        Ok(hint.to_vec())
    }

    /// Adds an item that the set lacks. [`insert_all`](Self::insert_all) is several times faster for each.
    pub fn insert(&mut self, item: impl AsRef<[u8]>) {
        self.insert_all([item]);
    }

    /// Takes away an item that the set holds.
    pub fn remove(&mut self, item: impl AsRef<[u8]>) {
        self.remove_all([item]);
    }

    /// Adds distinct items that the set lacks, in constant memory.
    pub fn insert_all(&mut self, items: impl IntoIterator<Item: AsRef<[u8]>>) {
        self.load(items.into_iter(), Sign::Plus);
    }

    /// Takes away distinct items that the set holds.
    pub fn remove_all(&mut self, items: impl IntoIterator<Item: AsRef<[u8]>>) {
        self.load(items.into_iter(), Sign::Minus);
    }

    fn load(&mut self, items: impl Iterator<Item: AsRef<[u8]>>, sign: Sign) {
        let mut loader = Loader::new(&mut self.cells, sign, items.size_hint().0);
        items.for_each(|item| loader.push(&mut self.cells, item.as_ref()));
        loader.finish(&mut self.cells);
    }

    /// Keeps only the first cells, at least one. The result is the shorter sketch of the same set.
    pub fn truncate(&mut self, cells: usize) {
        self.cells.truncate(cells.max(1));
    }

    /// Adds the items of a disjoint set. The result is as long as the shorter sketch.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Mismatch`] if the namespaces or settings differ.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        self.cells.scheme().require_same(other.cells.scheme())?;
        self.limits = self.limits.and(&other.limits);
        self.truncate(other.cells());
        self.cells.merge(&other.cells, Sign::Plus);
        Ok(())
    }

    /// Says whether a sketch of this length could be decoded within the limits, if it held an item of `width` bytes.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Limit`] if it could not.
    pub fn admit(&self, width: usize, limits: &Limits) -> Result<(), Error> {
        limits.admit(self.cells.scheme(), self.cells() as u64, 0, width)
    }

    /// The items that only this set holds, on the left, and those that only the other holds, on the right. Sketches of
    /// different lengths are used at the shorter. If either was read from bytes, decoding keeps to the [`Limits`] that
    /// it was read under.
    ///
    /// # Errors
    ///
    /// - [`ErrorKind::NeedMoreCells`] if the sets differ too much. The message suggests a number.
    /// - [`ErrorKind::Mismatch`] if the namespaces or settings differ, or the [hints](Self::set_hint) show that the
    ///   items are of different forms.
    /// - [`ErrorKind::Corrupt`] if the cells are not those of two sets.
    /// - [`ErrorKind::Limit`] past those limits.
    pub fn diff(&self, other: &Self) -> Result<Difference, Error> {
        self.cells.scheme().require_same(other.cells.scheme())?;
        if self.hint != other.hint {
            require_plain_items(&self.hint).and(require_plain_items(&other.hint))?;
        }
        let (scheme, limits) = (self.cells.scheme(), self.limits.and(&other.limits));
        let (len, width) = (self.cells().min(other.cells()), self.cells.width().max(other.cells.width()));
        limits.admit(scheme, len as u64, 0, width)?;
        let mut cells = self.cells.slice(0..len);
        cells.merge(&other.cells, Sign::Minus);
        let mut peeler = Peeler::new(scheme, &limits);
        peeler.push(cells)?;
        peeler.finish()
    }

    /// The items that only this sketch's set holds, on the left, and those that only the given items have, on the
    /// right. Duplicates count once, and the result is checked against the items.
    ///
    /// It keeps a hash of each item, and the items that are too long for a cell, so that those on the right come with
    /// their text.
    ///
    /// # Errors
    ///
    /// As for [`diff`](Self::diff) with a sketch that has no hint.
    pub fn diff_items(&self, items: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Difference, Error> {
        require_plain_items(&self.hint)?;
        let (scheme, mut items) = (self.cells.scheme(), items.into_iter().peekable());
        let (mut batch, mut seen, mut long) = (Batch::new(scheme), Seen::new(scheme), Vec::new());
        let mut cells = Cells::new(scheme, self.cells.range());
        let mut loader = Loader::new(&mut cells, Sign::Minus, items.size_hint().0);
        while items.peek().is_some() {
            for item in items.by_ref().take(Batch::STEP) {
                batch.push(item.as_ref());
                long.extend((item.as_ref().len() > scheme.settings().inline).then_some(item));
            }
            self.limits.admit(scheme, self.cells() as u64, 0, batch.width())?;
            batch.hash_new(scheme, &mut |hashes| seen.sift(hashes));
            loader.push_batch(&mut cells, &mut batch);
        }
        loader.finish(&mut cells);
        cells.merge(&self.cells, Sign::Plus);

        let mut peeler = Peeler::new(scheme, &self.limits);
        peeler.push(cells)?;
        let mut difference = peeler.finish()?;
        peeler.audit(Side::Right, |hash| seen.position(hash).is_some())?;
        if matches!(difference.right().last(), Some(Entry::Sha256(_))) {
            let mut audit = difference.audit(Side::Right, false);
            long.iter().for_each(|item| audit.see(item));
            audit.resolve();
        }
        Ok(difference)
    }
}

impl fmt::Debug for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sketch")
            .field("namespace", self.namespace())
            .field("settings", self.settings())
            .field("cells", &self.cells())
            .field("items", &self.items())
            .finish()
    }
}
