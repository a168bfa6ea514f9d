//! A difference, as rows that only one side has and rows that have changed.

use std::collections::BTreeMap;

use ecmh::Side;

use super::{
    Json, Shape,
    lines::{HINT, Line},
    quote_item, word,
};
use crate::{
    Format, Found, Hint, Name, Result, Status,
    read::{abridged, copies},
    tree::{self, Node},
};

/// A difference, ready to be printed. Each form is made whole or not at all.
pub struct Comparison<'a> {
    shape: Shape,
    /// The format in which each set was read, by its own account.
    sources: [Option<Format>; 2],
    /// Sorted, and without the numbers of copies.
    only: [Vec<Entry<'a>>; 2],
    changed: Vec<[Entry<'a>; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry<'a> {
    key: Option<&'a [u8]>,
    body: Body<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Body<'a> {
    Item(&'a [u8]),
    /// That of a long item whose text is not at hand.
    Sha256(&'a [u8; 32]),
}

/// A column, and the value that each side has there.
type Change = (Name, [Option<Json>; 2]);

impl<'a> Comparison<'a> {
    /// Checks the items, and pairs those that have one key. The hints are those of the left set and the right.
    pub fn new(found: &'a Found, sources: [&Hint; 2], shape: Shape) -> Result<Self> {
        let (is_multiset, mut only) = (sources.iter().any(|source| source.is_multiset), [Vec::new(), Vec::new()]);
        for (side, entries) in only.iter_mut().zip([found.difference.left(), found.difference.right()]) {
            for entry in entries {
                side.push(Entry::new(entry, found, &shape, is_multiset)?);
            }
            side.sort_unstable();
        }
        let mut comparison = Self { shape, sources: sources.map(|source| source.format), only, changed: Vec::new() };
        if comparison.shape.hint.has_key() {
            comparison.pair()?;
        } else if is_multiset {
            comparison.require_copies_apart()?;
        }
        Ok(comparison)
    }

    /// Copies are numbered from 1 on both sides, so only the side with more can have any of its own.
    fn require_copies_apart(&self) -> Result<()> {
        let [left, right] = &self.only;
        let shared = left.iter().find(|entry| right.binary_search(entry).is_ok());
        let Some(&Entry { body: Body::Item(item), .. }) = shared else { return Ok(()) };
        Err(Status::Corrupt.because(format!(
            "one side counts a copy of {} twice; merge only shards that share no item, and do not use --assume-unique \
             where items repeat",
            quote_item(item, self.shape.format)
        )))
    }

    fn pair(&mut self) -> Result<()> {
        for pair in self.only.iter().flat_map(|side| side.windows(2)) {
            if let Some(key) = pair[0].key.filter(|_| pair[0].key == pair[1].key) {
                return Err(Status::Corrupt.because(format!(
                    "one side has two rows with the key {}; merge only shards that share no key, and do not use \
                     --assume-unique where keys repeat",
                    self.shape.label(key)?
                )));
            }
        }
        let all = self.only.clone();
        for (side, only) in self.only.iter_mut().enumerate() {
            let others = &all[1 - side];
            let from = |key: &[u8]| others.get(others.partition_point(|other| other.key < Some(key)));
            only.retain(|entry| {
                let Some(key) = entry.key else { return true };
                if let Some(other) = from(key).filter(|other| other.key == entry.key) {
                    self.changed.extend((side == 0).then_some([*entry, *other]));
                    return false;
                }
                // A directory that is empty here and holds something there is on both sides.
                let Body::Item(item) = entry.body else { return true };
                self.shape.format != Format::Directory || !matches!(tree::split(item), Some((_, Node::Directory))) || {
                    let below = [key, b"/"].concat();
                    !from(&below).and_then(|other| other.key).is_some_and(|path| path.starts_with(&below))
                }
            });
        }
        Ok(())
    }

    /// The columns that differ, if both rows are at hand.
    fn changes(&self, pair: &[Entry; 2]) -> Option<Vec<Change>> {
        let (mut changes, mut places) = (Vec::<Change>::new(), BTreeMap::new());
        for (side, entry) in pair.iter().enumerate() {
            let Body::Item(item) = entry.body else { return None };
            for (name, value) in self.shape.record(item)? {
                let place = *places.entry(name.clone()).or_insert(changes.len());
                changes.extend((place == changes.len()).then_some((name, [None, None])));
                changes[place].1[side] = Some(value);
            }
        }
        changes.retain(|(_, [left, right])| left != right);
        Some(changes)
    }

    fn hashes(&self) -> usize {
        let entries = self.only.iter().flatten().chain(self.changed.iter().flatten());
        entries.filter(|entry| matches!(entry.body, Body::Sha256(_))).count()
    }

    /// Lines marked `<` for the left side, `>` for the right, and `~` for a change.
    pub fn marked(&self, on_terminal: bool) -> Result<Vec<u8>> {
        let (shape, mut lines) = (&self.shape, Vec::new());
        let line = |mark, entry: &Entry<'a>| -> Result<Line> {
            Ok(match entry.body {
                Body::Item(item) => shape.line(mark, item, on_terminal),
                Body::Sha256(&hash) => {
                    let label = entry.key.filter(|_| mark.len() == 1).map(|key| shape.label(key)).transpose()?;
                    Line { mark, hash: Some(hash), text: label.unwrap_or_default().into_bytes().into() }
                }
            })
        };
        for (side, mark) in ["<", ">"].into_iter().enumerate() {
            for entry in &self.only[side] {
                self.require_one_line(side, entry)?;
                lines.push(line(mark, entry)?);
            }
        }
        if shape.has_columns() {
            lines.sort();
        }
        for pair @ [left, right] in &self.changed {
            if shape.format == Format::Directory {
                let [path, other] = [line("~", left)?, line("~", right)?];
                lines.push(path.min(other));
                continue;
            }
            let (mut text, changes) = (shape.label(left.key.expect("it was paired"))?, self.changes(pair));
            for (index, (name, values)) in changes.iter().flatten().enumerate() {
                let [left, right] = values.each_ref().map(|value| value.as_ref().map_or("absent".into(), Json::word));
                text += &format!("{} {} {left} -> {right}", if index == 0 { ':' } else { ',' }, word(name));
            }
            lines.push(Line { mark: "~", hash: None, text: text.into_bytes().into() });
            if changes.is_none() {
                lines.extend([line("~<", left)?, line("~>", right)?]);
            }
        }
        let recipe = shape.recipe().filter(|_| self.hashes() > 0 && !on_terminal);
        let (recipe, mut out) = (recipe.map(|text| Line { mark: HINT, hash: None, text: text.into() }), Vec::new());
        recipe.iter().chain(&lines).for_each(|line| line.write(shape.terminator, &mut out));
        Ok(out)
    }

    fn require_one_line(&self, side: usize, entry: &Entry) -> Result<()> {
        let (format, terminator) = (self.shape.format, self.shape.terminator);
        let Body::Item(item) = entry.body else { return Ok(()) };
        if !matches!(format, Format::Lines | Format::Nul) || !item.contains(&terminator) {
            return Ok(());
        }
        // No honest reader of a format makes an item that holds the format's own terminator.
        let (status, cause) = match self.sources[side] {
            Some(source) if source != format => {
                (Status::Mismatch, format!("its set was read as {source}, not {format}"))
            }
            _ => (Status::Corrupt, format!("no file of {format} has such an item")),
        };
        Err(status.because(format!(
            "a received item, {}, holds the output's terminator ('{}') and would print as two: {cause}; use --json to \
             see it",
            quote_item(item, format),
            terminator.escape_ascii(),
        )))
    }

    /// All that one side has and the other lacks, its form of each changed row included, as a file of its own.
    pub fn bare(&self, side: Side, on_terminal: bool) -> Result<Vec<u8>> {
        let (shape, side, mut texts) = (&self.shape, usize::from(side == Side::Right), Vec::new());
        for entry in self.only[side].iter().chain(self.changed.iter().map(|pair| &pair[side])) {
            self.require_one_line(side, entry)?;
            let Body::Item(item) = entry.body else {
                return Err(Status::Usage.because(
                    "that side has long items, of which its sketch holds only hashes; drop --left or --right and pipe \
                     the output to `ecmh resolve`, or use `ecmh sync`, or a sketch with a greater --inline",
                ));
            };
            let text = shape.text(item);
            if shape.format == Format::Csv {
                shape.check(item)?;
            } else if shape.format == Format::Directory && !on_terminal && text.contains(&shape.terminator) {
                let cause = format!("the name {} has a line break, and would print as two", super::quote(&text));
                return Err(Status::Usage.because(format!("{cause}; add -z")));
            }
            texts.push(text);
        }
        texts.sort();
        let mut out = Vec::new();
        for text in shape.header().filter(|_| !texts.is_empty()).map(Into::into).into_iter().chain(texts) {
            out.extend(&*if on_terminal { shape.inert(&text).into() } else { text });
            out.push(shape.terminator);
        }
        Ok(out)
    }

    /// An object with `left` and `right`, and `changed` if items have keys.
    pub fn json(&self) -> Result<Vec<u8>> {
        let (shape, mut members) = (&self.shape, Vec::new());
        // Each entry is written at once, as its text is far smaller than its tree.
        let raw = |json: Json| Json::Raw(json.to_string());
        for (name, only) in ["left", "right"].into_iter().zip(&self.only) {
            let entries = only.iter().map(|entry| entry.json(shape).map(raw));
            members.push((name.into(), Json::Array(entries.collect::<Result<_>>()?)));
        }
        let mut changed = Vec::new();
        for pair @ [left, right] in &self.changed {
            let values = |(name, values): Change| {
                let sides = ["left", "right"].into_iter().zip(values);
                (name, Json::Object(sides.filter_map(|(side, value)| Some((side.into(), value?))).collect()))
            };
            let columns = self.changes(pair).map(|changes| Json::Object(changes.into_iter().map(values).collect()));
            changed.push(raw(Json::object([
                ("key", Json::Object(shape.key_record(left.key.expect("it was paired"))?)),
                ("columns", columns.unwrap_or(Json::Raw("null".into()))),
                ("left", left.json(shape)?),
                ("right", right.json(shape)?),
            ])));
        }
        members.extend(shape.hint.has_key().then(|| ("changed".into(), Json::Array(changed))));
        members.extend(shape.recipe().filter(|_| self.hashes() > 0).map(|hint| ("hint".into(), Json::Text(hint))));
        Ok(format!("{}\n", Json::Object(members)).into())
    }
}

impl<'a> Entry<'a> {
    fn new(entry: &'a ecmh::Entry, found: &'a Found, shape: &Shape, is_multiset: bool) -> Result<Self> {
        let long = |key, hash| found.texts.get(hash).map(Vec::as_slice).ok_or(Self { key, body: Body::Sha256(hash) });
        let item = match entry {
            ecmh::Entry::Sha256(hash) => long(None, hash),
            ecmh::Entry::Item(item) if is_multiset => Ok(copies::split(item).0),
            ecmh::Entry::Item(item) => match abridged::split(item).filter(|_| !shape.hint.columns.key.is_empty()) {
                Some((key, hash)) => long(Some(key), hash),
                None => Ok(&item[..]),
            },
        };
        let item = match item {
            Ok(item) => item,
            Err(hashed) => return Ok(hashed),
        };
        let key = shape.has_columns().then(|| shape.check(item)).transpose()?;
        Ok(Self { key: key.filter(|_| shape.hint.has_key()), body: Body::Item(item) })
    }

    fn json(&self, shape: &Shape) -> Result<Json> {
        Ok(match (self.body, self.key) {
            (Body::Item(item), _) => shape.entry(item)?,
            (Body::Sha256(hash), None) => Json::object([("sha256", Json::hex(hash))]),
            (Body::Sha256(hash), Some(key)) => {
                Json::object([("key", Json::Object(shape.key_record(key)?)), ("sha256", Json::hex(hash))])
            }
        })
    }
}
