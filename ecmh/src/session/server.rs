//! The side that answers.

use alloc::{format, vec::Vec};
use core::{fmt, mem};

use super::{
    Sequence, Traffic, item_too_long,
    message::{ENOUGH_ITEMS, Framing, Kind, MAX_RUN, breach},
};
use crate::{
    Descriptor, Error, ErrorKind, Limits, LiveSet,
    format::{Reader, put_bytes},
};

/// A request can cost a pass over the whole set, however few bytes it moves. The limit on bytes bounds the large
/// exchanges of a session, and this bounds those of under [`MAX_RUN`] bytes. An honest client makes a handful.
const MAX_SMALL_EXCHANGES: u32 = 128;

/// Answers one client, which need not be honest, from a snapshot of a set.
///
/// The public schedule's cells are shared with the set's other peers. Between two messages a session holds none.
pub struct Server {
    set: LiveSet,
    limits: Limits,
    traffic: Traffic,
    small_exchanges: u32,
    state: State,
}

enum State {
    Offered,
    Serving(Sequence),
    Ended,
}

impl Server {
    /// Takes a snapshot. The client is to be sent the set's [`Offer`](super::Offer) first.
    pub fn new(set: &LiveSet, limits: &Limits) -> Self {
        Self {
            set: set.clone(),
            limits: *limits,
            traffic: Traffic::default(),
            small_exchanges: 0,
            state: State::Offered,
        }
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
        let state = mem::replace(&mut self.state, State::Ended);
        let (kind, mut body) = Framing::server(&self.limits).open(message)?;
        self.traffic.count(message, &self.limits)?;
        let mut sequence = match (state, kind) {
            (State::Ended, _) => {
                return Err(Error::new(ErrorKind::InvalidInput, "the session has ended; start another"));
            }
            (state, Kind::Wait) => {
                self.state = state;
                return Ok(Some(Vec::new()));
            }
            (State::Offered, Kind::Start) => Sequence::new(&self.set, &[Descriptor::read(&mut body)?])?,
            (State::Serving(_), Kind::Done) => return Ok(None),
            (State::Serving(mut sequence), Kind::Restart) => {
                sequence.restart(body.array()?, &self.limits)?;
                sequence
            }
            (State::Serving(sequence), Kind::More | Kind::Fetch) => sequence,
            _ => return Err(kind.out_of_turn()),
        };
        if self.small_exchanges == MAX_SMALL_EXCHANGES {
            return Err(breach(format_args!("it has made {MAX_SMALL_EXCHANGES} small requests, and makes another")));
        }
        let answer = if kind == Kind::Fetch { self.items(body.rest())? } else { self.cells(&mut sequence, body)? };
        self.traffic.count(&answer, &self.limits)?;
        self.small_exchanges += u32::from(message.len() + answer.len() < MAX_RUN);
        self.state = State::Serving(sequence);
        Ok(Some(answer))
    }

    fn cells(&self, sequence: &mut Sequence, mut body: Reader) -> Result<Vec<u8>, Error> {
        let asked = body.bounded(MAX_RUN, "the number of cells asked for")?;
        body.finish()?;
        if asked == 0 {
            return Err(breach("it asks for no cells"));
        }
        let run = sequence.next(asked.min(sequence.room(&self.limits)?));
        Ok(Kind::Cells.message(|body| run.write(self.set.len() as i64, body)))
    }

    fn items(&self, ids: &[u8]) -> Result<Vec<u8>, Error> {
        let (ids @ [_, ..], []) = ids.as_chunks() else { return Err(breach("it asks for no whole number of items")) };
        // The length of a message has 32 bits.
        let longest = self.limits.item_len.min(1 << 31);
        let mut items = Vec::new();
        for id in ids {
            let item = self.set.long_item(id);
            let item =
                item.ok_or_else(|| breach(format!("it asks for {}, which is not here", const_hex::encode(id))))?;
            if item.len() > longest {
                return Err(item_too_long(longest));
            }
            put_bytes(&mut items, item);
            if items.len() > ENOUGH_ITEMS {
                break;
            }
        }
        Ok(Kind::Items.message(|body| body.append(&mut items)))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("set", &self.set).finish_non_exhaustive()
    }
}
