//! How items are written in a file and in the output, and what a header says of that.

use std::fmt::{self, Display};

use crate::{
    args::{self, FormatName},
    failure::{Result, Status},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Lines,
    Csv,
    Hex,
    /// Records of this many bytes, at least one.
    Raw(u32),
    Nul,
}

impl Format {
    /// The format that the flags give, if they give one. A header can supply the width.
    pub fn asked(flags: &args::Items, header: Option<Self>) -> Result<Option<Self>> {
        Ok(Some(match (flags.format, flags.width, header) {
            _ if flags.zero_terminated => Self::Nul,
            (None, None, _) if flags.delimiter.is_none() => return Ok(None),
            (None | Some(FormatName::Csv), None, _) => Self::Csv,
            _ if flags.delimiter.is_some() => {
                return Err(Status::Usage.because("--delimiter is for --format csv; drop one of them"));
            }
            (Some(FormatName::Lines), None, _) => Self::Lines,
            (Some(FormatName::Hex), None, _) => Self::Hex,
            (Some(FormatName::Raw) | None, Some(width), _) | (_, None, Some(Self::Raw(width))) => Self::Raw(width),
            (_, None, _) => return Err(Status::Usage.because("--format raw needs the size of a record; add --width N")),
            (_, Some(_), _) => return Err(Status::Usage.because("--width is for --format raw; drop one of them")),
        }))
    }

    fn parse(name: &str) -> Option<Self> {
        match name {
            "lines" => Some(Self::Lines),
            "csv" => Some(Self::Csv),
            "hex" => Some(Self::Hex),
            "nul" => Some(Self::Nul),
            other => other.strip_prefix("raw ")?.parse().ok().filter(|&width| width > 0).map(Self::Raw),
        }
    }

    /// The byte that ends an item.
    pub fn terminator(self) -> u8 {
        if self == Self::Nul { 0 } else { b'\n' }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Lines | Self::Csv | Self::Hex)
    }

    pub fn prints_hex(self) -> bool {
        matches!(self, Self::Hex | Self::Raw(_))
    }

    /// Whether the same data, written in each of the two, gives the same items.
    fn matches(self, other: Self) -> bool {
        match (self, other) {
            (Self::Lines | Self::Nul, Self::Lines | Self::Nul) => true,
            (Self::Hex, Self::Raw(_)) | (Self::Raw(_), Self::Hex) => true,
            _ => self == other,
        }
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines => f.write_str("lines"),
            Self::Csv => f.write_str("csv"),
            Self::Hex => f.write_str("hex"),
            Self::Raw(width) => write!(f, "raw {width}"),
            Self::Nul => f.write_str("nul"),
        }
    }
}

/// How a set was read, as the hint of a sketch or an offer records it.
#[derive(Clone, Copy, Default)]
pub struct Hint {
    /// Another application's hint names none.
    pub format: Option<Format>,
    /// Whether the copies of an item were numbered, as those of a table's rows always are.
    pub is_multiset: bool,
}

impl Hint {
    pub fn parse(hint: &[u8]) -> Self {
        let hint = str::from_utf8(hint).unwrap_or_default();
        let counted = hint.strip_suffix(" multiset");
        let format = Format::parse(counted.unwrap_or(hint));
        Self { format, is_multiset: format.is_some_and(|format| format == Format::Csv || counted.is_some()) }
    }

    /// Of some headers, the first that names a format, or else any.
    pub fn first<const N: usize>(headers: [Option<Self>; N]) -> Option<Self> {
        headers.into_iter().flatten().min_by_key(|header| header.format.is_none())
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let Some(format) = self.format else { return Vec::new() };
        format!("{format}{}", if self.is_multiset && format != Format::Csv { " multiset" } else { "" }).into()
    }

    /// Refuses two sets that were read in ways that would make the same data differ.
    pub fn require_match(self, name: &dyn Display, other: Self, other_name: &dyn Display) -> Result<()> {
        let (Some(format), Some(other_format)) = (self.format, other.format) else { return Ok(()) };
        if !format.matches(other_format) {
            let cause = format!("the formats differ: {name} is read as {format}, and {other_name} as {other_format}");
            return Err(Status::Mismatch.because(format!("{cause}; use the same --format on both sides")));
        }
        if self.is_multiset != other.is_multiset {
            let (counts, does_not) = if self.is_multiset { (name, other_name) } else { (other_name, name) };
            let cause = format!("{counts} counts repeated items, and {does_not} does not");
            return Err(Status::Mismatch.because(format!("{cause}; use --multiset on both sides or on neither")));
        }
        Ok(())
    }
}
