//! The laws of a checksum group, for every representation of every family on every back end.

use std::{cell::Cell, collections::HashSet};

use ecmh::{
    Entry, Sketch,
    backend::Backend,
    group::{Addends, ItemHash, Points, shipped},
};
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::{
    common::property::for_all,
    fixture::{Curves, Fixture, Returning, diagonal, hashes, pairs},
};

/// The identity, three images and the negative of the first, as addends.
fn addends(f: &Fixture, [a, b, c, _]: [ItemHash; 4]) -> Addends {
    let mut addends = f.decoded(&f.encoded(&f.points(1))).unwrap();
    f.map(&[a, b, c, a], &mut addends);
    f.negate_addends(&mut addends, 4..5);
    addends
}

/// The same, so many times over, as points to which the last image was added and taken away, so that Z ≠ 1.
fn points(f: &Fixture, hashes: [ItemHash; 4], copies: usize) -> Points {
    let (mut points, mut detour) = (f.points(5 * copies), f.images(&[hashes[3]; 2]));
    f.negate_addends(&mut detour, 1..2);
    f.accumulate(&mut points, &addends(f, hashes), 0, &pairs((0..5 * copies).map(|i| (i, i % 5))));
    f.accumulate(&mut points, &detour, 0, &pairs((0..10 * copies).map(|i| (i / 2, i % 2))));
    points
}

/// The textbook answers for the portable back end, and each of the others must agree.
fn on_each_back_end(curves: Curves, constant: u128) -> (Fixture, impl Iterator<Item = Fixture>) {
    let all = Backend::available().map(move |backend| curves.curve_from(constant, backend));
    (curves.curve_from(constant, Backend::PORTABLE), all)
}

/// Among the 25 pairs are P + P, P − P, and the identity on either side.
fn sums_follow_the_affine_law(curves: Curves) {
    for_all(3, any::<(u128, [ItemHash; 4])>(), |(constant, hashes)| {
        let (portable, all) = on_each_back_end(curves, constant);
        let (law, affine) = (&portable.textbook, portable.read(&portable.sums(&addends(&portable, hashes))));
        assert!(affine.iter().all(|point| law.contains(point)));
        assert!(law.same(&affine[0], &law.identity()) && law.same(&affine[4], &law.negate(&affine[1])));
        let expected = Vec::from_iter((0..25).map(|i| law.add(&affine[i % 5], &affine[i / 5])));
        let equal = Vec::from_iter((0..25).map(|i| law.same(&affine[i % 5], &affine[i / 5])));

        for f in all {
            let (addends, others, each) =
                (addends(&f, hashes), points(&f, hashes, 1), pairs((0..25).map(|i| (i, i / 5))));
            f.assert_same(&others, &affine);
            let (mut mixed, mut full) = (points(&f, hashes, 5), points(&f, hashes, 5));
            assert_eq!(f.equal(&mixed, &addends, &each), equal);
            f.accumulate(&mut mixed, &addends, 0, &each);
            f.combine(&mut full, &others, &each);
            for sums in [&mut mixed, &mut full] {
                f.assert_same(sums, &expected);
                assert!((0..25).all(|i| f.is_identity(sums, i) == law.same(&expected[i], &law.identity())));
                f.negate(sums);
                f.assert_same(sums, &Vec::from_iter(expected.iter().map(|sum| law.negate(sum))));
            }
        }
    });
}

/// So few targets that lanes keep meeting, and so few sources that points repeat and cancel.
fn any_list_of_pairs_is_summed(curves: Curves) {
    let updates = vec((0..9usize, 0..6usize), 0..70);
    for_all(4, (any::<(u128, [ItemHash; 3])>(), updates), |((constant, hashes), updates)| {
        let signed = |f: &Fixture| {
            let mut addends = f.images(&hashes.repeat(2));
            f.negate_addends(&mut addends, 3..6);
            addends
        };
        let (portable, all) = on_each_back_end(curves, constant);
        let (law, affine) = (&portable.textbook, portable.read(&portable.sums(&signed(&portable))));
        let mut expected = vec![law.identity(); 9];
        for &(target, source) in &updates {
            expected[target] = law.add(&expected[target], &affine[source]);
        }

        let opposites = pairs(updates.iter().map(|&(target, source)| (target, (source + 3) % 6)));
        for f in all {
            let mut points = f.points(9);
            f.accumulate(&mut points, &signed(&f), 0, &pairs(updates.iter().copied()));
            f.assert_same(&points, &expected);
            f.accumulate(&mut points, &signed(&f), 0, &opposites);
            assert!((0..9).all(|i| f.is_identity(&points, i)));
        }
    });
}

fn points_survive_a_round_trip(curves: Curves) {
    for_all(8, any::<(u128, [ItemHash; 4])>(), |(constant, hashes)| {
        let (portable, all) = on_each_back_end(curves, constant);
        let bytes = portable.encoded(&portable.sums(&addends(&portable, hashes)));
        for f in all {
            let (points, mut singly) = (points(&f, hashes, 1), Vec::new());
            (0..5).for_each(|i| f.encode(&points, i..i + 1, &mut singly));
            assert_eq!([&f.encoded(&points), &singly], [&bytes; 2]);
            assert_eq!(f.equal(&points, &f.decoded(&bytes).unwrap(), &diagonal(5)), [true; 5]);
        }
    });
}

