//! Files, processes and sockets on Windows.

use std::{
    fs::{File, Metadata},
    io,
    os::windows::{
        io::{AsHandle, OwnedHandle},
        process::CommandExt,
    },
    path::{self, Component, Path, PathBuf, Prefix},
    process::{Child, Command},
    sync::{Mutex, mpsc::Sender},
};

use same_file::Handle;
use socket2::Socket;

/// A standard stream as a file of its own.
pub fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// Whether a file has a length, and can be read again. The metadata of a pipe would say that it is a file.
pub fn is_regular(file: &File) -> io::Result<bool> {
    Ok(winapi_util::file::typ(file)?.is_disk())
}

/// Whether a path names something such as `NUL` or a pipe, which is written to and not replaced.
pub fn is_device(path: &Path) -> bool {
    let is_device = |first: Component<'_>| matches!(first, Component::Prefix(prefix) if matches!(prefix.kind(), Prefix::DeviceNS(_)));
    path::absolute(path).is_ok_and(|path| path.components().next().is_some_and(is_device))
}

/// What tells one regular file from all others.
#[derive(PartialEq)]
pub struct Identity(Handle);

impl Identity {
    /// Opening a named pipe would use up its connection.
    pub fn of_path(path: &Path) -> Option<Self> {
        if is_device(path) { None } else { Self::of_file(File::open(path).ok()?) }
    }

    pub fn of_file(file: File) -> Option<Self> {
        if is_regular(&file).ok()? { Handle::from_file(file).ok().map(Self) } else { None }
    }
}

/// What changes when a file is written or replaced.
pub fn version(metadata: &Metadata) -> impl std::hash::Hash + use<> {
    (metadata.len(), metadata.modified().ok(), metadata.created().ok())
}

/// Other processes' files are not listed.
pub fn find_open_for_writing(_: &dyn Fn(&Path) -> bool) -> Option<PathBuf> {
    None
}

/// Access lists are not read, so any file may be private.
pub fn why_private(_: &Path) -> io::Result<Option<String>> {
    Ok(Some("as far as can be told on Windows".into()))
}

/// A socket could not be made for its owner alone.
pub fn listen_at(_: &Path) -> io::Result<Socket> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "Unix sockets are not served on Windows"))
}

/// The system's shell, about to run a command.
///
/// `cmd` does not undo the escapes that `arg` would add. With `/S` it drops the outer quotes and takes the rest as
/// written, and with `/D` it runs no AutoRun command, whose output would come before the session.
pub fn shell(command: &str) -> Command {
    let mut shell = Command::new("cmd");
    shell.raw_arg(format!("/D /S /C \"{command}\""));
    shell
}

/// `cmd` has no way to fail a pipeline for any command but its last.
pub use shell as strict_shell;

/// The numbers of this process's children, each with a handle that keeps its number from being used again.
static CHILDREN: Mutex<Vec<(u32, OwnedHandle)>> = Mutex::new(Vec::new());

/// Starts a child. It and all that it starts are ended by [`end_descendants`].
pub fn start(command: &mut Command) -> io::Result<Child> {
    let child = command.spawn()?;
    CHILDREN.lock().expect("no thread panics").push((child.id(), child.as_handle().try_clone_to_owned()?));
    Ok(child)
}

pub fn end_descendants() {
    for (child, _handle) in CHILDREN.lock().expect("no thread panics").drain(..) {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.to_string()]).output();
    }
}

/// There is no such signal.
pub fn on_hangup(_: Sender<()>) -> io::Result<()> {
    Ok(())
}

/// Who may open a new file. Its folder decides that.
#[derive(Clone, Copy)]
pub struct Access;

impl Access {
    pub fn like(_sources: &[PathBuf]) -> Self {
        Self
    }

    pub fn grant<T>(self, options: &mut T) -> &mut T {
        options
    }
}
