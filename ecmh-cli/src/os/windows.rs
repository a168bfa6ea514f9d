//! Files, processes and sockets on Windows.

use std::{
    fs::File,
    io,
    os::windows::{io::AsHandle, process::CommandExt},
    path::{self, Component, Path, Prefix},
    process::{Child, Command},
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

/// The processes that descend from a child.
pub struct Descendants;

impl Descendants {
    pub fn watch() -> io::Result<Self> {
        Ok(Self)
    }

    /// Ends a child, and everything that it started.
    pub fn end(&self, mut child: Child) {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
        let _ = child.kill().and_then(|()| child.wait());
    }
}
