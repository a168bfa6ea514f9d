//! `sync`: the client of a session, over a socket or a command's pipes.

use std::process::ExitCode;

use ecmh::{
    Difference, LiveSet,
    session::{Client, Framing, Offer, Step},
};

use crate::{
    args,
    choice::{Choice, random},
    failure::{About, Result, Status},
    input::{Input, require_one_stdin},
    items::{Hint, Reading},
    net::{self, Link, Peer},
    progress, report, sets,
};

const SERVER: &str = "the server";

struct Outcome {
    difference: Difference,
    local: Reading,
    remote: Hint,
}

pub fn sync(flags: &args::Sync) -> Result<ExitCode> {
    require_one_stdin(flags.namespace.files().chain([&flags.file]))?;
    let input = Input::open_items(&flags.file, !flags.items.no_decompress)?;
    let choice = Choice::new(&flags.namespace, Some(&flags.items))?;
    let (framing, patience) = (Framing::client(&flags.bounds.limits(&flags.items)), flags.bounds.patience);

    let session = |link| converse(link, input, choice, flags);
    let Outcome { difference, local, remote } = if let Some(command) = &flags.exec {
        net::over_command(command, framing, patience, session)?
    } else {
        let socket = flags.addr.as_ref().expect("it or --exec is required").connect(patience.timeout)?;
        session(Link::over_socket(socket, Peer::Server, framing, patience)?)?
    };
    report::difference(&difference, [local.hint(), remote], local.format, &flags.report)
}

fn converse(mut link: Link, input: Input, choice: Choice, flags: &args::Sync) -> Result<Outcome> {
    // What is wrong with a local file is not the server's business.
    reconcile(&mut link, input, choice, flags).inspect_err(|failure| match failure.status {
        Status::Usage => link.farewell(Status::Io.because("the client cannot read its input").to_abort()),
        _ => link.farewell(failure.to_abort()),
    })
}

/// The offer comes first, as it can supply the namespace and the format. Both sides then load at the same time.
fn reconcile(link: &mut Link, input: Input, mut choice: Choice, flags: &args::Sync) -> Result<Outcome> {
    let offer = Offer::from_message(&link.receive().about(SERVER)?).about(SERVER)?;
    choice.take_header(choice.prefer(offer.descriptors()), &SERVER)?;
    let remote = Hint::parse(offer.hint());
    let local = Reading::new(&flags.items, Hint::first([Some(remote), choice.hint()]), &[])?;
    local.hint().require_match(&"the client's file", remote, &"the server's")?;
    let empty = LiveSet::with_settings(&choice.namespace()?, &choice.settings())?;
    let (set, counts) = sets::live(&empty, input, local)?;

    let progress = progress::spinner("waiting for the server".into());
    let (mut client, mut request) = Client::start(&set, &offer, random()?, &flags.bounds.limits(&flags.items))?;
    let mut round_trips = 1;
    let difference = loop {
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
    Ok(Outcome { difference, local, remote })
}
