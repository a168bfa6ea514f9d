//! Printing a difference, and the figures of `--stats`.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use ecmh::{Difference, Entry, backend::Backend};
use serde::{Serialize, Serializer};

use crate::{
    args,
    failure::{Result, Status, note},
    items::{Format, Hint, copies},
    json,
    output::print,
    sets::Counts,
};

/// What only one of the sets has.
struct Side<'a> {
    /// Sorted, and without the numbers of copies.
    items: Vec<&'a [u8]>,
    /// Those of long items whose text is not at hand.
    hashes: Vec<&'a [u8; 32]>,
    /// The format in which that set was read, by its own account.
    source: Option<Format>,
    /// The format in which it is printed.
    format: Format,
}

impl<'a> Side<'a> {
    fn new(entries: &'a [Entry], source: Hint, format: Format, is_multiset: bool) -> Self {
        let (mut items, mut hashes) = (Vec::new(), Vec::new());
        for entry in entries {
            match entry {
                Entry::Item(item) => items.push(if is_multiset { copies::split(item).0 } else { item }),
                Entry::Sha256(hash) => hashes.push(hash),
            }
        }
        items.sort();
        Self { items, hashes, source: source.format, format }
    }
}

/// Prints all of the difference or, if any of it cannot be printed, none.
pub fn difference(
    difference: &Difference,
    sources: [Hint; 2],
    format: Format,
    flags: &args::Report,
) -> Result<ExitCode> {
    let is_multiset = sources.iter().any(|source| source.is_multiset);
    let left = Side::new(difference.left(), sources[0], format, is_multiset);
    let right = Side::new(difference.right(), sources[1], format, is_multiset);
    // Copies are numbered from 1 on both sides, so only the side with more can have any of its own.
    if is_multiset && let Some(item) = left.items.iter().find(|item| right.items.binary_search(item).is_ok()) {
        return Err(Status::Corrupt.because(format!(
            "one side counts a copy of {} twice; merge only shards that share no item, and do not use --assume-unique \
             where items repeat",
            quote(item, format)
        )));
    }
    if flags.json {
        print(|out| json::write_object(out, [("left", &left), ("right", &right)]))?;
    } else {
        [&left, &right].into_iter().try_for_each(require_printable)?;
        let on_terminal = io::stdout().is_terminal();
        print(|out| {
            write_lines(out, '<', &left, on_terminal).and_then(|()| write_lines(out, '>', &right, on_terminal))
        })?;
    }
    Ok(ExitCode::from(u8::from(flags.exit_code && !difference.is_empty())))
}

fn require_printable(side: &Side) -> Result<()> {
    let (format, terminator) = (side.format, side.format.terminator());
    let forged = side.items.iter().find(|item| item.contains(&terminator));
    let Some(item) = forged.filter(|_| matches!(format, Format::Lines | Format::Nul)) else { return Ok(()) };
    // No honest reader of a format makes an item that holds the format's own terminator.
    let (status, cause) = match side.source {
        Some(source) if source != format => (Status::Mismatch, format!("its set was read as {source}, not {format}")),
        _ => (Status::Corrupt, format!("no file of {format} has such an item")),
    };
    Err(status.because(format!(
        "a received item, {}, holds the output's terminator ('{}') and would print as two: {cause}; use --json to see it",
        quote(item, format),
        terminator.escape_ascii(),
    )))
}

fn write_lines(out: &mut dyn Write, mark: char, side: &Side, on_terminal: bool) -> io::Result<()> {
    let terminator = side.format.terminator();
    let mut line = |mark: std::fmt::Arguments, bytes: &[u8]| {
        out.write_fmt(mark).and_then(|()| out.write_all(bytes)).and_then(|()| out.write_all(&[terminator]))
    };
    for &item in &side.items {
        if side.format.prints_hex() {
            line(format_args!("{mark} "), const_hex::encode(item).as_bytes())?;
        } else if on_terminal {
            line(format_args!("{mark} "), escape(item).as_bytes())?;
        } else {
            // Each line of a table's row gets the mark, so that no field can pass for a row of the other side.
            item.split(|&byte| byte == terminator).try_for_each(|part| line(format_args!("{mark} "), part))?;
        }
    }
    side.hashes.iter().try_for_each(|hash| line(format_args!("{mark}# "), const_hex::encode(hash).as_bytes()))
}

/// The start of an item, for a message.
pub fn quote(item: &[u8], format: Format) -> String {
    let (start, more) = if item.len() > 200 { (&item[..200], "...") } else { (item, "") };
    if format.prints_hex() { const_hex::encode(start) + more } else { format!("\"{}\"{more}", escape(start)) }
}

/// Text that a terminal shows and does not obey. Different items stay different, as a backslash is doubled.
fn escape(item: &[u8]) -> String {
    let mut text = String::new();
    for chunk in item.utf8_chunks() {
        // Every quote comes out escaped, so the backslash before it is its own.
        text += &chunk.valid().escape_debug().to_string().replace("\\\"", "\"").replace("\\'", "'");
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

impl Serialize for Side<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let items = self.items.iter().map(|item| match str::from_utf8(item) {
            Ok(text) if !self.format.prints_hex() => serde_json::json!({ "text": text }),
            _ => serde_json::json!({ "hex": const_hex::encode(item) }),
        });
        let hashes = self.hashes.iter().map(|hash| serde_json::json!({ "sha256": const_hex::encode(hash) }));
        serializer.collect_seq(items.chain(hashes))
    }
}

pub fn stats(counts: Counts, more: &[(&str, &dyn Display)]) {
    figures(&[&[("items", &counts.items as &dyn Display), ("duplicates", &counts.duplicates)], more].concat());
}

/// Puts figures on standard error, and the back end after them.
pub fn figures(figures: &[(&str, &dyn Display)]) {
    let lines: String = figures.iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
    note!("{lines}backend: {:#}", Backend::cached());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_control_codes() {
        assert_eq!(escape("café \"it's\" हिंदी".as_bytes()), "café \"it's\" हिंदी");
        assert_eq!(escape(b"\x1b[2J\r\x07\xff\xc2\x9b\\\""), r#"\u{1b}[2J\r\u{7}\xff\u{9b}\\""#);
        assert_eq!(escape("a\u{202e}b".as_bytes()), r"a\u{202e}b");
    }
}
