//! `diff`: two sketches, a sketch and an item file, or two item files.

use std::{
    io::Cursor,
    path::Path,
    process::ExitCode,
    sync::{Arc, Mutex},
};

use ecmh::{
    Difference, Limits, LiveSet, Side, Sketch,
    session::{Client, Offer, Server, Step},
};

use crate::{
    args,
    choice::{Choice, random},
    failure::{About, Result, Status, note},
    format::Format,
    input::{Content, Input, require_one_stdin},
    items::Reading,
    progress, report,
    sets::{self, Counts, SketchFile},
};

enum Operand {
    Items(Input),
    Sketch(SketchFile),
}

struct Outcome {
    difference: Difference,
    /// Of both sets together.
    counts: Counts,
    cells: usize,
    bytes: usize,
}

pub fn diff(flags: &args::Diff) -> Result<ExitCode> {
    require_one_stdin(flags.namespace.files().chain([&flags.a, &flags.b]))?;
    let mut choice = Choice::new(&flags.namespace, flags.items.inline)?;
    let limits = flags.room.limits();
    let (a, b) = (open(&flags.a, &mut choice, &limits)?, open(&flags.b, &mut choice, &limits)?);
    let reading = Reading::new(&flags.items, Format::choose(&flags.items, choice.format)?);
    let sources = [&a, &b].map(|operand| match operand {
        Operand::Items(_) => Some(reading.format),
        Operand::Sketch(file) => file.format(),
    });

    let (namespace, settings) = (choice.namespace()?, choice.settings());
    let decode = |file: &SketchFile| file.decode(&namespace, &settings, &limits);
    let outcome = match (a, b) {
        (Operand::Sketch(a), Operand::Sketch(b)) => {
            let (left, right) = (decode(&a)?, decode(&b)?);
            let counts = Counts { items: left.items().unsigned_abs() + right.items().unsigned_abs(), duplicates: 0 };
            let (cells, bytes) = (left.cells().min(right.cells()), a.bytes.len() + b.bytes.len());
            Outcome { difference: peel(&left, &right)?, counts, cells, bytes }
        }
        (Operand::Items(input), Operand::Sketch(file)) => {
            with_sketch(input, Side::Left, &decode(&file)?, file.bytes.len(), reading, flags)?
        }
        (Operand::Sketch(file), Operand::Items(input)) => {
            with_sketch(input, Side::Right, &decode(&file)?, file.bytes.len(), reading, flags)?
        }
        (Operand::Items(a), Operand::Items(b)) => {
            in_session(&LiveSet::with_settings(&namespace, &settings)?, [a, b], reading, flags)?
        }
    };
    if flags.items.stats {
        report::stats(outcome.counts, &[("cells", &outcome.cells), ("bytes", &outcome.bytes)]);
    }
    report::difference(&outcome.difference, sources, reading.format, &flags.report)
}

fn open(path: &Path, choice: &mut Choice, limits: &Limits) -> Result<Operand> {
    let input = Input::open(path)?;
    match input.content {
        Content::Sketch => {
            let file = SketchFile::read(input, Some(limits))?;
            choice.take_sketch(&file)?;
            Ok(Operand::Sketch(file))
        }
        Content::Items => {
            if input.len.is_none() && input.start.is_empty() {
                note!("ecmh: warning: {input} is empty, and is taken for the empty set");
            }
            Ok(Operand::Items(input))
        }
        Content::Certificate => {
            Err(Status::Usage.because(format!("{input} is a certificate, not a set; give it to --namespace")))
        }
    }
}

fn peel(left: &Sketch, right: &Sketch) -> Result<Difference> {
    let _progress = progress::spinner("decoding".into());
    Ok(left.diff(right)?)
}

/// One pass over the file sketches it. A second checks the difference against it, and finds the text of its long items.
fn with_sketch(
    input: Input,
    side: Side,
    other: &Sketch,
    bytes: usize,
    reading: Reading,
    flags: &args::Diff,
) -> Result<Outcome> {
    let (name, assume_unique, memory) = (input.to_string(), flags.items.assume_unique, flags.room.limits().memory);
    let pass = rereadable(input)?;
    let empty = || Sketch::with_settings(other.namespace(), other.settings(), other.cells());
    let (own, mut counts) = sets::sketch(empty()?, pass()?, reading, assume_unique, memory)?;
    let audited = || {
        let mut difference = if side == Side::Left { peel(&own, other) } else { peel(other, &own) }?;
        if !difference.is_empty() {
            let audit = Mutex::new(difference.audit(side, assume_unique));
            let see = |(): &mut (), items: &[&[u8]]| {
                let mut audit = audit.lock().expect("no thread panics");
                items.iter().for_each(|item| audit.see(item));
                Ok(())
            };
            reading.fold(pass()?, || (), see)?;
            audit.into_inner().expect("no thread panics").finish().about(&name)?;
        }
        Ok(difference)
    };
    let difference: Result<_> = audited();
    // A false promise can cause any failure, so before the sketch is blamed, the promise is checked.
    if difference.is_err() && assume_unique {
        let one_cell = Sketch::with_settings(other.namespace(), other.settings(), 1)?;
        if let duplicates @ 1.. = sets::sketch(one_cell, pass()?, reading, false, memory)?.1.duplicates {
            let message = format!("--assume-unique is false: {name} has {duplicates} duplicates; run without it");
            return Err(Status::Usage.because(message));
        }
    }
    counts.items += other.items().unsigned_abs();
    Ok(Outcome { difference: difference?, counts, cells: other.cells(), bytes })
}

/// Opens a file afresh for each pass. A pipe is kept in memory.
fn rereadable(mut input: Input) -> Result<impl Fn() -> Result<Input>> {
    let kept: Option<Arc<[u8]>> = if input.len.is_none() { Some(input.bytes(u64::MAX)?.into()) } else { None };
    let Input { path, content, start, .. } = input;
    Ok(move || match kept.clone() {
        None => Input::open(&path),
        Some(bytes) => {
            let (path, start, len) = (path.clone(), start.clone(), Some(bytes.len() as u64));
            Ok(Input { path, content, len, start, reader: Box::new(Cursor::new(bytes)) })
        }
    })
}

/// With both sets at hand, no number of cells has to be guessed: the two ends of a session run side by side.
fn in_session(empty: &LiveSet, [a, b]: [Input; 2], reading: Reading, flags: &args::Diff) -> Result<Outcome> {
    let load = |input| sets::live(empty, input, reading, flags.items.assume_unique);
    let ((left, in_a), (right, in_b)) = (load(a)?, load(b)?);
    let counts = Counts { items: in_a.items + in_b.items, duplicates: in_a.duplicates + in_b.duplicates };
    let mut limits = flags.room.limits();
    (limits.bytes, limits.item_len) = (u64::MAX, flags.items.max_item);

    let _progress = progress::spinner("decoding".into());
    let (mut client, mut request) = Client::start(&left, &Offer::of(&right)?, random()?, &limits)?;
    let (mut server, mut bytes) = (Server::new(&right, &limits), 0);
    loop {
        let answer = server.receive(&request)?.expect("only the client's farewell has no answer");
        bytes += request.len() + answer.len();
        match client.receive(&answer)? {
            Step::Send(next) => request = next,
            Step::Finish(_, difference) => return Ok(Outcome { difference, counts, cells: client.cells(), bytes }),
        }
    }
}
