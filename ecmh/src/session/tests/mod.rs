//! Sessions between honest peers: the result, and what it costs.

mod refusals;
mod stalls;

use alloc::{collections::BTreeSet, vec, vec::Vec};

use proptest::{collection, prelude::any, prop_assert_eq, proptest, sample::Index};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as TestRng;

use super::{Client, Offer, Server, Step, WAIT};
use crate::{
    Beacon, Difference, Entry, Error, ErrorKind, Layout, Limits, LiveSet, Namespace, Settings,
    backend::Backend,
    riblt::tests::{BEACON, MAPPED, Sum, cases, ids, items, namespace},
};

fn set(items: &[impl AsRef<[u8]>]) -> LiveSet {
    let mut set = LiveSet::new(&namespace());
    set.insert_all(items);
    set
}

fn epoch(number: u8) -> Namespace {
    Namespace::around("sum", Beacon::new([number; 32]), Backend::cached(), Sum::<false>)
}

#[derive(Debug)]
struct Outcome {
    difference: Difference,
    client: Client,
    /// The offer, then requests and answers in turn.
    messages: Vec<Vec<u8>>,
}

impl Outcome {
    fn bytes(&self) -> usize {
        self.messages.iter().map(Vec::len).sum()
    }

    /// The offer counts as one.
    fn round_trips(&self) -> usize {
        self.messages.len() / 2
    }

    fn assert_finds(&self, ours: &[Vec<u8>], theirs: &[Vec<u8>]) {
        let (ours, theirs) = (BTreeSet::from_iter(ours), BTreeSet::from_iter(theirs));
        let only =
            |a: &BTreeSet<&Vec<u8>>, b| a.difference(b).map(|item| Entry::Item(item.to_vec())).collect::<Vec<_>>();
        assert!(self.difference.left() == only(&ours, &theirs) && self.difference.right() == only(&theirs, &ours));
    }
}

/// Runs a session, and lets `meddle` at each message, by its number, before it is delivered.
fn run_with(
    (ours, theirs): (&LiveSet, &LiveSet),
    (client_limits, server_limits): (Limits, Limits),
    mut meddle: impl FnMut(usize, &mut Vec<u8>),
) -> Result<Outcome, Error> {
    let mut messages = Vec::new();
    let mut carry = |mut message: Vec<u8>| {
        meddle(messages.len(), &mut message);
        messages.push(message.clone());
        message
    };
    let mut server = Server::new(theirs, &server_limits);
    let offer = Offer::from_message(&carry(Offer::of(theirs)?.to_message()))?;
    let (mut client, mut request) = Client::start(ours, &offer, [9; 32], &client_limits)?;
    loop {
        let answer = server.receive(&carry(request))?.unwrap_or_default();
        match client.receive(&carry(answer))? {
            Step::Send(next) => request = next,
            Step::Finish(farewell, difference) => {
                server.receive(&carry(farewell))?;
                return Ok(Outcome { difference, client, messages });
            }
        }
    }
}

fn run(ours: &LiveSet, theirs: &LiveSet) -> Outcome {
    run_with((ours, theirs), Default::default(), |_, _| {}).unwrap()
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn finds_the_difference_with_the_text_of_long_items(items in items(300), cuts: [Index; 2], on_trees: bool) {
        let set = |items| {
            let settings = Settings::new(if on_trees { Layout::Trees } else { Layout::Walk });
            let mut set = LiveSet::with_settings(&namespace(), &settings).unwrap();
            set.insert_all(items);
            set
        };
        let [end, start] = cuts.map(|cut| cut.index(items.len() + 1));
        let (ours, theirs) = (&items[..end], &items[start..]);
        run(&set(ours), &set(theirs)).assert_finds(ours, theirs);
    }

    #[test]
    fn an_offer_survives_as_a_message(hint in collection::vec(any::<u8>(), 0..=64), epochs in 0..10u8) {
        let mut set = set(&[""; 0]);
        (0..epochs).for_each(|number| set.open(&epoch(number)));
        let mut offer = Offer::of(&set).unwrap();
        offer.set_hint(&hint).unwrap();
        prop_assert_eq!(Offer::from_message(&offer.to_message()).unwrap(), offer);
    }
}

#[test]
fn cells_and_long_items_come_in_several_messages() {
    let mut theirs = ids(&mut TestRng::seed_from_u64(2), 60_000);
    theirs[..5000].iter_mut().for_each(|item| item.resize(150, 1));
    theirs[..4].iter_mut().for_each(|item| item.resize(1_100_000, 2));
    let outcome = run(&set(&[""; 0]), &set(&theirs));
    outcome.assert_finds(&[], &theirs);
    assert!(
        outcome.client.cells() > 1 << 16 && outcome.messages.iter().filter(|message| message[0] == 0x92).count() >= 4
    );
}

