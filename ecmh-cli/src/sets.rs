//! From files to the library's forms of a set.

use std::sync::Mutex;

use ecmh::{Limits, LiveSet, Namespace, Settings, Sketch, SketchBuilder, SketchHeader};

use crate::{
    failure::{About, Result, Status, note},
    format::Format,
    input::Input,
    items::Reading,
};

/// A sketch file whose length and SHA-256 have been checked, and whose cells are still bytes.
pub struct SketchFile {
    pub name: String,
    pub header: SketchHeader,
    pub bytes: Vec<u8>,
}

impl SketchFile {
    /// Given the limits under which its cells will be read, a file too long to be within them is not read to its end.
    pub fn read(mut input: Input, limits: Option<&Limits>) -> Result<Self> {
        if input.start == Namespace::CERTIFICATE_MAGIC {
            return Err(
                Status::Usage.because(format!("{input} is a certificate, not a sketch; give it to --namespace"))
            );
        }
        let most = limits.map_or(u64::MAX, longest);
        // What does not start as a sketch is refused by its start alone, however long it is.
        let bytes = if input.start == Sketch::MAGIC { input.within(most)? } else { Some(input.start.clone()) };
        let bytes = bytes.ok_or_else(|| {
            let cause = format!("{input} has over {most} bytes, as no sketch within the limits does");
            Status::Io.because(format!("{cause}; raise --max-cells and --max-memory"))
        })?;
        Ok(Self { header: SketchHeader::parse(&bytes).about(&input)?, name: input.to_string(), bytes })
    }

    pub fn format(&self) -> Option<Format> {
        Format::from_hint(self.header.hint())
    }

    pub fn decode(&self, namespace: &Namespace, settings: &Settings, limits: &Limits) -> Result<Sketch> {
        Sketch::from_bytes_in(namespace, settings, &self.bytes, limits).about(&self.name)
    }
}

/// A bound on the bytes of a sketch. Its header has under 2 MiB, and a cell under 64 bytes beside its sum of items.
fn longest(limits: &Limits) -> u64 {
    (limits.cells as u64).saturating_mul(64).saturating_add(limits.memory as u64).saturating_add(2 << 20)
}

/// What reading a file found.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub items: u64,
    pub duplicates: u64,
}

/// Adds a file's items to an empty sketch, whose item sums may take `memory` bytes.
pub fn sketch(
    empty: Sketch,
    input: Input,
    mut reading: Reading,
    assume_unique: bool,
    memory: usize,
) -> Result<(Sketch, Counts)> {
    // Each thread has cells of its own. Together they take no more than the limit, or the longest usual sketch.
    let (cells, inline) = (empty.cells(), empty.settings().inline);
    let room = memory / cells;
    reading.threads = reading.threads.min((Limits::default().cells / cells).min(room / inline.max(1)).max(1));
    let builder = SketchBuilder::new(empty);
    let mut builder = if assume_unique { builder } else { builder.deduplicate() };
    let insert = |fork: &mut SketchBuilder, items: &[&[u8]]| {
        if let Some(item) = items.iter().find(|item| room < item.len() && item.len() <= inline) {
            let cause = format!("{cells} cells of {} bytes are more than the limit of {memory} bytes", item.len());
            return Err(Status::Io.because(format!("{cause}; raise --max-memory")));
        }
        items.iter().for_each(|item| fork.insert(item));
        Ok(())
    };
    let (forks, read) = reading.fold(input, || builder.fork(), insert)?;
    forks.into_iter().try_for_each(|fork| builder.join(fork))?;
    let duplicates = builder.duplicates();
    Ok((builder.finish(), Counts { items: read - duplicates, duplicates }))
}

/// Adds a file's items to an empty live set, which finds duplicates at no extra cost.
pub fn live(empty: &LiveSet, input: Input, reading: Reading, assume_unique: bool) -> Result<(LiveSet, Counts)> {
    let (name, set) = (input.to_string(), Mutex::new(empty.clone()));
    let insert = |(): &mut (), items: &[&[u8]]| {
        if reading.threads == 1 {
            set.lock().expect("no thread panics").insert_all(items);
        } else {
            // Hashing and mapping are most of the work, and are done outside the lock.
            let mut part = empty.clone();
            part.insert_all(items);
            set.lock().expect("no thread panics").merge(&part)?;
        }
        Ok(())
    };
    let (_, read) = reading.fold(input, || (), insert)?;
    let set = set.into_inner().expect("no thread panics");
    let counts = Counts { items: set.len() as u64, duplicates: read - set.len() as u64 };
    if assume_unique && counts.duplicates > 0 {
        note!("ecmh: warning: --assume-unique is false: {name} has {} duplicates, which count once", counts.duplicates);
    }
    Ok((set, counts))
}
