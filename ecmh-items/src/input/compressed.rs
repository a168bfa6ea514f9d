//! The content of gzip and zstd files.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;
use ruzstd::decoding::{
    BlockDecodingStrategy, FrameDecoder,
    errors::{FrameDecoderError, ReadFrameHeaderError},
};

use super::{Reader, peek};
use crate::Failure;

/// RFC 1952: the magic, the one method, and flags without their reserved bits.
fn is_gzip(start: &[u8]) -> bool {
    matches!(start, [0x1f, 0x8b, 8, 0..0x20, ..])
}

/// RFC 8878: the magic of a frame, or that of a skippable frame, with which `pzstd` starts.
fn is_zstd(start: &[u8]) -> bool {
    matches!(start, [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..0x60, 0x2a, 0x4d, 0x18, ..])
}

/// Whether a compressed file starts so. No UTF-8 text does.
pub fn starts(start: &[u8]) -> bool {
    is_gzip(start) || is_zstd(start)
}

/// The content of all the members or frames of a file that [`starts`] as a compressed one.
pub fn content(reader: Reader) -> io::Result<Reader> {
    let (start, reader) = peek(reader)?;
    let source = BufReader::with_capacity(1 << 16, reader);
    Ok(match is_gzip(&start) {
        true => Box::new(Blamed("gzip", Gzip(Some(GzDecoder::new(source))))),
        false => Box::new(Blamed("zstd", Zstd { source, frame: FrameDecoder::new() })),
    })
}

/// A decoder whose complaints name the format, and the next step.
struct Blamed<R>(&'static str, R);

impl<R: Read> Read for Blamed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| {
            let cause = format!("it starts as {} and cannot be decompressed ({error})", self.0);
            let message = format!(
                "{cause}; copy it again, or pipe it through `{} -dc` with the options that it needs, or add \
                 --no-decompress if its items only look so",
                self.0
            );
            let is_sources = error.raw_os_error().is_some() || error.get_ref().is_some_and(|own| own.is::<Failure>());
            if is_sources { error } else { io::Error::new(io::ErrorKind::InvalidData, message) }
        })
    }
}

/// The current member, until the end. As for gzip(1), zeros may follow the last, since tapes and archivers pad blocks.
struct Gzip(Option<GzDecoder<BufReader<Reader>>>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let mut source = self.0.take().expect("it was read").into_inner();
            if source.fill_buf()?.first().is_some_and(|&byte| byte != 0) {
                self.0 = Some(GzDecoder::new(source));
            } else if source.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_some() {
                return Err(io::Error::other("something follows its padding"));
            }
        }
        Ok(0)
    }
}

/// The library decodes one frame, and leaves the sequence of frames and their checksums to its caller.
struct Zstd {
    source: BufReader<Reader>,
    frame: FrameDecoder,
}

impl Read for Zstd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { source, frame } = self;
        while frame.can_collect() == 0 {
            if !frame.is_finished() {
                frame.decode_blocks(&mut *source, BlockDecodingStrategy::UptoBlocks(1)).map_err(io::Error::other)?;
            } else if frame.get_checksum_from_data().is_some_and(|sum| Some(sum) != frame.get_calculated_checksum()) {
                return Err(io::Error::other("its checksum does not match"));
            } else if source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                match frame.reset(&mut *source) {
                    Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                        length, ..
                    })) => {
                        if io::copy(&mut source.take(length.into()), &mut io::sink())? < length.into() {
                            return Err(io::ErrorKind::UnexpectedEof.into());
                        }
                    }
                    started => started.map_err(io::Error::other)?,
                }
            }
        }
        frame.read(buffer)
    }
}
