//! The first part of a session, in which the client finds the IDs of the difference.

use alloc::vec::Vec;
use core::mem;

use sha2::{Digest, Sha256};

use super::{Context, pace};
use crate::{
    Error, Side,
    format::{Reader, put_varint},
    ids::{Node, Peeler, Sums, lie},
    riblt::Sign,
    session::{
        message::{Kind, MAX_RUN, MIN_RUN, breach},
        terms::Terms,
        too_much_memory,
    },
};

pub(super) struct Search {
    pub(super) peeler: Peeler,
    /// The server's first cells, which a copy of its set must match.
    pub(super) roots: Sums,
    asked: Asked,
    /// The round of descent that is under way, if the search has come to that.
    descent: Option<Descent>,
    /// The bytes of all descents.
    descended: u64,
    /// The price of a copy in the last request.
    pub(super) price: u64,
}

enum Asked {
    Cells(usize),
    Nodes(Vec<Node>, u32),
}

/// Nodes that are yet to be asked for, the last first. With no levels, their IDs are wanted.
struct Descent {
    nodes: Vec<Node>,
    levels: u32,
    /// How many go into a request.
    at_once: usize,
}

impl Search {
    /// Takes the answer to Start, which holds at most the cells asked for.
    pub(super) fn begin(context: &mut Context, asked: usize, mut body: Reader) -> Result<Self, Error> {
        context.theirs = Terms::read(&mut body)?;
        let len = body.rest().len() / context.source.cell_len();
        if !(MIN_RUN..=asked).contains(&len) {
            return Err(breach(format_args!("it sent {len} cells, and {asked} were asked for")));
        }
        let balance = context.ours.items as i64 - context.theirs.items as i64;
        context.admit(balance.unsigned_abs())?;
        let (namespace, mixer) = (context.source.namespace(), context.source.table.mixer());
        let (peeler, roots) = (Peeler::new(namespace, mixer, balance), Sums::new(namespace, 0));
        let mut search = Self { peeler, roots, asked: Asked::Cells(len), descent: None, descended: 0, price: 0 };
        search.take(context, Kind::Cells, body)?;
        Ok(search)
    }

    /// Takes the answer to the last request.
    pub(super) fn take(&mut self, context: &mut Context, kind: Kind, mut body: Reader) -> Result<(), Error> {
        match (kind, mem::replace(&mut self.asked, Asked::Cells(0))) {
            (Kind::Cells, Asked::Cells(len)) => {
                self.admit(context, len, 0)?;
                let theirs = Sums::read(context.source.namespace(), len, &mut body)?;
                if context.cells == 0 {
                    self.roots = theirs.slice(0..MIN_RUN);
                }
                let mut cells = context.source.next(len);
                cells.absorb(theirs, Sign::Minus, 0);
                context.cells += len;
                self.peeler.push_cells(cells)?;
            }
            (Kind::Nodes, Asked::Nodes(nodes, levels)) => {
                self.descended += body.rest().len() as u64;
                self.take_nodes(context, &nodes, levels, &mut body)?;
            }
            _ => return Err(kind.out_of_turn()),
        }
        body.finish()?;
        self.admit(context, 0, 0)
    }

