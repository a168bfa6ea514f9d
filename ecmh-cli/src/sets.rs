//! From files to the library's forms of a set.

use std::sync::Mutex;

use ecmh::{Limits, LiveSet, Sketch, SketchBuilder};

use crate::{
    failure::{Result, Status, note},
    input::Input,
    items::{Reading, copies},
    report,
};

/// What reading a file found.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub items: u64,
    pub duplicates: u64,
    /// Whether a CR without an LF ended a line.
    pub met_lone_cr: bool,
}

/// Adds a file's items to an empty sketch. Given limits, it stays a size that could be decoded within them.
pub fn sketch(
    empty: Sketch,
    input: &mut Input,
    mut reading: Reading,
    limits: Option<&Limits>,
) -> Result<(Sketch, Counts)> {
    let (cells, inline) = (empty.cells(), empty.settings().inline);
    // Each thread has cells of its own. The limits allow for the received sketch, the sum and one thread's. Several
    // threads run only if, at the greatest width, they fit a quarter of the memory; or without limits, the most cells.
    let memory = limits.map_or(usize::MAX, |limits| limits.memory);
    let spare_cells = limits.map_or(Limits::default().cells, |_| memory / 4 / (inline + 256));
    reading.threads = reading.threads.min(spare_cells / cells).max(1);
    let widest = (memory / cells / 3).saturating_sub(128).max(32);

    let builder = SketchBuilder::new(empty);
    let mut builder = if reading.assume_unique || reading.is_multiset { builder } else { builder.deduplicate() };
    let insert = |fork: &mut SketchBuilder, items: &[&[u8]]| {
        if let Some(item) = items.iter().find(|item| widest < item.len() && item.len() <= inline) {
            let cause = format!("decoding {cells} cells of {} bytes takes more than {memory} bytes", item.len());
            return Err(Status::Io.because(format!("{cause} of memory; raise --max-memory")));
        }
        items.iter().for_each(|item| fork.insert(item));
        Ok(())
    };
    let (forks, pass) = reading.fold(input, || builder.fork(), insert)?;
    forks.into_iter().try_for_each(|fork| builder.join(fork))?;
    let duplicates = builder.duplicates();
    Ok((builder.finish(), Counts { items: pass.items - duplicates, duplicates, met_lone_cr: pass.met_lone_cr }))
}

/// Adds a file's items to an empty live set, which finds duplicates at no extra cost.
pub fn live(empty: &LiveSet, mut input: Input, reading: Reading) -> Result<(LiveSet, Counts)> {
    let set = Mutex::new(empty.clone());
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
    let (_, pass) = reading.checking_repeats().fold(&mut input, || (), insert)?;
    let set = set.into_inner().expect("no thread panics");
    let duplicates = pass.items - set.len() as u64;
    if reading.assume_unique && duplicates > 0 {
        note!("ecmh: warning: --assume-unique is false: {input} has {duplicates} duplicates, which count once");
    }
    let counts = Counts { items: set.len() as u64, duplicates, met_lone_cr: pass.met_lone_cr };
    Ok((set, counts))
}

/// Refuses a file in which an item comes twice, and names the least such item.
pub fn require_unique(input: &mut Input, mut reading: Reading) -> Result<()> {
    reading.is_multiset = true;
    let note_repeats = |(count, least): &mut (u64, Option<Vec<u8>>), items: &[&[u8]]| {
        for (item, _) in items.iter().map(|copy| copies::split(copy)).filter(|&(_, number)| number > 1) {
            *count += 1;
            if least.as_deref().is_none_or(|least| item < least) {
                *least = Some(item.into());
            }
        }
        Ok(())
    };
    let (states, _) = reading.checking_repeats().fold(input, Default::default, note_repeats)?;
    let Some(item) = states.iter().flat_map(|(_, least)| least).min() else { return Ok(()) };
    Err(Status::Usage.because(format!(
        "--assume-unique is false: {input} has {} duplicates, such as {}; run without it",
        states.iter().map(|(count, _)| count).sum::<u64>(),
        report::quote(item, reading.format)
    )))
}
