//! The file of `--accept`. It is only ever added to, and is opened for each client, so it can be moved away at any time.

use std::{
    fs::{File, OpenOptions},
    io::{self, Read, Write},
    path::PathBuf,
};

use ecmh_items::{Format, Hint, Reading, additions};

use crate::{
    args,
    failure::{About, Result, Status},
    os::{self, Access},
    output::{Output, is_stdout},
    source::Source,
};

#[derive(Clone)]
pub struct Inbox {
    path: PathBuf,
    /// That of the served file, whose future items these are.
    access: Access,
    /// The most bytes that the file may have.
    pub most: u64,
}

impl Inbox {
    /// That of the flags, if they give one.
    pub fn new(flags: &args::Serve, source: &Source, reading: &Reading) -> Result<Option<Self>> {
        let Some(path) = &flags.accept else { return Ok(None) };
        if reading.format() == Format::Directory {
            let cause = "--accept cannot take files, as a directory's items hold only their hashes";
            return Err(Status::Usage.because(format!("{cause}; copy the paths that `sync --left` prints")));
        } else if is_stdout(path) || os::is_device(path) {
            return Err(Status::Usage.because("--accept needs a regular file, or a name for a new one"));
        }
        Output::new(path, flags.namespace.files().chain(source.path()))?;
        let access = Access::like(source.path().cloned().as_slice());
        Ok(Some(Self { path: path.clone(), access, most: flags.max_accept }))
    }

    /// Adds all of the items that the file lacks, or none, and says how many. They are then on the disk.
    pub fn store(&self, hint: &Hint, items: &[Vec<u8>]) -> Result<usize> {
        let name = self.path.display();
        let unwritable = |error: io::Error| Status::Io.because(format!("cannot write {name}: {error}"));
        let mut options = OpenOptions::new();
        self.access.grant(&mut options).read(true).write(true).create(true).truncate(false);
        let mut file = options.open(&self.path).map_err(unwritable)?;
        let mut held = Vec::new();
        // Other threads, and other servers, may have the same file.
        file.lock()
            .and_then(|()| (&file).take(self.most.saturating_add(1)).read_to_end(&mut held))
            .map_err(unwritable)?;
        let fits = |more: usize| match (held.len() + more) as u64 <= self.most {
            true => Ok(()),
            false => {
                let cause = format!("{name} would have over {} bytes", self.most);
                Err(Status::Io.because(format!("{cause}; move it away, or raise --max-accept")))
            }
        };
        let (bytes, count) = fits(0).and_then(|()| additions(hint, &held, items).about(format!("adding to {name}")))?;
        fits(bytes.len())?;
        // A new file is on the disk only once its directory is.
        let sync_directory = || match held.is_empty() && cfg!(unix) {
            true => File::open(self.path.canonicalize()?.with_file_name("."))?.sync_all(),
            false => Ok(()),
        };
        let written = file.write_all(&bytes).and_then(|()| file.sync_data()).and_then(|()| sync_directory());
        written.inspect_err(|_| _ = file.set_len(held.len() as u64)).map_err(unwritable)?;
        Ok(count)
    }
}
