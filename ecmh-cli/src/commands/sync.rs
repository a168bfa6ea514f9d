//! `sync`: the client of a session, over a socket or a command's pipes.

use std::process::ExitCode;

use ecmh::{
    Difference, LiveSet,
    session::{Client, Framing, Offer, Options, Step},
};
use ecmh_items::{Counts, Found, Hint, Input, Items, Shape, random};

use crate::{
    args::{self, Remote},
    choice::Choice,
    failure::{About, Result, Status},
    net::{self, Link, Peer},
    progress, report,
    source::{Source, require_one_stdin},
};

const SERVER: &str = "the server";

/// What there is before a connection.
struct Local {
    source: Source,
    input: Input,
    choice: Choice,
}

struct Outcome {
    found: Found,
    /// The client's, and the server's.
    hints: [Hint; 2],
    shape: Shape,
}

pub fn sync(flags: &args::Sync) -> Result<ExitCode> {
    let (source, remote) = flags.ends()?;
    require_one_stdin(flags.namespace.files().chain(source.path()))?;
    let input = source.open_items(flags.items.decompress())?;
    let local = Local { source, input, choice: Choice::new(&flags.namespace, Some(&flags.items))? };
    let (framing, patience) = (Framing::client(&flags.bounds.limits(&flags.items)), flags.bounds.patience);

    let session = |link| converse(link, local, flags);
    let Outcome { found, hints, shape } = match remote {
        Remote::Command(command, name) => net::over_command(command, name, framing, patience, session),
        Remote::Address(address) => {
            session(Link::over_socket(address.connect(patience.timeout)?, Peer::Server, framing, patience)?)
        }
    }?;
    report::difference(&found, hints.each_ref(), shape, &flags.report)
}

fn converse(mut link: Link, local: Local, flags: &args::Sync) -> Result<Outcome> {
    // What is wrong with a local file is not the server's business, and the server's hint chooses how that is read.
    let mut is_reading = false;
    reconcile(&mut link, local, flags, &mut is_reading).inspect_err(|failure| match (failure.status, is_reading) {
        (Status::Mismatch, true) => {
            link.farewell(Status::Mismatch.because("the client's input does not read as the server's did").to_abort());
        }
        (Status::Usage, _) | (_, true) => {
            link.farewell(Status::Io.because("the client cannot read its input").to_abort())
        }
        _ => link.farewell(failure.to_abort()),
    })
}

/// The offer comes first, as it can supply the namespace and the format. Both sides then load at the same time.
fn reconcile(
    link: &mut Link,
    Local { source, input, mut choice }: Local,
    flags: &args::Sync,
    is_reading: &mut bool,
) -> Result<Outcome> {
    let offer = Offer::from_message(&link.receive().about(SERVER)?).about(SERVER)?;
    choice.take_offer(offer.descriptors(), &SERVER)?;
    if flags.push && !offer.accepts_items() {
        return Err(Status::Mismatch.because("the server accepts no items; start it with --accept OUT, or drop --push"));
    }
    let remote = Hint::parse(offer.hint()).about(SERVER)?;
    *is_reading = true;
    let reading = flags.items.reading(Hint::first(&[Some(&remote), choice.hint()]), &[&source])?;
    let items = Items::open(input, &reading)?;
    let local = items.hint().clone();
    local.require_match(&"the client's set", &remote, &"the server's")?;
    let (set, counts) = items.live(&LiveSet::with_settings(&choice.namespace()?, &choice.settings())?)?;
    *is_reading = false;

    let progress = progress::spinner("waiting for the server".into());
    let (mut options, limits) = (Options::default(), flags.bounds.limits(&flags.items));
    (options.expected_difference, options.push, options.follows_hint) = (flags.diffs, flags.push, true);
    let (mut client, mut request) = Client::start_with(&set, &offer, random()?, &limits, &options)?;
    let (mut round_trips, mut is_checked) = (0, false);
    let difference = loop {
        // Rows that the report would refuse must not reach the server's file.
        if !is_checked && let Some(difference) = client.pushing() {
            let hints = [&local, &remote];
            report::compare(&found(difference.clone(), counts), hints, reading.shape(&hints))?;
            is_checked = true;
        }
        let answer = link.send(request).and_then(|()| link.receive());
        round_trips += 1;
        match client.receive(&answer.about(SERVER)?).about(SERVER)? {
            Step::Send(next) => request = next,
            Step::Finish(farewell, difference) => {
                link.farewell(farewell);
                break difference;
            }
        }
        progress.set_message(format!("{} cells received", client.cells()));
    };
    drop(progress);
    if flags.items.stats {
        let (cells, bytes, restarts) = (client.cells(), link.watch().activity().bytes, client.restarts());
        report::stats(
            counts,
            &[("cells", &cells), ("bytes", &bytes), ("round trips", &round_trips), ("restarts", &restarts)],
        );
    }
    Ok(Outcome { found: found(difference, counts), shape: reading.shape(&[&local, &remote]), hints: [local, remote] })
}

/// Adds the server's items to the client's counts. It has the client's, less those on the left and with those on the right.
fn found(difference: Difference, mut counts: Counts) -> Found {
    counts.items += (counts.items + difference.right().len() as u64).saturating_sub(difference.left().len() as u64);
    Found::new(difference, counts)
}
