//! Sessions and live sets on the default family: the vectors of `docs/protocol.md`, and what they allocate.

use allocation_counter::measure;
use ecmh::{
    Difference, Limits, LiveSet, Namespace,
    session::{Client, Offer, Server, Step},
};

fn set(items: impl IntoIterator<Item: AsRef<[u8]>>) -> LiveSet {
    let beacon = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f".parse().unwrap();
    let mut set = LiveSet::new(&Namespace::new(beacon).unwrap());
    set.insert_all(items);
    set
}

fn id(number: u32) -> [u8; 32] {
    let mut id = [0xff; 32];
    id[..4].copy_from_slice(&number.to_le_bytes());
    id
}

/// Shows each message, with the side that sends it.
fn run(ours: &LiveSet, theirs: &LiveSet, mut show: impl FnMut(&str, &[u8])) -> Difference {
    let (offer, limits) = (Offer::of(theirs).unwrap(), Limits::default());
    show("server", &offer.to_message());
    let mut server = Server::new(theirs, &limits);
    let (mut client, mut request) = Client::start(ours, &offer, [0; 32], &limits).unwrap();
    loop {
        show("client", &request);
        let answer = server.receive(&request).unwrap().unwrap();
        show("server", &answer);
        match client.receive(&answer).unwrap() {
            Step::Send(next) => request = next,
            Step::Finish(farewell, difference) => {
                show("client", &farewell);
                return difference;
            }
        }
    }
}

#[test]
fn sessions_give_the_committed_bytes() {
    let long = "x".repeat(129);
    let sessions: [[&[&str]; 2]; 2] = [[&["ash", "elm"], &["ash"]], [&["item 190218"], &["item 945682", &long]]];
    let mut transcript = String::new();
    for [ours, theirs] in sessions {
        transcript += &format!("# The client holds {ours:?}, and the server {theirs:?}.\n");
        run(&set(ours), &set(theirs), |side, message| transcript += &format!("{side} {}\n", hex::encode(message)));
    }
    assert!(transcript.lines().eq(include_str!("data/sessions.txt").lines()), "the sessions are now\n{transcript}");
}

#[test]
fn an_id_takes_at_most_128_bytes() {
    // The index has just doubled at this size, and is at its emptiest.
    const ITEMS: u32 = 120_000;
    let mut set = set([id(0)]);
    let held = measure(|| _ = set.insert_all((0..ITEMS).map(id))).bytes_max;
    assert!(held <= 128 * u64::from(ITEMS), "{} bytes an item", held / u64::from(ITEMS));
}

#[test]
fn small_work_allocates_little_however_large_the_set() {
    let (mut ours, theirs) = (set((0..30_000).map(id)), set((0..30_000).map(id)));
    assert!(run(&ours, &theirs, |_, _| {}).is_empty());
    let inserting = measure(|| assert!(ours.insert(id(30_000)))).bytes_total;
    let reconciling = measure(|| assert_eq!(run(&ours, &theirs, |_, _| {}).len(), 1)).bytes_total;
    assert!(inserting < 4096 && reconciling < 16_384, "{inserting} and {reconciling} bytes");
}
