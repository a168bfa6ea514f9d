//! A binary field as mathematics: its layout in a lane, slow arithmetic, and the constants derived with it.

use num_bigint::BigUint;

use super::polynomial;

/// GF(2)\[z\]/(f), or its extension by a root u of u² + u + c.
///
/// An element is a `u128`, bit i standing for z^i. In an extension whose base fits a word, the high word is the
/// coefficient of u.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    /// The degree of f.
    pub(super) m: u32,
    /// f less its leading term.
    pub(super) tail: u128,
    /// c, for an extension.
    pub(super) extension: Option<u128>,
}

/// The positions of the set bits, ascending.
pub(super) fn bits(x: u128) -> impl Iterator<Item = u32> + Clone {
    let mut rest = x;
    std::iter::from_fn(move || {
        let lowest = rest.trailing_zeros();
        rest &= rest.checked_sub(1)?;
        Some(lowest)
    })
}

impl Binary {
    /// The field whose modulus has these exponents, ascending.
    pub(crate) fn new(exponents: &[u32]) -> Result<Self, String> {
        let (&m, lower) = exponents.split_last().ok_or("the modulus is zero")?;
        if !(3..=128).contains(&m) {
            let hint = if m == 2 { ", and an extension needs `base`" } else { "" };
            return Err(format!("the modulus has degree {m}; a binary field has a degree from 3 to 128{hint}"));
        }
        let field = Self { m, tail: lower.iter().map(|k| 1 << k).sum(), extension: None };
        match polynomial::least_factor_degree(&field.modulus()) {
            Some(d) => Err(format!("the modulus is reducible: it has a factor of degree {d}; choose another")),
            None => Ok(field),
        }
    }

    /// The extension by u² + u + c, for the c with these exponents of z.
    pub(crate) fn extend(&self, exponents: &[u32]) -> Result<Self, String> {
        let c = exponents.iter().fold(0, |c, &k| c ^ (0..k).fold(1, |power, _| self.mul(power, 2)));
        if !self.trace(c) {
            let working = Self::show(bits(self.a()));
            return Err(format!("the modulus is reducible: its constant term has trace 0; {working} would do"));
        }
        Ok(Self { extension: Some(c), ..self.clone() })
    }

    /// The degree over GF(2).
    pub(crate) fn degree(&self) -> u32 {
        self.m << u32::from(self.extension.is_some())
    }

    /// Whether this is a quadratic extension.
    pub(crate) fn is_extension(&self) -> bool {
        self.extension.is_some()
    }

    /// Whether the field has what the binary curve model assumes: it is of odd degree over GF(2), or the extension
    /// of such a field by u² + u + 1 in one lane, and z has trace 0 in it or in that base.
    pub(crate) fn carries_curves(&self) -> bool {
        self.m % 2 == 1 && self.extension.is_none_or(|c| c == 1 && self.m < 64) && !self.base().trace(2)
    }

    /// The field that f defines.
    pub(super) fn base(&self) -> Self {
        Self { extension: None, ..self.clone() }
    }

    pub(super) fn modulus(&self) -> BigUint {
        BigUint::from(self.tail) | BigUint::from(1u32) << self.m
    }

    /// The bits that hold one polynomial in z: a word or the whole lane.
    pub(super) fn width(&self) -> u32 {
        if self.m <= 64 { 64 } else { 128 }
    }

    /// The pattern `x` in each coefficient.
    pub(super) fn in_each(&self, x: u128) -> u128 {
        if self.extension.is_some() { x | x << 64 } else { x }
    }

    /// The bits that an element may have between operations.
    pub(super) fn loose_bits(&self) -> u128 {
        self.in_each(u128::MAX >> (128 - self.width()))
    }

    /// The bits that a canonical element may have.
    pub(super) fn canonical_bits(&self) -> u128 {
        self.in_each(u128::MAX >> (128 - self.m))
    }

