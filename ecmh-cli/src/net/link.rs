//! Whole messages, with deadlines, over any pair of byte streams.
//!
//! A pipe has no timeouts, and a socket's are renewed by every byte that trickles in. So a thread of its own does the
//! blocking reads and writes, a whole message at a time, and the caller waits for it no longer than the deadline.
//!
//! The two sides of a session take turns. Whenever that thread has nothing to do it is therefore our turn and we are
//! busy, and it tells the peer so.

use std::{
    io::{self, BufReader, Read, Write},
    net::Shutdown,
    sync::{
        Arc, Mutex, MutexGuard,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

use ecmh::session::{Framing, WAIT};
use socket2::Socket;

use crate::{
    args::Patience,
    failure::{Failure, Result, Status},
    os,
};

/// How often a busy side says so.
const HEARTBEAT: Duration = Duration::from_millis(250);

/// What is at the other end, which decides the advice when it misbehaves.
#[derive(Clone, Copy)]
pub enum Peer {
    Command,
    Server,
    Client,
}

enum Job {
    Send(Vec<u8>),
    Receive,
}

pub struct Link {
    jobs: Sender<Job>,
    results: Receiver<Result<Vec<u8>>>,
    watch: Watch,
    peer: Peer,
    patience: Patience,
    state: State,
    socket: Option<Arc<Socket>>,
}

#[derive(PartialEq)]
enum State {
    Sound,
    /// A read has failed, or is still blocked.
    Deaf,
    /// A write is still blocked.
    Mute,
}

/// How a link is getting on.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// In both directions.
    pub bytes: u64,
    /// Whether a whole message has come, if only one that says "wait".
    pub has_heard: bool,
    /// When the wait for the peer to send or take the current message began, if that is what the link is doing.
    pub waiting_since: Option<Instant>,
    /// The time that all earlier messages took.
    pub waited: Duration,
}

/// Another thread's hold on a link.
#[derive(Clone)]
pub struct Watch {
    activity: Arc<Mutex<Activity>>,
    results: Sender<Result<Vec<u8>>>,
}

impl Watch {
    pub fn activity(&self) -> MutexGuard<'_, Activity> {
        self.activity.lock().expect("no thread panics")
    }

    /// Makes the link's current or next operation fail.
    pub fn interrupt(&self, failure: Failure) {
        let _ = self.results.send(Err(failure));
    }
}

