//! G1 and G2 against the vectors of RFC 9380 and arkworks.

#[path = "../../ecmh/tests/common/property.rs"]
mod property;

use ark_ec::{
    AffineRepr, CurveGroup,
    short_weierstrass::{Affine as Theirs, SWCurveConfig},
};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use ecmh::{
    field::Field,
    group::{Addend, Point},
};
use ecmh_pairing::bls12_381::{Fault, G1, G2, Subgroup, compress, decompress};
use property::for_all;
use proptest::prelude::any;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// The order of both subgroups.
const R: [u64; 4] = [0xffffffff00000001, 0x53bda402fffe5bfe, 0x3339d80809a1d805, 0x73eda753299d7d48];

trait Peer: Subgroup {
    type Config: SWCurveConfig;
    const VECTORS: &str;
    const TAG: &str;
    /// RFC 9380's `h_eff`.
    const CLEARER: &str;
    /// The small primes that divide the cofactor.
    const SMALL_PRIMES: &[u32];
}

impl Peer for G1 {
    type Config = ark_bls12_381::g1::Config;
    const VECTORS: &str = include_str!("data/g1-rfc9380.txt");
    const TAG: &str = "QUUX-V01-CS02-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
    const CLEARER: &str = "d201000000010001";
    const SMALL_PRIMES: &[u32] = &[3, 11, 10177, 859267, 52437899];
}

impl Peer for G2 {
    type Config = ark_bls12_381::g2::Config;
    const VECTORS: &str = include_str!("data/g2-rfc9380.txt");
    const TAG: &str = "QUUX-V01-CS02-with-BLS12381G2_XMD:SHA-256_SSWU_RO_";
    const CLEARER: &str = "bc69f08f2ee75b3584c6a0ea91b352888e2a8e9145ad7689986ff031508ffe1329c2f178731db956d82bf015d1212b02\
                           ec0ec69d7477c1ae954cbc06689f6a359894c0adebbf6b4e8020005aaa95551";
    const SMALL_PRIMES: &[u32] = &[13, 23, 2713, 11953, 262069];
}

fn their_bytes<C: Peer>(point: Theirs<C::Config>) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_compressed(&mut bytes).unwrap();
    bytes
}

/// Points of the whole curve, which all but never lie in the subgroup.
fn curve_points<C: Peer>() -> impl Iterator<Item = Point<C>> {
    let hashes = Xoshiro256PlusPlus::seed_from_u64(0).random_iter::<[u8; 96]>();
    hashes.filter_map(|hash| Addend::lift(C::Coordinate::from_hash(&hash))).map(Point::from)
}

fn the_rfcs_vectors_pass<C: Peer>() {
    let vectors = Vec::from_iter(C::VECTORS.lines().skip(1).map(|line| line.split_once(':').unwrap()));
    assert_eq!(vectors.len(), 5);
    for (expected, message) in vectors {
        let Addend([x, y]) = C::hash(message.as_bytes(), C::TAG.as_bytes()).normalise();
        assert_eq!(format!("{x:?}{y:?}").replace("0x", ""), expected);
    }
}

fn multiples_and_encodings_agree<C: Peer>() {
    // The first scalar only makes a point whose Z is not 1.
    let check = |[first, k]: [[u64; 4]; 2]| {
        let start = Point::from(C::GENERATOR).times(&first);
        let theirs = Theirs::<C::Config>::generator().mul_bigint(first).into_affine().mul_bigint(k).into_affine();
        let point = start.times(&k);
        assert_eq!(start.times_by_jacobian_table(&k), point);
        assert_eq!(compress(point.normalise()), their_bytes::<C>(theirs));
        assert_eq!(decompress(&their_bytes::<C>(theirs)), Ok(point.normalise()));
    };
    for_all(8, any::<[[u64; 4]; 2]>(), check);
    [[u64::MAX; 4], [2, 0, 0, 0], R].into_iter().for_each(|k| check([[7; 4], k]));
    assert!(Point::from(C::GENERATOR).times(&R).is_identity());
}

