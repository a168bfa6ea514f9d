//! What counts as an item, and how it prints.

use std::process::Stdio;

use serde_json::json;

use crate::{Place, expected, ids, sha256, utf16};

fn sketch_of(place: &Place, content: impl Into<Vec<u8>>, flags: &str) -> Vec<u8> {
    place.feed(&format!("sketch - --cells 10 --beacon BEACON -o - {flags}"), content).bytes().to_vec()
}

#[test]
fn lines_as_people_save_them_are_the_same_set() {
    let place = Place::new();
    let clean = sketch_of(&place, "ash\nçam\n樫 🌳\n", "");
    for saved in [
        "ash\r\nçam\r\n樫 🌳\r\n".into(),
        "ash\rçam\r樫 🌳\r".into(),
        "ash\rçam\n樫 🌳\r\r\n".into(),
        "\u{feff}ash\nçam\n樫 🌳".into(),
        "\n\r\n樫 🌳\nash\n\nçam\nash\r\nçam\r".into(),
        utf16("ash\r\nçam\r\n樫 🌳\r\n", u16::to_le_bytes),
        utf16("ash\nçam\n樫 🌳", u16::to_be_bytes),
    ] {
        assert!(sketch_of(&place, saved.clone(), "") == clean, "{}", saved.escape_ascii());
    }
    for empty in [&b"\n\r\n"[..], b"\xef\xbb\xbf", b"\xff\xfe"] {
        assert!(sketch_of(&place, empty, "--allow-empty") == sketch_of(&place, "", "--allow-empty"));
    }
}

#[test]
fn every_other_byte_counts() {
    let place = Place::with(&[("a", "a\n")]);
    place.write("b", b"\xef\xbb\xbfa\0\n a\na \nA\n\xff\xfe\n\xef\xbb\xbfa\n");
    place.run("sketch b --format lines --cells 60 -o b.sketch").bytes();
    assert_eq!(place.run("diff a b.sketch").bytes(), b"< a\n>  a\n> A\n> a\0\n> a \n> \xef\xbb\xbfa\n> \xff\xfe\n");
}

#[test]
fn hex_and_raw_files_of_the_same_ids_are_the_same_set() {
    let place = Place::with(&[("hex", "00ff10\r\n  0xABcdEF\t\n \n0X00FF10\n0a0d00")]);
    place.write("raw", b"\x0a\x0d\x00\x00\xff\x10\xab\xcd\xef");
    place.write("less", b"\x0a\x0d\x00");
    place.run("sketch hex --format hex --cells 40 -o hex.sketch").bytes();
    place.run("sketch raw --format raw --width 3 --cells 40 --namespace hex.sketch -o raw.sketch").bytes();
    assert_eq!(place.run("diff hex.sketch raw.sketch").text(), "");
    // The header gives the default, and a flag overrides it.
    assert_eq!(place.run("diff raw.sketch less").text(), "< 00ff10\n< abcdef\n");
    assert_eq!(place.run("diff raw.sketch hex --format hex").text(), "");
    assert_eq!(place.feed("diff hex.sketch -", utf16("ABCDEF\r\n0a0d00\r\n", u16::to_le_bytes)).text(), "< 00ff10\n");
}

#[test]
fn a_bad_id_or_record_is_named() {
    let place = Place::new();
    for bad in ["abc", "0x", "0x0xab", "ab cd", "xyz!", "ab,cd"] {
        // Far enough in to lie in a later block.
        let ran = place.feed("digest - --beacon BEACON --format hex", ids(0..9000) + "\n" + bad + "\nab\n");
        ran.fails(2, &["line 9002", bad]);
    }
    place.feed("digest - --beacon BEACON --format raw --width 4", "0123456").fails(2, &["3 of 4"]);
    place.feed("digest - --beacon BEACON --max-item 5", "123456\n").fails(6, &["--max-item"]);
    place.feed("digest - --beacon BEACON --max-item 5", "x".repeat(1 << 20)).fails(6, &["--max-item"]);
}

#[test]
fn nul_separated_items_are_not_cleaned() {
    let place = Place::with(&[("a", "\u{feff}x\0two\nlines\r\0\0same"), ("b", "same\0x\0")]);
    let difference = "< \0< two\nlines\r\0< \u{feff}x\0> x\0";
    assert_eq!(place.run("diff -z a b").text(), difference);
    place.run("sketch -z a --cells 50 -o a.sketch").bytes();
    assert_eq!(place.run("diff -z a.sketch b").text(), difference);
}

