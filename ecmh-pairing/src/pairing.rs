//! What all pairings share: the Miller loop and the final exponentiation, over what a spec generates.

use alloc::vec::Vec;

use ecmh::field::{Field, OddField};

/// The field in which a pairing takes its values: `Fq[w]/(w⁶ − ξ)`, where Fq is the field of the twist.
///
/// Its *cyclotomic subgroup* has order Φ = q² − q + 1, which the order r of the pairing's groups divides.
pub trait Target: OddField {
    /// The degree of Fq over the prime field.
    const TWIST_DEGREE: usize;

    /// The power by q³, which negates w. In the cyclotomic subgroup it is the inverse.
    #[must_use]
    fn conjugate(self) -> Self;
    /// The square of an element of the cyclotomic subgroup.
    #[must_use]
    fn cyclotomic_square(&self) -> Self;
    /// The power of an element of the cyclotomic subgroup by the spec's multiple of Φ/r.
    #[must_use]
    fn hard_part(self) -> Self;

    /// The power by the spec's multiple of (q⁶ − 1)/r, which is (q³ − 1)·(q + 1)·Φ/r.
    #[must_use]
    fn final_exponentiation(self) -> Self {
        let Some(inverse) = self.invert() else { return Self::ZERO };
        let f = self.conjugate() * inverse;
        (f * (0..Self::TWIST_DEGREE).fold(f, |f, _| f.frobenius())).hard_part()
    }
}

/// What a Miller loop does to its running point.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Doubles it.
    Double,
    /// Adds a point to it.
    Add {
        /// 0 for Q, and 1 for its image under the Frobenius map.
        point: usize,
        /// Whether that is negated.
        negative: bool,
    },
}

/// An affine point [x, y] of G1, and one of G2 on the twist.
pub type Arguments<F> = ([<F as Miller>::Prime; 2], [<F as Miller>::Twist; 2]);

/// The next running point [X, Y, Z], and the coefficients of 1, w² and w³ in the value of the line that led to it.
pub type Move<F> = ([F; 3], [F; 3]);

/// A target field with a Miller loop.
pub trait Miller: Target {
    /// The field of G1.
    type Prime: OddField;
    /// The field of G2.
    type Twist: OddField;

    /// The loop. Its first step adds to the identity.
    const STEPS: &[Step];
    /// The factors of x and y in the Frobenius map of the twist.
    const FROBENIUS: [Self::Twist; 2];

    /// 2T, and the tangent at T evaluated at P.
    fn double(t: &[Self::Twist; 3], p: &[Self::Prime; 2]) -> Move<Self::Twist>;
    /// T + Q, and the line through them evaluated at P.
    fn add(t: &[Self::Twist; 3], q: &[Self::Twist; 2], p: &[Self::Prime; 2]) -> Move<Self::Twist>;
    /// The product by the value of a line.
    #[must_use]
    fn times_line(&self, line: &[Self::Twist; 3]) -> Self;

    /// The product of the pairs' Miller functions, which share their squarings.
    fn miller_loop(pairs: &[Arguments<Self>]) -> Self {
        let addend = |&[x, y]: &[Self::Twist; 2], point, negative| {
            let [for_x, for_y] = Self::FROBENIUS;
            let [x, y] = if point == 0 { [x, y] } else { [x.frobenius() * for_x, y.frobenius() * for_y] };
            [x, if negative { -y } else { y }]
        };
        let [Step::Add { point, negative }, ref steps @ ..] = *Self::STEPS else { unreachable!("a loop adds first") };
        let start = |(_, q): &Arguments<Self>| addend(q, point, negative);
        let mut points = Vec::from_iter(pairs.iter().map(start).map(|[x, y]| [x, y, Self::Twist::ONE]));
        let mut f = Self::ONE;
        for &step in steps {
            if matches!(step, Step::Double) {
                f = f.square();
            }
            for (t, (p, q)) in points.iter_mut().zip(pairs) {
                let line;
                (*t, line) = match step {
                    Step::Double => Self::double(t, p),
                    Step::Add { point, negative } => <Self as Miller>::add(t, &addend(q, point, negative), p),
                };
                f = f.times_line(&line);
            }
        }
        f
    }

    /// The product of the pairings of these pairs, which is 1 if there are none.
    ///
    /// Every point must have order r. For any other the result means nothing, but there is no panic.
    fn pairing_product(pairs: &[Arguments<Self>]) -> Self {
        Self::miller_loop(pairs).final_exponentiation()
    }
}

/// A run of squarings in a generated addition chain.
#[inline(never)]
pub(crate) fn squared<F: Target>(x: F, squarings: usize) -> F {
    (0..squarings).fold(x, |x, _| x.cyclotomic_square())
}

/// A product in such a chain.
#[inline(never)]
pub(crate) fn times<F: Target>(x: F, y: F) -> F {
    x * y
}
