//! The side that asks, decodes and learns the difference.

use alloc::{boxed::Box, collections::BTreeMap, format, vec::Vec};
use core::{fmt, mem};

use sha2::{Digest, Sha256};

use super::{
    Offer, Sequence, Traffic, item_too_long,
    message::{ENOUGH_ITEMS, Framing, Kind, MAX_FETCH, MAX_RUN, breach},
    pace::{self, Watch},
};
use crate::{
    Descriptor, Difference, Entry, Error, ErrorKind, Limit, Limits, LiveSet, Namespace, Side,
    format::{Reader, put_varint},
    riblt::{Cells, Peeler, Sign},
};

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
    set: LiveSet,
    sequence: Sequence,
    secret: [u8; 32],
    limits: Limits,
    traffic: Traffic,
    cells: usize,
    state: State,
}

/// Each state but the last awaits the answer to one request.
enum State {
    Decoding(Box<Decoding>),
    Fetching(Fetching),
    Ended,
}

struct Decoding {
    peeler: Peeler,
    watch: Watch,
    asked: usize,
    cut_short: bool,
    /// The most items that the two sets can differ in, by the server's own count.
    both_sets: u64,
}

struct Fetching {
    difference: Difference,
    /// The server's long items, of which the first few have been `fetched`.
    ids: Vec<[u8; 32]>,
    fetched: BTreeMap<[u8; 32], Vec<u8>>,
}

impl Client {
    /// Takes a snapshot, picks a namespace that is both offered and open, and returns the first request.
    ///
    /// The order of the offer plays no part. The namespace that the set opened last is taken, except that a
    /// [weak](crate::Family::is_weak) family yields to any stronger one.
    ///
    /// The `secret` is 32 fresh random bytes. If items were authored to stall the public schedule, it gives the key of
    /// another one, which nobody learns before both snapshots are taken.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Mismatch`] if the two sides share no namespace, or their settings differ.
    pub fn start(set: &LiveSet, offer: &Offer, secret: [u8; 32], limits: &Limits) -> Result<(Self, Vec<u8>), Error> {
        crate::seed_hash_tables(secret);
        let sequence = Sequence::new(set, offer.descriptors())?;
        let (set, limits, traffic) = (set.clone(), *limits, Traffic::default());
        let mut client = Self { set, sequence, secret, limits, traffic, cells: 0, state: State::Ended };
        let asked = client.begin()?;
        let request = Kind::Start.message(|body| {
            Descriptor::naming(client.sequence.scheme()).write(body);
            put_varint(body, asked as u64);
        });
        client.traffic.count(&request, &limits)?;
        Ok((client, request))
    }

    /// Takes one whole message from the server.
    ///
    /// # Errors
    ///
    /// Every error ends the session, and can be passed on with [`abort`](super::abort).
    ///
    /// - [`ErrorKind::Limit`] if a limit of either side is reached.
    /// - [`ErrorKind::Corrupt`] if the server breaks the protocol, or its cells are not those of a set.
    /// - [`ErrorKind::Mismatch`] if the server has closed the namespace since its offer.
    pub fn receive(&mut self, message: &[u8]) -> Result<Step, Error> {
        let state = mem::replace(&mut self.state, State::Ended);
        let (kind, body) = Framing::client(&self.limits).open(message)?;
        self.traffic.count(message, &self.limits)?;
        let step = match (state, kind) {
            (State::Ended, _) => {
                return Err(Error::new(ErrorKind::InvalidInput, "the session has ended; start another"));
            }
            (state, Kind::Wait) => {
                self.state = state;
                Step::Send(Vec::new())
            }
            (State::Decoding(decoding), Kind::Cells) => self.decode(decoding, body)?,
            (State::Fetching(fetching), Kind::Items) => self.take_items(fetching, body)?,
            _ => return Err(kind.out_of_turn()),
        };
        let (Step::Send(request) | Step::Finish(request, _)) = &step;
        self.traffic.count(request, &self.limits)?;
        Ok(step)
    }

    /// The namespace in use.
    pub fn namespace(&self) -> &Namespace {
        self.sequence.scheme().namespace()
    }

    /// How many cells have arrived, under all schedules.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// How often decoding has stalled and begun again. More than never is a sign of authored items.
    pub fn restarts(&self) -> u32 {
        self.sequence.restarts
    }

    /// Starts to decode from cell 0, and says how many cells to ask for.
    fn begin(&mut self) -> Result<usize, Error> {
        let asked = pace::FIRST.min(self.sequence.room(&self.limits)?);
        let peeler = Peeler::new(self.sequence.scheme(), &self.limits);
        self.state = State::Decoding(Box::new(Decoding {
            peeler,
            watch: Watch::default(),
            asked,
            cut_short: false,
            both_sets: 0,
        }));
        Ok(asked)
    }