impl Link {
    pub fn new(
        input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
        peer: Peer,
        framing: Framing,
        patience: Patience,
    ) -> Result<Self> {
        let ((jobs, inbox), (outbox, results)) = (mpsc::channel(), mpsc::channel());
        let watch = Watch { activity: Arc::default(), results: outbox };
        let (own, mut input) = (watch.clone(), BufReader::new(input));
        let work = move || {
            loop {
                let result = match inbox.recv_timeout(HEARTBEAT.min(patience.timeout / 4)) {
                    Ok(Job::Send(message)) => {
                        write(&mut output, &message);
                        Ok(message)
                    }
                    Ok(Job::Receive) => read(&mut input, peer, framing),
                    Err(RecvTimeoutError::Timeout) => {
                        write(&mut output, WAIT);
                        own.activity().bytes += WAIT.len() as u64;
                        continue;
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                };
                let _ = own.results.send(result);
            }
        };
        os::spawn(Box::new(work)).map_err(lost)?;
        Ok(Self { jobs, results, watch, peer, patience, state: State::Sound, socket: None })
    }

    /// A link that takes one descriptor.
    pub fn over_socket(socket: Socket, peer: Peer, framing: Framing, patience: Patience) -> Result<Self> {
        if socket.local_addr().map_err(lost)?.as_socket().is_some() {
            socket.set_tcp_nodelay(true).map_err(lost)?;
        }
        // On Windows a shutdown wakes no blocked thread. These do, once the link has given up on the socket.
        let backstop = Some(patience.timeout.saturating_add(Duration::from_secs(1)));
        socket.set_read_timeout(backstop).and_then(|()| socket.set_write_timeout(backstop)).map_err(lost)?;
        let socket = Arc::new(socket);
        let mut link = Self::new(Shared(socket.clone()), Shared(socket.clone()), peer, framing, patience)?;
        link.socket = Some(socket);
        Ok(link)
    }

    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    pub fn send(&mut self, message: Vec<u8>) -> Result<()> {
        self.run(Job::Send(message)).map(drop)
    }

    /// The next message that says more than "wait".
    pub fn receive(&mut self) -> Result<Vec<u8>> {
        let start = Instant::now();
        loop {
            let message = self.run(Job::Receive)?;
            if message != WAIT {
                return Ok(message);
            }
            if start.elapsed() > self.patience.max_wait {
                return Err(Status::Io.because(format!(
                    "the peer is still loading or computing after {:?}; raise --max-wait to wait longer",
                    self.patience.max_wait
                )));
            }
        }
    }

    /// Sends a last message, if the peer may still hear it.
    pub fn farewell(&mut self, message: Vec<u8>) {
        match (&self.state, &self.socket) {
            (State::Sound, _) => _ = self.send(message),
            (State::Deaf, Some(socket)) if socket.set_write_timeout(Some(HEARTBEAT)).is_ok() => {
                write(&mut Shared(socket.clone()), &message);
            }
            _ => {}
        }
    }

    fn run(&mut self, job: Job) -> Result<Vec<u8>> {
        let (is_read, start) = (matches!(job, Job::Receive), Instant::now());
        self.watch.activity().waiting_since = Some(start);
        self.jobs.send(job).expect("the thread lives as long as the link");
        let result = self.results.recv_timeout(self.patience.timeout).unwrap_or_else(|_| Err(self.stalled(is_read)));

        let mut activity = self.watch.activity();
        (activity.waiting_since, activity.waited) = (None, activity.waited + start.elapsed());
        match &result {
            Ok(message) => {
                activity.bytes += message.len() as u64;
                activity.has_heard |= is_read;
            }
            Err(_) => self.state = if is_read { State::Deaf } else { State::Mute },
        }
        result
    }

    fn stalled(&self, is_read: bool) -> Failure {
        let verb = if is_read { "sent" } else { "took" };
        let advice = match (self.watch.activity().has_heard, self.peer) {
            (true, _) => {
                "it has stalled or the link is down, so check both and try again; raise --timeout if the link is slow"
            }
            (_, Peer::Command) => {
                "check that the command runs `ecmh serve --stdio`; raise --timeout if it waits for a password"
            }
            (_, Peer::Server) => "check that `ecmh serve` is what listens there; raise --timeout if the link is slow",
            (_, Peer::Client) => "check that it is `ecmh sync`; raise --timeout if the link is slow",
        };
        Status::Io
            .because(format!("timed out: the peer {verb} no whole message in {:?}; {advice}", self.patience.timeout))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Some(socket) = &self.socket {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }
}

/// A socket that is read, written and shut down from different places.
struct Shared(Arc<Socket>);

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The buffer grows with the bytes that arrive, never with those that are promised.
fn read(input: &mut BufReader<impl Read>, peer: Peer, framing: Framing) -> Result<Vec<u8>> {
    let mut message = Vec::new();
    loop {
        let missing = match framing.missing(&message) {
            Ok(0) => return Ok(message),
            Ok(missing) => missing,
            Err(_) if message.len() == 1 => return Err(foreign(&[&message, input.buffer()].concat(), peer)),
            Err(error) => return Err(error.into()),
        };
        if input.take(missing as u64).read_to_end(&mut message).map_err(lost)? < missing {
            let when = if message.is_empty() { "before the session ended" } else { "in the middle of a message" };
            return Err(Status::Io.because(format!("the peer hung up {when}; see what it reported, and try again")));
        }
    }
}

/// No message starts with these bytes.
fn foreign(bytes: &[u8], peer: Peer) -> Failure {
    let advice = match peer {
        Peer::Command => {
            "if that is a login banner or the output of a shell's start-up file, silence it or send it to standard \
             error, as the command's standard output must be that of `ecmh serve --stdio` alone"
        }
        Peer::Server => "check that `ecmh serve` is what listens there",
        Peer::Client => "check that it is `ecmh sync`",
    };
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    Status::Corrupt.because(format!("the peer sent {text:?}, which is no message of the protocol; {advice}"))
}

/// A write fails when the peer has gone. It may first have said why, so the failure is left for the next read to find.
fn write(output: &mut impl Write, message: &[u8]) {
    let _ = output.write_all(message).and_then(|()| output.flush());
}

fn lost(error: io::Error) -> Failure {
    Status::Io.because(format!("the connection failed: {error}; see what the peer reported, and try again"))
}
