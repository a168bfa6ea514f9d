//! A client's messages. Whatever they are, the server keeps its limits, and sends only the true cells and items.

#![no_main]

use ecmh::{
    Encoder, LiveSet, Namespace,
    session::{Framing, Server, WAIT},
};
use ecmh_fuzz::{
    in_little_memory, sessions,
    sets::{settings, varint},
    sow,
};
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(init: sow("server", sessions::seeds()[0].clone()), |input: &[u8]| {
    in_little_memory(|| _ = check(input));
});

const START: u8 = 0xa0;
const RESTART: u8 = 0xa2;
const FETCH: u8 = 0xa3;

fn check(input: &[u8]) -> Option<()> {
    let (pairing, limits, requests) = sessions::read(input, Framing::server)?;
    let (set, mut server) = (&pairing.server, Server::new(&pairing.server, &limits));
    let (mut bytes, mut restarts, mut stream) = (0, 0, None::<(&Namespace, Encoder)>);
    for request in &requests {
        let Ok(Some(answer)) = server.receive(request) else {
            assert!(server.receive(WAIT).is_err(), "the session goes on after its end");
            break;
        };
        bytes += request.len() + answer.len();
        assert!(bytes as u64 <= limits.bytes);
        if request == WAIT {
            assert!(answer.is_empty());
            continue;
        }
        assert_eq!(Framing::client(&limits).missing(&answer), Ok(0));
        let (kind, asked, sent) = (request[0], &request[5..], &answer[5..]);

        let encode = |namespace, key| {
            (namespace, Encoder::new(namespace, &settings(pairing.layout, 128, key), set.iter()).unwrap())
        };
        if kind == START {
            let is_named = |namespace: &&Namespace| asked[1..].starts_with(namespace.family().name().as_bytes());
            assert!(stream.replace(encode(set.namespaces().find(is_named).unwrap(), None)).is_none());
        } else if kind == RESTART {
            restarts += 1;
            stream = Some(encode(stream.unwrap().0, asked.first_chunk().copied()));
        }
        let (_, encoder) = stream.as_mut().expect("an answer before the start");
        if kind == FETCH {
            check_items(set, asked, sent, limits.item_len);
        } else {
            // A live set keeps its cells up to date, and an encoder works them out afresh.
            assert!(encoder.next_block(varint(sent).0).unwrap().ends_with(sent), "the cells are not the set's");
            assert!(encoder.position() <= limits.cells && restarts <= limits.restarts);
        }
    }
    Some(())
}

fn check_items(set: &LiveSet, ids: &[u8], mut sent: &[u8], longest: usize) {
    for id in ids.chunks(32) {
        let (len, rest) = varint(sent);
        let item;
        (item, sent) = rest.split_at(len);
        assert!(Sha256::digest(item)[..] == *id && set.contains(item) && len <= longest);
    }
    assert!(sent.is_empty());
}
