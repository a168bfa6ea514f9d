//! The live set against a `BTreeSet`, and its cells against a fresh sketch.

use alloc::{collections::BTreeSet, vec, vec::Vec};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus as TestRng;

use crate::{
    Beacon, ErrorKind, LiveSet, Namespace, Settings, Sketch,
    backend::Backend,
    ids::{Node, Run},
    riblt::{
        Sign, Slots,
        tests::{MAPPED, Sum, bytes, ids, mixed, namespace, sketch},
    },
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
    for table in set.tables() {
        let items: Vec<_> = model.iter().map(|item| &item[..]).collect();
        let (ids, slots) = table.locate(set.items(), &items);
        assert!(slots.iter().zip(0..).all(|(slot, i)| table.id(slot.unwrap()) == ids.id(i)));
        assert_eq!(table.under(Node::ROOT).len(), model.len());
        let mut fresh = Run::new(table.namespace(), 0..cells, 0);
        fresh.add(&ids, 0..ids.len());
        if let Some(mut kept) = table.kept_cells(0..cells).map(|sums| sums.slice(0..cells)) {
            kept.absorb(fresh.into_sums(), Sign::Minus, 0);
            assert!(kept.are_all_empty());
        }
    }
}

#[test]
fn any_history_gives_the_bytes_of_a_fresh_build_and_leaves_snapshots_alone() {
    for seed in 0..2 {
        let rng = &mut TestRng::seed_from_u64(seed);
        let universe = mixed(rng, 3000);
        let (mut set, mut model, mut snapshots) =
            (LiveSet::new(&epoch(0)), BTreeSet::new(), Vec::<(LiveSet, _)>::new());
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
                    // The epoch is prepared on any earlier version, or on one that has gone its own way.
                    let prepared = snapshots.choose(rng).map_or(&set, |(snapshot, _)| snapshot).prepare(&epoch(step));
                    set.open_prepared(prepared).unwrap();
                    let open: Vec<_> = set.namespaces().cloned().collect();
                    open.iter().rev().skip(2).for_each(|old| set.close(old).unwrap());
                }
                7 => snapshots.push((set.clone(), model.clone())),
                8 if !snapshots.is_empty() => {
                    let number = rng.random_range(0..snapshots.len());
                    let (snapshot, its_model) = &mut snapshots[number];
                    assert_holds(snapshot, its_model, 7 * usize::from(step));
                    if rng.random() {
                        core::mem::swap(snapshot, &mut set);
                        core::mem::swap(its_model, &mut model);
                    }
                }
                _ => assert_holds(&set, &model, rng.random_range(1..=5 * usize::from(step))),
            }
            assert_eq!(set.contains(items[0]), model.contains(items[0]));
        }
        snapshots.iter().for_each(|(set, model)| assert_holds(set, model, 900));
    }
}

#[test]
fn single_changes_cross_the_end_of_a_page_both_ways() {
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
fn catching_up_maps_only_what_has_changed() {
    let (items, mut set) = (ids(&mut TestRng::seed_from_u64(3), 10_000), LiveSet::new(&epoch(0)));
    set.insert_all(&items[10..]);
    let prepared = set.prepare(&epoch(1));
    set.sketch(&epoch(0), 100).unwrap();
    set.insert_all(&items[..10]);
    set.remove_all(&items[10..15]);
    let before = MAPPED.get();
    set.open_prepared(prepared).unwrap();
    set.open(&epoch(1));
    set.sketch(&epoch(0), 50).unwrap();
    assert_eq!(MAPPED.get() - before, 10 + (10 + 5));
    assert_holds(&set, &items[..10].iter().chain(&items[15..]).collect(), 4096);
}

#[test]
fn large_parts_merge_by_their_cells_or_by_their_items() {
    let (items, empty) = (ids(&mut TestRng::seed_from_u64(5), 30_000), LiveSet::new(&epoch(0)));
    let mut set = empty.clone();
    for (range, new) in [(0..9000, 9000), (9000..20_000, 11_000), (15_000..30_000, 10_000)] {
        let mut part = empty.clone();
        part.insert_all(&items[range]);
        assert_eq!(set.merge(&part), Ok(new));
    }
    assert_holds(&set, &items.iter().collect(), 4096);
    assert_holds(&empty, &BTreeSet::new(), 100);
}

#[test]
fn misuse_is_refused_and_changes_nothing() {
    let mut set = LiveSet::new(&epoch(0));
    let mut narrow = LiveSet::with_settings(&epoch(0), &Settings { inline: 4, ..Settings::default() }).unwrap();
    narrow.insert(vec![1; 10]);
    assert_eq!(set.merge(&narrow).unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(set.merge(&LiveSet::new(&epoch(1))).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.open_prepared(narrow.prepare(&epoch(1))).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.close(&epoch(0)).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.close(&epoch(1)).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.sketch(&epoch(1), 10).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(set.sketch(&epoch(0), 0).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert!(set.is_empty());
}

#[test]
#[cfg(feature = "std")]
fn snapshots_grow_the_cells_of_a_set_that_is_changing() {
    let items = ids(&mut TestRng::seed_from_u64(4), 3000);
    let mut set = LiveSet::new(&namespace());
    set.insert_all(&items[..2000]);
    std::thread::scope(|scope| {
        for end in 2001..=3000 {
            set.insert(&items[end - 1]);
            if end % 100 == 1 {
                let (snapshot, model) = (set.clone(), BTreeSet::from_iter(&items[..end]));
                scope.spawn(move || [8, 300, end - 1990].map(|cells| assert_holds(&snapshot, &model, cells)));
            }
        }
    });
    assert_holds(&set, &items.iter().collect(), 1024);
}

#[test]
fn a_clone_that_changes_much_leaves_the_cells_to_the_set() {
    let (items, mut set) = (ids(&mut TestRng::seed_from_u64(6), 10_000), LiveSet::new(&namespace()));
    set.insert_all(&items[1..]);
    let mut scratch = set.clone();
    scratch.remove_all(&items[..5000]);
    let allocated = allocation_counter::measure(|| assert!(set.insert(&items[0]))).bytes_total;
    assert!(allocated < 40_000, "{allocated} bytes");
    assert_holds(&set, &items.iter().collect(), 100);
    assert_holds(&scratch, &items[5000..].iter().collect(), 100);
}
