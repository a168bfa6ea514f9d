//! Limits, and peers that break the protocol.

use alloc::{format, string::ToString, vec, vec::Vec};

use rand::SeedableRng;
use sha2::{Digest, Sha256};

use super::{TestRng, run, run_with, set};
use crate::{
    ErrorKind, Limit, Limits,
    format::put_varint,
    riblt::tests::{ids, mixed, sketch},
    session::{Client, Framing, Offer, Server, Step, abort, message::Kind},
};

fn more(cells: u64) -> Vec<u8> {
    Kind::More.message(|body| put_varint(body, cells))
}

/// A server that has answered its first request.
fn started_server() -> Server {
    let (set, limits) = (set(&["a"]), Limits::default());
    let mut server = Server::new(&set, &limits);
    server.receive(&Client::start(&set, &Offer::of(&set).unwrap(), [0; 32], &limits).unwrap().1).unwrap();
    server
}

#[test]
fn an_offer_may_hold_what_only_later_clients_know() {
    let offer = Offer::of(&set(&["a"])).unwrap();
    let message = offer.to_message();
    let (start, known) = (&message[5..14], &message[15..message.len() - 1]);
    // A descriptor ends in its hash mode, its generator and an empty key check.
    for place in [3, 2] {
        let mut later = known.to_vec();
        later[known.len() - place] = 99;
        let read = |parts: &[&[u8]]| Offer::from_message(&Kind::Offer.message(|body| body.extend(parts.concat())));
        assert_eq!(read(&[start, &[2], &later, known, &[0], b"news"]), Ok(offer.clone()));
        let error = read(&[start, &[1], &later, &[0]]).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("number 99"), "{error}");
    }
}

#[test]
fn each_limit_holds_on_either_side() {
    let mut items = ids(&mut TestRng::seed_from_u64(1), 400);
    items[399].resize(5000, 0);
    let (sets, usual) = ((&set(&items[..200]), &set(&items[200..])), Limits::default());
    let tight = [
        (Limits { cells: 0, ..usual }, Limit::Cells),
        (Limits { cells: 400, ..usual }, Limit::Cells),
        (Limits { bytes: 10_000, ..usual }, Limit::Bytes),
        (Limits { item_len: 4999, ..usual }, Limit::ItemLen),
    ];
    for (limits, limit) in tight {
        for limits in [(limits, usual), (usual, limits)] {
            assert_eq!(run_with(sets, limits, |_, _| {}).unwrap_err().limit(), Some(limit));
        }
    }
    let memory = Limits { memory: 4000, ..usual };
    assert_eq!(run_with(sets, (memory, usual), |_, _| {}).unwrap_err().limit(), Some(Limit::Memory));

    // A limit is no obstacle until the last cell that it allows has proved too few.
    let (left, right) = (sketch(&items[..200], 1000), sketch(&items[200..], 1000));
    let is_enough = |&cells: &usize| {
        let mut left = left.clone();
        left.truncate(cells);
        left.diff(&right).is_ok()
    };
    let exact = Limits { cells: (400..).find(is_enough).unwrap(), item_len: 5000, ..usual };
    for limits in [(exact, usual), (usual, exact)] {
        assert_eq!(run_with(sets, limits, |_, _| {}).unwrap().difference.len(), 400);
    }
}

