//! Opening operands, and telling what they hold.

use std::{
    fmt,
    fs::File,
    io::{self, BufReader, Cursor, Read},
    path::{Path, PathBuf},
};

use ecmh::{Namespace, Sketch};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_rw::{DecodingReader, MalformedError};

use crate::failure::{About, Failure, Result, Status};

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an operand.
fn name(path: &Path) -> impl fmt::Display {
    if is_standard(path) { Path::new("standard input") } else { path }.display()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Items,
    Sketch,
    Certificate,
}

/// An open operand.
pub struct Input {
    pub path: PathBuf,
    pub content: Content,
    /// The length of a regular file. Nothing else can be read twice.
    pub len: Option<u64>,
    /// Its first bytes, as many as a magic has. The reader gives them too.
    pub start: Vec<u8>,
    pub reader: Box<dyn Read + Send>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = |error| Status::Usage.because(format!("cannot read {}: {error}", name(path)));
        let (mut reader, len): (Box<dyn Read + Send>, _) = if is_standard(path) {
            (Box::new(io::stdin()), None)
        } else {
            let file = File::open(path).map_err(unreadable)?;
            let metadata = file.metadata().map_err(unreadable)?;
            (Box::new(file), metadata.is_file().then_some(metadata.len()))
        };
        let mut start = Vec::new();
        reader.by_ref().take(Sketch::MAGIC.len() as u64).read_to_end(&mut start).map_err(unreadable)?;
        let content = if path.extension().is_some_and(|extension| extension == "sketch") || resembles_sketch(&start) {
            Content::Sketch
        } else if start == Namespace::CERTIFICATE_MAGIC {
            Content::Certificate
        } else {
            Content::Items
        };
        let reader = Box::new(Cursor::new(start.clone()).chain(reader));
        Ok(Self { path: path.into(), content, len, start, reader })
    }

    /// Opens an operand that has to hold items.
    pub fn open_items(path: &Path) -> Result<Self> {
        let input = Self::open(path)?;
        let content = match input.content {
            Content::Items => return Ok(input),
            Content::Sketch => "a sketch",
            Content::Certificate => "a certificate",
        };
        Err(Status::Usage.because(format!("{input} is {content}; give a file of items here")))
    }

    /// The whole content, which is refused past `limit` bytes.
    pub fn bytes(&mut self, limit: u64) -> Result<Vec<u8>> {
        let bytes = self.within(limit)?;
        bytes.ok_or_else(|| Status::Usage.because(format!("{self} has over {limit} bytes; is it the right file?")))
    }

    /// The whole content, unless that is over `limit` bytes.
    pub fn within(&mut self, limit: u64) -> Result<Option<Vec<u8>>> {
        if self.len.is_some_and(|len| len > limit) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.reader.by_ref().take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable).about(&self)?;
        Ok((bytes.len() as u64 <= limit).then_some(bytes))
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        name(&self.path).fmt(f)
    }
}

/// A sketch that was cut short or damaged within its magic must not pass for a list of items.
fn resembles_sketch(start: &[u8]) -> bool {
    let wrong = start.iter().zip(Sketch::MAGIC).filter(|(byte, expected)| **byte != *expected).count();
    !start.is_empty() && wrong <= usize::from(start.len() == Sketch::MAGIC.len())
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

pub fn unreadable(error: io::Error) -> Failure {
    match MalformedError::wrapped_in(&error) {
        Some(_) => {
            Status::Usage.because("it starts as UTF-16 and does not go on so; is it whole? Else save it as UTF-8")
        }
        None => Status::Io.because(format!("cannot read on: {error}")),
    }
}

/// Refuses two readers of standard input.
pub fn require_one_stdin<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    match paths.into_iter().filter(|path| is_standard(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Status::Usage.because("standard input can be read only once; give the other input as a file")),
    }
}
