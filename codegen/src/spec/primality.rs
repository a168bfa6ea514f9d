//! Whether a modulus is prime.

use num_bigint::BigUint;
use num_traits::One;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const ROUNDS: usize = 24;

/// Miller–Rabin to 24 bases drawn from a generator that `n` seeds, so that a spec always gets the same verdict.
///
/// A composite passes a random base at most one time in four. That guards against mistakes, strong pseudoprimes to
/// the small primes included; a spec's author is not an adversary.
pub fn is_prime(n: &BigUint) -> bool {
    if let Ok(n) = u32::try_from(n) {
        return n > 1 && (2..=n.isqrt()).all(|d| n % d != 0);
    }
    let minus_one = n - 1u32;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    bases(n).take(ROUNDS).all(|base| {
        let first = base.modpow(&(&minus_one >> twos), n);
        let squares = std::iter::successors(Some(first.clone()), |x| Some(x * x % n));
        first.is_one() || squares.take(twos as usize).any(|x| x == minus_one)
    })
}

/// Nearly uniform draws from [2, n − 2].
fn bases(n: &BigUint) -> impl Iterator<Item = BigUint> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(n.iter_u64_digits().fold(0, |seed, word| seed ^ word));
    std::iter::repeat_with(move || {
        let random = BigUint::new((0..n.bits() / 32 + 3).map(|_| rng.random()).collect());
        random % (n - 3u32) + 2u32
    })
}
