//! `diff`: two sketches, a sketch and an item file, or two item files.

use std::{path::Path, process::ExitCode, sync::Mutex};

use ecmh::{
    Difference, Entry, Limits, LiveSet, Side, Sketch,
    session::{Client, Offer, Server, Step},
};

use crate::{
    args,
    choice::{Choice, random},
    failure::{About, Result, Status},
    input::{Content, Input, SketchFile, require_one_stdin},
    items::{Format, Hint, LoneCr, Reading, copies},
    progress, report,
    sets::{self, Counts},
};

enum Operand {
    Items(Input),
    Sketch(SketchFile),
}

impl Operand {
    fn open(path: &Path, choice: &mut Choice, flags: &args::Diff) -> Result<Self> {
        let input = Input::open_with(path, !flags.items.no_decompress)?;
        match input.content {
            Content::Sketch => {
                let file = SketchFile::read(input, Some(&flags.room.limits()))?;
                choice.take_header(file.header.descriptor(), &file.name)?;
                Ok(Self::Sketch(file))
            }
            Content::Items => Ok(Self::Items(input)),
            Content::Certificate => {
                Err(Status::Usage.because(format!("{input} is a certificate, not a set; give it to --namespace")))
            }
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Items(input) => input.to_string(),
            Self::Sketch(file) => file.name.clone(),
        }
    }

    fn hint(&self) -> Option<Hint> {
        if let Self::Sketch(file) = self { Some(file.hint()) } else { None }
    }
}

struct Outcome {
    difference: Difference,
    /// Of both sets together.
    counts: Counts,
    cells: usize,
    bytes: u64,
}

pub fn diff(flags: &args::Diff) -> Result<ExitCode> {
    require_one_stdin(flags.namespace.files().chain([&flags.a, &flags.b]))?;
    let mut choice = Choice::new(&flags.namespace, Some(&flags.items))?;
    let (a, b) = (Operand::open(&flags.a, &mut choice, flags)?, Operand::open(&flags.b, &mut choice, flags)?);
    let header = Hint::first([a.hint(), b.hint(), choice.hint()]);
    let reading = Reading::new(&flags.items, header, &[&flags.a, &flags.b])?;
    let sources = [&a, &b].map(|operand| operand.hint().unwrap_or(reading.hint()));
    sources[0].require_match(&a.name(), sources[1], &b.name())?;

    let (namespace, settings, limits) = (choice.namespace()?, choice.settings(), flags.room.limits());
    let decode = |file: SketchFile| file.decode(&namespace, &settings, &limits);
    let against = |input, side, file: SketchFile| {
        let bytes = file.len;
        Local { input, side, other: decode(file)?, limits }.diff(reading, bytes)
    };
    let outcome = match (a, b) {
        (Operand::Sketch(a), Operand::Sketch(b)) => {
            let (bytes, left, right) = (a.len + b.len, decode(a)?, decode(b)?);
            let counts =
                Counts { items: left.items().unsigned_abs() + right.items().unsigned_abs(), ..Counts::default() };
            Outcome { difference: peel(&left, &right)?, counts, cells: left.cells().min(right.cells()), bytes }
        }
        (Operand::Items(input), Operand::Sketch(file)) => against(input, Side::Left, file)?,
        (Operand::Sketch(file), Operand::Items(input)) => against(input, Side::Right, file)?,
        (Operand::Items(a), Operand::Items(b)) => {
            in_session(&LiveSet::with_settings(&namespace, &settings)?, [a, b], reading, flags)?
        }
    };
    if flags.items.stats {
        report::stats(outcome.counts, &[("cells", &outcome.cells), ("bytes", &outcome.bytes)]);
    }
    report::difference(&outcome.difference, sources, reading.format, &flags.report)
}

fn peel(left: &Sketch, right: &Sketch) -> Result<Difference> {
    let _progress = progress::spinner("decoding".into());
    Ok(left.diff(right)?)
}

/// An item file, and the sketch that it is compared with.
struct Local {
    input: Input,
    side: Side,
    other: Sketch,
    limits: Limits,
}

