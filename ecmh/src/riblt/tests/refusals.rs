//! Damaged files, mixed namespaces, multisets and invented cells.

use std::{format, string::ToString};

use super::*;
use crate::{
    Decoder, Digest, Encoder, Error, ErrorKind, Limits, Side, SketchHeader,
    riblt::{Cells, Sign},
};

#[track_caller]
pub(super) fn assert_refused<T: core::fmt::Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

fn body(file: &[u8]) -> Vec<u8> {
    file[17..file.len() - 32].to_vec()
}

/// The file of an empty sketch, with other bytes for its run.
fn with_run(settings: &Settings, run: &[u8]) -> Vec<u8> {
    let body = body(&bytes(&sketch_with(&namespace(), settings, &[""; 0], 1)));
    oracle::seal(1, &[body.strip_suffix(&[1, 0, 0, 0]).unwrap(), run].concat())
}

#[test]
fn damage_is_told_from_shortness() {
    let (file, limits) = (bytes(&sketch(&["ash", "elm", "oak"], 10)), Limits::default());
    for len in 0..file.len() {
        assert_refused(read(&file[..len], &limits), ErrorKind::Corrupt, "cut short");
    }
    for bit in 0..8 * file.len() {
        let mut flipped = file.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        let (kind, words) = match bit / 8 {
            0..8 => (ErrorKind::Corrupt, "not a sketch"),
            8 => (ErrorKind::Corrupt, "damaged"),
            9..17 => (ErrorKind::Corrupt, "bytes"),
            _ => (ErrorKind::Corrupt, "damaged"),
        };
        assert_refused(read(&flipped, &limits), kind, words);
    }
    assert_refused(read(&[&file[..], b"\n"].concat(), &limits), ErrorKind::Corrupt, "should end");

    let mut later = file[..file.len() - 32].to_vec();
    later[8] = 3;
    later.extend(<sha2::Sha256 as sha2::Digest>::digest(&later));
    assert_refused(read(&later, &limits), ErrorKind::Unsupported, "version 3");
}

#[test]
fn resealed_damage_gives_an_error_or_the_right_answer() {
    let mut rng = TestRng::seed_from_u64(1);
    let items = mixed(&mut rng, 30);
    let (mine, theirs) = (sketch(&items[..25], 40), sketch(&items[5..], 40));
    let (truth, body) = (mine.diff(&theirs).unwrap(), body(&bytes(&theirs)));
    for round in 0..3 * body.len() {
        let (mut body, at) = (body.clone(), round / 3);
        match round % 3 {
            0 => body[at] ^= 1 << rng.random_range(0..8),
            1 => body[at] = rng.random(),
            _ => body.truncate(at),
        }
        if let Ok(difference) = read(&oracle::seal(1, &body), &Limits::default()).and_then(|theirs| mine.diff(&theirs))
        {
            assert_eq!(difference, truth);
        }
    }
}

#[test]
fn claimed_sizes_allocate_nothing() {
    let (settings, limits) = (Settings::default(), Limits::default());
    let huge = with_run(&settings, &[0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x10, 0, 0, 0]);
    assert_eq!(SketchHeader::parse(&huge).unwrap().cells(), 1 << 60);
    assert_refused(read(&huge, &limits), ErrorKind::Limit, "limit of 16777216 cells");
    assert_refused(read(&with_run(&settings, &[0x80, 0x80, 0x40, 0, 0, 0]), &limits), ErrorKind::Corrupt, "too short");
    assert_refused(read(&with_run(&settings, &[0, 0, 0]), &limits), ErrorKind::Corrupt, "no cells");

    // One wide cell and a million empty ones would take 4 GiB. So would a narrow cell whose label says that it is wide.
    let wide = Settings { inline: 4096, ..settings };
    let read = |file: &[u8]| Sketch::from_bytes_in(&namespace(), &wide, file, &limits);
    let file = bytes(&sketch_with(&namespace(), &wide, &[[1; 4096]], 1));
    let cell = &file[file.len() - 32 - 4113..file.len() - 32];
    let run = [&[0x80, 0x80, 0x40, 2, 0x80, 0x20], cell, &vec![0; (1 << 20) - 1]].concat();
    assert_refused(read(&with_run(&wide, &run)), ErrorKind::Limit, "4096 bytes");
    let zeros = bytes(&sketch_with(&namespace(), &wide, &[[0; 4096]], 1));
    let point = &zeros[zeros.len() - 48..zeros.len() - 32];
    let run = [&[0x80, 0x80, 0x40, 2, 0, 2, 0x00, 0x10, 0], point, &vec![0; (1 << 20) - 1]].concat();
    let (narrow, empty) = (read(&with_run(&wide, &run)).unwrap(), sketch_with(&namespace(), &wide, &[""; 0], 1 << 20));
    assert_refused(narrow.diff(&empty), ErrorKind::Limit, "4096 bytes");
}

