//! The language of parameters and hard parts: steps `NAME = EXPRESSION` on integers and on powers of one element.
//!
//! Integers are computed at once, and must divide exactly. The element `m` lies in the cyclotomic subgroup, where an
//! inverse is a conjugate. What is done to it is recorded, with the exponent that each step reaches.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::{
    Error,
    odd::chain::Chain,
    spec::{Expression, Text},
};

const MAX_BITS: u64 = 4096;

/// An operation in the cyclotomic subgroup, on the results of earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Input,
    Mul(usize, usize),
    Invert(usize),
    Frobenius(usize),
    /// The power by the chain with the second index.
    Power(usize, usize),
}

#[derive(Clone, Debug)]
enum Value {
    Integer(BigInt),
    Element(usize),
}

/// The names defined so far, and the steps behind those that are elements.
#[derive(Clone, Debug)]
pub struct Program {
    p: BigInt,
    /// The order of the cyclotomic subgroup.
    order: BigInt,
    names: BTreeMap<String, Value>,
    pub steps: Vec<Step>,
    pub chains: Vec<Chain>,
    /// The power of `m` that each step computes, modulo the order.
    pub exponents: Vec<BigInt>,
}

impl Program {
    /// A program that knows `p` and `m`.
    pub fn new(p: &BigInt, order: &BigInt) -> Self {
        let names = [("p".into(), Value::Integer(p.clone())), ("m".into(), Value::Element(0))].into();
        let (steps, exponents) = (vec![Step::Input], vec![1.into()]);
        Self { p: p.clone(), order: order.clone(), names, steps, chains: vec![], exponents }
    }

    pub fn run(&mut self, steps: &Text) -> Result<(), Error> {
        for line in steps.lines() {
            let (name, expression) = line.step()?;
            let value = self.read(expression).map_err(|cause| line.place.error(cause))?;
            if self.names.insert(name.clone(), value).is_some() {
                return Err(line.place.error(format!("`{name}` already has a value; choose another name")));
            }
        }
        Ok(())
    }

    pub fn integer(&mut self, text: &Text) -> Result<BigInt, Error> {
        match self.read(&text.value).map_err(|cause| text.place.error(cause))? {
            Value::Integer(n) => Ok(n),
            Value::Element(_) => Err(text.place.error("this must be an integer, and not a power of `m`")),
        }
    }

    /// The step that computes an expression.
    pub fn element(&mut self, text: &Text) -> Result<usize, Error> {
        match self.read(&text.value).map_err(|cause| text.place.error(cause))? {
            Value::Element(id) => Ok(id),
            Value::Integer(_) => Err(text.place.error("this must be a power of `m`, and not an integer")),
        }
    }

    fn read(&mut self, text: &str) -> Result<Value, String> {
        self.evaluate(&Expression::parse(text)?)
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Value, String> {
        match expression {
            Expression::Number(n) => Ok(Value::Integer(n.clone())),
            Expression::Name(name) => self.names.get(name).cloned().ok_or_else(|| {
                let known = Vec::from_iter(self.names.keys().map(String::as_str));
                format!("`{name}` has no value here; the names are {}", known.join(", "))
            }),
            Expression::Negation(x) => self.apply(Value::Integer(BigInt::ZERO), '-', x),
            Expression::Power(base, exponent) => self.evaluate(base).and_then(|base| self.apply(base, '^', exponent)),
            Expression::Series(first, rest) => {
                rest.iter().try_fold(self.evaluate(first)?, |a, (operator, b)| self.apply(a, *operator, b))
            }
        }
    }

    fn apply(&mut self, a: Value, operator: char, b: &Expression) -> Result<Value, String> {
        let id = match (a, operator, self.evaluate(b)?) {
            (Value::Integer(a), _, Value::Integer(b)) => return arithmetic(a, operator, b).map(Value::Integer),
            (Value::Element(a), '*', Value::Element(b)) => self.push(Step::Mul(a, b)),
            (Value::Element(a), '/', Value::Element(b)) => {
                let inverse = self.push(Step::Invert(b));
                self.push(Step::Mul(a, inverse))
            }
            (Value::Element(a), '^', Value::Integer(n)) if !n.is_zero() => self.raise(a, n),
            _ => return Err("powers of `m` can be multiplied, divided and raised to integers other than 0".into()),
        };
        Ok(Value::Element(id))
    }

    /// Factors of p and −1 are nearly free, and the rest of an exponent takes an addition chain.
    fn raise(&mut self, mut a: usize, mut exponent: BigInt) -> usize {
        while exponent.is_multiple_of(&self.p) {
            (a, exponent) = (self.push(Step::Frobenius(a)), exponent / &self.p);
        }
        if exponent.is_negative() {
            a = self.push(Step::Invert(a));
        }
        if *exponent.magnitude() == BigUint::from(1u8) {
            return a;
        }
        let index =
            self.chains.iter().position(|chain| chain.exponent() == *exponent.magnitude()).unwrap_or_else(|| {
                self.chains.push(Chain::new(exponent.magnitude()));
                self.chains.len() - 1
            });
        self.push(Step::Power(a, index))
    }

    fn push(&mut self, step: Step) -> usize {
        let e = &self.exponents;
        let exponent = match step {
            Step::Input => 1.into(),
            Step::Mul(a, b) => &e[a] + &e[b],
            Step::Invert(a) => -&e[a],
            Step::Frobenius(a) => &e[a] * &self.p,
            Step::Power(a, chain) => &e[a] * BigInt::from(self.chains[chain].exponent()),
        };
        self.steps.iter().position(|&known| known == step).unwrap_or_else(|| {
            self.exponents.push(exponent.mod_floor(&self.order));
            self.steps.push(step);
            self.steps.len() - 1
        })
    }
}

fn arithmetic(a: BigInt, operator: char, b: BigInt) -> Result<BigInt, String> {
    let too_large = || format!("an integer has at most {MAX_BITS} bits, and no negative exponent");
    let result = match operator {
        '+' => a + b,
        '-' => a - b,
        '*' => a * b,
        '/' if b.is_zero() || !a.is_multiple_of(&b) => return Err(format!("{b} does not divide {a}")),
        '/' => a / b,
        _ => a.pow(u32::try_from(b).ok().filter(|&n| a.bits() * u64::from(n) <= 2 * MAX_BITS).ok_or_else(too_large)?),
    };
    if result.bits() > MAX_BITS { Err(too_large()) } else { Ok(result) }
}
