//! The laws of a field, for every spec in `specs/fields/`.

mod common;

use common::{
    subject::{CASES, Subject},
    value::Value,
};
use crrl::field::GFb127;
use ecmh::field::{binary::BinaryField, shipped::*};

ecmh::for_each_field!(field_laws);

mod odd {
    #[allow(unused_macros, reason = "the default build has no such field")]
    macro_rules! odd_laws {
        ($test:ident, $field:ident) => {
            #[test]
            fn $test() {
                crate::common::odd_laws::all::<crate::$field>();
            }
        };
    }
    ecmh::for_each_odd_field!(odd_laws);
}

mod binary {
    macro_rules! binary_laws {
        ($test:ident, $field:ident) => {
            #[test]
            fn $test() {
                crate::traces_and_quadratics_agree::<crate::$field>();
            }
        };
    }
    ecmh::for_each_binary_field!(binary_laws);
}

fn traces_and_quadratics_agree<F: BinaryField>() {
    let field = Subject::of::<F>();
    let (_, plain) = field.reference();
    field.for_each(CASES / 2, &|x| {
        let has_trace = plain(x).trace();
        assert_eq!(x.get::<F>().has_trace(), has_trace);
        let root = x.get::<F>().solve_quadratic().map(Value::new);
        assert_eq!(root.map(|w| w.square() + w), (!has_trace).then_some(x));
    });
}

#[test]
fn gf2_127_agrees_with_crrl() {
    let (field, theirs) = (Subject::of::<Gf2_127>(), |x: Value| GFb127::decode(&x.to_bytes()).unwrap());
    field.for_each(CASES, &|x| {
        assert_eq!(x.square().to_bytes(), theirs(x).square().encode());
        assert_eq!(x.sqrt().unwrap().to_bytes(), theirs(x).sqrt().encode());
        assert_eq!(x.invert().unwrap_or(field.zero).to_bytes(), theirs(x).invert().encode());
        assert_eq!(u32::from(x.get::<Gf2_127>().has_trace()), theirs(x).trace());
    });
    field.for_pairs(4 * CASES, &|x, y| assert_eq!((x * y).to_bytes(), (theirs(x) * theirs(y)).encode()));
}

#[test]
fn the_library_has_the_macro_of_ecmh_field() {
    ecmh::field!(Fe, "specs/fields/fp61.toml");
    assert_eq!((-Fe::ONE).to_le_bytes(), ((1u64 << 61) - 2).to_le_bytes());
}
