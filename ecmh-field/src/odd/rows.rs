//! Long products and Montgomery's division, a row at a time, over whichever inner loop suits the CPU.

use super::limbs::array;

/// An inner loop. The other methods slide a window of limbs along the result, so that it can stay in registers.
pub trait Rows: Copy {
    /// Adds k·a to t, and returns the limb that is carried out.
    fn add_product<const A: usize>(self, t: &mut [u64; A], a: &[u64; A], k: u64) -> u64;

    /// The lowest limb of t + k·a, and the others.
    #[inline(always)]
    fn row<const A: usize>(self, mut t: [u64; A], a: &[u64; A], k: u64) -> (u64, [u64; A]) {
        let carry = self.add_product(&mut t, a, k);
        (t[0], array!(A, |i| if i + 1 < A { t[i + 1] } else { carry }))
    }

    /// Fills `low` with the low limbs of a·b, one for each of b's, and returns the rest.
    #[inline(always)]
    fn mul<const A: usize>(self, low: &mut [u64], a: &[u64; A], b: &[u64]) -> [u64; A] {
        let mut t = [0; A];
        for j in 0..low.len() {
            (low[j], t) = self.row(t, a, b[j]);
        }
        t
    }

    /// See [`limbs::montgomery`](super::limbs::montgomery).
    #[inline(always)]
    fn montgomery<const M: usize>(self, mut t: [u64; M], m: &[u64; M], inverse: u64) -> [u64; M] {
        for _ in 0..M {
            (_, t) = self.row(t, m, t[0].wrapping_mul(inverse));
        }
        t
    }
}

/// The inner loop that every CPU has.
#[derive(Clone, Copy)]
pub struct Plain;

impl Rows for Plain {
    #[inline(always)]
    fn add_product<const A: usize>(self, t: &mut [u64; A], a: &[u64; A], k: u64) -> u64 {
        let mut carry = 0;
        for i in 0..A {
            (t[i], carry) = a[i].carrying_mul_add(k, t[i], carry);
        }
        carry
    }
}

/// Runs a block with the best [`Rows`] of this CPU.
macro_rules! with_rows {
    (|$rows:ident| $body:block) => {
        cfg_select! {
            all(target_arch = "x86_64", target_pointer_width = "64") => {
                match super::adx::Adx::detect() {
                    Some($rows) => $body,
                    None => super::rows::apart(|$rows| $body),
                }
            }
            _ => {
                let $rows = super::rows::Plain;
                $body
            }
        }
    };
}
pub(super) use with_rows;

/// Keeps the portable code, with the registers that it saves, out of a routine that seldom runs it.
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
#[inline(never)]
pub fn apart(work: impl FnOnce(Plain)) {
    work(Plain)
}
