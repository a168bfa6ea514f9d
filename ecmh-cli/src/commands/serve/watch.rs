//! Telling when a served file or directory has changed, and when its writer is done.
//!
//! Polling works on every file system, through links and across renames. A source is read only when it has been still
//! for a while and nobody is seen to have it open for writing, and the reading counts only if it stayed still.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use ecmh_items::{Format, Reading};

use super::ANNOUNCE_AFTER;
use crate::{
    failure::note,
    os,
    source::{Source, is_stdin},
};

const POLL: Duration = Duration::from_millis(200);
const STILL: Duration = Duration::from_secs(1);
/// No former set can be served during the first wait, and the writer of a log may never close it.
pub const FIRST_WAIT: Duration = Duration::from_secs(10);

pub struct Watch {
    source: Source,
    reading: Reading,
    /// Whether it can be read again, as a pipe cannot.
    is_repeatable: bool,
    /// A hash of the metadata, and since when it has been so.
    stamp: (u64, Instant),
    /// Whether there is something to read.
    is_due: bool,
    /// How long the last look took.
    cost: Duration,
    /// What was last reported to be open.
    held: Option<PathBuf>,
}

impl Watch {
    /// To be made before the first reading.
    pub fn new(source: &Source, reading: &Reading) -> Self {
        let is_repeatable = source.path().is_none_or(|path| {
            !is_stdin(path) && os::descriptor(path).is_none() && (path.is_dir() || !os::is_device(path))
        });
        let (source, reading, stamp) = (source.clone(), reading.clone(), (0, Instant::now()));
        let mut watch = Self { source, reading, is_repeatable, stamp, is_due: false, cost: Duration::ZERO, held: None };
        watch.has_changed();
        Self { is_due: false, ..watch }
    }

    /// The time until the next look. Those at a large directory take a twentieth of one core.
    pub fn interval(&self) -> Duration {
        POLL.max(20 * self.cost)
    }

    /// Has the source read again, changed or not.
    pub fn ask(&mut self) {
        self.is_due = self.is_repeatable;
        if !self.is_repeatable {
            note!("ecmh: {} can be read only once; serve a file, or use --from", self.source);
        }
    }

    /// Returns when the first reading can start, which is within the limit. An empty file that is allowed is ready.
    pub fn wait_for_writer(mut self, limit: Duration, allow_empty: bool) -> Self {
        let start = Instant::now();
        let is_empty = |path: &PathBuf| path.metadata().is_ok_and(|own| own.is_file() && own.len() == 0);
        while let Some(file) = self.open_file().filter(|_| !(allow_empty && self.source.path().is_some_and(is_empty))) {
            let Some(left) = limit.checked_sub(start.elapsed()) else {
                note!("ecmh: warning: {file:?} is still open for writing, and is served as it is");
                break;
            };
            // Scripts take the address from the first line of the log.
            if start.elapsed() > 2 * ANNOUNCE_AFTER {
                self.report(Some(file));
            }
            thread::sleep(self.interval().min(left));
            self.has_changed();
        }
        Self { is_due: false, held: None, ..self }
    }

    /// Whether to read again now.
    pub fn is_ready(&mut self) -> bool {
        if self.source.path().is_none() {
            return std::mem::take(&mut self.is_due);
        } else if self.has_changed() || !self.is_due || self.stamp.1.elapsed() < STILL {
            return false;
        }
        self.report(self.open_file());
        self.is_due = self.held.is_some();
        !self.is_due
    }

    /// A file of the source that is open for writing.
    fn open_file(&self) -> Option<PathBuf> {
        let root = self.source.path().filter(|_| self.is_repeatable)?.canonicalize().ok()?;
        os::find_open_for_writing(&|file| file.strip_prefix(&root).is_ok_and(|within| !self.reading.excludes(within)))
    }

    fn report(&mut self, held: Option<PathBuf>) {
        if let Some(file) = held.as_ref().filter(|_| held != self.held) {
            note!("waiting for {file:?} to be closed by its writer");
        }
        self.held = held;
    }

    /// Whether it differs from the last look.
    pub fn has_changed(&mut self) -> bool {
        let Some(path) = self.source.path().filter(|_| self.is_repeatable) else { return false };
        let (start, mut hasher) = (Instant::now(), DefaultHasher::new());
        if self.reading.format() == Format::Directory {
            let mut see =
                |path: &Path| (path, path.symlink_metadata().ok().as_ref().map(os::version)).hash(&mut hasher);
            self.reading.walk(path, &mut see).is_ok().hash(&mut hasher);
        } else {
            path.metadata().ok().as_ref().map(os::version).hash(&mut hasher);
        }
        self.cost = start.elapsed();
        let has_changed = hasher.finish() != self.stamp.0;
        if has_changed {
            (self.stamp, self.is_due) = ((hasher.finish(), Instant::now()), true);
        }
        has_changed
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;

    use ecmh_items::Options;

    use super::*;

    #[test]
    fn the_first_wait_ends_though_the_writer_does_not() {
        for line in ["", "more\n"] {
            let mut log = tempfile::NamedTempFile::new().unwrap();
            let reading = Reading::new(&Options::default(), None, &[]).unwrap();
            let watch = Watch::new(&Source::Path(log.path().into()), &reading);
            let waiting = thread::spawn(move || watch.wait_for_writer(POLL, false));
            for _ in (0..6000).take_while(|_| !waiting.is_finished()) {
                log.write_all(line.as_bytes()).unwrap();
                thread::sleep(Duration::from_millis(10));
            }
            assert!(waiting.is_finished() && waiting.join().unwrap().open_file().is_some());
        }
    }
}
