//! A node follows a changing pool across epochs, and reconciles with peers that may be a block behind.

use const_hex::FromHex;
use ecmh::{
    Beacon, Entry, Error, ErrorKind, Family, Limits, LiveSet, Namespace,
    session::{Client, Offer, Server, Step},
};

/// Bitcoin's first block hashes, as SHA-256 gives them and as nodes hold them.
const BLOCKS: [&str; 3] = [
    "6fe28c0ab6f1b372c1a6a246ae63f74f931e8365e15a089c68d6190000000000",
    "4860eb18bf1b1620e37e9490fc8a427514416fd75159ab86688e9a8300000000",
    "bddd99ccfda39da1b108ce1a5d70038d0a967bacb68b6b63065f626a00000000",
];

/// Explorers show a block hash backwards, and that is the order of `ecmh --beacon`. The library reverses nothing.
fn epoch(height: usize) -> Result<Namespace, Error> {
    let mut hash = <[u8; 32]>::from_hex(BLOCKS[height]).expect("it has 64 digits");
    hash.reverse();
    Namespace::derive(Family::default(), Beacon::new(hash), "example.org/pool")
}

/// Opens the new block's namespace, and keeps the one before it for peers that lag.
///
/// A real node also closes a namespace by the clock, since an attacker's time grows while no block comes.
fn on_block(pool: &mut LiveSet, height: usize) -> Result<(), Error> {
    pool.open(&epoch(height)?);
    let stale: Vec<_> = pool.namespaces().rev().skip(2).cloned().collect();
    stale.iter().try_for_each(|namespace| pool.close(namespace))
}

/// Takes in what only the peer holds, and says how much that was. Each message would cross a network.
fn pull(pool: &mut LiveSet, peer: &LiveSet) -> Result<usize, Error> {
    let (limits, mut secret) = (Limits::default(), [0; 32]);
    getrandom::fill(&mut secret).expect("the system has randomness");

    let (mut server, offer) = (Server::new(peer, &limits), Offer::of(peer)?.to_message());
    let (mut client, mut request) = Client::start(pool, &Offer::from_message(&offer)?, secret, &limits)?;
    let difference = loop {
        let answer = server.receive(&request)?.expect("the client is not done");
        match client.receive(&answer)? {
            Step::Send(next) => request = next,
            Step::Finish(farewell, difference) => {
                server.receive(&farewell)?;
                break difference;
            }
        }
    };
    println!("{} differences from {} cells, in {}", difference.len(), client.cells(), client.namespace());

    // A peer can claim any set, so each item is validated.
    Ok(pool.insert_all(difference.right().iter().filter_map(|entry| match entry {
        Entry::Item(item) if item.starts_with(b"tx ") => Some(item),
        _ => None,
    })))
}

fn transactions(numbers: std::ops::Range<u32>) -> impl Iterator<Item = String> {
    numbers.map(|number| format!("tx {number}"))
}

fn main() -> Result<(), Error> {
    let (mut pool, mut peer) = (LiveSet::new(&epoch(0)?), LiveSet::new(&epoch(0)?));
    pool.insert_all(transactions(0..1000));
    peer.insert_all(transactions(0..1020).chain(["junk".into()]));
    assert_eq!(pull(&mut pool, &peer)?, 20);

    // The peer has not seen this block yet, so the two meet in the namespace before it.
    on_block(&mut pool, 1)?;
    peer.insert_all(transactions(1020..1025));
    assert_eq!(pull(&mut pool, &peer)?, 5);

    // Two blocks behind, it cannot make this node go back.
    on_block(&mut pool, 2)?;
    assert_eq!(pull(&mut pool, &peer).map_err(|error| error.kind()), Err(ErrorKind::Mismatch));

    // It catches up, and both drop what the blocks confirmed.
    on_block(&mut peer, 2)?;
    pool.remove_all(transactions(0..500));
    peer.remove_all(transactions(0..500));
    peer.insert("tx 1025");
    assert_eq!(pull(&mut pool, &peer)?, 1);
    assert_eq!(pool.len(), 526);
    Ok(())
}
