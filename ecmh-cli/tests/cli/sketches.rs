//! `sketch`, `diff`, `merge` and `inspect`.

use std::{
    io::{self, Cursor, Read},
    process::Stdio,
};

use sha2::{Digest, Sha256};

use crate::{BEACON, Place, expected, ids};

#[test]
fn every_pairing_of_files_and_sketches_gives_the_difference() {
    let (a, b) = (ids(0..3000), ids(40..3025));
    let place = Place::with(&[("a", &a), ("b", &b)]);
    place.run("sketch a --diffs 65 --beacon BEACON -o a.sketch").bytes();
    place.run("sketch b --cells 1000 --namespace a.sketch -o b.sketch").bytes();
    for line in ["diff a b", "diff a.sketch b", "diff a b.sketch", "diff a.sketch b.sketch"] {
        assert_eq!(place.run(line).text(), expected(&a, &b));
    }
    assert_eq!(place.feed("diff - b", place.read("a.sketch")).text(), expected(&a, &b));
    let ran = place.run("diff a.sketch b --exit-code");
    assert!(ran.status == Some(1) && ran.stdout == expected(&a, &b).as_bytes());
    assert_eq!(place.run("diff a.sketch a --exit-code").text(), "");
}

#[test]
fn trees_are_the_default_and_a_stored_sketch_brings_its_layout() {
    let (a, b) = (ids(0..300), ids(10..310));
    let place = Place::with(&[("a", &a), ("b", &b)]);
    for (flag, layout, version, cells) in [("", "trees", 2, 1344), ("--layout walk", "walk", 1, 1474)] {
        place.run(&format!("sketch a --diffs 1000 --beacon BEACON {flag} -o {layout}")).bytes();
        let header = place.run(&format!("inspect {layout} --json")).json();
        assert!(header["layout"] == layout && header["cells"] == cells && place.read(layout)[8] == version);
        place.run(&format!("sketch b --namespace {layout} -o other")).bytes();
        for line in ["diff LAYOUT b", "diff LAYOUT other", "sync a --exec ecmh serve --stdio b --namespace LAYOUT"] {
            assert_eq!(place.run(&line.replace("LAYOUT", layout)).text(), expected(&a, &b));
        }
    }
    for line in [
        "diff walk trees",
        "diff walk b --layout trees",
        "merge trees walk -o out",
        "sketch b --namespace trees --layout walk -o out",
    ] {
        place.run(line).fails(4, &["walk", "trees", "--layout", "--namespace"]);
    }
}

#[test]
fn empty_sets_are_sets() {
    let place = Place::with(&[("empty", ""), ("a", "x\n")]);
    place.run("sketch empty --cells 1 -o empty.sketch").bytes();
    assert_eq!(place.run("diff empty.sketch empty").text(), "");
    assert_eq!(place.run("diff empty.sketch a").text(), "> x\n");
    assert_eq!(place.run("diff - a --allow-empty").text(), "> x\n");
}

#[test]
fn too_few_cells_exit_with_3_and_the_suggestion_is_enough() {
    let (a, b) = (ids(0..2000), ids(200..2200));
    let place = Place::with(&[("a", &a), ("b", &b)]);
    place.run("sketch a --cells 100 --beacon BEACON -o a.sketch").bytes();
    let ran = place.run("diff a.sketch b");
    ran.fails(3, &["too few"]);
    let cells = ran.stderr.split("try ").nth(1).unwrap().split(' ').next().unwrap();
    place.run(&format!("sketch a --cells {cells} --beacon BEACON -o a.sketch")).bytes();
    assert_eq!(place.run("diff a.sketch b").text(), expected(&a, &b));
}

#[test]
fn a_sketch_of_ids_takes_51_bytes_a_cell() {
    let place = Place::with(&[("a", &ids(0..20_000))]);
    for cells in [1, 2000] {
        assert!(place.run(&format!("sketch a --format hex --cells {cells} -o -")).bytes().len() <= 256 + 51 * cells);
    }
}

