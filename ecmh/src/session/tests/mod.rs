//! Sessions between honest peers.

mod costs;
mod lies;
mod refusals;
mod stalls;

use alloc::{collections::BTreeSet, sync::Arc, vec, vec::Vec};

use proptest::{collection, prelude::any, prop_assert_eq, proptest, sample::Index};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as TestRng;

use super::{Client, Offer, Options, Server, Step, WAIT, message::Kind};
use crate::{
    Archive, Beacon, Difference, Entry, Error, ErrorKind, Layout, Limits, LiveSet, Namespace, Settings,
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
    /// What the server took from the client.
    given: Vec<Vec<u8>>,
    /// The offer, then requests and answers in turn.
    messages: Vec<Vec<u8>>,
}

impl Outcome {
    fn bytes(&self) -> usize {
        self.messages.iter().map(Vec::len).sum()
    }

    /// Requests that were answered.
    fn round_trips(&self) -> usize {
        self.messages.len() / 2 - 1
    }

    fn count(&self, kind: Kind) -> usize {
        self.messages.iter().filter(|message| message[0] == kind as u8).count()
    }

    fn assert_finds(&self, ours: &[Vec<u8>], theirs: &[Vec<u8>]) {
        let (ours, theirs) = (BTreeSet::from_iter(ours), BTreeSet::from_iter(theirs));
        let only =
            |a: &BTreeSet<&Vec<u8>>, b| a.difference(b).map(|item| Entry::Item(item.to_vec())).collect::<Vec<_>>();
        assert!(self.difference.left() == only(&ours, &theirs) && self.difference.right() == only(&theirs, &ours));
    }
}

/// How a session is set up.
#[derive(Clone, Copy, Default)]
struct Setup {
    client: Limits,
    server: Limits,
    options: Options,
    accept: Option<u64>,
}

impl Setup {
    /// Runs a session, and lets `meddle` at each message, by its number, before it is delivered.
    fn meddle(
        &self,
        ours: &LiveSet,
        theirs: &LiveSet,
        mut meddle: impl FnMut(usize, &mut Vec<u8>),
    ) -> Result<Outcome, Error> {
        let mut messages = Vec::new();
        let mut carry = |mut message: Vec<u8>| {
            meddle(messages.len(), &mut message);
            messages.push(message.clone());
            message
        };
        let (mut server, mut offer) = (Server::new(theirs, &self.server), Offer::of(theirs)?);
        offer.set_accepts_items(self.accept.is_some());
        self.accept.inspect(|&most| server.accept_items(most));
        let offer = Offer::from_message(&carry(offer.to_message()))?;
        let (mut client, mut request) = Client::start_with(ours, &offer, [9; 32], &self.client, &self.options)?;
        loop {
            let answer = server.receive(&carry(request))?.unwrap_or_default();
            match client.receive(&carry(answer))? {
                Step::Send(next) => {
                    assert_eq!(client.pushing().is_some(), next[0] == Kind::Give as u8);
                    request = next;
                }
                Step::Finish(farewell, difference) => {
                    server.receive(&carry(farewell))?;
                    return Ok(Outcome { difference, client, given: server.take_items(), messages });
                }
            }
        }
    }

    fn run(&self, ours: &LiveSet, theirs: &LiveSet) -> Result<Outcome, Error> {
        self.meddle(ours, theirs, |_, _| {})
    }

    fn guessing(differences: usize) -> Self {
        Self { options: Options { expected_difference: Some(differences), ..Options::default() }, ..Self::default() }
    }

    fn pushing(most: u64) -> Self {
        Self { options: Options { push: true, ..Options::default() }, accept: Some(most), ..Self::default() }
    }

    /// With these limits on the client, and then on the server.
    fn either(limits: Limits) -> [Self; 2] {
        [Self { client: limits, ..Self::default() }, Self { server: limits, ..Self::default() }]
    }
}

