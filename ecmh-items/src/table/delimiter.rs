//! Telling a table's delimiter from its first rows.

use std::cmp::Reverse;

use memchr::memrchr;

use super::{Quotes, Splitter};
use crate::read::BLOCK;

/// How well a delimiter explains a file's first rows. A better fit is greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Whether it makes a line break part of a field, with no quote at fault. Any other would tear that row apart.
    joins_lines: bool,
    is_even: bool,
    /// How many fields are quoted, if no quote is at fault.
    quoted: usize,
    shape: Shape,
    is_sound: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    #[default]
    None,
    /// Between rows of one field, such as a title and a footer, two or more have equally many.
    EvenAfterTitle,
    /// The first row has this many fields, and some other row does not.
    Ragged(usize),
    /// All rows have equally many fields, and more than one.
    Even,
}

/// The likeliest delimiter, and another if that is about as likely.
pub fn guess(start: &[u8], is_named_tsv: bool) -> (u8, Option<u8>) {
    // Of equals a tab is first, as it is the least likely in text.
    let mut fits = [b'\t', b',', b';', b'|'].map(|delimiter| (fit(start, delimiter), delimiter));
    let [_, (comma, _), ..] = fits;
    fits.sort_by_key(|&(fit, _)| Reverse(fit));
    let [(best, delimiter), (second, other), ..] = fits;
    let is_plain = best.is_even || best.quoted > 0;
    // A title above a table looks like the header of one column whose values have semicolons in them.
    let below_title = fits.into_iter().find(|(fit, other)| fit.shape == Shape::EvenAfterTitle && b";|".contains(other));
    match below_title {
        _ if is_named_tsv && (start.contains(&b'\t') || !best.is_even) => (b'\t', None),
        _ if best.is_even && best == second && delimiter != b'\t' => (delimiter, Some(other)),
        Some((_, other)) if !is_plain => (b',', Some(other)),
        _ if best.shape == Shape::None && best.quoted <= comma.quoted => (b',', None),
        _ => (delimiter, None),
    }
}

fn fit(start: &[u8], delimiter: u8) -> Fit {
    // A table of one column has no delimiter, and its quotes must not speak for one that is only text.
    if !start.contains(&delimiter) && (delimiter != b',' || !start.contains(&b'"')) {
        return Fit::default();
    }
    let (mut splitter, mut rest, mut widths) = (Splitter::new(delimiter), start, Vec::new());
    while widths.len() < 200 && !rest.is_empty() {
        let row = splitter.next(&mut rest);
        // The last row of a block may be cut short.
        let is_cut = start.len() > BLOCK / 2 && rest.is_empty();
        widths.extend((!row.is_blank() && (!is_cut || widths.is_empty())).then_some(row.len()));
    }
    let body = &widths[widths.iter().take_while(|&&width| width == 1).count()..];
    let has_title = body.len() < widths.len();
    let body = &body[..body.iter().rposition(|&width| width > 1).map_or(0, |last| last + 1)];
    let shape = match (has_title, body.iter().all(|&width| width == body[0])) {
        _ if body.is_empty() => Shape::None,
        (false, true) if body.len() == widths.len() => Shape::Even,
        (false, _) => Shape::Ragged(body[0]),
        (true, true) if body.len() > 1 => Shape::EvenAfterTitle,
        (true, _) => Shape::None,
    };
    let quotes = Quotes::scan(&start[..memrchr(b'\n', start).unwrap_or(start.len())], delimiter);
    let is_sound = quotes.fault.is_none();
    let (joins_lines, quoted) = if is_sound { (quotes.multiline.is_some(), quotes.fields) } else { (false, 0) };
    Fit { joins_lines, is_even: shape == Shape::Even, quoted, shape, is_sound }
}
