//! What is particular to the trees: their cells and leaves, their sizes, and their stalls.

use std::{collections::BTreeMap, format, string::ToString};

use super::{refusals::assert_refused, *};
use crate::{
    Decoder, Encoder, ErrorKind, Layout,
    riblt::{Cells, Sign},
};

fn settings() -> Settings {
    Settings::new(Layout::Trees)
}

fn trees(items: &[impl AsRef<[u8]>], cells: usize) -> Sketch {
    sketch_with(&namespace(), &settings(), items, cells)
}

fn cells_of(item: &[u8], end: usize) -> Vec<usize> {
    oracle::schedule(&namespace(), &settings(), oracle::symbol(&namespace(), &settings(), item).2, end)
}

/// One item goes straight to its cells, and many go by the leaves.
#[test]
fn every_run_of_a_short_sequence_gives_the_oracles_bytes() {
    let items = mixed(&mut TestRng::seed_from_u64(1), 200);
    for (items, end) in (1..70).flat_map(|end| [(&items[end..=end], end), (&items[..], end)]) {
        let expected = oracle::sketch(&namespace(), &settings(), items, end);
        assert!(bytes(&trees(items, end)) == expected, "{} items in {end} cells", items.len());
        let encoder = Encoder::new(&namespace(), &settings(), items).unwrap();
        for cut in 1..end {
            let [mut first, second] = [0..cut, cut..end].map(|range| {
                let mut cells = Cells::new(encoder.scheme(), range);
                cells.add(&encoder.items, 0..items.len(), Sign::Plus);
                cells
            });
            first.append(&second);
            assert!(bytes(&Sketch::around(first)) == expected, "{} items, cut at {cut} of {end}", items.len());
        }
    }
}

#[test]
fn cells_fill_at_the_stated_rate() {
    let items = 100_000;
    let sketch = trees(&ids(&mut TestRng::seed_from_u64(2), items), 2000);
    for cell in 1..2000 {
        let (hits, out_of) = Layout::Trees.density(cell);
        let p = hits as f64 / out_of as f64;
        let square = (sketch.cells.count(cell) as f64 - items as f64 * p).powi(2) / (items as f64 * p * (1.0 - p));
        assert!(square < 25.0, "cell {cell} is off by over five standard deviations");
    }
}

#[test]
fn a_thousand_differences_take_at_most_1260_cells_on_average() {
    let (mut rng, trials) = (TestRng::seed_from_u64(3), 30);
    let needed = |_| {
        let mut remote = Encoder::new(&namespace(), &settings(), ids(&mut rng, 1000)).unwrap();
        let mut decoder = Decoder::new(Encoder::new(&namespace(), &settings(), [""; 0]).unwrap(), &Limits::default());
        decoder.push(&remote.next_block(1000).unwrap()).unwrap();
        assert!((750..1300).contains(&decoder.estimate()));
        while !decoder.is_done() {
            decoder.push(&remote.next_block(1).unwrap()).unwrap();
        }
        decoder.cells()
    };
    let mean = (0..trials).map(needed).sum::<usize>() / trials;
    assert!((1200..=1260).contains(&mean), "{mean}");
    assert!(Layout::Trees.cells_for(1000) <= 1350);
}

#[test]
fn a_sketch_for_some_differences_decodes_them_99_times_in_100() {
    let mut rng = TestRng::seed_from_u64(4);
    for (d, trials) in [(0, 10), (1, 10), (2, 3000), (3, 3000), (5, 3000), (12, 3000), (40, 2000), (300, 1000)] {
        let empty = Sketch::for_differences(&namespace(), d).unwrap();
        let failures = (0..trials).filter(|_| empty.diff_items(ids(&mut rng, d)).is_err()).count();
        assert!(100 * failures <= trials, "d = {d}: {failures} in {trials}");
    }
    assert!((0..2000).is_sorted_by_key(|d| Layout::Trees.cells_for(d)));
    assert_refused(Sketch::for_differences(&namespace(), usize::MAX), ErrorKind::InvalidInput, "cells");
}

