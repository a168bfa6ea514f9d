//! Fields of odd characteristic.
//!
//! A formula goes through `tower` (extensions to residues), `builder` (residues to integers) and `bounds` (the
//! proof), and is then either printed or run against `num-bigint`.
//!
//! A program is *short*, and printed inline, for a prime of up to 256 bits, or up to 128 in a tower of degree above 2.
//! Any other is *long*: its sums wrap around, and each instruction is a call to a routine that all programs share. An
//! extension takes the `strategy` of its base, which never changes an encoding. Of the two that serve any prime,
//! Montgomery's is the default because it is the faster.
//!
//! The proof covers overflow, borrow and range. That a program gives the right residue is only tested, by `check`.

mod bounds;
mod builder;
pub(crate) mod chain;
mod check;
mod ff;
mod fused;
mod ir;
mod long;
mod powers;
mod print;
mod product;
mod reduce;
mod roots;
mod short;
#[cfg(test)]
mod soundness;
mod strategy;
mod terms;
#[cfg(test)]
mod tests;
mod tower;

use std::fmt;

use num_bigint::BigUint;
use num_traits::{Signed, Zero};

#[cfg(feature = "pairings")]
pub use self::tower::Operand;
use self::{
    builder::Builder,
    chain::Chain,
    ir::{Op, Program, power_of_two},
    roots::PrimeRoots,
    strategy::{Prime, Strategy},
};
use crate::{
    formula::{Argument, Formula, Node},
    spec::{Odd, ring::Ring},
};

/// The most limbs of a prime whose products are left to the compiler.
const SHORT_LIMBS: usize = 4;

/// A prime field and the extensions over it, if any.
#[derive(Clone, Debug)]
pub struct Tower {
    prime: Prime,
    pub ring: Ring,
    /// Whether programs are short although the prime is long. Their products then go by rows.
    is_fused: bool,
}

