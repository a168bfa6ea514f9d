//! What items that were authored to stay together cost a session between honest peers, who allow no restart.
//!
//! The peers share 100,000 IDs on `binary127`, and a try is one item hashed and mapped. Each figure is the most of three
//! sessions, with the authored items on one side, on the other or split between them.
//!
//! | Authored | Asserted, with no other difference |
//! |---|---|
//! | A pair that shares its whole key and 32,768 cells, at 2^30.5 tries on average | 4000 bytes, 10 round trips |
//! | A pair in a node of depth 26, with 25 common items, which are too many to list | The same |
//! | Hundreds of pairs that each share 4096 cells | 1500 bytes a pair, 16 round trips |
//! | 2000 items under one node of depth 14 | 150 bytes an item, 12 round trips |
//!
//! With the argument `search`, it also repeats the two searches of 2^30 tries, for about ten minutes.

use ecmh::{
    Family, Layout, LiveSet,
    lab::{Generator, Ids},
};
use ecmh_attacks::{
    authored::{self, Likeness, item},
    public::Schedule,
    session::{Cost, honest, live, reconcile, with},
    victims::{self, Peers, genesis},
};

/// As alike as 2^30 tries can make two items. They share a whole key, so no descent parts them.
const DEEP: Likeness = Likeness { cells: 1 << 15, depth: 32 };
const DEEP_PAIR: [u64; 2] = [313342358398031214, 262646405906195834];
/// A pair and then its crowd, from a search of 2^30 tries.
const PAIR_IN_CROWD: &[u64] = &[
    311064008, 442944307, 591819959, 757532143, 833472831, 136043629, 898889775, 234167387, 561528740, 979227657,
    906108748, 283945109, 976017080, 88708286, 462423108, 898134510, 1026707448, 630481439, 801857684, 752054445,
    886906025, 46824710, 545901702, 618735312, 1001576408, 470434626, 141607453,
];

struct Victims {
    ids: Ids,
    common: LiveSet,
}

impl Victims {
    fn new(items: u32) -> Self {
        let namespace = victims::namespace(Family::default());
        Self { ids: Ids::new(&namespace), common: live(&namespace, &honest(0..items)) }
    }

    /// The most that a session takes with these items on the left, on the right, or on each in turn. The peers both
    /// hold the `shared` ones, and also differ in some honest items.
    fn worst(&self, own: &[u64], shared: &[u64], differences: u32) -> Cost {
        let common = with(&self.common, &Vec::from_iter(shared.iter().copied().map(item)));
        let cost = |sides: [usize; 2]| {
            let mut peers = [1 << 30, 1 << 31].map(|first| honest(first..first + differences / 2));
            own.iter().zip(sides.iter().cycle()).for_each(|(&number, &side)| peers[side].push(item(number)));
            reconcile(&common, &Peers(peers))
        };
        [[0, 0], [0, 1], [1, 1]].map(cost).into_iter().fold(Cost::default(), |a, b| Cost {
            round_trips: a.round_trips.max(b.round_trips),
            bytes: a.bytes.max(b.bytes),
        })
    }

    fn report(&self, name: &str, own: &[u64], shared: &[u64], differences: u32) -> Cost {
        let cost = self.worst(own, shared, differences);
        println!("{name:<42} {differences:>6} {:>8} {:>6}", cost.bytes, cost.round_trips);
        cost
    }

    fn deep_pair(&self) {
        let schedule = Schedule::new(Layout::Trees, Generator::Xoroshiro128, genesis());
        let cells = |number: u64| schedule.cells(&self.ids.mix(&self.ids.of(&[number.to_le_bytes()])), 1 << 15);
        assert!(DEEP.holds(&self.ids, DEEP_PAIR) && cells(DEEP_PAIR[0]) == cells(DEEP_PAIR[1]));
        for differences in [0, 20, 1000] {
            let (plain, attacked) = (
                self.report("nothing", &[], &[], differences),
                self.report("a deep pair", &DEEP_PAIR, &[], differences),
            );
            let beyond = if differences == 0 { 0 } else { plain.bytes };
            assert!(attacked.bytes <= beyond + 4000 && attacked.round_trips <= 10);
        }
    }

    fn pair_in_crowd(&self) {
        let (pair, crowd) = PAIR_IN_CROWD.split_at(2);
        let name = format!("a pair among {} shared items", crowd.len());
        let [alone, busy] = [0, 6].map(|differences| self.report(&name, pair, crowd, differences));
        assert!(alone.bytes <= 4000 && alone.round_trips <= 10 && busy.bytes <= 5000 && busy.round_trips <= 12);
    }

    fn many_pairs(&self, count: usize, likeness: Likeness, differences: u32) {
        let (pairs, tries) = likeness.pairs(&self.ids, count);
        let name = format!("{count} pairs to cell {}, 2^{:.1} tries", likeness.cells, (tries as f64).log2());
        let cost = self.report(&name, pairs.as_flattened(), &[], differences);
        assert!(cost.bytes <= 1500 * count + 100 * differences as usize && cost.round_trips <= 16);
    }

    fn crowded_subtree(&self, count: usize, depth: u32) {
        let crowd = authored::crowd(&self.ids, depth, count);
        let apart = self.report(&format!("{count} items under depth {depth}"), &crowd, &[], 0);
        let shared = self.report("the same, all but 20 shared", &crowd[..20], &crowd[20..], 0);
        assert!(apart.bytes <= 150 * count && shared.bytes <= 8000 && apart.round_trips.max(shared.round_trips) <= 12);
    }

    /// The library says which of the first candidates is the dearest.
    fn search_crowds(&self, bits: u32) -> (Cost, Vec<u64>) {
        let found = authored::pairs_in_crowds(&self.ids, bits);
        let spread = found.iter().step_by(found.len().div_ceil(16));
        spread.map(|items| (self.worst(&items[..2], &items[2..], 0), items.clone())).max().unwrap()
    }
}

fn main() {
    let victims = Victims::new(100_000);
    if std::env::args().any(|argument| argument == "search") {
        let (pair, tries) = DEEP.deep_pair(&victims.ids);
        println!("{pair:?}, after 2^{:.2} tries", (tries as f64).log2());
        println!("{:?}", victims.search_crowds(30));
        assert_eq!(pair, DEEP_PAIR);
    }
    println!("{:<42} honest    bytes  trips", "authored");
    victims.deep_pair();
    victims.pair_in_crowd();
    for differences in [0, 1000] {
        victims.many_pairs(100, Likeness { cells: 4096, depth: 16 }, differences);
        victims.many_pairs(500, Likeness { cells: 4096, depth: 10 }, differences);
    }
    victims.crowded_subtree(2000, 14);
}

#[test]
fn authored_items_cost_a_session_little() {
    let victims = Victims::new(20_000);
    victims.deep_pair();
    victims.pair_in_crowd();
    victims.many_pairs(200, Likeness { cells: 256, depth: 8 }, 100);
    victims.crowded_subtree(300, 8);
}

#[test]
fn the_searches_find_items_that_force_descents() {
    let victims = Victims::new(2000);
    let unrelated = victims.worst(&[0, 1], &[], 0).round_trips;
    let (pair, _) = Likeness { cells: 64, depth: 18 }.deep_pair(&victims.ids);
    let alone = victims.worst(&pair, &[], 0).round_trips;
    assert!(unrelated < alone && alone < victims.search_crowds(19).0.round_trips);
}
