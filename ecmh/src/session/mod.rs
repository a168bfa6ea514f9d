//! Reconciling with a peer when nobody knows the size of the difference, by the repository's `docs/protocol.md`.
//!
//! Nothing here does I/O or reads a clock. The application carries whole messages, in order, over a channel of its
//! choice, and decides how long to wait for each. On a byte stream, [`Framing`] says where they end.
//!
//! The server speaks first, with an [`Offer`] of the namespaces that it holds. From then on the [`Client`] asks and the
//! [`Server`] answers, one message each in turn, until the client has the difference. Each works on a snapshot of its
//! [`LiveSet`](crate::LiveSet), and neither ever derives a curve: they use a namespace that both have open, or fail.
//!
//! The client asks for cells until it can peel them, and then fetches the items that it lacks. Items that were authored
//! to share their cells cost it a few more rounds, in which it descends to where they part. If the sets share little,
//! it gets a list of the server's IDs or all its items instead. With [`Options`] it can say how large a difference it
//! expects, and give the server what that lacks.
//!
//! ```
//! use ecmh::{
//!     Beacon, Entry, Limits, LiveSet, Namespace,
//!     session::{Client, Offer, Server, Step},
//! };
//!
//! let (namespace, limits) = (Namespace::new(Beacon::new([7; 32]))?, Limits::default());
//! let (mut ours, mut theirs) = (LiveSet::new(&namespace), LiveSet::new(&namespace));
//! ours.insert_all(["ash", "elm"]);
//! theirs.insert_all(["ash", "oak"]);
//! # let fresh_random_bytes = [0; 32];
//!
//! let mut server = Server::new(&theirs, &limits);
//! let offer = Offer::of(&theirs)?.to_message();
//!
//! let (mut client, mut request) = Client::start(&ours, &Offer::from_message(&offer)?, fresh_random_bytes, &limits)?;
//! let difference = loop {
//!     let answer = server.receive(&request)?.expect("the client is not done");
//!     match client.receive(&answer)? {
//!         Step::Send(next) => request = next,
//!         Step::Finish(farewell, difference) => {
//!             assert_eq!(server.receive(&farewell)?, None);
//!             break difference;
//!         }
//!     }
//! };
//! assert_eq!(difference.left(), [Entry::Item(b"elm".to_vec())]);
//! assert_eq!(difference.right(), [Entry::Item(b"oak".to_vec())]);
//! # Ok::<(), ecmh::Error>(())
//! ```

mod client;
mod message;
mod offer;
mod piece;
mod server;
mod source;
mod terms;
#[cfg(test)]
mod tests;

use alloc::format;

pub use client::{Client, Options, Step};
pub use message::{Framing, WAIT, abort};
pub use offer::Offer;
pub use server::Server;

use crate::{Error, ErrorKind, Limit, Limits};

/// The bytes of a session, in both directions.
#[derive(Default)]
struct Traffic(u64);

impl Traffic {
    fn count(&mut self, message: &[u8], limits: &Limits) -> Result<(), Error> {
        self.0 += message.len() as u64;
        if self.0 > limits.bytes { Err(too_many_bytes(limits.bytes)) } else { Ok(()) }
    }
}

fn too_many_bytes(limit: u64) -> Error {
    Error::past(Limit::Bytes, format!("the session needs more than the limit of {limit} bytes"))
}

fn item_too_long(limit: usize) -> Error {
    Error::past(Limit::ItemLen, format!("an item to be sent is longer than the limit of {limit} bytes"))
}

fn too_much_memory(limits: &Limits) -> Error {
    Error::past(Limit::Memory, format!("the difference takes more than the limit of {} bytes of memory", limits.memory))
}

fn ended() -> Error {
    Error::new(ErrorKind::InvalidInput, "the session has ended; start another")
}
