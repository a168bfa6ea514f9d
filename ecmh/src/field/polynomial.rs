//! Polynomials of small degree over a field of fewer than 2^128 elements, and their roots, by the method of Cantor and
//! Zassenhaus.

use alloc::{vec, vec::Vec};
use core::{
    mem,
    ops::{Mul, Sub},
};

use super::{
    Field, Packed,
    encoded::{Encoded, from_integer, is_binary, scattered},
};
use crate::backend::{Backend, Kernel, Vector};

/// Coefficients, lowest first, of which the last is not zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial<F>(Vec<F>);

impl<F: Field> Polynomial<F> {
    #[inline(never)]
    pub fn new(mut coefficients: &[F]) -> Self {
        while let [lower @ .., last] = coefficients
            && *last == F::ZERO
        {
            coefficients = lower;
        }
        Self(coefficients.to_vec())
    }

    /// Whether a polynomial of degree 2 or more has a root in the field.
    pub fn has_root(&self) -> bool {
        self.linear_factors().0.len() > 1
    }

    /// Offers `accept` the roots of a polynomial of degree 2 or more, and tells whether it took one. Roots are isolated
    /// only as they are needed, from the least factor first.
    pub fn find_root(&self, accept: &mut dyn FnMut(F) -> bool) -> bool {
        let mut factors = vec![self.linear_factors()];
        // Each shift parts two roots half the time.
        let mut shifts = scattered();
        while let Some(factor) = factors.pop() {
            if let [constant, _] = factor.0[..] {
                if accept(-constant * factor.inverse_of_leading()) {
                    return true;
                }
            } else if factor.0.len() > 2 {
                let Some(shift) = shifts.next() else { break };
                let mut lesser = factor.gcd(&factor.splitter(from_integer(shift)));
                let mut greater = factor.quotient(&lesser);
                if greater.0.len() < lesser.0.len() {
                    mem::swap(&mut greater, &mut lesser);
                }
                factors.push(greater);
                factors.push(lesser);
            }
        }
        false
    }

    /// The product of its distinct linear factors. That of all linear polynomials is x^q − x.
    fn linear_factors(&self) -> Self {
        self.gcd(&(&self.residue_of_power(F::ZERO, Self::field_size()) - &Self::new(&[F::ZERO, F::ONE])))
    }

    /// A residue that vanishes on about half of the field: Tr(shift·x), or (x + shift)^((q − 1)/2) − 1.
    fn splitter(&self, shift: F) -> Self {
        let q = Self::field_size();
        if const { is_binary::<F>() } {
            self.squarings(Chain::Trace { factor: shift, degree: q.ilog2() })
        } else {
            &self.residue_of_power(shift, q / 2) - &Self::new(&[F::ONE])
        }
    }

    /// (x + shift)^exponent modulo this polynomial, for an exponent other than zero.
    fn residue_of_power(&self, shift: F, exponent: u128) -> Self {
        self.squarings(Chain::Power { shift, exponent })
    }

    #[inline(never)]
    fn squarings(&self, chain: Chain<F>) -> Self {
        let mut top = vec![F::ZERO; self.0.len() - 1];
        add_multiple(&mut top, -self.inverse_of_leading(), &self.0);
        Self::new(&F::run_one_lane(Backend::cached(), Squarings { top: &top, chain }))
    }

    /// The quotient by a divisor.
    fn quotient(&self, divisor: &Self) -> Self {
        let (degree, scale) = (divisor.0.len() - 1, divisor.inverse_of_leading());
        let mut rest = self.0.clone();
        for top in (degree..rest.len()).rev() {
            let digit = rest[top] * scale;
            rest[top] = digit;
            add_multiple(&mut rest[top - degree..top], -digit, &divisor.0);
        }
        Self::new(&rest[degree..])
    }

    /// A greatest common divisor. Scaling the dividend, in place of the divisor, needs no inversion.
    fn gcd(&self, other: &Self) -> Self {
        let (mut a, mut b) = (self.clone(), other.clone());
        while let Some(&scale) = b.0.last() {
            while let Some(shift) = a.0.len().checked_sub(b.0.len()) {
                let digit = a.0[a.0.len() - 1];
                for c in &mut a.0 {
                    *c = *c * scale;
                }
                add_multiple(&mut a.0[shift..], -digit, &b.0);
                a = Self::new(&a.0);
            }
            mem::swap(&mut a, &mut b);
        }
        a
    }

