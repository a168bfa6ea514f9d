//! The engine on real groups and in every mode, and the vectors of `docs/formats.md`.

use std::{fmt::Write, format, string::String};

use super::*;
use crate::{Digest, Entry, Hashing, Limits, SketchHeader, group::Xor, riblt::Generator};

/// The hash of Bitcoin's first block.
fn genesis() -> Namespace {
    Namespace::new("000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f".parse().unwrap()).unwrap()
}

fn reconcile(namespace: &Namespace, settings: &Settings) -> Vec<u8> {
    let mut rng = TestRng::seed_from_u64(1);
    let items: Vec<_> = ids(&mut rng, 150).into_iter().zip(mixed(&mut rng, 150)).flat_map(<[_; 2]>::from).collect();
    let sent = bytes(&sketch_with(namespace, settings, &items[20..], 150));
    let theirs = Sketch::from_bytes_in(namespace, settings, &sent, &Limits::default()).unwrap();
    assert!(bytes(&theirs) == sent);
    let difference = sketch_with(namespace, settings, &items[..270], 150).diff(&theirs).unwrap();
    assert_eq!((difference.left().len(), difference.right().len()), (20, 30), "{settings:?}");
    assert!(difference.left().contains(&Entry::Item(items[0].clone())));
    sent
}

#[test]
fn every_hash_mode_and_generator_reconciles_and_is_its_own() {
    let mut cells = BTreeSet::new();
    for namespace in [genesis(), Namespace::around("xor", BEACON, Backend::cached(), Xor)] {
        for &(_, hashing) in Hashing::CODES {
            // An XOR of linear maps is no checksum at all: any three IDs pass for their XOR.
            if namespace.curve().is_none() && matches!(hashing, Hashing::ProjectedIds(_)) {
                continue;
            }
            for &(_, generator) in Generator::CODES {
                let sent =
                    reconcile(&namespace, &Settings { hashing, generator: Some(generator), ..Settings::default() });
                assert!(cells.insert(sent[sent.len() - 1000..sent.len() - 32].to_vec()));
            }
        }
    }
}

#[test]
#[cfg(feature = "all-families")]
fn ristretto255_reconciles_and_refuses_other_encodings() {
    let namespace = Namespace::derive("ristretto255".parse().unwrap(), BEACON, "").unwrap();
    let sent = reconcile(&namespace, &Settings::default());
    assert_eq!(*Sketch::from_bytes(&sent, &Limits::default()).unwrap().settings(), Settings::default());
    // The generator, and a negative field element (RFC 9496, appendix A).
    let generator = const_hex::decode("e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76").unwrap();
    assert_eq!(Digest::from_bytes(&namespace, &generator).unwrap().to_bytes(), generator);
    assert!(Digest::from_bytes(&namespace, &[&[1][..], &[0; 31]].concat()).is_err());
}

/// Runs of one item put one point in every lane, and lanes in one cell. Removing them again meets opposite points.
#[test]
fn repeated_and_opposite_points_agree_on_every_back_end() {
    use crate::{
        field::Field,
        group::{Curve, shipped::Binary127Unscaled},
    };
    let mut rng = TestRng::seed_from_u64(2);
    let (constant, distinct) = (Field::from_hash(&rng.random::<[u8; 16]>()), ids(&mut rng, 400));
    let items: Vec<_> = distinct.iter().flat_map(|id| vec![id.clone(); rng.random_range(1..6)]).collect();
    let (settings, mut expected) = (Settings::default(), None);
    for backend in Backend::available() {
        let namespace =
            Namespace::around("curve", BEACON, backend, Curve::<Binary127Unscaled>::new(constant, backend).unwrap());
        let expected = expected.get_or_insert_with(|| {
            [&items[..], &items[..3], &[]].map(|items| oracle::sketch(&namespace, &settings, items, 70))
        });
        let mut sketch = sketch_with(&namespace, &settings, &items, 70);
        assert!(bytes(&sketch) == expected[0], "{backend}");
        sketch.remove_all(&items[3..]);
        assert!(bytes(&sketch) == expected[1], "{backend}");
        sketch.remove_all(&items[..3]);
        assert!(bytes(&sketch) == expected[2], "{backend}");
    }
}

#[test]
fn a_file_names_all_that_is_needed_to_read_it() {
    let namespace = Namespace::derive(crate::Family::default(), BEACON, "a domain").unwrap();
    let settings =
        Settings { inline: 7, hashing: Hashing::ProjectedIds(crate::Projection::Gf2_127), ..Settings::default() };
    let mut sketch = sketch_with(&namespace, &settings, &["ash", "elm"], 9);
    sketch.set_hint(b"trees").unwrap();
    let header = SketchHeader::parse(&bytes(&sketch)).unwrap();
    assert_eq!((header.cells(), header.items(), header.hint()), (9, 2, &b"trees"[..]));
    let read = Sketch::from_bytes(&bytes(&sketch), &Limits::default()).unwrap();
    assert_eq!((read.namespace(), read.settings(), read.hint()), (&namespace, &settings, &b"trees"[..]));
}

#[test]
fn the_committed_vectors_hold() {
    let (namespace, plain) = (genesis(), Settings::default());
    let keyed = Settings { schedule_key: Some([0x42; 32]), ..plain.clone() };
    let items = [vec![], b"abc".to_vec(), b"abc\0".to_vec(), (0..32).collect(), (0..129).collect()];

    let mut text = String::new();
    let mut line = |name: &str, value: String| writeln!(text, "{}", format!("{name} = {value}").trim_end()).unwrap();
    line("family", format!("{}", namespace.family()));
    line("beacon", format!("{}", namespace.beacon()));
    line("key", const_hex::encode([0x42; 32]));
    for (i, item) in items.iter().enumerate() {
        let (hash, mut point, mut digest) =
            (oracle::symbol(&namespace, &plain, item).2, Vec::new(), Digest::new(&namespace));
        namespace.checksum().encode(sketch_with(&namespace, &plain, &[item], 1).cells.columns().1, 0..1, &mut point);
        digest.insert(item);
        line(&format!("item.{i}"), const_hex::encode(item));
        line(&format!("item.{i}.hash"), const_hex::encode(hash));
        line(&format!("item.{i}.point"), const_hex::encode(point));
        line(&format!("item.{i}.cells"), format!("{:?}", oracle::schedule(&namespace, &plain, hash, 1000)));
        line(&format!("item.{i}.keyed-cells"), format!("{:?}", oracle::schedule(&namespace, &keyed, hash, 1000)));
        line(&format!("item.{i}.digest"), format!("{digest}"));
    }
    assert!(text == include_str!("../../../tests/data/v1/steps.txt"), "the vectors are now:\n{text}");
}
