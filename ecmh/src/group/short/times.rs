//! Multiples of a point, from a table that is *effectively affine*, as Peter Dettman proposed for libsecp256k1.
//!
//! If a = 0, the map (x, y) → (x·z², y·z³) leads to y² = x³ + b·z⁶, on which the same formulas hold, as none names b.
//! It takes every point whose Z is z to its own (X, Y). So if the entries of a table share their Z, a multiple can be
//! summed on that other curve by mixed additions, and brought back by multiplying its Z by z. Nothing is inverted.
//! Any other a would change with the curve, so there one inversion makes the table truly affine.
//!
//! A scalar with few ones, such as the seed of BLS12-381, takes plain double-and-add. So does a point whose order is
//! too small for the co-Z formulas.

use alloc::vec::Vec;
use core::ops::{Add, Neg};

use super::{FixedCurve, constants};
use crate::{
    backend::Portable,
    field::Field,
    group::{Addend, Point},
};

/// Signed digits have this many bits.
const WIDTH: usize = 5;
/// A table holds P, 3P, 5P and so on, up to the greatest digit.
const ENTRIES: usize = 1 << (WIDTH - 2);

/// An odd digit times a power of two.
#[derive(Clone, Copy)]
struct Term {
    digit: i8,
    exponent: usize,
}

impl<C: FixedCurve> Point<C> {
    /// k·P for any point of the curve, in variable time. The limbs of k come lowest first.
    #[must_use]
    pub fn times(&self, k: &[u64]) -> Self {
        let ones = k.iter().map(|limb| limb.count_ones() as usize).sum::<usize>();
        // A table costs about one addition an entry, and leaves one addition for every WIDTH + 1 bits.
        let is_dense = ones > ENTRIES + 64 * k.len() / (WIDTH + 1);
        let (Self([x, y, z]), shared_z) = match is_dense.then(|| self.effectively_affine_table()).flatten() {
            Some((table, z)) => (sum(&signed_terms(k), &table), z),
            None if C::A == Field::ZERO => (sum(&binary_terms(k), &[Addend([self.0[0], self.0[1]])]), self.0[2]),
            None => (sum(&binary_terms(k), &[self.normalise()]), Field::ONE),
        };
        Self([x, y, z * shared_z])
    }

    /// k·P by the same digits from a table of Jacobian points, against which [`times`](Self::times) is measured.
    #[must_use]
    pub fn times_by_jacobian_table(&self, k: &[u64]) -> Self {
        let (mut table, twice) = ([*self; ENTRIES], self.double());
        for i in 1..ENTRIES {
            table[i] = table[i - 1] + twice;
        }
        sum(&signed_terms(k), &table)
    }

    /// The odd multiples, and the Z that they share; `None` if the point's order is too small for the co-Z formulas.
    fn effectively_affine_table(&self) -> Option<([Addend<C>; ENTRIES], C::Coordinate)> {
        // Each entry is a Jacobian point on the curve where the entry before it is affine, and so is 2P.
        let [x2, y2, z, x, y] = C::co_z_double::<Portable>(&constants::<C>(), self.0);
        let (mut chain, mut twice) = ([[x, y, z]; ENTRIES], [x2, y2]);
        for i in 1..ENTRIES {
            let [x, y, z, x2, y2] =
                C::co_z_add::<Portable>(&constants::<C>(), twice, [chain[i - 1][0], chain[i - 1][1]]);
            (chain[i], twice) = ([x, y, z], [x2, y2]);
        }
        // The product of the later entries' Z takes each to the curve where the last is affine.
        let [x, y, mut scale] = chain[ENTRIES - 1];
        let mut table = [Addend::<C>([x, y]); ENTRIES];
        for (entry, link) in table.iter_mut().zip(&chain).rev().skip(1) {
            *entry = Addend(C::normalise::<Portable>(&constants::<C>(), *link, [scale]));
            scale = scale * link[2];
        }
        if C::A != Field::ZERO {
            let inverse = scale.invert()?;
            for Addend(entry) in &mut table {
                *entry = C::normalise::<Portable>(&constants::<C>(), [entry[0], entry[1], scale], [inverse]);
            }
            scale = Field::ONE;
        }
        (scale != Field::ZERO).then_some((table, scale))
    }
}

/// Horner's rule, on terms that come lowest first.
fn sum<C: FixedCurve, T: Copy + Neg<Output = T>>(terms: &[Term], odd_multiples: &[T]) -> Point<C>
where
    Point<C>: Add<T, Output = Point<C>>,
{
    let mut sum = Point::identity();
    for (i, &Term { digit, exponent }) in terms.iter().enumerate().rev() {
        let entry = odd_multiples[usize::from(digit.unsigned_abs() / 2)];
        sum = sum + if digit < 0 { -entry } else { entry };
        for _ in terms[..i].last().map_or(0, |next| next.exponent)..exponent {
            sum = sum.double();
        }
    }
    sum
}

fn bit(k: &[u64], index: usize) -> i8 {
    k.get(index / 64).map_or(0, |limb| (limb >> (index % 64) & 1) as i8)
}

fn binary_terms(k: &[u64]) -> Vec<Term> {
    Vec::from_iter((0..64 * k.len()).filter(|&i| bit(k, i) == 1).map(|exponent| Term { digit: 1, exponent }))
}

/// The non-adjacent form of width `WIDTH`. A window in the upper half of its range is made negative by a carry.
fn signed_terms(k: &[u64]) -> Vec<Term> {
    let (mut terms, mut exponent, mut carry) = (Vec::with_capacity(64 * k.len() / WIDTH + 2), 0, 0);
    while exponent <= 64 * k.len() {
        if bit(k, exponent) == carry {
            exponent += 1;
        } else {
            let window = carry + (0..WIDTH).map(|i| bit(k, exponent + i) << i).sum::<i8>();
            carry = window >> (WIDTH - 1);
            terms.push(Term { digit: window - (carry << WIDTH), exponent });
            exponent += WIDTH;
        }
    }
    terms
}
