//! Items from a command. `.ci/recipes` has real databases.

use crate::{BEACON, ECMH, Place, Ran, ids};

/// Each `FROM` becomes `--from` with the next command.
fn run(place: &Place, line: &str, commands: &[&str]) -> Ran {
    let (mut command, mut commands) = (place.command(""), commands.iter());
    for word in line.split(' ') {
        match word {
            "FROM" => command.args(["--from", commands.next().unwrap()]),
            word => command.arg(word.replace("ECMH", ECMH).replace("BEACON", BEACON)),
        };
    }
    Ran::of(line, command, Vec::new())
}

#[test]
fn a_command_stands_where_a_file_would() {
    let place = Place::with(&[("a", "id,x\n1,a\n"), ("b", "id,x\n2,b\n")]);
    run(&place, "sketch FROM --key id --cells 30 -o a.sketch", &["cat a"]).bytes();
    for (line, commands) in [
        ("diff FROM b --key id", &["cat a"][..]),
        ("diff a --key id FROM", &["cat b"]),
        ("diff --key id FROM FROM", &["cat a", "cat b"]),
        ("diff a.sketch FROM", &["cat b"]),
        ("diff FROM b", &["cat a.sketch"]),
        ("sync FROM -- ECMH serve FROM --key id", &["cat a", "cat b"]),
    ] {
        assert_eq!(run(&place, line, commands).text(), "< 1,a\n> 2,b\n", "{line}");
    }
    let server = place.serve("b --key id");
    assert_eq!(run(&place, &format!("sync FROM {}", server.address), &["cat a"]).text(), "< 1,a\n> 2,b\n");
    run(&place, "serve FROM --listen 127.0.0.1:0", &["cat a"]).fails(2, &["--public"]);
    run(&place, "diff a b FROM", &["cat a"]).fails(2, &["two sets"]);
}

#[test]
fn a_command_that_fails_gives_no_difference() {
    let place = Place::with(&[("a", &format!("id,x\n{}", ids(0..9000).replace('\n', ",0\n")))]);
    place.run("sketch a --key id --cells 30 -o a.sketch").bytes();
    for command in ["cat a; exit 3", "printf 'id,x\\n1'; exit 3", "exit 3", "cat a; kill -9 $$"] {
        for line in [
            "diff FROM a --key id",
            "diff a.sketch FROM",
            "sketch FROM --cells 9 -o out",
            "digest FROM --beacon BEACON",
            "sync FROM -- ECMH serve a --key id",
            "sync a -- ECMH serve FROM --key id",
        ] {
            let status = if line.starts_with("sync a") { 6 } else { 2 };
            run(&place, line, &[command]).fails(status, &["the --from command failed"]);
        }
    }
    assert!(!place.path("out").exists());
    run(&place, "diff FROM a", &["true"]).fails(2, &["--allow-empty"]);
    let secret = run(&place, "diff FROM a", &["PASSWORD=sesame false"]);
    assert!(secret.status == Some(2) && !secret.stderr.contains("sesame"));
}

#[test]
fn a_failure_early_in_a_pipeline_is_not_hidden() {
    let place = Place::with(&[("a", "x\ny\n")]);
    let diff = |from: &str| {
        let mut command = place.command("diff a --from");
        command.arg(from);
        crate::Ran::of(from, command, Vec::new())
    };
    assert_eq!(diff("echo x | cat").text(), "< y\n");
    // Only a system with neither bash nor a recent sh cannot tell.
    if diff("set -o pipefail; echo x").status == Some(0) || diff("bash --version").status == Some(0) {
        diff("(echo x; exit 3) | cat").fails(2, &["the --from command failed", "any command of a pipeline"]);
        place.write("big", ids(0..30_000));
        diff("cat big | head -5").fails(2, &["141", "cut off", "sed -n 1,5p"]);
        diff("cat big | sed -n 1,5p").bytes();
    }
    diff("false || exit 3").fails(2, &["see what it reported"]);
}

#[test]
fn a_command_prints_what_it_would_in_sh() {
    let (place, script) = (Place::new(), r#"echo "a\nb"; echo -n c; echo {d,e}"#);
    place.write("a", std::process::Command::new("/bin/sh").args(["-c", script]).output().unwrap().stdout);
    assert_eq!(run(&place, "diff a FROM", &[script]).text(), "");
}
