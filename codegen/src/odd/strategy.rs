//! A prime, and how to reduce modulo it.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use super::ir::{limbs, power_of_two, radix};
use crate::spec::Reduction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// p = 2^k − 1: the high bits are added to the low ones.
    Mersenne,
    /// p = 2^k − c, where c fits a word and c² < 2^k: c times the high bits is added to the low ones.
    Crandall,
    /// p = 2^64 − 2^32 + 1, where 2^96 = −1.
    Goldilocks,
    /// Any p: x is stored as x·R, and a product is divided by R.
    Montgomery,
    /// Any p: the quotient is estimated with a stored reciprocal.
    Barrett,
}

#[derive(Clone, Debug)]
pub struct Prime {
    pub p: BigUint,
    pub strategy: Strategy,
    /// Whether no correction may be a branch.
    pub constant_time: bool,
}

impl Prime {
    /// Takes the reduction that a spec asks for, or else the best for the prime's shape.
    pub fn new(p: BigUint, reduction: Option<Reduction>) -> Self {
        let (k, c) = (p.bits(), power_of_two(p.bits()) - &p);
        let strategy = match reduction {
            Some(Reduction::Montgomery) => Strategy::Montgomery,
            Some(Reduction::Barrett) => Strategy::Barrett,
            None if c.bits() > 64 || (&c * &c).bits() > k => Strategy::Montgomery,
            None if k == 64 && c == u32::MAX.into() => Strategy::Goldilocks,
            None if c.is_one() => Strategy::Mersenne,
            None => Strategy::Crandall,
        };
        Self { p, strategy, constant_time: false }
    }

    pub fn limbs(&self) -> usize {
        limbs(&self.p)
    }

    /// The c of p = 2^k − c.
    pub fn complement(&self) -> BigUint {
        power_of_two(self.p.bits()) - &self.p
    }

    /// The least non-negative integer of a class.
    pub fn residue(&self, value: &BigInt) -> BigUint {
        value.mod_floor(&self.p.clone().into()).into_parts().1
    }

    /// The factor that undoes [`stored`](Self::stored).
    pub fn unit(&self) -> BigUint {
        self.stored(&BigUint::one()).modinv(&self.p).expect("R is a unit")
    }

    /// The integer that an element's limbs hold.
    pub fn stored(&self, value: &BigUint) -> BigUint {
        if self.strategy == Strategy::Montgomery { value * radix(&self.p) % &self.p } else { value % &self.p }
    }
}
