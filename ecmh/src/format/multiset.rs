//! The file of a multiset's sketch: magic, version, descriptor, hint, cells, points, and a SHA-256 of all that.

use alloc::vec::Vec;

use sha2::{Digest, Sha256};

use super::{Reader, malformed, put_bytes, put_varint};
use crate::{Descriptor, Error, ErrorKind, Limits, MultisetId, MultisetSketch, Namespace, Sketch, group::Pair};

const MAGIC: &[u8; 8] = b"\x89ECMHbag";
const VERSION: u8 = 1;
/// The bytes of a count and a sum.
const CELL_LEN: usize = 56;

impl MultisetSketch {
    /// The sketch as a file, of 72 bytes a cell in the default family.
    ///
    /// # Errors
    ///
    /// As for [`Sketch::to_bytes`].
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = [&MAGIC[..], &[VERSION]].concat();
        Descriptor::of(&self.scheme)?.write(&mut bytes);
        put_bytes(&mut bytes, &self.hint);
        put_varint(&mut bytes, self.cells() as u64);
        for cell in &self.cells {
            bytes.extend(cell.count.to_le_bytes());
            bytes.extend(cell.sum.map(u64::to_le_bytes).as_flattened());
        }
        self.scheme.checksum().encode(&self.points, 0..self.cells(), &mut bytes);
        bytes.extend(Sha256::digest(&bytes));
        Ok(bytes)
    }

    /// The namespace that a file names, which its writer chose. This derives no curve.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Corrupt`] or [`ErrorKind::Unsupported`], as for [`Sketch::from_bytes`].
    pub fn descriptor(bytes: &[u8]) -> Result<Descriptor, Error> {
        Descriptor::read(&mut open(bytes)?)
    }

    /// Reads a sketch that must have this namespace.
    ///
    /// # Errors
    ///
    /// As for [`Sketch::from_bytes_in`].
    pub fn from_bytes_in(namespace: &Namespace, bytes: &[u8], limits: &Limits) -> Result<Self, Error> {
        let (mut reader, checksum) = (open(bytes)?, namespace.checksum());
        let scheme = Self::new(namespace, 1)?.scheme;
        Descriptor::read(&mut reader)?.require(&scheme)?;
        let (hint, len) = (reader.bytes(Sketch::MAX_LONG_HINT_LEN)?, reader.varint()?);
        // Decoding can find an ID for each cell.
        limits.admit(&scheme, len, 0, CELL_LEN + size_of::<MultisetId>())?;
        if len == 0 || reader.rest().len() as u64 != len * (CELL_LEN + checksum.encoded_len()) as u64 {
            return Err(malformed(format_args!("it does not hold the {len} cells that it announces")));
        }
        let (mut sketch, mut addends) = (Self::new(namespace, len as usize)?, checksum.addends());
        sketch.hint = hint.into();
        for cell in &mut sketch.cells {
            cell.count = i64::from_le_bytes(reader.array()?);
            for word in &mut cell.sum {
                *word = u64::from_le_bytes(reader.array()?);
            }
        }
        checksum
            .decode(reader.rest(), &mut addends)
            .map_err(|cell| malformed(format_args!("cell {cell} has no point")))?;
        checksum.accumulate(&mut sketch.points, &addends, 0, &Pair::in_step(0, addends.len()));
        Ok(sketch)
    }
}

/// What lies between the version and the hash.
fn open(bytes: &[u8]) -> Result<Reader<'_>, Error> {
    if !bytes.starts_with(MAGIC) {
        return Err(Error::new(ErrorKind::Corrupt, "this is not the sketch of a multiset: it does not start as one"));
    }
    let whole = bytes.split_last_chunk::<32>().filter(|(hashed, hash)| Sha256::digest(hashed)[..] == hash[..]);
    let mut reader = Reader::new(whole.ok_or_else(|| malformed("it is cut short, or its SHA-256 does not match"))?.0);
    match reader.array::<9>()? {
        [.., VERSION] => Ok(reader),
        [.., version] => Err(Error::version("the sketch", version, VERSION)),
    }
}
