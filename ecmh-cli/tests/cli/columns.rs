//! Tables whose columns go by name, and JSON Lines.

use serde_json::json;

use crate::{Place, sha256};

const A: &str = "id,name,city,seen\n1,Ann,Oslo,mon\n2,Bob,\"Paris, FR\",mon\n3,Cy,Rome,mon\n5,Eve,,mon\n";
const B: &str = "Seen;city;ID;name\ntue;Oslo;1;Ann\ntue;Lyon;2;Rob\ntue;Bern;4;\"Di\nDi\"\ntue;;5;Eve\n";
const CHANGE: &str = "~ id=2: name Bob -> Rob, city \"Paris, FR\" -> Lyon\n";

fn tables() -> Place {
    Place::with(&[("a.csv", A), ("b.csv", B)])
}

#[test]
fn rows_are_left_right_or_changed_by_any_route() {
    let place = tables();
    for name in ["a", "b"] {
        place
            .run(&format!("sketch {name}.csv --key id --ignore seen --cells 40 --beacon BEACON -o {name}.sketch"))
            .bytes();
    }
    for line in [
        "diff a.csv b.csv --key id --ignore seen",
        "diff a.csv - --key id --columns city,name",
        "diff a.csv b.sketch",
        "diff a.sketch b.sketch",
        "sync a.csv --exec ecmh serve --stdio b.csv --key id --ignore seen",
        "sync a.csv --exec ecmh serve --stdio b.csv --key id --columns name --columns city",
    ] {
        assert_eq!(place.feed(line, B).text(), format!("< 3,Cy,Rome\n> 4,\"Di\n> Di\",Bern\n{CHANGE}"), "{line}");
    }
    // Columns print in the order of the file at hand.
    assert!(place.feed("diff a.sketch -", B).text().starts_with("< Rome,3,Cy\n"));
    assert_eq!(place.run("inspect a.sketch --json").json()["ignore"], json!(["seen"]));
}

#[test]
fn a_chosen_column_that_the_other_side_ignores_is_refused() {
    let place = tables();
    place.run("sketch b.csv --key id --ignore seen,name --cells 40 --beacon BEACON -o b.sketch").bytes();
    for other in ["diff a.csv b.sketch", "sync a.csv --exec ecmh serve --stdio b.csv --key id --ignore seen,name"] {
        place.run(&other.replace("a.csv", "a.csv --columns name,city")).fails(4, &["\"name\"", "ignores"]);
    }
}

#[test]
fn json_has_left_right_and_changed() {
    let row = |id, name, city| json!({ "key": { "id": id }, "row": { "id": id, "name": name, "city": city } });
    let change = json!({
        "key": { "id": "2" },
        "columns": { "name": { "left": "Bob", "right": "Rob" }, "city": { "left": "Paris, FR", "right": "Lyon" } },
        "left": row("2", "Bob", "Paris, FR"),
        "right": row("2", "Rob", "Lyon"),
    });
    assert_eq!(
        tables().run("diff a.csv b.csv --key id --ignore seen --json").json(),
        json!({ "left": [row("3", "Cy", "Rome")], "right": [row("4", "Di\nDi", "Bern")], "changed": [change] })
    );
}

#[test]
fn without_a_key_columns_go_by_name_and_copies_count() {
    let place = Place::with(&[("a", "x,y\n1,2\n1,2\n3,\n"), ("b", " y , x ,,\n2,1,,\n\n,4\n"), ("bare", "y,x\n")]);
    assert_eq!(place.run("diff a b --header").text(), "< 1,2\n< 3,\n> 4,\n");
    assert_eq!(place.run("diff a bare --columns y --left").text(), "y\n\"\"\n2\n2\n");
    assert_eq!(place.feed("diff - bare --key x", "x,y\n").text(), "");
    assert_eq!(place.run("diff /dev/null b --key x,y").text(), "> ,4\n> 2,1\n");
}

