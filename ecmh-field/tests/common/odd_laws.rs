//! What a field of odd characteristic must do besides: the roots and signs that maps to curves need.

use ecmh_field::{OddField, odd};

use super::{
    subject::{CASES, Subject},
    value::Value,
};

/// The constants and methods of `OddField`.
pub struct OddSubject {
    pub field: Subject,
    pub bits: usize,
    pub non_square: Value,
    pub generator: Value,
    pub from_u64: fn(u64) -> Value,
    pub frobenius: fn(Value) -> Value,
    pub is_square: fn(Value) -> bool,
    pub sqrt_ratio: fn(Value, Value) -> (bool, Value),
    sgn0: fn(Value) -> bool,
    with_sign: fn(Value, bool) -> Value,
    is_in_prime_field: fn(Value) -> bool,
}

impl OddSubject {
    pub fn of<F: OddField>() -> Self {
        Self {
            field: Subject::of::<F>(),
            bits: F::BITS,
            non_square: Value::new(F::NON_SQUARE),
            generator: Value::new(F::GENERATOR),
            from_u64: |n| Value::new(F::from_u64(n)),
            frobenius: |x| Value::new(x.get::<F>().frobenius()),
            is_square: |x| x.get::<F>().is_square(),
            sqrt_ratio: |u, v| {
                let [(is_square, root)] = F::sqrt_ratio([u.get()], [v.get()]);
                (is_square, Value::new(root))
            },
            sgn0: |x| x.get::<F>().sgn0(),
            with_sign: |x, sign| Value::new(x.get::<F>().with_sign(sign)),
            is_in_prime_field: |x| x.get::<F>().is_in_prime_field(),
        }
    }
}

/// [`odd::sqrt_ratios`], which a tower is spared compiling.
type Roots = fn(&[[Value; 2]]) -> Vec<(bool, Value)>;

/// The laws of a prime field or a quadratic extension, beyond those of any field.
pub fn all<F: OddField>() {
    let subject = OddSubject::of::<F>();
    constants_and_signs_are_the_rfc_s(&subject);
    every_power_of_two_and_its_neighbours_invert(&subject);
    ratios_have_roots(&subject, |ratios| {
        let roots = odd::sqrt_ratios::<F>(&Vec::from_iter(ratios.iter().map(|[u, v]| [u.get(), v.get()])));
        Vec::from_iter(roots.iter().map(|&(is_square, root)| (is_square, Value::new(root))))
    });
}

fn ratios_have_roots(subject: &OddSubject, roots: Roots) {
    let (field, plain) = (&subject.field, subject.field.reference().1);
    let law = |[u, v]: [Value; 2], (is_square, root): (bool, Value)| {
        // Z is no square, so either equation also shows that the flag is right.
        assert_eq!(plain(root).square() * plain(v), plain(if is_square { u } else { subject.non_square * u }));
        assert_eq!((subject.is_square)(u * v), is_square);
        assert!(is_square || u != field.zero);
    };
    field.for_each(CASES / 4, &|u| law([u, -field.one], (subject.sqrt_ratio)(u, -field.one)));
    field.for_lists(CASES / 8, 0..20, &|list| {
        let ratios = std::iter::once(&field.zero).chain(list).zip(list).map(|(&u, &v)| [u, v]);
        let ratios = Vec::from_iter(ratios.filter(|&[_, v]| v != field.zero));
        let roots = roots(&ratios);
        assert_eq!(roots.len(), ratios.len());
        ratios.into_iter().zip(roots).for_each(|(ratio, root)| law(ratio, root));
    });
}

/// `find_z_ell2` and `sgn0` of RFC 9380.
fn constants_and_signs_are_the_rfc_s(subject: &OddSubject) {
    let (field, (reference, plain)) = (&subject.field, subject.field.reference());
    let p = field.base_order();
    let generator = if field.moduli.is_empty() { reference.nth(1u32) } else { reference.nth(p.clone()) };
    assert_eq!(plain(subject.generator), generator);
    let mut candidates = (0u32..).map(|n| &generator + reference.nth(n % &p)).flat_map(|z| [z.clone(), -&z]);
    assert_eq!(Some(plain(subject.non_square)), candidates.find(|z| !z.is_square()));
    for n in [0, 1, 255, u64::MAX] {
        assert_eq!(plain((subject.from_u64)(n)), reference.nth(n % &p));
    }
    field.for_each(CASES, &|x| {
        let [low, high] = plain(x).1;
        assert_eq!((subject.sgn0)(x), low.bit(0) || (low.bits() == 0 && high.bit(0)));
        assert_eq!((subject.is_in_prime_field)(x), high.bits() == 0);
        for sign in [false, true] {
            assert!(x == field.zero || (subject.sgn0)((subject.with_sign)(x, sign)) == sign);
        }
    });
}

/// A gcd takes its extremes of time and size on integers that are short, or mostly zeros or ones.
fn every_power_of_two_and_its_neighbours_invert(subject: &OddSubject) {
    let Subject { zero, one, .. } = subject.field;
    // In Montgomery form it is the stored integers that count, and `unit` is stored as 1.
    let half = (one + one).invert().unwrap();
    let unit = (0..subject.bits.next_multiple_of(64)).fold(one, |x, _| x * half);
    for unit in [one, unit] {
        for power in std::iter::successors(Some(unit), |&x| Some(x + x)).take(subject.bits) {
            for x in [power, power + unit, power - unit].into_iter().flat_map(|x| [x, -x]) {
                assert_eq!(x.invert().map(|y| x * y), (x != zero).then_some(one), "{x:?}");
            }
        }
    }
}
