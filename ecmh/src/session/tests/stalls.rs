//! Items that were searched for to stall the public paths.

use alloc::{format, vec::Vec};
use std::collections::HashMap;

use rand::SeedableRng;

use super::{Kind, Setup, TestRng, run, set};
use crate::{
    Limits,
    riblt::{
        Leaves,
        tests::{MAPPED, ids},
    },
};

/// Items, each with its key and its leaves among so many.
fn candidates(leaves: usize) -> impl Iterator<Item = (Vec<u8>, u32, Vec<u32>)> {
    let empty = set(&[""; 0]);
    (0u32..).map(move |number| {
        let (item, table, mut pairs) = (format!("item {number}").into_bytes(), &empty.tables()[0], Vec::new());
        let (ids, _) = table.locate(empty.items(), &[&item]);
        Leaves::new(0..leaves, leaves).place(&[table.mixer().seed(ids.id(0))], &mut pairs);
        (item, ids.key(0), pairs.iter().map(|pair| pair.target).collect())
    })
}

/// Pairs of items that share all their leaves among so many, and so many bits of their keys.
pub(super) fn pairs(leaves: usize, bits: u32) -> impl Iterator<Item = [Vec<u8>; 2]> {
    let mut seen = HashMap::new();
    candidates(leaves).filter_map(move |(item, key, leaves)| {
        let place = (key >> (32 - bits), leaves);
        match seen.remove(&place) {
            Some(other) => Some([item, other]),
            None => seen.insert(place, item).and(None),
        }
    })
}

fn without_restarts() -> [Setup; 2] {
    Setup::either(Limits { restarts: 0, ..Limits::default() })
}

/// The pair is put in one set, in the other, and split between them.
#[test]
fn a_deep_pair_is_parted_with_no_secret() {
    let pair = pairs(32, 20).next().unwrap();
    for common in [0, 30, 20_000].map(|len| ids(&mut TestRng::seed_from_u64(1), len)) {
        for split in 0..=2 {
            let (ours, theirs) = ([&common, &pair[..split]].concat(), [&common, &pair[split..]].concat());
            let (sets, before) = ((set(&ours), set(&theirs)), MAPPED.get());
            let outcome = run(&sets.0, &sets.1);
            outcome.assert_finds(&ours, &theirs);
            assert!(outcome.client.restarts() == 0 && outcome.bytes() < 2500 && outcome.round_trips() <= 7);
            assert!(common.len() < 20_000 || (outcome.count(Kind::Descend) > 1 && MAPPED.get() < before + 5));
        }
    }
}

/// Many items whose keys start alike are in one leaf for long, and with it in two others at random.
#[test]
fn a_crowded_subtree_on_either_side_or_on_both() {
    let crowd: Vec<_> = candidates(8).filter(|(_, key, _)| key >> 24 == 7).map(|(item, ..)| item).take(500).collect();
    let common = ids(&mut TestRng::seed_from_u64(2), 20_000);
    for (ours, theirs) in [(0..500, 0..0), (0..0, 0..500), (0..250, 250..500), (0..498, 2..500)] {
        let [ours, theirs] = [ours, theirs].map(|range| [&common, &crowd[range]].concat());
        let outcome = without_restarts()[0].run(&set(&ours), &set(&theirs)).unwrap();
        outcome.assert_finds(&ours, &theirs);
        assert!(outcome.bytes() < 2000 + 300 * outcome.difference.len(), "{} bytes", outcome.bytes());
    }
}

#[test]
fn many_pairs_end_by_a_restart_or_without_one() {
    let twins: Vec<_> = pairs(2048, 1).take(130).flatten().collect();
    let common = ids(&mut TestRng::seed_from_u64(3), 20_000);
    let (ours, theirs) = ([&common, &twins[..101]].concat(), [&common, &twins[101..]].concat());
    let sets = (set(&ours), set(&theirs));
    let restarted = run(&sets.0, &sets.1);
    restarted.assert_finds(&ours, &theirs);
    assert_eq!(restarted.client.restarts(), 1);
    for setup in without_restarts() {
        let outcome = setup.run(&sets.0, &sets.1).unwrap();
        outcome.assert_finds(&ours, &theirs);
        assert!(outcome.client.restarts() == 0 && outcome.bytes() > restarted.bytes());
    }
}

/// An item of 100 bytes and a short one, which have the same key.
fn same_key() -> [Vec<u8>; 2] {
    let empty = set(&[""; 0]);
    let key = |item: &[u8]| empty.tables()[0].locate(empty.items(), &[item]).0.key(0);
    let long = (0..1 << 16).map(|number| format!("{number:100}").into_bytes());
    let mut long: HashMap<_, _> = long.map(|item| (key(&item), item)).collect();
    let mut short = (0u32..).map(|number| format!("item {number}").into_bytes());
    short.find_map(|item| Some([long.remove(&key(&item))?, item])).unwrap()
}

#[test]
fn an_item_with_the_key_of_one_that_cannot_cross_is_fetched_alone() {
    let [long, short] = same_key();
    let others = ids(&mut TestRng::seed_from_u64(4), 33);
    let ours = [&others[3..], &[long]].concat();
    for further in [0, 3] {
        let theirs = [&ours, &others[..further], core::slice::from_ref(&short)].concat();
        for setup in Setup::either(Limits { item_len: 99, ..Limits::default() }) {
            let outcome = setup.run(&set(&ours), &set(&theirs)).unwrap();
            outcome.assert_finds(&ours, &theirs);
            assert_eq!([Kind::Pick, Kind::Fetch].map(|kind| outcome.count(kind)), [1, 0]);
        }
    }
}
