//! What the bytes of one item mean.

use std::{borrow::Cow, cell::RefCell};

use super::{Json, escape, quote_item, word};
use crate::{
    Failure, Format, Hint, Name, Result, Status, jsonl,
    read::Written,
    table::{Splitter, write_row},
    tree::{self, Node},
};

/// How the items of a set are printed. [`Reading::shape`](crate::Reading::shape) makes one.
pub struct Shape {
    pub(crate) hint: Hint,
    pub(crate) format: Format,
    pub(crate) terminator: u8,
    /// Whether the user has asked for CSV to be compared by place.
    pub(crate) no_header: bool,
    /// For each column of CSV, in the order of the header, its place in an item.
    places: Vec<usize>,
    splitter: RefCell<Splitter>,
}

/// Columns, with their values.
pub type Record = Vec<(Name, Json)>;

impl Shape {
    pub(crate) fn new(hint: &Hint, format: Format, terminator: u8, no_header: bool) -> Self {
        let names = hint.header.as_deref().unwrap_or_default();
        let (mut order, mut places) = (Vec::from_iter(0..names.len()), vec![0; names.len()]);
        order.sort_by_cached_key(|&column| hint.columns.rank(&names[column]));
        order.into_iter().enumerate().for_each(|(place, column)| places[column] = place);
        Self { hint: hint.clone(), format, terminator, no_header, places, splitter: Splitter::new(b',').into() }
    }

    pub(crate) fn has_columns(&self) -> bool {
        self.hint.header.is_some() || matches!(self.format, Format::Jsonl | Format::Directory)
    }

