//! Polynomials over GF(2) of any degree, as the bits of a `BigUint`.

use num_bigint::BigUint;
use num_traits::{One, Zero};

/// The exponents of the terms, ascending.
pub(super) fn exponents(x: &BigUint) -> impl Iterator<Item = u32> {
    (0..x.bits()).filter(|&i| x.bit(i)).map(|i| i as u32)
}

/// Squaring is linear, and so only spreads the terms apart.
fn square(x: &BigUint) -> BigUint {
    let mut square = BigUint::ZERO;
    exponents(x).for_each(|i| square.set_bit(2 * u64::from(i), true));
    square
}

pub(super) fn div_rem(mut x: BigUint, divisor: &BigUint) -> (BigUint, BigUint) {
    let mut quotient = BigUint::ZERO;
    while let Some(shift) = x.bits().checked_sub(divisor.bits()) {
        x ^= divisor << shift;
        quotient.set_bit(shift, true);
    }
    (quotient, x)
}

fn gcd(mut x: BigUint, mut y: BigUint) -> BigUint {
    while !y.is_zero() {
        let remainder = div_rem(x, &y).1;
        (x, y) = (y, remainder);
    }
    x
}

/// The least degree of a proper factor. z^(2^d) + z is the product of the irreducibles whose degree divides d.
pub(super) fn least_factor_degree(f: &BigUint) -> Option<u64> {
    let z = BigUint::from(2u32);
    let mut power = z.clone();
    (1..=(f.bits() - 1) / 2).find(|_| {
        power = div_rem(square(&power), f).1;
        !gcd(f.clone(), &power ^ &z).is_one()
    })
}
