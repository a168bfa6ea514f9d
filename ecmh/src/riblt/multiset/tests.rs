//! Against counting, and against the frozen file.

use alloc::{collections::BTreeMap, string::ToString, vec::Vec};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as TestRng;
use sha2::{Digest, Sha256};

use super::MultisetSketch;
use crate::{ErrorKind, Layout, Limits, Namespace, riblt::tests::ids};

const FROZEN: &[u8] = include_bytes!("../../../tests/data/v2/multiset.bag");

fn sketch(namespace: &Namespace, items: &[impl AsRef<[u8]>], cells: usize) -> MultisetSketch {
    let mut sketch = MultisetSketch::new(namespace, cells).unwrap();
    sketch.insert_all(items);
    sketch
}

/// The other tests' group will not do: its map is linear, so any sum of IDs would match its sum of points.
fn curve() -> Namespace {
    Namespace::from_certificate(include_bytes!("../../../tests/data/v1/binary127.cert")).unwrap()
}

#[test]
fn the_difference_is_that_of_the_counts() {
    let (mut rng, namespace) = (TestRng::seed_from_u64(1), curve());
    for distinct in [0, 1, 40, 700] {
        let items = Vec::from_iter((0..distinct).map(|i| i.to_string().repeat(1 + i % 50) + "."));
        let empty = MultisetSketch::new(&namespace, Layout::Trees.cells_for(distinct)).unwrap();
        let (mut sides, mut expected) = ([empty.clone(), empty.clone()], BTreeMap::new());
        for shard in 0..6 {
            let some = Vec::from_iter((0..2 * distinct).map(|_| &items[rng.random_range(0..distinct)]));
            sides[shard % 2].merge(&sketch(&namespace, &some, empty.cells())).unwrap();
            empty.ids(some).into_iter().for_each(|id| *expected.entry(id).or_insert(0) += [1, -1][shard % 2]);
        }
        expected.retain(|_, copies| *copies != 0);
        assert_eq!(sides[0].diff(&sides[1]).unwrap(), Vec::from_iter(expected));
    }
}

#[test]
fn any_number_of_copies_comes_out() {
    let (curve, item) = (curve(), [[0xff; 9]]);
    let (mut many, few) = (sketch(&curve, &item, 20), sketch(&curve, &[item[0]; 3], 20));
    (0..62).for_each(|_| many.merge(&many.clone()).unwrap());
    assert_eq!(few.diff(&many).unwrap(), [(few.ids(item)[0], 3 - (1 << 62))]);
    assert_eq!(many.diff(&sketch(&curve, &item[..0], 20)).unwrap()[0].1, 1 << 62);
}

#[test]
fn one_cell_holds_one_item() {
    let (two, none) = (sketch(&curve(), &["ash"; 2], 1), sketch(&curve(), &[""; 0], 1));
    assert_eq!(none.diff(&two).unwrap(), [(two.ids(["ash"])[0], -2)]);
}

#[test]
fn the_suggested_length_is_enough_and_ignores_a_heavy_item() {
    let mut items = ids(&mut TestRng::seed_from_u64(2), 5000);
    items.extend(core::iter::repeat_n(items[0].clone(), 20_000));
    let sides = |cells| [&items[..2000], &items[2000..]].map(|items| sketch(&curve(), items, cells));
    let [left, right] = sides(500);
    assert_eq!(left.diff(&right).unwrap_err().kind(), ErrorKind::NeedMoreCells);
    let [left, right] = sides(left.cells_to_try(&right));
    assert_eq!(left.diff(&right).unwrap().len(), 5000);
    assert!(left.cells() < 4 * 5000, "{left:?}");
}

#[test]
fn cells_that_no_multiset_has_are_refused() {
    let empty = MultisetSketch::new(&curve(), 20).unwrap();
    let honest = sketch(&curve(), &["ash"], 20);
    let cell = honest.cells.iter().position(|cell| cell.count == 1).unwrap();

    // The item is in one cell too few, so it comes out again.
    let mut forged = honest.clone();
    forged.cells[cell] = empty.cells[cell];
    forged.points.truncate(cell);
    forged.points.extend(&empty.points, cell..cell + 1);
    forged.points.extend(&honest.points, cell + 1..20);
    assert_eq!(forged.diff(&empty).unwrap_err().kind(), ErrorKind::Corrupt);

    // Neither sums without their points nor points without their sums pass.
    for forged in [
        MultisetSketch { points: empty.points.clone(), ..honest.clone() },
        MultisetSketch { cells: empty.cells.clone(), ..honest.clone() },
    ] {
        assert_eq!(forged.diff(&empty).unwrap_err().kind(), ErrorKind::NeedMoreCells);
    }
    let error = honest.diff(&sketch(&curve(), &["ash"], 21)).unwrap_err();
    assert!(error.kind() == ErrorKind::Mismatch && error.to_string().contains("20 cells against 21"), "{error}");
}

#[test]
fn decoding_keeps_within_the_memory_that_reading_admitted() {
    let (curve, items) = (curve(), ids(&mut TestRng::seed_from_u64(3), 20_000));
    let file = sketch(&curve, &items, Layout::Trees.cells_for(items.len())).to_bytes().unwrap();
    let read = |memory| MultisetSketch::from_bytes_in(&curve, &file, &Limits { memory, ..Limits::default() });
    let decode = || {
        let theirs = read(usize::MAX).unwrap();
        assert_eq!(theirs.diff(&sketch(&curve, &items[..0], theirs.cells())).unwrap().len(), items.len());
    };
    let peak = allocation_counter::measure(decode).bytes_max;
    assert_eq!(read(peak as usize).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn the_frozen_file_opens_and_is_written_again() {
    let (curve, long) = (curve(), "x".repeat(200));
    let mut own = sketch(&curve, &["ash", "", "ash", &long, "ash"], 20);
    own.set_hint(b"hint").unwrap();
    assert_eq!(own.to_bytes().unwrap(), FROZEN);
    assert_eq!(MultisetSketch::descriptor(FROZEN).unwrap().beacon(), curve.beacon());
    let stored = MultisetSketch::from_bytes_in(&curve, FROZEN, &Limits::default()).unwrap();
    assert_eq!(stored.diff(&sketch(&curve, &["", "ash", &long], 20)).unwrap(), [(own.ids(["ash"])[0], 2)]);
}

#[test]
fn a_changed_file_is_refused_or_gives_no_false_match() {
    let (curve, body) = (curve(), &FROZEN[..FROZEN.len() - 32]);
    let read = |file: &[u8]| MultisetSketch::from_bytes_in(&curve, file, &Limits::default());
    let (sealed, stored) = (|body: &[u8]| [body, &Sha256::digest(body)[..]].concat(), read(FROZEN).unwrap());
    for at in 0..body.len() {
        assert!(read(&FROZEN[..at]).is_err() && read(&sealed(&body[..at])).is_err());
        let mut changed = body.to_vec();
        changed[at] ^= 0x80;
        if let Ok(other) = read(&sealed(&changed)) {
            assert!(other.hint() != stored.hint() || other.diff(&stored).is_err(), "byte {at}");
        }
    }
}
