//! Writing to standard output, and replacing files whole.

use std::{
    fs,
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf, is_separator},
};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::{
    failure::{Failure, Result, Status},
    input::is_standard,
};

/// Where a sketch or certificate goes.
pub struct Output<'a>(&'a Path);

impl<'a> Output<'a> {
    /// Finds what can be wrong before any long work is done.
    pub fn new<'b>(path: &'a Path, inputs: impl IntoIterator<Item = &'b PathBuf>) -> Result<Self> {
        let output = Self(path);
        let file = regular_file(path, Handle::stdout);
        if file.is_some() && inputs.into_iter().any(|input| regular_file(input, Handle::stdin) == file) {
            let name = if is_standard(path) { Path::new("standard output") } else { path }.display();
            return Err(Status::Usage.because(format!("{name} is also an input; write to another file")));
        }
        if is_standard(path) {
            if io::stdout().is_terminal() {
                return Err(Status::Usage.because("binary output is not for a terminal; redirect it, or use -o FILE"));
            }
        } else if path.is_dir() || path.to_string_lossy().ends_with(is_separator) {
            return Err(Status::Usage.because(format!("{} names a directory; give -o a file", path.display())));
        } else if output.is_replaced() {
            output.replacement().and_then(AtomicWriteFile::discard).map_err(|error| output.unwritable(error))?;
        }
        Ok(output)
    }

    /// Whatever happens meanwhile, a regular file holds either all of its old bytes or all of these.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        if is_standard(self.0) {
            return print(|out| out.write_all(bytes));
        }
        let written = if self.is_replaced() {
            self.replacement().and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()))
        } else {
            fs::write(self.0, bytes)
        };
        written.map_err(|error| self.unwritable(error))
    }

    /// A device or a named pipe is written to, not replaced.
    fn is_replaced(&self) -> bool {
        self.0.is_file() || !self.0.exists()
    }

    /// Of a symbolic link, it is the target that is replaced.
    fn replacement(&self) -> io::Result<AtomicWriteFile> {
        AtomicWriteFile::open(if self.0.exists() { self.0.canonicalize()? } else { self.0.into() })
    }

    fn unwritable(&self, error: io::Error) -> Failure {
        Status::Io.because(format!("cannot write {}: {error}", self.0.display()))
    }
}

/// The identity of the regular file that a path names, or that `-` is redirected to. Opening anything else could block.
fn regular_file(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle = if is_standard(path) { standard() } else { path.is_file().then(|| Handle::from_path(path))? };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Writes to standard output. A reader that has seen enough and closed the pipe is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Status::Io.because(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
