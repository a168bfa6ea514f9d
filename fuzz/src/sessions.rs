//! Honest sessions to start from, and inputs as one side's messages.
//!
//! An input's first part is two bytes, which choose a [`Pairing`] and limits. Each further part is a kind and a body,
//! whose length is filled in. With the first byte's top bit set, the one further part is the byte stream itself.

use std::sync::LazyLock;

use ecmh::{
    Limits, LiveSet,
    session::{Client, Framing, Offer, Options, Server, Step, WAIT},
};

use crate::{
    join,
    sets::{ITEMS, NAMESPACES},
    split,
};

const AS_STREAM: u8 = 0x80;
const RESTART: u8 = 0xa2;
/// The weight at which a piece is full.
const FULL: usize = 1 << 22;

/// A client's set and a server's, and what the client wants.
pub struct Pairing {
    pub client: LiveSet,
    pub server: LiveSet,
    /// The server's set again, as a snapshot of one that has changed since. It must answer just as the other.
    pub snapshot: LiveSet,
    pub options: Options,
}

impl Pairing {
    fn new(common: &[Vec<u8>], ours: &[Vec<u8>], theirs: &[Vec<u8>]) -> Self {
        let [client, server, mut later] = [ours, theirs, theirs].map(|own| {
            let mut set = LiveSet::new(&NAMESPACES[0]);
            set.insert_all(common.iter().chain(own));
            set
        });
        let snapshot = later.clone();
        later.remove_all(common.iter().take(2));
        later.insert("a later item");
        Self { client, server, snapshot, options: Options::default() }
    }

    fn pushing(mut self) -> Self {
        self.options.push = true;
        self
    }

    /// The most bytes that its server accepts.
    pub fn gifts(&self, limits: &Limits) -> Option<u64> {
        self.options.push.then_some(limits.memory as u64 / 2)
    }

    /// A server of one of its sets.
    pub fn serve(&self, set: &LiveSet, limits: &Limits) -> Server {
        let mut server = Server::new(set, limits);
        self.gifts(limits).inspect(|&most| server.accept_items(most));
        server
    }

    /// Its client, and the first request.
    pub fn start(&self, offer: &Offer, limits: &Limits) -> Option<(Client, Vec<u8>)> {
        Client::start_with(&self.client, offer, [0; 32], limits, &self.options).ok()
    }
}

static PAIRINGS: LazyLock<[Pairing; 12]> = LazyLock::new(|| {
    // These two share their first 32 cells, and 8 bits of their keys.
    let (twins, heavy) = ([b"item 47".to_vec(), b"item 286".to_vec()], [vec![1; FULL], vec![2; 5]]);
    let mut guessing = Pairing::new(&ITEMS[20..120], &ITEMS[..5], &ITEMS[5..10]);
    guessing.options.expected_difference = Some(10);
    let mut rolling = Pairing::new(&ITEMS[20..60], &ITEMS[..2], &ITEMS[2..4]);
    let next = NAMESPACES.iter().find(|namespace| namespace.family().name() == "twisted128").unwrap();
    [&mut rolling.client, &mut rolling.server, &mut rolling.snapshot].into_iter().for_each(|set| set.open(next));
    [
        Pairing::new(&ITEMS[..4], &[], &[]),
        // More cells; a compressed piece; a descent; a list; a copy.
        Pairing::new(&ITEMS[20..120], &ITEMS[11..17], &ITEMS[..5]),
        Pairing::new(&ITEMS[20..60], &ITEMS[..1], &ITEMS[5..9]),
        Pairing::new(&ITEMS, &twins[..1], &twins[1..]),
        Pairing::new(&ITEMS[20..30], &ITEMS[30..60], &ITEMS[..3]),
        Pairing::new(&ITEMS[..1], &ITEMS[20..60], &ITEMS[1..4]),
        guessing,
        rolling,
        Pairing::new(&ITEMS[20..30], &ITEMS[4..9], &ITEMS[..1]).pushing(),
        // Two pieces, in each direction.
        Pairing::new(&[], &heavy, &[]).pushing(),
        Pairing::new(&[], &[], &heavy),
        // These two have one key, so the second is picked by its ID.
        Pairing::new(&[format!("{:100}", 42010).into()], &[], &[b"item 161266".into()]),
    ]
});

/// Limits that keep a session short. Each low bit makes one of them tight.
fn limits(bits: u8) -> Limits {
    let mut limits = Limits::default();
    let tight = |bit: u8| bits >> bit & 1 == 1;
    limits.cells = if tight(0) { 20 } else { 5000 };
    limits.memory = if tight(1) { 1000 } else { 3 * FULL };
    limits.bytes = if tight(2) { 500 } else { 100_000 };
    limits.item_len = if tight(3) { 200 } else { FULL };
    limits.restarts = if tight(4) { 0 } else { 2 };
    limits
}

/// The messages that a reader with this framing would be handed, and its situation.
pub fn read(input: &[u8], framing: fn(&Limits) -> Framing) -> Option<(&'static Pairing, Limits, Vec<Vec<u8>>)> {
    let parts = split(input);
    let (&[choice, bits], parts) = (parts[0].first_chunk()?, &parts[1..]);
    let (pairing, limits) = (PAIRINGS.get(usize::from(choice & !AS_STREAM))?, limits(bits));
    if choice & AS_STREAM != 0 {
        return Some((pairing, limits, frame(parts.first()?, framing(&limits).accepting_items())));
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

/// Inputs from what honest clients send, and from what honest servers send. Together they have every kind of message.
pub fn seeds() -> [Vec<Vec<u8>>; 2] {
    let (mut seeds, mut kinds) = ([Vec::new(), Vec::new()], Vec::new());
    for (pairing, choice) in PAIRINGS.iter().zip(0..) {
        for (seeds, mut messages) in seeds.iter_mut().zip(converse(pairing)) {
            kinds.extend(messages.iter().map(|message| message[0]));
            seeds.push(join(&[vec![choice | AS_STREAM, 0], messages.concat()]));
            messages.insert(1, WAIT.to_vec());
            let parts = messages.iter().map(|message| [&message[..1], &message[5..]].concat());
            seeds.push(join(&Vec::from_iter([vec![choice, 0]].into_iter().chain(parts))));
        }
    }
    assert!((0x90..=0x94).chain(0xa0..=0xa8).all(|kind| kinds.contains(&kind) || kind == RESTART));
    // The library's client restarts only in sessions that are longer than an input.
    let restart = [&[RESTART, 0][..], &[7; 32], &[8]].concat();
    let mut parts = split(&seeds[0][3]);
    parts.insert(3, &restart);
    let restarting = join(&parts);
    seeds[0].push(restarting);
    seeds
}

fn converse(pairing: &Pairing) -> [Vec<Vec<u8>>; 2] {
    let (mut offer, mut server) = (Offer::of(&pairing.server).unwrap(), pairing.serve(&pairing.server, &limits(0)));
    offer.set_accepts_items(pairing.options.push);
    let (mut client, start) = pairing.start(&offer, &limits(0)).unwrap();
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
