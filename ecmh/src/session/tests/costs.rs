//! Bytes and round trips. The test group's points have the 16 bytes of the default family's.

use alloc::{format, vec::Vec};

use rand::{RngExt, SeedableRng};

use super::{Kind, Setup, TestRng, run, set};
use crate::{
    ids::Node,
    riblt::{Sign, Slots, tests::ids},
    session::source::Source,
};

#[test]
fn a_difference_of_ids_stays_within_its_budget() {
    let rng = &mut TestRng::seed_from_u64(3);
    let common = set(&ids(rng, 20_000));
    assert!(run(&common, &common).bytes() <= 300);
    for (d, runs, budget) in [(20, 100, 80), (100, 100, 50), (1000, 20, 40)] {
        let (mut bytes, mut trips, mut guessed_well) = (0, 0, 0);
        for _ in 0..runs {
            let (mut ours, mut theirs, left) = (common.clone(), common.clone(), rng.random_range(0..=d));
            ours.insert_all(ids(rng, left));
            theirs.insert_all(ids(rng, d - left));
            let outcome = run(&ours, &theirs);
            assert_eq!((outcome.difference.len(), outcome.client.restarts()), (d, 0));
            (bytes, trips) = (bytes + outcome.bytes() - 32 * (d - left), trips + outcome.round_trips());
            guessed_well += usize::from(Setup::guessing(d).run(&ours, &theirs).unwrap().round_trips() <= 2);
        }
        assert!(bytes <= budget * d * runs && trips <= 5 * runs, "d = {d}: {bytes} bytes and {trips} trips");
        assert!(guessed_well >= runs * 95 / 100);
    }
}

#[test]
fn no_session_takes_much_more_than_a_compressed_copy() {
    let rng = &mut TestRng::seed_from_u64(4);
    let numbers: Vec<_> = (0..16_000).map(|number| format!("{number}").into_bytes()).collect();
    let row = |number| format!("{number},user{},{},paid", rng.random::<u16>(), rng.random::<u32>()).into_bytes();
    let rows: Vec<_> = (0..16_000).map(row).collect();
    for items in [numbers, rows, ids(rng, 16_000)] {
        let (theirs, file) = (&items[8000..], items[8000..].join(&b'\n'));
        let (served, gzip) = (set(theirs), miniz_oxide::deflate::compress_to_vec(&file, 6).len());
        let shifted = [100, 300, 1000, 2000, 4000, 8000].map(|by| 8000 - by..16_000 - by);
        for range in shifted.into_iter().chain([0..0, 0..16_000, 7000..16_000, 12_000..16_000]) {
            let outcome = run(&set(&items[range.clone()]), &served);
            outcome.assert_finds(&items[range.clone()], theirs);
            assert!(outcome.bytes() <= gzip + gzip / 4 + 8000, "{range:?}: {} against {gzip}", outcome.bytes());
        }
    }
}

#[test]
fn a_difference_too_large_to_estimate_goes_straight_to_a_copy() {
    let numbers: Vec<_> = (0..300_000).map(|number| format!("{number:012}")).collect();
    let outcome = run(&set(&numbers[..150_000]), &set(&numbers[150_000..]));
    assert!(outcome.difference.len() == numbers.len() && outcome.client.cells() <= 256, "{:?}", outcome.client);
}

#[test]
fn a_list_of_ids_serves_where_a_copy_and_cells_would_both_be_dear() {
    let mut items = ids(&mut TestRng::seed_from_u64(5), 9000);
    items.iter_mut().for_each(|item| item.truncate(30));
    let outcome = run(&set(&items[10..]), &set(&items[..3000]));
    outcome.assert_finds(&items[10..], &items[..3000]);
    assert!(outcome.count(Kind::Descend) == 1 && outcome.bytes() < 17 * 3000, "{} bytes", outcome.bytes());
}

#[test]
fn the_kept_cells_split_a_node_as_its_items_do() {
    let set = set(&ids(&mut TestRng::seed_from_u64(6), 20_000));
    let (table, mut source) = (&set.tables()[0], Source::new(&set, &set.tables()[0]));
    for (depth, levels) in [(0, 0), (0, 1), (0, 8), (1, 4), (2, 3), (3, 7), (4, 4), (9, 3)] {
        for node in [0, 0x9e37_79b9, u32::MAX].map(|key| Node::around(key, depth)) {
            let mut sums = source.split(node, table.count(node), levels);
            assert!(!sums.are_all_empty() && table.count(node) == table.under(node).len());
            sums.absorb(table.split(node, levels), Sign::Minus, 0);
            assert!(sums.are_all_empty(), "{node:?}, {levels} levels");
        }
    }
}
