//! Arithmetic modulo p, as integer instructions that reduce as late as they can.
//!
//! Inputs and outputs are canonical, below p. In between, a residue is any integer of its class. Sums just grow, a
//! negation is a subtraction from a multiple of p, and a product stays *wide* until it is multiplied again or
//! returned, so that a sum of products is reduced once.
//!
//! In a *long* program each pass over the limbs counts, so a difference simply wraps around. A multiple of p is added
//! once, when the whole sum is *settled*, just before it is multiplied or reduced.

use std::collections::HashMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::{
    bounds::{self, Range},
    ir::{Id, Instruction, Op, Program, limbs, power_of_two},
    strategy::{Prime, Strategy},
    terms,
};

/// An integer of up to so many bits scales a residue as it is, with no reduction.
const SMALL_BITS: u64 = 24;

/// A residue modulo p.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Residue {
    id: Id,
    /// Whether it is an unreduced product, or a sum of them. In Montgomery form it then has a second factor R.
    wide: bool,
}

/// A program under construction. An instruction that is asked for twice is made once.
pub struct Builder<'a> {
    pub prime: &'a Prime,
    pub is_long: bool,
    program: Program,
    ranges: Vec<Range>,
    known: HashMap<Op, Id>,
}

impl<'a> Builder<'a> {
    pub fn new(prime: &'a Prime, is_long: bool, input_max: BigUint) -> Self {
        let program = Program { input_max, output_max: &prime.p - 1u8, instructions: vec![], outputs: vec![] };
        Self { prime, is_long, program, ranges: vec![], known: HashMap::new() }
    }

    /// The program that returns these residues.
    pub fn finish(mut self, outputs: &[Residue]) -> Program {
        for &output in outputs {
            let canonical = self.at_most(output, &self.program.output_max.clone());
            self.program.outputs.push(canonical.id);
        }
        self.program.prune();
        self.program.widen();
        self.program
    }

    pub fn input(&mut self, index: usize) -> Residue {
        Residue { id: self.push(Op::Input(index)), wide: false }
    }

    pub fn integer(&mut self, value: &BigInt) -> Residue {
        Residue { id: self.constant(self.prime.stored(&self.prime.residue(value))), wide: false }
    }

    pub fn add(&mut self, mut a: Residue, mut b: Residue) -> Residue {
        if self.is_zero(a) || self.is_zero(b) {
            return if self.is_zero(a) { b } else { a };
        }
        if a.wide != b.wide && self.prime.strategy == Strategy::Montgomery {
            (a, b) = (self.narrow(a), self.narrow(b));
        }
        if self.is_long && (a.wide || b.wide || self.op(a.id).wraps() || self.op(b.id).wraps()) {
            return Residue { id: self.wrapping_add(a.id, b.id), wide: a.wide || b.wide };
        }
        // If p fills its limbs, a sum would need another, so it is better reduced at once, as a − (p − b).
        let is_reduced = |x: Residue| !x.wide && *self.max(x.id) <= self.prime.p;
        if !self.is_long && self.prime.p.bits().is_multiple_of(64) && is_reduced(a) && is_reduced(b) {
            let (p, negated) = (self.constant(self.prime.p.clone()), self.neg(b));
            // If b was itself a negation, this has undone it, and may have found a longer value.
            if *self.max(negated.id) <= self.prime.p {
                return Residue { id: self.push(Op::SubModulo(a.id, negated.id, p)), wide: false };
            }
        }
        Residue { id: self.push(Op::Add(a.id, b.id)), wide: a.wide || b.wide }
    }

    /// A multiple of p, less a. No other residue is a plain subtraction, which shows a double negation.
    pub fn neg(&mut self, a: Residue) -> Residue {
        if self.is_long {
            return Residue { id: self.wrapping_neg(a.id), ..a };
        }
        if let Op::Sub(_, original) = *self.op(a.id) {
            return Residue { id: original, ..a };
        }
        let multiple = self.constant(self.max(a.id).next_multiple_of(&self.prime.p));
        Residue { id: self.push(Op::Sub(multiple, a.id)), ..a }
    }

    pub fn sub(&mut self, a: Residue, b: Residue) -> Residue {
        let negated = self.neg(b);
        self.add(a, negated)
    }

    pub fn mul(&mut self, a: Residue, b: Residue) -> Residue {
        if self.is_zero(a) || self.is_zero(b) {
            return self.integer(&BigInt::ZERO);
        }
        let [a, b] = [a, b].map(|factor| self.at_most(factor, &self.limb_max()).id);
        Residue { id: self.push(Op::Mul(a.min(b), a.max(b))), wide: true }
    }

    /// The product by an integer.
    pub fn scale(&mut self, a: Residue, factor: &BigInt) -> Residue {
        let (positive, negative) = (self.prime.residue(factor), self.prime.residue(&-factor));
        if positive.is_zero() || self.is_zero(a) {
            return self.integer(&BigInt::ZERO);
        }
        if negative < positive && !self.is_long {
            let negated = self.neg(a);
            return self.scale(negated, &negative.into());
        }
        if negative.bits() <= SMALL_BITS && negative < positive {
            let scaled = self.scale(a, &negative.into());
            return self.neg(scaled);
        }
        if positive == 2u8.into() {
            return self.add(a, a);
        }
        // In a short program in Montgomery form, each bit of growth is paid for with a conditional subtraction.
        if positive.bits() > if self.prime.strategy == Strategy::Montgomery && !self.is_long { 4 } else { SMALL_BITS } {
            let factor = self.integer(factor);
            return self.mul(a, factor);
        }
        if self.is_long && !positive.is_one() {
            let factor = self.constant(positive);
            return Residue { id: self.push(Op::WrappingScale(a.id, factor)), ..a };
        }
        Residue { id: self.times(a.id, positive), ..a }
    }