/// The test group's points have 8 bytes, so a narrow cell costs 152 bytes, and an item found 248.
#[test]
fn decoding_keeps_to_the_limits_that_a_sketch_was_read_under() {
    let items = ids(&mut TestRng::seed_from_u64(5), 10);
    let (file, empty) = (bytes(&sketch(&items, 100)), sketch(&[""; 0], 100));
    let within = |memory| read(&file, &Limits { memory, ..Limits::default() });
    assert_refused(within(15_199), ErrorKind::Limit, "at least 15200 bytes");
    assert_eq!(empty.diff(&within(17_680).unwrap()).unwrap().len(), 10);

    let (tight, mut merged) = (within(17_679).unwrap(), empty.clone());
    merged.merge(&tight).unwrap();
    for (left, right) in [(&tight, &empty), (&empty, &tight), (&merged, &empty)] {
        assert_refused(left.diff(right), ErrorKind::Limit, "at least 17680 bytes");
    }
    assert_refused(tight.diff(&sketch(&[[1; 33]], 100)), ErrorKind::Limit, "100 cells of 64 bytes");
}

#[test]
fn the_default_limits_fit_the_address_space() {
    let limits = Limits::default();
    assert!(limits.memory <= isize::MAX as usize / 3 && limits.bytes <= limits.memory as u64);
}

#[test]
fn mismatches_show_both_values() {
    let (backend, plain, mine) = (Backend::cached(), Settings::default(), sketch(&["ash"], 5));
    let others = [
        (Namespace::around("other", BEACON, backend, Sum::<false>), plain.clone(), "sum against other".into()),
        (
            Namespace::around("sum", Beacon::new([0; 32]), backend, Sum::<false>),
            plain.clone(),
            format!("{BEACON} against 00"),
        ),
        (namespace(), Settings { inline: 9, ..plain.clone() }, "128 against 9".into()),
        (namespace(), Settings { schedule_key: Some([1; 32]), ..plain.clone() }, "none against one".into()),
    ];
    for (other, settings, words) in others {
        let theirs = sketch_with(&other, &settings, &["ash"], 5);
        assert_refused(mine.diff(&theirs), ErrorKind::Mismatch, &words);
        assert_refused(mine.clone().merge(&theirs), ErrorKind::Mismatch, &words);
        assert_refused(read(&bytes(&theirs), &Limits::default()), ErrorKind::Mismatch, &words);
        let block = Encoder::new(&other, &settings, ["ash"]).unwrap().next_block(5).unwrap();
        let mut decoder = Decoder::new(Encoder::new(&namespace(), &plain, ["ash"]).unwrap(), &Limits::default());
        assert_refused(decoder.push(&block), ErrorKind::Mismatch, &words);
        assert_eq!(Digest::new(&namespace()).merge(&Digest::new(&other)).is_ok(), other == namespace());
    }
    assert_refused(Sketch::from_bytes(&bytes(&mine), &Limits::default()), ErrorKind::Unsupported, "sum");
}

#[test]
fn items_that_the_command_rewrote_are_not_compared_with_plain_ones() {
    let (plain, mut hinted) = (sketch(&["a"], 8), sketch(&["a"], 8));
    for hint in ["csv", "jsonl\nkey,id", "lines multiset", "raw 8 multiset"] {
        hinted.set_hint(hint.as_bytes()).unwrap();
        for result in [plain.diff(&hinted), hinted.diff(&plain), hinted.diff_items(["a"])] {
            assert_refused(result, ErrorKind::Mismatch, "rewrote");
        }
        assert!(hinted.diff(&hinted).unwrap().is_empty());
    }
    for hint in ["lines", "csv of mine", "my multiset"] {
        hinted.set_hint(hint.as_bytes()).unwrap();
        assert!(plain.diff(&hinted).unwrap().is_empty() && hinted.diff_items(["a"]).unwrap().is_empty());
    }
}

#[test]
fn arguments_out_of_range_are_refused() {
    assert_refused(Sketch::new(&namespace(), 0), ErrorKind::InvalidInput, "not 0");
    assert_refused(Sketch::new(&namespace(), usize::MAX), ErrorKind::InvalidInput, "cells");
    let settings = Settings { inline: 4097, ..Settings::default() };
    assert_refused(Sketch::with_settings(&namespace(), &settings, 1), ErrorKind::InvalidInput, "4096");
    assert_refused(sketch(&[""], 1).set_hint(&[0; 65]), ErrorKind::InvalidInput, "64");
    assert_refused(Digest::from_bytes(&namespace(), &[0xff; 16]), ErrorKind::Corrupt, "no digest");
}