fn cofactors_clear_as_by_multiplication<C: Peer>() {
    let clearer = num_bigint::BigUint::parse_bytes(C::CLEARER.as_bytes(), 16).unwrap().to_u64_digits();
    for point in curve_points::<C>().take(4).chain([C::GENERATOR.into(), Point::identity()]) {
        let cleared = C::clear_cofactor(point);
        assert_eq!(cleared, point.times(&clearer));
        assert!(cleared.times(&R).is_identity() && C::contains(cleared.normalise()));
    }
}

/// A faulty test of membership would pass the points of some one small order, alone or added to the subgroup.
fn no_other_point_is_in_the_subgroup<C: Peer>() {
    let limbs = <C::Config as ark_ec::CurveConfig>::COFACTOR;
    let cofactor = num_bigint::BigUint::from_bytes_le(&Vec::from_iter(limbs.iter().flat_map(|l| l.to_le_bytes())));
    let of_order = |prime: u32| {
        let mut rest = cofactor.clone();
        while &rest % prime == 0u8.into() {
            rest /= prime;
        }
        assert!(rest < cofactor);
        curve_points::<C>().map(|p| p.times(&R).times(&rest.to_u64_digits())).find(|p| !p.is_identity()).unwrap()
    };
    for point in C::SMALL_PRIMES.iter().map(|&prime| of_order(prime)).chain(curve_points().take(4)) {
        for point in [point, point + C::GENERATOR] {
            assert_eq!(decompress::<C>(&compress(point.normalise())), Err(Fault::OutsideSubgroup));
        }
    }
}

fn each_element_has_one_encoding<C: Peer>() {
    let (length, generator) = (C::Coordinate::BYTES, compress(C::GENERATOR));
    for wrong in [&[][..], &generator[1..], &[&generator[..], &[0]].concat()] {
        assert_eq!(decompress::<C>(wrong), Err(Fault::Length));
    }
    // Adding p to the last coefficient of an abscissa leaves the flags alone if the coefficient is small enough.
    let p = num_bigint::BigUint::parse_bytes(C::Coordinate::CHARACTERISTIC.as_bytes(), 16).unwrap();
    let multiples = (2..).map(|k| compress(Point::from(C::GENERATOR).times(&[k]).normalise()));
    let unreduced = multiples.filter(|bytes| bytes[length - 48] & 0x1f < 4).take(1).map(|bytes| {
        let (first, last) = bytes.split_at(length - 48);
        [first, &(num_bigint::BigUint::from_bytes_be(last) + &p).to_bytes_be()].concat()
    });
    let small = (0..8).map(|n| [vec![0; length - 1], vec![n]].concat());
    let mut outcomes = Vec::new();
    for mut bytes in small.chain(unreduced).chain([generator, vec![0xff; length]]) {
        for flags in 0..8 {
            bytes[0] = bytes[0] & 0x1f | flags << 5;
            let (ours, theirs) = (decompress::<C>(&bytes), Theirs::<C::Config>::deserialize_compressed(&bytes[..]));
            assert_eq!(ours.ok().map(compress), theirs.is_ok().then(|| bytes.clone()), "{bytes:x?}");
            outcomes.push(ours.err());
        }
    }
    assert_eq!(outcomes.iter().filter(|fault| fault.is_none()).count(), 3);
    assert!([Fault::Encoding, Fault::OffCurve].iter().all(|&fault| outcomes.contains(&Some(fault))));
}

macro_rules! in_both_groups {
    ($($test:ident),*) => {
        mod g1 { $(#[test] fn $test() { super::$test::<super::G1>() })* }
        mod g2 { $(#[test] fn $test() { super::$test::<super::G2>() })* }
    };
}
in_both_groups!(
    the_rfcs_vectors_pass,
    multiples_and_encodings_agree,
    cofactors_clear_as_by_multiplication,
    no_other_point_is_in_the_subgroup,
    each_element_has_one_encoding
);
