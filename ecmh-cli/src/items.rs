//! From a file to items, in constant memory and on any number of threads.
//!
//! The threads take turns to read a block of whole records, and each parses and uses its own block while the others
//! read theirs. A block fits in a core's cache, so its bytes are still there when they are hashed.

use std::{
    io::Read,
    mem,
    sync::{Mutex, Once},
    thread::{self, available_parallelism},
};

use indicatif::ProgressBar;

use crate::{
    args,
    failure::{About, Failure, Result, Status, note},
    format::Format,
    input::{Input, text, unreadable},
    progress,
};

const BLOCK: usize = 1 << 18;

/// How to read a file of items.
#[derive(Clone, Copy)]
pub struct Reading {
    pub format: Format,
    pub max_item: usize,
    pub threads: usize,
    pub show_progress: bool,
}

impl Reading {
    pub fn new(flags: &args::Items, format: Format) -> Self {
        let threads = flags.threads.map_or_else(|| available_parallelism().map_or(1, usize::from), usize::from);
        Self { format, max_item: flags.max_item, threads, show_progress: true }
    }

    /// Gives every item to one of the threads, in batches. Returns each thread's state, and the number of items.
    pub fn fold<T: Send>(
        self,
        input: Input,
        start: impl Fn() -> T + Sync,
        step: impl Fn(&mut T, &[&[u8]]) -> Result<()> + Sync,
    ) -> Result<(Vec<T>, u64)> {
        let name = input.to_string();
        let blocks = input.len.map_or(u64::MAX, |len| len / BLOCK as u64 + 1);
        let source = Mutex::new(Source::new(input, self).about(&name)?);
        let source = || source.lock().expect("no thread panics");
        let work = || {
            let (mut state, mut count) = (start(), 0);
            let (mut block, mut decoded) = (Block::default(), Vec::new());
            while { source().next(&mut block) }? {
                let items = block.items(self, &mut decoded)?;
                count += items.len() as u64;
                step(&mut state, &items)?;
            }
            Ok((state, count))
        };
        let work = || work().inspect_err(|_: &Failure| source().finished = true);
        let results: Result<Vec<_>> = thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let helpers =
                (1..blocks.min(self.threads as u64)).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work));
            let helpers: Vec<_> = helpers.collect();
            [work()]
                .into_iter()
                .chain(helpers.into_iter().map(|helper| helper.join().expect("no thread panics")))
                .collect()
        });
        let (states, counts): (Vec<T>, Vec<u64>) = results.about(name)?.into_iter().unzip();
        Ok((states, counts.iter().sum()))
    }

    fn require_fits(self, len: usize) -> Result<()> {
        if len <= self.max_item {
            return Ok(());
        }
        Err(Status::Io
            .because(format!("an item has over {} bytes; check --format, or raise --max-item", self.max_item)))
    }
}

struct Source {
    reader: Box<dyn Read + Send>,
    reading: Reading,
    /// The start of a record, left over from the last block.
    carry: Vec<u8>,
    /// Counted for hex alone, where a line can be wrong.
    lines: u64,
    finished: bool,
}

impl Source {
    fn new(input: Input, reading: Reading) -> Result<Self> {
        if let Format::Raw(width) = reading.format {
            reading.require_fits(width as usize)?;
        }
        let bar = if reading.show_progress {
            progress::bytes(format!("reading {input}"), input.len)
        } else {
            ProgressBar::hidden()
        };
        let reader = bar.wrap_read(input.reader);
        let reader: Box<dyn Read + Send> = match reading.format {
            Format::Lines | Format::Hex => text(&input.start, reader).map_err(unreadable)?,
            Format::Raw(_) | Format::Nul => Box::new(reader),
        };
        Ok(Self { reader, reading, carry: Vec::new(), lines: 0, finished: false })
    }