#[test]
fn any_damage_to_a_message_gives_an_error_or_the_right_answer() {
    let items = mixed(&mut TestRng::seed_from_u64(2), 30);
    let items = [items, vec![vec![7; 140]]].concat();
    let (ours, theirs) = (&items[..26], &items[4..]);
    let sets = (&set(ours), &set(theirs));
    let mut refused = 0;
    for (number, message) in run(sets.0, sets.1).messages.iter().enumerate() {
        for at in 0..message.len() {
            for flip in [Some(1), Some(0x80), None] {
                let damage = |now, bytes: &mut Vec<u8>| match flip {
                    _ if now != number => {}
                    Some(bit) => bytes[at] ^= bit,
                    None => bytes.truncate(at),
                };
                match run_with(sets, Default::default(), damage) {
                    Ok(outcome) => outcome.assert_finds(ours, theirs),
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(refused > 2000);
}

#[test]
fn an_impossible_message_is_refused_by_its_head() {
    let limits = Limits { bytes: 1 << 20, ..Limits::default() };
    let (client, server) = (Framing::client(&limits), Framing::server(&limits));
    for (framing, head) in [(client, &b"H"[..]), (client, b"\xa0"), (server, b"\x91"), (server, b"\xa1\0\0\x01\0")] {
        assert_eq!(framing.missing(head).unwrap_err().kind(), ErrorKind::Corrupt);
    }
    assert_eq!(client.missing(b"\x91\xff\xff\xff\xff").unwrap_err().kind(), ErrorKind::Corrupt);
    assert_eq!(client.missing(b"\x91\0\0\x20\0").unwrap_err().limit(), Some(Limit::Bytes));
    assert_eq!(client.missing(b"\x92\0\0\0\x10").unwrap_err().limit(), Some(Limit::ItemLen));
    let message = b"\xa1\x02\0\0\0ab";
    assert_eq!([0, 1, 4, 5, 6, 7].map(|len| server.missing(&message[..len]).unwrap()), [1, 4, 1, 2, 1, 0]);
}

#[test]
fn a_server_refuses_what_no_honest_client_asks() {
    let fetch = |ids: &[u8]| Kind::Fetch.message(|body| body.extend(ids));
    let start = Kind::Start.message(|_| {});
    for request in [more(0), more(65_537), more(1 << 60), fetch(&[]), fetch(&[0; 33]), fetch(&[0; 32]), start] {
        let mut server = started_server();
        assert_eq!(server.receive(&request).unwrap_err().kind(), ErrorKind::Corrupt);
        assert_eq!(server.receive(&more(1)).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
    let mut server = started_server();
    assert_eq!((0..1000).take_while(|_| server.receive(&more(1)).is_ok()).count(), 127);
}

#[test]
fn a_client_gives_up_on_cells_that_never_decode() {
    // Every run is that of a real set, but each of another.
    let (rng, limits, ours) = (&mut TestRng::seed_from_u64(3), Limits::default(), set(&["a"]));
    let (mut client, _) = Client::start(&ours, &Offer::of(&ours).unwrap(), [0; 32], &limits).unwrap();
    let mut range = 0..8;
    let error = loop {
        let other = set(&ids(rng, 20.max(3 * range.end)));
        let run = other.tables()[0].cells(range.clone());
        match client.receive(&Kind::Cells.message(|body| run.write(other.len() as i64, body))) {
            Ok(Step::Send(request)) => {
                range = range.end..range.end + unsigned_varint::decode::usize(&request[5..]).unwrap().0;
            }
            other => break other.unwrap_err(),
        }
    };
    assert!(error.kind() == ErrorKind::Corrupt && client.cells() < 70_000, "{error}");
}

#[test]
fn a_short_item_cannot_be_passed_off_as_a_long_one() {
    // A server with a smaller `inline` than it admits to stands the SHA-256 of "both" in for it.
    let (ours, limits) = (set(&["both"]), Limits::default());
    let settings = crate::Settings { inline: 1, ..Default::default() };
    let mut liar = crate::LiveSet::with_settings(ours.namespaces().next().unwrap(), &settings).unwrap();
    liar.insert("both");
    let (mut client, _) = Client::start(&ours, &Offer::of(&ours).unwrap(), [0; 32], &limits).unwrap();
    let mut run = liar.tables()[0].cells(0..8);
    run.merge(&ours.tables()[0].cells(0..8), crate::riblt::Sign::Plus);
    let Step::Send(request) = client.receive(&Kind::Cells.message(|body| run.write(2, body))).unwrap() else {
        panic!()
    };
    assert_eq!(request[5..], Sha256::digest("both")[..]);
    let error = client.receive(&Kind::Items.message(|body| body.extend(b"\x04both"))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Corrupt);
}

#[test]
fn an_abort_arrives_with_its_kind_and_without_control_codes() {
    for kind in [ErrorKind::Mismatch, ErrorKind::Corrupt, ErrorKind::Limit] {
        let message = abort(kind, &format!("no\n\x1b[2J\u{9b}{}", "é".repeat(1000)));
        for error in [Offer::from_message(&message).unwrap_err(), started_server().receive(&message).unwrap_err()] {
            let text = error.to_string();
            assert!(error.kind() == kind && text.contains("no\\n") && !text.contains(char::is_control), "{text}");
        }
    }
}