/// The field's own operations, as formulas of one argument, `x`.
fn operators() -> [(&'static str, Formula); 5] {
    let formula = |inputs: usize, node: Node| Formula {
        arguments: vec![Argument { name: "x".to_owned(), elements: vec![String::new(); inputs] }],
        nodes: (0..inputs).map(|index| Node::Input { argument: 0, index }).chain([node]).collect(),
        names: vec![None; inputs + 1],
        outputs: vec![inputs],
    };
    [
        ("add", formula(2, Node::Add(0, 1))),
        ("sub", formula(2, Node::Sub(0, 1))),
        ("neg", formula(1, Node::Neg(0))),
        ("mul", formula(2, Node::Mul(0, 1))),
        ("square", formula(1, Node::Square(0))),
    ]
}

impl Tower {
    pub fn new(field: &Odd) -> Self {
        Self { prime: Prime::new(field.p.clone(), field.reduction), ring: field.ring.clone(), is_fused: false }
    }

    /// The same field, whose programs have no branch if that is asked for.
    pub fn with_constant_time(mut self, constant_time: bool) -> Self {
        self.prime.constant_time = constant_time;
        self
    }

    /// The field that this one extends.
    pub fn base(&self) -> Option<Self> {
        Some(Self { ring: self.ring.base()?, ..self.clone() })
    }

    /// Whether the last modulus has degree 4. It then has no odd power.
    fn is_quartic(&self) -> bool {
        self.degree() == 4 * self.ring.size_below(self.degree())
    }

    /// The field through which inverses and roots are found: the base, with x² adjoined if x has degree 4.
    fn subfield(&self) -> Option<Self> {
        let mut field = self.base()?;
        if self.is_quartic() {
            let rule = self.ring.rule(self.degree())?.chunks(field.degree());
            field.ring = field.ring.extended(rule.step_by(2).flatten().cloned().collect());
        }
        Some(field)
    }

    /// Runs every check of the field, and reports on its programs.
    pub fn check(&self, trials: usize) -> Result<String, String> {
        // In a tower, each input tries many products.
        let trials = trials / (self.degree() / 2).max(1).pow(2);
        self.check_arithmetic(trials)?;
        std::iter::successors(self.subfield(), Self::subfield).try_for_each(|base| base.check_arithmetic(trials))?;
        let roots = PrimeRoots::new(&self.prime);
        let (inversion, root) = (roots::inversion(&self.prime), roots.chain());
        let misses = |chain: &Option<Chain>, exponent| chain.as_ref().is_some_and(|chain| chain.exponent() != exponent);
        if misses(&inversion, &self.prime.p - 2u8) || misses(&root, roots.exponent.clone()) {
            return Err("an addition chain misses its exponent".to_owned());
        }
        let mut lines = vec![self.to_string(), self.layout()];
        lines.extend(
            operators().map(|(name, formula)| format!("{name:8}{}", self.for_operators().program(&formula).summary())),
        );
        let inversion = inversion.map_or("by a gcd".to_owned(), |chain| chain.to_string());
        let (root, adicity) = (root.unwrap_or_default(), roots.unity.len());
        lines.push(format!("In GF(p): inversion {inversion}; square root {root}, with 2-adicity {adicity}."));
        lines.push("Proved: no instruction overflows or borrows, and every result is below p.".to_owned());
        lines.push(format!("Tested: each program against num-bigint, on all inputs or {trials} awkward ones."));
        Ok(lines.join("\n"))
    }

    /// Proves a formula's bounds over this field, and runs it against `num-bigint`.
    pub fn check_formula(&self, formula: &Formula, trials: usize) -> Result<(), String> {
        self.compare(&self.program(formula), formula, trials / 64)
    }

    /// The same for a formula of whose inputs this much is known. Returns its operation counts.
    #[cfg(feature = "pairings")]
    pub fn check_on(&self, formula: &Formula, operands: &[Operand], trials: usize) -> Result<String, String> {
        let program = self.program_on(formula, operands);
        self.compare_on(&program, formula, operands, trials / 64).map(|()| program.summary())
    }

    /// How many of a formula's corrections are branches.
    pub fn rare_corrections(&self, formula: &Formula) -> Result<usize, String> {
        let program = self.program(formula);
        let ranges = bounds::prove(&program)?;
        let is_branch =
            |op: &Op| if self.is_long() { matches!(op, Op::Modulo(..)) } else { short::is_rare(op, &ranges) };
        Ok(program.instructions.iter().filter(|instruction| is_branch(&instruction.op)).count())
    }

    /// How elements are stored and reduced.
    fn layout(&self) -> String {
        let (strategy, bits) = (self.prime.strategy, 64 * self.prime.limbs());
        let form = if strategy == Strategy::Montgomery { format!(" times 2^{bits}") } else { String::new() };
        let time = if self.prime.constant_time { " in constant time" } else { "" };
        format!("{strategy:?} reduction{time}. Each coefficient is stored{form} in {bits} bits, below p.")
    }

    /// The degree over the prime field.
    pub fn degree(&self) -> usize {
        self.ring.degree()
    }

    /// Whether programs are too long to be inline. Their sums then wrap, and their instructions are calls.
    fn is_long(&self) -> bool {
        !self.is_fused && self.prime.limbs() > if self.degree() > 2 { 2 } else { SHORT_LIMBS }
    }

    /// The field as its own operators see it. In a prime field each is a few instructions, which are better fused into
    /// one function than called in turn, unless a shared routine already does all of them.
    fn for_operators(&self) -> Self {
        let is_fused = match self.prime.strategy {
            Strategy::Barrett => false,
            Strategy::Montgomery => self.prime.constant_time,
            Strategy::Mersenne | Strategy::Crandall | Strategy::Goldilocks => true,
        };
        Self { is_fused: is_fused && self.is_long() && self.degree() == 1, ..self.clone() }
    }

    fn builder(&self) -> Builder<'_> {
        Builder::new(&self.prime, self.is_long(), &self.prime.p - 1u8)
    }

    /// From any integer of p's length in bits to a stored coefficient.
    fn entry(&self) -> Program {
        let mut builder = Builder::new(&self.prime, self.is_long(), power_of_two(self.prime.p.bits()) - 1u8);
        let input = builder.input(0);
        let output = builder.enter(input);
        builder.finish(&[output])
    }

    /// From a stored coefficient to its integer.
    fn exit(&self) -> Program {
        let mut builder = self.builder();
        let input = builder.input(0);
        let output = builder.leave(input);
        builder.finish(&[output])
    }

    /// Proves the bounds of the operators and conversions, and runs each on so many inputs.
    fn check_arithmetic(&self, trials: usize) -> Result<(), String> {
        for (name, formula) in operators() {
            let program = self.for_operators().program(&formula);
            self.compare(&program, &formula, trials).map_err(|fault| format!("{name}: {fault}"))?;
        }
        let conjugate = |x: &[_]| self.ring.conjugate(x, 1);
        let frobenius = self.compare_with(&self.frobenius(), self.degree(), trials / 16, conjugate);
        frobenius.map_err(|fault| format!("frobenius: {fault}"))?;
        let (prime, unit) = (&self.prime, self.prime.unit());
        let entered = |x: &[BigUint]| vec![prime.stored(&x[0])];
        check::compare(&self.entry(), 1, trials, entered).map_err(|fault| format!("enter: {fault}"))?;
        let left = |x: &[BigUint]| vec![&x[0] * &unit % &prime.p];
        check::compare(&self.exit(), 1, trials, left).map_err(|fault| format!("leave: {fault}"))
    }
}

impl fmt::Display for Tower {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (p, c) = (&self.prime.p, self.prime.complement());
        match p.bits() {
            ..=32 => write!(f, "GF({p})"),
            bits if c.bits() <= 40 => write!(f, "GF(2^{bits} − {c})"),
            _ => write!(f, "GF({p:#x})"),
        }?;
        const LETTERS: [char; 3] = ['x', 'y', 'z'];
        let monomial = |position: usize| {
            let levels = self.ring.rules.iter().map(Vec::len).zip(LETTERS);
            let powers = levels.map(|(length, letter)| (letter, position % length / self.ring.size_below(length)));
            String::from_iter(powers.filter(|&(_, e)| e > 0).map(|(letter, e)| format!("·{letter}^{e}")))
        };
        for (rule, letter) in self.ring.rules.iter().zip(LETTERS) {
            let joint = if letter == LETTERS[0] { " with" } else { ", and" };
            write!(f, "{joint} a root of {letter}^{}", rule.len() / self.ring.size_below(rule.len()))?;
            for (position, r) in rule.iter().enumerate().rev().filter(|(_, r)| !r.is_zero()) {
                write!(f, " {} {}{}", if r.is_negative() { '+' } else { '−' }, r.abs(), monomial(position))?;
            }
        }
        Ok(())
    }
}
