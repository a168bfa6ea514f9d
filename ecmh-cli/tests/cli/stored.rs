//! What releases have stored, from `ecmh/tests/data/`. The hints and items are spelled out from `docs/formats.md`.

use std::{collections::BTreeSet, fs};

use ecmh::{Entry, Family, Limits, Sketch};
use sha2::{Digest, Sha256};

use crate::Place;

fn frozen(name: &str) -> Vec<u8> {
    fs::read(format!("{}/../ecmh/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

/// The digest on the line that has this label.
fn frozen_digest(name: &str, label: &str) -> String {
    let text = String::from_utf8(frozen(name)).unwrap();
    text.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(' ')).expect(label).to_owned() + "\n"
}

#[test]
fn every_familys_sketches_certificate_and_digest_open() {
    let place = Place::new();
    let listed: serde_json::Value = serde_json::from_slice(&frozen("v1/cases.json")).unwrap();
    for family in Family::all().filter(|family| listed["cases"].get(family.name()).is_some()) {
        place.write("cert", frozen(&format!("v1/{family}.cert")));
        assert_eq!(place.run("verify cert --json").json()["family"], family.name());
        let digest = frozen_digest(&format!("v1/{family}.txt"), "digest");
        assert_eq!(place.run(&format!("digest --namespace cert --add {digest}")).text(), digest);
        for version in ["v1", "v2"] {
            place.write("stored", frozen(&format!("{version}/{family}.sketch")));
            assert!(place.run("merge stored --namespace cert -o -").bytes() == place.read("stored"), "{family}");
        }
    }
}

/// The stored sketch has this hint and these items, and it and the stored digest still match the input.
fn assert_opens(place: &Place, name: &str, input: &str, hint: &str, items: &[&[u8]]) {
    place.write("stored", frozen(&format!("command/{name}.sketch")));
    let mut sketch = Sketch::from_bytes(&place.read("stored"), &Limits::default()).unwrap();
    assert_eq!(sketch.hint(), hint.as_bytes(), "{name}");
    sketch.set_hint(b"").unwrap();
    let expected = BTreeSet::from_iter(items).into_iter().map(|item| Entry::Item(item.to_vec()));
    assert_eq!(sketch.diff_items([""; 0]).unwrap().left(), Vec::from_iter(expected), "{name}");

    assert_eq!(place.run(&format!("diff stored {input}")).text(), "");
    let digest = place.run(&format!("digest {input} --namespace stored"));
    assert_eq!(digest.text(), frozen_digest("command/digests.txt", name), "{name}");
}

fn assert_made_again(place: &Place, input: &str) {
    assert!(place.run(&format!("sketch {input} --namespace stored -o -")).bytes() == place.read("stored"), "{input}");
}

#[test]
fn what_the_first_release_read_is_read_the_same() {
    let place = Place::with(&[
        ("lines.csv", "\u{feff}tree,id\r\n\n ash,1\n"),
        ("returns", "a\rb\nelm\n"),
        ("hex", "0xAABB\n 6162 \n"),
        ("raw", "abcdab\0\n"),
        ("nul", "a\nb\0\0ash"),
    ]);
    for (name, input, hint, items) in [
        ("1-lines", "lines.csv", "lines", &[&b"tree,id"[..], b" ash,1"][..]),
        ("1-hex", "hex", "hex", &[b"\xaa\xbb", b"ab"]),
        ("1-raw", "raw", "raw 4", &[b"abcd", b"ab\0\n"]),
        ("1-nul", "nul -z", "nul", &[b"a\nb", b"", b"ash"]),
    ] {
        assert_opens(&place, name, input, hint, items);
        assert_made_again(&place, input);
    }
    // A new sketch would end a line at the CR.
    assert_opens(&place, "1-returns", "returns", "lines", &[b"a\rb", b"elm"]);
}

#[test]
fn tables_and_multisets_keep_their_hints_and_items() {
    let long = "x".repeat(200);
    let place = Place::with(&[
        ("repeats", "ash\nelm\nash\n"),
        ("rows.csv", "ash;\"1,5\"\r\n\"a \"\"b\"\"\r\nc\";2\r\nash;1,5\r\n"),
        ("keyed.csv", &format!("Tree,seen,ID,age\nash,mon,1,40\n{long},tue,2,7\n")),
        ("rows.jsonl", "{\"b\": [1.50, null], \"a\": \"\\u00e9\\u000a\"}\n7\n7\n"),
        ("keyed.jsonl", "{\"tree\": \"ash\", \"age\": 40, \"id\": 1, \"seen\": 2}\n"),
    ]);
    let second = |item: &[u8]| [item, &2u64.to_le_bytes(), b"\xff\x00\xff\x23"].concat();
    let shortened = [b"2", &Sha256::digest(format!("2,7,{long}"))[..], b"\n"].concat();
    for (name, input, hint, items) in [
        ("2-multiset", "repeats", "lines multiset", &[&b"ash"[..], b"elm", &second(b"ash")][..]),
        ("2-csv", "rows.csv", "csv", &[b"ash,\"1,5\"", b"\"a \"\"b\"\"\nc\",2", &second(b"ash,\"1,5\"")]),
        ("2-csv-keyed", "keyed.csv", "csv\nkey,id\nignore,seen\nheader,Tree,ID,age", &[b"1,40,ash", &shortened]),
        ("2-jsonl", "rows.jsonl", "jsonl", &[r#"{"a":"é\n","b":[1.50,null]}"#.as_bytes(), b"7", &second(b"7")]),
        ("2-jsonl-keyed", "keyed.jsonl", "jsonl\nkey,id\ncolumns,age,tree", &[br#"{"id":1,"age":40,"tree":"ash"}"#]),
    ] {
        assert_opens(&place, name, input, hint, items);
        assert_made_again(&place, input);
    }
}

#[cfg(unix)]
#[test]
fn a_directory_keeps_its_hint_and_items() {
    let place = Place::with(&[("tree/sub/file", "ash"), ("tree/left-out.o", "")]);
    fs::create_dir(place.path("tree/empty")).unwrap();
    std::os::unix::fs::symlink("sub/file", place.path("tree/link")).unwrap();
    std::os::unix::net::UnixListener::bind(place.path("tree/socket")).unwrap();
    let file = [b"sub/file\0f", &Sha256::digest("ash")[..]].concat();
    let items = [&file[..], b"empty\0d", b"link\0lsub/file", b"socket\0s"];
    assert_opens(&place, "2-directory", "tree", "directory\nexclude,*.o", &items);
    assert_made_again(&place, "tree");
}
