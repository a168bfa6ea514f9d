//! JSON that a terminal shows and does not obey.

use std::io::{self, Write};

use serde::Serializer as _;
use serde_json::{Serializer, ser::Formatter};

/// Writes one object on a line, with its members in the order given.
pub fn write_object<'a>(
    out: &mut dyn Write,
    members: impl IntoIterator<Item = (&'a str, impl serde::Serialize)>,
) -> io::Result<()> {
    Serializer::with_formatter(&mut *out, Inert).collect_map(members)?;
    writeln!(out)
}

/// The format itself escapes only the control codes below the space, and a terminal obeys more.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((at, code)) = text.char_indices().find(|(_, character)| character.is_control()) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(code))?;
            text = &text[at + code.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_control_code_is_written() {
        let mut out = Vec::new();
        super::write_object(&mut out, [("z", "\u{1b}\u{7f}\u{9b}é"), ("a", "")]).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "{\"z\":\"\\u001b\\u007f\\u009bé\",\"a\":\"\"}\n");
    }
}