#[test]
fn a_damaged_sketch_is_never_read_as_a_set() {
    let place = Place::with(&[("a", "x\ny\n")]);
    let whole = place.run("sketch a --cells 2 -o -").bytes().to_vec();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x40;
        place.feed("diff - a", flipped).fails(5, &["standard input"]);
        place.write(if at == 0 { "cut.sketch" } else { "cut" }, &whole[..at]);
        place.run(if at == 0 { "diff cut.sketch a" } else { "diff cut a" }).fails(5, &["cut short"]);
    }
    place.write("error.sketch", "404 Not Found\n");
    place.run("diff a error.sketch").fails(5, &["error.sketch"]);
    place.feed("sketch - --cells 5 -o out", whole).fails(2, &["is a sketch"]);
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let place = Place::with(&[("a", "x\n")]);
    for (writer, reader) in [("sketch a --cells 2 -o -", "diff - a"), ("namespace -o -", "verify -")] {
        // The version follows the magic, and the file ends in its SHA-256.
        let mut bytes = place.run(writer).bytes().to_vec();
        bytes[8] = 3;
        bytes.truncate(bytes.len() - 32);
        bytes.extend(Sha256::digest(&bytes));
        [reader, "inspect -"]
            .iter()
            .for_each(|line| place.feed(line, &*bytes).fails(4, &["version 3", "up to version"]));
    }
}

#[test]
fn limits_on_cells_name_their_flag() {
    let place = Place::with(&[("a", &ids(0..500)), ("b", "")]);
    place.run(&format!("sketch a --cells {} -o s", usize::MAX / 16)).fails(6, &["--max-cells"]);
    place.run(&format!("sketch a --diffs {} -o s", usize::MAX)).fails(6, &["--max-cells"]);
    place.run("sketch a --cells 100 -o s").bytes();
    place.run("diff s a --max-cells 99").fails(6, &["--max-cells"]);
    place.run("diff s a --max-memory 999").fails(6, &["--max-memory"]);
    place.run("diff a b --max-cells 99").fails(6, &["--max-cells"]);

    // Empty cells take a byte each in the file, and far more in memory.
    place.run("sketch b --cells 10000 -o empty").bytes();
    for line in ["diff empty b", "diff empty empty", "merge empty -o t"] {
        place.run(&format!("{line} --max-memory 1000000")).fails(6, &["--max-memory"]);
    }
    place.run("sync b --max-memory 20000 --exec ecmh serve --stdio a").fails(6, &["--max-memory"]);
    place.run("sketch a --cells 40000 --format hex -o long").bytes();
    let mut claim = place.read("long");
    claim[9..17].copy_from_slice(&(1u64 << 40).to_le_bytes());
    place.feed("diff - a --max-memory 1", [claim, vec![0; 2 << 20]].concat()).fails(6, &["has over", "--max-memory"]);
}

#[test]
fn padding_after_a_sketch_is_refused_without_being_read() {
    let place = Place::with(&[("a", "x\n")]);
    place.run("sketch a --cells 5 -o s").bytes();
    for line in ["diff - a", "merge - -o out", "inspect -", "digest a --namespace -"] {
        let mut child = place.command(line).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let padded = &mut Cursor::new(place.read("s")).chain(io::repeat(0).take(16 << 20));
        assert!(io::copy(padded, &mut child.stdin.take().unwrap()).is_err(), "{line} read it all");
        let output = child.wait_with_output().unwrap();
        assert!(output.status.code() == Some(5) && String::from_utf8(output.stderr).unwrap().contains("should end"));
    }
}

#[test]
fn merged_shards_are_the_sketch_of_their_union() {
    let place = Place::with(&[("all", &ids(0..900)), ("0", &ids(0..300)), ("1", &ids(300..900)), ("2", "")]);
    for (name, cells) in [("all", 50), ("0", 80), ("1", 50), ("2", 60)] {
        place.run(&format!("sketch {name} --format hex --cells {cells} --beacon BEACON -o {name}.sketch")).bytes();
    }
    assert!(place.run("merge 0.sketch 1.sketch 2.sketch --cells 50 -o -").bytes() == place.read("all.sketch"));
    assert!(
        place.run("merge 0.sketch 2.sketch 1.sketch --namespace all.sketch -o -").bytes() == place.read("all.sketch")
    );
    place.run("merge 0.sketch 1.sketch -o out").fails(4, &["1.sketch", "50 cells", "80", "--cells 50"]);
    place.run("merge 1.sketch 0.sketch -o out").fails(4, &["0.sketch", "--cells 50"]);
    place.run("merge 0.sketch 1.sketch --cells 70 -o out").fails(4, &["1.sketch", "--cells 50"]);
    assert!(place.run("sketch all --namespace 1.sketch -o -").bytes() == place.read("all.sketch"));
    place.run("merge 0.sketch 1.sketch 0.sketch --cells 50 -o out").fails(2, &["overlap", "300"]);
    place.run("merge 0.sketch all -o out").fails(5, &["not a sketch"]);
    place.run("sketch 1 --cells 50 -o alien.sketch").bytes();
    place.run("merge 0.sketch alien.sketch -o out").fails(4, &[BEACON, "alien.sketch", "--namespace"]);
    assert!(!place.path("out").exists());
}

