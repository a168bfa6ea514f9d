//! Prints a short program, once it is proved, as calls to `ecmh_field::odd::limbs`, one for each instruction.

use num_bigint::BigUint;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{
    bounds::{self, Range},
    fused,
    ir::{Id, Instruction, Op, Program, limbs, negated_inverse},
    strategy::Prime,
};
use crate::tokens::{hex, number};

/// A correction counts as rare if it concerns less than one part in 2^this of its operand's range.
const RARE_BITS: u64 = 16;

pub fn word(word: u64) -> TokenStream {
    if word < 1 << 16 { number(word) } else { hex(word) }
}

/// An integer as an array of so many limbs.
pub fn constant(value: &BigUint, width: usize) -> TokenStream {
    let words = value.iter_u64_digits().chain(std::iter::repeat(0)).take(width).map(word);
    quote!([#(#words),*])
}

/// The statements of a program, and the names of its outputs, which have the limbs of its bound. The statements
/// expect the module `limbs` to be in scope, and `rows` for products over a long prime. Each is annotated with its
/// bound, in terms of p where that is clearer.
pub fn statements(
    program: &Program,
    prime: &Prime,
    inputs: &[TokenStream],
) -> Result<(TokenStream, Vec<TokenStream>), String> {
    let ranges = bounds::prove(program)?;
    let name = |id: Id| match &program.instructions[id] {
        Instruction { op: Op::Input(index), .. } => inputs[*index].clone(),
        Instruction { op: Op::Constant(value), limbs } => constant(value, *limbs),
        _ => quote::ToTokens::into_token_stream(format_ident!("v{id}")),
    };
    let mut body = TokenStream::new();
    let mut calls = Vec::from_iter(program.instructions.iter().map(|line| {
        let plain = || call(&line.op, &ranges, prime.constant_time, &name).map(|call| quote!(limbs::#call));
        fused::by_rows(&line.op, &ranges, prime, &name).or_else(plain)
    }));
    fused::merge_last_sums(program, &ranges, prime, &name, &mut calls);
    for (id, instruction) in program.instructions.iter().enumerate() {
        if let Some(call) = &calls[id] {
            let (variable, width) = (name(id), number(instruction.limbs));
            let bound = describe(&ranges[id].max, &prime.p);
            body.extend(quote!(#[doc = #bound] let #variable: [u64; #width] = #call;));
        }
    }
    Ok((body, outputs(program, &name)))
}

/// The outputs of a program, each with the limbs of its bound.
pub fn outputs(program: &Program, name: &dyn Fn(Id) -> TokenStream) -> Vec<TokenStream> {
    let output = |&id: &Id| match name(id) {
        name if program.instructions[id].limbs == limbs(&program.output_max) => name,
        name => quote!(limbs::add(#name, [])),
    };
    program.outputs.iter().map(output).collect()
}

fn call(op: &Op, ranges: &[Range], constant_time: bool, name: &impl Fn(Id) -> TokenStream) -> Option<TokenStream> {
    let function = match *op {
        Op::Input(_) | Op::Constant(_) => return None,
        Op::Add(..) => quote!(add),
        Op::Sub(..) => quote!(sub),
        Op::Mul(a, b) if a == b => {
            let a = name(a);
            return Some(quote!(square(#a)));
        }
        Op::Mul(..) => quote!(mul),
        Op::High(_, bits) | Op::Low(_, bits) => {
            let (part, bits) = (if matches!(op, Op::High(..)) { quote!(high) } else { quote!(low) }, number(bits));
            quote!(#part::<#bits, _, _>)
        }
        Op::SubIfAtLeast(..) if constant_time => quote!(masked_sub_if_at_least),
        Op::SubModulo(..) if constant_time => quote!(masked_sub_modulo),
        Op::SubIfAtLeast(a, m) => match telltale(&ranges[a].max, &ranges[m].max) {
            Some((index, slack)) => {
                let (index, a, m, slack) = (number(index), name(a), name(m), word(slack));
                return Some(quote!(sub_if_barely::<#index, _, _, _>(#a, #m, #slack)));
            }
            None => quote!(sub_if_at_least),
        },
        Op::SubModulo(..) => {
            let rare = is_rare(op, ranges);
            quote!(sub_modulo::<#rare, _, _, _, _>)
        }
        Op::Montgomery(a, m) => {
            let (a, inverse, m) = (name(a), word(negated_inverse(&ranges[m].max)), name(m));
            return Some(quote!(montgomery(#a, #m, #inverse)));
        }
        Op::Remainder(..) => quote!(remainder),
        Op::Modulo(..) | Op::WrappingAdd(..) | Op::WrappingSub(..) | Op::WrappingScale(..) | Op::Exact(_) => {
            unreachable!("only long programs have {op:?}")
        }
    };
    let operands = op.sources().into_iter().map(name);
    Some(quote!(#function(#(#operands),*)))
}

/// Whether an instruction is a correction that is printed as a branch.
pub fn is_rare(op: &Op, ranges: &[Range]) -> bool {
    match *op {
        Op::SubIfAtLeast(a, m) => telltale(&ranges[a].max, &ranges[m].max).is_some(),
        Op::SubModulo(a, b, _) => ranges[b].max.bits() + RARE_BITS < ranges[a].max.bits(),
        _ => false,
    }
}

/// A limb in which all integers from `m` to `max` are close to m, and how far above it they can be, modulo 2^64.
pub fn telltale(max: &BigUint, m: &BigUint) -> Option<(usize, u64)> {
    (0..limbs(m)).find_map(|index| {
        let floor = m >> (64 * index);
        let slack = (max.max(m) >> (64 * index)) - &floor;
        (slack.bits() + RARE_BITS < floor.bits().min(64)).then(|| (index, slack.iter_u64_digits().sum()))
    })
}

/// A strict bound on `max`: a small multiple of p or of p², or else a power of two.
pub fn describe(max: &BigUint, p: &BigUint) -> String {
    let multiple = |unit: &BigUint| u8::try_from(max / unit + 1u8).ok().filter(|_| max.bits() + 1 >= unit.bits());
    match (multiple(p), multiple(&(p * p))) {
        (Some(1), _) => " < p".to_owned(),
        (Some(n), _) => format!(" < {n}p"),
        (_, Some(1)) => " < p²".to_owned(),
        (_, Some(n)) => format!(" < {n}p²"),
        _ => format!(" < 2^{}", max.bits()),
    }
}