    /// The product, canonical if `y` is.
    pub(super) fn mul(&self, x: u128, y: u128) -> u128 {
        let in_base = |x: u128, y: u128| {
            (0..128 - x.leading_zeros()).rev().fold(0u128, |product, i| {
                let carry = product >> (self.m - 1);
                ((product ^ carry << (self.m - 1)) << 1) ^ (carry * self.tail) ^ ((x >> i & 1) * y)
            })
        };
        let Some(c) = self.extension else { return in_base(x, y) };
        let [[x0, x1], [y0, y1]] = [x, y].map(|x| [u128::from(x as u64), x >> 64]);
        let top = in_base(x1, y1);
        (in_base(x0, y0) ^ in_base(top, c)) | (in_base(x0, y1) ^ in_base(x1, y0) ^ top) << 64
    }

    /// x^(2^k), for a canonical x.
    fn frobenius(&self, x: u128, k: u32) -> u128 {
        (0..k).fold(x, |x, _| self.mul(x, x))
    }

    /// The images of the lane's bits under the ring homomorphism x ↦ x^(2^k), which those of z and u determine.
    pub(super) fn frobenius_columns(&self, k: u32) -> Vec<u128> {
        let z = self.frobenius(2, k);
        let powers = |first| std::iter::successors(Some(first), move |&x| Some(self.mul(x, z)));
        let u = self.extension.map(|_| self.frobenius(1 << 64, k));
        [1].into_iter().chain(u).flat_map(|first| powers(first).take(self.width() as usize)).collect()
    }

    /// The bits whose parity is the trace. Newton's identities give the power sums Tr(z^i) of the roots of f.
    pub(super) fn trace_bits(&self) -> u128 {
        let mut sums = u128::from(self.m & 1);
        for i in 1..self.width() {
            for j in bits(self.tail).map(|k| self.m - k).filter(|&j| j <= i) {
                sums ^= if j < i { sums >> (i - j) & 1 } else { u128::from(i & 1) } << i;
            }
        }
        // The conjugate of u is u + 1, so the trace of x₀ + x₁u down to the base is x₁.
        if self.extension.is_some() { sums << 64 } else { sums }
    }

    pub(super) fn trace(&self, x: u128) -> bool {
        (x & self.trace_bits()).count_ones() % 2 == 1
    }

    /// The first basis element of trace 1: it is 1 for an odd degree, and u in an extension of one.
    pub(super) fn a(&self) -> u128 {
        1 << self.trace_bits().trailing_zeros()
    }

    /// The images of the lane's bits under x ↦ w, where w² + w = x + Tr(x)·a and Tr(a·w) = 0.
    pub(super) fn solver_columns(&self) -> Vec<u128> {
        // Gaussian elimination on pairs (w² + w, w), by leading bit.
        let mut pivots = [(0u128, 0u128); 128];
        let eliminate = |pivots: &[(u128, u128); 128], (mut x, mut w): (u128, u128)| {
            while let Some(&(image, root)) = x.checked_ilog2().map(|top| &pivots[top as usize]).filter(|p| p.0 != 0) {
                (x, w) = (x ^ image, w ^ root);
            }
            (x, w)
        };
        for w in bits(self.canonical_bits()).map(|i| 1 << i) {
            let (image, root) = eliminate(&pivots, (self.mul(w, w) ^ w, w));
            if let Some(top) = image.checked_ilog2() {
                pivots[top as usize] = (image, root);
            }
        }
        let (a, trace_bits) = (self.a(), self.trace_bits());
        let trace = |x: u128| u128::from((x & trace_bits).count_ones() % 2);
        let solve = |x| eliminate(&pivots, (x ^ (trace(x) * a), 0)).1;
        self.frobenius_columns(0).into_iter().map(solve).map(|w| w ^ trace(self.mul(a, w))).collect()
    }

    /// A polynomial in z, from its exponents in ascending order.
    pub(super) fn show(exponents: impl Iterator<Item = u32>) -> String {
        let term = |k| match k {
            0 => "1".to_owned(),
            1 => "z".to_owned(),
            _ => format!("z^{k}"),
        };
        let mut terms: Vec<_> = exponents.map(term).collect();
        terms.reverse();
        terms.join(" + ")
    }
}

impl std::fmt::Display for Binary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "GF(2^{}), modulo {}", self.degree(), Self::show(bits(self.tail).chain([self.m])))?;
        self.extension.map_or(Ok(()), |c| write!(f, " and u^2 + u + {}", Self::show(bits(c))))
    }
}
