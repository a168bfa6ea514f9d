//! CSV and TSV.

use serde_json::json;

use crate::{Place, expected, ids, utf16};

const TABLE: &str = "id,name,note\n1,\"Paris, FR\",\n2,\"say \"\"hi\"\"\",a;b\n3,çam,\"two\nlines\"\n";

#[test]
fn tables_with_the_same_lines_can_differ() {
    let place = Place::with(&[("a.csv", "1,\"a\nx\"\n2,\"b\ny\"\n"), ("b.csv", "1,\"a\ny\"\n2,\"b\nx\"\n")]);
    let difference = "< 1,\"a\n< x\"\n< 2,\"b\n< y\"\n> 1,\"a\n> y\"\n> 2,\"b\n> x\"\n";
    place.run("sketch a.csv --cells 60 --beacon BEACON -o a.sketch").bytes();
    for line in ["diff a.csv b.csv", "diff a.csv -", "diff a.sketch -", "sync a.csv --exec ecmh serve --stdio b.csv"] {
        assert_eq!(place.feed(line, place.read("b.csv")).text(), difference);
    }
    assert_eq!(place.run("diff a.csv b.csv --json").json()["left"][0], json!({ "text": "1,\"a\nx\"" }));
    assert_eq!(place.run("diff a.csv b.csv --format lines").text(), "");
}

#[test]
fn untidy_tables_with_the_same_lines_are_never_called_equal() {
    let place = Place::new();
    for table in [
        "Report\nid;note\n1;\"a\nX\"\n2;\"b\nY\"\nEnd\n",
        "Exported May 1, 2024\nid;note\n1;\"a\nX\"\n2;\"b\nY\"\n",
        "id|note\n1|\"a\nX\"\n2|\"b\nY\"\n",
        "note\n\"a\nX\"\n\"b\nY\"\n",
        "id,note\n1,\"a\nX\"\n2,\"b\nY\"\n(2 rows)\n",
        "sep=;\nid;note;z\n1;\"a\nX\";0\n2;\"b\nY\";0\n",
    ] {
        for (name, [x, y]) in [("a", ["x", "y"]), ("b", ["y", "x"])] {
            let text = table.replace('X', x).replace('Y', y);
            [name, &format!("{name}.csv")].iter().for_each(|name| place.write(name, &text));
        }
        assert_eq!(place.run("diff a.csv b.csv").text().lines().count(), 8, "{table}");
        for line in ["diff a b", "digest a.csv --beacon BEACON"] {
            place.run(line).fails(2, &["line break", "--format csv"]);
        }
    }
    place.write("spaced.csv", "id, note\n1, \"a\nx\"\n");
    place.run("digest spaced.csv --beacon BEACON").fails(2, &["line break"]);
    place.feed("digest - --beacon BEACON", "1,\"a\nx\"\n3,\"big\" one\n").fails(2, &["line break"]);
}

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let place = Place::with(&[("clean.csv", TABLE)]);
    let semicolons = "id;name;note\n1;Paris, FR;\n2;\"say \"\"hi\"\"\";\"a;b\"\n3;çam;\"two\nlines\"\n";
    let tabs = "id\tname\tnote\n1\tParis, FR\t\n2\tsay \"hi\"\ta;b\n3\tçam\t\"two\nlines\"";
    let quoted = "\"id\",\"name\",\"note\"\n\"1\",\"Paris, FR\",\"\"\n\"2\",\"say \"\"hi\"\"\",\"a;b\"\n3,\"çam\",\"two\nlines\"";
    for (name, saved) in [
        ("t.csv", format!("\u{feff}{}", TABLE.replace('\n', "\r\n")).into_bytes()),
        ("t.csv", TABLE.replace('\n', "\r").into()),
        ("t.CSV", format!("\n,,\n{TABLE}  \n\n,,\n\"\",\"\"").into()),
        ("t.csv", quoted.into()),
        ("t.csv", semicolons.into()),
        ("t.csv", format!("sep=;\r\n{semicolons}").into()),
        ("t.csv", tabs.into()),
        ("t.tsv", semicolons.into()),
        ("t.tsv", utf16(tabs, u16::to_le_bytes)),
    ] {
        place.write(name, &saved);
        assert_eq!(place.run(&format!("diff clean.csv {name}")).text(), "", "{}", saved.escape_ascii());
    }
}

