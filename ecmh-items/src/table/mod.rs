//! CSV and TSV: which delimiter a file has, where its rows end, and the one way in which a row is an item.

mod delimiter;
mod header;
mod quotes;
mod rows;

use std::path::Path;

use memchr::{memchr, memchr_iter};

use self::{
    delimiter::guess,
    quotes::{Quotes, SPACED},
};
pub use self::{
    header::Header,
    rows::{Row, Splitter, write_row},
};
use crate::{
    Format, Name, Result, Status,
    input::extension,
    read::{BLOCK, Written},
};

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
                "its fields could be parted by '{}' or by '{}'; say which with --delimiter, or for this file alone by \
                 a first line such as sep=;",
                char::from(one),
                char::from(other)
            ))),
        }
    }

    /// The table that a file of lines may be, which starts with these bytes.
    pub fn suspect(path: &Path, start: &[u8]) -> Self {
        let role =
            if Format::of_extension(&extension(path)) == Some(Format::Csv) { Role::Named } else { Role::Unnamed };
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
        let unclosed = quotes.open.filter(|_| is_all || self.role == Role::Unnamed && lines.len() > 4 * BLOCK);
        let fault = quotes.fault.or(unclosed.map(|at| (at, "a quote opens a field and is never closed")));
        let spaced = quotes.fault.filter(|&(_, cause)| cause == SPACED && self.role == Role::Named).map(|(at, _)| at);
        match (&self.role, fault, quotes.multiline.or(spaced)) {
            (Role::Read, Some((at, cause)), _) => Err(Status::Usage.because(format!(
                "line {} is not CSV: {cause}; quote the whole field and double the quotes in it, as an export to CSV \
                 does, or use --format lines",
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

/// Writes the items of a block. Without a header, each is a whole row, with commas and only the quotes that it needs.
pub fn rows(block: &[u8], delimiter: u8, lines_before: u64, header: Option<&Header>, out: &mut Written) -> Result<()> {
    each_row(block, delimiter, lines_before, |line, row| {
        let is_tame = row.is_plain && (delimiter == b',' || memchr(b',', row.text).is_none());
        match header {
            Some(header) => return header.write(line, row, is_tame, out),
            None if is_tame && delimiter == b',' => out.bytes.extend(row.text),
            None => write_row(&mut row.fields(), &mut out.bytes),
        }
        out.end();
        Ok(())
    })
}

/// Visits the rows that are not blank, each with the number of its first line.
fn each_row(
    mut block: &[u8],
    delimiter: u8,
    mut lines: u64,
    mut visit: impl FnMut(u64, &Row) -> Result<()>,
) -> Result<()> {
    let mut splitter = Splitter::new(delimiter);
    while !block.is_empty() {
        let row = splitter.next(&mut block);
        if !row.is_blank() {
            visit(lines + 1, &row)?;
        }
        lines += 1 + if row.is_plain { 0 } else { memchr_iter(b'\n', row.text).count() as u64 };
    }
    Ok(())
}

/// The names in a list such as `id,"city, state"`, which is a row of CSV.
pub fn split_names(mut list: &[u8]) -> Vec<Name> {
    header::names(&Splitter::new(b',').next(&mut list))
}
