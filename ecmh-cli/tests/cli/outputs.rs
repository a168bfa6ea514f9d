//! `-o` through links and descriptors.

use std::{
    fs::{self, OpenOptions},
    os::unix::fs::{PermissionsExt, symlink},
};

use crate::Place;

const SKETCH: &str = "sketch a --cells 5 --beacon BEACON -o";

#[test]
fn a_link_is_written_through_and_stays() {
    let place = Place::with(&[("a", "x\n")]);
    fs::create_dir(place.path("links")).unwrap();
    symlink("../second", place.path("links/first")).unwrap();
    symlink("target", place.path("second")).unwrap();
    let mode = |name| fs::symlink_metadata(place.path(name)).unwrap().permissions().mode() & 0o7777;
    for name in ["plain", "links/first"] {
        place.run(&format!("{SKETCH} {name}")).bytes();
    }
    assert!(place.path("links/first").is_symlink() && place.path("second").is_symlink());
    assert!(place.read("target") == place.read("plain") && mode("target") == mode("plain"));

    fs::set_permissions(place.path("target"), PermissionsExt::from_mode(0o640)).unwrap();
    place.run(&format!("{SKETCH} second")).bytes();
    assert_eq!(mode("target"), 0o640);

    symlink("loop", place.path("loop")).unwrap();
    place.run(&format!("{SKETCH} loop")).fails(6, &["cannot write loop"]);
    assert!(place.path("loop").is_symlink());
}

#[test]
fn a_new_file_is_as_private_as_the_source_of_its_items() {
    let place = Place::with(&[("a", "x\n"), ("b", "y\n")]);
    let mode = |name: &str| fs::metadata(place.path(name)).unwrap().permissions().mode() & 0o777;
    let usual = mode("b");
    for (own, most) in [(0o400, 0o600), (0o640, 0o660), (0o755, 0o666)] {
        fs::set_permissions(place.path("a"), PermissionsExt::from_mode(own)).unwrap();
        place.run(&format!("{SKETCH} {own}.sketch")).bytes();
        place.run("sketch b --cells 5 --beacon BEACON -o b.sketch").bytes();
        place.run(&format!("merge b.sketch {own}.sketch -o {own}.merged")).bytes();
        place.run(&format!("sync b --push -- ECMH serve a --accept {own}.accepted")).bytes();
        for kind in ["sketch", "merged", "accepted"] {
            assert_eq!(mode(&format!("{own}.{kind}")), most & usual, "{own:o} {kind}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_is_as_private_on_standard_input_as_by_name() {
    let place = Place::with(&[("a", "x\n")]);
    fs::set_permissions(place.path("a"), PermissionsExt::from_mode(0o600)).unwrap();
    let mut sketch = place.command("sketch - --cells 5 --beacon BEACON -o a.sketch");
    assert!(sketch.stdin(fs::File::open(place.path("a")).unwrap()).status().unwrap().success());
    assert_eq!(fs::metadata(place.path("a.sketch")).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_log_that_is_open_for_appending_is_added_to() {
    let place = Place::with(&[("a", "x\n")]);
    symlink("/dev/stdout", place.path("link")).unwrap();
    let expected = [b"so far\n", place.run(&format!("{SKETCH} -")).bytes()].concat();
    for (name, descriptor) in [("/dev/stdout", 1), ("/dev/fd/1", 1), ("link", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7)]
    {
        place.write("log", "so far\n");
        let line = format!("'{}' {SKETCH} {name} {descriptor}>>log", crate::ECMH).replace("BEACON", crate::BEACON);
        let mut shell = std::process::Command::new("/bin/sh");
        assert!(shell.args(["-c", &line]).current_dir(place.path("")).status().unwrap().success());
        assert!(place.read("log") == expected, "{name}");
    }
    assert!(
        place.run("namespace --beacon BEACON -o /dev/stdout").bytes()
            == place.run("namespace --beacon BEACON -o -").bytes()
    );
    let input = OpenOptions::new().append(true).open(place.path("a")).unwrap();
    assert_eq!(place.command(&format!("{SKETCH} /dev/stdout")).stdout(input).output().unwrap().status.code(), Some(2));
}

#[test]
#[cfg(target_os = "linux")]
fn the_log_of_another_process_is_added_to() {
    let place = Place::with(&[("a", "x\n"), ("log", "so far\n")]);
    let log = OpenOptions::new().append(true).open(place.path("log")).unwrap();
    place.run(&format!("{SKETCH} /proc/{}/fd/{}", std::process::id(), std::os::fd::AsRawFd::as_raw_fd(&log))).bytes();
    assert!(place.read("log") == [b"so far\n", place.run(&format!("{SKETCH} -")).bytes()].concat());
}
