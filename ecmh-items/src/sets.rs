//! From items to the forms that `ecmh` has for a set.

use std::{
    collections::{HashMap, HashSet},
    mem,
    ops::Add,
    sync::{Arc, Mutex},
};

use ecmh::{Digest, Limits, LiveSet, Namespace, Sketch, SketchBuilder};
use sha2::{Digest as _, Sha256};

use crate::{
    Items, Result, Status,
    read::{LoneCr, copies},
    reading::Rules,
    show::quote_item,
    spool::Shelf,
};

/// How many items a thread gathers before it adds them to a live set.
const PART: usize = 1 << 14;

/// Long items, by their SHA-256.
pub type Texts = HashMap<[u8; 32], Vec<u8>>;

/// What reading found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// Those that went into the set.
    pub items: u64,
    /// Those that were in it already.
    pub duplicates: u64,
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { items: self.items + other.items, duplicates: self.duplicates + other.duplicates }
    }
}

impl Items {
    /// Adds them to an empty sketch, and gives it their hint.
    pub fn sketch(mut self, mut empty: Sketch) -> Result<(Sketch, Counts)> {
        empty.set_hint(&self.hint.to_bytes()).map_err(|error| {
            let cause = format!("the names of the columns or the patterns do not fit the sketch ({error})");
            Status::Usage.because(format!("{cause}; use --layout trees, or fewer of them"))
        })?;
        self.fill(empty, self.rules, None).map(|(sketch, counts, _)| (sketch, counts))
    }

    /// Given limits, the sketch stays a size that could be decoded within them. Also says whether a lone CR was met.
    pub(crate) fn fill(
        &mut self,
        empty: Sketch,
        mut rules: Rules,
        limits: Option<(&Limits, &Sketch)>,
    ) -> Result<(Sketch, Counts, bool)> {
        let inline = empty.settings().inline;
        // Each thread has cells of its own. Several run only if all would fit a quarter of the memory, at the greatest
        // width; or without limits, the most cells.
        let mut share = limits.map_or_else(Limits::default, |(limits, _)| *limits);
        (share.cells, share.memory) = (share.cells / rules.threads, share.memory / 4 / rules.threads * 3);
        if empty.admit(if limits.is_some() { inline } else { 0 }, &share).is_err() {
            rules.threads = 1;
        }
        rules.inline = inline;

        let may_repeat = !rules.assume_unique && !rules.is_multiset && !self.hint.has_key();
        let mut builder = if may_repeat { SketchBuilder::new(empty).deduplicate() } else { SketchBuilder::new(empty) };
        let insert = |fork: &mut SketchBuilder, items: &[&[u8]]| {
            if let Some((limits, like)) = limits {
                like.admit(
                    items.iter().map(|item| item.len()).filter(|&len| len <= inline).max().unwrap_or(0),
                    limits,
                )?;
            }
            items.iter().for_each(|item| fork.insert(item));
            Ok(())
        };
        let (forks, pass) = self.fold(rules, || builder.fork(), insert)?;
        forks.into_iter().try_for_each(|fork| builder.join(fork))?;
        let duplicates = builder.duplicates();
        Ok((builder.finish(), Counts { items: pass.items - duplicates, duplicates }, pass.met_lone_cr))
    }

    /// Adds them to an empty live set, which finds duplicates at no extra cost. Long items go to a temporary file.
    pub fn live(mut self, empty: &LiveSet) -> Result<(LiveSet, Counts)> {
        let (empty, rules) = (empty.clone().with_archive(Arc::new(Shelf::default())), self.rules);
        let set = Mutex::new(empty.clone());
        // Hashing and mapping are most of the work, and are done outside the lock.
        let insert = |part: &mut LiveSet, items: &[&[u8]]| {
            part.insert_all(items);
            if rules.threads > 1 && part.len() >= PART {
                set.lock().expect("no thread panics").merge(&mem::replace(part, empty.clone()))?;
            }
            Ok(())
        };
        let (parts, pass) = self.fold(rules.checking_repeats(), || empty.clone(), insert)?;
        let mut set = set.into_inner().expect("no thread panics");
        for part in parts {
            if set.is_empty() { set = part } else { _ = set.merge(&part)? }
        }
        let counts = Counts { items: set.len() as u64, duplicates: pass.items - set.len() as u64 };
        self.check_promise(counts);
        Ok((set, counts))
    }

    /// Warns of duplicates that were promised not to be there, and did no harm.
    pub(crate) fn check_promise(&self, Counts { duplicates, .. }: Counts) {
        if self.rules.assume_unique && duplicates > 0 {
            (self.rules.warn)(format!(
                "--assume-unique is false: {self} has {duplicates} duplicates, which count once"
            ));
        }
    }

    /// Their multiset hash, and their number.
    pub fn digest(mut self, namespace: &Namespace) -> Result<(Digest, u64)> {
        // A digest records nothing of how its file was read, so a CR among LFs must go on meaning what it did.
        let rules = Rules { is_multiset: false, lone_cr: LoneCr::EndsLineWithoutLf, ..self.rules };
        let insert = |part: &mut Digest, items: &[&[u8]]| {
            part.insert_all(items);
            Ok(())
        };
        let mut digest = Digest::new(namespace);
        let (parts, pass) = self.fold(rules, || digest.clone(), insert)?;
        parts.iter().try_for_each(|part| digest.merge(part))?;
        Ok((digest, pass.items))
    }

    /// The items that have these hashes, or whose numbered copies do.
    pub(crate) fn find(&mut self, hashes: &HashSet<[u8; 32]>) -> Result<Texts> {
        let rules = Rules { is_multiset: !self.hint.has_key(), assume_unique: self.hint.has_key(), ..self.rules };
        let search = |texts: &mut Texts, copies: &[&[u8]]| {
            for &copy in copies {
                let item = if rules.is_multiset { copies::split(copy).0 } else { copy };
                for form in [Some(copy), (item.len() < copy.len()).then_some(item)].into_iter().flatten() {
                    let hash: [u8; 32] = Sha256::digest(form).into();
                    texts.extend(hashes.get(&hash).map(|&hash| (hash, item.to_vec())));
                }
            }
            Ok(())
        };
        Ok(self.fold(rules, Texts::new, search)?.0.into_iter().flatten().collect())
    }

    /// Refuses a file in which an item or a key comes twice, and names the least such item.
    pub(crate) fn require_unique(&mut self) -> Result<()> {
        let note_repeats = |(count, least): &mut (u64, Option<Vec<u8>>), items: &[&[u8]]| {
            for (item, _) in items.iter().map(|copy| copies::split(copy)).filter(|&(_, number)| number > 1) {
                *count += 1;
                if least.as_deref().is_none_or(|least| item < least) {
                    *least = Some(item.into());
                }
            }
            Ok(())
        };
        let rules = Rules { is_multiset: true, ..self.rules.checking_repeats() };
        let (states, _) = self.fold(rules, Default::default, note_repeats)?;
        let Some(item) = states.iter().flat_map(|(_, least)| least).min() else { return Ok(()) };
        Err(Status::Usage.because(format!(
            "--assume-unique is false: {self} has {} duplicates, such as {}; run without it",
            states.iter().map(|(count, _)| count).sum::<u64>(),
            quote_item(item, rules.format)
        )))
    }
}
