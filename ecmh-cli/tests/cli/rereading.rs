//! A listening server follows its source.

use std::{fs, io::Write, os::unix::fs::PermissionsExt, process::Stdio};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::{Place, Serving};

fn hang_up(server: &Serving) {
    kill(Pid::from_raw(server.child.id() as i32), Signal::SIGHUP).unwrap();
}

/// Waits for the server's next word on its source.
#[track_caller]
fn expect(server: &mut Serving, part: &str) {
    let line = server.next_failure();
    assert!(line.contains(part), "{line}");
}

fn served(place: &Place, server: &Serving) -> String {
    place.run(&format!("sync /dev/null {} --right", server.address)).text().into()
}

#[test]
fn a_changed_file_is_picked_up_when_its_writer_is_done() {
    let place = Place::with(&[("a", "old\n")]);
    let mut server = place.serve("a");
    let mut writer = fs::File::create(place.path("a")).unwrap();
    writer.write_all(b"new\nhal").unwrap();
    hang_up(&server);
    expect(&mut server, "to be closed");
    assert_eq!(served(&place, &server), "old\n");
    writer.write_all(b"ves\n").unwrap();
    drop(writer);
    expect(&mut server, "reread a: 2 items");
    assert_eq!(served(&place, &server), "halves\nnew\n");
}

#[test]
fn the_first_reading_waits_for_the_writer_too() {
    let place = Place::new();
    let mut writer = fs::File::create(place.path("a")).unwrap();
    writer.write_all(b"new\nhal").unwrap();
    let mut server = place.serve("a");
    let early = place.command(&format!("sync /dev/null {} --right", server.address)).stdout(Stdio::piped()).spawn();
    expect(&mut server, "to be closed");
    writer.write_all(b"ves\n").unwrap();
    drop(writer);
    assert_eq!(early.unwrap().wait_with_output().unwrap().stdout, b"halves\nnew\n");
}

#[test]
fn an_empty_file_that_is_allowed_is_not_waited_for() {
    let place = Place::new();
    let mut writer = fs::File::create(place.path("a")).unwrap();
    let mut server = place.serve("a --allow-empty");
    assert_eq!(served(&place, &server), "");
    assert!(server.next_line().ends_with("connected\n") && server.next_line().contains("served, in"));
    writer.write_all(b"new\n").unwrap();
    drop(writer);
    expect(&mut server, "reread a: 1 items");
}

#[test]
fn a_bad_file_leaves_the_former_set_in_place() {
    let place = Place::with(&[("a", "id\n1\n")]);
    let mut server = place.serve("a --key id");
    for (content, cause) in [("id\n2\n2\n", "repeats the key"), ("", "--allow-empty")] {
        place.write("a", content);
        expect(&mut server, cause);
        assert_eq!(served(&place, &server), "id\n1\n");
    }
    place.write("next", "x,id\na,3\n");
    fs::rename(place.path("next"), place.path("a")).unwrap();
    expect(&mut server, "reread");
    assert_eq!(served(&place, &server), "x,id\na,3\n");
}

#[test]
fn a_hangup_runs_the_command_again_and_drops_no_session() {
    let place = Place::with(&[("rows", "old\n"), ("script", "cat rows")]);
    let mut command = place.command("serve --listen 127.0.0.1:0 --public");
    command.args(["--from", "sh script"]);
    let mut server = Serving::start(command);
    // This client has its offer, and then waits for its own items.
    let mut early = place.command(&format!("sync - {} --right", server.address));
    let mut early = early.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    early.stdin.as_mut().unwrap().write_all("own\n".repeat(100).as_bytes()).unwrap();
    assert!(server.next_line().ends_with("connected\n"));

    place.write("rows", "new\n");
    hang_up(&server);
    expect(&mut server, "reread the output of `sh`: 1 items");
    assert_eq!(early.wait_with_output().unwrap().stdout, b"old\n");
    place.write("script", "echo half; exit 1");
    hang_up(&server);
    expect(&mut server, "the --from command failed");
    assert_eq!(served(&place, &server), "new\n");
}

#[test]
fn a_directory_is_followed() {
    let place = Place::with(&[("served/sub/file", "1"), ("local/sub/file", "1")]);
    let mut server = place.serve("served --exclude *.log");
    let _log = fs::File::create(place.path("served/busy.log")).unwrap();
    place.write("served/sub/file", "2");
    expect(&mut server, "reread");
    assert_eq!(place.run(&format!("sync local {}", server.address)).text(), "~ sub/file\n");
}

#[test]
fn a_file_that_has_become_private_is_not_served() {
    let place = Place(tempfile::TempDir::new_in("/tmp").unwrap());
    let set_mode = |name, mode| fs::set_permissions(place.path(name), PermissionsExt::from_mode(mode)).unwrap();
    place.write("a", "public\n");
    [("", 0o755), ("a", 0o644)].into_iter().for_each(|(name, mode)| set_mode(name, mode));
    let mut server = Serving::start(place.command("serve a --listen 127.0.0.1:0"));
    set_mode("a", 0o600);
    place.write("a", "secret\n");
    expect(&mut server, "0600");
    assert_eq!(served(&place, &server), "public\n");
}