#[test]
fn only_a_row_that_is_blank_in_every_column_is_skipped() {
    let place = Place::with(&[("a", "id,email\n1,\n2,\n , \n3,x\n"), ("b", "id,email\n3,x\n")]);
    place.run("sketch a --ignore id --cells 30 -o a.sketch").bytes();
    for line in ["diff a b --ignore id", "diff a b --columns email", "diff a.sketch b"] {
        assert_eq!(place.run(line).text(), "< \"\"\n< \"\"\n", "{line}");
    }
}

#[test]
fn an_item_is_its_key_and_then_its_other_columns_each_sorted_by_name() {
    let place = Place::with(&[
        ("t.csv", "z;b;skip;y;a\n1;\"x,\";0;2;\"\"\"\"\n"),
        ("t.jsonl", r#"{"z":1, "b":{"é":[1.10, "\u00e9\/\n\u001f"], "a":null}, "skip":0, "y":2, "a":-1E+400}"#),
    ]);
    for (file, item) in [
        ("t.csv", r#"2,1,"""","x,""#),
        ("t.jsonl --format jsonl", r#"{"y":2,"z":1,"a":-1E+400,"b":{"a":null,"é":[1.10,"é/\n\u001f"]}}"#),
    ] {
        let digest = place.run(&format!("digest {file} --key z,y --ignore skip --beacon BEACON"));
        assert_eq!(digest.text(), place.feed("digest - -z --beacon BEACON", item).text());
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let place = Place::with(&[("good", "id,x\n1,2\n")]);
    let many: String = (0..60_000).map(|number| format!("{number},\"a\nb\"\n")).collect();
    for (table, flags, status, parts) in [
        ("\nno,x\n", "--key id", 2, &["line 2", "no column \"id\"", "\"no\", \"x\""][..]),
        ("id,x\n", "--columns y", 2, &["line 1", "no column \"y\""]),
        ("id,x\n", "--ignore y", 2, &["line 1", "no column \"y\""]),
        ("id\n1\n", "--key id", 4, &["line 1", "column \"x\"", "--ignore"]),
        ("id,x,X\n", "--key id", 2, &["line 1", "two columns named \"x\""]),
        ("id,x\n1,2\n\n3\n", "--key id", 2, &["line 4 has 1 field,", "has 2"]),
        ("id,x\n1,2,\n", "--header", 2, &["line 2 has 3 fields"]),
        ("id,x,\n1,2,3\n", "--header", 2, &["line 2", "column 3"]),
        ("id,x\na b,2\na b,2\n", "--key id", 2, &["line 3 repeats the key id=\"a b\" of line 2"]),
        (&format!("id,x\n{many}7,c\n"), "--key id --threads 3", 2, &["line 120002 repeats the key id=7 of line 16"]),
        ("{\"id\":1}\n", "--key id", 2, &["--format jsonl"]),
        ("id,x\n", "--key id --ignore id", 2, &["both"]),
        ("id,x\n", "--ignore id,x", 2, &["nothing is left"]),
        ("id,x\n", "--key id --multiset", 2, &["--multiset"]),
        ("id,x\n", "--key id --format lines", 2, &["--key", "lines"]),
    ] {
        place.write("bad", table);
        for operand in ["-", "bad"] {
            place.feed(&format!("diff {operand} good {flags}"), table).fails(status, parts);
        }
    }
}

#[test]
fn sides_that_were_read_differently_are_not_compared() {
    let place = tables();
    place.write("wide.csv", "id,name,city,extra\n1,Ann,Oslo,x\n");
    for (flags, name) in [("--key id --ignore seen", "keyed"), ("", "plain")] {
        place.run(&format!("sketch a.csv {flags} --cells 40 --beacon BEACON -o {name}.sketch")).bytes();
    }
    place.run("diff keyed.sketch wide.csv").fails(4, &["\"extra\"", "--ignore"]);
    assert_eq!(place.run("diff keyed.sketch wide.csv --ignore extra --right").text(), "");
    place.run("diff keyed.sketch b.csv --key name").fails(4, &["--key", "\"id\"", "\"name\""]);
    place.run("diff plain.sketch b.csv --header").fails(4, &["--header"]);
    place.run("diff plain.sketch plain.sketch --key id").fails(4, &["`ecmh sketch`"]);
    place.run("merge keyed.sketch plain.sketch -o out").fails(4, &["--key"]);
    place.run("sync a.csv --key id --exec ecmh serve --stdio b.csv").fails(4, &["--key", "not given"]);
    place.run("diff a.csv b.jsonl").fails(2, &["cannot read"]);
    place.write("b.jsonl", "{}\n");
    place.run("diff a.csv b.jsonl").fails(4, &["formats differ"]);
}

#[test]
fn a_wide_header_fits_the_trees_and_not_the_walk() {
    let header = Vec::from_iter((0..1000).map(|number| format!("column_{number}"))).join(",");
    let place = Place::with(&[("a.csv", &format!("{header}\n{header}\n"))]);
    place.run("sketch a.csv --key column_7 --cells 9 -o a.sketch").bytes();
    assert_eq!(place.run("diff a.sketch a.csv").text(), "");
    assert_eq!(place.run("sync a.csv --exec ecmh serve --stdio a.csv --key column_7").text(), "");
    place.run("sketch a.csv --key column_7 --cells 9 --layout walk -o w.sketch").fails(2, &["--layout trees"]);
}

#[test]
fn shards_of_a_keyed_table_merge_unless_they_share_a_key() {
    let place = tables();
    place.write("0.csv", "");
    place.write("1.csv", "name,id,city,seen\nZed,9,Graz,x\n");
    place.write("2.csv", "name,id,city,seen\nYan,9,Graz,x\n");
    for name in ["0", "1", "2", "a"] {
        place.run(&format!("sketch {name}.csv --key id --cells 40 --beacon BEACON -o {name}.sketch")).bytes();
    }
    place.run("merge 0.sketch 1.sketch a.sketch -o union.sketch").bytes();
    assert_eq!(place.run("diff union.sketch a.csv").text(), "< 9,Zed,Graz,x\n");
    place.run("merge 1.sketch 2.sketch -o twice.sketch").bytes();
    place.run("diff twice.sketch a.csv").fails(5, &["two rows with the key id=9"]);
}

#[test]
fn a_long_row_keeps_its_key_in_a_sketch() {
    let long = "x".repeat(200);
    let place =
        Place::with(&[("a.csv", &format!("t,id\n{long},1\n{long},2\n")), ("b.csv", &format!("t,id\n{long}y,2\n"))]);
    place.run("sketch a.csv --key id --cells 40 --beacon BEACON -o a.sketch").bytes();
    let [gone, old] = [1, 2].map(|id| sha256(format!("{id},{long}")));
    let hint = "= csv\n= key,id\n= header,t,id\n";
    assert_eq!(
        place.run("diff a.sketch b.csv").text(),
        format!("{hint}<# {gone} id=1\n~ id=2\n~<# {old}\n~> {long}y,2\n")
    );
    let json = place.run("diff a.sketch b.csv --json").json();
    assert_eq!(json["left"], json!([{ "key": { "id": "1" }, "sha256": gone }]));
    assert_eq!((&json["changed"][0]["left"]["sha256"], &json["changed"][0]["columns"]), (&json!(old), &json!(null)));
}

#[test]
fn json_lines_differ_only_in_what_they_say() {
    let place = Place::with(&[
        ("a.jsonl", "{\"id\":1,\"t\":[\"é\",{\"a\":1,\"b\":2}]}\n{\"id\":2,\"n\":9007199254740993,\"at\":1}\n"),
        ("b.ndjson", "\u{feff} { \"t\" : [ \"\\u00e9\", {\"b\":2,\t\"a\":1} ], \"\\u0069d\": 1 }\r\n\r\n"),
    ]);
    place.write("b.ndjson", [&place.read("b.ndjson")[..], br#"{"n":9007199254740992,"id":2,"new":null}"#].concat());
    assert_eq!(
        place.run("diff a.jsonl b.ndjson").text(),
        "< {\"at\":1,\"id\":2,\"n\":9007199254740993}\n> {\"id\":2,\"n\":9007199254740992,\"new\":null}\n"
    );
    let change = "~ id=2: n 9007199254740993 -> 9007199254740992, new absent -> null\n";
    assert_eq!(place.run("diff a.jsonl b.ndjson --key id --ignore at").text(), change);
    assert_eq!(place.run("sync a.jsonl --exec ecmh serve --stdio b.ndjson --key id --ignore at").text(), change);
    assert_eq!(place.run("diff a.jsonl b.ndjson --key id --columns t").text(), "");
    let digits = place.feed("diff - /dev/null --format jsonl --json", "[0.10000000000000000000001]");
    assert_eq!(digits.text(), "{\"left\":[{\"row\":[0.10000000000000000000001]}],\"right\":[]}\n");
}

#[test]
fn a_bad_line_of_json_is_named() {
    let place = Place::with(&[("good.jsonl", "{\"id\":1,\"x\":2}\n")]);
    for (line, flags, part) in [
        (&b"{\"id\":2,}"[..], "", "line 3 is not JSON"),
        (b"{\"id\":2} {}", "", "line 3 is not JSON"),
        (b"{\"id\":\"\xe9\"}", "", "line 3 is not UTF-8"),
        (b"{\"x\":{\"a\":1,\"\\u0061\":2}}", "", "line 3 has an object with two members named \"a\""),
        (&[[b'['; 9000], [b']'; 9000]].concat(), "", "line 3 is over 128 levels"),
        (b"[2]", "--key id", "line 3 is not an object"),
        (b"{\"x\":2}", "--key id", "line 3 has no column \"id\""),
        (b"{\"x\":2,\"id\":1}", "--key id", "line 3 repeats the key id=1 of line 1"),
        (b"{}", "--columns x", "no row has a column \"x\""),
    ] {
        place.feed(&format!("diff - good.jsonl {flags}"), [b"{\"id\":1}\n\n", line].concat()).fails(2, &[part]);
    }
}

#[test]
fn a_received_item_must_be_one_that_its_format_has() {
    let place = Place::with(&[("empty", "")]);
    for (hint, item) in [
        ("csv\nkey,id\nheader,id,x", &b"1"[..]),
        ("csv\nkey,id\nheader,id,x", b"1,\"2"),
        ("csv\nkey,id\nheader,id,x", b"1,2\n3,4"),
        ("csv\nheader", b"1"),
        ("jsonl", b"{}\n> {}"),
        ("jsonl\nkey,id", b"{\"x\":1}"),
        ("directory", b"../secret\0d"),
        ("directory", b"/etc/passwd\0s"),
        ("directory", b"a\0f123"),
    ] {
        place.forge("forged.sketch", hint, &[item]);
        place.forge("none.sketch", hint, &[]);
        for form in ["", "--left", "--json"] {
            place.run(&format!("diff forged.sketch none.sketch {form}")).fails(5, &["a received item"]);
        }
    }
}

/// Large files are first compared by sketches, unless `--stats` is given.
#[test]
fn large_files_give_one_difference_by_sketches_and_by_a_session() {
    let table = |changed: &dyn Fn(usize) -> bool| {
        let row = |id| format!("{id},{}\n", if changed(id) { "y" } else { "x" }.repeat(id % 2 * 2000 + 1));
        String::from_iter(["id,t\n".into()].into_iter().chain((0..2400).map(row)))
    };
    let place = Place::with(&[("a", &table(&|_| false)), ("few", &table(&|id| id < 2)), ("all", &table(&|_| true))]);
    for (operands, lines) in [("a few --key id", 2), ("a few --multiset", 4), ("a all --key id", 2400)] {
        let ran = place.run(&format!("diff {operands}"));
        assert_eq!(ran.text().lines().count(), lines);
        assert!(ran.text() == place.run(&format!("diff {operands} --stats")).text(), "{operands}");
    }
}
