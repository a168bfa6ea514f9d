//! Encoded points. One that is accepted has no other encoding and lies in the group, and all back ends agree on
//! which those are.

#![no_main]

use ecmh::{
    Digest, Namespace,
    backend::Backend,
    field::Field,
    group::{Codec, FamilyModel, FamilySpec, Model, Representation, shipped},
};
use ecmh_fuzz::{
    in_little_memory,
    sets::{ITEMS, NAMESPACES},
    sow,
};

libfuzzer_sys::fuzz_target!(init: sow("points", seeds()), |input: &[u8]| in_little_memory(|| _ = check(input)));

/// A byte that chooses the namespace, then the identity and four other points, which overfill any vector.
fn seeds() -> impl Iterator<Item = Vec<u8>> {
    NAMESPACES.iter().zip(0..).map(|(namespace, choice)| {
        let (mut digest, mut seed) = (Digest::new(namespace), vec![choice]);
        for item in &ITEMS[..5] {
            seed.extend(digest.to_bytes());
            digest.insert(item);
        }
        seed
    })
}

fn check(input: &[u8]) -> Option<()> {
    let (&choice, bytes) = input.split_first()?;
    let namespace = NAMESPACES.get(usize::from(choice))?;
    let len = Digest::new(namespace).to_bytes().len();
    let bytes = &bytes[..bytes.len().min(9 * len)];

    let digests = Vec::from_iter(bytes.chunks(len).map(|bytes| Digest::from_bytes(namespace, bytes).ok()));
    let mut sum = Digest::new(namespace);
    for (digest, bytes) in digests.iter().zip(bytes.chunks(len)) {
        let Some(digest) = digest else { continue };
        assert_eq!(digest.to_bytes(), bytes, "a point has two encodings");
        sum.merge(digest).unwrap();
    }
    if let Some(curve) = namespace.curve() {
        // Edwards curves are used whole, and twisted ones modulo a point of order 2.
        let name = namespace.family().name();
        let cofactor = if name.starts_with("edwards") { 4 } else { 1 + u128::from(name.starts_with("twisted")) };
        assert_eq!(
            multiple(&multiple(&sum, cofactor), curve.r),
            Digest::new(namespace),
            "a point is outside the group"
        );
    }

    let accepted = Vec::from_iter(digests.iter().map(Option::is_some).take(bytes.len() / len));
    macro_rules! check_family {
        ($_snake:ident, $spec:ident) => {
            if namespace.family().name() == shipped::$spec::NAME {
                check_batch::<shipped::$spec, _>(namespace, &bytes[..accepted.len() * len], &accepted);
            }
        };
    }
    ecmh::for_each_family!(check_family);
    Some(())
}

fn multiple(point: &Digest, k: u128) -> Digest {
    (0..=k.ilog2()).rev().fold(Digest::new(point.namespace()), |mut sum, bit| {
        sum.merge(&sum.clone()).unwrap();
        if k >> bit & 1 == 1 {
            sum.merge(point).unwrap();
        }
        sum
    })
}

/// The same encodings as one batch, under each codec of the model.
fn check_batch<S: FamilySpec<Fastest = R>, R: Representation<Model: FamilyModel>>(
    namespace: &Namespace,
    bytes: &[u8],
    accepted: &[bool],
) {
    let Some(curve) = namespace.curve() else { return };
    let drawn = R::Field::from_hash(&curve.constant.to_le_bytes());
    let model = R::Model::new(if S::GLS { drawn.square().square() } else { drawn }).unwrap();
    let codecs = if R::Field::CHARACTERISTIC == "2" { &[Codec::X, Codec::W][..] } else { &[Codec::X] };
    for &codec in codecs {
        let mut verdicts = Vec::from_iter((codec == R::CODEC).then(|| accepted.to_vec()));
        for backend in Backend::available() {
            let points = model.decode(backend, codec, bytes);
            verdicts.push(points.iter().map(Option::is_some).collect());
            let valid = bytes.chunks(R::Model::ENCODED_LEN).zip(&points).filter(|(_, point)| point.is_some());
            let mut again = Vec::new();
            model.encode(backend, codec, &Vec::from_iter(points.iter().flatten().copied()), &mut again);
            assert!(valid.flat_map(|(bytes, _)| bytes).eq(&again), "a point has two encodings on {backend}");
        }
        assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]), "{verdicts:?}");
    }
}