    /// The key at the start of an item, which is empty if items have none. It fails unless some file has this item.
    pub(crate) fn check<'a>(&self, item: &'a [u8]) -> Result<&'a [u8]> {
        let key_len = match self.format {
            Format::Csv => self.check_row(item),
            Format::Jsonl => {
                let mut written = Written::default();
                let made = jsonl::Lines::new(&self.hint.columns).rows(&mut [(1, item)].into_iter(), &mut written);
                (made.is_ok() && written.items() == [item]).then(|| written.keys.first().map_or(0, |key| key.len))
            }
            Format::Directory => tree::split(item).map(|(path, _)| path.len()),
            Format::Lines => (!item.is_empty() && memchr::memchr2(b'\n', b'\r', item).is_none()).then_some(0),
            Format::Nul => (!item.contains(&0)).then_some(0),
            Format::Hex => (!item.is_empty()).then_some(0),
            Format::Raw(width) => (item.len() == width as usize).then_some(0),
        };
        key_len.map(|len| &item[..len]).ok_or_else(|| self.alien(item))
    }

    fn check_row(&self, item: &[u8]) -> Option<usize> {
        let (mut splitter, mut again) = (self.splitter.borrow_mut(), Vec::with_capacity(item.len()));
        let row = splitter.next(&mut { item });
        write_row(&mut row.fields(), &mut again);
        let fits = if self.hint.header.is_some() { row.len() == self.places.len() } else { !row.is_blank() };
        (fits && again == item && !item.contains(&b'\r')).then(|| {
            again.clear();
            write_row(&mut row.fields().take(self.hint.columns.key.len()), &mut again);
            again.len()
        })
    }

    fn alien(&self, item: &[u8]) -> Failure {
        let (item, format) = (quote_item(item, self.format), self.format);
        let cause = format!("a received item, {item}, is none that reading as {format} could give");
        Status::Corrupt.because(format!("{cause}; check what the other side runs"))
    }

    /// The first row of a file of these items, if it has one.
    pub(crate) fn header(&self) -> Option<Vec<u8>> {
        self.hint.header.as_ref().map(|names| row_text(&mut names.iter().map(Vec::as_slice)))
    }

    /// A checked item as a file would have it, or the path of one of a directory.
    pub(crate) fn text<'a>(&self, item: &'a [u8]) -> Cow<'a, [u8]> {
        match self.format {
            Format::Csv if self.hint.header.is_some() => {
                let mut splitter = self.splitter.borrow_mut();
                let row = splitter.next(&mut { item });
                row_text(&mut self.places.iter().map(|&place| row.field(place))).into()
            }
            Format::Hex | Format::Raw(_) => const_hex::encode(item).into_bytes().into(),
            Format::Directory => tree::split(item).expect("it was checked").0.into(),
            _ => item.into(),
        }
    }

    /// The columns of a checked item. JSON that is no object has none.
    pub(crate) fn record(&self, item: &[u8]) -> Option<Record> {
        if self.format != Format::Directory {
            return self.columns(item, usize::MAX);
        }
        let (path, node) = tree::split(item)?;
        let (kind, content) = match node {
            Node::File(hash) => ("file", Some(("sha256", Json::hex(hash)))),
            Node::Link(target) => ("link", Some(("target", Json::Text(target.into())))),
            Node::Directory => ("directory", None),
            Node::Special => ("special", None),
        };
        let columns = [("path", Json::Text(path.into())), ("type", Json::Text(kind.into()))].into_iter().chain(content);
        Some(columns.map(|(name, value)| (name.into(), value)).collect())
    }

    /// The columns of a key.
    pub(crate) fn key_record(&self, key: &[u8]) -> Result<Record> {
        let record = match self.format {
            Format::Directory => Some(vec![("path".into(), Json::Text(key.into()))]),
            Format::Jsonl => self.columns(&[key, b"}"].concat(), usize::MAX),
            _ => self.columns(key, self.hint.columns.key.len()),
        };
        record.ok_or_else(|| self.alien(key))
    }

    /// The members of an object, or the first fields of a row in the order of the header.
    fn columns(&self, text: &[u8], fields: usize) -> Option<Record> {
        let Some(names) = &self.hint.header else {
            let members = jsonl::members(str::from_utf8(text).ok()?).ok()?.into_iter();
            return Some(members.map(|(name, value)| (name.as_bytes().into(), Json::Raw(value.into()))).collect());
        };
        let mut splitter = self.splitter.borrow_mut();
        let row = splitter.next(&mut { text });
        let columns = names.iter().zip(&self.places).filter(|&(_, &place)| place < fields);
        let column = |(name, &place): (&Name, _)| (name.clone(), Json::Text(row.field(place).into()));
        (row.len() == fields.min(names.len())).then(|| columns.map(column).collect())
    }

    /// A key as people read it, such as `id=7 shop="St Ives"`.
    pub(crate) fn label(&self, key: &[u8]) -> Result<String> {
        let columns =
            self.key_record(key)?.into_iter().map(|(name, value)| format!("{}={}", word(&name), value.word()));
        Ok(Vec::from_iter(columns).join(" "))
    }

    /// Text for a terminal.
    pub(crate) fn inert(&self, text: &[u8]) -> Vec<u8> {
        match str::from_utf8(text) {
            Ok(json) if self.format == Format::Jsonl => Json::Raw(json.into()).to_string().into(),
            _ => escape(text).into(),
        }
    }

    /// An item in the JSON of a difference.
    pub(crate) fn entry(&self, item: &[u8]) -> Result<Json> {
        let (name, value) = match self.format {
            _ if self.hint.has_key() => {
                let key = Json::Object(self.key_record(self.check(item)?)?);
                return Ok(Json::object([("key", key), ("row", Json::Object(self.record(item).unwrap_or_default()))]));
            }
            Format::Jsonl => ("row", Json::Raw(String::from_utf8_lossy(item).into())),
            _ if self.has_columns() => ("row", Json::Object(self.record(item).unwrap_or_default())),
            _ if self.format.prints_hex() || str::from_utf8(item).is_err() => ("hex", Json::hex(item)),
            _ => ("text", Json::Text(item.into())),
        };
        Ok(Json::object([(name, value)]))
    }
}

impl Json {
    /// A column's value as people read it.
    pub(super) fn word(&self) -> String {
        if let Self::Text(text) = self { word(text) } else { self.to_string() }
    }
}

/// A row of one empty field needs quotes, or it would be no row.
fn row_text(fields: &mut dyn Iterator<Item = &[u8]>) -> Vec<u8> {
    let mut text = Vec::new();
    write_row(fields, &mut text);
    if text.is_empty() { b"\"\"".into() } else { text }
}
