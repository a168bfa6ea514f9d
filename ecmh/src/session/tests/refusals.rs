//! Limits, and peers that break the protocol.

use alloc::{format, string::ToString, vec, vec::Vec};

use rand::SeedableRng;

use super::{Setup, TestRng, set};
use crate::{
    ErrorKind, Limit, Limits,
    format::put_varint,
    ids::Node,
    riblt::tests::ids,
    session::{Client, Framing, Offer, Options, Server, abort, message::Kind, piece},
};

/// A request that begins with the price of a copy.
fn request(kind: Kind, price: u64, number: u64, nodes: &[Node]) -> Vec<u8> {
    kind.message(|body| {
        [price, number].into_iter().for_each(|value| put_varint(body, value));
        Node::write_all(nodes, body);
    })
}

fn more(cells: u64) -> Vec<u8> {
    request(Kind::More, 0, cells, &[])
}

fn pick(ids: u64, rest: &[u8]) -> Vec<u8> {
    Kind::Pick.message(|body| {
        put_varint(body, ids);
        body.extend(rest);
    })
}

fn give(flags: u8, text: &[u8]) -> Vec<u8> {
    Kind::Give.message(|body| body.extend([&[flags], text].concat()))
}

/// A server of 100 items that has answered its first request.
fn started_server() -> Server {
    let (set, limits) = (set(&ids(&mut TestRng::seed_from_u64(1), 100)), Limits::default());
    let mut server = Server::new(&set, &limits);
    server.receive(&Client::start(&set, &Offer::of(&set).unwrap(), [0; 32], &limits).unwrap().1).unwrap();
    server
}

#[test]
fn another_version_names_the_side_to_upgrade() {
    for (version, side) in [(1, "on the server"), (3, "on the client")] {
        let mut offer = Offer::of(&set(&["a"])).unwrap().to_message();
        offer[13] = version;
        let error = Offer::from_message(&offer).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().ends_with(side), "{error}");
    }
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
        assert_eq!(read(&[start, &[2], &later, known, &[0], b"\0news"]), Ok(offer.clone()));
        let error = read(&[start, &[1], &later, &[0]]).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("number 99"), "{error}");
    }
}

#[test]
fn a_served_table_is_only_for_a_client_that_follows_its_hint() {
    let (set, limits) = (set(&["a"]), Limits::default());
    let mut offer = Offer::of(&set).unwrap();
    offer.set_hint(b"csv\nkey,id").unwrap();
    assert_eq!(Client::start(&set, &offer, [0; 32], &limits).unwrap_err().kind(), ErrorKind::Mismatch);
    let options = Options { follows_hint: true, ..Options::default() };
    assert!(Client::start_with(&set, &offer, [0; 32], &limits, &options).is_ok());
}

#[test]
fn each_limit_holds_on_either_side() {
    let mut items = ids(&mut TestRng::seed_from_u64(1), 4000);
    items[3999].resize(5000, 0);
    let usual = Limits::default();
    let tight = [
        (Limits { cells: 0, ..usual }, Limit::Cells),
        (Limits { cells: 399, ..usual }, Limit::Cells),
        (Limits { bytes: 6000, ..usual }, Limit::Bytes),
        (Limits { item_len: 4999, ..usual }, Limit::ItemLen),
    ];
    // The first difference is found by cells, and the second by a copy or a list.
    for (ours, theirs) in [(&items[..3800], &items[200..]), (&items[..200], &items[3800..])] {
        let (ours, theirs) = (set(ours), set(theirs));
        for (limits, limit) in tight {
            for setup in Setup::either(limits) {
                assert_eq!(setup.run(&ours, &theirs).unwrap_err().limit(), Some(limit));
            }
        }
        let [memory, _] = Setup::either(Limits { memory: 4000, ..usual });
        assert_eq!(memory.run(&ours, &theirs).unwrap_err().limit(), Some(Limit::Memory));
        // A limit is no obstacle until the last cell that it allows has proved too few.
        for setup in Setup::either(Limits { cells: 530, item_len: 5000, ..usual }) {
            assert_eq!(setup.run(&ours, &theirs).unwrap().difference.len(), 400);
        }
    }
}

#[test]
fn items_are_given_only_if_both_agree_and_within_the_limit() {
    let (ours, theirs) = (set(&["ash", "elm", "oak"]), set(&["oak"]));
    let outcome = |setup: Setup| setup.run(&ours, &theirs).map(|outcome| outcome.given.len()).map_err(|e| e.kind());
    assert_eq!(outcome(Setup::pushing(8)), Ok(2));
    assert_eq!(outcome(Setup::pushing(7)), Err(ErrorKind::Limit));
    assert_eq!(outcome(Setup { accept: None, ..Setup::pushing(8) }), Err(ErrorKind::Mismatch));
    assert_eq!(outcome(Setup { accept: Some(8), ..Setup::default() }), Ok(0));

    let mut server = started_server();
    server.accept_items(100);
    server.receive(&give(0, b"\0\x01b\x01a\x01b")).unwrap();
    assert_eq!(server.take_items(), [b"a", b"b"]);
    assert_eq!(server.receive(&Kind::Done.message(|_| {})), Ok(None));

    let mut server = started_server();
    server.accept_items(1 << 23);
    server.receive(&give(1, &[&[1][..], &vec![7; piece::FULL], &[0]].concat())).unwrap();
    assert!(server.take_items().is_empty() && server.receive(&Kind::Done.message(|_| {})).is_err());
}

