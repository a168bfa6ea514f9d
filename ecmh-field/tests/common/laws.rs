//! What every generated field must do, by the axioms and by `num-bigint`.

use ecmh_field::backend::Backend;

use super::{
    subject::{CASES, Subject},
    value::Value,
};

/// One test that holds a field to all the laws.
#[macro_export]
macro_rules! field_laws {
    ($test:ident, $field:ident) => {
        #[test]
        fn $test() {
            $crate::common::laws::all(&$crate::common::subject::Subject::of::<$field>());
        }
    };
}

pub fn all(field: &Subject) {
    unaided(field);
    operators_agree(field);
    long_chains_agree(field);
    inverses_and_roots_agree(field);
}

/// The laws that need no reference, and so serve a tower too.
pub fn unaided(field: &Subject) {
    axioms_hold(field);
    encodings_make_a_round_trip(field);
    back_ends_agree(field);
}

#[allow(clippy::eq_op, reason = "the operators are what is on trial")]
fn axioms_hold(field: &Subject) {
    let Subject { zero, one, .. } = *field;
    assert_ne!(zero, one);
    field.for_lists(CASES, 3..4, &|triple| {
        let [x, y, z] = triple.try_into().unwrap();
        assert_eq!([x + y, x * y], [y + x, y * x]);
        assert_eq!([(x + y) + z, (x * y) * z], [x + (y + z), x * (y * z)]);
        assert_eq!(x * (y + z), x * y + x * z);
        assert_eq!([x + zero, x * one, x + -x], [x, x, zero]);
        assert_eq!([x - y, x.square()], [x + -y, x * x]);
        assert_eq!(x.invert().map(|inverse| x * inverse), (x != zero).then_some(one));
    });
}

fn operators_agree(field: &Subject) {
    let (reference, plain) = field.reference();
    assert_eq!([field.zero, field.one].map(&plain), [0u32, 1].map(|n| reference.nth(n)));
    field.for_each(CASES, &|x| assert_eq!([-x, x.square()].map(&plain), [-&plain(x), plain(x).square()], "{x:?}"));
    field.for_pairs(4 * CASES, &|x, y| {
        let (a, b) = (plain(x), plain(y));
        assert_eq!([x + y, x - y, x * y].map(&plain), [&a + &b, &a - &b, &a * &b], "{x:?} {y:?}");
        assert_eq!(x == y, a == b);
    });
}

/// Results need not be canonical inside, so they must work as operands too.
fn long_chains_agree(field: &Subject) {
    let (_, plain) = field.reference();
    field.for_lists(CASES / 4, 2..40, &|list| {
        let (mut x, mut y) = (list[0], list[1]);
        let (mut a, mut b) = (plain(x), plain(y));
        for &z in &list[2..] {
            (x, y) = (x * y - (x + y).square() + z, -(x * x) - y - y);
            (a, b) = (&a * &b - (&a + &b).square() + plain(z), -&(&a * &a) - &b - &b);
            assert!(x == field.value(&a.1[..field.degree()]) && plain(y) == b);
        }
    });
}

fn inverses_and_roots_agree(field: &Subject) {
    let (_, plain) = field.reference();
    field.for_each(CASES / 2, &|x| {
        let a = plain(x);
        assert_eq!(x.invert().map(&plain), (!a.is_zero()).then(|| a.one() / &a));
        assert_eq!(x.sqrt().map(|root| plain(root).square()), a.is_square().then_some(a));
        assert!(x.square().sqrt().is_some_and(|root| root == x || root == -x));
    });
}

/// Only canonical bytes are read as an element, and any bytes as a hash.
fn encodings_make_a_round_trip(field: &Subject) {
    assert_eq!([field.bytes - 1, field.bytes + 1].map(|length| (field.from_bytes)(&vec![0; length])), [None; 2]);
    let law = |integers: &[_]| {
        let (bytes, canonical) = (field.encode(integers), field.encode(&field.reduce(integers)));
        let x = field.value(integers);
        assert_eq!(x.to_bytes(), canonical);
        assert_eq!((field.from_bytes)(&bytes), (bytes == canonical).then_some(x));
        assert_eq!((field.from_hash)(&[bytes, vec![0xff; 3]].concat()), x);
    };
    let all_ones = num_bigint::BigUint::from_bytes_le(&vec![0xff; field.bytes / field.degree()]);
    for too_large in [field.base_order() & &all_ones, all_ones] {
        for position in 0..field.degree() {
            law(&Vec::from_iter((0..field.degree()).map(|i| &too_large * u8::from(i == position))));
        }
    }
    field.for_integers(CASES, 1..2, &|list| law(&list[0]));
}

/// A kernel and a batch inversion give what the operators do, on any number of elements with zeros among them.
fn back_ends_agree(field: &Subject) {
    let law = |list: &[Value]| {
        let xs = Vec::from_iter(list.iter().zip(list.iter().rev()).map(|(&x, &y)| x * y - x.square()));
        let mixture = xs.iter().zip(list).map(|(&x, &y)| if x == field.zero { y } else { x * y + x.square() - y });
        let expected = (Vec::from_iter(mixture), Vec::from_iter(list.iter().map(|y| y.invert().unwrap_or(field.zero))));
        for backend in Backend::available() {
            let mut results = (xs.clone(), list.to_vec());
            (field.batch)(backend, &mut results.0, &mut results.1);
            assert_eq!(results, expected, "{backend}");
        }
    };
    law(&[]);
    field.for_lists(CASES / 4, 0..20, &|list| {
        law(list);
        law(&[list, &[field.zero], list].concat());
    });
}
