//! The Weierstrass equation of a candidate, and its division polynomials.
//!
//! The roots of ψ_n are the x of the points that n kills, on the curve and on its twist. For even n, ψ_n has the factor
//! ψ_2 = 2y + a1·x. Writing f_n for ψ_n without that factor, and F = ψ_2², leaves polynomials in x alone:
//!
//! ```text
//! f_(2m+1) = f_(m+2)·f_m³ − f_(m−1)·f_(m+1)³,  with a factor F² on the product whose indices are even,
//! f_(2m)   = f_m·(f_(m+2)·f_(m−1)² − f_(m−2)·f_(m+1)²).
//! ```

use alloc::vec;

use crate::field::{Field, polynomial::Polynomial};

/// y² + a1·xy = x³ + a2·x² + a4·x + a6.
#[derive(Clone, Copy)]
pub struct Equation<F> {
    pub a1: F,
    pub a2: F,
    pub a4: F,
    pub a6: F,
}

impl<F: Field> Equation<F> {
    /// The j-invariant, unless the curve is singular.
    pub fn j_invariant(&self) -> Option<F> {
        let [b2, b4, b6, b8] = self.b_invariants();
        let c4 = b2.square() - times(24, b4);
        let discriminant =
            times(9, b2 * b4 * b6) - b2.square() * b8 - times(8, b4.square() * b4) - times(27, b6.square());
        Some(c4.square() * c4 * discriminant.invert()?)
    }

    /// A polynomial among whose roots is the x of every point of order n ≥ 2.
    #[inline(never)]
    pub fn torsion(&self, n: usize) -> Polynomial<F> {
        let [b2, b4, b6, b8] = self.b_invariants();
        let psi_2_squared = Polynomial::new(&[b6, times(2, b4), b2, times(4, F::ONE)]);
        if n == 2 {
            return psi_2_squared;
        }
        // Entry i is f_i. Only those up to n/2 + 2 lead to f_n.
        let (c0, c1) = (b4 * b8 - b6.square(), b2 * b8 - b4 * b6);
        let mut f = vec![
            Polynomial::new(&[]),
            Polynomial::new(&[F::ONE]),
            Polynomial::new(&[F::ONE]),
            Polynomial::new(&[b8, times(3, b6), times(3, b4), b2, times(3, F::ONE)]),
            Polynomial::new(&[c0, c1, times(10, b8), times(10, b6), times(5, b4), b2, times(2, F::ONE)]),
        ];
        if n < f.len() {
            return f.swap_remove(n);
        }
        while f.len() <= n / 2 + 2 {
            f.push(division(f.len(), &f, &psi_2_squared));
        }
        division(n, &f, &psi_2_squared)
    }

    #[inline(never)]
    fn b_invariants(&self) -> [F; 4] {
        let b2 = self.a1.square() + times(4, self.a2);
        [b2, times(2, self.a4), times(4, self.a6), b2 * self.a6 - self.a4.square()]
    }
}

/// f_n for n ≥ 5, from those up to n/2 + 2.
fn division<F: Field>(n: usize, f: &[Polynomial<F>], psi_2_squared: &Polynomial<F>) -> Polynomial<F> {
    let m = n / 2;
    if n.is_multiple_of(2) {
        return &product([&f[m], &f[m + 2], &f[m - 1], &f[m - 1]]) - &product([&f[m], &f[m - 2], &f[m + 1], &f[m + 1]]);
    }
    let mut terms = [product([&f[m + 2], &f[m], &f[m], &f[m]]), product([&f[m - 1], &f[m + 1], &f[m + 1], &f[m + 1]])];
    terms[m % 2] = &terms[m % 2] * &(psi_2_squared * psi_2_squared);
    &terms[0] - &terms[1]
}

#[inline(never)]
fn product<F: Field>([a, b, c, d]: [&Polynomial<F>; 4]) -> Polynomial<F> {
    &(a * b) * &(c * d)
}

/// The sum of n copies of an element, for a small n.
#[inline(never)]
fn times<F: Field>(n: u8, element: F) -> F {
    let mut sum = F::ZERO;
    for _ in 0..n {
        sum = sum + element;
    }
    sum
}
