//! Reconciling with a peer when nobody knows the size of the difference. `docs/protocol.md` is the specification.
//!
//! Nothing here does I/O or reads a clock. The application carries whole messages, in order, over a channel of its
//! choice, and decides how long to wait for each. On a byte stream, [`Framing`] says where they end.
//!
//! The server speaks first, with an [`Offer`] of the namespaces that it holds. From then on the [`Client`] asks and the
//! [`Server`] answers, one message each in turn, until the client has the difference. Each works on a snapshot of its
//! [`LiveSet`], and neither ever derives a curve: they use a namespace that both have open, or fail.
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
mod pace;
mod server;
#[cfg(test)]
mod tests;

use alloc::{format, sync::Arc};

pub use client::{Client, Step};
pub use message::{Framing, WAIT, abort};
pub use offer::Offer;
pub use server::Server;

use crate::{
    Descriptor, Error, Limit, Limits, LiveSet,
    live::Table,
    riblt::{Cells, Scheme},
};

/// One side's sequence of cells, which both sides step through alike.
struct Sequence {
    table: Arc<Table>,
    /// The table's scheme under a secret schedule, after a restart.
    keyed: Option<Scheme>,
    position: usize,
    restarts: u32,
}

impl Sequence {
    /// In the set's own favourite among the namespaces that the peer names. If there is none, the error compares the
    /// newest of each.
    fn new(set: &LiveSet, theirs: &[Descriptor]) -> Result<Self, Error> {
        let is_named = |table: &&Arc<Table>| theirs.iter().any(|named| named.require(table.scheme()).is_ok());
        // Of equals, the last is taken, which is the newest.
        let shared = set.tables().iter().filter(is_named);
        let Some(table) = shared.max_by_key(|table| table.scheme().namespace().family().rank()) else {
            let newest = set.tables().last().expect("a live set has a namespace");
            return Err(theirs[0].require(newest.scheme()).expect_err("no namespace is shared"));
        };
        Ok(Self { table: table.clone(), keyed: None, position: 0, restarts: 0 })
    }

    fn scheme(&self) -> &Scheme {
        self.keyed.as_ref().unwrap_or(self.table.scheme())
    }

    /// How many more cells the limits allow, which is at least one.
    fn room(&self, limits: &Limits) -> Result<usize, Error> {
        match limits.cells.min(Scheme::MAX_CELLS) - self.position {
            0 => Err(Error::past(Limit::Cells, format!("the limit of {} cells is too few", self.position))),
            room => Ok(room),
        }
    }

    fn next(&mut self, cells: usize) -> Cells {
        let range = self.position..self.position + cells;
        self.position = range.end;
        match &self.keyed {
            Some(scheme) => self.table.build(scheme, range),
            None => self.table.cells(range),
        }
    }

    fn restart(&mut self, key: [u8; 32], limits: &Limits) -> Result<(), Error> {
        if self.restarts >= limits.restarts {
            let message = format!("decoding has stalled, and the limit of {} restarts is reached", limits.restarts);
            return Err(Error::past(Limit::Restarts, message));
        }
        (self.keyed, self.position) = (Some(self.table.scheme().rekeyed(key)), 0);
        self.restarts += 1;
        Ok(())
    }
}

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
    Error::past(Limit::ItemLen, format!("an item to be fetched is longer than the limit of {limit} bytes"))
}
