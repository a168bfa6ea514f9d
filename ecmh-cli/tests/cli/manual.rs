//! The manual's commands work, and print what it shows.

use std::{env, fs, path::Path, process::Command};

use crate::{ECMH, Place, Ran};

/// Cargo is running this test already, and the other host is this folder.
const STAND_INS: &str = r#"
    mkdir bin
    ln -s "$0" bin/ecmh
    printf '#!/bin/sh\n%s' '[ "$1" = run ] || exit 0; while [ "$1" != -- ]; do shift; done; shift; ecmh "$@"' >bin/cargo
    printf '#!/bin/sh\n%s' 'shift; exec sh -c "$*"' >bin/ssh
    chmod +x bin/cargo bin/ssh
"#;

/// Runs a page's blocks of `sh` in order. A block of `text` is what the one before it prints.
fn follow(page: &str) {
    let (root, place) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), Place::new());
    std::os::unix::fs::symlink(root.join("samples"), place.path("samples")).unwrap();
    let shell = |script: &str| {
        let (mut command, path) = (Command::new("/bin/sh"), env::var("PATH").unwrap());
        command.args(["-ec", script, ECMH]).current_dir(place.path(""));
        command.env("PATH", format!("{}:{path}", place.path("bin").display()));
        Ran::of(script, command, Vec::new()).text().to_owned()
    };
    shell(STAND_INS);

    let (text, mut printed, mut compared) = (fs::read_to_string(root.join(page)).unwrap(), String::new(), 0);
    for block in text.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) if !cfg!(feature = "all-families") && script.contains("--family") => return,
            ("sh", script) => printed = shell(script),
            ("text", shown) => {
                assert_eq!(printed, shown, "{page}");
                compared += 1;
            }
            (language, _) => panic!("nothing runs {page}'s block of {language:?}"),
        }
    }
    assert!(compared > 0, "{page} shows no output");
}

#[test]
fn the_readme_is_true() {
    follow("README.md");
}

#[test]
fn the_page_on_the_command_is_true() {
    follow("docs/cli.md");
}

#[test]
fn the_page_on_families_is_true() {
    follow("docs/families.md");
}
