//! Bounds on a sum of products, from its expansion as a polynomial.
//!
//! Intervals alone cannot see that (a + b)·(c + d) − a·c − b·d is a·d + b·c. Each level of Karatsuba's method would
//! then widen them, and the sums in a tower would soon need corrections, or another limb. Expanded, those terms cancel,
//! and a coefficient has the bounds of its schoolbook form.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use super::{
    bounds::Range,
    ir::{Id, Op, Program},
};

/// An instruction, or the product of two.
type Monomial = (Id, Option<Id>);

/// The least and greatest integers that an instruction would hold if none wrapped.
pub fn extremes(program: &Program, ranges: &[Range], id: Id) -> [BigInt; 2] {
    let (mut min, mut max) = (BigInt::ZERO, BigInt::ZERO);
    for ((a, b), coefficient) in expand(program, ranges, id).into_iter().filter(|(_, c)| !c.is_zero()) {
        let term = |end: fn(&Range) -> &BigUint| {
            &coefficient * BigInt::from(b.iter().fold(end(&ranges[a]).clone(), |a, &b| a * end(&ranges[b])))
        };
        let (low, high) = if coefficient.is_negative() { (&mut max, &mut min) } else { (&mut min, &mut max) };
        *low += term(|range| &range.min);
        *high += term(|range| &range.max);
    }
    [min, max]
}

/// Substitutes for the latest instruction first, so that each is visited once.
fn expand(program: &Program, ranges: &[Range], id: Id) -> BTreeMap<Monomial, BigInt> {
    let (mut pending, mut terms) = (BTreeMap::from([(id, BigInt::one())]), BTreeMap::<_, BigInt>::new());
    while let Some((id, coefficient)) = pending.pop_last() {
        let mut defer = |id: Id, coefficient: BigInt| *pending.entry(id).or_default() += coefficient;
        match program.instructions[id].op {
            Op::Add(a, b) | Op::WrappingAdd(a, b) => [a, b].into_iter().for_each(|id| defer(id, coefficient.clone())),
            Op::WrappingSub(a, b) => {
                defer(b, -&coefficient);
                defer(a, coefficient);
            }
            Op::WrappingScale(a, n) => defer(a, coefficient * BigInt::from(ranges[n].max.clone())),
            Op::Mul(a, b) => {
                let right = summands(program, b, MAX_DEPTH);
                for a in summands(program, a, MAX_DEPTH) {
                    right.iter().for_each(|&b| *terms.entry((a.min(b), Some(a.max(b)))).or_default() += &coefficient);
                }
            }
            _ => *terms.entry((id, None)).or_default() += coefficient,
        }
    }
    terms
}

/// How far a factor is taken apart. Stopping early only loosens a bound.
const MAX_DEPTH: usize = 5;

/// Instructions that add up to this one.
fn summands(program: &Program, id: Id, depth: usize) -> Vec<Id> {
    match program.instructions[id].op {
        Op::Add(a, b) if depth > 0 => [a, b].map(|id| summands(program, id, depth - 1)).concat(),
        _ => vec![id],
    }
}
