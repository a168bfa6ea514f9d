//! The part of a header that names a namespace and settings.

use alloc::{format, string::String, vec::Vec};

use super::{Reader, malformed, put_bytes, put_varint};
use crate::{Beacon, Descriptor, Error, ErrorKind, Hashing, Layout, Namespace, Settings, riblt::Generator};

const MAX_FAMILY_LEN: usize = 64;
const MAX_EVIDENCE_LEN: usize = 1 << 20;
/// The code of the trees. Every other is that of a walk's generator.
const TREES: u8 = 2;

impl Descriptor {
    /// The version of a sketch or a stream that has this descriptor.
    pub(super) fn version(&self) -> u8 {
        if self.layout() == Layout::Walk { 1 } else { 2 }
    }

    /// Reads the descriptor of a sketch or a stream.
    pub(super) fn read_in(version: u8, reader: &mut Reader) -> Result<Self, Error> {
        let descriptor = Self::read(reader)?;
        if descriptor.version() != version {
            return Err(malformed(format_args!("version {version} does not have the layout {}", descriptor.layout())));
        }
        Ok(descriptor)
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        put_bytes(bytes, self.family.as_bytes());
        bytes.extend_from_slice(self.beacon.as_bytes());
        put_bytes(bytes, self.domain.as_bytes());
        put_bytes(bytes, &self.evidence);
        put_varint(bytes, self.inline as u64);
        bytes.extend([
            code(Hashing::CODES, self.hashing),
            self.generator.map_or(TREES, |walk| code(Generator::CODES, walk)),
        ]);
        put_bytes(bytes, self.key_check.as_ref().map_or(&[], |check| check));
    }

    /// A descriptor whose modes this build lacks is still read to its end, so that a caller can pass over it.
    pub(crate) fn read(reader: &mut Reader) -> Result<Self, Error> {
        let text = |bytes| str::from_utf8(bytes).map(String::from).map_err(|_| malformed("a name is not UTF-8"));
        let family = text(reader.bytes(MAX_FAMILY_LEN)?)?;
        if !family.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(malformed("the family's name is not printable"));
        }
        let (beacon, domain) = (Beacon::new(reader.array()?), text(reader.bytes(Namespace::MAX_DOMAIN_LEN)?)?);
        let evidence = reader.bytes(MAX_EVIDENCE_LEN)?.to_vec();
        let (inline, [hashing, generator]) = (reader.bounded(Settings::MAX_INLINE, "inline")?, reader.array()?);
        let key_check = match reader.bytes(8)? {
            [] => None,
            check => Some(check.try_into().map_err(|_| malformed("the key check is short"))?),
        };
        let hashing = lookup(Hashing::CODES, hashing, "hash mode")?;
        let generator = (generator != TREES).then(|| lookup(Generator::CODES, generator, "schedule")).transpose()?;
        Ok(Self { family, beacon, domain, evidence, inline, hashing, generator, key_check })
    }
}

fn code<T: PartialEq>(codes: &[(u8, T)], value: T) -> u8 {
    codes.iter().find(|(_, listed)| *listed == value).expect("every value has a code").0
}

fn lookup<T: Copy>(codes: &[(u8, T)], code: u8, what: &str) -> Result<T, Error> {
    codes.iter().find(|(listed, _)| *listed == code).map(|&(_, value)| value).ok_or_else(|| {
        Error::new(ErrorKind::Unsupported, format!("this build has no {what} number {code}; use a newer or fuller one"))
    })
}
