//! A difference as text, and back. Any item may be a peer's, so none is trusted to have its format's form.

mod accepted;
mod comparison;
mod forms;
mod json;
mod lines;
mod printed;
mod reordered;
mod shape;

pub use self::{accepted::additions, comparison::Comparison, json::Json, printed::Printed, shape::Shape};
use crate::{Format, Name};

/// Text that a terminal shows and does not obey. Different items stay different, as a backslash is doubled.
pub fn escape(item: &[u8]) -> String {
    let mut text = String::new();
    for chunk in item.utf8_chunks() {
        // Every quote comes out escaped, so the backslash before it is its own.
        text += &chunk.valid().escape_debug().to_string().replace("\\\"", "\"").replace("\\'", "'");
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// The same in quotes, unless it is one plain word.
fn word(text: &[u8]) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_.@/+".contains(character);
    match str::from_utf8(text) {
        Ok(plain) if !plain.is_empty() && plain.chars().all(is_plain) => plain.into(),
        _ => in_quotes(text),
    }
}

fn in_quotes(text: &[u8]) -> String {
    format!("\"{}\"", escape(text).replace('"', "\\\""))
}

/// The start of some text, for a message.
pub fn quote(text: &[u8]) -> String {
    quote_item(text, Format::Lines)
}

/// The start of an item, for a message.
pub fn quote_item(item: &[u8], format: Format) -> String {
    let (start, more) = if item.len() > 200 { (&item[..200], "...") } else { (item, "") };
    if format.prints_hex() { const_hex::encode(start) + more } else { format!("\"{}\"{more}", escape(start)) }
}

/// The first of some names, for a message.
pub fn list(names: &mut dyn Iterator<Item = &Name>) -> String {
    let mut shown = Vec::from_iter(names.take(20).map(|name| quote(name)));
    shown.extend(names.next().map(|_| "...".into()));
    if shown.is_empty() { "not given".into() } else { shown.join(", ") }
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