#[test]
fn a_piece_is_bounded_however_well_it_compresses() {
    let limits = Limits { item_len: 100, ..Limits::default() };
    let refusal = |flags: u8, text: &[u8]| {
        let body = [&[flags | 2], &miniz_oxide::deflate::compress_to_vec(text, 1)[..]].concat();
        piece::read(crate::format::Reader::new(&body), &limits, &mut |_| Ok(())).unwrap_err().to_string()
    };
    assert!(refusal(0, &vec![0; 5 << 20]).contains("limit of 100 bytes"));
    assert!(refusal(0, &[&[1][..], &[7; 101], &[0]].concat()).contains("limit of 100 bytes"));
    assert!(refusal(0, &vec![0; piece::FULL + 3]).contains("overfull"));
    assert!(refusal(1, b"\0\x01a").contains("neither full nor the last"));
    assert!(refusal(0, b"\x01a").contains("ends early"));
}

#[test]
fn an_impossible_message_is_refused_by_its_head() {
    let limits = Limits { bytes: 1 << 20, ..Limits::default() };
    let (client, server) = (Framing::client(&limits), Framing::server(&limits));
    for (framing, head) in [
        (client, &b"H"[..]),
        (client, b"\xa0"),
        (server, b"\x91"),
        (server, b"\xa1\0\0\x01\0"),
        (server, b"\xa7\x01\0\0\0"),
    ] {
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
    let descend = |levels, depth| request(Kind::Descend, 0, levels, &[Node::around(0, depth)]);
    let fetch = |nodes: &[u8]| Kind::Fetch.message(|body| body.extend(nodes));
    let requests = [
        [more(0), more(8 * 100 + 4096), more(1 << 60), give(0, b"\0")],
        [descend(9, 1), descend(3, 30), Kind::Next.message(|_| {}), Kind::Start.message(|_| {})],
        // No node; the root twice; one past the last of its depth; one too deep.
        [fetch(&[]), fetch(&[0, 0]), fetch(&[9, 2]), fetch(&[1, 33])],
        // Nothing; half an ID; a bad node after an ID; too many IDs.
        [pick(0, &[]), pick(1, &[0; 8]), pick(1, &[0; 18]), pick(8193, &[0; 16 * 8193])],
    ];
    for request in requests.as_flattened() {
        let mut server = started_server();
        assert_eq!(server.receive(request).unwrap_err().kind(), ErrorKind::Corrupt);
        assert_eq!(server.receive(&more(1)).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn a_server_bounds_its_work() {
    let restart = Kind::Restart.message(|body| body.extend([[0].as_slice(), &[8; 33]].concat()));
    let repeated = [
        (more(1), 127),
        (request(Kind::Descend, 0, 1, &[Node::ROOT]), (16 * 100 + 256) / 101),
        (request(Kind::Descend, 0, 0, &Vec::from_iter((0..900).map(|key| Node::around(key, 32)))), 2),
        (Kind::Fetch.message(|body| body.push(0)), 2),
        (request(Kind::More, 1 << 40, 1, &[]), 2),
        (pick(900, &[0; 16 * 900]), 2),
        (restart, 2),
    ];
    for (request, answered) in repeated {
        let mut server = started_server();
        assert_eq!((0..1000).take_while(|_| server.receive(&request).is_ok()).count(), answered);
    }
}

#[test]
fn pieces_are_no_small_requests_however_well_they_compress() {
    let mut server = started_server();
    server.accept_items(1 << 23);
    (0..126).for_each(|_| assert!(server.receive(&more(1)).is_ok()));
    let full = miniz_oxide::deflate::compress_to_vec(&vec![0; piece::FULL + 2], 9);
    assert!(full.len() < 4086, "{}", full.len());
    server.receive(&give(3, &full)).unwrap();
    server.receive(&give(0, b"\0\x01a")).unwrap();
    assert_eq!(server.take_items(), [&b""[..], b"a"]);
}

#[test]
fn a_server_sends_no_copy_that_its_own_limit_would_cut_short() {
    let set = set(&ids(&mut TestRng::seed_from_u64(1), 100));
    for (bytes, answer) in [(3400, Kind::Cells), (3600, Kind::Items)] {
        let limits = Limits { bytes, ..Limits::default() };
        let mut server = Server::new(&set, &limits);
        server.receive(&Client::start(&set, &Offer::of(&set).unwrap(), [0; 32], &limits).unwrap().1).unwrap();
        assert_eq!(server.receive(&request(Kind::More, 1 << 20, 1, &[])).unwrap().unwrap()[0], answer as u8);
    }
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