#[test]
fn items_that_were_chosen_to_share_their_cells_are_a_stall_and_no_difference() {
    let mut owners = BTreeMap::new();
    let mut candidates = (0u32..).map(|number| number.to_le_bytes());
    let twins = candidates.find_map(|item| Some([owners.insert(cells_of(&item, 200), item)?, item])).unwrap();
    let honest = ids(&mut TestRng::seed_from_u64(5), 50);
    for cut in 0..2 {
        let mut left = trees(&twins[..cut], 200);
        left.insert_all(&honest);
        assert_refused(left.diff_items(&twins[cut..]), ErrorKind::NeedMoreCells, "a new beacon value");
    }
    let keyed = Settings { schedule_key: Some([3; 32]), ..settings() };
    assert_eq!(sketch_with(&namespace(), &keyed, &twins, 200).diff_items([""; 0]).unwrap().len(), 2);
}

#[test]
fn too_few_cells_are_no_stall_and_the_advice_works() {
    let mut rng = TestRng::seed_from_u64(6);
    for (d, cells) in [(20, 10), (1000, 50), (1000, 1150), (5000, 300)] {
        let items = ids(&mut rng, d);
        let (a, b) = items.split_at(d / 2);
        let message = trees(a, cells).diff_items(b).unwrap_err().to_string();
        let advice: usize = message.rsplit(' ').nth(1).unwrap().parse().unwrap();
        assert!(message.contains("too few") && advice < 3 * Layout::Trees.cells_for(d), "{message}");
        assert_eq!(trees(a, advice).diff_items(b).unwrap().len(), d);
    }
}

#[test]
fn an_item_that_is_in_only_some_of_its_cells_is_never_a_difference() {
    let items = ids(&mut TestRng::seed_from_u64(7), 100);
    for (honest, stray) in items.chunks(5).map(|items| items.split_at(4)) {
        let own = cells_of(&stray[0], 60);
        for left_out in own {
            let (mut cells, stray) = (trees(honest, 60).cells, trees(stray, 60).cells);
            [0..left_out, left_out + 1..60].into_iter().for_each(|part| cells.merge(&stray.slice(part), Sign::Plus));
            let error = Sketch::around(cells).diff_items([""; 0]).unwrap_err();
            assert!(matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::NeedMoreCells), "{error}");
        }
    }
}

#[test]
fn an_item_in_a_cell_that_is_not_its_own_costs_no_map() {
    let (own, alone, empty) = (cells_of(b"ash", 64), trees(&["ash"], 1).cells, trees(&[""; 0], 64));
    let stray = (34..40).find(|cell| !own.contains(&(cell % 8))).unwrap();
    let (mut sketch, (rows, points)) = (empty.clone(), alone.columns());
    sketch.cells.merge(&Cells::from_columns(alone.scheme(), stray, rows.clone(), points.clone()), Sign::Plus);
    let before = MAPPED.get();
    assert_refused(sketch.diff(&empty), ErrorKind::Corrupt, "a later one is not");
    assert_eq!(MAPPED.get(), before);
}

#[test]
fn later_cells_must_confirm_a_finished_difference() {
    // Items that come twice cannot be peeled, and so leave the sum of all the items unsettled.
    for later in [&["ash", "elm"][..], &["ash", "elm", "elm", "oak", "oak"]] {
        let mut decoder = Decoder::new(Encoder::new(&namespace(), &settings(), [""; 0]).unwrap(), &Limits::default());
        decoder.receive(trees(&["ash"], 8).cells).unwrap();
        assert!(decoder.is_done());
        assert_refused(decoder.receive(trees(later, 100).cells.slice(8..100)), ErrorKind::Corrupt, "accounted");
    }
}

#[test]
fn items_are_held_against_the_difference() {
    let twice = trees(&["ash", "ash", "elm"], 40);
    assert_refused(twice.diff_items(["ash", "elm"]), ErrorKind::Corrupt, "the item \"ash\"");
    assert_refused(twice.diff_items(["elm"]), ErrorKind::Corrupt, "more than once");
}

#[test]
fn each_layout_has_its_version_and_they_do_not_mix() {
    let (walk, trees) = (sketch(&["ash"], 20), trees(&["ash"], 20));
    assert_eq!([bytes(&walk)[8], bytes(&trees)[8]], [1, 2]);
    assert_refused(walk.diff(&trees), ErrorKind::Mismatch, "walk against trees");
    assert_refused(read(&bytes(&trees), &Limits::default()), ErrorKind::Mismatch, "layouts");
    for (sketch, version) in [(walk, 2), (trees, 1)] {
        let file = bytes(&sketch);
        let relabelled = oracle::seal(version, &file[17..file.len() - 32]);
        assert_refused(read(&relabelled, &Limits::default()), ErrorKind::Corrupt, &format!("version {version}"));
    }
}
