//! What a server makes of each request for cells, nodes or items.

use alloc::{format, vec::Vec};
use core::ops::Range;

use super::scale::Scale;
use crate::{
    Error, Limit, Limits,
    format::{Reader, put_varint},
    ids::Node,
    session::{
        message::{Kind, MAX_LEVELS, MAX_NODES, MAX_PICKED, MAX_RUN, MIN_RUN, breach},
        piece,
        source::Source,
        terms::Terms,
    },
};

/// How many times over a session may look at the set's items, a node or an ID named counting as one more. An honest client
/// descends at most 12 times, and then may list and fetch.
const LOOKS: u64 = 16;
/// How many times over it may be sent them. An honest client gets none twice.
const COPIES: u64 = 2;
/// The most IDs in one answer, which keeps its length within 32 bits.
const MAX_LISTED: usize = 1 << 26;

pub(super) struct Answers {
    source: Source,
    limits: Limits,
    terms: Terms,
    scale: Scale,
    outbox: Outbox,
    /// What the session has used.
    cells: u64,
    looks: u64,
    sent: u64,
    restarts: u64,
}

/// The slots of the items that are still to be sent.
#[derive(Default)]
struct Outbox {
    /// Without a list, all of them.
    slots: Option<Vec<u32>>,
    unsent: Range<usize>,
}

