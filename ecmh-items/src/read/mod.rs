//! From an operand to items, on any number of threads.
//!
//! The threads take turns to read a block of whole records, and each parses and uses its own block while the others
//! read theirs. A block fits in a core's cache, so its bytes are still there when they are hashed.

pub mod abridged;
mod blocks;
pub mod copies;
mod keys;
mod ledger;
mod pass;
mod records;
mod suspicion;

use std::{fmt, thread};

use self::{blocks::Blocks, keys::Keys, pass::Consumer, records::Block};
pub use self::{
    blocks::{BLOCK, LoneCr},
    records::Written,
};
use crate::{
    About, Format, Hint, Input, Name, Options, Reading, Result, Status,
    input::unreadable,
    reading::Rules,
    show::quote,
    table::Header,
    tree::{self, Excludes},
};

/// An operand, ready to be read as items. It displays as the operand's name.
pub struct Items {
    pub(crate) input: Input,
    pub(crate) hint: Hint,
    pub(crate) rules: Rules,
    header: Option<Header>,
    excludes: Excludes,
    /// A directory's items, which are too dear to make again for each pass.
    listing: Option<Vec<Written>>,
    is_at_start: bool,
}

/// What a pass over an operand found.
pub struct Pass {
    pub items: u64,
    /// Whether a CR without an LF ended a line.
    pub met_lone_cr: bool,
}

impl Items {
    /// Reads nothing but a header, if columns go by name.
    pub fn open(input: Input, reading: &Reading) -> Result<Self> {
        Ok(Self::open_all(vec![input], reading)?.remove(0))
    }

    /// Opens operands that will be compared. An ignored column has to be in only one of them.
    pub fn open_all(inputs: Vec<Input>, reading: &Reading) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for input in inputs {
            let (name, hint, excludes) = (input.to_string(), reading.hint.clone(), reading.excludes.clone());
            let rules = reading.rules;
            let mut items = Self { input, hint, rules, header: None, excludes, listing: None, is_at_start: true };
            items.prepare().about(name)?;
            all.push(items);
        }
        let headers = Vec::from_iter(all.iter().filter_map(|items| Some((items, items.header.as_ref()?))));
        let unknown = reading.own_ignore.iter().find(|name| !headers.iter().any(|(_, header)| header.has(name)));
        match unknown.zip(headers.first()) {
            Some((name, (items, header))) => Err(header.lacks(name, "ignore it on the side that has it")).about(items),
            None => Ok(all),
        }
    }

    fn prepare(&mut self) -> Result<()> {
        match (self.input.is_directory(), self.rules.format == Format::Directory) {
            (true, false) => return Err(Status::Usage.because("it is a directory; drop --format, or name a file")),
            (false, true) => return Err(Status::Mismatch.because("it is no directory, as the other side is; name one")),
            _ if self.hint.header.is_none() => return Ok(()),
            _ => {}
        }
        self.input.keep(true);
        let quiet = Rules { progress: Options::default().progress, ..self.rules };
        let (mut blocks, mut block) = (Blocks::new(&mut self.input, quiet)?, Block::default());
        while self.header.is_none() && blocks.next(&mut block)? {
            self.header = Header::find(&block.bytes, block.delimiter(), block.lines_before, &self.hint.columns)?;
        }
        drop(blocks);
        self.input.keep(false);
        self.input.rewind().map_err(unreadable)?;
        if let Some(header) = &self.header {
            (self.hint.header, self.hint.header_line) = (Some(header.compared()), Some(header.line));
        }
        Ok(())
    }

    /// How they are read.
    pub fn hint(&self) -> &Hint {
        &self.hint
    }

    /// Gives every item to one of the threads, in batches, and returns each thread's state. Memory is constant,
    /// unless copies are counted or keys are checked. For a second pass, a stream must have been kept.
    pub(crate) fn fold<T: Send>(
        &mut self,
        rules: Rules,
        start: impl Fn() -> T,
        step: impl Fn(&mut T, &[&[u8]]) -> Result<()> + Sync,
    ) -> Result<(Vec<T>, Pass)> {
        let threads = self.input.len.map_or(u64::MAX, |len| len / BLOCK as u64 + 1).min(rules.threads as u64);
        let (mut states, mut consumers, step) = (Vec::new(), Vec::<Consumer>::new(), &step);
        states.resize_with(threads as usize, start);
        for state in &mut states {
            consumers.push(Box::new(move |items| step(state, items)));
        }
        let pass = self.feed(rules, consumers)?;
        Ok((states, pass))
    }

    fn feed(&mut self, rules: Rules, consumers: Vec<Consumer>) -> Result<Pass> {
        if self.input.is_directory() {
            if self.listing.is_none() {
                self.listing = Some(tree::list(&self.input.path, &self.excludes, rules)?);
            }
            return pass::over_listing(self.listing.as_deref().unwrap_or_default(), consumers).about(&self.input);
        }
        let keys = match rules.assume_unique || self.hint.columns.key.is_empty() {
            true => Keys::Unchecked,
            false if self.input.is_stream() => Keys::exact()?,
            false => Keys::rough()?,
        };
        let (pass, unmet) = self.over_file(rules, &keys, consumers)?;
        if keys.may_repeat() {
            self.over_file(rules, &Keys::exact()?, vec![Box::new(|_| Ok(()))])?;
        }
        if pass.items == 0 && self.header.is_none() && self.input.is_stream() && !rules.allow_empty {
            return Err(Status::Usage.because(format!(
                "{self} is empty, as a pipe is when the command before it fails; check that command, or add \
                 --allow-empty if the set may be empty"
            )));
        }
        match unmet.filter(|_| pass.items > 0) {
            Some(name) => {
                let cause = format!("{self}: no row has a column {}", quote(&name));
                Err(Status::Usage.because(format!("{cause}; correct --columns")))
            }
            None => Ok(pass),
        }
    }

    fn over_file(&mut self, rules: Rules, keys: &Keys, consumers: Vec<Consumer>) -> Result<(Pass, Option<Name>)> {
        if !std::mem::take(&mut self.is_at_start) {
            self.input.rewind().map_err(unreadable).about(&self.input)?;
        }
        pass::over_file(&mut self.input, rules, &self.hint, self.header.as_ref(), keys, consumers).about(&self.input)
    }
}

impl fmt::Display for Items {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input.fmt(f)
    }
}

/// Work that can run on any thread.
pub type Job<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// Runs each job on a thread of its own. They must share their work, as the system may refuse all threads but this one.
pub fn in_parallel(mut jobs: Vec<Job>) -> Result<()> {
    let own = jobs.pop().expect("there is a thread");
    thread::scope(|scope| {
        let helpers = Vec::from_iter(jobs.into_iter().flat_map(|job| thread::Builder::new().spawn_scoped(scope, job)));
        own()?;
        helpers.into_iter().try_for_each(|helper| helper.join().expect("no thread panics"))
    })
}
