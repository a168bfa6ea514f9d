//! Prints a long program, once it is proved, as calls to `ecmh_field::odd::long`.
//!
//! Values are passed by reference, so the compiler cannot share their memory. A variable is therefore used again as
//! soon as its value is dead, which keeps the hundreds of values of a product in a tower within the first cache.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{
    bounds::{self, QUOTIENT_BITS, Range},
    ir::{Id, Instruction, Op, Program, negated_inverse, power_of_two},
    short::{constant, describe, outputs, word},
    strategy::Prime,
};
use crate::tokens::number;

/// A routine, its operands, and the word that it takes after them, if any.
struct Call {
    routine: TokenStream,
    sources: Vec<Id>,
    word: Option<TokenStream>,
}

/// As [`short::statements`](super::short::statements), with the modules `limbs` and `long` in scope.
pub fn statements(
    program: &Program,
    prime: &Prime,
    inputs: &[TokenStream],
) -> Result<(TokenStream, Vec<TokenStream>), String> {
    let (ranges, lines) = (bounds::prove(program)?, &program.instructions);
    // An `Exact` that drops no limb is another name for its operand.
    let holder = |id: Id| match lines[id].op {
        Op::Exact(a) if lines[a].limbs == lines[id].limbs => a,
        _ => id,
    };
    let (calls, mut last_use) = (calls(program, &ranges, prime.constant_time), vec![0; lines.len()]);
    for (id, call) in calls.iter().enumerate() {
        call.iter().flat_map(|call| &call.sources).for_each(|&source| last_use[holder(source)] = id);
    }
    program.outputs.iter().for_each(|&id| last_use[holder(id)] = usize::MAX);

    let (mut declarations, mut body) = (TokenStream::new(), TokenStream::new());
    let mut variables: Vec<(Ident, Id)> = Vec::new();
    let mut names: Vec<TokenStream> = Vec::new();
    for (id, Instruction { op, limbs: width }) in lines.iter().enumerate() {
        let name = match (op, &calls[id]) {
            _ if holder(id) != id => names[holder(id)].clone(),
            (Op::Input(index), _) => inputs[*index].clone(),
            (Op::Constant(value), _) => {
                let (name, value) = (format_ident!("c{id}"), constant(value, *width));
                declarations.extend(quote!(let #name = &#value;));
                quote!(*#name)
            }
            (_, None) => quote!(),
            (_, Some(Call { routine, sources, word })) => {
                let is_free = |&(_, tenant): &(Ident, Id)| last_use[tenant] < id && lines[tenant].limbs == *width;
                let index = variables.iter().position(is_free).unwrap_or_else(|| {
                    let (name, width) = (format_ident!("v{}", variables.len()), number(width));
                    declarations.extend(quote!(let mut #name = [0; #width];));
                    variables.push((name, id));
                    variables.len() - 1
                });
                variables[index].1 = id;
                let (name, sources) = (&variables[index].0, sources.iter().map(|&source| &names[source]));
                let bound = if op.wraps() { " wraps".to_owned() } else { describe(&ranges[id].max, &prime.p) };
                body.extend(quote!(#[doc = #bound] long::#routine(&mut #name, #(&#sources,)* #word);));
                quote!(#name)
            }
        };
        names.push(name);
    }
    Ok((quote!(#declarations #body), outputs(program, &|id| names[id].clone())))
}

/// The call for each instruction that has one. A product that is reduced at once shares that of its last correction,
/// which is then a branch.
fn calls(program: &Program, ranges: &[Range], constant_time: bool) -> Vec<Option<Call>> {
    let (lines, uses) = (&program.instructions, program.uses());
    let mut calls = Vec::from_iter(lines.iter().map(|line| call(line, ranges)));
    for (id, line) in lines.iter().enumerate() {
        if let Op::SubIfAtLeast(quotient, m) = line.op
            && let Op::Montgomery(product, modulus) = lines[quotient].op
            && let Op::Mul(a, b) = lines[product].op
            && !constant_time
            && (modulus, uses[quotient], uses[product]) == (m, 1, 1)
            && [a, b, quotient, m].iter().all(|&id| lines[id].limbs == line.limbs)
        {
            let word = calls[quotient].take().and_then(|call| call.word);
            calls[product] = None;
            calls[id] = Some(Call { routine: quote!(montgomery_product), sources: vec![a, b, m], word });
        }
    }
    calls
}

fn call(Instruction { op, limbs: width }: &Instruction, ranges: &[Range]) -> Option<Call> {
    let with_bits = |routine: TokenStream, bits: u64| {
        let bits = number(bits);
        quote!(#routine::<#bits, _, _>)
    };
    let (routine, extra) = match *op {
        Op::Input(_) | Op::Constant(_) => return None,
        Op::Add(..) | Op::WrappingAdd(..) => (quote!(add), None),
        Op::Sub(..) | Op::WrappingSub(..) => (quote!(sub), None),
        Op::Mul(..) | Op::WrappingScale(..) => (quote!(mul), None),
        Op::High(_, bits) => (with_bits(quote!(high), bits), None),
        Op::Low(_, bits) => (with_bits(quote!(low), bits), None),
        Op::Exact(_) => (with_bits(quote!(low), 64 * *width as u64), None),
        Op::SubIfAtLeast(..) => (quote!(sub_if_at_least), None),
        Op::SubModulo(..) => (quote!(sub_modulo), None),
        Op::Remainder(..) => (quote!(remainder), None),
        Op::Montgomery(_, m) => (quote!(montgomery), Some(negated_inverse(&ranges[m].max))),
        Op::Modulo(_, m) => {
            let shift = ranges[m].max.bits() - QUOTIENT_BITS;
            (with_bits(quote!(modulo), shift), (power_of_two(64 + shift) / &ranges[m].max).iter_u64_digits().next())
        }
    };
    Some(Call { routine, sources: op.sources(), word: extra.map(word) })
}