    #[inline(never)]
    fn inverse_of_leading(&self) -> F {
        let leading = *self.0.last().expect("the polynomial is not zero");
        if leading == F::ONE { leading } else { leading.invert().expect("a leading coefficient is not zero") }
    }

    fn field_size() -> u128 {
        const { Encoded::of::<F>().size }.expect("the field has fewer than 2^128 elements")
    }
}

/// `sum[i] += factor·terms[i]`, as far as both go.
#[inline(never)]
fn add_multiple<F: Field>(sum: &mut [F], factor: F, terms: &[F]) {
    for i in 0..sum.len().min(terms.len()) {
        sum[i] = sum[i] + factor * terms[i];
    }
}

impl<F: Field> Sub for &Polynomial<F> {
    type Output = Polynomial<F>;

    fn sub(self, other: Self) -> Polynomial<F> {
        let mut difference = vec![F::ZERO; self.0.len().max(other.0.len())];
        difference[..self.0.len()].copy_from_slice(&self.0);
        add_multiple(&mut difference, -F::ONE, &other.0);
        Polynomial::new(&difference)
    }
}

impl<F: Field> Mul for &Polynomial<F> {
    type Output = Polynomial<F>;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "degrees add")]
    fn mul(self, other: Self) -> Polynomial<F> {
        let mut product = vec![F::ZERO; self.0.len() + other.0.len()];
        for i in 0..self.0.len() {
            add_multiple(&mut product[i..], self.0[i], &other.0);
        }
        Polynomial::new(&product)
    }
}

/// What a run of squarings computes.
#[derive(Clone, Copy)]
enum Chain<F> {
    /// (x + shift)^exponent.
    Power { shift: F, exponent: u128 },
    /// Tr(factor·x), in a binary field of this degree.
    Trace { factor: F, degree: u32 },
}

/// Runs a chain modulo a polynomial of degree n ≥ 2. Nearly all of the sieve's time is spent here.
struct Squarings<'a, F> {
    /// The n coefficients of x^n. In characteristic 2 most are 0 or 1.
    top: &'a [F],
    chain: Chain<F>,
}

impl<F: Field> Kernel for Squarings<'_, F> {
    type Output = Vec<F>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<F> {
        let (n, splat) = (self.top.len(), F::Packed::<V>::splat);
        let mut terms = Vec::new();
        for i in 0..n {
            if self.top[i] != F::ZERO {
                terms.push((i, self.top[i] == F::ONE));
            }
        }
        let (mut a, mut square) = (vec![splat(F::ZERO); 2 * n], vec![splat(F::ZERO); 2 * n]);
        let steps;
        (a[0], a[1], steps) = match self.chain {
            Chain::Power { shift, exponent } => (splat(shift), splat(F::ONE), exponent.ilog2()),
            Chain::Trace { factor, degree } => (splat(F::ZERO), splat(factor), degree - 1),
        };
        for bit in (0..steps).rev() {
            for i in 0..n {
                (square[2 * i], square[2 * i + 1]) = (a[i].square(), splat(F::ZERO));
            }
            // The cross terms come in pairs, which cancel in characteristic 2.
            if const { !is_binary::<F>() } {
                for i in 1..n {
                    let twice = a[i] + a[i];
                    for j in 0..i {
                        square[i + j] = square[i + j] + twice * a[j];
                    }
                }
            }
            let mut len = 2 * n - 1;
            match self.chain {
                Chain::Trace { factor, .. } => square[1] = square[1] + splat(factor),
                Chain::Power { shift, exponent } if exponent >> bit & 1 == 1 => {
                    let mut below = splat(F::ZERO);
                    for c in &mut square {
                        below = mem::replace(c, *c * splat(shift) + below);
                    }
                    len += 1;
                }
                Chain::Power { .. } => {}
            }
            for low in (0..len - n).rev() {
                let digit = square[low + n];
                for &(i, is_one) in &terms {
                    square[low + i] = square[low + i] + if is_one { digit } else { digit * splat(self.top[i]) };
                }
            }
            mem::swap(&mut a, &mut square);
        }
        let mut residue = vec![F::ZERO; n];
        for i in 0..n {
            a[i].for_each(|_, lane| residue[i] = lane);
        }
        residue
    }
}