impl Answers {
    pub(super) fn new(source: Source, limits: &Limits) -> Self {
        let (terms, scale, outbox) = (Terms::new(&source.items, limits), Scale::default(), Outbox::default());
        Self { source, limits: *limits, terms, scale, outbox, cells: 0, looks: 0, sent: 0, restarts: 0 }
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    /// The answer, when the session has `room` bytes left.
    pub(super) fn to(&mut self, kind: Kind, mut body: Reader, room: u64) -> Result<Vec<u8>, Error> {
        if self.outbox.unsent.is_empty() == (kind == Kind::Next) {
            return Err(kind.out_of_turn());
        }
        if matches!(kind, Kind::More | Kind::Restart | Kind::Descend)
            && self.scale.is_at_most(body.varint()?.min(room), &self.source.items, &self.limits)?
        {
            return self.send(None);
        }
        match kind {
            Kind::Start => {
                // A guess may be far too high, and the client is yet to learn the limit.
                let most = self.terms.items.min(self.terms.cells).max(MIN_RUN as u64);
                self.cells(run_len(body)?.min(most.try_into().unwrap_or(MAX_RUN)), true)
            }
            Kind::More => self.cells(run_len(body)?, false),
            Kind::Restart => self.restart(body),
            Kind::Descend => self.descend(body),
            Kind::Fetch => self.fetch(&[], &Node::read_all(body, MAX_NODES)?),
            Kind::Pick => {
                let len = body.bounded(MAX_PICKED, "the number of IDs")?;
                let ids = body.take(len * self.source.id_len())?;
                let nodes =
                    if len > 0 && body.rest().is_empty() { Vec::new() } else { Node::read_all(body, MAX_NODES)? };
                self.fetch(ids, &nodes)
            }
            Kind::Next => self.next_piece(),
            _ => Err(kind.out_of_turn()),
        }
    }

    fn spend(&mut self, cells: usize) -> Result<(), Error> {
        self.cells += cells as u64;
        self.terms.admit(self.cells, "the server's")
    }

    fn cells(&mut self, len: usize, is_first: bool) -> Result<Vec<u8>, Error> {
        if self.source.position() + len < MIN_RUN {
            return Err(breach(format_args!("it starts with fewer than {MIN_RUN} cells")));
        }
        if (self.source.position() + len) as u64 > 8 * self.terms.items + 4096 {
            return Err(breach("it asks for far more cells than a list of all IDs would take"));
        }
        self.spend(len)?;
        Ok(Kind::Cells.message(|body| {
            is_first.then(|| self.terms.write(body));
            self.source.next(len).write(body);
        }))
    }

    fn restart(&mut self, mut body: Reader) -> Result<Vec<u8>, Error> {
        if self.restarts == self.terms.restarts {
            return Err(Error::past(Limit::Restarts, format!("the limit of {} restarts is reached", self.restarts)));
        }
        self.restarts += 1;
        self.source.restart(&body.array()?);
        self.cells(run_len(body)?, false)
    }

    /// Each node gets the sums of its descendants, or its IDs if those are no longer.
    fn descend(&mut self, mut request: Reader) -> Result<Vec<u8>, Error> {
        let levels = request.bounded(MAX_LEVELS as usize, "the number of levels")? as u32;
        let (nodes, mut body) = (Node::read_all(request, MAX_RUN >> levels)?, Vec::new());
        if nodes.iter().any(|node| node.depth() + levels > Node::BOTTOM) {
            return Err(breach("it descends below the last level"));
        }
        for node in nodes {
            let (count, id_len) = (self.count(node)?, self.source.id_len());
            if levels > 0 && count.saturating_mul(id_len) > self.source.cell_len() << levels {
                self.spend(1 << levels)?;
                put_varint(&mut body, 0);
                self.source.split(node, count, levels).write(&mut body);
            } else if body.len() / id_len + count <= MAX_LISTED {
                let mut ids: Vec<_> =
                    self.source.table.under(node).iter().map(|entry| self.source.table.id(entry.slot())).collect();
                ids.sort_unstable();
                put_varint(&mut body, ids.len() as u64 + 1);
                body.extend(ids.concat());
            } else {
                return Err(breach(format_args!("it asks for more than {MAX_LISTED} IDs at once")));
            }
        }
        Ok(Kind::Nodes.message(|message| message.append(&mut body)))
    }

    /// Starts to send the items that have one of some IDs, or are under one of some nodes.
    fn fetch(&mut self, ids: &[u8], nodes: &[Node]) -> Result<Vec<u8>, Error> {
        let (ids, mut slots) = (ids.chunks(self.source.id_len()), Vec::new());
        self.look(ids.len())?;
        slots.extend(ids.filter_map(|id| self.source.table.find(id)).map(|slot| slot as u32));
        for &node in nodes {
            self.count(node)?;
            slots.extend(self.source.table.under(node).into_iter().map(|entry| entry.slot() as u32));
        }
        // Items that came together compress together.
        slots.sort_unstable();
        slots.dedup();
        self.send(Some(slots))
    }

    /// The number of items under a node, which the session is charged with.
    fn count(&mut self, node: Node) -> Result<usize, Error> {
        let count = self.source.table.count(node);
        self.look(count + 1)?;
        Ok(count)
    }

    fn look(&mut self, items: usize) -> Result<(), Error> {
        self.looks += items as u64;
        if self.looks > LOOKS * (self.terms.items + 16) {
            return Err(breach(format_args!("what it names amounts to the whole set {LOOKS} times over")));
        }
        Ok(())
    }

    /// Starts to send the items at some slots, or all.
    fn send(&mut self, slots: Option<Vec<u32>>) -> Result<Vec<u8>, Error> {
        let len = slots.as_ref().map_or(self.source.items.len(), Vec::len);
        self.sent += len as u64;
        if self.sent > COPIES * self.terms.items {
            return Err(breach("it asks for the same items again and again"));
        }
        self.outbox = Outbox { slots, unsent: 0..len };
        self.next_piece()
    }

    fn next_piece(&mut self) -> Result<Vec<u8>, Error> {
        let Outbox { slots, unsent } = &mut self.outbox;
        let text =
            |number: usize| self.source.items.text(slots.as_ref().map_or(number, |slots| slots[number] as usize));
        let mut body = Vec::new();
        piece::write(&mut unsent.map(text), piece::FULL, &self.limits, &mut body)?;
        Ok(Kind::Items.message(|message| message.append(&mut body)))
    }
}

/// The number of cells that ends a request.
fn run_len(mut body: Reader) -> Result<usize, Error> {
    let len = body.bounded(MAX_RUN, "the number of cells asked for")?;
    body.finish()?;
    if len == 0 { Err(breach("it asks for no cells")) } else { Ok(len) }
}