    fn decode(&mut self, mut decoding: Box<Decoding>, mut body: Reader) -> Result<Step, Error> {
        let Decoding { peeler, watch, asked, cut_short, both_sets } = &mut *decoding;
        let cells = body.clone().varint()?;
        // A server cuts a run short only at its limit, and refuses the next request. So it cannot drag a session out.
        if cells > *asked as u64 || mem::replace(cut_short, cells < *asked as u64) {
            return Err(breach(format_args!("it announces {cells} cells, and {asked} were asked for")));
        }
        let remote = Cells::read(self.sequence.scheme(), self.sequence.position, &mut body, &self.limits)?;
        body.finish()?;
        if remote.range().start == 0 {
            *both_sets = self.compare_sizes(remote.count(0))?;
        }
        let width = remote.width().max(self.sequence.table.width());
        self.limits.admit(remote.scheme(), remote.range().end as u64, 0, width)?;
        let mut run = self.sequence.next(remote.range().len());
        self.cells += run.range().len();
        run.merge(&remote, Sign::Minus);
        drop(remote);
        watch.observe(&run);
        peeler.push(run)?;

        if peeler.is_done() {
            peeler.audit(Side::Left, |hash| self.sequence.table.holds(hash))?;
            let difference = peeler.finish()?;
            let id = |entry: &Entry| if let Entry::Sha256(id) = entry { Some(*id) } else { None };
            let ids = difference.right().iter().filter_map(id).collect();
            return Ok(self.fetch(Fetching { difference, ids, fetched: BTreeMap::new() }));
        }
        if watch.is_stalled() {
            return self.restart();
        }
        let received = peeler.received();
        // By now the cells of any two sets of these sizes would have been decoded, or would be mostly empty.
        if received as u64 > 8 * *both_sets + 4096 {
            return Err(breach(format_args!("{received} cells do not decode, with {both_sets} items in both sets")));
        }
        let room = self.sequence.room(&self.limits)?;
        *asked = pace::more(received, peeler.estimate()).min(MAX_RUN).min(room);
        let request = Kind::More.message(|body| put_varint(body, *asked as u64));
        self.state = State::Decoding(decoding);
        Ok(Step::Send(request))
    }

    /// Gives up at once if the sizes alone show that the limit is too low. Returns their sum.
    fn compare_sizes(&self, theirs: i64) -> Result<u64, Error> {
        let theirs = u64::try_from(theirs).map_err(|_| breach("its set has fewer than no items"))?;
        let (ours, limit) = (self.sequence.table.len() as u64, self.limits.cells);
        if ours.abs_diff(theirs) > limit as u64 {
            let message = format!("sets of {ours} and {theirs} items need more than the limit of {limit} cells");
            return Err(Error::past(Limit::Cells, message));
        }
        Ok(ours + theirs)
    }

    fn restart(&mut self) -> Result<Step, Error> {
        let tagged = Sha256::new_with_prefix("ephemeral-ecmh/restart").chain_update(self.secret);
        let key = tagged.chain_update(self.sequence.restarts.to_le_bytes()).finalize().into();
        self.sequence.restart(key, &self.limits)?;
        let asked = self.begin()?;
        Ok(Step::Send(Kind::Restart.message(|body| {
            body.extend(key);
            put_varint(body, asked as u64);
        })))
    }

    /// Asks for the next long items, or ends if none is missing.
    fn fetch(&mut self, mut fetching: Fetching) -> Step {
        if fetching.due().is_empty() {
            let local = |id: &[u8; 32]| self.set.long_item(id).map(<[u8]>::to_vec);
            fetching.difference.resolve(|id| fetching.fetched.remove(id).or_else(|| local(id)));
            return Step::Finish(Kind::Done.message(|_| {}), fetching.difference);
        }
        let request = Kind::Fetch.message(|body| body.extend(fetching.due().as_flattened()));
        self.state = State::Fetching(fetching);
        Step::Send(request)
    }

    fn take_items(&mut self, mut fetching: Fetching, mut body: Reader) -> Result<Step, Error> {
        let (mut items, len) = (Vec::new(), body.rest().len());
        for id in fetching.due() {
            let item = body.bytes(usize::MAX)?;
            if item.len() > self.limits.item_len {
                return Err(item_too_long(self.limits.item_len));
            }
            // The SHA-256 of an item that is not long could pass off an item that both sets hold as the server's own.
            if Sha256::digest(item)[..] != id[..] || item.len() <= self.set.settings().inline {
                return Err(breach("it sent an item other than the one asked for"));
            }
            items.push((*id, item.to_vec()));
            if len - body.rest().len() > ENOUGH_ITEMS {
                break;
            }
        }
        body.finish()?;
        fetching.fetched.extend(items);
        Ok(self.fetch(fetching))
    }
}

impl Fetching {
    /// The IDs of the current request.
    fn due(&self) -> &[[u8; 32]] {
        let missing = &self.ids[self.fetched.len()..];
        &missing[..missing.len().min(MAX_FETCH)]
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("namespace", self.namespace())
            .field("cells", &self.cells)
            .finish_non_exhaustive()
    }
}
