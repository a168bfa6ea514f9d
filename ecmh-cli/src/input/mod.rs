//! Operands: each is opened once, and read as its content if it is compressed.

mod compressed;
mod content;
mod sketch;

use std::{
    fmt,
    fs::File,
    io::{self, BufReader, Cursor, IsTerminal, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::Arc,
};

pub use content::{Content, extension};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_rw::{DecodingReader, MalformedError};
pub use sketch::SketchFile;

use crate::{
    failure::{About, Failure, Result, Status},
    os,
};

/// How many bytes are looked at to tell what an operand holds.
const START: u64 = 64;

type Reader = Box<dyn Read + Send>;

pub fn is_stdin(path: &Path) -> bool {
    path == "-" || os::descriptor(path) == Some(0)
}

/// What messages call an operand.
pub fn name(path: &Path) -> impl fmt::Display {
    if path == "-" { Path::new("standard input") } else { path }.display()
}

/// An open operand, which reads as its content.
pub struct Input {
    pub path: PathBuf,
    pub content: Content,
    /// The length of the content, if it is that of a regular file.
    pub len: Option<u64>,
    /// The content's first bytes. Reading gives them too.
    pub start: Vec<u8>,
    reader: Reader,
    is_compressed: bool,
    source: Source,
}

enum Source {
    /// A regular file, and where in it the operand starts.
    File(Arc<File>, u64),
    /// Anything else, and its content so far if that is being kept.
    Pipe(Option<Kept>),
}

#[derive(Default)]
struct Kept {
    bytes: Vec<u8>,
    position: usize,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, true)
    }

    pub fn open_with(path: &Path, decompress: bool) -> Result<Self> {
        let file = if is_stdin(path) { os::duplicate(io::stdin()) } else { File::open(path) };
        let file = Arc::new(file.map_err(|error| unopened(path, &error))?);
        if file.is_terminal() {
            let cause = format!("{} is a terminal, and nothing was piped to it", name(path));
            return Err(Status::Usage.because(format!("{cause}; name a file, or put `COMMAND |` before ecmh")));
        }
        let first_look = || {
            let (mut source, mut len) = (Source::Pipe(None), None);
            if os::is_regular(&file)? {
                let offset = (&*file).stream_position()?;
                (source, len) =
                    (Source::File(file.clone(), offset), Some(file.metadata()?.len().saturating_sub(offset)));
            }
            Ok((source, len, peek(Box::new(file.clone()))?))
        };
        let (source, mut len, (mut start, mut reader)) = first_look().map_err(|error| unopened(path, &error))?;
        let is_compressed = decompress && compressed::starts(&start);
        if is_compressed {
            (start, reader) = compressed::content(reader).and_then(peek).map_err(unreadable).about(name(path))?;
            len = None;
        }
        let content = Content::of(path, &start).about(name(path))?;
        Ok(Self { path: path.into(), content, len, start, reader, is_compressed, source })
    }

    /// Opens an operand that has to hold items.
    pub fn open_items(path: &Path, decompress: bool) -> Result<Self> {
        let input = Self::open_with(path, decompress)?;
        let content = match input.content {
            Content::Items => return Ok(input),
            Content::Sketch => "a sketch",
            Content::Certificate => "a certificate",
        };
        Err(Status::Usage.because(format!("{input} is {content}; give a file of items here")))
    }

    /// Whether it can be empty because whatever writes to it has failed. Whoever names `/dev/null` means it.
    pub fn is_pipe(&self) -> bool {
        matches!(self.source, Source::Pipe(_)) && self.path != Path::new("/dev/null")
    }

    /// Lets it be [rewound](Self::rewind), which means keeping a pipe's content in memory. Nothing has been read yet.
    pub fn keep(&mut self) {
        if let Source::Pipe(kept) = &mut self.source {
            *kept = Some(Kept::default());
        }
    }

    /// Goes back to the start.
    pub fn rewind(&mut self) -> Result<()> {
        let reader = match &mut self.source {
            Source::Pipe(kept) => {
                kept.as_mut().expect("a pipe is kept before it is rewound").position = 0;
                return Ok(());
            }
            Source::File(file, offset) => file.seek(SeekFrom::Start(*offset)).and_then(|_| {
                if self.is_compressed {
                    compressed::content(Box::new(file.clone()))
                } else {
                    Ok(Box::new(file.clone()))
                }
            }),
        };
        self.reader = reader.map_err(unreadable).about(&self)?;
        Ok(())
    }

    /// The whole content, unless that is over `limit` bytes.
    pub fn within(&mut self, limit: u64) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        self.by_ref().take(limit + 1).read_to_end(&mut bytes).map_err(unreadable).about(&self)?;
        Ok((bytes.len() as u64 <= limit).then_some(bytes))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Source::Pipe(Some(Kept { bytes, position })) = &mut self.source else { return self.reader.read(buffer) };
        let mut len = (&bytes[*position..]).read(buffer)?;
        if len == 0 {
            len = self.reader.read(buffer)?;
            bytes.extend(&buffer[..len]);
        }
        *position += len;
        Ok(len)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        name(&self.path).fmt(f)
    }
}

/// A reader's first bytes, and a reader that still gives them.
fn peek(mut reader: Reader) -> io::Result<(Vec<u8>, Reader)> {
    let mut start = Vec::new();
    reader.by_ref().take(START).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(reader))))
}

/// Decodes UTF-16 after its BOM, and drops a BOM. Any other bytes pass as they are. `start` is how they begin.
pub fn text<'a>(start: &[u8], mut reader: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let (encoding, bom) = Encoding::for_bom(start).unwrap_or((UTF_8, 0));
    reader.read_exact(&mut [0; 3][..bom])?;
    Ok(match encoding == UTF_8 {
        true => Box::new(reader),
        false => Box::new(DecodingReader::new(BufReader::new(reader), encoding.new_decoder_without_bom_handling())),
    })
}

pub fn unopened(path: &Path, error: &io::Error) -> Failure {
    Status::Usage.because(format!("cannot read {}: {error}", name(path)))
}

pub fn unreadable(error: io::Error) -> Failure {
    if MalformedError::wrapped_in(&error).is_some() {
        Status::Usage.because("it starts as UTF-16 and does not go on so; is it whole? Else save it as UTF-8")
    } else if error.kind() == io::ErrorKind::InvalidData {
        Status::Usage.because(error)
    } else {
        Status::Io.because(format!("cannot read on: {error}"))
    }
}

/// Refuses two readers of standard input.
pub fn require_one_stdin<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    match paths.into_iter().filter(|path| is_stdin(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Status::Usage.because("standard input can be read only once; give the other input as a file")),
    }
}
