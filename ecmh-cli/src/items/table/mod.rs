//! CSV and TSV: which delimiter a file has, where its rows end, and the one way in which a row is an item.

mod delimiter;
mod quotes;

use std::{io::Read, mem, path::Path};

use csv::{ByteRecord, ReaderBuilder, WriterBuilder};
use memchr::memchr_iter;

use self::{
    delimiter::guess,
    quotes::{Quotes, SPACED},
};
use crate::{
    failure::{Result, Status},
    input::extension,
};

/// Whether a file's name says that it is a table.
pub fn is_named(path: &Path) -> bool {
    matches!(&*extension(path), "csv" | "tsv")
}

/// Takes off a first line such as `sep=;`, which tells Excel the delimiter, and returns that.
pub fn take_declaration(start: &mut Vec<u8>) -> Option<u8> {
    let [b's', b'e', b'p', b'=', delimiter @ (b',' | b';' | b'\t' | b'|'), b'\n', ..] = start[..] else { return None };
    start.drain(..6);
    Some(delimiter)
}

pub struct Table {
    delimiter: u8,
    role: Role,
}

#[derive(PartialEq)]
enum Role {
    /// The rows are the items.
    Read,
    /// The lines are the items, though the name is that of a table.
    Named,
    /// The lines are the items, and are watched for as long as their quotes are those of a table.
    Unnamed,
}

impl Table {
    /// A table to be read, which starts with these bytes.
    pub fn read(delimiter: Option<u8>, path: &Path, start: &[u8]) -> Result<Self> {
        match delimiter.map_or_else(|| guess(start, extension(path) == "tsv"), |given| (given, None)) {
            (delimiter, None) => Ok(Self { delimiter, role: Role::Read }),
            (one, Some(other)) => Err(Status::Usage.because(format!(
                "its fields could be parted by '{}' or by '{}'; say which with --delimiter",
                char::from(one),
                char::from(other)
            ))),
        }
    }

    /// The table that a file of lines may be, which starts with these bytes.
    pub fn suspect(path: &Path, start: &[u8]) -> Self {
        let role = if is_named(path) { Role::Named } else { Role::Unnamed };
        Self { delimiter: guess(start, extension(path) == "tsv").0, role }
    }

    pub fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// How many bytes of some whole lines are whole rows, or `None` if this has proved to be no table. `is_all` says
    /// that no more lines will come to close a quote.
    pub fn whole_rows(&self, lines: &[u8], lines_before: u64, is_all: bool) -> Result<Option<usize>> {
        let quotes = Quotes::scan(lines, self.delimiter);
        let line = |at: usize| lines_before + 1 + memchr_iter(b'\n', &lines[..at]).count() as u64;
        let unclosed = quotes.open.filter(|_| is_all || self.role == Role::Unnamed && lines.len() > 4 * super::BLOCK);
        let fault = quotes.fault.or(unclosed.map(|at| (at, "a quote opens a field and is never closed")));
        let spaced = quotes.fault.filter(|&(_, cause)| cause == SPACED && self.role == Role::Named).map(|(at, _)| at);
        match (&self.role, fault, quotes.multiline.or(spaced)) {
            (Role::Read, Some((at, cause)), _) => Err(Status::Usage.because(format!(
                "line {} is not CSV: {cause}; quote the whole field and double the quotes in it, or use --format lines",
                line(at)
            ))),
            (Role::Unnamed, Some((at, _)), multiline) if multiline.is_none_or(|field| at < field) => Ok(None),
            (Role::Named | Role::Unnamed, _, Some(at)) => Err(Status::Usage.because(format!(
                "line {} starts a CSV field with a line break in it, and read as lines, different tables could seem \
                 equal; use --format csv on both sides, or --format lines if lines are what you mean",
                line(at)
            ))),
            _ if unclosed.is_some() => Ok(None),
            _ => Ok(Some(quotes.whole)),
        }
    }
}

/// The rows of a block, but for blank ones, each written with commas and with only the quotes that it needs.
pub fn rows<'a>(block: &[u8], delimiter: u8, written: &'a mut Vec<u8>) -> Vec<&'a [u8]> {
    const IN_MEMORY: &str = "memory does not fail, and any bytes have fields";
    written.clear();
    let (mut reader, mut writer) = (reader(block, delimiter), WriterBuilder::new().flexible(true).from_writer(written));
    let (mut row, mut ends) = (ByteRecord::new(), Vec::new());
    while reader.read_byte_record(&mut row).expect(IN_MEMORY) {
        if !is_blank(&row) {
            writer.write_byte_record(&row).and_then(|()| Ok(writer.flush()?)).expect(IN_MEMORY);
            ends.push(writer.get_ref().len());
        }
    }
    let (written, mut start): (&[u8], _) = (writer.into_inner().expect(IN_MEMORY), 0);
    ends.into_iter().map(|end| &written[mem::replace(&mut start, end)..end - 1]).collect()
}

/// The crate drops a BOM from the start of its input. An empty line goes first, so that one in a row is always kept.
fn reader(bytes: &[u8], delimiter: u8) -> csv::Reader<impl Read> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(Read::chain(&b"\n"[..], bytes))
}

fn is_blank(row: &ByteRecord) -> bool {
    row.as_slice().trim_ascii().is_empty()
}