#[test]
fn a_received_item_cannot_forge_a_line() {
    let place = Place::with(&[("theirs", "x\n> forged\0"), ("ours", "y\n")]);
    place.run("sketch -z theirs --cells 50 -o theirs.sketch").bytes();
    place.run("diff ours theirs.sketch").fails(4, &["add -z"]);
    place.run("sync ours --exec ecmh serve --stdio -z theirs").fails(4, &["add -z"]);
    place.run("diff ours theirs.sketch --format lines").fails(4, &["terminator", "--json"]);
    place.run("sync ours --format lines --exec ecmh serve --stdio -z theirs").fails(4, &["terminator"]);
    let ran = place.run("diff ours theirs.sketch --format lines --json");
    assert_eq!(ran.json(), json!({ "left": [{ "text": "y" }], "right": [{ "text": "x\n> forged" }] }));
}

#[test]
fn long_items_print_as_text_where_it_is_at_hand() {
    let (theirs, ours) = ("t".repeat(129), "o".repeat(600_000));
    let place = Place::with(&[("a", &format!("{theirs}\nzebra\n")), ("b", &format!("{ours}\nyak\n"))]);
    place.run("sketch a --cells 50 -o a.sketch").bytes();
    let difference = format!("< zebra\n<# {}\n> {ours}\n> yak\n", sha256(&theirs));
    assert!(place.run("diff a.sketch b").text() == difference);
    assert!(place.feed("diff a.sketch -", place.read("b")).text() == difference);
    assert!(place.run("diff a b").text() == format!("< {theirs}\n< zebra\n> {ours}\n> yak\n"));
    assert_eq!(place.run("diff a.sketch b --json").json()["left"][1], json!({ "sha256": sha256(&theirs) }));

    place.run("sketch a --cells 50 --inline 129 -o wide.sketch").bytes();
    assert_eq!(place.feed("diff wide.sketch -", "zebra").text(), format!("< {theirs}\n"));
}

#[test]
fn a_long_item_is_not_its_hash() {
    let long = "ab".repeat(200);
    let hash = sha256([0xab; 200]);
    let place = Place::with(&[("a", &long), ("b", &hash)]);
    place.run("sketch a --format hex --cells 50 -o a.sketch").bytes();
    assert_eq!(place.run("diff a.sketch b").text(), format!("<# {hash}\n> {hash}\n"));
}

#[test]
fn json_has_hex_for_what_is_not_text() {
    let place = Place::with(&[("a", "6162\n"), ("empty", "")]);
    place.write("b", b"\xff\n");
    assert_eq!(
        place.run("diff a b --json").json(),
        json!({ "left": [{ "text": "6162" }], "right": [{ "hex": "ff" }] })
    );
    assert_eq!(
        place.run("diff a empty --json --format hex").json(),
        json!({ "left": [{ "hex": "6162" }], "right": [] })
    );
}