    /// Fills the block with whole records, unless the input has ended.
    fn next(&mut self, block: &mut Block) -> Result<bool> {
        if self.finished {
            return Ok(false);
        }
        let format = self.reading.format;
        let bytes = &mut block.bytes;
        bytes.clear();
        bytes.append(&mut self.carry);
        let end = loop {
            let searched = bytes.len();
            bytes.reserve(BLOCK);
            self.finished = self.reader.by_ref().take(BLOCK as u64).read_to_end(bytes).map_err(unreadable)? < BLOCK;
            let whole = match format {
                _ if self.finished => break bytes.len(),
                Format::Raw(width) => bytes.len() - bytes.len() % width as usize,
                _ => memchr::memrchr(format.terminator(), &bytes[searched..]).map_or(0, |last| searched + last + 1),
            };
            if whole > 0 {
                break whole;
            }
            // Hex takes two bytes for one, and a little more. Parsing applies the limit exactly.
            self.reading.require_fits(bytes.len() / 3)?;
        };
        self.carry.extend(bytes.drain(end..));
        if format == Format::Lines && !bytes.contains(&b'\n') && bytes.trim_ascii_end().contains(&b'\r') {
            // `diff` can read a file several times.
            static WARNING: Once = Once::new();
            WARNING.call_once(|| note!("ecmh: warning: a CR alone ends no line; convert the input's line ends to LF"));
        }
        if format == Format::Hex {
            let lines = self.lines + memchr::memchr_iter(b'\n', bytes).count() as u64;
            block.lines_before = mem::replace(&mut self.lines, lines);
        }
        Ok(true)
    }
}

#[derive(Default)]
struct Block {
    bytes: Vec<u8>,
    lines_before: u64,
}

impl Block {
    fn items<'a>(&'a self, reading: Reading, decoded: &'a mut Vec<u8>) -> Result<Vec<&'a [u8]>> {
        let items: Vec<_> = match reading.format {
            Format::Raw(width) => return self.fixed_records(width as usize),
            Format::Hex => self.hex_records(decoded)?,
            Format::Nul => self.records(0).collect(),
            Format::Lines => {
                let lines = self.records(b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
                lines.filter(|line| !line.is_empty()).collect()
            }
        };
        reading.require_fits(items.iter().map(|item| item.len()).max().unwrap_or(0))?;
        Ok(items)
    }

    /// The last record needs no terminator.
    fn records(&self, terminator: u8) -> impl Iterator<Item = &[u8]> {
        let unterminated = self.bytes.last().is_some_and(|&last| last != terminator).then_some(self.bytes.len());
        let mut start = 0;
        let ends = memchr::memchr_iter(terminator, &self.bytes).chain(unterminated);
        ends.map(move |end| &self.bytes[mem::replace(&mut start, end + 1)..end])
    }

    fn fixed_records(&self, width: usize) -> Result<Vec<&[u8]>> {
        match self.bytes.len() % width {
            0 => Ok(self.bytes.chunks_exact(width).collect()),
            partial => Err(Status::Usage.because(format!(
                "the last record has {partial} of {width} bytes; check --width, and that the file is whole"
            ))),
        }
    }

    fn hex_records<'a>(&self, decoded: &'a mut Vec<u8>) -> Result<Vec<&'a [u8]>> {
        decoded.resize(self.bytes.len() / 2, 0);
        let (mut spare, mut items) = (&mut decoded[..], Vec::new());
        for (number, line) in (self.lines_before + 1..).zip(self.records(b'\n')) {
            let line = line.trim_ascii();
            let digits = match line {
                [] => continue,
                [b'0', b'x' | b'X', digits @ ..] if !digits.is_empty() => digits,
                digits => digits,
            };
            let item = spare.split_off_mut(..digits.len() / 2).expect("two digits make one byte");
            const_hex::decode_to_slice(digits, item).map_err(|_| not_hex(number, line, digits))?;
            items.push(&*item);
        }
        Ok(items)
    }
}

fn not_hex(number: u64, line: &[u8], digits: &[u8]) -> Failure {
    let cause = match digits.iter().find(|digit| !digit.is_ascii_hexdigit()) {
        Some(stray) => format!("'{}' is not a hex digit", stray.escape_ascii()),
        None => format!("it has an odd number of digits ({})", digits.len()),
    };
    let (shown, more) =
        line.split_at_checked(80).filter(|(_, rest)| !rest.is_empty()).map_or((line, ""), |(start, _)| (start, "..."));
    Status::Usage.because(format!(
        "line {number} (\"{}{more}\") is not an ID in hex: {cause}; correct it, or use --format lines",
        shown.escape_ascii()
    ))
}
