//! The library's one error type.

use alloc::{format, string::String};
use core::fmt;

/// What went wrong, in the terms that decide what a caller does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The caller's own arguments or items are at fault.
    InvalidInput,
    /// The cells so far are sound but too few. Read on, or ask for a longer sketch.
    NeedMoreCells,
    /// The two sides use different namespaces or settings.
    Mismatch,
    /// A format version, family or back end that this build does not have.
    Unsupported,
    /// A sketch, certificate or message is damaged or dishonest. Give up on it.
    Corrupt,
    /// A limit was reached.
    Limit,
}

/// One of the fields of [`Limits`](crate::Limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::cells`](crate::Limits::cells).
    Cells,
    /// [`Limits::memory`](crate::Limits::memory).
    Memory,
    /// [`Limits::bytes`](crate::Limits::bytes).
    Bytes,
    /// [`Limits::item_len`](crate::Limits::item_len).
    ItemLen,
    /// [`Limits::restarts`](crate::Limits::restarts).
    Restarts,
}

/// An [`ErrorKind`], and a message that names the cause and the next step. The wording may change in any release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    limit: Option<Limit>,
    message: String,
}

impl Error {
    /// For `ecmh-pairing`, which shares this type.
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, limit: None, message: message.into() }
    }

    pub(crate) fn past(limit: Limit, message: impl Into<String>) -> Self {
        Self { limit: Some(limit), ..Self::new(ErrorKind::Limit, message) }
    }

    /// The refusal of a format's version.
    pub(crate) fn version(what: &str, found: u8, known: u8) -> Self {
        let message = format!("{what} has version {found}, and this build reads up to version {known}; upgrade ecmh");
        Self::new(ErrorKind::Unsupported, message)
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Which of the caller's own limits was reached, if one was.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}

#[doc(hidden)]
impl From<crate::backend::Unavailable> for Error {
    fn from(refusal: crate::backend::Unavailable) -> Self {
        Self::new(ErrorKind::InvalidInput, format!("{refusal}"))
    }
}
