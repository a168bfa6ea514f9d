//! The lines of a printed difference.

use std::borrow::Cow;

use super::{Shape, in_quotes};
use crate::{Format, tree};

/// The mark of the lines that hold a hint, for whoever resolves the hashes below them.
pub const HINT: &str = "=";

/// A mark and what follows it. Sorted, the items of a side come before its hashes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Line<'a> {
    pub mark: &'static str,
    /// That of a long item whose text is not at hand.
    pub hash: Option<[u8; 32]>,
    /// The item or, after a hash, any key.
    pub text: Cow<'a, [u8]>,
}

impl Line<'_> {
    /// Each line of a table's row gets the mark, so that no field can pass for a row of the other side.
    pub fn write(&self, terminator: u8, out: &mut Vec<u8>) {
        for part in self.text.split(|&byte| byte == terminator) {
            out.extend(self.mark.as_bytes());
            match self.hash {
                Some(hash) => {
                    out.extend([b"# ", const_hex::encode(hash).as_bytes(), &b" "[..part.len().min(1)]].concat())
                }
                None => out.push(b' '),
            }
            out.extend(part);
            out.push(terminator);
        }
    }
}

impl Shape {
    /// The line of a checked item.
    pub(super) fn line<'a>(&self, mark: &'static str, item: &'a [u8], on_terminal: bool) -> Line<'a> {
        let mut text = self.text(item);
        if self.format == Format::Directory {
            if let Some((_, tree::Node::Directory)) = tree::split(item) {
                text.to_mut().push(b'/');
            }
            // A name with a line break in it must not read as two.
            if !on_terminal
                && self.terminator != 0
                && (text.starts_with(b"\"") || text.iter().any(u8::is_ascii_control))
            {
                text = in_quotes(&text).into_bytes().into();
            }
        }
        Line { mark, hash: None, text: if on_terminal { self.inert(&text).into() } else { text } }
    }

    /// The hint, if the items could not be made again without it.
    pub(super) fn recipe(&self) -> Option<Vec<u8>> {
        (!self.hint.choices().is_empty()).then(|| self.hint.to_bytes())
    }
}
