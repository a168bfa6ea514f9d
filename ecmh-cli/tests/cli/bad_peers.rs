//! Peers that break the protocol, written here from `docs/protocol.md`.

use std::{
    io::{self, Read, Write},
    net::{TcpListener, TcpStream},
    thread,
    time::Duration,
};

use crate::{BEACON, Place, Ran, ids};

pub const WAIT: &[u8] = b"\x80\0\0\0\0";

fn message(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind], &(body.len() as u32).to_le_bytes()[..], body].concat()
}

fn varint(value: u64) -> Vec<u8> {
    unsigned_varint::encode::u64(value, &mut unsigned_varint::encode::u64_buffer()).to_vec()
}

fn descriptor(family: &str) -> Vec<u8> {
    [&[family.len() as u8], family.as_bytes(), &const_hex::decode(BEACON).unwrap(), b"\0\0\x80\x01\0\x02\0"].concat()
}

fn name(family: &str) -> [u8; 8] {
    <sha2::Sha256 as sha2::Digest>::digest(descriptor(family)).as_chunks().0[0]
}

fn offer(version: u8, family: &str) -> Vec<u8> {
    message(0x90, &[&b"\x89ECMHses"[..], &[version, 1], &descriptor(family), b"\0"].concat())
}

/// The kind and the body of the next message that is not a wait.
pub fn receive(socket: &mut TcpStream) -> io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 5];
    socket.read_exact(&mut head)?;
    let mut body = vec![0; u32::from_le_bytes(head[1..].try_into().unwrap()) as usize];
    socket.read_exact(&mut body)?;
    if head == WAIT { receive(socket) } else { Ok((head[0], body)) }
}

/// Runs `sync` against a server that does this, and then holds the connection until the client goes.
fn sync_against(flags: &str, server: impl FnOnce(&mut TcpStream) -> io::Result<()> + Send + 'static) -> Ran {
    sync_of(ids(0..100), flags, server)
}

fn sync_of(local: String, flags: &str, server: impl FnOnce(&mut TcpStream) -> io::Result<()> + Send + 'static) -> Ran {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let mut socket = listener.accept()?.0;
        server(&mut socket)?;
        io::copy(&mut socket, &mut io::sink())
    });
    Place::new().feed(&format!("sync - {address} {flags}"), local)
}

fn sync_told(flags: &str, bytes: Vec<u8>) -> Ran {
    sync_against(flags, move |socket| socket.write_all(&bytes))
}

#[test]
fn a_silent_or_slow_server_times_out() {
    let whole = offer(2, "binary127");
    sync_told("--timeout 0.3", Vec::new()).fails(6, &["what listens there", "--timeout"]);
    sync_told("--timeout 1", whole.clone()).fails(6, &["stalled", "try again", "--timeout"]);
    Place::with(&[("a", "")]).run("sync a --timeout 0.3 --exec sleep 60").fails(6, &["serve --stdio", "password"]);
    sync_told("--timeout 0.3", whole[..30].to_vec()).fails(6, &["--timeout"]);
    let repeat = |bytes: Vec<u8>| {
        move |socket: &mut TcpStream| {
            bytes.iter().cycle().try_for_each(|&byte| {
                thread::sleep(Duration::from_millis(30));
                socket.write_all(&[byte])
            })
        }
    };
    sync_against("--timeout 0.5", repeat(whole)).fails(6, &["--timeout"]);
    sync_against("--max-wait 0.5", repeat(WAIT.into())).fails(6, &["--max-wait"]);
}

#[test]
fn a_server_that_hangs_up_exits_with_6() {
    for len in [0, 3, 30] {
        let ran = sync_against("", move |socket| {
            socket.write_all(&offer(2, "binary127")[..len])?;
            socket.shutdown(std::net::Shutdown::Write)
        });
        ran.fails(6, &["hung up"]);
    }
}

#[test]
fn the_client_picks_among_the_offered_families() {
    for others in [["binary999", "binary109"], ["binary109", "binary122"], ["ristretto255", "binary999"]] {
        let ran = sync_against("", move |socket| {
            let all = [others[0], others[1], "binary127"].map(descriptor).concat();
            socket.write_all(&message(0x90, &[&b"\x89ECMHses\x02\x03"[..], &all, b"\0"].concat()))?;
            let (_, start) = receive(socket)?;
            let choice = if start[..8] == name("binary127") { "binary127" } else { "another" };
            socket.write_all(&message(0x81, format!("\x06you chose {choice}").as_bytes()))
        });
        ran.fails(6, &["you chose binary127"]);
    }
}

