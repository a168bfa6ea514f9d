//! The public random value that opens an epoch.

use alloc::format;
use core::{fmt, str::FromStr};

use crate::{Error, ErrorKind};

/// 32 bytes that nobody could predict before the epoch began: a block hash, or a round of a randomness beacon.
///
/// The bytes are in the order in which their hexadecimal is written. Nothing reverses a block hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Beacon([u8; 32]);

impl Beacon {
    /// The value with these bytes.
    pub const fn new(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The bytes.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl From<[u8; 32]> for Beacon {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl FromStr for Beacon {
    type Err = Error;

    /// Reads 64 hexadecimal digits in either case, after an optional `0x`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.strip_prefix("0x").unwrap_or(text);
        const_hex::FromHex::from_hex(digits).map(Self).map_err(|_| {
            let cause = match digits.chars().find(|digit| !digit.is_ascii_hexdigit()) {
                Some(stray) => format!("{stray:?} is not one"),
                None => format!("this has {}", digits.len()),
            };
            Error::new(ErrorKind::InvalidInput, format!("a beacon value is 64 hexadecimal digits, and {cause}"))
        })
    }
}

impl fmt::Display for Beacon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&const_hex::encode(self.0))
    }
}

impl fmt::Debug for Beacon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Beacon({self})")
    }
}
