//! Files, permissions and sockets on Unix.

mod processes;

use std::{
    fs::{self, File},
    io,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{
            fs::{FileTypeExt, MetadataExt, OpenOptionsExt},
            net::{UnixListener, UnixStream},
        },
    },
    path::{Path, PathBuf},
};

use nix::sys::stat::{Mode, umask};
pub use processes::{end_descendants, on_hangup, shell, start, strict_shell};
use socket2::Socket;

/// A standard stream as a file of its own.
pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Whether a file has a length, and can be read again.
pub fn is_regular(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.is_file())
}

/// Whether a path that is not a directory names something other than a file, which is written to and not replaced.
pub fn is_device(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

/// What tells one regular file from all others.
#[derive(PartialEq)]
pub struct Identity(u64, u64);

impl Identity {
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of(&path.metadata().ok()?)
    }

    pub fn of_file(file: File) -> Option<Self> {
        Self::of(&file.metadata().ok()?)
    }

    fn of(metadata: &fs::Metadata) -> Option<Self> {
        metadata.is_file().then(|| Self(metadata.dev(), metadata.ino()))
    }
}

/// What changes whenever a file is written or replaced, even if its time of modification is then set back.
pub fn version(metadata: &fs::Metadata) -> impl std::hash::Hash + use<> {
    (metadata.ino(), metadata.len(), metadata.modified().ok(), metadata.ctime(), metadata.ctime_nsec())
}

/// A file that counts, and that some process has open for writing. Only Linux tells, and only of the user's own.
pub fn find_open_for_writing(counts: &dyn Fn(&Path) -> bool) -> Option<PathBuf> {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let mut descriptors = entries("/proc".into()).flat_map(|process| entries(process.path().join("fd")));
    descriptors.find_map(|descriptor| {
        // By proc_pid_fd(5), the mode of the link shows how the file was opened.
        let file = fs::read_link(descriptor.path()).ok().filter(|file| counts(file) && file.is_file())?;
        (descriptor.metadata().ok()?.mode() & 0o200 != 0).then_some(file)
    })
}

/// The path by which the system knows an input. `-` is standard input.
fn input_path(path: &Path) -> &Path {
    if path == "-" { Path::new("/dev/stdin") } else { path }
}

/// What keeps the machine's other users from reading an input, if anything does.
pub fn why_private(path: &Path) -> io::Result<Option<String>> {
    let path = input_path(path);
    let metadata = path.metadata()?;
    let mode = |metadata: &fs::Metadata| metadata.mode() & 0o777;
    let Some(path) = path.canonicalize().ok().filter(|_| metadata.is_file()) else {
        return Ok(Some("it is a pipe, or has no name that they could open".into()));
    };
    if metadata.mode() & 0o004 == 0 {
        return Ok(Some(format!("its mode is {:04o}", mode(&metadata))));
    }
    for folder in path.ancestors().skip(1) {
        let metadata = folder.metadata()?;
        if metadata.mode() & 0o001 == 0 {
            return Ok(Some(format!("it is under {}, whose mode is {:04o}", folder.display(), mode(&metadata))));
        }
    }
    Ok(None)
}

/// Who may open a new file, as far as the process's mask allows.
#[derive(Clone, Copy)]
pub struct Access(u32);

impl Access {
    /// The group and others are shut out if any of these files or directories shuts them out.
    pub fn like(sources: &[PathBuf]) -> Self {
        let metadata = sources.iter().filter_map(|source| input_path(source).metadata().ok());
        let stored = metadata.filter(|metadata| metadata.is_file() || metadata.is_dir());
        let readers = stored.fold(0o044, |readers, metadata| readers & metadata.mode());
        Self(0o600 | readers | readers >> 1)
    }

    pub fn grant<T: OpenOptionsExt>(self, options: &mut T) -> &mut T {
        options.mode(self.0)
    }
}

/// Makes a socket that only its owner can connect to. One that a dead server left behind is replaced.
///
/// The mask is the whole process's, so no other thread may be making files.
pub fn listen_at(path: &Path) -> io::Result<Socket> {
    let is_socket = path.symlink_metadata().is_ok_and(|metadata| metadata.file_type().is_socket());
    if is_socket && UnixStream::connect(path).is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused) {
        fs::remove_file(path)?;
    }
    // Setting the mode afterwards would leave a moment in which anyone could connect.
    let usual = umask(Mode::from_bits_truncate(0o177));
    let listener = UnixListener::bind(path);
    umask(usual);
    Ok(OwnedFd::from(listener?).into())
}