    fn take_nodes(
        &mut self,
        context: &mut Context,
        nodes: &[Node],
        levels: u32,
        body: &mut Reader,
    ) -> Result<(), Error> {
        let (namespace, id_len) = (context.source.namespace().clone(), context.source.id_len());
        let (mut parts, mut sums, mut sides) = (Vec::new(), Sums::new(&namespace, 0), [Vec::new(), Vec::new()]);
        let mut listed_in_all = 0;
        for &node in nodes {
            let Some(len) = body.bounded(body.rest().len() / id_len + 1, "the number of IDs")?.checked_sub(1) else {
                let mut part = context.source.split(node, context.source.table.count(node), levels);
                part.absorb(Sums::read(&namespace, 1 << levels, body)?, Sign::Minus, 0);
                sums.extend(&part, 0..part.len());
                parts.extend(node.split(levels));
                continue;
            };
            let (table, slots) = (&context.source.table, context.source.table.under(node));
            // Nothing is built for more IDs than the two sets allow, or than the limits admit as differences.
            listed_in_all += len as u64;
            if listed_in_all > context.theirs.items {
                return Err(lie("it lists more IDs than its set has"));
            }
            self.admit(context, parts.len(), (sides[0].len() + sides[1].len()) / id_len + len.abs_diff(slots.len()))?;
            let listed: Vec<_> = body.take(len * id_len)?.chunks(id_len).collect();
            if !listed.is_sorted_by(|a, b| a < b)
                || listed.iter().any(|id| !node.keys().contains(&table.mixer().key(id)))
            {
                return Err(breach("a list of IDs is out of order, or not that of its node"));
            }
            let mut ours = Vec::from_iter(slots.iter().map(|entry| table.id(entry.slot())));
            ours.sort_unstable();
            for (side, [own, other]) in sides.iter_mut().zip([[&ours, &listed], [&listed, &ours]]) {
                own.iter().filter(|id| other.binary_search(id).is_err()).for_each(|id| side.extend_from_slice(id));
            }
        }
        // A server splits only a node that has more items than parts.
        context.cells += parts.len();
        if (levels == 0 && !parts.is_empty()) || parts.len() as u64 > context.theirs.items {
            return Err(breach("it splits a node that it should list"));
        }
        self.admit(context, parts.len(), (sides[0].len() + sides[1].len()) / id_len)?;
        self.peeler.push_nodes(&parts, sums)?;
        self.peeler.push_ids(&sides[0], Side::Left)?;
        self.peeler.push_ids(&sides[1], Side::Right)
    }

    /// Refuses to hold so many more slots and IDs. A slot is held on its way in as well.
    fn admit(&self, context: &Context, slots: usize, ids: usize) -> Result<(), Error> {
        let (checksum, found) = (context.source.namespace().checksum(), (self.peeler.found().len() + ids) as u64);
        let slots = (self.peeler.held() + slots) as u64 * 4 * (8 + checksum.point_size() as u64);
        if slots + found * 2 * (checksum.encoded_len() + checksum.addend_size() + 40) as u64 > context.limits.room() {
            return Err(too_much_memory(&context.limits));
        }
        context.admit(found)
    }

    /// The next request, when the cells so far have not been enough.
    pub(super) fn ask(&mut self, context: &mut Context) -> Result<Vec<u8>, Error> {
        let stuck = match &self.descent {
            Some(descent) if !descent.nodes.is_empty() => return self.descend(context, 0),
            Some(_) => self.peeler.take_stuck_nodes(),
            None => self.peeler.stuck_leaves(),
        };
        if stuck.is_empty() {
            return Err(lie("the whole set is accounted for, and a part of it is not"));
        }
        // Nobody can have authored items against secret paths, and more cells will part any that met by chance.
        if self.descent.is_none()
            && (context.restarts > 0
                || !pace::should_descend(stuck.len(), self.peeler.received(), self.peeler.estimate()))
        {
            return self.widen(context);
        }
        let deepest = stuck.iter().map(|node| node.depth()).max().unwrap_or(0);
        let levels = pace::levels(stuck.len()).min(Node::BOTTOM - deepest);
        let bytes = ((stuck.len() as u64) << levels) * context.source.cell_len() as u64;
        let may_restart = u64::from(context.restarts) < context.ours.restarts.min(context.theirs.restarts);
        if may_restart && pace::should_restart(self.descended + bytes, &context.theirs) {
            return self.restart(context, 2 * stuck.len());
        } else if self.descended + bytes > context.list_len() {
            return self.list(context, 2 * stuck.len());
        }
        let missing = 2 * stuck.len();
        self.descent = Some(Descent { nodes: stuck.into_iter().rev().collect(), levels, at_once: MAX_RUN >> levels });
        self.descend(context, self.price_for(context, bytes, missing))
    }

