//! Elliptic curves by the textbook's affine laws, over [`Reference`] fields.

use ecmh::{
    field::{OddField, binary::BinaryField},
    group::{Affine, Binary, Edwards, FamilyModel, Twisted, Weierstrass},
};

use crate::common::reference::{Element, Reference};

/// (x, y); `None` is the point at infinity of a Weierstrass curve.
pub type Point = Option<(Element, Element)>;

pub enum Textbook {
    /// y² + a₁xy = x³ + a₂x² + a₄x + a₆. In characteristic 2, the group is the points with Tr(x) = 1.
    Weierstrass { a1: Element, a2: Element, a4: Element, a6: Element },
    /// ax² + y² = 1 + dx²y². If `modulo_two_torsion`, (x, y) and (−x, −y) are one element.
    Edwards { a: Element, d: Element, modulo_two_torsion: bool },
}

/// How a model of the library reads in the textbook.
pub trait Law: FamilyModel {
    fn textbook(field: &'static Reference, constant: Element) -> Textbook;
    fn read(field: &'static Reference, point: &Affine<Self>) -> Point;
}

impl<F: BinaryField> Law for Binary<F> {
    fn textbook(field: &'static Reference, constant: Element) -> Textbook {
        Textbook::Weierstrass { a1: field.nth(1u32), a2: binary_a::<F>(field), a4: field.nth(0u32), a6: constant }
    }

    fn read(field: &'static Reference, point: &[F; 3]) -> Point {
        let [x, _, ww] = point.map(|coordinate| field.element(coordinate));
        let lambda = ww + field.nth(1u32) + binary_a::<F>(field);
        (!x.is_zero()).then(|| (x.clone(), &x * (lambda + &x)))
    }
}

/// 1, or u in an extension.
fn binary_a<F: BinaryField>(field: &'static Reference) -> Element {
    field.nth(if F::MODULI.len() == 1 { 1u32.into() } else { field.base_order() })
}

fn finite<F: OddField>(field: &'static Reference, &[x, y]: &[F; 2]) -> Point {
    Some((field.element(x), field.element(y)))
}

impl<F: OddField> Law for Edwards<F> {
    fn textbook(field: &'static Reference, d: Element) -> Textbook {
        Textbook::Edwards { a: field.nth(1u32), d, modulo_two_torsion: false }
    }

    fn read(field: &'static Reference, point: &[F; 2]) -> Point {
        finite(field, point)
    }
}

impl<F: OddField> Law for Twisted<F> {
    fn textbook(field: &'static Reference, d: Element) -> Textbook {
        Textbook::Edwards { a: -&field.nth(1u32), d, modulo_two_torsion: true }
    }

    fn read(field: &'static Reference, point: &[F; 2]) -> Point {
        finite(field, point)
    }
}

impl<F: OddField> Law for Weierstrass<F> {
    fn textbook(field: &'static Reference, b: Element) -> Textbook {
        Textbook::Weierstrass { a1: field.nth(0u32), a2: field.nth(0u32), a4: -&field.nth(3u32), a6: b }
    }

    fn read(field: &'static Reference, point: &[F; 2]) -> Point {
        finite(field, point).filter(|_| *point != [F::ZERO; 2])
    }
}

impl Textbook {
    pub fn identity(&self) -> Point {
        match self {
            Self::Weierstrass { .. } => None,
            Self::Edwards { a, .. } => Some((a.zero(), a.one())),
        }
    }

    pub fn contains(&self, point: &Point) -> bool {
        match (self, point) {
            (Self::Weierstrass { .. }, None) => true,
            (Self::Weierstrass { a1, a2, a4, a6 }, Some((x, y))) => {
                y * (y + a1 * x) == ((x + a2) * x + a4) * x + a6 && (a1.is_zero() || x.trace())
            }
            (Self::Edwards { .. }, None) => false,
            (Self::Edwards { a, d, .. }, Some((x, y))) => a * x.square() + y.square() == a.one() + d * (x * y).square(),
        }
    }

    pub fn same(&self, p: &Point, q: &Point) -> bool {
        let is_quotient = matches!(self, Self::Edwards { modulo_two_torsion: true, .. });
        p == q || is_quotient && *p == q.as_ref().map(|(x, y)| (-x, -y))
    }

    pub fn negate(&self, point: &Point) -> Point {
        let (x, y) = point.as_ref()?;
        Some(match self {
            Self::Weierstrass { a1, .. } => (x.clone(), -y - a1 * x),
            Self::Edwards { .. } => (-x, y.clone()),
        })
    }

    pub fn add(&self, p: &Point, q: &Point) -> Point {
        let (Some((x1, y1)), Some((x2, y2))) = (p, q) else { return p.clone().or(q.clone()) };
        match self {
            Self::Weierstrass { .. } if *p == self.negate(q) => None,
            Self::Weierstrass { a1, a2, a4, .. } => {
                let slope = if p == q {
                    ((x1 + x1 + x1 + a2 + a2) * x1 + a4 - a1 * y1) / (y1 + y1 + a1 * x1)
                } else {
                    (y2 - y1) / (x2 - x1)
                };
                let x3 = slope.square() + a1 * &slope - a2 - x1 - x2;
                self.negate(&Some((x3.clone(), y1 + slope * (x3 - x1))))
            }
            Self::Edwards { a, d, .. } => {
                let (one, t) = (a.one(), d * x1 * x2 * y1 * y2);
                Some(((x1 * y2 + y1 * x2) / (&one + &t), (y1 * y2 - a * x1 * x2) / (one - t)))
            }
        }
    }

    /// The number of elements of a toy group, by counting solutions.
    pub fn count(&self, field: &'static Reference) -> usize {
        let elements = (0..u32::try_from(field.order()).unwrap()).map(|n| field.nth(n));
        let roots = |square: Element| if square.is_zero() { 1 } else { 2 * usize::from(square.is_square()) };
        match self {
            Self::Weierstrass { a1, a2, a4, a6 } => {
                let above = |x: Element| match ((&x + a2) * &x + a4) * &x + a6 {
                    right if a1.is_zero() => roots(right),
                    right => 2 * usize::from(x.trace() && !(right / x.square()).trace()),
                };
                1 + elements.map(above).sum::<usize>()
            }
            Self::Edwards { a, d, modulo_two_torsion } => {
                let above = |x: Element| roots((a.one() - a * x.square()) / (a.one() - d * x.square()));
                elements.map(above).sum::<usize>() >> usize::from(*modulo_two_torsion)
            }
        }
    }
}