/// Stored sketches and digests depend on this form.
#[test]
fn an_item_is_a_row_with_commas_and_only_the_quotes_that_it_needs() {
    let place = Place::with(&[("t.csv", "a;\"b\";\n\"c,\";\"\"\"\";\" \r\n\"\n #;\u{feff}é;'\na;b;\n")]);
    let rows = "a,b,\0\"c,\",\"\"\"\",\" \n\"\0 #,\u{feff}é,'\0a,b,\0";
    let digest = place.run("digest t.csv --format csv --beacon BEACON");
    assert_eq!(digest.text(), place.feed("digest - -z --beacon BEACON", rows).text());

    place.run("sketch t.csv --cells 9 --beacon BEACON -o t.sketch").bytes();
    let stored = ecmh::Sketch::from_bytes(&place.read("t.sketch"), &ecmh::Limits::default()).unwrap();
    let mut expected = ecmh::Sketch::with_settings(stored.namespace(), stored.settings(), 9).unwrap();
    expected.insert_all(rows.split('\0').take(3));
    expected.insert(b"a,b,\x02\0\0\0\0\0\0\0\xff\0\xff#");
    expected.set_hint(b"csv").unwrap();
    assert!(expected.to_bytes().unwrap() == place.read("t.sketch"));
}

#[test]
fn columns_in_another_order_are_named_as_the_cause_by_any_route() {
    let (left, right) =
        ("id,tree,age\n1,ash,1\n2,elm,2\n3,oak,3\n", "Tree, Age, ID\nash,1,1\nelm,2,2\noak,3,3\nyew,5,4\n");
    let place = Place::with(&[("a.csv", left), ("b.csv", right)]);
    for name in ["a", "b"] {
        place.run(&format!("sketch {name}.csv --cells 60 --beacon BEACON -o {name}.sketch")).bytes();
    }
    assert_eq!(place.run("diff a.csv b.csv --header").text(), "> 4,yew,5\n");
    for line in ["diff a.csv b.csv", "diff a.sketch b.csv", "diff a.sketch b.sketch", "sync a.csv -- ECMH serve b.csv"]
    {
        place.run(line).fails(4, &["another order", "--header", "--key", "--no-header"]);
        let anyway = place.run(&line.replacen(' ', " --no-header ", 1));
        assert_eq!(anyway.text(), expected(left, right), "{line}");
    }
    place.run("sync a.csv --push -- ECMH serve b.csv --accept out.csv").fails(4, &["another order"]);
    assert!(!place.path("out.csv").exists());
    place.run("diff a.csv b.csv --no-header --key id").fails(2, &["--no-header"]);
}

#[test]
fn reversed_rows_are_an_ordinary_difference() {
    for (left, right) in [
        ("alice,bob\n", "bob,alice\n"),
        ("alice,bob\nbob,alice\n", "bob,alice\nalice,bob\n"),
        ("alice,bob\ncy,di\ndi,ed\n", "bob,alice\ndi,cy\ndi,ed\n"),
        ("a,b\nc,d\ne,f\ng,h\n", "b,a\nd,c\ni,j\nk,l\n"),
        ("a,b,c\nd,e,f\n", "b,a,c\nd,f,e\n"),
        ("1,2\n3,4\n", "2,1\n4,3\n"),
    ] {
        let place = Place::with(&[("a.csv", left), ("b.csv", right)]);
        place.run("sketch a.csv --cells 60 --beacon BEACON -o a.sketch").bytes();
        for line in ["diff a.csv b.csv", "diff a.sketch b.csv", "sync a.csv -- ECMH serve b.csv"] {
            assert_eq!(place.run(line).text(), expected(left, right), "{line}");
        }
    }
}

#[test]
fn equal_tables_have_equal_sketches() {
    let place = Place::with(&[("a.csv", "alice,bob\ncy,di\n"), ("b.csv", "cy,di\nalice,bob\n")]);
    for (name, input) in [("a", "a.csv"), ("b", "b.csv"), ("c", "a.csv --no-header")] {
        place.run(&format!("sketch {input} --cells 9 --beacon BEACON -o {name}.sketch")).bytes();
        assert!(place.read(&format!("{name}.sketch")) == place.read("a.sketch"), "{input}");
    }
}

#[test]
fn the_delimiter_is_told_from_the_rows_or_asked_for() {
    let place = Place::with(&[("empty", "")]);
    for (saved, rows) in [
        ("id;price\n1;2,5\n", "< 1,\"2,5\"\n< id,price\n"),
        ("Report\na\tb\n1\t2\n", "< 1,2\n< Report\n< a,b\n"),
        ("name\n\"a,b\"\nc;d\n", "< \"a,b\"\n< c;d\n< name\n"),
        ("name\na;b\nc\n", "< a;b\n< c\n< name\n"),
        ("1;\"a,b\"\n", "< 1,\"a,b\"\n"),
        ("a;b;c\n1,5;2\n", "< \"1,5\",2\n< a,b,c\n"),
    ] {
        assert_eq!(place.feed("diff - empty --format csv", saved).text(), rows);
    }
    for saved in ["1;2,5\n2;3,5\n", "Prices\nid;price\n1;2,5\n2;3,5\n", "tags\na;b\nc;d\n", "May 1, 2024\na;b\n1;2\n"] {
        place.feed("diff - empty --format csv", saved).fails(2, &["','", "';'", "--delimiter"]);
    }
    place.feed("diff - empty --format csv", "1|Smith, J\n2|Doe, A\n").fails(2, &["','", "'|'", "--delimiter"]);
    assert_eq!(place.feed("diff - empty --delimiter ;", "1;2,5\n").text(), "< 1,\"2,5\"\n");
    assert_eq!(place.feed("diff - empty --delimiter |", "1|2\n").text(), "< 1,2\n");
}

