//! Honest sessions to start from, and inputs as one side's messages.
//!
//! An input's first part is two bytes, which choose a [`Pairing`] and limits. Each further part is a kind and a body,
//! whose length is filled in. With the first byte's top bit set, the one further part is the byte stream itself.

use std::{collections::HashMap, sync::LazyLock};

use ecmh::{
    Layout, Limits, LiveSet, Settings,
    session::{Client, Framing, Offer, Server, Step, WAIT},
};

use crate::{
    join,
    sets::{ITEMS, LAYOUTS, NAMESPACES, trace},
    split,
};

/// The client's secret.
pub const SECRET: [u8; 32] = [0; 32];

const AS_STREAM: u8 = 0x80;

/// A client's set and a server's.
pub struct Pairing {
    pub layout: Layout,
    pub client: LiveSet,
    pub server: LiveSet,
}

static PAIRINGS: LazyLock<Vec<Pairing>> = LazyLock::new(|| LAYOUTS.into_iter().flat_map(pairings).collect());

/// Equal sets; a few differences; long items to fetch; several rounds; two namespaces; and a stall.
fn pairings(layout: Layout) -> [Pairing; 6] {
    let set = |items: &[Vec<u8>]| {
        let mut set = LiveSet::with_settings(&NAMESPACES[0], &Settings::new(layout)).unwrap();
        set.insert_all(items);
        set
    };
    let pairing = |client, server| Pairing { layout, client: set(client), server: set(server) };
    let mut rolling = pairing(&ITEMS[..2], &ITEMS[1..4]);
    rolling.server.open(NAMESPACES.iter().find(|namespace| namespace.family().name() == "twisted128").unwrap());
    [
        pairing(&ITEMS[..4], &ITEMS[..4]),
        pairing(&ITEMS[..3], &ITEMS[2..5]),
        pairing(&ITEMS[5..8], &[&ITEMS[6..9], &ITEMS[15..16]].concat()),
        pairing(&ITEMS[..40], &ITEMS[..3]),
        rolling,
        pairing(&ITEMS[..1], &twins(layout)),
    ]
}

/// Two items that share their cells for long enough to stall a session.
fn twins(layout: Layout) -> [Vec<u8>; 2] {
    let mut owners = HashMap::new();
    let mut items = (0u32..).map(|n| n.to_le_bytes().to_vec());
    let cells = |item: &[u8]| trace(&NAMESPACES[0], &Settings::new(layout), item, 128).0;
    items.find_map(|item| Some([owners.insert(cells(&item), item.clone())?, item])).unwrap()
}

/// Limits that keep a session short. Each low bit makes one of them tight.
fn limits(bits: u8) -> Limits {
    let mut limits = Limits::default();
    let tight = |bit: u8| bits >> bit & 1 == 1;
    limits.cells = if tight(0) { 20 } else { 5000 };
    limits.memory = if tight(1) { 1000 } else { 1 << 22 };
    limits.bytes = if tight(2) { 500 } else { 100_000 };
    limits.item_len = if tight(3) { 200 } else { 1000 };
    limits.restarts = if tight(4) { 0 } else { 2 };
    limits
}

/// The messages that a reader with this framing would be handed, and its situation.
pub fn read(input: &[u8], framing: fn(&Limits) -> Framing) -> Option<(&'static Pairing, Limits, Vec<Vec<u8>>)> {
    let parts = split(input);
    let (&[choice, bits], parts) = (parts[0].first_chunk()?, &parts[1..]);
    let (pairing, limits) = (&PAIRINGS[usize::from(choice & !AS_STREAM) % PAIRINGS.len()], limits(bits));
    if choice & AS_STREAM != 0 {
        return Some((pairing, limits, frame(parts.first()?, framing(&limits))));
    }
    let message = |(kind, body): (&u8, &[u8])| [&[*kind][..], &(body.len() as u32).to_le_bytes(), body].concat();
    Some((pairing, limits, parts.iter().filter_map(|part| part.split_first()).map(message).collect()))
}

/// The whole messages of a stream, and then whatever is left of it.
fn frame(mut stream: &[u8], framing: Framing) -> Vec<Vec<u8>> {
    let (mut messages, mut len) = (Vec::new(), 0);
    while let Some(Ok(missing)) = stream.get(..len).map(|start| framing.missing(start)) {
        len += missing;
        if missing == 0 {
            messages.push(stream.split_off(..std::mem::take(&mut len)).unwrap().to_vec());
        }
    }
    messages.push(stream.to_vec());
    messages
}

/// Inputs from what honest clients send, and from what honest servers send.
pub fn seeds() -> [Vec<Vec<u8>>; 2] {
    let mut seeds = [Vec::new(), Vec::new()];
    for (pairing, choice) in PAIRINGS.iter().zip(0..) {
        for (seeds, mut messages) in seeds.iter_mut().zip(converse(pairing)) {
            seeds.push(join(&[vec![choice | AS_STREAM, 0], messages.concat()]));
            messages.insert(1, WAIT.to_vec());
            let parts = messages.iter().map(|message| [&message[..1], &message[5..]].concat());
            seeds.push(join(&Vec::from_iter([vec![choice, 0]].into_iter().chain(parts))));
        }
    }
    seeds
}

fn converse(pairing: &Pairing) -> [Vec<Vec<u8>>; 2] {
    let (offer, mut server) = (Offer::of(&pairing.server).unwrap(), Server::new(&pairing.server, &limits(0)));
    let (mut client, start) = Client::start(&pairing.client, &offer, SECRET, &limits(0)).unwrap();
    let (mut requests, mut answers) = (vec![start], vec![offer.to_message()]);
    while let Some(answer) = server.receive(requests.last().unwrap()).unwrap() {
        let (Step::Send(request) | Step::Finish(request, _)) = client.receive(&answer).unwrap();
        requests.push(request);
        answers.push(answer);
    }
    [requests, answers]
}

/// Whether some seed can hold an item's point. A fuzzer has no other way to come by it.
pub fn is_known(item: &[u8]) -> bool {
    PAIRINGS.iter().any(|pairing| pairing.server.contains(item) || pairing.client.contains(item))
}
