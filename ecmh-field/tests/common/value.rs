//! An element of any generated field, with its type erased. A law on these is compiled once, and not for each field.

use std::{
    any::Any,
    fmt,
    ops::{Add, Mul, Neg, Sub},
};

use ecmh_field::Field;

/// It is leaked, so that it can be `Copy` as the element is.
#[derive(Clone, Copy)]
pub struct Value(&'static dyn Operations);

/// The part that is compiled for each field.
trait Operations: Any + fmt::Debug {
    fn plus(&self, other: Value) -> Value;
    fn minus(&self, other: Value) -> Value;
    fn times(&self, other: Value) -> Value;
    fn equals(&self, other: Value) -> bool;
    fn negated(&self) -> Value;
    fn squared(&self) -> Value;
    fn inverse(&self) -> Option<Value>;
    fn root(&self) -> Option<Value>;
    fn bytes(&self) -> Vec<u8>;
}

#[rustfmt::skip]
impl<F: Field> Operations for F {
    fn plus(&self, other: Value) -> Value { Value::new(*self + other.get()) }
    fn minus(&self, other: Value) -> Value { Value::new(*self - other.get()) }
    fn times(&self, other: Value) -> Value { Value::new(*self * other.get()) }
    fn equals(&self, other: Value) -> bool { *self == other.get() }
    fn negated(&self) -> Value { Value::new(-*self) }
    fn squared(&self) -> Value { Value::new(self.square()) }
    fn inverse(&self) -> Option<Value> { self.invert().map(Value::new) }
    fn root(&self) -> Option<Value> { self.sqrt().map(Value::new) }
    fn bytes(&self) -> Vec<u8> { self.to_le_bytes().as_ref().to_vec() }
}

impl Value {
    #[inline(never)]
    pub fn new(x: impl Field) -> Self {
        Self(Box::leak(Box::new(x)))
    }

    #[inline(never)]
    pub fn get<F: Field>(self) -> F {
        *(self.0 as &dyn Any).downcast_ref().expect("the operands lie in one field")
    }

    pub fn square(self) -> Self {
        self.0.squared()
    }

    pub fn invert(self) -> Option<Self> {
        self.0.inverse()
    }

    pub fn sqrt(self) -> Option<Self> {
        self.0.root()
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.0.bytes()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $by:ident),*) => {$(
        impl $trait for Value {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.0.$by(other)
            }
        }
    )*};
}
operators!(Add add plus, Sub sub minus, Mul mul times);

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        self.0.negated()
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(*other)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