#[test]
fn an_item_counted_twice_is_named_and_not_printed() {
    let place = Place::with(&[("all", &ids(0..900)), ("0", &ids(0..502)), ("1", &ids(500..900))]);
    place.write("less", ids((0..500).chain(502..900)));
    place.write("twice", ids((0..900).chain([500])));
    for name in ["0", "1", "twice"] {
        place.run(&format!("sketch {name} --assume-unique --cells 50 --beacon BEACON -o {name}.sketch")).bytes();
    }
    place.run("merge 0.sketch 1.sketch -o union.sketch").bytes();
    for line in ["diff union.sketch all", "diff less union.sketch", "diff twice.sketch all", "diff twice.sketch less"] {
        place.run(line).fails(5, &["overlapping shards", "assumed unique"]);
    }
    place.run("diff twice.sketch all").fails(5, &["twice", ids([500]).trim()]);
    for other in ["all", "less"] {
        place.run(&format!("sketch {other} --cells 50 -o clean.sketch")).bytes();
        place.run("diff clean.sketch twice --assume-unique").fails(2, &["--assume-unique is false", ids([500]).trim()]);
    }
    let ran = place.run("diff all twice --assume-unique");
    assert!(ran.text().is_empty() && ran.stderr.contains("--assume-unique is false"));
}

#[test]
fn inspect_shows_the_header() {
    let place = Place::with(&[("a", "abcdef")]);
    place.run("sketch a --width 2 --inline 7 --cells 12 --beacon BEACON --domain \x1b[0m -o s").bytes();
    let (json, ran) = (place.run("inspect s --json").json(), place.run("inspect s"));
    assert!(json["items"] == 3 && json["cells"] == 12 && json["inline"] == 7 && json["domain"] == "\x1b[0m");
    assert!(ran.text().contains(BEACON) && ran.text().contains("format: raw 2") && !ran.text().contains('\x1b'));
}

#[test]
fn an_output_is_replaced_whole_or_not_at_all() {
    let place = Place::with(&[("a", "ab\n"), ("bad", "ab\nxy\n"), ("out", "old")]);
    place.run("sketch bad --format hex --cells 5 -o out").fails(2, &["line 2"]);
    place.run("sketch a --cells 5 -o ./a").fails(2, &["also an input"]);
    place.run("sketch a --cells 5 -o nowhere/out").fails(6, &["nowhere/out"]);
    for directory in [".", "nowhere/"] {
        place.run(&format!("sketch a --cells 5 -o {directory}")).fails(2, &["directory"]);
    }
    let appending = std::fs::OpenOptions::new().append(true).open(place.path("a")).unwrap();
    assert_eq!(place.command("sketch a --cells 5 -o -").stdout(appending).output().unwrap().status.code(), Some(2));
    assert!(place.read("out") == b"old" && place.read("a") == b"ab\n");

    // A second name for the old file shows that it was never written to.
    std::fs::hard_link(place.path("out"), place.path("link")).unwrap();
    place.run("sketch a --cells 5 -o out").bytes();
    assert!(place.read("link") == b"old" && place.run("diff out a").text().is_empty());
    assert_eq!(std::fs::read_dir(place.path("")).unwrap().count(), 4);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_exits_with_6() {
    let place = Place::with(&[("a", "x\n"), ("b", "")]);
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    assert_eq!(place.command("diff a b").stdout(full).output().unwrap().status.code(), Some(6));
}

#[test]
fn a_sketch_cannot_make_its_reader_pass_the_memory_limit() {
    let place = Place::with(&[("empty", ""), ("long", &"x".repeat(4000))]);
    place.run("sketch empty --cells 1000 --inline 4096 -o wide.sketch").bytes();
    place.run("diff wide.sketch long --max-memory 2000000").fails(6, &["--max-memory"]);
    assert_eq!(place.run("diff wide.sketch long").text().len(), 4003);
}

#[test]
fn shards_of_ids_and_of_text_are_not_merged() {
    let place = Place::with(&[("a", "aa\n"), ("b", "bb\n")]);
    place.run("sketch a --format hex --cells 9 --beacon BEACON -o a.sketch").bytes();
    place.run("sketch b --cells 9 --beacon BEACON -o b.sketch").bytes();
    place.run("merge a.sketch b.sketch -o c.sketch").fails(4, &["hex", "lines"]);
}
