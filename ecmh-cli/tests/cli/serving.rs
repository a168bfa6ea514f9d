//! Who can reach a server, and who gets a seat.

use std::{io::Write, net::TcpStream, thread, time::Duration};

use crate::{
    Place,
    bad_peers::{WAIT, receive},
};

/// A connection that has been given a seat.
fn seated(address: &str) -> TcpStream {
    let mut socket = TcpStream::connect(address).unwrap();
    assert_eq!(receive(&mut socket).unwrap().0, 0x90);
    socket
}

#[test]
fn silent_clients_give_way_and_are_told_why() {
    let place = Place::with(&[("a", "x\n"), ("b", "y\n")]);
    let server = place.serve("a --max-clients 3 --timeout 600");
    let mut idle = [(); 3].map(|()| seated(&server.address));
    assert_eq!(place.run(&format!("sync b {}", server.address)).text(), "< y\n> x\n");
    let (kind, reason) = receive(&mut idle[0]).unwrap();
    assert!(kind == 0x81 && String::from_utf8(reason).unwrap().contains("--max-clients"));
}

#[test]
fn clients_that_only_say_wait_give_way() {
    let place = Place::with(&[("a", "x\n"), ("b", "y\n")]);
    let server = place.serve("a --max-clients 2");
    for mut socket in [(); 2].map(|()| seated(&server.address)) {
        thread::spawn(move || {
            while socket.write_all(WAIT).is_ok() {
                thread::sleep(Duration::from_millis(100));
            }
        });
    }
    assert_eq!(place.run(&format!("sync b {}", server.address)).text(), "< y\n> x\n");
}

#[test]
fn a_server_that_keeps_all_its_clients_waiting_says_that_it_is_full() {
    let place = Place::with(&[("a", "x\n")]);
    let mut server = place.serve("- --max-clients 1");
    let mut first = seated(&server.address);
    // Any request makes the server wait for its set.
    first.write_all(b"\xa4\0\0\0\0").unwrap();
    place.run(&format!("sync a {}", server.address)).fails(6, &["limit of 1 clients", "--max-clients"]);
    server.child.stdin.take().unwrap().write_all(b"x\n").unwrap();
    receive(&mut first).unwrap();
    drop(first);
    while !server.next_failure().contains("out of turn") {}
    assert_eq!(place.run(&format!("sync a {}", server.address)).text(), "");
}

#[test]
fn each_client_is_logged() {
    let place = Place::with(&[("a", "x\n")]);
    let mut server = place.serve("a");
    place.run(&format!("sync a {}", server.address)).bytes();
    let name = server.next_line().strip_suffix(": connected\n").unwrap().to_owned();
    assert!(name.starts_with("client 127.0.0.1:") && server.next_line().starts_with(&format!("{name}: served")));
}

#[cfg(unix)]
mod unix {
    use std::{fs, os::unix::fs::PermissionsExt, process::Command};

    use super::seated;
    use crate::{ECMH, Place, Serving};

    #[test]
    fn tcp_does_not_give_away_what_others_cannot_read() {
        // The system's folder for temporary files may be private, and this one is not.
        let place = Place(tempfile::TempDir::new_in("/tmp").unwrap());
        place.write("a", "x\n");
        let set_modes = |folder, file| {
            for (name, mode) in [("", folder), ("a", file)] {
                fs::set_permissions(place.path(name), PermissionsExt::from_mode(mode)).unwrap();
            }
        };
        for (folder, file, cause) in [(0o755, 0o600, "0600"), (0o755, 0o640, "0640"), (0o700, 0o644, "0700")] {
            set_modes(folder, file);
            place.run("serve a --listen 127.0.0.1:0").fails(2, &[cause, "--public", "unix:PATH"]);
            let server = place.serve("a");
            assert_eq!(place.run(&format!("sync a {}", server.address)).text(), "");
            assert_eq!(place.run("sync a --exec ecmh serve --stdio a").text(), "");
        }
        place.feed("serve - --listen 127.0.0.1:0", "x\n").fails(2, &["pipe", "--public"]);
        set_modes(0o711, 0o604);
        nix::unistd::mkfifo(&place.path("fifo"), nix::sys::stat::Mode::from_bits_truncate(0o644)).unwrap();
        place.run("serve fifo --listen 127.0.0.1:0").fails(2, &["pipe", "--public"]);
        let server = Serving::start(place.command("serve a --listen 127.0.0.1:0"));
        assert_eq!(place.run(&format!("sync a {}", server.address)).text(), "");
    }

    #[test]
    fn a_unix_socket_is_its_owners_alone() {
        let place = Place::with(&[("a", "x\n"), ("b", "y\n")]);
        // The second server finds the socket of the first, which was killed.
        for address in ["unix:socket", "./socket"] {
            let server = Serving::start(place.command(&format!("serve a --listen {address}")));
            assert_eq!(fs::metadata(place.path("socket")).unwrap().permissions().mode() & 0o777, 0o600);
            place.run("serve b --listen unix:socket").fails(6, &["in use"]);
            assert_eq!(place.run(&format!("sync b {}", server.address)).text(), "< y\n> x\n");
        }
        place.run("sync b unix:socket").fails(6, &["cannot connect"]);
        place.run("serve a --listen unix:b").fails(6, &["cannot listen"]);
        assert_eq!(place.read("b"), b"y\n");
    }

    #[test]
    fn a_client_takes_one_descriptor_and_running_out_locks_nobody_out() {
        let place = Place::with(&[("a", "x\n"), ("b", "y\n")]);
        let mut shell = Command::new("/bin/sh");
        let line = "ulimit -n 40; exec \"$0\" serve a --public --listen 127.0.0.1:0 --timeout 600";
        shell.args(["-c", line, ECMH]).current_dir(place.path(""));
        let mut server = Serving::start(shell);
        let mut idle: Vec<_> = (0..25).map(|_| seated(&server.address)).collect();
        assert!(idle.iter().all(|_| server.next_line().ends_with("connected\n")));
        idle.extend((0..25).map(|_| seated(&server.address)));
        assert_eq!(place.run(&format!("sync b {}", server.address)).text(), "< y\n> x\n");
    }
}
