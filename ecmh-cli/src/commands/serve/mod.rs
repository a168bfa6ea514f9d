//! `serve`: the server of any number of sessions on a socket, or of one on standard input and output.
//!
//! One thread loads the set and keeps it fresh, one accepts clients, and one serves each.

mod epoch;
mod inbox;
mod keeper;
mod watch;

use std::{
    io::{self, IsTerminal},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Duration,
};

use ecmh_items::{Options, Reading};
use socket2::Socket;

use self::{
    epoch::{Current, Epoch, Terms},
    inbox::Inbox,
    keeper::Keeper,
    watch::{FIRST_WAIT, Watch},
};
use crate::{
    args,
    choice::Choice,
    failure::{About, Result, Status, note},
    net::{Address, Link, Peer, Seats},
    os,
    source::{Source, is_stdin, require_one_stdin, unopened},
};

/// The address is announced once the file has proved readable, or after this long if it is still being read.
const ANNOUNCE_AFTER: Duration = Duration::from_secs(1);

enum Event {
    Loaded,
    Ended(Result<()>),
}

pub fn serve(flags: args::Serve) -> Result<()> {
    let source = flags.operand.source();
    let mut inputs = flags.namespace.files().chain(source.path());
    require_one_stdin(inputs.clone())?;
    if flags.stdio && inputs.any(|path| is_stdin(path)) {
        return Err(Status::Usage.because("with --stdio, standard input carries the session; give a file in its place"));
    } else if flags.stdio && (io::stdin().is_terminal() || io::stdout().is_terminal()) {
        return Err(
            Status::Usage.because("--stdio is not for a terminal; run it from `ecmh sync --exec`, and ssh without -t")
        );
    }
    drop(inputs);
    require_public(&flags, &source)?;
    let choice = Choice::new(&flags.namespace, Some(&flags.items))?;
    let mut options = flags.items.options(choice.hint())?;
    if flags.stdio {
        // The client may be drawing on the same terminal.
        options.progress = Options::default().progress;
    }
    let reading = Reading::new(&options, choice.hint(), source.path().map(|path| &**path).as_slice())?;
    let inbox = Inbox::new(&flags, &source, &reading)?;
    let terms = Terms { limits: flags.bounds.limits(&flags.items), patience: flags.bounds.patience, inbox };

    let link = flags.stdio.then(|| Link::new(io::stdin(), io::stdout(), Peer::Client, terms.framing(), terms.patience));
    let first = Arc::<Epoch>::default();
    let current = Arc::new(Mutex::new(first.clone()));
    let (events, heard) = mpsc::channel();
    let mut address = None;
    if let Some(mut link) = link.transpose()? {
        let (epoch, events) = (first.clone(), events.clone());
        spawn(move || _ = events.send(Event::Ended(epoch.serve(&mut link, &terms).map(drop).about("the client"))))?;
    } else {
        let ((listener, bound), current, seats) =
            (flags.listen.listen()?, current.clone(), Seats::new(flags.max_clients));
        address = Some(bound);
        spawn(move || accept(&listener, &current, seats, &terms))?;
    }

    let unheard = |error| Status::Io.because(format!("cannot listen for SIGHUP: {error}"));
    let (hang_up, hangups) = mpsc::channel();
    if !flags.stdio {
        os::on_hangup(hang_up.clone()).map_err(unheard)?;
    }
    let (keeper, news) = (Keeper { flags, source, choice, reading, current }, events.clone());
    spawn(move || {
        let keep = || {
            let watch = (!keeper.flags.stdio).then(|| Watch::new(&keeper.source, &keeper.reading));
            let watch = watch.map(|watch| watch.wait_for_writer(FIRST_WAIT, keeper.flags.items.allow_empty));
            let served = keeper.load(&first)?;
            drop(first);
            let _ = news.send(Event::Loaded);
            watch.map_or(Ok(()), |watch| keeper.keep(served, watch, &hangups))
        };
        if let failure @ Err(_) = keep() {
            let _ = news.send(Event::Ended(failure));
        }
    })?;

    if let Ok(Event::Ended(result)) = heard.recv_timeout(ANNOUNCE_AFTER) {
        return result;
    }
    if let Some(address) = address {
        note!("listening on {address}");
    }
    loop {
        if let Event::Ended(result) = heard.recv().expect("this thread holds a sender") {
            return result;
        }
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    os::spawn(Box::new(work)).map_err(|error| Status::Io.because(format!("cannot start a thread: {error}")))
}

/// Whoever can reach a port can learn the whole set, and the machine's other users always can.
fn require_public(flags: &args::Serve, source: &Source) -> Result<()> {
    let cause = match source {
        _ if flags.stdio || flags.public || !matches!(flags.listen, Address::Tcp(_)) => None,
        Source::Command(_) => Some("the command runs as you".into()),
        Source::Path(path) if path.is_dir() => Some("a directory may hold private files".into()),
        Source::Path(path) => os::why_private(path).map_err(|error| unopened(path, &error))?,
    };
    let Some(cause) = cause else { return Ok(()) };
    Err(Status::Usage.because(format!(
        "other users may be unable to read {source} ({cause}), and over TCP anyone who reaches the port could; use \
         --listen unix:PATH or --stdio, or add --public"
    )))
}

/// No client's fault ends the server, or holds up another client.
fn accept(listener: &Socket, current: &Current, mut seats: Seats, terms: &Terms) {
    for number in 1u64.. {
        let admit = |(socket, peer): (Socket, socket2::SockAddr)| {
            let peer = peer.as_socket();
            let name = peer.map_or_else(|| format!("client {number}"), |peer| format!("client {peer}"));
            let mut link = Link::over_socket(socket, Peer::Client, terms.framing(), terms.patience).about(&name)?;
            let seat = seats.admit(peer.map(|peer| peer.ip()), link.watch().clone());
            let (epoch, terms) = (current.lock().expect("no thread panics").clone(), terms.clone());
            let session = move || {
                let served = seat.inspect_err(|full| link.farewell(full.to_abort())).and_then(|_seat| {
                    note!("{name}: connected");
                    epoch.serve(&mut link, &terms)
                });
                let bytes = link.watch().activity().bytes;
                match served {
                    Ok(0) => note!("{name}: served, in {bytes} bytes"),
                    Ok(stored) => note!("{name}: served, in {bytes} bytes, and {stored} of its items accepted"),
                    Err(failure) => note!("ecmh: {name}: {failure}"),
                }
            };
            spawn(session)
        };
        // If descriptors or threads have run out, they come back as sessions end.
        if let Err(failure) = listener.accept().map_err(|error| Status::Io.because(error)).and_then(admit) {
            if seats.make_room() {
                thread::sleep(Duration::from_millis(5));
            } else {
                note!("ecmh: cannot take a client: {failure}");
                thread::sleep(Duration::from_millis(100));
            }
        }
    }
}
