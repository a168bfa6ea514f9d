//! What the library must know of the command's hints. The crate `ecmh-items` reads them in full.

use alloc::format;

use crate::{Error, ErrorKind};

/// Refuses a set whose items the command rewrote: it reorders and shortens the rows of a table, and numbers the copies
/// in a multiset. Compared with a program's own items, the same data would seem to differ.
pub(crate) fn require_plain_items(hint: &[u8]) -> Result<(), Error> {
    let format = hint.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let counts_copies = format
        .strip_suffix(b" multiset")
        .is_some_and(|format| matches!(format, b"lines" | b"hex" | b"nul") || format.starts_with(b"raw "));
    if counts_copies || matches!(format, b"csv" | b"jsonl") {
        let message = format!(
            "the command read this set as \"{}\", and so rewrote its items; compare it with the command, or make it \
             with --format lines and without --multiset",
            format.escape_ascii()
        );
        return Err(Error::new(ErrorKind::Mismatch, message));
    }
    Ok(())
}