#[test]
fn items_counted_twice_are_named() {
    let items = ids(&mut TestRng::seed_from_u64(2), 100);
    let overlapping = [&items[..60], &items[50..]].concat();
    let audit = |left: &[Vec<u8>], right: &[Vec<u8>], unique| {
        let mut difference = sketch(left, 100).diff(&sketch(right, 100))?;
        let mut audit = difference.audit(Side::Left, unique);
        left.iter().for_each(|item| audit.see(item));
        audit.finish()
    };
    assert_refused(audit(&items, &overlapping, false), ErrorKind::Corrupt, "overlapping shards");
    assert_refused(audit(&overlapping, &items, true), ErrorKind::InvalidInput, "assumed unique");
    let without = [&items[..50], &items[60..]].concat();
    assert_refused(audit(&without, &overlapping, false), ErrorKind::Corrupt, "more than once");
    let thrice = [&overlapping[..], &items[50..52]].concat();
    assert_refused(audit(&without, &thrice, false), ErrorKind::Corrupt, "more than once");

    let (one, long) = ([b"ash".to_vec()], [vec![b'x'; 150]]);
    let copies = |item: &[Vec<u8>], copies| vec![item[0].clone(); copies];
    assert_refused(audit(&one, &copies(&one, 2), false), ErrorKind::Corrupt, "the item \"ash\"");
    assert_refused(audit(&copies(&one, 2), &one, true), ErrorKind::InvalidInput, "the item \"ash\" twice");
    assert_refused(audit(&[], &copies(&items, 3), false), ErrorKind::Corrupt, &const_hex::encode(&items[0]));
    assert_refused(audit(&long, &copies(&long, 2), false), ErrorKind::Corrupt, &"x".repeat(150));

    let mut negative = sketch(&items, 100);
    negative.remove("absent");
    let mut difference = sketch(&items, 100).diff(&negative).unwrap();
    assert_refused(difference.audit(Side::Left, false).finish(), ErrorKind::Corrupt, "that it lacks");
}

/// An item left out of some of its cells comes out once with each sign, for ever if nothing stops it.
#[test]
fn crafted_cells_cannot_make_the_decoder_loop() {
    let mut rng = TestRng::seed_from_u64(3);
    let mut corrupt = 0;
    for _ in 0..300 {
        let items = ids(&mut rng, 6);
        let mut cells = sketch(&items[1..], 40).cells;
        let stray = sketch(&items[..1], 40).cells;
        let cut = rng.random_range(1..8);
        let part = stray.slice(if rng.random() { 0..cut } else { cut..40 });
        if (cut..40).all(|cell| stray.is_empty(cell)) {
            continue;
        }
        cells.merge(&part, Sign::Plus);
        corrupt +=
            usize::from(Sketch::around(cells).diff(&sketch(&[""; 0], 40)).unwrap_err().kind() == ErrorKind::Corrupt);
    }
    assert!(corrupt > 250, "{corrupt}");

    // A pure cell, moved to where its item does not go.
    let honest = sketch(&["ash"], 40).cells;
    let place = (1..40).find(|&cell| honest.is_empty(cell)).unwrap();
    let first = honest.slice(0..1);
    let (rows, points) = first.columns();
    let mut moved = Cells::new(honest.scheme(), 0..place);
    moved.append(&Cells::from_columns(honest.scheme(), place, rows.clone(), points.clone()));
    assert_refused(Sketch::around(moved).diff(&sketch(&[""; 0], 40)), ErrorKind::Corrupt, "does not belong");
}

#[test]
fn a_stream_tells_need_more_limit_and_corrupt_apart() {
    let (items, settings) = (ids(&mut TestRng::seed_from_u64(4), 500), Settings::default());
    let mut remote = Encoder::new(&namespace(), &settings, &items).unwrap();
    let local = Encoder::new(&namespace(), &settings, [""; 0]).unwrap();
    let mut decoder = Decoder::new(local, &Limits { cells: 250, ..Limits::default() });
    let blocks = [100; 3].map(|cells| remote.next_block(cells).unwrap());
    assert_refused(decoder.difference(), ErrorKind::NeedMoreCells, "cells");
    assert_refused(decoder.push(&blocks[1]), ErrorKind::Corrupt, "in order");
    assert_refused(decoder.push(&blocks[0][..900]), ErrorKind::Corrupt, "ends early");
    let newer = [&blocks[0][..8], &[3], &blocks[0][9..]].concat();
    assert_refused(decoder.push(&newer), ErrorKind::Unsupported, "the stream has version 3");
    decoder.push(&blocks[0]).unwrap();
    assert_refused(decoder.push(&blocks[0]), ErrorKind::Corrupt, "in order");
    decoder.push(&blocks[1]).unwrap();
    assert!((400..620).contains(&decoder.estimate()));
    assert_refused(decoder.difference(), ErrorKind::NeedMoreCells, "200 cells are too few");
    assert_refused(decoder.push(&blocks[2]), ErrorKind::Limit, "250");
    assert_refused(remote.next_block(0), ErrorKind::InvalidInput, "not 0");
}
