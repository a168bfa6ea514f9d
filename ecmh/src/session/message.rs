//! Messages: a byte for the kind, the length of the body in four bytes, and the body.

use alloc::{format, string::String, vec, vec::Vec};
use core::fmt::Display;

use Kind::*;

use super::{item_too_long, piece, too_many_bytes};
use crate::{Error, ErrorKind, Limits, format::Reader};

const HEAD: usize = 5;

/// The fewest cells that a sequence starts with: one for each tree.
pub(super) const MIN_RUN: usize = 8;
/// The most cells in one message.
pub(super) const MAX_RUN: usize = 1 << 17;
/// The most nodes in one message.
pub(super) const MAX_NODES: usize = 1 << 18;
/// The most IDs in one request.
pub(super) const MAX_PICKED: usize = 1 << 13;
/// The most levels in one step of a descent.
pub(super) const MAX_LEVELS: u32 = 8;
const MAX_REASON: usize = 1 << 10;

/// No kind can start a UTF-8 text, so a peer that speaks something else is known by its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Wait = 0x80,
    Abort = 0x81,
    Offer = 0x90,
    Cells = 0x91,
    Items = 0x92,
    Nodes = 0x93,
    Taken = 0x94,
    Start = 0xa0,
    More = 0xa1,
    Restart = 0xa2,
    Fetch = 0xa3,
    Done = 0xa4,
    Descend = 0xa5,
    Next = 0xa6,
    Give = 0xa7,
    Pick = 0xa8,
}

impl Kind {
    const FROM_SERVER: &[Self] = &[Wait, Abort, Offer, Cells, Items, Nodes, Taken];
    const FROM_CLIENT: &[Self] = &[Wait, Abort, Start, More, Restart, Fetch, Done, Descend, Next, Give, Pick];

    /// A message of this kind, whose body the closure appends.
    pub(super) fn message(self, body: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut message = vec![self as u8, 0, 0, 0, 0];
        body(&mut message);
        let len = u32::try_from(message.len() - HEAD).expect("every kind of body is bounded");
        message[1..HEAD].copy_from_slice(&len.to_le_bytes());
        message
    }

    /// A bound on the body. Those of items and of IDs depend on limits, and are checked apart.
    fn max_len(self) -> usize {
        match self {
            Wait | Done | Next | Taken => 0,
            Abort | Start | More | Restart => 1 + MAX_REASON,
            Fetch | Pick | Descend => 8 * MAX_NODES,
            Offer | Cells => 1 << 24,
            Items | Give | Nodes => u32::MAX as usize,
        }
    }

    pub(super) fn out_of_turn(self) -> Error {
        breach(format_args!("it sent {self:?} out of turn"))
    }
}

/// The message of a side that is still loading or computing. It can come before any other, any number of times.
///
/// It is for whoever keeps the time, who should bound the wait. A session that is given it answers with no bytes.
pub const WAIT: &[u8] = &[Kind::Wait as u8, 0, 0, 0, 0];

/// The kinds of failure that a peer is told apart, by the exit statuses that the command line gives them.
const REASONS: [(u8, ErrorKind); 3] = [(4, ErrorKind::Mismatch), (5, ErrorKind::Corrupt), (6, ErrorKind::Limit)];

/// A last message that tells the peer why this side gives up. Its session returns that as an error.
pub fn abort(kind: ErrorKind, reason: &str) -> Vec<u8> {
    let kind = if kind == ErrorKind::Unsupported { ErrorKind::Mismatch } else { kind };
    Kind::Abort.message(|body| {
        body.push(REASONS.iter().find(|reason| reason.1 == kind).map_or(6, |reason| reason.0));
        body.extend(reason[..reason.floor_char_boundary(MAX_REASON)].bytes());
    })
}

fn aborted(mut body: Reader) -> Result<Error, Error> {
    let code = body.byte()?;
    let kind = REASONS.iter().find(|reason| reason.0 == code).map_or(ErrorKind::Corrupt, |reason| reason.1);
    // The text is the peer's, and is bound for a terminal or a log.
    Ok(Error::new(kind, format!("the peer gave up, saying {:?}", String::from_utf8_lossy(body.rest()))))
}

pub(super) fn breach(cause: impl Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the peer breaks the protocol: {cause}; check what it runs"))
}

/// Finds where the peer's messages end in a byte stream, and refuses an impossible one as soon as its head shows it.
///
/// ```
/// # fn read(stream: &mut impl std::io::Read, framing: ecmh::session::Framing) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
/// use std::io::Read;
///
/// let mut message = Vec::new();
/// while let missing @ 1.. = framing.missing(&message)? {
///     if stream.take(missing as u64).read_to_end(&mut message)? < missing {
///         return Err("the peer hung up".into());
///     }
/// }
/// # Ok(message) }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    kinds: &'static [Kind],
    limits: Limits,
    takes_items: bool,
}

impl Framing {
    /// For a client, which reads a server's messages.
    pub fn client(limits: &Limits) -> Self {
        Self { kinds: Kind::FROM_SERVER, limits: *limits, takes_items: true }
    }

    /// For a server, which reads a client's messages.
    pub fn server(limits: &Limits) -> Self {
        Self { kinds: Kind::FROM_CLIENT, limits: *limits, takes_items: false }
    }

    /// For a server that [accepts items](super::Server::accept_items). Any other refuses them before reading them.
    #[must_use]
    pub fn accepting_items(self) -> Self {
        Self { takes_items: true, ..self }
    }

    /// How many more bytes to read, given the start of a message. None are missing once it is whole.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Corrupt`] if no message starts so, and [`ErrorKind::Limit`] if this one is too long.
    pub fn missing(&self, start: &[u8]) -> Result<usize, Error> {
        let Some(&first) = start.first() else { return Ok(1) };
        let kind = self.kind(first)?;
        let Some(len) = start[1..].first_chunk() else { return Ok(HEAD - start.len()) };
        let len = u32::from_le_bytes(*len) as usize;
        if len > kind.max_len() {
            return Err(breach(format_args!("it announces {kind:?} of {len} bytes")));
        } else if kind == Give && !self.takes_items {
            return Err(breach("it sends items, and this server accepts none"));
        } else if matches!(kind, Items | Give) && len > piece::max_len(&self.limits) {
            return Err(item_too_long(self.limits.item_len));
        } else if len as u64 > self.limits.bytes && kind != Kind::Abort {
            return Err(too_many_bytes(self.limits.bytes));
        }
        Ok(len.saturating_sub(start.len() - HEAD))
    }

    fn kind(&self, byte: u8) -> Result<Kind, Error> {
        let unknown = || breach(format_args!("no message starts with '{}'", byte.escape_ascii()));
        self.kinds.iter().copied().find(|&kind| kind as u8 == byte).ok_or_else(unknown)
    }

    /// The kind and the body of one whole message. An abort is returned as the error that it reports.
    pub(super) fn open<'a>(&self, message: &'a [u8]) -> Result<(Kind, Reader<'a>), Error> {
        if self.missing(message)? > 0 || self.missing(&message[..HEAD])? != message.len() - HEAD {
            return Err(breach("a message is not as long as it says"));
        }
        match (self.kind(message[0])?, Reader::new(&message[HEAD..])) {
            (Kind::Abort, body) => Err(aborted(body)?),
            opened => Ok(opened),
        }
    }
}