/// Whatever is accepted must be on the curve, and the one encoding of its point. Flags and spare bits are the highest.
fn changed_encodings_are_refused_or_canonical(curves: Curves) {
    let (accepted, refused) = (Cell::new(0), Cell::new(0));
    let all = Vec::from_iter(Backend::available().map(|backend| curves.curve_from(u128::MAX / 7, backend)));
    let bytes = all[0].encoded(&all[0].sums(&addends(&all[0], hashes(4).try_into().unwrap())));
    let length = all[0].encoded_len();
    let bits = prop_oneof![0..8 * length, 8 * length - 8..8 * length, 4 * length - 8..4 * length];
    for_all(128, (0..5usize, vec(bits, 1..3)), |(point, bits)| {
        let mut changed = bytes[point * length..][..length].to_vec();
        bits.iter().for_each(|bit| changed[bit / 8] ^= 1 << (bit % 8));
        let input = [&bytes[..], &changed].concat();
        let is_point = all[0].curve.accepts(&changed)[0];
        for f in &all {
            let points = f.decoded(&input).map(|addends| f.sums(&addends));
            assert_eq!(
                points.as_ref().map(|points| f.encoded(points)),
                if is_point { Ok(input.clone()) } else { Err(&5) }
            );
        }
        let (f, count) = (&all[0], if is_point { &accepted } else { &refused });
        count.set(count.get() + 1);
        assert!(!is_point || f.textbook.contains(&f.read(&f.sums(&f.decoded(&changed).unwrap()))[0]));
    });
    assert!(accepted.get() > 5 && refused.get() > 10, "{accepted:?} accepted and {refused:?} refused");
}

/// An image depends neither on its batch nor on the half of the hash that belongs to the schedule.
fn maps_land_on_the_curve(curves: Curves) {
    let inputs = [vec![[0; 32], [0xff; 32]], hashes(525)].concat();
    for (&map, backend) in curves.maps.iter().flat_map(|map| Backend::available().map(move |backend| (map, backend))) {
        let f = curves.mapped_curve_from(u128::MAX / 7, map, backend);
        let bytes = f.encoded(&f.sums(&f.images(&inputs)));
        let encodings = Vec::from_iter(bytes.chunks(f.encoded_len()));
        assert_eq!(HashSet::<&&[u8]>::from_iter(&encodings[2..]).len(), 525, "{map:?}");
        assert_eq!(f.encoded(&f.sums(&f.decoded(&bytes).unwrap())), bytes, "{map:?}");

        let alone = |i: usize, rest: [u8; 16]| {
            let image = f.sums(&f.images(&[[&inputs[i][..16], &rest].concat().try_into().unwrap()]));
            assert_eq!(f.encoded(&image), encodings[i], "{map:?}");
            assert!(f.textbook.contains(&f.read(&image)[0]), "{map:?}");
        };
        [0, 1, 511, 512, 526].into_iter().for_each(|i| alone(i, [1; 16]));
        for_all(3, any::<(Index, [u8; 16])>(), |(i, rest)| alone(i.index(inputs.len()), rest));
    }
}

fn sets_reconcile(curves: Curves) {
    for backend in Backend::available() {
        let namespace = curves.curve_from(u128::MAX / 7, backend).curve.namespace();
        let item = |i: u32| i.to_be_bytes().to_vec();
        let [left, right] = [0..60, 12..70].map(|range| {
            let mut sketch = Sketch::new(&namespace, 80).unwrap();
            sketch.insert_all(range.map(item));
            sketch
        });
        let received =
            Sketch::from_bytes_in(&namespace, &Default::default(), &left.to_bytes().unwrap(), &Default::default());
        let difference = received.unwrap().diff(&right).unwrap();
        assert_eq!(difference.left(), Vec::from_iter((0..12).map(item).map(Entry::Item)));
        assert_eq!(difference.right(), Vec::from_iter((60..70).map(item).map(Entry::Item)));
    }
}

/// The batches are long enough to fill the widest vectors, and to leave one part empty.
fn back_ends_agree(curves: Curves) {
    for_all(4, (any::<u128>(), vec(any::<ItemHash>(), 0..40)), |(constant, hashes)| {
        let (portable, mut all) = on_each_back_end(curves, constant);
        let bytes = |f: &Fixture| f.encoded(&f.sums(&f.images(&hashes)));
        assert!(all.all(|f| bytes(&f) == bytes(&portable)));
    });
}

macro_rules! group_laws {
    ($module:ident, $representation:ident, $_family:ident) => {
        mod $module {
            group_laws!($representation: sums_follow_the_affine_law any_list_of_pairs_is_summed
                points_survive_a_round_trip changed_encodings_are_refused_or_canonical maps_land_on_the_curve
                sets_reconcile back_ends_agree);
        }
    };
    ($representation:ident: $($law:ident)*) => {$(
        #[test]
        fn $law() {
            super::$law(super::Curves::of::<super::shipped::$representation>());
        }
    )*};
}
ecmh::for_each_representation!(group_laws);
