//! A formula over a binary field, as Rust.
//!
//! Unreduced products can be added without end, since nothing carries. So a sum of products is reduced once, unless
//! its terms have to be reduced anyway.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Binary, Multiplier, Plan, ir::Program};
use crate::{
    formula::{Formula, Id, Node},
    tokens::number,
};

/// The forms in which a node is computed.
#[derive(Clone, Copy, Default)]
struct Forms {
    reduced: bool,
    wide: bool,
}

/// Which nodes are made from unreduced products, and in which forms each node is read.
fn schedule(formula: &Formula) -> (Vec<bool>, Vec<Forms>) {
    let mut lazy = Vec::new();
    let mut read = vec![Forms::default(); formula.nodes.len()];
    for &node in &formula.nodes {
        lazy.push(match node {
            Node::Mul(..) => true,
            Node::Add(x, y) => lazy[x] && lazy[y],
            _ => false,
        });
        if !matches!((node, lazy.last()), (Node::Add(..), Some(true))) {
            node.operands().for_each(|operand| read[operand].reduced = true);
        }
    }
    formula.outputs.iter().for_each(|&output| read[output].reduced = true);

    for (id, &node) in formula.nodes.iter().enumerate().rev() {
        if let (Node::Add(x, y), true) = (node, lazy[id]) {
            lazy[id] = read[id].wide || !(read[x].reduced && read[y].reduced);
            read[x].wide |= lazy[id];
            read[y].wide |= lazy[id];
        }
    }
    (lazy, read)
}

/// The carry-less multiplication instructions of a formula. Only `pmull` squares with them, and `portable` has none.
pub(crate) fn clmuls(field: &Binary, formula: &Formula, backend: &str) -> usize {
    let plan = Plan::new(field);
    let uses_it = |m: &&Multiplier| m.instruction_sets.iter().any(|set| set.eq_ignore_ascii_case(backend));
    let Some(multiplier) = plan.multipliers.iter().find(uses_it).filter(|_| backend != "portable") else { return 0 };
    let count = |program: &Program| {
        let [products, squares, _] = program.counts();
        (products + if backend == "pmull" { squares } else { 0 }) as usize
    };
    let (lazy, read) = schedule(formula);
    let costs = formula.nodes.iter().enumerate().map(|(id, node)| {
        let own = match node {
            Node::Mul(..) => count(&multiplier.mul_wide),
            Node::Square(_) => count(&multiplier.square),
            Node::TimesA(_) => count(&plan.times_a),
            _ => 0,
        };
        own + if lazy[id] && read[id].reduced { count(&multiplier.reduce) } else { 0 }
    });
    costs.sum()
}

/// The body of a function whose arguments are arrays of `Lanes`. The formula must have been folded modulo 2.
pub(crate) fn print_formula(formula: &Formula, krate: &TokenStream) -> TokenStream {
    let (lazy, read) = schedule(formula);
    let reduced = |id: Id| formula.variable(id);
    let wide = |id: Id| -> Ident { format_ident!("{}_wide", formula.variable(id)) };

    let statements = formula.nodes.iter().enumerate().map(|(id, &node)| {
        let (name, wide_name) = (reduced(id), wide(id));
        let operands = |form: &dyn Fn(Id) -> Ident| node.operands().map(form).collect::<Vec<_>>();
        let (operands, wide_operands) = (operands(&reduced), operands(&wide));
        let value = match node {
            Node::Input { argument, index } => {
                let (argument, index) = (format_ident!("{}", formula.arguments[argument].name), number(index));
                quote!(#argument[#index])
            }
            Node::Integer(0) => quote!(Lanes::<F, V>::zero()),
            Node::Integer(1) => quote!(Lanes::<F, V>::one()),
            Node::Add(..) if lazy[id] => quote!(#(#wide_operands)+*),
            Node::Add(..) => quote!(#(#operands)+*),
            Node::Mul(..) => quote!(Lanes::mul_wide(#(#operands),*)),
            Node::Square(_) => quote!(#(#operands)*.square()),
            Node::TimesA(_) => quote!(#(#operands)*.times_a()),
            Node::Integer(_) | Node::Sub(..) | Node::Neg(_) | Node::Scale(..) => unreachable!("folded modulo 2"),
        };
        match (lazy[id], read[id].reduced) {
            (false, _) => quote!(let #name = #value;),
            (true, false) => quote!(let #wide_name = #value;),
            (true, true) => quote!(let #wide_name = #value; let #name = #wide_name.reduce();),
        }
    });
    let results = formula.outputs.iter().map(|&output| reduced(output));
    quote!(use #krate::{Packed as _, binary::Lanes}; #(#statements)* [#(#results),*])
}
