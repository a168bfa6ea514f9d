//! From a file to items, on any number of threads.
//!
//! The threads take turns to read a block of whole records, and each parses and uses its own block while the others
//! read theirs. A block fits in a core's cache, so its bytes are still there when they are hashed.

mod blocks;
pub mod copies;
mod format;
mod records;
mod suspicion;
mod table;

use std::{
    path::Path,
    sync::Mutex,
    thread::{self, available_parallelism},
};

pub use self::{
    blocks::LoneCr,
    format::{Format, Hint},
};
use self::{
    blocks::{BLOCK, Blocks},
    copies::Copies,
    records::Block,
};
use crate::{
    args,
    failure::{About, Failure, Result, Status},
    input::Input,
};

/// How to read a file of items.
#[derive(Clone, Copy)]
pub struct Reading {
    pub format: Format,
    /// Whether a flag gave the format. Otherwise a file that does not look like it is refused.
    is_asked: bool,
    /// Whether each copy of an item becomes an item of its own.
    pub is_multiset: bool,
    pub assume_unique: bool,
    pub lone_cr: LoneCr,
    delimiter: Option<u8>,
    allow_empty: bool,
    max_item: usize,
    pub threads: usize,
    pub show_progress: bool,
}

/// What a pass over a file found.
pub struct Pass {
    pub items: u64,
    /// Whether a CR without an LF ended a line.
    pub met_lone_cr: bool,
}

/// What takes one thread's batches of items.
type Consumer<'a> = Box<dyn FnMut(&[&[u8]]) -> Result<()> + Send + 'a>;

impl Reading {
    /// The format is that of the flags, or else of the header, or if there is no header, of the files' names.
    pub fn new(flags: &args::Items, header: Option<Hint>, files: &[&Path]) -> Result<Self> {
        let asked = Format::asked(flags, header.and_then(|header| header.format))?;
        let format = match (asked, header) {
            (Some(format), _) => format,
            // The output's terminator is for its reader to choose, or a peer could pass off one item as several lines.
            (None, Some(Hint { format: Some(Format::Nul), .. })) => {
                return Err(Status::Mismatch
                    .because("the other side's items end in NUL; add -z if yours do too, or else --format lines"));
            }
            (None, Some(header)) => header.format.unwrap_or(Format::Lines),
            (None, None) if files.iter().any(|path| table::is_named(path)) => Format::Csv,
            (None, None) => Format::Lines,
        };
        let inherits = header.is_some_and(|header| header.is_multiset && header.format != Some(Format::Csv));
        Ok(Self {
            format,
            is_asked: asked.is_some(),
            is_multiset: flags.multiset || format == Format::Csv || inherits,
            assume_unique: flags.assume_unique,
            lone_cr: LoneCr::EndsLine,
            delimiter: flags.delimiter,
            allow_empty: flags.allow_empty,
            max_item: flags.max_item,
            threads: flags.threads.map_or_else(|| available_parallelism().map_or(1, usize::from), usize::from),
            show_progress: true,
        })
    }

    pub fn hint(self) -> Hint {
        Hint { format: Some(self.format), is_multiset: self.is_multiset }
    }

    /// The same, without the promise that no item comes twice.
    pub fn checking_repeats(self) -> Self {
        Self { assume_unique: false, ..self }
    }

    /// Gives every item to one of the threads, in batches, and returns each thread's state. Memory is constant,
    /// unless copies are counted.
    pub fn fold<T: Send>(
        self,
        input: &mut Input,
        start: impl Fn() -> T,
        step: impl Fn(&mut T, &[&[u8]]) -> Result<()> + Sync,
    ) -> Result<(Vec<T>, Pass)> {
        let threads = input.len.map_or(u64::MAX, |len| len / BLOCK as u64 + 1).min(self.threads as u64);
        let (mut states, mut consumers, step) = (Vec::new(), Vec::<Consumer>::new(), &step);
        states.resize_with(threads as usize, start);
        for state in &mut states {
            consumers.push(Box::new(move |items| step(state, items)));
        }
        let pass = self.feed(input, consumers)?;
        Ok((states, pass))
    }

    /// Runs each consumer on a thread of its own.
    fn feed(self, input: &mut Input, mut consumers: Vec<Consumer>) -> Result<Pass> {
        let (name, is_pipe) = (input.to_string(), input.is_pipe());
        let copies = self.is_multiset.then(|| Copies::new(self.assume_unique)).transpose()?;
        let blocks = Mutex::new(Blocks::new(input, self).about(&name)?);
        let blocks = || blocks.lock().expect("no thread panics");
        let work = |mut consumer: Consumer| {
            let (mut block, mut decoded, mut numbered, mut count) = (Block::default(), Vec::new(), Vec::new(), 0);
            while { blocks().next(&mut block) }? {
                let mut items = block.items(self.format, &mut decoded)?;
                self.require_fits(items.iter().map(|item| item.len()).max().unwrap_or(0))?;
                if let Some(copies) = &copies {
                    copies.number(&mut items, &mut numbered);
                }
                count += items.len() as u64;
                consumer(&items)?;
            }
            Ok(count)
        };
        let work = |consumer| work(consumer).inspect_err(|_: &Failure| blocks().stop());
        let own = consumers.pop().expect("there is a thread");
        let items = thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |consumer| thread::Builder::new().spawn_scoped(scope, move || work(consumer));
            let helpers: Vec<_> = consumers.into_iter().flat_map(spawn).collect();
            let mut items = work(own)?;
            for helper in helpers {
                items += helper.join().expect("no thread panics")?;
            }
            Ok::<_, Failure>(items)
        });
        let items = items.about(&name)?;
        if items == 0 && is_pipe && !self.allow_empty {
            return Err(Status::Usage.because(format!(
                "{name} is empty, as a pipe is when the command before it fails; check that command, or add \
                 --allow-empty if the set may be empty"
            )));
        }
        Ok(Pass { items, met_lone_cr: blocks().met_lone_cr() })
    }

    fn require_fits(self, len: usize) -> Result<()> {
        if len <= self.max_item {
            return Ok(());
        }
        Err(Status::Io
            .because(format!("an item has over {} bytes; check --format, or raise --max-item", self.max_item)))
    }
}
