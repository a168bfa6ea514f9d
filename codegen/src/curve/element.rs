//! The constants of a curve, as elements that know their field.

use std::ops::{Add, Mul};

use num_bigint::{BigInt, BigUint};

use crate::spec::{Odd, ring};

#[derive(Clone, Debug, PartialEq)]
pub struct Element<'a> {
    field: &'a Odd,
    pub coefficients: ring::Element,
}

impl<'a> Element<'a> {
    /// The element whose lowest coefficients are these.
    pub fn new(field: &'a Odd, coefficients: &[BigInt]) -> Self {
        Self { field, coefficients: field.ring.centred(field.ring.embed(coefficients)) }
    }

    /// An integer in the same field.
    pub fn integer(&self, n: impl Into<BigInt>) -> Self {
        Self::new(self.field, &[n.into()])
    }

    pub fn is_zero(&self) -> bool {
        ring::is_zero(&self.coefficients)
    }

    pub fn pow(&self, exponent: impl Into<BigUint>) -> Self {
        Self::new(self.field, &self.field.ring.power(&self.coefficients, &exponent.into()))
    }

    /// The order of the multiplicative group.
    fn units(&self) -> BigUint {
        self.field.ring.order() - 1u8
    }

    /// The inverse, or zero.
    pub fn inverse(&self) -> Self {
        self.pow(self.units() - 1u8)
    }

    /// A square root, by Tonelli's method. The root squares to self·error, and each round halves the error's order.
    pub fn sqrt(&self, non_square: &Self) -> Option<Self> {
        let (one, twos) = (self.integer(1), self.units().trailing_zeros().expect("a field has units"));
        let odd = self.units() >> twos;
        let half = self.pow(&odd >> 1);
        let (mut root, mut unity) = (&half * self, non_square.pow(odd));
        let mut error = &root * &half;
        for squarings in (0..twos - 1).rev() {
            if error.pow(BigUint::from(1u8) << squarings) != one {
                (root, error) = (&root * &unity, &error * &unity.pow(2u8));
            }
            unity = unity.pow(2u8);
        }
        (&root * &root == *self).then_some(root)
    }
}

impl<'a> Add for &Element<'a> {
    type Output = Element<'a>;

    fn add(self, other: Self) -> Element<'a> {
        Element::new(self.field, &self.field.ring.add(&self.coefficients, &other.coefficients))
    }
}

impl<'a> Mul for &Element<'a> {
    type Output = Element<'a>;

    fn mul(self, other: Self) -> Element<'a> {
        Element::new(self.field, &self.field.ring.mul(&self.coefficients, &other.coefficients))
    }
}