/// The test group's points have the 16 bytes of the default family's.
#[test]
fn stays_within_its_budget_of_bytes_and_round_trips() {
    let rng = &mut TestRng::seed_from_u64(3);
    let common = set(&ids(rng, 20_000));
    assert!(run(&common, &common).bytes() < 1024);
    for (d, runs) in [(300, 100), (1000, 40), (30_000, 4)] {
        let mut bytes = 0;
        for _ in 0..runs {
            let (mut ours, mut theirs, left) = (common.clone(), common.clone(), rng.random_range(0..=d));
            ours.insert_all(ids(rng, left));
            theirs.insert_all(ids(rng, d - left));
            let outcome = run(&ours, &theirs);
            assert_eq!((outcome.difference.len(), outcome.client.restarts()), (d, 0));
            assert!(outcome.round_trips() <= 6, "{} round trips at d = {d}", outcome.round_trips());
            bytes += outcome.bytes();
        }
        assert!(bytes <= 100 * d * runs, "{} bytes a difference at d = {d}", bytes / d / runs);
    }
}

#[test]
fn a_hundred_peers_each_see_one_version_of_a_changing_set() {
    let items = ids(&mut TestRng::seed_from_u64(4), 2100);
    let (peer, limits, before) = (set(&items[..2000]), Limits::default(), MAPPED.get());
    let mut served = set(&items[..2000]);
    let mut mapped = MAPPED.get() - before;
    let mut sessions = Vec::new();
    for version in 0..100 {
        let before = MAPPED.get();
        assert!(served.insert(&items[2000 + version]) && served.remove(&items[version]));
        mapped += MAPPED.get() - before;
        let (client, request) = Client::start(&peer, &Offer::of(&served).unwrap(), [0; 32], &limits).unwrap();
        sessions.push((version + 1, Server::new(&served, &limits), client, request));
    }
    while !sessions.is_empty() {
        sessions.retain_mut(|(changes, server, client, request)| {
            let before = MAPPED.get();
            let answer = server.receive(request).unwrap().unwrap();
            mapped += MAPPED.get() - before;
            match client.receive(&answer).unwrap() {
                Step::Send(next) => *request = next,
                Step::Finish(_, difference) => {
                    assert_eq!((difference.left().len(), difference.right().len()), (*changes, *changes));
                    return false;
                }
            }
            true
        });
    }
    assert_eq!(mapped, items.len());
}

#[test]
fn uses_the_newest_namespace_that_both_hold() {
    let holding = |numbers: &[u8]| {
        let mut set = LiveSet::new(&epoch(numbers[0]));
        numbers.iter().for_each(|&number| set.open(&epoch(number)));
        set.insert(numbers);
        set
    };
    let outcome = run(&holding(&[1, 2, 3]), &holding(&[0, 1, 2, 4]));
    outcome.assert_finds(&[vec![1, 2, 3]], &[vec![0, 1, 2, 4]]);
    assert_eq!(*outcome.client.namespace(), epoch(2));
    // A server cannot steer a client to an old one by listing it first.
    assert_eq!(*run(&holding(&[1, 2]), &holding(&[2, 1])).client.namespace(), epoch(2));

    let error = run_with((&holding(&[1, 2]), &holding(&[3])), Default::default(), |_, _| {}).unwrap_err();
    let text = alloc::format!("{error}");
    assert!(error.kind() == ErrorKind::Mismatch && text.contains(&"02".repeat(32)) && text.contains(&"03".repeat(32)));
}

#[test]
fn a_weak_family_yields_whoever_lists_it_first() {
    let strong = Namespace::new(BEACON).unwrap();
    let mut both = LiveSet::new(&strong);
    both.open(&namespace());
    assert!(namespace().family().is_weak() && !strong.family().is_weak());
    assert_eq!(*run(&both, &both).client.namespace(), strong);
}

#[test]
fn a_wait_changes_nothing() {
    let (set, limits) = (set(&["a"]), Limits::default());
    let (mut client, request) = Client::start(&set, &Offer::of(&set).unwrap(), [0; 32], &limits).unwrap();
    let mut server = Server::new(&set, &limits);
    assert_eq!(server.receive(WAIT).unwrap(), Some(Vec::new()));
    assert!(matches!(client.receive(WAIT).unwrap(), Step::Send(nothing) if nothing.is_empty()));
    assert!(matches!(client.receive(&server.receive(&request).unwrap().unwrap()).unwrap(), Step::Finish(..)));
}
