//! Telling a table's delimiter from its first rows.

use csv::ByteRecord;
use memchr::memrchr;

use super::{Quotes, is_blank, reader};
use crate::items::BLOCK;

/// How well a delimiter explains a file's first rows. A better fit is greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub shape: Shape,
    /// Whether no quote is at fault.
    pub is_sound: bool,
    has_quoted_fields: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    #[default]
    None,
    /// After some rows of one field, such as a title, two or more have equally many.
    EvenAfterTitle,
    /// The first row has this many fields, and some other row does not.
    Ragged(usize),
    /// All rows have equally many fields, and more than one.
    Even,
}

/// The usual delimiters, the best first. Of equals a tab is first, as it is the least likely in text.
pub fn fits(start: &[u8]) -> [(Fit, u8); 3] {
    let mut fits = [b'\t', b',', b';'].map(|delimiter| (fit(start, delimiter), delimiter));
    fits.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
    fits
}

fn fit(start: &[u8], delimiter: u8) -> Fit {
    if !start.contains(&delimiter) {
        return Fit::default();
    }
    let (mut reader, mut row, mut widths) = (reader(start, delimiter), ByteRecord::new(), Vec::new());
    while widths.len() < 200 && reader.read_byte_record(&mut row).unwrap_or(false) {
        // The last row of a block may be cut short.
        let is_cut = start.len() > BLOCK / 2 && reader.position().byte() > start.len() as u64;
        widths.extend((!is_blank(&row) && (!is_cut || widths.is_empty())).then_some(row.len()));
    }
    let body = &widths[widths.iter().take_while(|&&width| width == 1).count()..];
    let shape = match (body.len() == widths.len(), body.iter().all(|&width| width == body[0])) {
        _ if body.is_empty() => Shape::None,
        (true, true) => Shape::Even,
        (true, false) => Shape::Ragged(body[0]),
        (false, true) if body.len() > 1 => Shape::EvenAfterTitle,
        (false, _) => Shape::None,
    };
    let quotes = Quotes::scan(&start[..memrchr(b'\n', start).unwrap_or(start.len())], delimiter);
    Fit { shape, is_sound: quotes.fault.is_none(), has_quoted_fields: quotes.fields > 0 }
}
