//! Sessions and live sets on the default family: what they allocate.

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

fn run(ours: &LiveSet, theirs: &LiveSet) -> Difference {
    let (offer, limits) = (Offer::of(theirs).unwrap(), Limits::default());
    let mut server = Server::new(theirs, &limits);
    let (mut client, mut request) = Client::start(ours, &offer, [0; 32], &limits).unwrap();
    loop {
        let answer = server.receive(&request).unwrap().unwrap();
        match client.receive(&answer).unwrap() {
            Step::Send(next) => request = next,
            Step::Finish(_, difference) => return difference,
        }
    }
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
    assert!(run(&ours, &theirs).is_empty());
    let inserting = measure(|| assert!(ours.insert(id(30_000)))).bytes_total;
    let reconciling = measure(|| assert_eq!(run(&ours, &theirs).len(), 1)).bytes_total;
    assert!(inserting < 4096 && reconciling < 16_384, "{inserting} and {reconciling} bytes");
}