    /// Asks for more cells, or for the list of all IDs if that is shorter.
    fn widen(&mut self, context: &mut Context) -> Result<Vec<u8>, Error> {
        let received = self.peeler.received();
        let aim = pace::aim(received, self.peeler.estimate());
        let planned = aim.cells.max(pace::enough(aim.differences));
        let further = ((planned - received) as u64).saturating_mul(context.source.cell_len() as u64);
        if further >= context.list_len() {
            return self.list(context, aim.differences);
        }
        self.price = self.price_for(context, further, aim.differences);
        self.ask_cells(context, Kind::More, &[], aim.cells - received)
    }

    fn restart(&mut self, context: &mut Context, differences: usize) -> Result<Vec<u8>, Error> {
        let tagged = Sha256::new_with_prefix("ephemeral-ecmh/restart").chain_update(context.secret);
        let key = tagged.chain_update(context.restarts.to_le_bytes()).finalize().into();
        self.peeler.restart(context.source.restart(&key));
        (context.restarts, self.descent) = (context.restarts + 1, None);
        let cells = pace::enough(differences + differences / 4);
        self.price = self.price_for(context, (cells * context.source.cell_len()) as u64, differences);
        context.admit((context.cells + MIN_RUN) as u64)?;
        self.ask_cells(context, Kind::Restart, &key, cells)
    }

    fn ask_cells(&mut self, context: &Context, kind: Kind, key: &[u8], wanted: usize) -> Result<Vec<u8>, Error> {
        context.admit(context.cells as u64 + 1)?;
        let room = context.ours.cells.min(context.theirs.cells) as usize - context.cells;
        let len = wanted.min(MAX_RUN).min(room);
        self.asked = Asked::Cells(len);
        Ok(kind.message(|body| {
            put_varint(body, self.price);
            body.extend(key);
            put_varint(body, len as u64);
        }))
    }

    /// Asks for all the server's IDs, about a message's worth at a time.
    fn list(&mut self, context: &mut Context, differences: usize) -> Result<Vec<u8>, Error> {
        self.peeler.take_stuck_nodes();
        let depth = context.theirs.items.div_ceil(MAX_RUN as u64).next_power_of_two().ilog2();
        let mut nodes: Vec<_> = Node::ROOT.split(depth).collect();
        nodes.reverse();
        self.descent = Some(Descent { nodes, levels: 0, at_once: 1 });
        self.descend(context, self.price_for(context, context.list_len(), differences))
    }

    fn descend(&mut self, context: &Context, price: u64) -> Result<Vec<u8>, Error> {
        let Descent { nodes, levels, at_once } = self.descent.as_mut().expect("a descent is under way");
        let batch: Vec<_> = nodes.drain(nodes.len().saturating_sub(*at_once)..).rev().collect();
        context.admit((context.cells + if *levels > 0 { batch.len() << *levels } else { 0 }) as u64)?;
        let request = Kind::Descend.message(|body| {
            put_varint(body, price);
            put_varint(body, u64::from(*levels));
            Node::write_all(&batch, body);
        });
        (self.asked, self.price) = (Asked::Nodes(batch, *levels), price);
        Ok(request)
    }

    /// The price of a copy, if going on takes `further` bytes and finds this many differences.
    fn price_for(&self, context: &Context, further: u64, differences: usize) -> u64 {
        let Context { ours, theirs, limits, traffic, .. } = context;
        let differences = differences.max(self.peeler.found().len()) as u64;
        let missing = (differences.saturating_add(theirs.items).saturating_sub(ours.items) / 2).min(theirs.items);
        let price = pace::copy_price(traffic.0, further, missing, theirs);
        // A copy would bring an item that is too long even if both sets hold it.
        if theirs.longest > limits.item_len as u64 { 0 } else { price.min(limits.bytes - traffic.0).min(u64::MAX / 2) }
    }
}
