//! Each rule of the decoder, met by cells that break it and no earlier one; and the edges of streams and audits.

use core::ops::Range;
use std::{
    format,
    string::{String, ToString},
};

use super::{refusals::assert_refused, *};
use crate::{
    Decoder, Encoder, Entry, Error, ErrorKind, Limits, Side,
    riblt::{Cells, Peeler, Sign},
};

const LEN: usize = 40;

/// Cells in which each group of items has been added only within a range.
fn invented(parts: &[(&[&str], Range<usize>)]) -> Cells {
    let mut cells = sketch(&[""; 0], LEN).cells;
    for (items, range) in parts {
        cells.merge(&sketch(items, LEN).cells.slice(range.clone()), Sign::Plus);
    }
    cells
}

/// An item that is in a cell of each half, beside cell 0.
fn spread_item() -> String {
    let is_spread = |item: &String| {
        let cells = sketch(&[item], LEN).cells;
        [1..LEN / 2, LEN / 2..LEN].into_iter().all(|mut half| half.any(|cell| !cells.is_empty(cell)))
    };
    (0..).map(|number: u32| number.to_string()).find(is_spread).unwrap()
}

/// Gives the cells in two halves, of which the first is sound, and returns the second's verdict.
fn push_in_halves(cells: &Cells) -> Result<(), Error> {
    let mut peeler = Peeler::new(cells.scheme(), &Limits::default());
    peeler.push(cells.slice(0..LEN / 2)).unwrap();
    assert!(peeler.is_done());
    let verdict = peeler.push(cells.slice(LEN / 2..LEN));
    assert_eq!((peeler.is_done(), peeler.finish().err()), (verdict.is_ok(), verdict.clone().err()));
    // A refusal is final.
    assert_eq!(peeler.push(Cells::new(cells.scheme(), LEN..LEN + 1)).is_err(), verdict.is_err());
    verdict
}

#[test]
fn later_cells_must_confirm_a_finished_difference() {
    let item = spread_item();
    let (item, late) = (&[item.as_str()][..], LEN / 2..LEN);
    let refused = |parts: &[_], words| assert_refused(push_in_halves(&invented(parts)), ErrorKind::Corrupt, words);
    push_in_halves(&invented(&[(&[], 0..LEN)])).unwrap();
    refused(&[(item, 0..LEN / 2)], "comes out of them twice");
    refused(&[(item, late.clone())], "after the first is accounted for");
    refused(&[(item, late.clone()), (item, late)], "a later one is not");
}

/// A checksum that is forged already: every sum is equal to every other.
struct Blind;

impl Group for Blind {
    type Point = ();
    type Addend = ();

    fn encoded_len(&self) -> usize {
        1
    }
    fn identity(&self) {}
    fn is_identity(&self, _: &()) -> bool {
        true
    }
    fn map(&self, hashes: &[ItemHash], addends: &mut Vec<()>) {
        addends.extend(hashes.iter().map(|_| ()));
    }
    fn negate_addends(&self, _: &mut [()]) {}
    fn negate(&self, _: &mut [()]) {}
    fn accumulate(&self, _: &mut [()], _: &[()], _: &[Pair]) {}
    fn combine(&self, _: &mut [()], _: &[()], _: &[Pair]) {}
    fn equals(&self, _: &[()], _: &[()], pairs: &[Pair], equal: &mut Vec<bool>) {
        equal.extend(pairs.iter().map(|_| true));
    }
    fn encode(&self, points: &[()], bytes: &mut Vec<u8>) {
        bytes.extend(points.iter().map(|_| 0));
    }
    fn decode(&self, bytes: &[u8], addends: &mut Vec<()>) -> Result<(), usize> {
        addends.extend(bytes.iter().map(|_| ()));
        Ok(())
    }
}

/// Cell 3 shows x and is then robbed of three items that it never had, whose sum passes for a sixth.
#[test]
fn whoever_forges_points_still_gets_no_more_items_than_cells() {
    let (blind, mut rng) = (Namespace::around("blind", BEACON, Backend::cached(), Blind), TestRng::seed_from_u64(1));
    let [x, y, z, v, w] = [&[0, 1, 2, 3, 4][..], &[0, 1, 3], &[0, 2, 3], &[0, 4], &[0, 3]].map(|wanted| {
        let mut items =
            core::iter::repeat_with(|| sketch_with(&blind, &Settings::default(), &ids(&mut rng, 1), 5).cells);
        items.find(|cells| (0..5).all(|cell| cells.is_empty(cell) != wanted.contains(&cell))).unwrap()
    });
    let mut cells = x;
    cells.merge(&v, Sign::Plus);
    for (item, sign) in [(y, Sign::Plus), (z, Sign::Plus), (w, Sign::Minus)] {
        cells.merge(&item.slice(0..3), sign);
    }
    let mut peeler = Peeler::new(cells.scheme(), &Limits::default());
    assert_refused(peeler.push(cells), ErrorKind::Corrupt, "more items than there are cells");
    assert_eq!(peeler.found().count(), 5);
}

fn encoder(items: &[impl AsRef<[u8]>]) -> Encoder {
    Encoder::new(&namespace(), &Settings::default(), items).unwrap()
}

