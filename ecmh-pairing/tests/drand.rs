//! Rounds of every scheme, as blst signs them, and all that must be refused.

use blst::{min_pk, min_sig};
use ecmh::{
    Error, ErrorKind,
    group::{Addend, Point},
};
use ecmh_pairing::{
    bls12_381::{Fp, G1, compress, decompress},
    drand::Chain,
};
use sha2::{Digest, Sha256};

const ROUND_1000: &str =
    "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39";

/// Each scheme's name, the group of its signatures, the group that its tag names, and whether it is chained.
const SCHEMES: [(&str, u8, u8, bool); 4] = [
    ("pedersen-bls-chained", 2, 2, true),
    ("pedersen-bls-unchained", 2, 2, false),
    ("bls-unchained-on-g1", 1, 2, false),
    ("bls-unchained-g1-rfc9380", 1, 1, false),
];

/// A public key, and its signature.
fn sign(seed: u8, group: u8, tag: u8, message: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let tag = format!("BLS_SIG_BLS12381G{tag}_XMD:SHA-256_SSWU_RO_NUL_").into_bytes();
    if group == 1 {
        let key = min_sig::SecretKey::key_gen(&[seed; 32], &[]).unwrap();
        (key.sk_to_pk().compress().into(), key.sign(message, &tag, &[]).compress().into())
    } else {
        let key = min_pk::SecretKey::key_gen(&[seed; 32], &[]).unwrap();
        (key.sk_to_pk().compress().into(), key.sign(message, &tag, &[]).compress().into())
    }
}

fn identity(length: usize) -> Vec<u8> {
    [vec![0xc0], vec![0; length - 1]].concat()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, kind: ErrorKind, part: &str) {
    let error = result.err().expect("a refusal");
    assert!(error.kind() == kind && error.to_string().contains(part), "{error}");
}

#[test]
fn quicknet_signed_round_1000_and_nothing_near_it() {
    let (quicknet, signature) = (Chain::quicknet(), const_hex::decode(ROUND_1000).unwrap());
    let beacon = quicknet.verify(1000, &signature, None).unwrap();
    assert_eq!(beacon.to_string(), "fe290beca10872ef2fb164d2aa4442de4566183ec51c56ff3cd603d930e54fdd");

    let refused = |round, signature: &[u8], part| {
        assert_refused(quicknet.verify(round, signature, None), ErrorKind::Corrupt, part)
    };
    refused(1001, &signature, "does not verify");
    refused(1000, &identity(48), "identity");
    refused(1000, &signature[..47], "47 bytes");
    let point = decompress::<G1>(&signature).unwrap();
    refused(1000, &compress(-point), "does not verify");
    // A point of order 3 leaves every pairing as it was, so this would be a second beacon value for the round.
    let shifted = Point::from(point) + Addend::<G1>::lift(Fp::ZERO).unwrap();
    refused(1000, &compress(shifted.normalise()), "outside the subgroup");
    for bit in 0..8 * signature.len() {
        let mut damaged = signature.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        refused(1000, &damaged, "round 1000");
    }
}

#[test]
fn a_round_verifies_under_its_own_scheme_and_key_alone() {
    for (name, group, tag, is_chained) in SCHEMES {
        for (round, previous) in [(1, &[7; 32][..]), (u64::MAX, &[8; 96])] {
            let message = Sha256::digest([if is_chained { previous } else { &[] }, &round.to_be_bytes()].concat());
            let ((key, signature), (other_key, _)) = (sign(1, group, tag, &message), sign(2, group, tag, &message));
            let verify =
                |name, key: &[u8], round, previous| Chain::new(name, key, 0, 1)?.verify(round, &signature, previous);

            assert_eq!(
                verify(name, &key, round, Some(previous)).unwrap().as_bytes()[..],
                Sha256::digest(&signature)[..]
            );
            for (other, ..) in SCHEMES.into_iter().filter(|scheme| scheme.0 != name) {
                assert_refused(verify(other, &key, round, Some(previous)), ErrorKind::Corrupt, "");
            }
            assert_refused(verify(name, &other_key, round, Some(previous)), ErrorKind::Corrupt, "does not verify");
            assert_refused(verify(name, &key, round - 1, Some(previous)), ErrorKind::Corrupt, "does not verify");
            let kinds =
                [Some(&previous[1..]), None].map(|wrong| verify(name, &key, round, wrong).err().map(|e| e.kind()));
            assert_eq!(kinds, [ErrorKind::Corrupt, ErrorKind::InvalidInput].map(|kind| is_chained.then_some(kind)));
        }
    }
}

#[test]
fn a_chain_needs_a_known_scheme_and_a_real_key() {
    for (name, group, tag, _) in SCHEMES {
        let (key, signature) = sign(1, group, tag, b"");
        // Under the identity as a key, the identity would sign everything.
        assert_refused(Chain::new(name, &identity(key.len()), 0, 3), ErrorKind::Corrupt, "identity");
        assert_refused(Chain::new(name, &signature, 0, 3), ErrorKind::Corrupt, "bytes");
        assert_refused(Chain::new(name, &key, 0, 0), ErrorKind::InvalidInput, "period");
        let verdict = Chain::new(name, &key, 0, 3).unwrap().verify(1, &identity(signature.len()), Some(&[]));
        assert_refused(verdict, ErrorKind::Corrupt, "identity");
    }
    let order_3 = compress(Addend::<G1>::lift(Fp::ZERO).unwrap());
    assert_refused(Chain::new("pedersen-bls-chained", &order_3, 0, 3), ErrorKind::Corrupt, "outside the subgroup");
    let unknown = "bls-bn254-unchained-on-g1";
    assert_refused(Chain::new(unknown, &[1; 128], 0, 3), ErrorKind::Unsupported, unknown);
}

#[test]
fn round_1_is_due_at_genesis() {
    let times = [0, 1, 2, u64::MAX].map(|round| Chain::quicknet().time(round));
    assert_eq!(times, [None, Some(1_692_803_367), Some(1_692_803_370), None]);
}
