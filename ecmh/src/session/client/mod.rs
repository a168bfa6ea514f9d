//! The side that asks, decodes and learns the difference.

mod gather;
mod pace;
mod search;

use alloc::{boxed::Box, vec::Vec};
use core::{fmt, mem};

use gather::Gather;
use search::Search;

use super::{
    Offer, Traffic, ended,
    message::{Framing, Kind, MAX_RUN, MIN_RUN},
    offer, piece,
    source::Source,
    terms::Terms,
};
use crate::{
    Descriptor, Difference, Entry, Error, ErrorKind, Layout, Limits, LiveSet, Namespace, format::put_varint,
    hint::require_plain_items, live::Table,
};

/// What a [`Client`] wants beyond the difference. It may gain fields, so start from the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// About how many items the sets differ in. If that is not too low, one round trip finds them and one fetches them,
    /// for somewhat more bytes than without a guess. A wrong guess costs bytes or round trips.
    pub expected_difference: Option<usize>,
    /// Whether to give the server the items that it lacks, for one more round trip. It must
    /// [accept](Offer::accepts_items) them.
    pub push: bool,
    /// Whether the set's items were made as the offer's [hint](crate::Sketch::set_hint) says. Otherwise a table or a
    /// multiset that the `ecmh` command serves is refused, as the command rewrites those items.
    pub follows_hint: bool,
}

/// What a [`Client`] does next.
#[derive(Debug)]
pub enum Step {
    /// Send this, and pass in the server's answer.
    Send(Vec<u8>),
    /// Send this last message. The local set's own items are on the left, and every long item has its text.
    Finish(Vec<u8>, Difference),
}

/// Finds how a snapshot of a set differs from a server's, which need not be honest.
pub struct Client {
    context: Context,
    push: bool,
    state: State,
}

/// What every part of a session needs.
struct Context {
    source: Source,
    secret: [u8; 32],
    limits: Limits,
    traffic: Traffic,
    ours: Terms,
    theirs: Terms,
    cells: usize,
    restarts: u32,
}

impl Context {
    /// Refuses more cells than either side allows, or more differences.
    fn admit(&self, cells: u64) -> Result<(), Error> {
        self.ours.admit(cells, "the client's")?;
        self.theirs.admit(cells, "the server's")
    }

    /// The bytes of all the server's IDs.
    fn list_len(&self) -> u64 {
        self.theirs.items * self.source.id_len() as u64
    }
}

/// Each state but the last awaits the answer to one request.
enum State {
    /// With the number of cells asked for.
    Starting(usize),
    Searching(Box<Search>),
    Gathering(Box<Gather>),
    /// With the number of items given so far.
    Giving(Difference, usize),
    Ended,
}

impl Client {
    /// Takes a snapshot, picks a namespace that is both offered and open, and returns the first request.
    ///
    /// The order of the offer plays no part. The namespace that the set opened last is taken, except that a
    /// [weak](crate::Family::is_weak) family yields to any stronger one.
    ///
    /// The `secret` is 32 fresh random bytes. It seeds the tables of the IDs that the server chooses, and gives the
    /// paths of a restart, which nobody learns before both snapshots are taken.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Mismatch`] if the two sides share no namespace, their settings differ in more than the layout, or
    /// the server's items are [rewritten](Options::follows_hint).
    pub fn start(set: &LiveSet, offer: &Offer, secret: [u8; 32], limits: &Limits) -> Result<(Self, Vec<u8>), Error> {
        Self::start_with(set, offer, secret, limits, &Options::default())
    }