#[test]
fn a_decoder_holds_the_difference_against_its_own_set() {
    let decode = |local: &[&str], counts: &[(&str, i8)]| {
        let mut remote = sketch(&[""; 0], LEN);
        for &(item, count) in counts {
            (0..count.abs()).for_each(|_| if count > 0 { remote.insert(item) } else { remote.remove(item) });
        }
        // The run of one empty cell has four bytes.
        let mut block = encoder(&[""; 0]).next_block(1).unwrap();
        block.truncate(block.len() - 4);
        remote.cells.write(remote.items(), &mut block);
        let mut decoder = Decoder::new(encoder(local), &Limits::default());
        decoder.push(&block).unwrap();
        decoder.difference()
    };
    let difference = decode(&["ash", "elm"], &[("ash", 1), ("fir", 1), ("oak", 1)]).unwrap();
    assert_eq!((difference.len(), difference.is_empty()), (3, false));
    assert!(decode(&["ash", "elm"], &[("ash", 1), ("elm", 1)]).unwrap().is_empty());
    let twice = "the right side counts an item twice that the left set holds once";
    assert_refused(decode(&["ash", "elm"], &[("ash", 1), ("elm", 2)]), ErrorKind::Corrupt, twice);
    assert_refused(decode(&[], &[("elm", -1)]), ErrorKind::Corrupt, "credit the left set");
}

#[test]
fn an_encoder_that_has_been_used_decodes_from_the_start() {
    let mut used = encoder(&["ash", "elm", "ash"]);
    used.next_block(7).unwrap();
    assert_eq!((used.items(), used.position()), (2, 7));
    assert_eq!(format!("{used:?}"), "Encoder { items: 2, position: 7 }");
    let most = Sketch::MAX_CELLS - 7;
    assert_refused(used.next_block(most + 1), ErrorKind::InvalidInput, &format!("from 1 to {most} cells"));

    let mut decoder = Decoder::new(used, &Limits::default());
    decoder.push(&encoder(&["ash"]).next_block(3).unwrap()).unwrap();
    assert_eq!(format!("{decoder:?}"), "Decoder { cells: 3, is_done: true }");
    assert_eq!(decoder.difference().unwrap().left(), [Entry::Item(b"elm".into())]);
}

#[test]
fn an_audit_minds_repeats_only_in_a_set_that_is_said_to_have_none() {
    // The longest inline item, and the shortest other.
    let items = [vec![1; 128], vec![1; 129]];
    for item in &items {
        for (times, unique, is_sound) in [(0, false, false), (1, true, true), (2, false, true), (2, true, false)] {
            let mut difference = sketch(&[item], 1).diff(&sketch(&[""; 0], 1)).unwrap();
            let mut audit = difference.audit(Side::Left, unique);
            (0..times).for_each(|_| audit.see(item));
            assert_eq!(audit.finish().is_ok(), is_sound, "{} bytes, {times} times", item.len());
        }
    }
}

#[test]
fn a_message_cuts_an_item_after_200_bytes() {
    let settings = Settings { inline: 300, ..Settings::default() };
    for (len, end) in [(199, "x\","), (200, "x\","), (201, "x\"...,")] {
        let [one, none] = [1, 0].map(|count| sketch_with(&namespace(), &settings, &vec![vec![b'x'; len]; count], 1));
        let words = format!("\"{}{end}", "x".repeat(len.min(200) - 1));
        assert_refused(one.diff(&none).unwrap().audit(Side::Left, false).finish(), ErrorKind::Corrupt, &words);
    }
}

#[test]
fn entries_are_sorted_whatever_their_lengths() {
    let bytes = [0, 1, 0x80, 0xff];
    let mut items = Vec::from_iter((0..10).flat_map(|len| bytes.map(|last| [vec![1; len], vec![last]].concat())));
    items.extend(bytes.map(|first| vec![first, 2]));
    let difference = sketch(&items, 200).diff(&sketch(&[""; 0], 200)).unwrap();
    items.sort();
    assert_eq!(difference.left(), Vec::from_iter(items.into_iter().map(Entry::Item)));
}

#[test]
fn a_stuck_decoder_expects_at_least_two_more_items() {
    let items = ids(&mut TestRng::seed_from_u64(2), 2);
    let mut decoder = Decoder::new(encoder(&items[..1]), &Limits::default());
    decoder.push(&encoder(&items[1..]).next_block(1).unwrap()).unwrap();
    assert_eq!(decoder.estimate(), 2);
    // One cell gives so rough an estimate that it is taken four times over.
    assert_refused(decoder.difference(), ErrorKind::NeedMoreCells, &format!("try {} cells", Sketch::cells_for(8)));
}

#[test]
fn the_advice_is_at_least_half_as_many_cells_again() {
    let stuck = Sketch::around(invented(&[(&["ash", "elm"], 0..1)]));
    assert_refused(stuck.diff(&sketch(&[""; 0], LEN)), ErrorKind::NeedMoreCells, "try 60 cells");
}

/// One count of 2^30 suggests some 2^55 differences.
#[test]
fn a_wild_estimate_reserves_nothing() {
    let mut cells = invented(&[(&[&spread_item()], 1..LEN)]);
    (0..30).for_each(|_| cells.merge(&cells.clone(), Sign::Plus));
    cells.merge(&invented(&[(&["ash", "elm"], 0..1)]), Sign::Plus);
    let mut peeler = Peeler::new(cells.scheme(), &Limits::default());
    peeler.push(cells).unwrap();
    assert!(peeler.estimate() > usize::MAX >> 16);
}

#[test]
fn an_item_is_found_that_is_only_in_the_cells_that_wait() {
    let mut sketches = (0u32..).map(|number| sketch(&[number.to_le_bytes()], 256));
    let early = sketches.find(|sketch| (16..256).all(|cell| sketch.cells.is_empty(cell))).unwrap();
    assert_eq!(early.diff(&sketch(&[""; 0], 256)).unwrap().len(), 1);
}
