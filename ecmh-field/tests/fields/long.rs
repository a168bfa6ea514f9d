//! The routines of long programs, on lengths and operands that no spec here gives them.

use ecmh_field::odd::long;
use num_bigint::BigUint;
use proptest::{collection::vec, prelude::*};

use crate::common::subject::seeded;

fn integer(limbs: &[u64]) -> BigUint {
    limbs.iter().rev().fold(BigUint::ZERO, |n, &limb| (n << 64) + limb)
}

/// Limbs of all ones make every carry run to the end.
fn awkward(length: usize) -> impl Strategy<Value = Vec<u64>> {
    (0..=4, vec((0..4, 0..3usize, any::<u64>()), length)).prop_map(|(ones, limbs)| {
        limbs.into_iter().map(|(roll, kind, any)| if roll < ones { u64::MAX } else { [0, 1, any][kind] }).collect()
    })
}

fn products<const L: usize, const W: usize, const R: usize>([a, b, m]: [&[u64]; 3]) {
    let first = |limbs: &[u64]| <[u64; L]>::try_from(&limbs[..L]).unwrap();
    let (a, b, mut m) = (first(a), first(b), first(m));
    m[0] |= 1;
    let (mut product, mut cut, mut quotient) = ([7; W], [7; R], [7; R]);
    long::mul(&mut product, &a, &b);
    long::mul(&mut cut, &a, &b);
    assert_eq!((integer(&product), &cut[..]), (integer(&a) * integer(&b), &product[..R]));

    let radix = BigUint::from(1u8) << (64 * L);
    let inverse = &radix - integer(&m).modinv(&radix).unwrap();
    long::montgomery(&mut quotient, &product, &m, inverse.iter_u64_digits().next().unwrap());
    let k = integer(&product) * inverse % &radix;
    assert_eq!(integer(&quotient) * radix, integer(&product) + k * integer(&m));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn products_with_every_length_of_last_block(a in awkward(13), b in awkward(13), m in awkward(13)) {
        let short = [products::<1, 2, 2>, products::<3, 6, 4>, products::<5, 10, 6>, products::<6, 12, 7>];
        let long = [products::<8, 16, 9>, products::<10, 20, 11>, products::<13, 26, 14>];
        short.iter().chain(&long).for_each(|test| test([&a, &b, &m]));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn remainders_next_to_multiples_of_the_modulus(m in awkward(3), quotient: u32, shift in 0..32u32, step in 0..3u8) {
        let m = [m[0], m[1], m[2] | 1 << 63];
        let a = integer(&m) * (quotient >> shift).max(1) + step - 1u8;
        let reciprocal = (BigUint::from(1u8) << 224u8) / integer(&m);
        let (mut out, limbs) = ([0; 3], core::array::from_fn(|i| a.iter_u64_digits().nth(i).unwrap_or(0)));
        long::modulo::<160, 4, 3>(&mut out, &limbs, &m, reciprocal.try_into().unwrap());
        assert_eq!(integer(&out), a % integer(&m));
    }
}
