//! How a set was read, as the hint of a sketch or an offer records it. `docs/formats.md` has its text.

use std::{collections::BTreeSet, fmt::Display};

use crate::{
    Columns, Format, Name, Result, Status,
    columns::folded,
    show::{list, quote},
    table::{Splitter, write_row},
};

/// How a set was read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hint {
    /// Another application's hint names none.
    pub format: Option<Format>,
    /// Whether the copies of an item were numbered, as those of a table without a key are.
    pub is_multiset: bool,
    /// The choice of a table's columns.
    pub columns: Columns,
    /// For CSV that is read by name, the compared columns in the file's order. An empty file has none.
    pub header: Option<Vec<Name>>,
    /// The patterns of what a directory leaves out.
    pub exclude: BTreeSet<Name>,
    /// Where the header is, in a file at hand.
    pub(crate) header_line: Option<u64>,
}

impl Hint {
    /// Reads a hint. Only one that starts with the name of a format can be refused.
    pub fn parse(mut bytes: &[u8]) -> Result<Self> {
        let mut splitter = Splitter::new(b',');
        let first = String::from_utf8_lossy(splitter.next(&mut bytes).field(0)).into_owned();
        let counted = first.strip_suffix(" multiset");
        let Some(format) = Format::parse(counted.unwrap_or(&first)) else { return Ok(Self::default()) };
        let mut hint = Self { format: Some(format), ..Self::default() };
        while !bytes.is_empty() {
            let row = splitter.next(&mut bytes);
            let names = row.fields().skip(1).map(<[u8]>::to_vec);
            match row.field(0) {
                b"key" if format.is_table() => hint.columns.key.extend(names),
                b"columns" if format.is_table() => hint.columns.only.extend(names),
                b"ignore" if format.is_table() => hint.columns.ignore.extend(names),
                b"header" if format == Format::Csv => hint.header = Some(names.collect()),
                b"exclude" if format == Format::Directory => hint.exclude.extend(names),
                other => {
                    let cause = format!("its items were read with {}, which this release lacks", quote(other));
                    return Err(Status::Mismatch.because(format!("{cause}; upgrade ecmh")));
                }
            }
        }
        if hint.header.as_ref().is_some_and(|names| folded(names).len() < names.len()) {
            return Err(Status::Corrupt.because("it names one column twice, as no table may; make it again"));
        }
        hint.is_multiset = if format.is_table() { hint.columns.key.is_empty() } else { counted.is_some() };
        Ok(hint)
    }

    /// Of some hints, the first of those that say most.
    pub fn first<'a>(hints: &[Option<&'a Self>]) -> Option<&'a Self> {
        hints
            .iter()
            .copied()
            .flatten()
            .min_by_key(|hint| (hint.format.is_none(), hint.header.as_ref().is_some_and(Vec::is_empty)))
    }

    /// The hint as a sketch or an offer holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Some(format) = self.format else { return Vec::new() };
        let mut bytes = format!("{format}{}", if self.counts_by_choice() { " multiset" } else { "" }).into_bytes();
        for (label, names) in self.choices() {
            bytes.push(b'\n');
            write_row(&mut [label.as_bytes()].into_iter().chain(names), &mut bytes);
        }
        bytes
    }

    /// The lists of names that it holds, each with its label.
    pub fn choices(&self) -> Vec<(&'static str, Vec<&[u8]>)> {
        let Columns { key, only, ignore } = &self.columns;
        let mut choices = Vec::new();
        for (label, names) in [("key", key), ("columns", only), ("ignore", ignore), ("exclude", &self.exclude)] {
            if !names.is_empty() {
                choices.push((label, names.iter().map(Vec::as_slice).collect()));
            }
        }
        choices.extend(self.header.as_ref().map(|names| ("header", names.iter().map(Vec::as_slice).collect())));
        choices
    }

    /// Whether an item starts with something that no other may have: a key, or a path.
    pub(crate) fn has_key(&self) -> bool {
        !self.columns.key.is_empty() || self.format == Some(Format::Directory)
    }

    fn counts_by_choice(&self) -> bool {
        self.is_multiset && !self.format.is_some_and(Format::is_table)
    }

    /// Refuses two sets that were read in ways that would make the same data differ.
    pub fn require_match(&self, name: &dyn Display, other: &Self, other_name: &dyn Display) -> Result<()> {
        let (Some(format), Some(other_format)) = (self.format, other.format) else { return Ok(()) };
        if !format.matches(other_format) {
            let cause = format!("the formats differ: {name} is read as {format}, and {other_name} as {other_format}");
            return Err(Status::Mismatch.because(format!("{cause}; use the same --format on both sides")));
        }
        let mut lists = vec![("--key", &self.columns.key, &other.columns.key)];
        lists.push(("--exclude", &self.exclude, &other.exclude));
        // Of CSV, the columns that remain are known, and it does not matter how they were chosen.
        if format != Format::Csv {
            lists.push(("--columns", &self.columns.only, &other.columns.only));
            lists.push(("--ignore", &self.columns.ignore, &other.columns.ignore));
        }
        if let Some((flag, own, others)) = lists.into_iter().find(|(_, own, others)| own != others) {
            let (own, others) = (list(&mut own.iter()), list(&mut others.iter()));
            let cause = format!("{flag} is {own} for {name}, and {others} for {other_name}");
            return Err(Status::Mismatch.because(format!("{cause}; give it where the sketch or the server is made")));
        }
        let pairs = [((self, name), (other, other_name)), ((other, other_name), (self, name))];
        for ((one, name), (other, other_name)) in pairs {
            let message = match (&one.header, &other.header) {
                (Some(_), None) => format!(
                    "{name} is read by the names in its header, and {other_name} is not; use --header on both sides"
                ),
                (Some(names), Some(others)) if !others.is_empty() => {
                    let known = folded(others);
                    let Some(lacked) = names.iter().find(|name| !known.contains(&name.to_ascii_lowercase())) else {
                        continue;
                    };
                    let line = other.header_line.map(|line| format!(" on line {line}")).unwrap_or_default();
                    format!(
                        "{name} has a column {}, and {other_name} has none to compare in its header{line}; leave it \
                         out with --ignore where it is, or choose with --columns",
                        quote(lacked)
                    )
                }
                _ if one.is_multiset && !other.is_multiset => format!(
                    "{name} counts repeated items, and {other_name} does not; use --multiset on both sides or on \
                     neither"
                ),
                _ => continue,
            };
            return Err(Status::Mismatch.because(message));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_survives_as_text() {
        for text in [
            &b"lines multiset"[..],
            b"raw 32",
            b"jsonl\nkey,a,b\ncolumns,c",
            b"csv\nheader",
            b"csv\nkey,id\nignore,\"a,\"\"b\n\"\nheader,\xff,,id",
            b"directory\nexclude,*.o,target/",
        ] {
            assert_eq!(Hint::parse(text).unwrap().to_bytes(), text);
        }
    }

    #[test]
    fn a_foreign_hint_says_nothing_and_a_later_one_is_refused() {
        for text in [&b""[..], b"\xff\x00", b"\"", b"raw 0", b"trees\nkey,id"] {
            assert!(Hint::parse(text).unwrap().format.is_none());
        }
        assert_eq!(Hint::parse(b"csv\nheader,a,A").unwrap_err().status, Status::Corrupt);
        for text in [&b"csv\nround,2"[..], b"lines\nkey,id"] {
            assert_eq!(Hint::parse(text).unwrap_err().status, Status::Mismatch);
        }
    }
}