    /// The same residue, no longer wide. In a short program, a product comes out below 2p and within the limbs of p.
    pub fn narrow(&mut self, a: Residue) -> Residue {
        if !a.wide {
            return a;
        }
        let mut id = self.settle(a.id);
        if self.prime.strategy == Strategy::Montgomery {
            let p = self.constant(self.prime.p.clone());
            id = self.push(Op::Montgomery(id, p));
            if self.is_long {
                return Residue { id, wide: false };
            }
        }
        Residue { id: self.shrink(id, &(&self.prime.p * 2u8 - 1u8).min(self.limb_max())), wide: false }
    }

    /// The same residue as a true integer of at most `max`, which is at least p − 1.
    pub fn at_most(&mut self, a: Residue, max: &BigUint) -> Residue {
        let narrow = self.narrow(a).id;
        let is_reduced = |id: Id| !self.op(id).wraps() && *self.max(id) < self.prime.p;
        let id = match *self.op(narrow) {
            Op::WrappingSub(a, b) if is_reduced(a) && is_reduced(b) => {
                let p = self.constant(self.prime.p.clone());
                self.push(Op::SubModulo(a, b, p))
            }
            _ => self.settle(narrow),
        };
        Residue { id: self.shrink(id, max), wide: false }
    }

    /// The stored form of the integer `a`.
    pub fn enter(&mut self, a: Residue) -> Residue {
        if self.prime.strategy != Strategy::Montgomery {
            return a;
        }
        let radix = self.integer(&self.prime.stored(&BigUint::one()).into());
        self.mul(a, radix)
    }

    /// The integer whose stored form is `a`.
    pub fn leave(&mut self, a: Residue) -> Residue {
        Residue { wide: true, ..a }
    }

    pub(super) fn push(&mut self, op: Op) -> Id {
        if let Some(&id) = self.known.get(&op) {
            return id;
        }
        // A faulty instruction is kept as it is, for the proof of the whole program to report. It must not look like
        // zero, which would be dropped from a sum.
        let unknown = || Range { min: BigUint::ZERO, max: BigUint::one() };
        let range = bounds::range(&op, &self.program, &self.ranges).unwrap_or_else(|_| unknown());
        self.known.insert(op.clone(), self.ranges.len());
        self.program.instructions.push(Instruction { op, limbs: limbs(&range.max) });
        self.ranges.push(range);
        self.ranges.len() - 1
    }

    pub(super) fn constant(&mut self, value: BigUint) -> Id {
        self.push(Op::Constant(value))
    }

    pub(super) fn times(&mut self, a: Id, factor: BigUint) -> Id {
        if factor.is_one() {
            return a;
        }
        let factor = self.constant(factor);
        self.push(Op::Mul(a, factor))
    }

    pub(super) fn op(&self, id: Id) -> &Op {
        &self.program.instructions[id].op
    }

    pub(super) fn max(&self, id: Id) -> &BigUint {
        &self.ranges[id].max
    }

    pub fn is_zero(&self, a: Residue) -> bool {
        self.max(a.id).is_zero()
    }

    pub fn limb_max(&self) -> BigUint {
        power_of_two(64 * self.prime.limbs() as u64) - 1u8
    }

    /// x, if `id` is 0 − x.
    fn negated(&self, id: Id) -> Option<Id> {
        match *self.op(id) {
            Op::WrappingSub(zero, x) if self.max(zero).is_zero() => Some(x),
            _ => None,
        }
    }

    fn wrapping_neg(&mut self, a: Id) -> Id {
        if self.max(a).is_zero() {
            return a;
        }
        let zero = self.constant(BigUint::ZERO);
        self.negated(a).unwrap_or_else(|| self.push(Op::WrappingSub(zero, a)))
    }

    /// A sum, into which the negation of either term is folded.
    fn wrapping_add(&mut self, a: Id, b: Id) -> Id {
        match (self.negated(a), self.negated(b)) {
            (None, None) => self.push(Op::WrappingAdd(a.min(b), a.max(b))),
            (None, Some(b)) => self.push(Op::WrappingSub(a, b)),
            (Some(a), None) => self.push(Op::WrappingSub(b, a)),
            (Some(a), Some(b)) => {
                let sum = self.wrapping_add(a, b);
                self.wrapping_neg(sum)
            }
        }
    }

    /// The true integer of a wrapped sum, plus the least multiple of p that keeps it from being negative.
    fn settle(&mut self, mut a: Id) -> Id {
        if !self.op(a).wraps() {
            return a;
        }
        let [min, _] = terms::extremes(&self.program, &self.ranges, a);
        if min.is_negative() {
            let multiple = self.constant(min.magnitude().next_multiple_of(&self.prime.p));
            a = self.wrapping_add(multiple, a);
        }
        self.push(Op::Exact(a))
    }
}