fn run(ours: &LiveSet, theirs: &LiveSet) -> Outcome {
    Setup::default().run(ours, theirs).unwrap()
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn each_side_gets_what_it_lacks(items in items(300), cuts: [Index; 2], common in 0..2000u32, guess: Option<u8>) {
        let set = |items, layout| {
            let mut set = LiveSet::with_settings(&namespace(), &Settings::new(layout)).unwrap();
            set.insert_all(items);
            set.insert_all((0..common).map(|number| <sha2::Sha256 as sha2::Digest>::digest(number.to_le_bytes())));
            set
        };
        let [end, start] = cuts.map(|cut| cut.index(items.len() + 1));
        let (ours, theirs, mut setup) = (&items[..end], &items[start..], Setup::pushing(1 << 20));
        setup.options.expected_difference = guess.map(usize::from);
        let outcome = setup.run(&set(ours, Layout::Walk), &set(theirs, Layout::Trees)).unwrap();
        outcome.assert_finds(ours, theirs);
        prop_assert_eq!(outcome.given, &items[..end.min(start)]);
    }

    #[test]
    fn an_offer_survives_as_a_message(hint in collection::vec(any::<u8>(), 0..=64), epochs in 0..10u8) {
        let mut set = set(&[""; 0]);
        (0..epochs).for_each(|number| set.open(&epoch(number)));
        let mut offer = Offer::of(&set).unwrap();
        offer.set_hint(&hint).unwrap();
        offer.set_accepts_items(epochs % 2 == 0);
        prop_assert_eq!(Offer::from_message(&offer.to_message()).unwrap(), offer);
    }
}

#[test]
fn items_come_and_go_in_several_pieces() {
    let mut items = ids(&mut TestRng::seed_from_u64(2), 1000);
    items[..4].iter_mut().for_each(|item| item.resize(2_200_000, 2));
    let (all, none) = (set(&items), set(&[""; 0]));
    for ours in [&items[..0], &items[4..]] {
        let outcome = run(&set(ours), &all);
        outcome.assert_finds(ours, &items);
        assert_eq!(outcome.count(Kind::Next), if ours.is_empty() { 2 } else { 1 });
    }
    let outcome = Setup::pushing(1 << 24).run(&all, &none).unwrap();
    assert!(outcome.count(Kind::Give) > 1 && BTreeSet::from_iter(&outcome.given) == BTreeSet::from_iter(&items));
}

#[test]
fn an_item_that_both_hold_is_not_fetched_with_its_neighbour() {
    let (long, common) = (vec![7; 500], ids(&mut TestRng::seed_from_u64(5), 30));
    let ours = set(&[&common[..], core::slice::from_ref(&long)].concat());
    let key = |item: &[u8]| ours.tables()[0].locate(ours.items(), &[item]).0.key(0) >> 17;
    let neighbour = (0u32..).map(u32::to_le_bytes).find(|item| key(item) == key(&long)).unwrap();
    let mut theirs = ours.clone();
    theirs.insert(neighbour);
    for setup in Setup::either(Limits { item_len: 100, ..Limits::default() }) {
        assert_eq!(setup.run(&ours, &theirs).unwrap().difference.right(), [Entry::Item(neighbour.into())]);
    }
}

#[test]
fn long_items_come_back_from_an_archive() {
    #[derive(Default)]
    struct Shelf(std::sync::Mutex<Vec<Vec<u8>>>);
    impl Archive for Shelf {
        fn put(&self, item: &[u8]) -> u64 {
            let mut shelf = self.0.lock().unwrap();
            shelf.push(item.into());
            shelf.len() as u64 - 1
        }
        fn get(&self, place: u64) -> Option<Vec<u8>> {
            self.0.lock().unwrap().get(place as usize).cloned()
        }
    }
    let (shelf, items) = (Arc::new(Shelf::default()), [vec![1; 200], vec![2; 3], vec![3; 200], vec![4; 200]]);
    let [ours, theirs] = [&items[..3], &items[1..]].map(|items| {
        let mut set = set(&[""; 0]).with_archive(shelf.clone());
        assert!(set.insert_all(items) + set.insert_all(items) == 3 && set.iter().eq([&[2; 3]]));
        set
    });
    run(&ours, &theirs).assert_finds(&items[..3], &items[1..]);
    assert_eq!(shelf.0.lock().unwrap().len(), 4);
    shelf.0.lock().unwrap()[3][0] ^= 1;
    assert_eq!(Setup::default().run(&ours, &theirs).unwrap_err().kind(), ErrorKind::InvalidInput);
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
    // A removal maps its item too. Serving maps nothing.
    assert_eq!(mapped, items.len() + 100);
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

    let error = Setup::default().run(&holding(&[1, 2]), &holding(&[3])).unwrap_err();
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
