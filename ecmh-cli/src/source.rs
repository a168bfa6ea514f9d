//! Where an operand comes from: a file, standard input, a directory or a command.

use std::{
    fmt,
    fs::File,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, ExitStatus, Stdio},
};

use ecmh_items::{Content, Input, Items, Reading};

use crate::{
    failure::{Failure, Result, Status},
    os,
};

#[derive(Clone)]
pub enum Source {
    Path(PathBuf),
    /// The standard output of a shell command.
    Command(String),
}

impl Source {
    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    pub fn open(&self, decompress: bool) -> Result<Input> {
        match self {
            Self::Path(path) if !is_stdin(path) && path.is_dir() => Ok(Input::directory(path)),
            Self::Path(path) => open_file(path, decompress),
            Self::Command(command) => Input::stream(self.to_string(), "".as_ref(), Box::new(run(command)?), decompress),
        }
    }

    /// Opens an operand that has to hold items.
    pub fn open_items(&self, decompress: bool) -> Result<Input> {
        let input = self.open(decompress)?;
        let content = match input.content {
            Content::Items => return Ok(input),
            Content::Sketch => "a sketch",
            Content::Certificate => "a certificate",
        };
        Err(Status::Usage.because(format!("{input} is {content}; give a file of items here")))
    }

    pub fn items(&self, decompress: bool, reading: &Reading) -> Result<Items> {
        Items::open(self.open_items(decompress)?, reading)
    }
}

/// A command can hold a password, and a message can reach a peer or a log. So only its first word is shown.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => name(path).fmt(f),
            Self::Command(command) => match command.split_whitespace().next().filter(|word| !word.contains('=')) {
                Some(program) => write!(f, "the output of `{program}`"),
                None => f.write_str("the output of the --from command"),
            },
        }
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == "-" || os::descriptor(path) == Some(0)
}

/// What messages call a path.
pub fn name(path: &Path) -> impl fmt::Display {
    if path == "-" { Path::new("standard input") } else { path }.display()
}

/// Opens what cannot be a directory or a command.
pub fn open(path: &Path) -> Result<Input> {
    open_file(path, true)
}

fn open_file(path: &Path, decompress: bool) -> Result<Input> {
    let file = if is_stdin(path) { os::duplicate(io::stdin()) } else { File::open(path) };
    let file = file.map_err(|error| unopened(path, &error))?;
    if file.is_terminal() {
        let cause = format!("{} is a terminal, and nothing was piped to it", name(path));
        return Err(Status::Usage.because(format!("{cause}; name a file, or put `COMMAND |` before ecmh")));
    } else if file.metadata().is_ok_and(|metadata| metadata.is_dir()) {
        return Err(unopened(path, &io::ErrorKind::IsADirectory.into()));
    }
    // An empty pipe is suspect, but whoever names `/dev/null` means it.
    match path == "/dev/null" || os::is_regular(&file).map_err(|error| unopened(path, &error))? {
        true => Input::file(name(path).to_string(), path, file, decompress),
        false => Input::stream(name(path).to_string(), path, Box::new(file), decompress),
    }
}

pub fn unopened(path: &Path, error: &io::Error) -> Failure {
    Status::Usage.because(format!("cannot read {}: {error}", name(path)))
}

/// Refuses two readers of standard input.
pub fn require_one_stdin<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    match paths.into_iter().filter(|path| is_stdin(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Status::Usage.because("standard input can be read only once; give the other input as a file")),
    }
}

/// A command's output, which ends in an error unless the command succeeds.
struct Running {
    child: Child,
    output: ChildStdout,
    has_pipe: bool,
}

/// Our own standard input may be an operand or a session, so the command gets none.
fn run(command: &str) -> Result<Running> {
    let child = os::start(os::strict_shell(command).stdin(Stdio::null()).stdout(Stdio::piped()));
    let mut child = child.map_err(|error| Status::Io.because(format!("cannot run a shell for --from: {error}")))?;
    let output = child.stdout.take().expect("it is piped");
    Ok(Running { child, output, has_pipe: command.replace("||", "").contains('|') })
}

impl Running {
    fn failure(&self, status: ExitStatus) -> Failure {
        // A shell reports SIGPIPE as 128 + 13, and the command that it ends says nothing.
        let step = match status.code() {
            Some(141) if cfg!(unix) => {
                "a command in its pipeline was cut off by a later one that stopped reading, as `head -5` does; use one \
                 that reads to the end, such as `sed -n 1,5p`"
            }
            _ if cfg!(unix) && self.has_pipe => {
                "any command of a pipeline counts, even a `grep` that finds nothing; check each, and what it reported"
            }
            _ => "see what it reported",
        };
        Status::Usage.because(format!("the --from command failed ({status}); {step}"))
    }
}

impl Read for Running {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.output.read(buffer)? {
            0 if !buffer.is_empty() && !self.child.wait()?.success() => {
                let status = self.child.wait()?;
                Err(io::Error::other(self.failure(status)))
            }
            len => Ok(len),
        }
    }
}
