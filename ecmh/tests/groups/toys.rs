//! The production formulas and codecs, run exhaustively on the groups of `specs/toy/`.

use std::collections::HashSet;

use ecmh::backend::Backend;

use crate::fixture::{Curves, Returning, diagonal, hashes, pairs};

ecmh::__macros::fields!(ecmh, "*", "specs/toy/fields");
ecmh::__macros::families!(ecmh, "*", "specs/toy/families");

mod fields {
    use super::*;
    use crate::field_laws;

    for_each_field!(field_laws);
}

/// `constant` numbers a field element whose curve, by PARI's count, has the cofactor times a prime as its order.
fn exhaust(Curves { field, maps, curve }: Curves, constant: u32) {
    for backend in Backend::available() {
        let with_map = |map| curve(field, field.nth(constant), map, backend).expect("the constant gives a curve");
        let f = with_map(maps[0]);
        let length = f.encoded_len();

        // The byte strings that decode are the elements of the group, once each.
        let strings = Vec::from_iter((0..1u32 << (8 * length)).flat_map(|n| n.to_le_bytes().into_iter().take(length)));
        let verdicts = strings.chunks(length).zip(f.curve.accepts(&strings));
        let valid = Vec::from_iter(verdicts.filter_map(|(bytes, is_point)| is_point.then_some(bytes)));
        let addends = f.decoded(&valid.concat()).unwrap();
        let (affine, order) = (f.read(&f.sums(&addends)), f.textbook.count(field));
        assert!(affine.iter().all(|point| f.textbook.contains(point)));
        assert_eq!((valid.len(), f.encoded(&f.sums(&addends))), (order, valid.concat()));

        // In the order of the multiples of a generator, by the textbook, the sum of elements i and j is element i + j.
        let multiples = |generator| {
            let next = |point: &_| {
                Some(f.textbook.add(point, generator)).filter(|p| !f.textbook.same(p, &f.textbook.identity()))
            };
            Vec::from_iter(std::iter::successors(Some(f.textbook.identity()), next))
        };
        let multiples = affine.iter().map(multiples).find(|all| all.len() == order).expect("the group is cyclic");
        let index =
            Vec::from_iter(multiples.iter().map(|p| affine.iter().position(|q| f.textbook.same(p, q)).unwrap()));
        let encodings = Vec::from_iter(index.iter().flat_map(|&i| valid[i]).copied());
        let (addends, encodings) = (f.decoded(&encodings).unwrap(), encodings.repeat(2));

        // `points[i]` is element i + shift, and its coordinates grow less and less plain.
        let (mut points, mut shift) = (f.sums(&addends), 0);
        for j in 0..order {
            let (with_j, expected) =
                (pairs((0..order).map(|i| (i, j))), |shift| &encodings[shift % order * length..][..order * length]);
            let equal = Vec::from_iter((0..order).map(|i| (i + shift) % order == j));
            assert_eq!(f.equal(&points, &addends, &with_j), equal);
            assert!((0..order).all(|i| f.is_identity(&points, i) == ((i + shift) % order == 0)));

            let mut sums = points.clone();
            f.combine(&mut sums, &points, &pairs((0..order).map(|i| (i, (j + order - shift) % order))));
            f.accumulate(&mut points, &addends, 0, &with_j);
            shift = (shift + j) % order;
            assert!(f.encoded(&sums) == expected(shift) && f.encoded(&points) == expected(shift), "a sum is wrong");
        }

        let (mut negated_points, mut negated_addends) = (f.sums(&addends), addends.clone());
        f.negate(&mut negated_points);
        f.negate_addends(&mut negated_addends, 0..order);
        f.assert_same(&negated_points, &Vec::from_iter(multiples.iter().map(|point| f.textbook.negate(point))));
        assert_eq!(f.equal(&negated_points, &negated_addends, &diagonal(order)), vec![true; order]);

        // So many hashes that a map meets each of its special inputs.
        let valid = HashSet::<&[u8]>::from_iter(valid);
        for &map in maps {
            let f = with_map(map);
            let images = f.images(&hashes(16 * order));
            let (bytes, points) = (f.encoded(&f.sums(&images)), f.sums(&images));
            assert!(f.equal(&points, &f.decoded(&bytes).unwrap(), &diagonal(images.len())).iter().all(|&equal| equal));
            let reached = HashSet::from_iter(bytes.chunks(length));
            assert!(reached.is_subset(&valid) && reached.len() > order / 4, "{map:?} reaches {}", reached.len());
        }
    }
}

macro_rules! toys {
    ($($(#[$attribute:meta])* $test:ident: $representation:ident($constant:literal);)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $test() {
            exhaust(Curves::of::<$representation>(), $constant);
        }
    )*};
}

toys! {
    binary7_unscaled: Binary7Unscaled(3);
    binary7_extended: Binary7Extended(3);
    binary7_lambda: Binary7Lambda(3);
    binary10_unscaled: Binary10Unscaled(38);
    binary10_extended: Binary10Extended(38);
    binary10_lambda_w: Binary10LambdaW(38);
    binary11_unscaled: Binary11Unscaled(22);
    edwards7: Edwards7Cached(10);
    edwards8: Edwards8Cached(10);
    edwards4x2: Edwards4x2Cached(15);
    twisted9: Twisted9Niels(19);
    twisted4x2: Twisted4x2Niels(14);
    weier8_jacobian: Weier8Jacobian(26);
    weier8_projective: Weier8Projective(26);
    weier4x2_projective: Weier4x2Projective(12);
    weier7_jacobian_of_even_order: Weier7Jacobian(3);
    the_formula_of_the_guide: Binary7SquaresFirst(3);

    #[should_panic = "a sum is wrong"]
    a_wrong_term_is_caught: Binary7WrongTerm(3);
    #[should_panic = "a sum is wrong"]
    an_undeclared_exception_is_caught: Binary7NoDoubling(3);
}

#[test]
fn the_guide_shows_the_specs_that_are_tested() {
    let read = |path: &str| std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let guide = read("../docs/add-a-family.md");
    for spec in ["fields/gf2_11", "families/binary11", "squares-first"] {
        assert!(guide.contains(&read(&format!("specs/toy/{spec}.toml"))), "{spec}");
    }
}
