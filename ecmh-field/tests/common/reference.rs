//! Any of the generator's fields by the textbook, on `num-bigint`.

use std::ops::{Add, Div, Mul, Neg, Sub};

use ecmh_field::{Field, Modulus};
use num_bigint::{BigInt, BigUint};

/// Integers modulo a prime, or polynomials over GF(2) modulo an irreducible one; and perhaps a quadratic extension.
#[derive(Debug, PartialEq, Eq)]
pub struct Reference {
    pub is_binary: bool,
    modulus: BigUint,
    /// x² = c₀ + c₁x.
    extension: Option<[BigUint; 2]>,
    coefficient_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element(&'static Reference, pub [BigUint; 2]);

impl Reference {
    pub fn of<F: Field>() -> &'static Self {
        Self::new(F::CHARACTERISTIC, F::MODULI, F::BYTES)
    }

    pub fn new(characteristic: &str, moduli: &[Modulus], bytes: usize) -> &'static Self {
        let is_binary = characteristic == "2";
        let (modulus, extension) = if is_binary {
            let Modulus { degree, terms } = moduli[0];
            (terms.iter().map(|term| term.0).chain([degree]).map(|k| BigUint::from(1u32) << k).sum(), moduli.get(1))
        } else {
            (BigUint::parse_bytes(characteristic.as_bytes(), 16).unwrap(), moduli.first())
        };
        let p = BigInt::from(modulus.clone());
        let extension = extension.map(|Modulus { terms, .. }| {
            [0, 1].map(|k| match terms.iter().find(|term| term.0 == k).map_or(0, |term| term.1) {
                c if is_binary => BigUint::from(c as u128),
                c => ((-BigInt::from(c) % &p + &p) % &p).to_biguint().unwrap(),
            })
        });
        let coefficient_bytes = bytes >> usize::from(extension.is_some());
        Box::leak(Box::new(Self { is_binary, modulus, extension, coefficient_bytes }))
    }

    /// The number of values of one coefficient.
    pub fn base_order(&self) -> BigUint {
        if self.is_binary { BigUint::from(1u32) << (self.modulus.bits() - 1) } else { self.modulus.clone() }
    }

    pub fn order(&self) -> BigUint {
        self.base_order().pow(1 + u32::from(self.extension.is_some()))
    }

    /// The element with this number, counting from zero.
    pub fn nth(&'static self, n: impl Into<BigUint>) -> Element {
        let n = n.into() % self.order();
        Element(self, [&n % self.base_order(), &n / self.base_order()])
    }

    pub fn element<F: Field>(&'static self, x: F) -> Element {
        self.decode(x.to_le_bytes().as_ref())
    }

    pub fn decode(&'static self, bytes: &[u8]) -> Element {
        let (low, high) = bytes.split_at(self.coefficient_bytes);
        Element(self, [low, high].map(BigUint::from_bytes_le))
    }

    fn add(&self, x: &BigUint, y: &BigUint) -> BigUint {
        if self.is_binary { x ^ y } else { (x + y) % &self.modulus }
    }

    fn mul(&self, x: &BigUint, y: &BigUint) -> BigUint {
        if !self.is_binary {
            return x * y % &self.modulus;
        }
        let mut product = BigUint::ZERO;
        for i in (0..x.bits()).rev() {
            product <<= 1;
            if product.bits() == self.modulus.bits() {
                product ^= &self.modulus;
            }
            if x.bit(i) {
                product ^= y;
            }
        }
        product
    }

    /// Euclid's algorithm.
    fn invert(&self, x: &BigUint) -> BigUint {
        if !self.is_binary {
            return x.modinv(&self.modulus).expect("a division by zero");
        }
        let (mut a, mut b) = ((x.clone(), BigUint::from(1u32)), (self.modulus.clone(), BigUint::ZERO));
        while a.0.bits() != 1 {
            assert_ne!(a.0.bits(), 0, "a division by zero");
            match a.0.bits().checked_sub(b.0.bits()) {
                Some(shift) => a = (a.0 ^ &b.0 << shift, a.1 ^ &b.1 << shift),
                None => (a, b) = (b, a),
            }
        }
        a.1
    }
}

