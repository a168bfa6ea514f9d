//! Primality, against a prover who chooses the number.
//!
//! Miller–Rabin bases are drawn by hashing the number itself, so no composite can be built to suit them. By the theorem
//! of Monier and Rabin, one passes a uniform base with probability at most 1/4. With SHA-256 as a random oracle, it
//! thus passes the test with probability at most 2^−192. A family has fewer than 2^66 values of r in its interval, so
//! the probability that *any* composite among them passes is below 2^−126, however much a prover computes.
//!
//! A prime always passes: the answer "composite" is a proof.

use core::array;

use super::{
    modular::{Modular, Residue},
    tag::Tag,
};

/// How many bases a prime must pass.
const ROUNDS: usize = 96;
/// How many of them run side by side.
const ABREAST: usize = 4;

/// The primes below 2^10.
pub const SMALL_PRIMES: [u16; 172] = {
    let (mut primes, mut found, mut n) = ([2; 172], 1, 3);
    while found < primes.len() {
        let mut i = 0;
        while i < found && n % primes[i] != 0 {
            i += 1;
        }
        if i == found {
            primes[found] = n;
            found += 1;
        }
        n += 2;
    }
    primes
};

/// The least prime factor of n, if it is below 2^10.
pub fn small_factor(n: u128) -> Option<u128> {
    SMALL_PRIMES.into_iter().map(u128::from).find(|&prime| n.is_multiple_of(prime))
}

pub fn is_prime(n: u128) -> bool {
    match small_factor(n) {
        Some(factor) => factor == n,
        None if n == 1 => false,
        None => {
            let ring = Modular::new(n);
            let mut bases = bases(n).map(|base| ring.residue(base));
            (0..ROUNDS / ABREAST).all(|_| passes(&ring, n, array::from_fn(|_| bases.next().expect("endless"))))
        }
    }
}

/// Uniform draws from [1, n − 1], by rejection.
fn bases(n: u128) -> impl Iterator<Item = u128> {
    let tag = Tag::new(&["primality"]);
    let draws = (0u32..).flat_map(move |k| {
        let digest = tag.hash(&[&n.to_le_bytes(), &k.to_le_bytes()]);
        [0, 1].map(|half| u128::from_le_bytes(digest.as_chunks().0[half]) & u128::MAX >> n.leading_zeros())
    });
    draws.filter(move |base| (1..n).contains(base))
}

/// Whether n is a strong probable prime to all these bases.
fn passes(ring: &Modular, n: u128, bases: [Residue; ABREAST]) -> bool {
    let even = n - 1;
    let (twos, minus_one) = (even.trailing_zeros(), ring.residue(even));
    ring.pow(bases, even >> twos).into_iter().all(|power| {
        let squares = core::iter::successors(Some(power), |&power| Some(ring.mul(power, power)));
        power == ring.one() || squares.take(twos as usize).any(|square| square == minus_one)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trial_division() {
        let by_division = |n: u128| n > 1 && (2..=n.isqrt()).all(|d| !n.is_multiple_of(d));
        // The second range holds 1031², the first composite with no small factor.
        for n in (0..1200u128).chain(1_062_000..1_066_000) {
            assert_eq!(is_prime(n), by_division(n), "{n}");
        }
        assert!((0..1 << 10).filter(|&n| by_division(n)).eq(SMALL_PRIMES.map(u128::from)));
    }

    #[test]
    fn finds_the_primes_just_below_two_to_the_128() {
        let gaps: alloc::vec::Vec<_> = (1..700).filter(|&gap| is_prime(0u128.wrapping_sub(gap))).collect();
        assert_eq!(gaps, [159, 173, 233, 237, 275, 357, 675]);
    }

    #[test]
    fn refuses_composites_that_pass_fixed_bases() {
        // The least strong pseudoprimes to the first 12 and 13 primes (Sorenson and Webster).
        for n in [318_665_857_834_031_151_167_461, 3_317_044_064_679_887_385_961_981] {
            let ring = Modular::new(n);
            let first_twelve = SMALL_PRIMES[..12].as_chunks().0;
            assert!(first_twelve.iter().all(|bases| passes(&ring, n, bases.map(|base| ring.residue(base.into())))));
            assert!(!is_prime(n));
        }
    }

    #[test]
    fn refuses_a_carmichael_number() {
        // Chernick's form. Each base that is prime to it passes Fermat's test, and with such factors all but 2^−35 are.
        let factors = |k: u128| [6 * k + 1, 12 * k + 1, 18 * k + 1];
        let n = (1 << 34..).map(factors).find(|factors| factors.iter().all(|&p| is_prime(p))).unwrap().iter().product();
        let ring = Modular::new(n);
        assert!(bases(n).take(ROUNDS).all(|base| ring.pow([ring.residue(base)], n - 1) == [ring.one()]));
        assert!(!is_prime(n));
    }
}
