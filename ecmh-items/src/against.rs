//! Comparing items at hand with a sketch.

use std::{collections::HashSet, sync::Mutex};

use ecmh::{Difference, Entry, Limits, Namespace, Settings, Side, Sketch};

use crate::{
    About, Counts, Format, Items, Result,
    read::{LoneCr, abridged},
    reading::Rules,
    sets::Texts,
};

/// With rows of 60 bytes, a sketch of this density decodes if one row in a hundred has changed.
const BYTES_PER_CELL: u64 = 1 << 12;

/// A difference, and what was learnt on the way to it.
pub struct Found {
    /// What only one of the sets holds.
    pub difference: Difference,
    /// Of the items that were read.
    pub counts: Counts,
    /// The long items that were at hand, of which the difference has only hashes.
    pub(crate) texts: Texts,
}

impl Found {
    /// A difference that a session or two sketches gave.
    pub fn new(difference: Difference, counts: Counts) -> Self {
        Self { difference, counts, texts: Texts::new() }
    }
}

impl Items {
    /// The difference between these items, on the given side, and a sketch's. A stream is kept in a temporary file.
    pub fn diff(&mut self, side: Side, other: &Sketch, limits: &Limits) -> Result<Found> {
        self.input.keep(true);
        let rules = Rules { inline: other.settings().inline, ..self.rules };
        let mut local = Local { items: self, side, other, limits };
        let (mut counts, met_lone_cr, mut difference) = local.compare(rules)?;
        // A sketch may hold lines with a CR inside. If it shares one with the file, the file is to be read as it was.
        if met_lone_cr && rules.format == Format::Lines && !difference.as_ref().is_ok_and(Difference::is_empty) {
            let rules = Rules { lone_cr: LoneCr::Counts, ..rules };
            if let Ok((whole_counts, _, Ok(whole))) = local.compare(rules)
                && local.shares_cr(&whole, rules)?
            {
                (counts, difference) = (whole_counts, Ok(whole));
            }
        }
        // A false promise can cause any failure, so before the sketch is blamed, the promise is checked.
        if difference.is_err() && rules.assume_unique {
            self.require_unique()?;
        }
        let mut found = Found::new(difference?, counts);
        self.fill_in(&mut found, side)?;
        Ok(found)
    }

    /// The difference of two large files, if it is small. Sketching them takes half the time of making live sets, and
    /// holds no items. Whatever this returns, both can be read again.
    pub fn diff_if_alike(
        &mut self,
        right: &mut Self,
        namespace: &Namespace,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Option<Found>> {
        let Some((own, other)) = self.input.len.zip(right.input.len) else { return Ok(None) };
        let cells = (own.saturating_add(other) / BYTES_PER_CELL).min(1 << 17) as usize;
        if cells < 1 << 10 || own.abs_diff(other) > own / 16 {
            return Ok(None);
        }
        let (empty, rules) = (Sketch::with_settings(namespace, settings, cells)?, self.rules.checking_repeats());
        if empty.admit(settings.inline, limits).is_err() {
            return Ok(None);
        }
        let ((a, in_a, _), (b, in_b, _)) = (self.fill(empty.clone(), rules, None)?, right.fill(empty, rules, None)?);
        let Ok(difference) = a.diff(&b) else { return Ok(None) };
        let mut found = Found::new(difference, in_a + in_b);
        for (items, counts, side) in [(self, in_a, Side::Left), (right, in_b, Side::Right)] {
            items.check_promise(counts);
            items.fill_in(&mut found, side)?;
        }
        Ok(Some(found))
    }

    /// Finds the text of those long items of the difference that are on this side.
    fn fill_in(&mut self, found: &mut Found, side: Side) -> Result<()> {
        let hash = |entry: &Entry| match entry {
            Entry::Sha256(hash) => Some(*hash),
            Entry::Item(_) if self.hint.columns.key.is_empty() => None,
            Entry::Item(item) => abridged::split(item).map(|(_, hash)| *hash),
        };
        let hashes = HashSet::from_iter(own(&found.difference, side).iter().filter_map(hash));
        if !hashes.is_empty() {
            found.texts.extend(self.find(&hashes)?);
        }
        Ok(())
    }
}

fn own(difference: &Difference, side: Side) -> &[Entry] {
    if side == Side::Left { difference.left() } else { difference.right() }
}

/// Items, and the sketch that they are compared with.
struct Local<'a> {
    items: &'a mut Items,
    side: Side,
    other: &'a Sketch,
    limits: &'a Limits,
}

impl Local<'_> {
    /// One pass sketches the file. A second checks the difference against it, and finds the text of its long items.
    fn compare(&mut self, rules: Rules) -> Result<(Counts, bool, Result<Difference>)> {
        let other = self.other;
        let empty = Sketch::with_settings(other.namespace(), other.settings(), other.cells())?;
        let (mut own, counts, met_lone_cr) = self.items.fill(empty, rules, Some((self.limits, other)))?;
        // Hints that match can differ in their bytes, and `diff` needs those of tables equal.
        own.set_hint(other.hint())?;
        let progress = (rules.progress)("decoding".into(), None);
        let difference = if self.side == Side::Left { own.diff(other) } else { other.diff(&own) };
        drop((own, progress));
        Ok((counts, met_lone_cr, difference.map_err(Into::into).and_then(|found| self.audit(found, rules))))
    }

    fn audit(&mut self, mut difference: Difference, mut rules: Rules) -> Result<Difference> {
        if !difference.is_empty() {
            let audit = Mutex::new(difference.audit(self.side, rules.assume_unique));
            let see = |(): &mut (), items: &[&[u8]]| {
                let mut audit = audit.lock().expect("no thread panics");
                items.iter().for_each(|item| audit.see(item));
                Ok(())
            };
            // The first pass has checked any keys.
            rules.assume_unique |= self.items.hint.has_key();
            self.items.fold(rules, || (), see)?;
            audit.into_inner().expect("no thread panics").finish().about(&self.items)?;
        }
        Ok(difference)
    }

    /// Whether the file has a line with a CR in it that the sketch has too.
    fn shares_cr(&mut self, difference: &Difference, rules: Rules) -> Result<bool> {
        let own = own(difference, self.side);
        let is_shared = |item: &&[u8]| item.contains(&b'\r') && own.binary_search(&Entry::Item(item.to_vec())).is_err();
        let search = |found: &mut bool, items: &[&[u8]]| {
            *found = *found || items.iter().any(is_shared);
            Ok(())
        };
        Ok(self.items.fold(rules, || false, search)?.0.contains(&true))
    }
}