#[test]
fn a_stray_quote_is_named_with_its_line() {
    let place = Place::with(&[("empty.csv", "")]);
    let rows = "1,\"a\nb\"\n".repeat(40_000);
    for (row, cause) in [("2,\"a\"b\n", "text follows"), ("2,\"a\n3,b\n", "never closed"), ("2, \"a\nb\"\n", "a space")]
    {
        place.feed("diff - empty.csv", rows.clone() + row).fails(2, &["line 80001", cause, "--format lines"]);
    }
    assert_eq!(place.feed("diff - empty.csv", "1,5\" disk\n").text(), "< 1,\"5\"\" disk\"\n");
}

#[test]
fn a_repeated_row_counts_on_any_number_of_threads() {
    let rows: String = (0..30_000).map(|number| format!("{},\"x\n{}\"\n", number % 9000, number % 9000)).collect();
    let long = format!("0,\"{}\"\n", "\"\"\n".repeat(300_000));
    let place = Place::with(&[("a.csv", &format!("{rows}{long}7,\"x\n7\"\n")), ("b.csv", &(long + &rows))]);
    let sketch = |threads| place.run(&format!("sketch a.csv --cells 20 --beacon BEACON --threads {threads} -o -"));
    place.write("a.sketch", sketch(1).bytes());
    assert!(sketch(4).bytes() == place.read("a.sketch"));
    for line in ["diff a.csv b.csv --threads 3", "diff a.sketch b.csv", "diff a.csv b.csv --assume-unique"] {
        assert_eq!(place.run(line).text(), "< 7,\"x\n< 7\"\n");
    }
}

#[test]
fn a_row_in_two_shards_is_named() {
    let place =
        Place::with(&[("0.csv", &format!("a,b\n{}", ids(0..200))), ("1.csv", &format!("a,b\n{}", ids(200..400)))]);
    place.write("all.csv", [place.read("0.csv"), place.read("1.csv")].concat());
    for name in ["0", "1", "all"] {
        place.run(&format!("sketch {name}.csv --cells 30 --beacon BEACON -o {name}.sketch")).bytes();
    }
    place.run("merge 0.sketch 1.sketch -o union.sketch").bytes();
    for line in ["diff union.sketch all.csv", "diff union.sketch all.sketch"] {
        place.run(line).fails(5, &["twice", "\"a,b\""]);
    }
}

#[test]
fn a_stored_sketch_wins_over_a_name_and_a_digest_ignores_it() {
    let text = "\"a\";b\n\"a\";b\n";
    let place = Place::with(&[("table.csv", text), ("table.txt", text)]);
    place.run("sketch table.txt --cells 9 --beacon BEACON -o table.sketch").bytes();
    assert_eq!(place.run("diff table.sketch table.csv").text(), "");
    assert_eq!(place.run("sync table.csv --exec ecmh serve --stdio table.txt").text(), "");
    assert!(place.run("sketch table.csv --namespace table.sketch -o -").bytes() == place.read("table.sketch"));
    let digest = |file| place.run(&format!("digest {file} --beacon BEACON")).text().to_owned();
    assert_eq!(digest("table.csv"), digest("table.txt"));
}

#[test]
fn a_row_of_several_lines_is_never_read_as_lines_unasked() {
    let late = "1,a\n".repeat(100_000) + "2,\"b\nc\"\n";
    let place = Place::with(&[("t.csv", "\"one\ncolumn\"\n"), ("t.txt", TABLE), ("late", &late), ("lines", "x\n")]);
    place.run("sketch lines --cells 60 -o lines.sketch").bytes();
    for (line, number) in [
        ("digest t.csv --beacon BEACON", "line 1 "),
        ("diff lines.sketch t.csv", "line 1 "),
        ("sync t.csv --exec ecmh serve --stdio lines", "line 1 "),
        ("sketch t.csv --namespace lines.sketch -o out", "line 1 "),
        ("diff t.txt lines", "line 4 "),
        ("sketch - --cells 5 -o out", "line 4 "),
        ("diff late lines", "line 100001 "),
    ] {
        place.feed(line, TABLE).fails(2, &[number, "--format csv", "--format lines"]);
    }
    assert_eq!(place.run("diff lines.sketch t.csv --format lines").text(), "< x\n> \"one\n> column\"\n");
    for text in ["He said, \"Come\nin\".\n", "{\"a\":1,\"b\":\"x,\"}\n{\"a\":2,\"b\":\"y,\"}\n", "1,\"open\n2,x\n"] {
        assert_eq!(place.feed("diff - lines", text).text(), expected(text, "x"));
    }
}
