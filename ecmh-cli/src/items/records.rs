//! The items in a block of whole records.

use std::mem;

use super::{Format, table};
use crate::failure::{Failure, Result, Status};

#[derive(Default)]
pub struct Block {
    pub bytes: Vec<u8>,
    pub lines_before: u64,
    /// That of a table.
    pub delimiter: Option<u8>,
}

impl Block {
    /// Items that are not written as they are go into `decoded`.
    pub fn items<'a>(&'a self, format: Format, decoded: &'a mut Vec<u8>) -> Result<Vec<&'a [u8]>> {
        Ok(match format {
            Format::Raw(width) => self.fixed_records(width as usize)?,
            Format::Hex => self.hex_records(decoded)?,
            Format::Csv => table::rows(&self.bytes, self.delimiter.expect("a table has a delimiter"), decoded),
            Format::Nul => self.records(0).collect(),
            Format::Lines => {
                let lines = self.records(b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
                lines.filter(|line| !line.is_empty()).collect()
            }
        })
    }

    /// The last record needs no terminator.
    fn records(&self, terminator: u8) -> impl Iterator<Item = &[u8]> {
        let unterminated = self.bytes.last().is_some_and(|&last| last != terminator).then_some(self.bytes.len());
        let mut start = 0;
        let ends = memchr::memchr_iter(terminator, &self.bytes).chain(unterminated);
        ends.map(move |end| &self.bytes[mem::replace(&mut start, end + 1)..end])
    }

    fn fixed_records(&self, width: usize) -> Result<Vec<&[u8]>> {
        match self.bytes.len() % width {
            0 => Ok(self.bytes.chunks_exact(width).collect()),
            partial => Err(Status::Usage.because(format!(
                "the last record has {partial} of {width} bytes; check --width, and that the file is whole"
            ))),
        }
    }

    fn hex_records<'a>(&self, decoded: &'a mut Vec<u8>) -> Result<Vec<&'a [u8]>> {
        decoded.resize(self.bytes.len() / 2, 0);
        let (mut spare, mut items) = (&mut decoded[..], Vec::new());
        for (number, line) in (self.lines_before + 1..).zip(self.records(b'\n')) {
            let line = line.trim_ascii();
            let digits = match line {
                [] => continue,
                [b'0', b'x' | b'X', digits @ ..] if !digits.is_empty() => digits,
                digits => digits,
            };
            let item = spare.split_off_mut(..digits.len() / 2).expect("two digits make one byte");
            const_hex::decode_to_slice(digits, item).map_err(|_| not_hex(number, line, digits))?;
            items.push(&*item);
        }
        Ok(items)
    }
}

fn not_hex(number: u64, line: &[u8], digits: &[u8]) -> Failure {
    let cause = match digits.iter().find(|digit| !digit.is_ascii_hexdigit()) {
        Some(stray) => format!("'{}' is not a hex digit", stray.escape_ascii()),
        None => format!("it has an odd number of digits ({})", digits.len()),
    };
    let (shown, more) =
        line.split_at_checked(80).filter(|(_, rest)| !rest.is_empty()).map_or((line, ""), |(start, _)| (start, "..."));
    Status::Usage.because(format!(
        "line {number} (\"{}{more}\") is not an ID in hex: {cause}; correct it, or use --format lines",
        shown.escape_ascii()
    ))
}
