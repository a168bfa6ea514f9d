//! `serve`: the server of any number of sessions over TCP, or of one on standard input and output.
//!
//! One thread loads the set and later draws new beacon values, one accepts clients, and one serves each. The offer needs
//! no items, so clients get it at once and load their own sets meanwhile.

use std::{
    io::{self, IsTerminal, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, OnceLock, mpsc},
    thread,
    time::Duration,
};

use ecmh::{
    Limits, LiveSet,
    session::{Framing, Offer, Server},
};

use crate::{
    args::{self, Patience},
    choice::Choice,
    failure::{About, Result, Status, note},
    format::Format,
    input::{Input, is_standard, require_one_stdin},
    items::Reading,
    link::Link,
    report, sets,
};

/// The address is announced once the file has proved readable, or after this long if it is still being read.
const ANNOUNCE_AFTER: Duration = Duration::from_secs(1);

/// One namespace's time. A client stays with the epoch in which it came.
struct Epoch {
    offer: Vec<u8>,
    set: OnceLock<LiveSet>,
}

impl Epoch {
    fn new(set: &LiveSet, format: Format) -> Result<Arc<Self>> {
        let mut offer = Offer::of(set)?;
        offer.set_hint(&format.to_hint())?;
        Ok(Arc::new(Self { offer: offer.to_message(), set: OnceLock::new() }))
    }

    fn serve(&self, mut link: Link, limits: &Limits) -> Result<()> {
        let mut session = || -> Result<()> {
            link.send(self.offer.clone())?;
            let mut request = link.receive()?;
            let mut server = Server::new(self.set.wait(), limits);
            while let Some(answer) = server.receive(&request)? {
                link.send(answer)?;
                request = link.receive()?;
            }
            Ok(())
        };
        session().inspect_err(|failure| link.farewell(failure.to_abort()))
    }
}

enum Event {
    Loaded,
    Ended(Result<()>),
}

pub fn serve(flags: args::Serve) -> Result<()> {
    require_one_stdin(flags.namespace.files().chain([&flags.file]))?;
    if flags.stdio && (flags.namespace.files().chain([&flags.file]).any(|path| is_standard(path))) {
        return Err(Status::Usage.because("with --stdio, standard input carries the session; give a file in its place"));
    } else if flags.stdio && io::stdout().is_terminal() {
        return Err(Status::Usage.because("--stdio is not for a terminal; run it from `ecmh sync --exec`"));
    }
    let choice = Choice::new(&flags.namespace, flags.items.inline)?;
    let mut reading = Reading::new(&flags.items, Format::choose(&flags.items, choice.format)?);
    // The client may be drawing on the same terminal.
    reading.show_progress = !flags.stdio;
    let (limits, patience) = (flags.bounds.limits(&flags.items), flags.bounds.patience);

    let link = flags.stdio.then(|| Link::new(io::stdin(), io::stdout(), Framing::server(&limits), patience));
    let empty = LiveSet::with_settings(&choice.namespace()?, &choice.settings())?;
    let first = Epoch::new(&empty, reading.format)?;
    let current = Arc::new(Mutex::new(first.clone()));
    let (events, inbox) = mpsc::channel();
    let mut address = None;
    if let Some(link) = link.transpose()? {
        let (epoch, events) = (first.clone(), events.clone());
        thread::spawn(move || events.send(Event::Ended(epoch.serve(link, &limits).about("the client"))));
    } else {
        let (listener, current, max_clients) = (bind(&flags.listen)?, current.clone(), flags.max_clients.get());
        address = listener.local_addr().ok();
        thread::spawn(move || accept(&listener, &current, max_clients, limits, patience));
    }

    let keeper = events.clone();
    thread::spawn(move || {
        let keep = || {
            // Even opening a pipe can take long.
            let input = Input::open_items(&flags.file)?;
            let (mut set, counts) = sets::live(&empty, input, reading, flags.items.assume_unique)?;
            if flags.items.stats {
                report::stats(counts, &[]);
            }
            first.set.get_or_init(|| set.clone());
            drop(first);
            let _ = keeper.send(Event::Loaded);
            while !flags.stdio && !choice.has_beacon() {
                thread::sleep(flags.redraw);
                let next = redraw(&mut set, &choice, reading.format)?;
                *current.lock().expect("no thread panics") = next;
            }
            Ok(())
        };
        if let failure @ Err(_) = keep() {
            let _ = keeper.send(Event::Ended(failure));
        }
    });

    if let Ok(Event::Ended(result)) = inbox.recv_timeout(ANNOUNCE_AFTER) {
        return result;
    }
    if let Some(address) = address {
        note!("listening on {address}");
    }
    loop {
        if let Event::Ended(result) = inbox.recv().expect("this thread holds a sender") {
            return result;
        }
    }
}

/// Moves the set to a namespace that nobody has seen.
fn redraw(set: &mut LiveSet, choice: &Choice, format: Format) -> Result<Arc<Epoch>> {
    let old = set.namespaces().next().expect("a live set has a namespace").clone();
    set.open(&choice.namespace()?);
    set.close(&old)?;
    let epoch = Epoch::new(set, format)?;
    epoch.set.get_or_init(|| set.clone());
    Ok(epoch)
}

fn bind(address: &str) -> Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => Status::Usage.because(format!("{address:?} is no address; write HOST:PORT")),
        _ => Status::Io.because(format!("cannot listen on {address}: {error}; choose another with --listen")),
    })
}

/// No client's fault ends the server, or holds up another client.
fn accept(listener: &TcpListener, current: &Mutex<Arc<Epoch>>, max_clients: usize, limits: Limits, patience: Patience) {
    // Each client's thread holds a clone.
    let seats = Arc::new(());
    loop {
        let admit = |(mut socket, peer): (TcpStream, _)| {
            if Arc::strong_count(&seats) > max_clients {
                let full =
                    format!("the server is at its limit of {max_clients} clients (--max-clients); try again later");
                let _ = socket.write_all(&Status::Io.because(full).to_abort());
                return Ok(());
            }
            let (seat, epoch) = (seats.clone(), current.lock().expect("no thread panics").clone());
            let session = move || {
                let link = Link::tcp(socket, Framing::server(&limits), patience);
                let result = link.and_then(|link| epoch.serve(link, &limits));
                drop(seat);
                result.unwrap_or_else(|failure| note!("ecmh: client {peer}: {failure}"));
            };
            thread::Builder::new().spawn(session).map(drop)
        };
        if let Err(error) = listener.accept().and_then(admit) {
            // Descriptors or threads have run out, and will come back as sessions end.
            note!("ecmh: cannot take a client: {error}");
            thread::sleep(Duration::from_millis(100));
        }
    }
}