impl Local {
    fn diff(mut self, mut reading: Reading, bytes: u64) -> Result<Outcome> {
        self.input.keep();
        let (mut counts, mut difference) = self.compare(reading)?;
        // A sketch may hold lines with a CR inside. If it shares one with the file, the file is to be read as it was.
        if counts.met_lone_cr && reading.format == Format::Lines && !difference.as_ref().is_ok_and(Difference::is_empty)
        {
            reading.lone_cr = LoneCr::Counts;
            if let Ok((whole_counts, Ok(whole))) = self.compare(reading)
                && self.shares_cr(&whole, reading)?
            {
                (counts, difference) = (whole_counts, Ok(whole));
            }
            reading.lone_cr = LoneCr::EndsLine;
        }
        // A false promise can cause any failure, so before the sketch is blamed, the promise is checked.
        if difference.is_err() && reading.assume_unique {
            self.input.rewind()?;
            sets::require_unique(&mut self.input, reading)?;
        }
        counts.items += self.other.items().unsigned_abs();
        Ok(Outcome { difference: difference?, counts, cells: self.other.cells(), bytes })
    }

    /// One pass sketches the file. A second checks the difference against it, and finds the text of its long items.
    fn compare(&mut self, reading: Reading) -> Result<(Counts, Result<Difference>)> {
        let Self { input, side, other, limits } = self;
        let empty = Sketch::with_settings(other.namespace(), other.settings(), other.cells())?;
        input.rewind()?;
        let (own, counts) = sets::sketch(empty, input, reading, Some(limits))?;
        let difference = if *side == Side::Left { peel(&own, other) } else { peel(other, &own) };
        drop(own);
        Ok((counts, difference.and_then(|difference| self.audit(difference, reading))))
    }

    fn audit(&mut self, mut difference: Difference, reading: Reading) -> Result<Difference> {
        if !difference.is_empty() {
            let audit = Mutex::new(difference.audit(self.side, reading.assume_unique));
            let see = |(): &mut (), items: &[&[u8]]| {
                let mut audit = audit.lock().expect("no thread panics");
                items.iter().for_each(|item| audit.see(item));
                Ok(())
            };
            self.input.rewind()?;
            reading.fold(&mut self.input, || (), see)?;
            audit.into_inner().expect("no thread panics").finish().about(&self.input)?;
        }
        Ok(difference)
    }

    /// Whether the file has a line with a CR in it that the sketch has too.
    fn shares_cr(&mut self, difference: &Difference, reading: Reading) -> Result<bool> {
        let own = if self.side == Side::Left { difference.left() } else { difference.right() };
        let is_shared = |item: &&[u8]| item.contains(&b'\r') && own.binary_search(&Entry::Item(item.to_vec())).is_err();
        let search = |found: &mut bool, items: &[&[u8]]| {
            *found = *found || items.iter().any(is_shared);
            Ok(())
        };
        self.input.rewind()?;
        Ok(reading.fold(&mut self.input, || false, search)?.0.contains(&true))
    }
}

/// With both sets at hand, no number of cells has to be guessed: the two ends of a session run side by side.
fn in_session(empty: &LiveSet, [a, b]: [Input; 2], reading: Reading, flags: &args::Diff) -> Result<Outcome> {
    let ((left, in_a), (right, in_b)) = (sets::live(empty, a, reading)?, sets::live(empty, b, reading)?);
    let counts = Counts { items: in_a.items + in_b.items, duplicates: in_a.duplicates + in_b.duplicates, ..in_a };
    // Nothing is received, so memory grows only with the user's own files.
    let mut limits = flags.room.limits();
    limits.memory = flags.room.max_memory.unwrap_or(usize::MAX);
    (limits.bytes, limits.item_len) = (u64::MAX, flags.items.max_item.saturating_add(copies::NUMBER_LEN));

    let _progress = progress::spinner("decoding".into());
    let (mut client, mut request) = Client::start(&left, &Offer::of(&right)?, random()?, &limits)?;
    let (mut server, mut bytes) = (Server::new(&right, &limits), 0);
    loop {
        let answer = server.receive(&request)?.expect("only the client's farewell has no answer");
        bytes += (request.len() + answer.len()) as u64;
        match client.receive(&answer)? {
            Step::Send(next) => request = next,
            Step::Finish(_, difference) => return Ok(Outcome { difference, counts, cells: client.cells(), bytes }),
        }
    }
}
