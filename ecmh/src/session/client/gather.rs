//! The second part of a session, in which the client gets the items that it lacks and checks each.

use alloc::{vec, vec::Vec};

use super::Context;
use crate::{
    Difference, Error, Side,
    format::{Reader, put_varint},
    ids::{Found, Node, Run, Sums, lie},
    riblt::Slots,
    session::{
        message::{Kind, MAX_NODES, MAX_PICKED},
        piece, too_much_memory,
    },
};

pub(super) struct Gather {
    wanted: Wanted,
    /// For each of the client's slots or each ID found, whether its item has come.
    has_come: Vec<bool>,
    /// The items that only the server holds.
    right: Vec<Vec<u8>>,
    /// All the items that have come, and the memory of those kept.
    count: u64,
    memory: u64,
}

enum Wanted {
    /// The items of some IDs. What is yet to be asked for is nodes, the last first, and IDs that no node sets apart.
    Some { found: Found, nodes: Vec<Node>, picked: Vec<u8> },
    /// The server's whole set, with its first cells less the items that have come.
    All { roots: Run },
}

impl Gather {
    /// For a difference whose IDs are known. They must agree with the client's set.
    pub(super) fn of_found(context: &Context, found: Found) -> Result<Self, Error> {
        let (table, depth) = (&context.source.table, (context.theirs.items.max(1).ilog2() + 9).min(Node::BOTTOM));
        let (mut nodes, mut picked, mut missing) = (Vec::new(), Vec::new(), 0);
        for index in 0..found.len() {
            let id = found.id(index);
            match (found.side(index), table.find(id)) {
                (Side::Left, Some(_)) => continue,
                (Side::Right, None) => missing += 1,
                (Side::Left, None) => return Err(lie("they credit this set with an item that it lacks")),
                (Side::Right, Some(_)) => return Err(lie("they count twice an item that this set holds")),
            }
            // An item of both sets must not come along, as it may be too long to cross. One node in 256 or fewer holds
            // one, and is narrowed. An author can match a whole key, and then only the ID will do.
            let key = table.mixer().key(id);
            let around = [depth, Node::BOTTOM].map(|depth| Node::around(key, depth));
            match around.into_iter().find(|&node| table.count(node) == 0) {
                Some(node) => nodes.push(node),
                None => picked.extend_from_slice(id),
            }
        }
        if context.ours.items + 2 * missing != context.theirs.items + found.len() as u64 {
            return Err(lie("its cells are not those of as many items as it said"));
        }
        nodes.sort_unstable();
        nodes.dedup();
        nodes.reverse();
        Ok(Self::new(found.len(), Wanted::Some { found, nodes, picked }))
    }

    /// For a copy of the set that has these first cells.
    pub(super) fn of_all(context: &Context, roots: Sums) -> Self {
        Self::new(context.source.items.len(), Wanted::All { roots: Run::around(0, roots) })
    }

    fn new(len: usize, wanted: Wanted) -> Self {
        Self { wanted, has_come: vec![false; len], right: Vec::new(), count: 0, memory: 0 }
    }

    /// The request for the next items, if any are yet to be asked for.
    pub(super) fn ask(&mut self, context: &Context) -> Option<Vec<u8>> {
        let (Wanted::Some { nodes, picked, .. }, id_len) = (&mut self.wanted, context.source.id_len()) else {
            return None;
        };
        let batch: Vec<_> = nodes.drain(nodes.len().saturating_sub(MAX_NODES)..).rev().collect();
        let ids = picked.split_off(picked.len().saturating_sub(MAX_PICKED * id_len));
        if ids.is_empty() {
            return (!batch.is_empty()).then(|| Kind::Fetch.message(|body| Node::write_all(&batch, body)));
        }
        Some(Kind::Pick.message(|body| {
            put_varint(body, (ids.len() / id_len) as u64);
            body.extend(ids);
            Node::write_all(&batch, body);
        }))
    }

    /// Takes a piece, and returns the next request if there is one.
    pub(super) fn take(&mut self, context: &Context, body: Reader) -> Result<Option<Vec<u8>>, Error> {
        let has_more = piece::read(body, &context.limits, &mut |items| self.take_items(context, items))?;
        Ok(if has_more { Some(Kind::Next.message(|_| {})) } else { self.ask(context) })
    }

    fn take_items(&mut self, context: &Context, items: &[&[u8]]) -> Result<(), Error> {
        self.count += items.len() as u64;
        if self.count > context.theirs.items {
            return Err(lie("it sends more items than its set has"));
        }
        let (mut ids, slots) = context.source.table.locate(&context.source.items, items);
        for (number, (item, slot)) in items.iter().zip(slots).enumerate() {
            let mark = match &self.wanted {
                Wanted::All { .. } => slot,
                Wanted::Some { found, .. } => {
                    let position = found.position(ids.id(number)).filter(|&index| found.side(index) == Side::Right);
                    Some(position.ok_or_else(|| lie("it sends an item that was not asked for"))?)
                }
            };
            if mark.is_some_and(|mark| core::mem::replace(&mut self.has_come[mark], true)) {
                return Err(lie("it sends an item twice"));
            }
            if slot.is_none() {
                self.memory += piece::footprint(item);
                if self.memory > context.limits.room() {
                    return Err(too_much_memory(&context.limits));
                }
                self.right.push(item.to_vec());
            }
        }
        if let Wanted::All { roots } = &mut self.wanted {
            ids.negate(0..items.len());
            roots.add(&ids, 0..items.len());
        }
        context.admit(self.right.len() as u64)
    }

    /// The difference, once nothing is left to ask for.
    pub(super) fn finish(self, context: &Context) -> Result<Difference, Error> {
        let (table, absent) = (&context.source.table, (0..self.has_come.len()).filter(|&mark| !self.has_come[mark]));
        let left: Option<Vec<usize>> = match self.wanted {
            // An ID whose item has not come must be the client's own.
            Wanted::Some { found, .. } => absent.map(|index| table.find(found.id(index))).collect(),
            Wanted::All { roots } => {
                (self.count == context.theirs.items && roots.into_sums().are_all_empty()).then(|| absent.collect())
            }
        };
        let left = left.ok_or_else(|| lie("its items are not those of its cells"))?;
        context.admit((left.len() + self.right.len()) as u64)?;
        let left = left.into_iter().map(|slot| Ok(context.source.items.text(slot)?.into_owned()));
        let sides = [left.collect::<Result<_, Error>>()?, self.right];
        let difference = Difference::of_items(sides, table.scheme().settings().inline);
        if difference.right().is_sorted_by(|a, b| a < b) { Ok(difference) } else { Err(lie("it sends an item twice")) }
    }
}