#[test]
fn a_server_that_speaks_something_else_is_named() {
    sync_told("", b"SSH-2.0-OpenSSH_9.2\r\n".into()).fails(5, &["protocol"]);
    sync_told("", b"\x90\xff\xff\xff\xff".into()).fails(5, &["4294967295"]);
    sync_told("", offer(3, "binary127")).fails(4, &["version 3", "upgrade ecmh on the client"]);
    sync_told("", offer(1, "binary127")).fails(4, &["version 1", "upgrade ecmh on the server"]);
    sync_told("", offer(2, "binary999")).fails(4, &["binary999"]);
    let ran = sync_told("", message(0x81, b"\x06busy\x1b[2J\n> forged"));
    ran.fails(6, &["busy"]);
    assert!(!ran.stderr.contains('\x1b') && ran.stderr.lines().count() == 1);
    let ran = Place::with(&[("a", "")]).run("sync a --exec echo Welcome to the host; ecmh serve --stdio a");
    ran.fails(5, &["Welcome to the host", "login banner", "standard error"]);
}

#[test]
fn a_claim_of_2_to_the_60_items_allocates_nothing() {
    let cells = message(0x91, &[1 << 60, 32, 1 << 60, 2].map(varint).concat());
    sync_told("", [offer(2, "binary127"), cells].concat()).fails(5, &["1152921504606846976"]);
}

/// Sends as many cells as it is asked for, each with an arbitrary tally and a point of the curve, and lists no IDs.
fn endless_cells(items: u64) -> impl FnOnce(&mut TcpStream) -> io::Result<()> + Send {
    let point = const_hex::decode(Place::new().feed("digest - --beacon BEACON", "x").text().trim()).unwrap();
    move |socket| {
        socket.write_all(&offer(2, "binary127"))?;
        loop {
            let (kind, body) = receive(socket)?;
            let number = |bytes| unsigned_varint::decode::usize(bytes).map_err(|_| io::ErrorKind::InvalidData);
            let (terms, asked) = match kind {
                0xa0 => ([items, 32, 1 << 40, 0].map(varint).concat(), number(&body[8..])?.0),
                0xa1 => (Vec::new(), number(number(&body)?.1)?.0),
                _ => return socket.write_all(&message(0x93, &[1])),
            };
            socket.write_all(&message(0x91, &[terms, vec![77; 8 * asked], point.repeat(asked)].concat()))?;
        }
    }
}

#[test]
fn endless_cells_end() {
    let against = |flags: &str, items| sync_of(ids(0..20_000), flags, endless_cells(items));
    against("", 20_000).fails(5, &["not those of a set"]);
    against("--max-cells 200", 20_000).fails(6, &["--max-cells"]);
    against("--max-bytes 5000", 20_000).fails(6, &["--max-bytes"]);
    against("", 1 << 31).fails(6, &["--max-cells"]);
}

#[test]
fn a_server_outlives_its_bad_clients() {
    let place = Place::with(&[("a", "x\n"), ("b", "y\n")]);
    let mut server = place.serve("a --beacon BEACON --timeout 3");
    let start = |cells| message(0xa0, &[name("binary127").to_vec(), varint(cells)].concat());
    let restart = message(0xa2, &[&[0][..], &[8; 33]].concat());
    let bad = [
        (Vec::new(), "--timeout"),
        (start(8)[..10].to_vec(), "--timeout"),
        (b"GET / HTTP/1.1\r\n\r\n".to_vec(), "protocol"),
        (b"\xa3\xff\xff\xff\x7f".to_vec(), "2147483647"),
        (start(1 << 60), "1152921504606846976"),
        ([start(8), restart.repeat(3)].concat(), "--max-restarts"),
        ([start(8), message(0xa1, &[0, 1]).repeat(500)].concat(), "small requests"),
    ];
    let connect = |(bytes, _): &(Vec<u8>, _)| {
        let mut socket = TcpStream::connect(&server.address).unwrap();
        socket.write_all(bytes).unwrap();
        socket
    };
    let sockets: Vec<_> = bad.iter().map(connect).collect();
    let sync = format!("sync b {}", server.address);
    assert_eq!(place.run(&sync).text(), "< y\n> x\n");
    let log: Vec<_> = bad.iter().map(|_| server.next_failure()).collect();
    for (socket, (_, cause)) in sockets.iter().zip(bad) {
        let name = format!("client {}:", socket.local_addr().unwrap());
        assert!(log.iter().any(|line| line.contains(&name) && line.contains(cause)), "{cause}: {log:?}");
    }
    assert_eq!(place.run(&sync).text(), "< y\n> x\n");
}

#[test]
fn a_cr_in_a_received_item_forges_no_line() {
    let place = Place::new();
    for (hint, item, form, status, part) in [
        ("lines", &b"x\r> forged"[..], "", 5, "--json"),
        ("csv", b"x\r> forged", "", 5, "--json"),
        ("lines", b"x\rforged", "--left", 5, "--json"),
        ("directory", b"x\rforged\0d", "--left", 2, "-z"),
    ] {
        place.forge("forged.sketch", hint, &[item]);
        place.forge("none.sketch", hint, &[]);
        place.run(&format!("diff forged.sketch none.sketch {form}")).fails(status, &[part]);
        assert!(place.run("diff forged.sketch none.sketch --json").text().contains("x\\r"));
    }
}
