//! Inputs that are not what they seem: compressed, binary, re-encoded or empty.

use std::{fs::File, process::Stdio};

use crate::{Place, ids, utf16};

/// `ash⏎elm⏎` and `oak⏎`, as written by GNU gzip and by the reference zstd.
const GZIP: [&str; 2] =
    ["1f8b08000000000002034b2ccee04acdc9e50200ede9477708000000", "1f8b0800000000000203cb4fcce602002cc2c86d04000000"];
const ZSTD: [&str; 2] = ["28b52ffd04584100006173680a656c6d0a7489c1ef", "28b52ffd04582100006f616b0a3a246c4e"];
const SKIPPABLE: &str = "502a4d1802000000abcd";

fn unhex(parts: &[&str]) -> Vec<u8> {
    const_hex::decode(parts.concat()).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    std::io::copy(&mut flate2::read::GzEncoder::new(bytes, flate2::Compression::fast()), &mut packed).unwrap();
    packed
}

#[test]
fn a_compressed_file_or_pipe_is_its_content() {
    let place = Place::with(&[("plain", "ash\nelm\noak\n"), ("less", "elm\n")]);
    place.run("sketch less --cells 40 -o less.sketch").bytes();
    let digest = place.run("digest plain --beacon BEACON");
    let padded = [unhex(&GZIP), vec![0; 70_000]].concat();
    place.feed("diff - less", [&padded[..], &unhex(&GZIP)].concat()).fails(2, &["gzip", "padding"]);
    for packed in [unhex(&GZIP), padded, unhex(&ZSTD), unhex(&[SKIPPABLE, ZSTD[0], SKIPPABLE, ZSTD[1], SKIPPABLE])] {
        place.write("packed", &packed);
        for line in ["diff packed less", "diff packed less.sketch", "diff - less.sketch"] {
            assert_eq!(place.feed(line, &*packed).text(), "< ash\n< oak\n");
        }
        assert_eq!(place.run("sync less --exec ecmh serve --stdio packed").text(), "> ash\n> oak\n");
        assert_eq!(place.feed("digest - --beacon BEACON", packed).text(), digest.text());
    }
    place.write("less.sketch.gz", gzip(&place.read("less.sketch")));
    assert_eq!(place.run("diff less.sketch.gz plain").text(), "> ash\n> oak\n");
    place.write("t.csv.gz", gzip(&utf16("\"elm\"\r\n", u16::to_le_bytes)));
    assert_eq!(place.run("diff t.csv.gz less").text(), "");

    let many = ids(0..20_000);
    place.write("many", &many);
    let packed = ruzstd::encoding::compress_to_vec(many.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
    for packed in [packed, gzip(many.as_bytes())] {
        assert_eq!(place.feed("diff - many", packed).text(), "");
    }
}

#[test]
fn a_damaged_compressed_file_is_refused() {
    let place = Place::with(&[("a", "x\n")]);
    for (whole, name) in [(unhex(&GZIP[..1]), "gzip"), (unhex(&ZSTD[..1]), "zstd")] {
        let mut flipped = whole.clone();
        flipped[12] ^= 1;
        let cuts = (4..whole.len()).map(|len| whole[..len].to_vec());
        for damaged in cuts.chain([flipped, [&whole[..], b"and more text\n"].concat()]) {
            place.feed("diff - a", damaged).fails(2, &[name, "cannot be decompressed"]);
        }
    }
    place.write("empty", "");
    place.feed("diff - empty --width 4", unhex(&["1f8b0800"])).fails(2, &["--no-decompress"]);
    assert_eq!(place.feed("diff - empty --width 4 --no-decompress", unhex(&["1f8b0800"])).text(), "< 1f8b0800\n");
}

#[test]
fn binary_input_needs_a_format() {
    let place = Place::with(&[("a", "x\n")]);
    place.run("sketch a --cells 60 -o a.sketch").bytes();
    let raw = unhex(&[&ids(0..100).replace('\n', "")]);
    for (bytes, likely) in [
        (b"./ash\0./elm\0".to_vec(), "add -z"),
        ([ids(0..9000).as_bytes(), b"late\0"].concat(), "add -z"),
        (raw[..64].iter().map(|&byte| byte.max(1)).collect(), "--format raw"),
        (raw, "--format raw"),
        (utf16("ash\r\nelm\r\n", u16::to_le_bytes)[2..].to_vec(), "encoding"),
        (utf16("樫の木\n楡の木\n", u16::to_be_bytes)[2..].to_vec(), "encoding"),
        (b"\xff\xfe\0\0a\0\0\0\n\0\0\0".to_vec(), "encoding"),
        (b"\xfd7zXZ\0\0\x04".to_vec(), "xz -dc"),
    ] {
        place.write("b", &bytes);
        for line in ["diff a b", "diff a.sketch -", "sketch b --cells 5 -o out", "digest b --beacon BEACON"] {
            place.feed(line, &*bytes).fails(2, &["not plain text", likely]);
        }
    }
    assert_eq!(place.feed("diff - a", *b"caf\xe9\t\x1b[0m\x0c\n").bytes(), b"< caf\xe9\t\x1b[0m\x0c\n> x\n");
}

#[test]
fn hex_that_is_read_as_raw_records_is_pointed_out() {
    let place = Place::with(&[("hex", &ids(0..32)), ("empty", "")]);
    for width in [32, 33] {
        assert!(place.run(&format!("digest hex --width {width} --beacon BEACON")).stderr.contains("--format hex"));
    }
    place.run("sketch empty --width 32 --cells 200 -o raw.sketch").bytes();
    place.run("diff raw.sketch hex").fails(2, &["--format hex"]);
}

#[test]
fn a_sketch_that_was_saved_as_text_is_a_damaged_sketch() {
    let place = Place::with(&[("a", "x\n")]);
    for (writer, what) in [("sketch a --cells 5 -o -", "damaged sketch"), ("namespace -o -", "damaged certificate")] {
        let bytes = place.run(writer).bytes().to_vec();
        let (lossy, windows) = (String::from_utf8_lossy(&bytes), encoding_rs::WINDOWS_1252.decode(&bytes).0);
        for saved in [
            utf16(&windows, u16::to_le_bytes),
            utf16(&lossy, u16::to_be_bytes),
            windows.as_bytes().to_vec(),
            utf16(&encoding_rs::SHIFT_JIS.decode(&bytes).0, u16::to_le_bytes),
            format!("\u{feff}{lossy}").into(),
            bytes.iter().copied().filter(u8::is_ascii).collect(),
        ] {
            for line in ["diff - a", "diff a - --format lines", "sketch - --cells 5 -o out", "inspect -"] {
                place.feed(line, &*saved).fails(5, &[what, "re-encoded"]);
            }
        }
    }
    assert_eq!(place.feed("diff - a", "The ECMHskt magic\n").text(), "< The ECMHskt magic\n> x\n");
}

#[test]
fn an_empty_pipe_is_a_failure_and_an_empty_file_a_set() {
    let place = Place::with(&[("a", "x\n"), ("empty", "")]);
    place.run("sketch a --cells 9 -o a.sketch").bytes();
    for line in [
        "diff - a",
        "diff a.sketch -",
        "sketch - --cells 5 -o out",
        "digest - --beacon BEACON",
        "sync - --exec ecmh serve --stdio a",
        "serve - --public --listen 127.0.0.1:0",
    ] {
        for nothing in [Vec::new(), b"\r\n".into(), gzip(b"")] {
            place.feed(line, nothing).fails(2, &["standard input is empty", "--allow-empty"]);
        }
    }
    assert!(!place.path("out").exists());
    assert_eq!(place.run("sync - --allow-empty --exec ecmh serve --stdio a").text(), "> x\n");
    let redirected = |input: Stdio| place.command("diff - a").stdin(input).output().unwrap();
    assert_eq!(redirected(File::open(place.path("empty")).unwrap().into()).stdout, b"> x\n");
    assert_eq!(redirected(Stdio::null()).status.code(), Some(2));
    #[cfg(unix)]
    assert_eq!(place.run("diff /dev/null a").text(), "> x\n");
}

#[test]
#[cfg(target_os = "linux")]
fn an_operand_is_opened_once() {
    use std::io::{Seek, SeekFrom};

    use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify};

    let place = Place::with(&[("a", "x\n"), ("b", "skipped\ny\n"), ("out", "")]);
    place.run("sketch a --cells 40 -o a.sketch").bytes();
    let events = Inotify::init(InitFlags::IN_NONBLOCK).unwrap();
    // Like events in a row are merged, so the others keep the openings apart.
    events.add_watch(&place.path("b"), AddWatchFlags::IN_ALL_EVENTS).unwrap();
    for line in ["diff a.sketch b", "sketch b --cells 5 -o out"] {
        place.run(line).bytes();
        let opened = events.read_events().unwrap().into_iter().filter(|event| event.mask == AddWatchFlags::IN_OPEN);
        assert_eq!(opened.count(), 1, "{line}");
    }

    // A descriptor is read from where it stands, in each pass.
    let mut file = File::open(place.path("b")).unwrap();
    file.seek(SeekFrom::Start(8)).unwrap();
    assert_eq!(place.command("diff a.sketch /dev/stdin").stdin(file).output().unwrap().stdout, b"< x\n> y\n");
    place.run("diff - /dev/fd/0").fails(2, &["only once"]);
}
