//! Streaming items into a sketch.

#[cfg(feature = "std")]
use alloc::sync::Arc;
use core::fmt;

#[cfg(feature = "std")]
use super::item::SharedSeen;
use super::{Cells, Sign, Sketch, encode::Loader};
use crate::Error;

/// Takes items one at a time at the speed of [`Sketch::insert_all`], for a source that lends them, such as a reader.
///
/// Memory does not grow with the number of items, unless duplicates are looked for.
///
/// ```
/// use ecmh::{Beacon, Namespace, Sketch, SketchBuilder};
///
/// let namespace = Namespace::new(Beacon::new([7; 32]))?;
/// let mut builder = SketchBuilder::new(Sketch::new(&namespace, 100)?).deduplicate();
/// let mut helper = builder.fork();
/// std::thread::scope(|scope| {
///     scope.spawn(|| "ash elm".split(' ').for_each(|item| helper.insert(item)));
///     "elm oak".split(' ').for_each(|item| builder.insert(item));
/// });
/// builder.join(helper)?;
/// assert_eq!(builder.duplicates(), 1);
/// assert_eq!(builder.finish().items(), 3);
/// # Ok::<(), ecmh::Error>(())
/// ```
pub struct SketchBuilder {
    sketch: Sketch,
    loader: Loader,
}

impl SketchBuilder {
    /// Goes on from a sketch, which is usually empty.
    pub fn new(mut sketch: Sketch) -> Self {
        Self { loader: Loader::new(&mut sketch.cells, Sign::Plus, 0), sketch }
    }

    /// From now on, skips any item that this builder or a later [fork](Self::fork) has been given.
    ///
    /// Items are told apart by 128 bits of their salted hashes, which takes at most 48 bytes for each. The fixed
    /// families use all 256 bits, and 16 bytes more.
    #[cfg(feature = "std")]
    pub fn deduplicate(mut self) -> Self {
        self.loader.flush(&mut self.sketch.cells);
        self.loader.seen.get_or_insert_with(|| Arc::new(SharedSeen::new(self.sketch.cells.scheme())));
        self
    }

    /// An empty builder for another thread, to be [joined](Self::join) later. The sketch comes out the same however
    /// the items are dealt.
    pub fn fork(&self) -> Self {
        let cells = Cells::new(self.sketch.cells.scheme(), self.sketch.cells.range());
        #[cfg_attr(not(feature = "std"), allow(unused_mut))]
        let mut fork = Self::new(Sketch::around(cells));
        #[cfg(feature = "std")]
        fork.loader.seen.clone_from(&self.loader.seen);
        fork
    }

    /// Adds an item.
    #[inline]
    pub fn insert(&mut self, item: impl AsRef<[u8]>) {
        self.loader.push(&mut self.sketch.cells, item.as_ref());
    }

    /// Adds another builder's items.
    ///
    /// # Errors
    ///
    /// As for [`Sketch::merge`]. Joining a fork cannot fail.
    pub fn join(&mut self, mut other: Self) -> Result<(), Error> {
        self.loader.finish(&mut self.sketch.cells);
        other.loader.finish(&mut other.sketch.cells);
        self.sketch.merge(&other.sketch)?;
        // The cells may have become fewer.
        self.loader.restart(&self.sketch.cells);
        self.loader.duplicates += other.loader.duplicates;
        Ok(())
    }

    /// How many items have been skipped as duplicates, here and in the builders that were joined.
    pub fn duplicates(&mut self) -> u64 {
        self.loader.flush(&mut self.sketch.cells);
        self.loader.duplicates
    }

    /// The sketch.
    pub fn finish(mut self) -> Sketch {
        self.loader.finish(&mut self.sketch.cells);
        self.sketch
    }
}

impl fmt::Debug for SketchBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SketchBuilder").field("cells", &self.sketch.cells()).finish_non_exhaustive()
    }
}