impl Element {
    pub fn to_bytes(&self) -> Vec<u8> {
        let coefficients = &self.1[..1 + usize::from(self.0.extension.is_some())];
        let padded = |c: &BigUint| c.to_bytes_le().into_iter().chain([0; 96]).take(self.0.coefficient_bytes);
        coefficients.iter().flat_map(padded).collect()
    }

    pub fn to_field<F: Field>(&self) -> F {
        F::from_le_bytes(&self.to_bytes()).expect("a canonical encoding is accepted")
    }

    pub fn zero(&self) -> Self {
        self.0.nth(0u32)
    }

    pub fn one(&self) -> Self {
        self.0.nth(1u32)
    }

    pub fn is_zero(&self) -> bool {
        self.1 == [BigUint::ZERO; 2]
    }

    pub fn square(&self) -> Self {
        self * self
    }

    pub fn pow(&self, exponent: &BigUint) -> Self {
        let step = |power: Self, i| if exponent.bit(i) { power.square() * self } else { power.square() };
        (0..exponent.bits()).rev().fold(self.0.nth(1u32), step)
    }

    /// Euler's criterion.
    pub fn is_square(&self) -> bool {
        self.0.is_binary || self.is_zero() || self.pow(&(self.0.order() / 2u32)) == self.0.nth(1u32)
    }

    /// The sum of the conjugates over GF(2).
    pub fn trace(&self) -> bool {
        let conjugates = std::iter::successors(Some(self.clone()), |x| Some(x.square()));
        !conjugates.take(self.0.order().bits() as usize - 1).reduce(|sum, x| sum + x).unwrap().is_zero()
    }

    fn plus(&self, other: &Self) -> Self {
        Self(self.0, [0, 1].map(|i| self.0.add(&self.1[i], &other.1[i])))
    }

    fn minus(&self, other: &Self) -> Self {
        self + -other
    }

    fn times(&self, other: &Self) -> Self {
        let (f, [x0, x1], [y0, y1]) = (self.0, &self.1, &other.1);
        let plain = Self(f, [f.mul(x0, y0), f.add(&f.mul(x0, y1), &f.mul(x1, y0))]);
        let top = f.mul(x1, y1);
        f.extension.iter().fold(plain, |plain, c| plain + Self(f, c.each_ref().map(|c| f.mul(c, &top))))
    }

    /// By the conjugate over the norm. The conjugate of x is c₁ − x.
    fn over(&self, other: &Self) -> Self {
        let scalar = |c: BigUint| Self(self.0, [c, BigUint::ZERO]);
        let conjugate = match &self.0.extension {
            Some([_, c1]) => {
                let x = self.0.nth(self.0.base_order());
                scalar(other.1[0].clone()) + scalar(other.1[1].clone()) * (scalar(c1.clone()) - x)
            }
            None => self.0.nth(1u32),
        };
        self * &conjugate * scalar(self.0.invert(&(other * &conjugate).1[0]))
    }
}

impl Neg for &Element {
    type Output = Element;

    fn neg(self) -> Element {
        let f = self.0;
        Element(f, self.1.each_ref().map(|c| if f.is_binary { c.clone() } else { (&f.modulus - c) % &f.modulus }))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $by:ident),*) => {$(
        operators!(@one $trait $method $by: Element, Element);
        operators!(@one $trait $method $by: Element, &Element);
        operators!(@one $trait $method $by: &Element, Element);
        operators!(@one $trait $method $by: &Element, &Element);
    )*};
    (@one $trait:ident $method:ident $by:ident: $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Element;

            fn $method(self, other: $right) -> Element {
                self.$by(&other)
            }
        }
    };
}
operators!(Add add plus, Sub sub minus, Mul mul times, Div div over);
