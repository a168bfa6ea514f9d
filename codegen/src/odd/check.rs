//! Runs programs against plain `num-bigint` arithmetic, on the inputs where carries go wrong.

use num_bigint::{BigInt, BigUint};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Tower, bounds,
    ir::{Program, power_of_two},
    tower::{Operand, position},
};
use crate::{
    formula::{Formula, Node},
    spec::ring::Element,
};

/// Proves a program's bounds, and compares it with `expected`: on every input if there are at most `trials`, and on
/// that many awkward ones otherwise. Each value met on the way must also lie in the range that the proof gave it.
pub fn compare(
    program: &Program,
    inputs: usize,
    trials: usize,
    expected: impl Fn(&[BigUint]) -> Vec<BigUint>,
) -> Result<(), String> {
    let ranges = bounds::prove(program)?;
    let count = &program.input_max + 1u8;
    let all = usize::try_from(count.pow(inputs as u32)).ok().filter(|&all| all <= trials);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for trial in 0..all.unwrap_or(trials) {
        let input = |i: usize| match all {
            Some(_) => trial / count.pow(i as u32) % &count,
            None if trial == 0 => program.input_max.clone(),
            None => awkward(&count, &mut rng),
        };
        let inputs: Vec<_> = (0..inputs).map(input).collect();
        let trace = program.trace(&inputs);
        if let Some(id) = trace.iter().zip(&ranges).position(|(value, range)| *value < range.min || *value > range.max)
        {
            return Err(format!("v{id} leaves its proved range on the inputs {inputs:x?}"));
        }
        if !program.outputs.iter().map(|&id| &trace[id]).eq(&expected(&inputs)) {
            return Err(format!("the result is wrong on the inputs {inputs:x?}"));
        }
    }
    Ok(())
}

/// An integer below `count`: next to either end, next to a power of two, made of long runs of bits, or uniform.
fn awkward(count: &BigUint, rng: &mut impl RngExt) -> BigUint {
    let (bits, small) = (count.bits(), rng.random_range(0..3u8));
    let value = match rng.random_range(0..6) {
        0 => small.into(),
        1 => count * 4u8 - 1u8 - small,
        2 => power_of_two(rng.random_range(0..bits)) + small - 1u8,
        3 | 4 => {
            let ones = |bits: u64| power_of_two(bits) - 1u8;
            let runs = (0..=small).fold(ones(bits), |runs, _| runs ^ ones(rng.random_range(0..=bits)));
            // A reduction would break up the runs, unless `count` is next to a power of two.
            if runs < *count { runs } else { runs >> 1u8 }
        }
        _ => BigUint::new((0..bits / 32 + 3).map(|_| rng.random()).collect()),
    };
    value % count
}

impl Tower {
    /// Compares a program with the formula that it should compute on stored elements.
    pub(super) fn compare(&self, program: &Program, formula: &Formula, trials: usize) -> Result<(), String> {
        self.compare_on(program, formula, &self.dense(formula), trials)
    }

    /// The same, for a program that knows this much of the formula's inputs.
    pub(super) fn compare_on(
        &self,
        program: &Program,
        formula: &Formula,
        operands: &[Operand],
        trials: usize,
    ) -> Result<(), String> {
        let open = operands.iter().flat_map(|operand| operand.coefficients(self.degree(), |known| known.is_none()));
        self.compare_with(program, open.filter(|&is_open| is_open).count(), trials, |inputs| {
            let mut inputs = inputs.iter();
            let mut next = |known: Option<&BigInt>| known.or_else(|| inputs.next()).cloned().unwrap_or_default();
            let inputs = Vec::from_iter(operands.iter().map(|operand| operand.coefficients(self.degree(), &mut next)));
            self.evaluate(formula, &inputs).concat()
        })
    }

    /// Compares a program on stored coefficients with a function on plain ones.
    pub(super) fn compare_with(
        &self,
        program: &Program,
        inputs: usize,
        trials: usize,
        expected: impl Fn(&[BigInt]) -> Vec<BigInt>,
    ) -> Result<(), String> {
        let (prime, unit) = (&self.prime, self.prime.unit());
        compare(program, inputs, trials, |stored| {
            let inputs: Vec<BigInt> = stored.iter().map(|x| (x * &unit % &prime.p).into()).collect();
            expected(&inputs).iter().map(|x| prime.stored(&prime.residue(x))).collect()
        })
    }

    /// A formula's outputs, by the definitions.
    pub fn evaluate(&self, formula: &Formula, inputs: &[Element]) -> Vec<Element> {
        let (ring, minus_one) = (&self.ring, BigInt::from(-1));
        let mut v: Vec<Element> = Vec::new();
        for &node in &formula.nodes {
            v.push(match node {
                Node::Input { argument, index } => inputs[position(formula, argument, index)].clone(),
                Node::Integer(n) => ring.embed(&[n.into()]),
                Node::Add(a, b) => ring.add(&v[a], &v[b]),
                Node::Sub(a, b) => ring.add(&v[a], &ring.scale(&v[b], &minus_one)),
                Node::Neg(a) => ring.scale(&v[a], &minus_one),
                Node::Mul(a, b) => ring.mul(&v[a], &v[b]),
                Node::Square(a) => ring.mul(&v[a], &v[a]),
                Node::Scale(a, factor) => ring.scale(&v[a], &factor.into()),
                Node::TimesA(_) => unreachable!("only the formulas of binary models name the element a"),
            });
        }
        formula.outputs.iter().map(|&id| v[id].clone()).collect()
    }
}
