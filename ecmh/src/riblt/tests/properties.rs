//! Sketches are linear, and every format gives back what it was given.

use proptest::{collection, prelude::*, sample::Index};

use super::*;
use crate::{Decoder, Digest, Encoder, Entry, Limits, SketchBuilder, SketchHeader, SketchScan};

fn settings() -> impl Strategy<Value = Settings> {
    let inline = prop::sample::select(&[128, 0, 32, 33]);
    (inline, prop::sample::select(&LAYOUTS), any::<Option<[u8; 32]>>())
        .prop_map(|(inline, layout, schedule_key)| Settings { inline, schedule_key, ..Settings::new(layout) })
}

/// A way to change a sketch.
#[derive(Clone, Copy, Debug)]
enum Change {
    Insert,
    InsertAll,
    Remove,
    RemoveAll,
    Merge,
    BuildOnCopy,
}

fn changes() -> impl Strategy<Value = Vec<(Change, usize)>> {
    use Change::*;
    let change = prop::sample::select(&[Insert, InsertAll, Remove, RemoveAll, Merge, BuildOnCopy]);
    collection::vec((change, prop_oneof![0..3usize, 0..200usize]), 0..12)
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn any_history_gives_the_bytes_of_a_fresh_build(
        mut outside in items(400), changes in changes(), settings in settings(), cells in 1..400usize,
    ) {
        let (mut built, mut inside) = (Sketch::with_settings(&namespace(), &settings, cells).unwrap(), Vec::new());
        for (change, count) in changes {
            let removes = matches!(change, Change::Remove | Change::RemoveAll);
            let (from, to) = if removes { (&mut inside, &mut outside) } else { (&mut outside, &mut inside) };
            let moved: Vec<_> = from.drain(..count.min(from.len())).collect();
            match change {
                Change::Insert => moved.iter().for_each(|item| built.insert(item)),
                Change::InsertAll => built.insert_all(&moved),
                Change::Remove => moved.iter().for_each(|item| built.remove(item)),
                Change::RemoveAll => built.remove_all(&moved),
                Change::Merge => built.merge(&sketch_with(&namespace(), &settings, &moved, cells + count)).unwrap(),
                Change::BuildOnCopy => {
                    let copy = Sketch::from_bytes_in(&namespace(), &settings, &bytes(&built), &Limits::default());
                    let mut builder = SketchBuilder::new(copy.unwrap());
                    moved.iter().for_each(|item| builder.insert(item));
                    built = builder.finish();
                }
            }
            to.extend(moved);
            prop_assert!(bytes(&built) == oracle::sketch(&namespace(), &settings, &inside, cells));
        }
    }

    #[test]
    fn the_sum_of_sketches_is_the_shorter_sketch_of_the_union(
        items in items(100), cut: Index, settings in settings(), cells in [1..200usize, 1..200usize],
    ) {
        let (a, b) = items.split_at(cut.index(items.len() + 1));
        let mut sum = sketch_with(&namespace(), &settings, a, cells[0]);
        sum.merge(&sketch_with(&namespace(), &settings, b, cells[1])).unwrap();
        prop_assert!(bytes(&sum) == oracle::sketch(&namespace(), &settings, &items, cells[0].min(cells[1])));
    }

    /// A sketch from which absent items were removed has negative counts.
    #[test]
    fn a_file_gives_back_its_sketch_and_its_header(
        items in items(60), cut: Index, settings in settings(), cells in 1..200usize,
        hint in collection::vec(any::<u8>(), 0..=64), piece in 1..100usize,
    ) {
        let (added, removed) = items.split_at(cut.index(items.len() + 1));
        let mut sketch = sketch_with(&namespace(), &settings, added, cells);
        sketch.remove_all(removed);
        sketch.set_hint(&hint).unwrap();
        let file = bytes(&sketch);
        let copy = Sketch::from_bytes_in(&namespace(), &settings, &file, &Limits::default()).unwrap();
        prop_assert!(bytes(&copy) == file && copy.diff(&sketch).unwrap().is_empty());

        let mut scan = SketchScan::default();
        file.chunks(piece).for_each(|piece| scan.update(piece).unwrap());
        let header = scan.finish().unwrap();
        let count = added.len() as i64 - removed.len() as i64;
        prop_assert_eq!((header.cells(), header.items(), header.hint()), (cells as u64, count, &hint[..]));
        prop_assert_eq!(header, SketchHeader::parse(&file).unwrap());
    }

    #[test]
    fn a_stream_in_any_blocks_gives_the_difference(
        items in items(100), cuts: [Index; 2], settings in settings(), blocks in collection::vec(1..40usize, 1..5),
    ) {
        let mut cuts = cuts.map(|cut| cut.index(items.len() + 1));
        cuts.sort();
        let encoder = |items: &[Vec<u8>]| Encoder::new(&namespace(), &settings, items).unwrap();
        let mut remote = encoder(&items[cuts[0]..]);
        let mut decoder = Decoder::new(encoder(&[&items[..cuts[1]]; 2].concat()), &Limits::default());
        let mut blocks = blocks.into_iter().cycle();
        while !decoder.is_done() {
            decoder.push(&remote.next_block(blocks.next().unwrap()).unwrap()).unwrap();
        }
        let difference = decoder.difference().unwrap();
        let expected: [Vec<Entry>; 2] = [&items[..cuts[0]], &items[cuts[1]..]].map(|own| entries(own, settings.inline));
        prop_assert_eq!([difference.left(), difference.right()], [&expected[0], &expected[1]]);
    }

    #[test]
    fn a_sketch_and_some_items_give_the_difference(items in items(100), cuts: [Index; 2], settings in settings()) {
        let mut cuts = cuts.map(|cut| cut.index(items.len() + 1));
        cuts.sort();
        let sketch = sketch_with(&namespace(), &settings, &items[..cuts[1]], 3000);
        let difference = sketch.diff_items(items[cuts[0]..].iter().chain(&items[cuts[0]..])).unwrap();
        prop_assert_eq!(difference.left(), entries(&items[..cuts[0]], settings.inline));
        prop_assert_eq!(difference.right(), entries(&items[cuts[1]..], usize::MAX));
    }

    #[test]
    fn a_digest_is_linear_and_survives_as_bytes_and_text(items in items(60), cut: Index) {
        let digest = |items: &[Vec<u8>]| {
            let mut digest = Digest::new(&namespace());
            digest.insert_all(items);
            digest
        };
        let (a, b) = items.split_at(cut.index(items.len() + 1));
        let mut sum = Digest::from_bytes(&namespace(), &digest(a).to_bytes()).unwrap();
        sum.merge(&digest(b)).unwrap();
        prop_assert_eq!(std::format!("{sum}"), const_hex::encode(digest(&items).to_bytes()));
        sum.remove_all(a);
        prop_assert_eq!(sum.to_bytes(), digest(b).to_bytes());
    }
}
