//! Formulas over a prime field or a tower of extensions, lowered whole to one integer program.
//!
//! Elements are lists of coefficients, as in [`Ring`](crate::spec::ring::Ring). Sums work coefficient by coefficient,
//! and [products](super::product) recurse, so that each coefficient of a product is one sum of integer products, reduced
//! once.

use num_bigint::BigInt;

use super::{
    Tower,
    builder::{Builder, Residue},
    ir::Program,
};
use crate::{
    formula::{Formula, Node},
    spec::ring::Element,
};

/// What a program knows of one of its formula's input elements.
#[derive(Clone, Debug)]
pub enum Operand {
    /// Its value.
    #[cfg_attr(not(feature = "pairings"), allow(dead_code))]
    Constant(Element),
    /// That it is zero except at these positions, for each of which the program has an input.
    Support(Vec<usize>),
}

impl Operand {
    /// Each coefficient, from the next input or from its known value.
    pub fn coefficients<T>(&self, degree: usize, mut make: impl FnMut(Option<&BigInt>) -> T) -> Vec<T> {
        match self {
            Self::Constant(value) => value.iter().map(|c| make(Some(c))).collect(),
            Self::Support(support) => {
                (0..degree).map(|i| make((!support.contains(&i)).then_some(&BigInt::ZERO))).collect()
            }
        }
    }
}

impl Tower {
    /// An operand of which nothing is known.
    pub fn any(&self) -> Operand {
        Operand::Support((0..self.degree()).collect())
    }

    /// Such an operand for each input of a formula.
    pub(super) fn dense(&self, formula: &Formula) -> Vec<Operand> {
        vec![self.any(); position(formula, formula.arguments.len(), 0)]
    }

    /// The program for a formula. Its inputs and outputs are the formula's, in order, by coefficients.
    pub(super) fn program(&self, formula: &Formula) -> Program {
        self.program_on(formula, &self.dense(formula))
    }

    /// The same, with only the inputs that the operands leave open.
    pub(super) fn program_on(&self, formula: &Formula, operands: &[Operand]) -> Program {
        // A product with several users can be reduced once for all, or stay wide and be reduced with each one's sum.
        let uses = uses(formula);
        let is_shared = |(node, &uses): (&Node, _)| uses > 1 && !matches!(node, Node::Input { .. });
        let early = self.lower(formula, operands, |id| uses[id] > 1);
        if !self.is_long() || !formula.nodes.iter().zip(&uses).any(is_shared) {
            return early;
        }
        std::cmp::min_by_key(early, self.lower(formula, operands, |_| false), Program::word_products)
    }

    /// The program for x ↦ x^p, which is linear.
    pub(super) fn frobenius(&self) -> Program {
        let mut builder = self.builder();
        let inputs = Vec::from_iter((0..self.degree()).map(|index| builder.input(index)));
        let outputs = builder.linear(&self.ring.frobenius, &inputs);
        builder.finish(&outputs)
    }

    fn lower(&self, formula: &Formula, operands: &[Operand], is_reduced: impl Fn(usize) -> bool) -> Program {
        let (mut builder, ring, mut count) = (self.builder(), &self.ring, 0);
        let mut coefficient = |known: Option<&BigInt>| match known {
            Some(value) => builder.integer(value),
            None => {
                count += 1;
                builder.input(count - 1)
            }
        };
        let inputs = Vec::from_iter(operands.iter().map(|input| input.coefficients(self.degree(), &mut coefficient)));
        let constant = |id: usize| match formula.nodes[id] {
            Node::Input { argument, index } => match &operands[position(formula, argument, index)] {
                Operand::Constant(value) => Some(value),
                Operand::Support(_) => None,
            },
            _ => None,
        };
        let mut values: Vec<Vec<Residue>> = Vec::new();
        for (id, &node) in formula.nodes.iter().enumerate() {
            let value = match node {
                Node::Input { argument, index } => inputs[position(formula, argument, index)].clone(),
                Node::Integer(n) => ring.embed(&[n.into()]).iter().map(|c| builder.integer(c)).collect(),
                Node::Add(a, b) => builder.each_pair(&values[a], &values[b], Builder::add),
                Node::Sub(a, b) => builder.each_pair(&values[a], &values[b], Builder::sub),
                Node::Neg(a) => builder.each(&values[a], Builder::neg),
                Node::Mul(a, b) if let Some(a) = constant(a) => builder.linear(&ring.matrix(a), &values[b]),
                Node::Mul(a, b) if let Some(b) = constant(b) => builder.linear(&ring.matrix(b), &values[a]),
                Node::Mul(a, b) => builder.product(ring, &values[a], &values[b]),
                Node::Square(a) => builder.product(ring, &values[a], &values[a]),
                Node::Scale(a, factor) => builder.each(&values[a], |builder, a| builder.scale(a, &factor.into())),
                Node::TimesA(_) => unreachable!("only the formulas of binary models name the element a"),
            };
            values.push(if is_reduced(id) { builder.each(&value, Builder::narrow) } else { value });
        }
        builder.finish(&Vec::from_iter(formula.outputs.iter().flat_map(|&id| values[id].clone())))
    }
}

/// The place of an input among the elements of all arguments.
pub fn position(formula: &Formula, argument: usize, index: usize) -> usize {
    formula.arguments[..argument].iter().map(|argument| argument.elements.len()).sum::<usize>() + index
}

/// How often each node is used.
fn uses(formula: &Formula) -> Vec<usize> {
    let mut uses = vec![0; formula.nodes.len()];
    let operands = formula.nodes.iter().flat_map(|node| node.operands());
    operands.chain(formula.outputs.iter().copied()).for_each(|id| uses[id] += 1);
    uses
}
