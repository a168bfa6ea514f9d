//! Printing a difference, and the figures of `--stats`.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use ecmh::{Difference, Entry, backend::Backend};
use serde_json::json;

use crate::{
    args,
    failure::{Result, Status, note},
    format::Format,
    output::print,
    sets::Counts,
};

/// What only one of the sets has.
struct Side<'a> {
    entries: &'a [Entry],
    /// The format in which that set was read, by its own account.
    format: Option<Format>,
}

/// Prints all of the difference or, if any of it cannot be printed, none.
pub fn difference(
    difference: &Difference,
    sources: [Option<Format>; 2],
    format: Format,
    flags: &args::Report,
) -> Result<ExitCode> {
    let sides = [
        Side { entries: difference.left(), format: sources[0] },
        Side { entries: difference.right(), format: sources[1] },
    ];
    if flags.json {
        print(|out| write_json(out, &sides, format))?;
    } else {
        sides.iter().try_for_each(|side| require_printable(side, format))?;
        print(|out| write_lines(out, &sides, format, io::stdout().is_terminal()))?;
    }
    Ok(ExitCode::from(u8::from(flags.exit_code && !difference.is_empty())))
}

fn require_printable(side: &Side, format: Format) -> Result<()> {
    let forges = |entry: &&Entry| matches!(entry, Entry::Item(item) if item.contains(&format.terminator()));
    let Some(Entry::Item(item)) = side.entries.iter().find(forges).filter(|_| !format.prints_hex()) else {
        return Ok(());
    };
    // No honest reader of a format makes an item that holds the format's own terminator.
    let (status, cause) = match side.format {
        Some(source) if source != format => (Status::Mismatch, format!("its set was read as {source}, not {format}")),
        _ => (Status::Corrupt, format!("no file of {format} has such an item")),
    };
    Err(status.because(format!(
        "a received item, starting \"{}\", holds the output's terminator ('{}') and would print as two: {cause}; \
         use --json to see it",
        item[..item.len().min(40)].escape_ascii(),
        format.terminator().escape_ascii(),
    )))
}

fn write_lines(out: &mut dyn Write, sides: &[Side; 2], format: Format, on_terminal: bool) -> io::Result<()> {
    for (mark, side) in ['<', '>'].into_iter().zip(sides) {
        for entry in side.entries {
            match entry {
                Entry::Sha256(id) => write!(out, "{mark}# {}", const_hex::encode(id))?,
                Entry::Item(item) if format.prints_hex() => write!(out, "{mark} {}", const_hex::encode(item))?,
                Entry::Item(item) if on_terminal => write!(out, "{mark} {}", escape(item))?,
                Entry::Item(item) => write!(out, "{mark} ").and_then(|()| out.write_all(item))?,
            }
            out.write_all(&[format.terminator()])?;
        }
    }
    Ok(())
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

fn write_json(out: &mut dyn Write, sides: &[Side; 2], format: Format) -> io::Result<()> {
    for (opening, side) in ["{\"left\":[", "],\"right\":["].into_iter().zip(sides) {
        out.write_all(opening.as_bytes())?;
        for (index, entry) in side.entries.iter().enumerate() {
            let entry = match entry {
                Entry::Sha256(id) => json!({ "sha256": const_hex::encode(id) }),
                Entry::Item(item) => match str::from_utf8(item) {
                    Ok(text) if !format.prints_hex() => json!({ "text": text }),
                    _ => json!({ "hex": const_hex::encode(item) }),
                },
            };
            write!(out, "{}{}", if index == 0 { "" } else { "," }, inert(&entry))?;
        }
    }
    writeln!(out, "]}}")
}

/// JSON with no control codes. The format itself escapes only those below the space, and a terminal obeys more.
pub fn inert(value: &serde_json::Value) -> String {
    let mut text = String::new();
    for character in value.to_string().chars() {
        match character.is_control() {
            true => text += &format!("\\u{:04x}", u32::from(character)),
            false => text.push(character),
        }
    }
    text
}

pub fn stats(counts: Counts, more: &[(&str, &dyn Display)]) {
    figures(&[&[("items", &counts.items as &dyn Display), ("duplicates", &counts.duplicates)], more].concat());
}

/// Puts figures on standard error, and the back end after them.
pub fn figures(figures: &[(&str, &dyn Display)]) {
    let lines: String = figures.iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
    note!("{lines}backend: {}", Backend::cached());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_control_codes() {
        assert_eq!(escape("café \"it's\" हिंदी".as_bytes()), "café \"it's\" हिंदी");
        assert_eq!(escape(b"\x1b[2J\r\x07\xff\xc2\x9b\\\""), r#"\u{1b}[2J\r\u{7}\xff\u{9b}\\""#);
        assert_eq!(escape("a\u{202e}b".as_bytes()), r"a\u{202e}b");
        assert_eq!(inert(&json!("\u{1b}\u{7f}\u{9b}é")), r#""\u001b\u007f\u009bé""#);
    }
}