    /// The same, with options.
    ///
    /// # Errors
    ///
    /// As for [`start`](Self::start), and [`ErrorKind::Mismatch`] if it is to push and the server accepts no items.
    pub fn start_with(
        set: &LiveSet,
        offer: &Offer,
        secret: [u8; 32],
        limits: &Limits,
        options: &Options,
    ) -> Result<(Self, Vec<u8>), Error> {
        crate::seed_hash_tables(secret);
        if options.push && !offer.accepts_items() {
            let message = "the server accepts no items; tell it to accept them, or do not push";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        if !options.follows_hint {
            require_plain_items(offer.hint())?;
        }
        let ((table, descriptor), ours) = (choose(set, offer.descriptors())?, Terms::new(set.items(), limits));
        ours.admit(MIN_RUN as u64, "the client's")?;
        let guessed = options.expected_difference.map_or(0, |differences| Layout::Trees.cells_for(differences));
        // A guess must leave room within the limits. No family's cell takes 64 bytes, or 1024 of memory.
        let affordable = (limits.bytes / 128).min(limits.room() / 1024).min(ours.cells) as usize;
        let asked = guessed.min(affordable).clamp(MIN_RUN, MAX_RUN);
        let request = Kind::Start.message(|body| {
            body.extend(offer::name_of(descriptor));
            put_varint(body, asked as u64);
        });
        let (source, limits, traffic) = (Source::new(set, table), *limits, Traffic::default());
        let mut context =
            Context { source, secret, limits, traffic, ours, theirs: Terms::default(), cells: 0, restarts: 0 };
        context.traffic.count(&request, &limits)?;
        Ok((Self { context, push: options.push, state: State::Starting(asked) }, request))
    }

    /// Takes one whole message from the server.
    ///
    /// # Errors
    ///
    /// Every error ends the session, and can be passed on with [`abort`](super::abort).
    ///
    /// - [`ErrorKind::Limit`] if a limit of either side is reached.
    /// - [`ErrorKind::Corrupt`] if the server breaks the protocol, or its answers are not those of one set.
    /// - [`ErrorKind::Mismatch`] if the server has closed the namespace since its offer.
    pub fn receive(&mut self, message: &[u8]) -> Result<Step, Error> {
        let (state, context) = (mem::replace(&mut self.state, State::Ended), &mut self.context);
        let (kind, body) = Framing::client(&context.limits).open(message)?;
        context.traffic.count(message, &context.limits)?;
        let step = match (state, kind) {
            (State::Ended, _) => return Err(ended()),
            (state, Kind::Wait) => self.send(state, Vec::new()),
            (State::Starting(asked), Kind::Cells) => {
                let search = Search::begin(context, asked, body)?;
                self.search(Box::new(search))?
            }
            (State::Searching(search), Kind::Items) if search.price > 0 => {
                let mut gather = Box::new(Gather::of_all(context, search.roots));
                let request = gather.take(context, body)?;
                self.gather(gather, request)?
            }
            (State::Searching(mut search), _) => {
                search.take(context, kind, body)?;
                self.search(search)?
            }
            (State::Gathering(mut gather), Kind::Items) => {
                let request = gather.take(context, body)?;
                self.gather(gather, request)?
            }
            (State::Giving(difference, given), Kind::Taken) => self.give(difference, given)?,
            _ => return Err(kind.out_of_turn()),
        };
        let (Step::Send(request) | Step::Finish(request, _)) = &step;
        self.context.traffic.count(request, &self.context.limits)?;
        Ok(step)
    }

    /// The difference, while the client is pushing its left side. The server has none of those items until the first
    /// request for which this is `Some` is sent, so a caller can still [`abort`](super::abort) instead.
    pub fn pushing(&self) -> Option<&Difference> {
        if let State::Giving(difference, _) = &self.state { Some(difference) } else { None }
    }

    /// The namespace in use.
    pub fn namespace(&self) -> &Namespace {
        self.context.source.namespace()
    }

    /// How many cells have arrived, those of descents among them.
    pub fn cells(&self) -> usize {
        self.context.cells
    }

    /// How often the session has begun again under secret paths. More than never is a sign of many authored items.
    pub fn restarts(&self) -> u32 {
        self.context.restarts
    }

    fn send(&mut self, state: State, request: Vec<u8>) -> Step {
        self.state = state;
        Step::Send(request)
    }

    fn search(&mut self, mut search: Box<Search>) -> Result<Step, Error> {
        if !search.peeler.is_done() {
            let request = search.ask(&mut self.context)?;
            return Ok(self.send(State::Searching(search), request));
        }
        let mut gather = Box::new(Gather::of_found(&self.context, search.peeler.into_found())?);
        let request = gather.ask(&self.context);
        self.gather(gather, request)
    }

    fn gather(&mut self, gather: Box<Gather>, request: Option<Vec<u8>>) -> Result<Step, Error> {
        match request {
            Some(request) => Ok(self.send(State::Gathering(gather), request)),
            None => self.give(gather.finish(&self.context)?, 0),
        }
    }

    fn give(&mut self, difference: Difference, given: usize) -> Result<Step, Error> {
        let unsent = &difference.left()[given..];
        if !self.push || unsent.is_empty() {
            return Ok(Step::Finish(Kind::Done.message(|_| {}), difference));
        }
        let mut items = unsent.iter().map(|entry| match entry {
            Entry::Item(item) => Ok(item.into()),
            Entry::Sha256(_) => unreachable!("every item of a session has its text"),
        });
        let mut body = Vec::new();
        let given = given + piece::write(&mut items, piece::FULL, &self.context.limits, &mut body)?;
        Ok(self.send(State::Giving(difference, given), Kind::Give.message(|message| message.append(&mut body))))
    }
}

/// The set's own favourite among the namespaces offered. If there is none, the error compares the newest of each.
fn choose<'a>(set: &'a LiveSet, offered: &'a [Descriptor]) -> Result<(&'a Table, &'a Descriptor), Error> {
    let with_offer = |table: &'a Table| {
        Some((table, offered.iter().find(|offered| offered.require_but_for_layout(table.scheme()).is_ok())?))
    };
    // Of equals, the last is taken, which is the newest.
    let shared = set.tables().iter().filter_map(with_offer).max_by_key(|(table, _)| table.namespace().family().rank());
    shared.ok_or_else(|| {
        let newest = set.tables().last().expect("a live set has a namespace");
        offered[0].require_but_for_layout(newest.scheme()).expect_err("no namespace is shared")
    })
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("namespace", self.namespace())
            .field("cells", &self.cells())
            .finish_non_exhaustive()
    }
}
