//! Writing to standard output, and replacing files whole.

use std::{
    fs::OpenOptions,
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf, is_separator},
};

use atomic_write_file::AtomicWriteFile;
use ecmh_items::Reading;

use crate::{
    failure::{Failure, Result, Status},
    os::{self, Access, Identity},
    source::is_stdin,
};

pub fn is_stdout(path: &Path) -> bool {
    path == "-" || os::descriptor(path) == Some(1)
}

/// Refuses to write within a directory that is being read, unless that leaves the file out.
pub fn require_outside(path: &Path, input: Option<&PathBuf>, reading: &Reading) -> Result<()> {
    let within = || {
        let file = std::path::absolute(os::follow(path)).ok().filter(|_| !is_stdout(path))?;
        let file = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
        Some(file.strip_prefix(input.filter(|input| input.is_dir())?.canonicalize().ok()?).ok()?.to_owned())
    };
    if within().is_none_or(|within| reading.excludes(&within)) {
        return Ok(());
    }
    let cause = format!("{} is within the directory that is read", path.display());
    Err(Status::Usage.because(format!("{cause}; write elsewhere, or leave it out with --exclude")))
}

/// Where a sketch or certificate goes.
pub struct Output<'a> {
    path: &'a Path,
    target: Target,
}

enum Target {
    Stdout,
    Stderr,
    /// A device, a named pipe or an open descriptor, which is added to.
    Stream,
    /// The file that is made or replaced, at the end of any symbolic links.
    File(PathBuf),
}

impl<'a> Output<'a> {
    /// Finds what can be wrong before any long work is done.
    pub fn new<'b>(path: &'a Path, inputs: impl IntoIterator<Item = &'b PathBuf>) -> Result<Self> {
        let target = match os::descriptor(path) {
            _ if is_stdout(path) => Target::Stdout,
            _ if path.is_dir() || path.to_string_lossy().ends_with(is_separator) => {
                return Err(Status::Usage.because(format!("{} names a directory; name a file", path.display())));
            }
            Some(2) => Target::Stderr,
            _ if os::is_device(path) || os::is_descriptor(&os::follow(path)) => Target::Stream,
            _ => Target::File(os::follow(path)),
        };
        let own = match target {
            Target::Stdout => os::duplicate(io::stdout()).ok().and_then(Identity::of_file),
            _ => Identity::of_path(path),
        };
        let identity = |input: &PathBuf| match is_stdin(input) {
            true => os::duplicate(io::stdin()).ok().and_then(Identity::of_file),
            false => Identity::of_path(input),
        };
        if own.is_some() && inputs.into_iter().any(|input| identity(input) == own) {
            let name = if path == "-" { Path::new("standard output") } else { path }.display();
            return Err(Status::Usage.because(format!("{name} is also an input; write to another file")));
        }
        let output = Self { path, target };
        match &output.target {
            Target::Stdout if io::stdout().is_terminal() => {
                return Err(Status::Usage.because("binary output is not for a terminal; redirect it, or use -o FILE"));
            }
            // The system may refuse to follow a link that we have read: one in a loop, or a stranger's in /tmp.
            Target::File(file) => {
                let trial = path.try_exists().and_then(|_| AtomicWriteFile::open(file)?.discard());
                trial.map_err(|error| output.unwritable(error))?;
            }
            _ => {}
        }
        Ok(output)
    }

    /// Whatever happens meanwhile, a regular file holds either all of its old bytes or all of these. They can reveal the
    /// items of their `sources`, so a new file is as private as those.
    pub fn write(&self, bytes: &[u8], sources: &[PathBuf]) -> Result<()> {
        let written = match &self.target {
            Target::Stdout => return print(|out| out.write_all(bytes)),
            Target::Stderr => io::stderr().write_all(bytes),
            Target::Stream => {
                OpenOptions::new().append(true).open(self.path).and_then(|mut file| file.write_all(bytes))
            }
            Target::File(path) => {
                let file = Access::like(sources).grant(&mut AtomicWriteFile::options()).open(path);
                file.and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()))
            }
        };
        written.map_err(|error| self.unwritable(error))
    }

    fn unwritable(&self, error: io::Error) -> Failure {
        Status::Io.because(format!("cannot write {}: {error}", self.path.display()))
    }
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
