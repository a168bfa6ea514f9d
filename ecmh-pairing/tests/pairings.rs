//! Pairings against arkworks, and final exponentiations against plain ones. The points come from arkworks.

use ark_ec::{AffineRepr, CurveGroup, pairing::Pairing};
use ark_serialize::CanonicalSerialize;
use ecmh::field::{Field, OddField};
use ecmh_pairing::{
    bls12_381::{self, Fp, Fp2, Fp12},
    pairing::{Arguments, Miller, Target},
};
use num_bigint::{BigInt, BigUint, Sign};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const BLS12_381_ORDER: &str = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";

fn integer(hex: &str) -> BigInt {
    BigInt::parse_bytes(hex.as_bytes(), 16).unwrap()
}

fn power<F: Field>(x: F, exponent: &BigInt) -> F {
    let (x, exponent) = (if exponent.sign() == Sign::Minus { x.invert().unwrap() } else { x }, exponent.magnitude());
    (0..exponent.bits()).rev().fold(F::ONE, |y, bit| if exponent.bit(bit) { y * y * x } else { y * y })
}

fn random<F: Field>(rng: &mut impl RngExt) -> F {
    F::from_hash(&Vec::from_iter((0..F::BYTES).map(|_| rng.random::<u8>())))
}

/// Both libraries write an element as its coefficients, lowest first and little-endian, in the same tower.
fn ours<F: Field>(theirs: impl CanonicalSerialize) -> F {
    let mut bytes = Vec::new();
    theirs.serialize_uncompressed(&mut bytes).unwrap();
    F::from_le_bytes(&bytes).unwrap()
}

/// Multiples of the two generators, in their form and in ours.
fn multiples<E: Pairing, F: Miller>(a: &BigUint, b: &BigUint) -> ((E::G1Affine, E::G2Affine), Arguments<F>) {
    fn multiple<A: AffineRepr, F: Field>(n: &BigUint) -> (A, [F; 2]) {
        let point = A::generator().mul_bigint(n.to_u64_digits()).into_affine();
        (point, <[_; 2]>::from(point.xy().unwrap()).map(ours))
    }
    let ((their_p, p), (their_q, q)) = (multiple(a), multiple(b));
    ((their_p, their_q), (p, q))
}

fn scalars(rng: &mut impl RngExt) -> [BigUint; 2] {
    [(); 2].map(|()| BigUint::new((0..8).map(|_| rng.random()).collect()))
}

fn final_exponentiation_is_plain<F: Target>(order: &BigInt, multiple: &BigInt) {
    let units = integer(F::CHARACTERISTIC).pow(6 * F::TWIST_DEGREE as u32) - 1u8;
    assert_eq!(&units % order, BigInt::ZERO);
    let (exponent, mut rng) = (units / order * multiple, Xoshiro256PlusPlus::seed_from_u64(1));
    for f in [F::ONE, F::GENERATOR, F::GENERATOR + F::ONE, random(&mut rng), random(&mut rng)] {
        let result = f.final_exponentiation();
        assert_eq!(result, power(f, &exponent));
        assert_eq!((result.cyclotomic_square(), result * result.conjugate()), (result * result, F::ONE));
    }
    assert_eq!(F::ZERO.final_exponentiation(), F::ZERO);
}

fn is_bilinear_and_non_degenerate<E: Pairing, F: Miller>(order: &BigInt) {
    let (one, mut rng) = (BigUint::from(1u8), Xoshiro256PlusPlus::seed_from_u64(2));
    let pair = |a: &BigUint, b: &BigUint| multiples::<E, F>(a, b).1;
    let base = F::pairing_product(&[pair(&one, &one)]);
    assert!(base != F::ONE && power(base, order) == F::ONE);
    let ([a, b], [c, d]) = (scalars(&mut rng), scalars(&mut rng));
    assert_eq!(F::pairing_product(&[pair(&a, &b)]), power(base, &(&a * &b).into()));
    let three = [pair(&a, &one), pair(&one, &b), pair(&c, &d)];
    assert_eq!(F::pairing_product(&three), power(base, &(&a + &b + c * d).into()));
    let ([x, y], q) = pair(&b, &a);
    assert_eq!(F::pairing_product(&[pair(&a, &b), ([x, -y], q)]), F::ONE);
    assert_eq!(F::pairing_product(&[]), F::ONE);
}

/// Ours to the power of their multiple is theirs to the power of ours.
fn agrees_with_arkworks<E: Pairing, F: Miller>([our_multiple, their_multiple]: [BigInt; 2]) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for count in 1..=3 {
        let pairs = (0..count).map(|_| scalars(&mut rng)).map(|[a, b]| multiples::<E, F>(&a, &b));
        let ((p, q), pairs): ((Vec<_>, Vec<_>), Vec<_>) = pairs.unzip();
        let theirs: F = ours(E::multi_pairing(p, q).0);
        assert_eq!(power(F::pairing_product(&pairs), &their_multiple), power(theirs, &our_multiple));
    }
}

#[test]
fn bls12_381_is_a_pairing() {
    final_exponentiation_is_plain::<Fp12>(&integer(BLS12_381_ORDER), &3.into());
    is_bilinear_and_non_degenerate::<ark_bls12_381::Bls12_381, Fp12>(&integer(BLS12_381_ORDER));
}

#[test]
fn bls12_381_equals_arkworks() {
    agrees_with_arkworks::<ark_bls12_381::Bls12_381, Fp12>([1.into(), 1.into()]);
}

#[test]
fn points_that_are_on_no_curve_cause_no_panic() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    assert_eq!(bls12_381::pairing_product(&[([Fp::ZERO; 2], [Fp2::ZERO; 2])]), Fp12::ZERO);
    let pair = ([(); 2].map(|()| random(&mut rng)), [(); 2].map(|()| random(&mut rng)));
    assert!(!bls12_381::pairing_product(&[pair]).is_in_prime_field());
}

#[cfg(feature = "bw6")]
mod bw6 {
    use ecmh_pairing::bw6::{bw6_633, bw6_756, bw6_761};

    use super::*;

    /// The characteristic of the BLS curve with this seed and embedding degree.
    fn inner(x: &BigInt, degree: u32) -> BigInt {
        (x - 1u8).pow(2) * (x.pow(degree / 3) - x.pow(degree / 6) + 1u8) / 3u8 + x
    }

    #[test]
    fn bw6_761_is_a_pairing() {
        let x = integer("8508c00000000001");
        final_exponentiation_is_plain::<bw6_761::Fp6>(&inner(&x, 12), &(&x + 1u8));
        is_bilinear_and_non_degenerate::<ark_bw6_761::BW6_761, bw6_761::Fp6>(&inner(&x, 12));
    }

    #[test]
    fn bw6_761_is_a_power_of_arkworks() {
        let x = integer("8508c00000000001");
        agrees_with_arkworks::<ark_bw6_761::BW6_761, bw6_761::Fp6>([&x + 1u8, (x.pow(3) - x.pow(2) + 1u8) * 3u8]);
    }

    #[test]
    fn bw6_756_has_a_plain_final_exponentiation() {
        let x = BigInt::from(11045256207009841153u64);
        final_exponentiation_is_plain::<bw6_756::Fp6>(&inner(&x, 12), &(&x + 1u8));
    }

    #[test]
    fn bw6_633_has_a_plain_final_exponentiation() {
        let x = BigInt::from(-3218079743i64);
        final_exponentiation_is_plain::<bw6_633::Fp6>(&inner(&x, 24), &(x.pow(5) - x.pow(4) - &x));
    }
}
