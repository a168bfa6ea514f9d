//! The instructions of [`limbs`] for long programs, as routines that all of them share.
//!
//! A product in a tower has hundreds of instructions on a dozen limbs each. Inline, it would overflow the instruction
//! cache and take minutes to compile. Here each is one call, which writes its first argument.

use core::hint::cold_path;

use super::{
    limbs::{self, array, limb},
    rows::{Rows, with_rows},
};

/// a + b.
#[inline(never)]
pub fn add<const A: usize, const B: usize, const R: usize>(out: &mut [u64; R], a: &[u64; A], b: &[u64; B]) {
    *out = limbs::add(*a, *b);
}

/// a − b.
#[inline(never)]
pub fn sub<const A: usize, const B: usize, const R: usize>(out: &mut [u64; R], a: &[u64; A], b: &[u64; B]) {
    *out = limbs::sub(*a, *b);
}

/// a·b.
#[inline(never)]
pub fn mul<const A: usize, const B: usize, const R: usize>(out: &mut [u64; R], a: &[u64; A], b: &[u64; B]) {
    with_rows!(|rows| {
        let (low, high) = out.split_at_mut(B.min(R));
        let top = rows.mul(low, a, b);
        high.iter_mut().enumerate().for_each(|(i, out)| *out = limb(&top, i));
    });
}

/// See [`limbs::montgomery`].
#[inline(never)]
pub fn montgomery<const A: usize, const M: usize, const R: usize>(
    out: &mut [u64; R],
    a: &[u64; A],
    m: &[u64; M],
    inverse: u64,
) {
    with_rows!(|rows| {
        let low = rows.montgomery(array!(M, |i| limb(a, i)), m, inverse);
        *out = limbs::add(low, array!(R, |i| limb(a, M + i)));
    });
}

/// [`mul`], [`montgomery`] and [`sub_if_at_least`] in one, where the second's result fits M limbs. The product stays in
/// registers, and the subtraction is a branch, as a spare bit or two make it uncommon.
#[inline(never)]
pub fn montgomery_product<const M: usize>(out: &mut [u64; M], a: &[u64; M], b: &[u64; M], m: &[u64; M], inverse: u64) {
    with_rows!(|rows| {
        let mut low = [0; M];
        let high = rows.mul(&mut low, a, b);
        *out = limbs::add(rows.montgomery(low, m, inverse), high);
    });
    if out[M - 1] >= m[M - 1] {
        cold_path();
        let t = *out;
        sub_if_at_least(out, &t, m);
    }
}

/// a modulo m, where m has `SHIFT` + 32 bits, a has at most 32 more, and `reciprocal` is ⌊2^(64 + SHIFT)/m⌋.
///
/// The estimate of the quotient is never too high. For a small quotient, it is too low about once in 2^30 times.
#[inline(never)]
pub fn modulo<const SHIFT: usize, const A: usize, const M: usize>(
    out: &mut [u64; M],
    a: &[u64; A],
    m: &[u64; M],
    reciprocal: u64,
) {
    let [top] = limbs::high::<SHIFT, A, 1>(*a);
    let (_, quotient) = top.carrying_mul(reciprocal, 0);
    let mut rest: [u64; A] = limbs::sub(*a, limbs::mul::<M, 1, A>(*m, [quotient]));
    while !limbs::less(rest, array!(A, |i| limb(m, i))) {
        cold_path();
        rest = limbs::sub(rest, *m);
    }
    *out = array!(M, |i| limb(&rest, i));
}

/// a − m, or a if that would be negative.
#[inline(never)]
pub fn sub_if_at_least<const A: usize, const M: usize, const R: usize>(out: &mut [u64; R], a: &[u64; A], m: &[u64; M]) {
    *out = limbs::sub_if_at_least(*a, *m);
}

/// a − b, plus m if that is negative.
#[inline(never)]
pub fn sub_modulo<const A: usize, const B: usize, const M: usize, const R: usize>(
    out: &mut [u64; R],
    a: &[u64; A],
    b: &[u64; B],
    m: &[u64; M],
) {
    *out = limbs::sub_modulo::<false, A, B, M, R>(*a, *b, *m);
}

/// a − q·m.
#[inline(never)]
pub fn remainder<const A: usize, const Q: usize, const M: usize, const R: usize>(
    out: &mut [u64; R],
    a: &[u64; A],
    q: &[u64; Q],
    m: &[u64; M],
) {
    let mut product = [0; R];
    mul(&mut product, m, q);
    *out = limbs::sub(*a, product);
}

/// a without its low `BITS` bits.
#[inline]
pub fn high<const BITS: usize, const A: usize, const R: usize>(out: &mut [u64; R], a: &[u64; A]) {
    *out = limbs::high::<BITS, A, R>(*a);
}

/// The low `BITS` bits of a.
#[inline]
pub fn low<const BITS: usize, const A: usize, const R: usize>(out: &mut [u64; R], a: &[u64; A]) {
    *out = limbs::low::<BITS, A, R>(*a);
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    fn integer(limbs: &[u64]) -> BigUint {
        limbs.iter().rev().fold(BigUint::ZERO, |n, &limb| (n << 64) + limb)
    }

    /// Limbs of all ones make every carry run to the end.
    fn awkward<const L: usize>(rng: &mut impl RngExt) -> [u64; L] {
        let ones = rng.random_range(0..=4);
        [0; L].map(|_| if rng.random_ratio(ones, 4) { u64::MAX } else { [0, 1, rng.random()][rng.random_range(0..3)] })
    }

    fn products<const L: usize, const W: usize, const R: usize>() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(L as u64);
        for _ in 0..200 {
            let [a, b, mut m] = [(); 3].map(|()| awkward::<L>(&mut rng));
            m[0] |= 1;
            let (mut product, mut cut, mut quotient) = ([7; W], [7; R], [7; R]);
            super::mul(&mut product, &a, &b);
            super::mul(&mut cut, &a, &b);
            assert_eq!((integer(&product), &cut[..]), (integer(&a) * integer(&b), &product[..R]));

            let radix = BigUint::from(1u8) << (64 * L);
            let inverse = &radix - integer(&m).modinv(&radix).unwrap();
            super::montgomery(&mut quotient, &product, &m, inverse.iter_u64_digits().next().unwrap());
            let k = integer(&product) * inverse % &radix;
            assert_eq!(integer(&quotient) * radix, integer(&product) + k * integer(&m));
        }
    }

    #[test]
    fn products_with_every_length_of_last_block() {
        let short = [products::<1, 2, 2>, products::<3, 6, 4>, products::<5, 10, 6>, products::<6, 12, 7>];
        let long = [products::<8, 16, 9>, products::<10, 20, 11>, products::<13, 26, 14>];
        short.iter().chain(&long).for_each(|test| test());
    }

    #[test]
    fn remainders_next_to_multiples_of_the_modulus() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..2000 {
            let mut m = awkward::<3>(&mut rng);
            m[2] |= 1 << 63;
            let quotient = (rng.random::<u32>() >> rng.random_range(0..32)).max(1);
            let a = integer(&m) * quotient + rng.random_range(0..3u8) - 1u8;
            let reciprocal = (BigUint::from(1u8) << 224u8) / integer(&m);
            let (mut out, limbs) = ([0; 3], core::array::from_fn(|i| a.iter_u64_digits().nth(i).unwrap_or(0)));
            super::modulo::<160, 4, 3>(&mut out, &limbs, &m, reciprocal.try_into().unwrap());
            assert_eq!(integer(&out), a % integer(&m));
        }
    }
}
