//! Dishonest peers: a server that lies, and a client that asks for the dearest things.
//!
//! The server tells one lie in a session: it sends another set's answer, or one field of it, or moves a field. Each lie must
//! end in an error or leave the difference right.
//!
//! The client repeats each of the dearest requests until it is refused. The server has 10^6 IDs, and allows 100,000 cells
//! and 16 MiB. An operation is one point added, encoded or decoded, and the dearest plan costs about 40 for each item.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Instant,
};

use ecmh::{
    Family, Limits,
    lab::{
        self, Ids,
        backend::Backend,
        group::{Curve, FamilySpec, shipped::Binary127},
    },
    session::{Client, Offer, Server},
};
use ecmh_attacks::{
    authored::{Likeness, item},
    greedy::{self, Counted},
    liar::{self, Verdict},
    session::{HEAD, honest, live, with},
    toys::constant,
    victims::{self, genesis},
};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const ITEMS: u8 = 0x92;

fn main() {
    tell_lies(40_000);
    exhaust(1_000_000, 100_000, 16 << 20);
}

fn tell_lies(sessions: usize) {
    let namespace = victims::namespace(Family::default());
    let ([first, second], _) = Likeness { cells: 32, depth: 12 }.deep_pair(&Ids::new(&namespace));
    // What only the client holds, what both do, and what only the server does. They lead to a fetch, a descent, a list
    // of all IDs and a copy.
    let scenes = [
        [honest(0..4), honest(100..300), honest(4..8)],
        [vec![item(first)], honest(100..500), vec![item(second)]],
        [honest(0..40), honest(100..110), honest(40..44)],
        [honest(0..40), vec![item(0)], (1..9).map(item).collect()],
    ]
    .map(|[ours, common, theirs]| {
        let (client, server) = (live(&namespace, &[&ours[..], &common].concat()), live(&namespace, &common));
        // The other set lacks an item, has a further one, has one in place of another, or has one of the client's.
        let (fewer, new) = (&theirs[1..], &[item(99)][..]);
        let others = [[fewer, &[]], [&theirs, new], [fewer, new], [&theirs, &ours[..1]]];
        (client, with(&server, &theirs), others.map(|parts| with(&server, &parts.concat())))
    });

    let (rng, mut counts) = (&mut Xoshiro256PlusPlus::seed_from_u64(0), BTreeMap::new());
    for (client, server, others) in scenes.iter().cycle().take(sessions) {
        let (other, round) = (&others[rng.random_range(0..others.len())], rng.random_range(0..5));
        if let Some(outcome) = liar::lie(client, [server, other], round, rng) {
            *counts.entry(outcome).or_insert(0) += 1;
        }
    }
    println!("a lie in  refused  harmless  wrong");
    for (name, kind) in [("Cells", 0x91), ("Nodes", 0x93), ("Items", ITEMS)] {
        let count = |verdict| counts.get(&(kind, verdict)).copied().unwrap_or(0);
        let [refused, harmless, wrong] = [Verdict::Refused, Verdict::Harmless, Verdict::Wrong].map(count);
        println!("{name:<8} {refused:>8} {harmless:>9} {wrong:>6}");
        assert!(refused > sessions / 50 && wrong == 0);
    }
}

/// The times are for the reader, and only the counts are checked.
fn exhaust(items: u32, cells: usize, bytes: u64) {
    let (backend, operations, mut limits) = (Backend::selected().unwrap(), Arc::default(), Limits::default());
    (limits.cells, limits.bytes) = (cells, bytes);
    let constant = constant::<Binary127>(&victims::namespace(Family::default()));
    let curve = Curve::<<Binary127 as FamilySpec>::Fastest>::new(constant, backend).unwrap();
    let namespace = lab::namespace("counted", genesis(), backend, Counted(curve, Arc::clone(&operations)));
    let (ids, began) = (honest(0..items), Instant::now());
    let set = live(&namespace, &ids);
    println!("\n{items} items are inserted in {:.2} s.", began.elapsed().as_secs_f64());
    let (_, start) = Client::start(&set, &Offer::of(&set).unwrap(), [0; 32], &limits).unwrap();

    println!("{:<31} answers  MB crossed  operations an item  heap MB  seconds  end", "the client asks to");
    for (name, mut plan) in greedy::plans(items.into(), cells as u64) {
        let (mut server, mut request) = (Server::new(&set, &limits), start.clone());
        let (mut answers, mut crossed, mut end) = (0, 0, String::new());
        let (before, began) = (operations.load(Relaxed), Instant::now());
        let heap = allocation_counter::measure(|| {
            end = loop {
                let answer = match server.receive(&request) {
                    Ok(answer) => answer.unwrap(),
                    Err(refusal) => break refusal.to_string(),
                };
                (answers, crossed) = (answers + 1, crossed + request.len() + answer.len());
                let is_followed = answer[0] == ITEMS && answer[HEAD] & 1 == 1;
                request = if is_followed { greedy::NEXT.into() } else { plan.next().unwrap() };
            }
        });
        let (seconds, done) = (began.elapsed().as_secs_f64(), operations.load(Relaxed) - before);
        let [each, crossed_mb, heap_mb] =
            [done as f64 / f64::from(items), crossed as f64 / 1e6, heap.bytes_max as f64 / 1e6];
        println!("{name:<31} {answers:>7} {crossed_mb:>11.2} {each:>19.1} {heap_mb:>8.1} {seconds:>8.2}  {end}");
        assert!(crossed as u64 <= bytes && done <= 150 * u64::from(items) + crossed as u64);
    }
}

#[test]
fn no_lie_gives_a_wrong_difference() {
    tell_lies(2000);
}

#[test]
fn a_greedy_client_is_refused_after_bounded_work() {
    exhaust(5000, 10_000, 1 << 19);
}