#[test]
fn threads_change_no_byte() {
    let place = Place::with(&[("a", &(ids(0..20_000) + &ids(5000..15_000)))]);
    for command in ["sketch a --cells 500 -o -", "digest a", "sketch a --format raw --width 13 --cells 9 -o -"] {
        let run = |threads| place.run(&format!("{command} --beacon BEACON --threads {threads} --stats"));
        let (one, five) = (run(1), run(5));
        assert!(one.bytes() == five.bytes() && one.stderr == five.stderr);
    }
    let ran = place.run("sketch a --cells 5 -o a.sketch --stats --threads 3");
    assert_eq!(["items", "duplicates", "cells"].map(|name| ran.stat(name)), [20_000, 10_000, 5]);
    assert!(ran.stat("bytes") == place.read("a.sketch").len() as u64 && ran.stderr.contains("backend: "));
    place.write("b", ids(10..20_010));
    assert_eq!(place.run("diff a b --threads 3").text(), expected(&ids(0..10), &ids(20_000..20_010)));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let place = Place::with(&[("a", &ids(0..5000)), ("empty", "")]);
    let mut child = place.command("diff a empty").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn malformed_utf16_is_refused() {
    let place = Place::with(&[("a", "a\n")]);
    // A lone surrogate, and a file that is cut within a unit.
    for bytes in [&b"\xff\xfea\0\n\0\x00\xd8\n\0"[..], b"\xff\xfea\0\n\0b"] {
        place.write("b", bytes);
        place.run("diff a b").fails(2, &["UTF-16"]);
    }
}

#[test]
fn a_line_end_is_one_wherever_a_block_ends() {
    let place = Place::with(&[("lf", &ids(0..9000))]);
    for (shift, end) in (0..3).flat_map(|shift| [(shift, "\r\n"), (shift, "\r")]) {
        // With CRLF, the middle shift puts the CR and the LF of line 3971 in different blocks.
        let text = " ".repeat(58 + shift) + &ids(0..9000).replace('\n', end);
        assert_eq!(place.feed("diff lf - --format hex", &*text).text(), "");
        place.feed("diff lf - --format hex", text + "zz").fails(2, &["line 9001"]);
    }
}

#[test]
fn what_was_stored_of_lines_with_a_cr_inside_keeps_its_meaning() {
    let place = Place::with(&[("same", "a\rb\r\nc\n"), ("more", "a\rb\nc\nd\re\n"), ("nul", "a\rb\0c\0")]);
    let mut stored = ecmh::Sketch::new(&ecmh::Namespace::new(crate::BEACON.parse().unwrap()).unwrap(), 40).unwrap();
    stored.insert_all(["a\rb", "c"]);
    stored.set_hint(b"lines").unwrap();
    place.write("stored", stored.to_bytes().unwrap());
    assert_eq!(place.run("diff stored same").text(), "");
    assert_eq!(place.feed("diff - stored", place.read("more")).text(), "< d\re\n");
    assert_eq!(place.feed("diff - stored", "c\rx\r").text(), "< x\n> a\rb\n");

    let digest = |line: &str, input: &str| place.feed(&format!("digest {line} --beacon BEACON"), input).stdout;
    assert!(digest("same", "") == place.run("digest -z nul --beacon BEACON").bytes());
    assert!(digest("-", "x\ry\r") == place.feed("digest - --beacon BEACON", "x\ny\n").bytes());
}

#[test]
fn a_multiset_counts_each_copy() {
    // The last item ends as a numbered copy of the first does.
    let lookalike = "aa0200000000000000ff00ff23";
    let place = Place::with(&[("a", "aa\nbb\naa\naa\ncc\n"), ("b", &format!("bb\naa\nbb\ncc\n{lookalike}\n"))]);
    let difference = format!("< aa\n< aa\n> {lookalike}\n> bb\n");
    place.run("sketch a --format hex --multiset --cells 60 --beacon BEACON -o a.sketch").bytes();
    place.run("sketch b --namespace a.sketch -o b.sketch").bytes();
    for line in [
        "diff a b --format hex --multiset",
        "diff a.sketch b",
        "diff a.sketch b.sketch",
        "sync a --exec ecmh serve --stdio b --format hex --multiset",
    ] {
        assert_eq!(place.run(line).text(), difference);
    }
    assert_eq!(place.run("inspect a.sketch --json").json()["multiset"], true);

    place.run("sketch b --format hex --cells 60 --beacon BEACON -o set.sketch").bytes();
    for line in ["diff a.sketch set.sketch", "diff a set.sketch --multiset", "merge a.sketch set.sketch -o out"] {
        place.run(line).fails(4, &["--multiset"]);
    }
}

#[test]
fn sets_that_were_read_in_different_ways_are_not_compared() {
    let place = Place::with(&[("a", &ids(0..4))]);
    place.write("raw", const_hex::decode(ids(0..4).replace('\n', "")).unwrap());
    for (name, flags) in
        [("hex", "a --format hex"), ("lines", "a"), ("csv", "a --format csv"), ("raw", "raw --width 32")]
    {
        place.run(&format!("sketch {flags} --cells 60 --beacon BEACON -o {name}.sketch")).bytes();
    }
    for (line, formats) in [
        ("diff hex.sketch lines.sketch", ["as hex", "as lines"]),
        ("diff hex.sketch a --format lines", ["as hex", "as lines"]),
        ("diff a lines.sketch --format hex", ["as hex", "as lines"]),
        ("diff csv.sketch lines.sketch", ["as csv", "as lines"]),
        ("diff raw.sketch raw --width 16", ["as raw 32", "as raw 16"]),
        ("sync a --format hex --exec ecmh serve --stdio a", ["as hex", "as lines"]),
        ("sync a --format lines --exec ecmh serve --stdio a --format hex", ["as hex", "as lines"]),
    ] {
        place.run(line).fails(4, &formats);
    }
    assert_eq!(place.run("diff hex.sketch a --namespace lines.sketch").text(), "");
}
