//! `diff`: two sketches, a sketch and items, or items on both sides.

use std::process::ExitCode;

use ecmh::{
    LiveSet, Side,
    session::{Client, Offer, Server, Step},
};
use ecmh_items::{Content, Counts, Found, Hint, Items, NUMBER_LEN, random};

use crate::{
    args,
    choice::Choice,
    failure::{Result, Status},
    progress, report,
    sketch_file::SketchFile,
    source::require_one_stdin,
};

enum Operand {
    Items(Box<Items>),
    Sketch(Box<SketchFile>),
}

impl Operand {
    fn name(&self) -> String {
        match self {
            Self::Items(items) => items.to_string(),
            Self::Sketch(file) => file.name.clone(),
        }
    }

    fn hint(&self) -> Hint {
        match self {
            Self::Items(items) => items.hint().clone(),
            Self::Sketch(file) => file.hint.clone(),
        }
    }
}

/// What was found, with the number of cells and of bytes that it took.
type Outcome = (Found, usize, u64);

pub fn diff(flags: &args::Diff) -> Result<ExitCode> {
    let (sources, limits) = (flags.sources()?, flags.room.limits());
    require_one_stdin(flags.namespace.files().chain(sources.iter().filter_map(|source| source.path())))?;
    let mut choice = Choice::with_layout(&flags.namespace, Some(&flags.items), flags.cells.layout)?;
    let (mut files, mut inputs, mut local) = ([None, None], Vec::new(), Vec::new());
    for (source, file) in sources.iter().zip(&mut files) {
        let input = source.open(flags.items.decompress())?;
        match input.content {
            Content::Sketch => {
                let file = file.insert(Box::new(SketchFile::read(input, Some(&limits))?));
                choice.take_header(file.header.descriptor(), &file.name)?;
            }
            Content::Items => {
                inputs.push(input);
                local.push(source);
            }
            Content::Certificate => {
                return Err(
                    Status::Usage.because(format!("{input} is a certificate, not a set; give it to --namespace"))
                );
            }
        }
    }
    let [in_a, in_b] = files.each_ref().map(|file| file.as_ref().map(|file| &file.hint));
    let reading = flags.items.reading(Hint::first(&[in_a, in_b, choice.hint()]), &local)?;
    let mut items = Items::open_all(inputs, &reading)?.into_iter().map(Box::new);
    let [a, b] =
        files.map(|file| file.map_or_else(|| Operand::Items(items.next().expect("it is open")), Operand::Sketch));
    let hints = [a.hint(), b.hint()];
    hints[0].require_match(&a.name(), &hints[1], &b.name())?;
    // Columns print in the order of a file at hand.
    let first = usize::from(matches!((&a, &b), (Operand::Sketch(_), Operand::Items(_))));
    let shape = reading.shape(&[&hints[first], &hints[1 - first]]);

    let (namespace, settings) = (choice.namespace()?, choice.settings());
    let decode = |file: Box<SketchFile>| file.decode(&namespace, &settings, &limits);
    let against = |mut items: Box<Items>, side, file: Box<SketchFile>| -> Result<Outcome> {
        let (bytes, other) = (file.len, decode(file)?);
        let mut found = items.diff(side, &other, &limits)?;
        found.counts.items += other.items().unsigned_abs();
        Ok((found, other.cells(), bytes))
    };
    let (found, cells, bytes) = match (a, b) {
        (Operand::Sketch(a), Operand::Sketch(b)) => {
            reading.require_heeded(&a.hint, &a.name)?;
            let (bytes, left, mut right) = (a.len + b.len, decode(a)?, decode(b)?);
            // Hints that match can differ in their bytes, as in the order of a header.
            if hints.iter().all(|hint| hint.format.is_some()) {
                right.set_hint(left.hint())?;
            }
            let counts = Counts { items: left.items().unsigned_abs() + right.items().unsigned_abs(), duplicates: 0 };
            let _progress = progress::spinner("decoding".into());
            (Found::new(left.diff(&right)?, counts), left.cells().min(right.cells()), bytes)
        }
        (Operand::Items(items), Operand::Sketch(file)) => against(items, Side::Left, file)?,
        (Operand::Sketch(file), Operand::Items(items)) => against(items, Side::Right, file)?,
        (Operand::Items(mut a), Operand::Items(mut b)) => {
            // The figures of `--stats` are those of a session, which shows what `sync` would cost.
            if !flags.items.stats
                && let Some(found) = a.diff_if_alike(&mut b, &namespace, &settings, &limits)?
            {
                return report::difference(&found, hints.each_ref(), shape, &flags.report);
            }
            in_session(&LiveSet::with_settings(&namespace, &settings)?, [*a, *b], flags)?
        }
    };
    if flags.items.stats {
        report::stats(found.counts, &[("cells", &cells), ("bytes", &bytes)]);
    }
    report::difference(&found, hints.each_ref(), shape, &flags.report)
}

/// With both sets at hand, no number of cells has to be guessed: the two ends of a session run side by side.
fn in_session(empty: &LiveSet, [a, b]: [Items; 2], flags: &args::Diff) -> Result<Outcome> {
    let ((left, in_a), (right, in_b)) = (a.live(empty)?, b.live(empty)?);
    // Nothing is received, so memory grows only with the user's own files.
    let mut limits = flags.room.limits();
    limits.memory = flags.room.max_memory.unwrap_or(usize::MAX);
    (limits.bytes, limits.item_len) = (u64::MAX, flags.items.max_item.saturating_add(NUMBER_LEN));

    let _progress = progress::spinner("decoding".into());
    let (mut client, mut request) = Client::start(&left, &Offer::of(&right)?, random()?, &limits)?;
    let (mut server, mut bytes) = (Server::new(&right, &limits), 0);
    loop {
        let answer = server.receive(&request)?.expect("only the client's farewell has no answer");
        bytes += (request.len() + answer.len()) as u64;
        match client.receive(&answer)? {
            Step::Send(next) => request = next,
            Step::Finish(_, difference) => return Ok((Found::new(difference, in_a + in_b), client.cells(), bytes)),
        }
    }
}
