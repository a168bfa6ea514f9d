//! The live set against a `BTreeSet`, and its cells against a fresh sketch.

use alloc::{collections::BTreeSet, vec, vec::Vec};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus as TestRng;

use crate::{
    Beacon, ErrorKind, LiveSet, Namespace, Settings, Sketch,
    backend::Backend,
    riblt::tests::{MAPPED, Sum, bytes, ids, mixed, namespace, sketch},
};

fn epoch(number: u8) -> Namespace {
    Namespace::around("sum", Beacon::new([number; 32]), Backend::cached(), Sum::<false>)
}

fn assert_holds(set: &LiveSet, model: &BTreeSet<&Vec<u8>>, cells: usize) {
    assert_eq!(set.len(), model.len());
    assert!(
        set.iter().collect::<BTreeSet<_>>().iter().eq(model.iter().map(|item| &item[..]).collect::<Vec<_>>().iter())
    );
    for namespace in set.namespaces() {
        let mut fresh = Sketch::new(namespace, cells).unwrap();
        fresh.insert_all(model);
        assert!(bytes(&set.sketch(namespace, cells).unwrap()) == bytes(&fresh));
    }
}

#[test]
fn any_history_gives_the_bytes_of_a_fresh_build_and_leaves_snapshots_alone() {
    for seed in 0..4 {
        let rng = &mut TestRng::seed_from_u64(seed);
        let universe = mixed(rng, 4000);
        let (mut set, mut model, mut snapshots) = (LiveSet::new(&epoch(0)), BTreeSet::new(), Vec::new());
        for step in 1..=150 {
            let count = [1, 30, 3000][rng.random_range(0..3)];
            let items: Vec<_> = (0..count).map(|_| universe.choose(rng).unwrap()).collect();
            match rng.random_range(0..10) {
                0..2 => assert_eq!(set.insert_all(&items), items.iter().filter(|item| model.insert(**item)).count()),
                2..5 => assert_eq!(set.remove_all(&items), items.iter().filter(|item| model.remove(**item)).count()),
                5 => {
                    let mut other = LiveSet::new(&epoch(255));
                    set.namespaces().for_each(|namespace| other.open(namespace));
                    other.insert_all(&items);
                    assert_eq!(set.merge(&other).unwrap(), items.iter().filter(|item| model.insert(**item)).count());
                }
                6 => {
                    set.open(&epoch(step));
                    let open: Vec<_> = set.namespaces().cloned().collect();
                    open.iter().rev().skip(2).for_each(|old| set.close(old).unwrap());
                }
                7 => snapshots.push((set.clone(), model.clone())),
                _ => assert_holds(&set, &model, rng.random_range(1..=5 * usize::from(step))),
            }
            assert_eq!(set.contains(items[0]), model.contains(items[0]));
        }
        snapshots.iter().for_each(|(set, model)| assert_holds(set, model, 900));
    }
}

#[test]
fn single_changes_cross_the_end_of_a_chunk_both_ways() {
    let items = ids(&mut TestRng::seed_from_u64(1), 2050);
    let (mut set, mut model) = (LiveSet::new(&namespace()), BTreeSet::from_iter(&items));
    set.insert_all(&items);
    for item in items.iter().take(4).chain(items.iter().rev().take(4)) {
        assert!(set.remove(item) && model.remove(item) && !set.remove(item));
        assert_holds(&set, &model, 20);
    }
    for item in &items {
        assert_eq!(set.insert(item), model.insert(item));
    }
    assert_holds(&set, &model, 20);
    assert_eq!(set.remove_all(&items), items.len());
    assert_holds(&set, &BTreeSet::new(), 20);
}

#[test]
fn cells_past_those_that_are_kept_are_still_right() {
    let items = ids(&mut TestRng::seed_from_u64(2), 3000);
    let mut set = LiveSet::new(&namespace());
    set.insert_all(&items);
    for cells in [100_000, 300_000] {
        assert!(bytes(&set.sketch(&namespace(), cells).unwrap()) == bytes(&sketch(&items, cells)));
    }
}

#[test]
fn an_item_is_mapped_once_for_each_namespace() {
    let (items, before) = (ids(&mut TestRng::seed_from_u64(3), 1500), MAPPED.get());
    let mut set = LiveSet::new(&epoch(0));
    set.insert_all(items.iter().chain(&items));
    set.open(&epoch(1));
    set.open(&epoch(1));
    for cells in [10, 1000] {
        set.sketch(&epoch(0), cells).unwrap();
        set.remove(&items[cells]);
    }
    assert_eq!(MAPPED.get() - before, 2 * items.len());
}

#[test]
fn misuse_is_refused_and_changes_nothing() {
    let mut set = LiveSet::new(&epoch(0));
    let mut narrow = LiveSet::with_settings(&epoch(0), &Settings { inline: 4, ..Settings::default() }).unwrap();
    narrow.insert(vec![1; 10]);
    assert_eq!(set.merge(&narrow).unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(set.merge(&LiveSet::new(&epoch(1))).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.close(&epoch(0)).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.close(&epoch(1)).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.sketch(&epoch(1), 10).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.sketch(&epoch(0), 0).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert!(set.is_empty());
}

#[test]
#[cfg(feature = "std")]
fn threads_extend_one_prefix_together() {
    let items = ids(&mut TestRng::seed_from_u64(4), 3000);
    let mut set = LiveSet::new(&namespace());
    set.insert_all(&items);
    std::thread::scope(|scope| {
        for first in 1..=8 {
            let (set, items) = (&set, &items);
            scope.spawn(move || {
                for cells in (0..8).map(|doublings| (3 * first) << doublings) {
                    assert!(bytes(&set.sketch(&namespace(), cells).unwrap()) == bytes(&sketch(items, cells)));
                }
            });
        }
    });
}
