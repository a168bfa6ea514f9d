//! Products in a tower. Terms that are known to be zero drop out, so a sparse product needs no formula of its own.

use num_bigint::BigInt;

use super::builder::{Builder, Residue};
use crate::spec::ring::{self, Ring};

type Element = Vec<Residue>;

/// From this many limbs, Karatsuba's extra sums cost less than the product that they save.
const KARATSUBA_LIMBS: usize = 3;

impl Builder<'_> {
    pub fn each(&mut self, a: &[Residue], op: impl Fn(&mut Self, Residue) -> Residue) -> Element {
        a.iter().map(|&a| op(self, a)).collect()
    }

    pub fn each_pair(
        &mut self,
        a: &[Residue],
        b: &[Residue],
        op: fn(&mut Self, Residue, Residue) -> Residue,
    ) -> Element {
        a.iter().zip(b).map(|(&a, &b)| op(self, a, b)).collect()
    }

    /// The linear map that takes the basis to these images.
    pub fn linear(&mut self, images: &[ring::Element], a: &[Residue]) -> Element {
        let mut sums = self.zero(a.len());
        for (image, &a) in images.iter().zip(a) {
            let terms = Vec::from_iter(image.iter().map(|factor| self.scale(a, factor)));
            sums = self.each_pair(&sums, &terms, Self::add);
        }
        sums
    }

    /// a·b, on the level of the ring that has their length.
    pub fn product(&mut self, ring: &Ring, a: &[Residue], b: &[Residue]) -> Element {
        let Some(rule) = ring.rule(a.len()) else { return vec![self.mul(a[0], b[0])] };
        let size = ring.size_below(a.len());
        // Each level of Karatsuba's method doubles a bound. Leaving room for all of them keeps their sums exact.
        let levels = ring.rules.iter().filter(|rule| rule.len() <= a.len()).count();
        let room = (self.limb_max() >> levels).max(&self.prime.p - 1u8);
        let [a, b] = [a, b].map(|element| {
            let narrow =
                self.each(element, |this, c| if this.is_long { this.at_most(c, &room) } else { this.narrow(c) });
            narrow.chunks(size).map(<[_]>::to_vec).collect::<Vec<_>>()
        });
        let is_complex_square = a == b && a.len() == 2 * size && ring::is_zero(&rule[size..]);
        let coefficients = if is_complex_square && *rule == [(-1).into(), 0.into()] {
            self.gaussian_square(a[0][0], a[1][0])
        } else if is_complex_square && self.is_long {
            self.complex_square(ring, &rule[..size], &a[0], &a[1])
        } else if self.prime.limbs() < KARATSUBA_LIMBS {
            self.schoolbook(ring, rule, &a, b)
        } else {
            self.karatsuba(ring, rule, &a, &b)
        };
        coefficients.concat()
    }

    fn zero(&mut self, length: usize) -> Element {
        vec![self.integer(&BigInt::ZERO); length]
    }

    /// (a + b·i)² = (a + b)·(a − b) + 2a·b·i.
    fn gaussian_square(&mut self, a: Residue, b: Residue) -> Vec<Element> {
        let (sum, difference, twice) = (self.add(a, b), self.sub(a, b), self.add(a, a));
        vec![vec![self.mul(sum, difference)], vec![self.mul(twice, b)]]
    }

    /// If x² = r, then (a + b·x)² = (a + b)·(a + r·b) − (1 + r)·a·b + 2a·b·x.
    fn complex_square(&mut self, ring: &Ring, r: &[BigInt], a: &[Residue], b: &[Residue]) -> Vec<Element> {
        let (by_r, cross) = (ring.matrix(r), self.product(ring, a, b));
        let (rb, r_cross) = (self.linear(&by_r, b), self.linear(&by_r, &cross));
        let (left, right) = (self.each_pair(a, b, Self::add), self.each_pair(a, &rb, Self::add));
        let (whole, excess) = (self.product(ring, &left, &right), self.each_pair(&cross, &r_cross, Self::add));
        vec![self.each_pair(&whole, &excess, Self::sub), self.each_pair(&cross, &cross, Self::add)]
    }

    /// The sum of a[i]·(b·x^i). The rule is applied to b before multiplying, while its coefficients are short.
    fn schoolbook(&mut self, ring: &Ring, rule: &[BigInt], a: &[Element], mut b: Vec<Element>) -> Vec<Element> {
        let zero = self.zero(a[0].len());
        let mut sums = vec![zero.clone(); a.len()];
        for a in a {
            for (sum, b) in sums.iter_mut().zip(&b) {
                let term = self.product(ring, a, b);
                *sum = self.each_pair(sum, &term, Self::add);
            }
            b.insert(0, zero.clone());
            self.apply(ring, rule, &mut b);
        }
        sums
    }

    /// With v[i] = a[i]·b[i], each a[i]·b[j] + a[j]·b[i] is (a[i] + a[j])·(b[i] + b[j]) − (v[i] + v[j]).
    fn karatsuba(&mut self, ring: &Ring, rule: &[BigInt], a: &[Element], b: &[Element]) -> Vec<Element> {
        let v: Vec<_> = a.iter().zip(b).map(|(a, b)| self.product(ring, a, b)).collect();
        let mut sums = vec![self.zero(a[0].len()); 2 * a.len() - 1];
        for i in 0..a.len() {
            sums[2 * i] = self.each_pair(&sums[2 * i], &v[i], Self::add);
            for j in 0..i {
                let is_zero = |x: &Element| x.iter().all(|&c| self.is_zero(c));
                let cross = if [&a[i], &a[j], &b[i], &b[j]].into_iter().any(is_zero) {
                    let (left, right) = (self.product(ring, &a[i], &b[j]), self.product(ring, &a[j], &b[i]));
                    self.each_pair(&left, &right, Self::add)
                } else {
                    let [a, b, v] = [a, b, &v].map(|list| self.each_pair(&list[i], &list[j], Self::add));
                    let whole = self.product(ring, &a, &b);
                    self.each_pair(&whole, &v, Self::sub)
                };
                sums[i + j] = self.each_pair(&sums[i + j], &cross, Self::add);
            }
        }
        self.apply(ring, rule, &mut sums);
        sums
    }

    /// Reduces a polynomial by a rule.
    fn apply(&mut self, ring: &Ring, rule: &[BigInt], polynomial: &mut Vec<Element>) {
        let factors = rule.chunks(polynomial[0].len());
        for degree in (factors.len()..polynomial.len()).rev() {
            let top = polynomial.remove(degree);
            for (lower, factor) in polynomial[degree - factors.len()..].iter_mut().zip(factors.clone()) {
                if !ring::is_zero(factor) {
                    let term = self.linear(&ring.matrix(factor), &top);
                    *lower = self.each_pair(lower, &term, Self::add);
                }
            }
        }
    }
}
