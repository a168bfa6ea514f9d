//! `sync`: the client of a session, over TCP or a command's pipes.

use std::{
    io,
    net::{TcpStream, ToSocketAddrs},
    process::{Child, Command, ExitCode, Stdio},
    time::Duration,
};

use ecmh::{
    Difference, LiveSet,
    session::{Client, Framing, Offer, Step},
};
use wait_timeout::ChildExt;

use crate::{
    args,
    choice::{Choice, random},
    failure::{About, Result, Status},
    format::Format,
    input::{Input, require_one_stdin},
    items::Reading,
    link::Link,
    progress, report, sets,
};

const SERVER: &str = "the server";

/// How long a command that has ended the session badly is given to exit, and to say why.
const GRACE: Duration = Duration::from_millis(500);

struct Outcome {
    difference: Difference,
    local: Format,
    remote: Option<Format>,
}

pub fn sync(flags: &args::Sync) -> Result<ExitCode> {
    require_one_stdin(flags.namespace.files().chain([&flags.file]))?;
    let input = Input::open_items(&flags.file)?;
    let choice = Choice::new(&flags.namespace, flags.items.inline)?;
    let (framing, patience) = (Framing::client(&flags.bounds.limits(&flags.items)), flags.bounds.patience);

    let Outcome { difference, local, remote } = if let Some(command) = &flags.exec {
        let mut child = spawn(command)?;
        let pipes = child.stdout.take().zip(child.stdin.take()).expect("both are piped");
        let link = Link::new(pipes.0, pipes.1, framing, patience);
        let outcome = link.and_then(|link| converse(link, input, choice, flags));
        reap(child, outcome, patience.timeout)?
    } else {
        let socket = connect(flags.addr.as_deref().expect("it or --exec is required"), patience.timeout)?;
        converse(Link::tcp(socket, framing, patience)?, input, choice, flags)?
    };
    report::difference(&difference, [Some(local), remote], local, &flags.report)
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
    let remote = Format::from_hint(offer.hint());
    choice.take_header(choice.prefer(offer.descriptors()), remote, &SERVER)?;
    let local = Format::choose(&flags.items, choice.format)?;
    let empty = LiveSet::with_settings(&choice.namespace()?, &choice.settings())?;
    let (set, counts) = sets::live(&empty, input, Reading::new(&flags.items, local), flags.items.assume_unique)?;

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
        let (cells, bytes, restarts) = (client.cells(), link.bytes(), client.restarts());
        report::stats(
            counts,
            &[("cells", &cells), ("bytes", &bytes), ("round trips", &round_trips), ("restarts", &restarts)],
        );
    }
    Ok(Outcome { difference, local, remote })
}

fn connect(address: &str, timeout: Duration) -> Result<TcpStream> {
    let attempt = || {
        let mut last = Err(io::Error::other("the name has no address"));
        for address in address.to_socket_addrs()? {
            last = last.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        last
    };
    attempt().map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => Status::Usage.because(format!("{address:?} is no address; write HOST:PORT")),
        _ => Status::Io.because(format!("cannot connect to {address}: {error}; is `ecmh serve` listening there?")),
    })
}

/// The command keeps our standard error and our terminal, so that ssh can ask for a password and report faults.
fn spawn(command: &str) -> Result<Child> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
    let child = Command::new(shell).args([flag, command]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    child.map_err(|error| Status::Io.because(format!("cannot run {shell} for --exec: {error}")))
}

/// Waits for the command, whose pipes have been dropped. A session counts only if the command then succeeds.
fn reap(mut child: Child, outcome: Result<Outcome>, timeout: Duration) -> Result<Outcome> {
    let exit = child.wait_timeout(if outcome.is_ok() { timeout } else { GRACE }).ok().flatten();
    if exit.is_none() {
        let _ = child.kill().and_then(|()| child.wait());
    }
    match (outcome, exit) {
        (outcome, Some(exit)) if exit.success() => outcome,
        (Ok(_), Some(exit)) => {
            Err(Status::Io.because(format!("the --exec command failed ({exit}); see what it reported")))
        }
        (Ok(_), None) => Err(Status::Io.because("the --exec command did not end with the session; raise --timeout")),
        (Err(failure), Some(exit)) if failure.status == Status::Io => {
            Err(Status::Io.because(format!("the --exec command failed ({exit}): {failure}")))
        }
        (Err(failure), _) => Err(failure),
    }
}
