//! The blocks of a stream. The first starts with a magic, a version and a descriptor, and each other with its position.

use alloc::{format, vec::Vec};

use super::{Reader, VERSION, put_varint};
use crate::{
    Decoder, Descriptor, Encoder, Error, ErrorKind,
    riblt::{Cells, Scheme},
};

const MAGIC: [u8; 8] = *b"\x89ECMHstr";

impl Encoder {
    /// The next cells, for a [`Decoder`].
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] for no cells, or past [`Sketch::MAX_CELLS`](crate::Sketch::MAX_CELLS).
    pub fn next_block(&mut self, cells: usize) -> Result<Vec<u8>, Error> {
        let left = Scheme::MAX_CELLS - self.position();
        if !(1..=left).contains(&cells) {
            let message = format!("the next block can have from 1 to {left} cells, not {cells}");
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        let mut bytes = Vec::new();
        if self.position() == 0 {
            bytes.extend(MAGIC);
            let descriptor = Descriptor::naming(self.scheme());
            bytes.push(descriptor.version());
            descriptor.write(&mut bytes);
        } else {
            put_varint(&mut bytes, self.position() as u64);
        }
        self.advance(cells, Scheme::MAX_CELLS).write(self.items() as i64, &mut bytes);
        Ok(bytes)
    }
}

impl Decoder {
    /// Takes the next block.
    ///
    /// # Errors
    ///
    /// - [`ErrorKind::Mismatch`] if the encoder has another namespace or other settings.
    /// - [`ErrorKind::Unsupported`] for a version or mode that this build lacks.
    /// - [`ErrorKind::Limit`] if the block would pass a limit.
    /// - [`ErrorKind::Corrupt`] if it is malformed or out of order, or the cells are not those of a set.
    pub fn push(&mut self, block: &[u8]) -> Result<(), Error> {
        let (mut reader, due) = (Reader::new(block), self.cells());
        let is_due = if due == 0 { reader.array() == Ok(MAGIC) } else { reader.varint()? == due as u64 };
        if !is_due {
            let message = format!("this is not the block that starts at cell {due}; deliver blocks in order");
            return Err(Error::new(ErrorKind::Corrupt, message));
        }
        if due == 0 {
            match reader.byte()? {
                version @ 1..=VERSION => Descriptor::read_in(version, &mut reader)?.require(self.scheme())?,
                version => return Err(Error::version("the stream", version, VERSION)),
            }
        }
        let remote = Cells::read(self.scheme(), due, &mut reader, &self.limits)?;
        reader.finish()?;
        self.receive(remote)
    }
}
