//! The side that answers.

mod answers;
mod inbox;
mod scale;

use alloc::{boxed::Box, vec::Vec};
use core::{fmt, mem};

use answers::Answers;
use inbox::Inbox;

use super::{
    Traffic, ended,
    message::{Framing, Kind, breach},
    offer,
    source::Source,
};
use crate::{Descriptor, Error, ErrorKind, Limits, LiveSet, format::Reader};

/// The limit on bytes bounds the large exchanges of a session, and this bounds the small. An honest client makes a
/// handful, and a few dozen against authored items.
const MAX_SMALL_EXCHANGES: u32 = 128;
const SMALL: usize = 1 << 12;

/// Answers one client, which need not be honest, from a snapshot of a set.
///
/// The first cells are shared with the set's other peers. Whatever a client asks, a session costs the server a bounded
/// number of passes over its set, and time in proportion to the bytes that cross.
pub struct Server {
    limits: Limits,
    traffic: Traffic,
    small_exchanges: u32,
    inbox: Option<Inbox>,
    state: State,
}

enum State {
    Offered(LiveSet),
    Serving(Box<Answers>),
    Ended,
}

impl Server {
    /// Takes a snapshot. The client is to be sent the set's [`Offer`](super::Offer) first.
    pub fn new(set: &LiveSet, limits: &Limits) -> Self {
        let state = State::Offered(set.clone());
        Self { limits: *limits, traffic: Traffic::default(), small_exchanges: 0, inbox: None, state }
    }

    /// Lets the client give the items that this set lacks, up to so many bytes with one more counted for each item.
    /// The offer must [say so](super::Offer::set_accepts_items), and the framing [allow it](Framing::accepting_items).
    pub fn accept_items(&mut self, max_bytes: u64) {
        self.inbox = Some(Inbox::new(max_bytes));
    }

    /// The items that the client gave and the snapshot lacks, sorted and distinct. There are none until all have come.
    /// A client can give anything, so validate them.
    ///
    /// They can be taken when the session has ended. If the client must know that they were stored, call this after each
    /// [`receive`](Self::receive), and store them before sending the answer, or [`abort`](super::abort) in its place.
    pub fn take_items(&mut self) -> Vec<Vec<u8>> {
        self.inbox.as_mut().map_or_else(Vec::new, Inbox::take_items)
    }

    /// Takes one whole message from the client. Returns the answer, or `None` if the client is done.
    ///
    /// # Errors
    ///
    /// Every error ends the session, and can be passed on with [`abort`](super::abort).
    ///
    /// - [`ErrorKind::Limit`] if a limit of either side is reached.
    /// - [`ErrorKind::Corrupt`] if the client breaks the protocol.
    /// - [`ErrorKind::Mismatch`] if it names a namespace that is not open, or other settings.
    pub fn receive(&mut self, message: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        if matches!(self.state, State::Ended) {
            return Err(ended());
        }
        let (state, framing) = (mem::replace(&mut self.state, State::Ended), Framing::server(&self.limits));
        let (kind, mut body) = if self.inbox.is_some() { framing.accepting_items() } else { framing }.open(message)?;
        self.traffic.count(message, &self.limits)?;
        let mut answers = match (state, kind) {
            (state, Kind::Wait) => {
                self.state = state;
                return Ok(Some(Vec::new()));
            }
            (State::Offered(set), Kind::Start) => Box::new(Answers::new(named(&set, &mut body)?, &self.limits)),
            (State::Serving(_), Kind::Done) if !self.inbox.as_ref().is_some_and(Inbox::awaits_more) => return Ok(None),
            (State::Serving(answers), _) if kind != Kind::Start => answers,
            _ => return Err(kind.out_of_turn()),
        };
        if self.small_exchanges == MAX_SMALL_EXCHANGES {
            return Err(breach(format_args!("it has made {MAX_SMALL_EXCHANGES} small requests, and makes another")));
        }
        let answer = match (kind, &mut self.inbox) {
            (Kind::Give, Some(inbox)) => inbox.take(answers.source(), body, &self.limits)?,
            _ => answers.to(kind, body, self.limits.bytes - self.traffic.0)?,
        };
        self.traffic.count(&answer, &self.limits)?;
        // A piece may compress to little, but all except the last are full, and so are bounded by their items.
        let is_piece = matches!(kind, Kind::Next | Kind::Give);
        self.small_exchanges += u32::from(!is_piece && message.len() + answer.len() < SMALL);
        self.state = State::Serving(answers);
        Ok(Some(answer))
    }
}

/// The set in the namespace that a client names.
fn named(set: &LiveSet, body: &mut Reader) -> Result<Source, Error> {
    let name = body.array()?;
    let table = set.tables().iter().find(|table| offer::name_of(&Descriptor::naming(table.scheme())) == name);
    let closed =
        "the client names a namespace or settings that the server does not have open; start again from its offer";
    table.map(|table| Source::new(set, table)).ok_or_else(|| Error::new(ErrorKind::Mismatch, closed))
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("bytes", &self.traffic.0).finish_non_exhaustive()
    }
}
