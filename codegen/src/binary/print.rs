//! A binary field's plan as Rust.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{
    Binary, Multiplier, Plan,
    field::bits,
    ir::{Merge, Op, Program, Unary, Words},
    plan::Columns,
};
use crate::{
    Target,
    tokens::{doc, hex, number},
};

impl Plan {
    /// The field's type, and its implementation of `ecmh`'s `Programs` trait.
    pub(crate) fn print(&self, spec_name: &str, target: &Target) -> TokenStream {
        let Target { krate, visibility, name } = target;
        let field = &self.field;
        let (degree, bytes) = (number(field.degree()), number(field.bytes()));
        let (canonical_bits, a) = (hex(field.canonical_bits()), hex(field.a()));
        let moduli = field.print_moduli(krate);
        let layout = doc(&self.layout());

        let mul_wide = self.per_instruction_set(|m| (format!("{:?}", m.product), &m.mul_wide));
        let reduce = self.per_instruction_set(|m| (format!("{:?}", m.reduction), &m.reduce));
        let square = self.per_instruction_set(|m| (format!("{:?}", m.reduction), &m.square));
        let multiplier = [
            (quote!(fn mul_wide<V: Vector>(x: V, y: V) -> [V; 3]), mul_wide),
            (quote!(fn reduce<V: Vector>([low, middle, high]: [V; 3]) -> V), reduce),
            (quote!(fn square<V: Vector>(x: V) -> V), square),
        ];
        let multiplier =
            multiplier.map(|(signature, (docs, body))| quote!(#docs #[inline(always)] #signature { #body }));

        let programs = self.linear_programs().map(|(name, program)| {
            let (name, docs, body) = (format_ident!("{name}"), doc(&program.summary()), program.print());
            quote!(#docs #[inline(always)] fn #name<V: Vector>(x: V) -> V { #body })
        });
        let tables = [("SQRT", &self.sqrt), ("QUADRATIC", &self.quadratic), ("QUARTIC", &self.quartic)];
        let tables = tables.map(|(name, columns)| {
            let (name, table) = (format_ident!("{name}"), print_table("TABLE", columns));
            quote!(const #name: &'static LinearMap = { #table &TABLE };)
        });
        let invert = self.print_inversion();

        quote! {
            #layout
            #[derive(Clone, Copy)]
            #visibility struct #name(u128);

            #[allow(unused_imports, unused_variables)]
            const _: () = {
                use #krate::{backend::{Isa, LinearMap, Vector}, binary::{Lanes, Programs}};

                impl Programs for #name {
                    const DEGREE: u32 = #degree;
                    const CANONICAL_BITS: u128 = #canonical_bits;
                    const A_BITS: u128 = #a;

                    #[inline(always)]
                    fn from_lane(lane: u128) -> Self { Self(lane) }
                    #[inline(always)]
                    fn lane(self) -> u128 { self.0 }

                    #(#multiplier)*
                    #(#programs)*
                    #invert
                    #(#tables)*
                }
            };

            #krate::__binary_field!(scalar #name, #spec_name, #bytes, #moduli);
        }
    }

    /// One body for each multiplier, under a match that the compiler resolves.
    fn per_instruction_set(&self, pick: impl Fn(&Multiplier) -> (String, &Program)) -> (TokenStream, TokenStream) {
        let mut variants: Vec<(Vec<&str>, String, &Program)> = Vec::new();
        for multiplier in &self.multipliers {
            let (strategy, program) = pick(multiplier);
            match variants.iter_mut().find(|variant| variant.2 == program) {
                Some(variant) => variant.0.extend(&multiplier.instruction_sets),
                None => variants.push((multiplier.instruction_sets.clone(), strategy, program)),
            }
        }
        let docs = variants
            .iter()
            .map(|(sets, how, program)| doc(&format!("- {}: {how}. {}", sets.join(", "), program.summary())));
        let arms = variants.iter().map(|(sets, _, program)| {
            let (sets, body) = (sets.iter().map(|set| format_ident!("{set}")), program.print());
            quote!(#(Isa::#sets)|* => { #body })
        });
        let body = if let [(_, _, only)] = variants[..] { only.print() } else { quote!(match V::ISA { #(#arms)* }) };
        (docs.collect(), body)
    }

    fn print_inversion(&self) -> TokenStream {
        let mut tables = TokenStream::new();
        let steps: Vec<_> = (self.inversion.iter())
            .map(|step| {
                let k = number(step.squarings);
                let power = step.table.as_ref().map_or(quote!(y.square_times(#k)), |columns| {
                    let name = format_ident!("SQUARE_{}_TIMES", step.squarings);
                    tables.extend(print_table(&name.to_string(), columns));
                    quote!(y.linear(&#name))
                });
                let factor = if step.times_input { quote!(x) } else { quote!(y) };
                quote!(let y = #power * #factor;)
            })
            .collect();
        let docs = doc(&format!("x^(2^{} - 2), in {} products.", self.field.degree(), steps.len()));
        quote! {
            #docs
            #[inline(always)]
            fn invert_or_zero<V: Vector>(x: Lanes<Self, V>) -> Lanes<Self, V> {
                #tables
                let y = x;
                #(#steps)*
                y.square_times(1)
            }
        }
    }
}

impl Binary {
    /// The length of an encoding.
    pub(super) fn bytes(&self) -> u32 {
        self.m.div_ceil(8) * (self.degree() / self.m)
    }

    pub(super) fn print_moduli(&self, krate: &TokenStream) -> TokenStream {
        let (m, terms) = (number(self.m), bits(self.tail).map(number));
        let extension = self.extension.map(hex).into_iter();
        quote!(&[
            #krate::Modulus { degree: #m, terms: &[#((#terms, 1)),*] },
            #(#krate::Modulus { degree: 2, terms: &[(0, #extension as u128 as i128), (1, 1)] })*
        ])
    }
}

fn print_table(name: &str, columns: &Columns) -> TokenStream {
    let (name, columns) = (format_ident!("{name}"), columns.iter().map(|&column| hex(column)));
    quote!(static #name: LinearMap = LinearMap::new(&[#(#columns),*]);)
}

impl Program {
    /// The instruction counts, and the degrees that the results stay under.
    pub(super) fn summary(&self) -> String {
        let [products, squares, others] = self.counts();
        let bounds: Vec<_> = self.bounds().iter().map(|bound| (128 - bound.leading_zeros()).to_string()).collect();
        format!("{products} clmul + {squares} spread + {others} other; results of at most {} bits.", bounds.join(", "))
    }

    /// A function body. Values that have a name or several readers get a `let`, and the rest are nested.
    fn print(&self) -> TokenStream {
        let uses = self.uses();
        let mut statements = TokenStream::new();
        let mut values: Vec<TokenStream> = Vec::new();
        for (value, &op) in self.ops.iter().enumerate() {
            let name = self.names.iter().find(|named| named.0 == value).map(|named| named.1);
            let variable = name.map_or(format_ident!("t{value}"), |name| format_ident!("{name}"));
            let expression = print_op(op, &values).unwrap_or(quote!(#variable));
            let is_computed = !matches!(op, Op::Input(_) | Op::Constant(0));
            if is_computed && uses[value] > usize::from(name.is_none()) {
                statements.extend(quote!(let #variable = #expression;));
                values.push(quote!(#variable));
            } else {
                values.push(expression);
            }
        }
        let results = self.outputs.iter().map(|&output| &values[output]);
        if self.outputs.len() == 1 { quote!(#statements #(#results)*) } else { quote!(#statements [#(#results),*]) }
    }
}

/// An instruction as a method call; nothing for an argument.
fn print_op(op: Op, values: &[TokenStream]) -> Option<TokenStream> {
    let splat = |lane| {
        let lane = hex(lane);
        quote!(V::splat(#lane))
    };
    let (x, method, argument) = match op {
        Op::Input(_) => return None,
        Op::Constant(lane) => return Some(splat(lane)),
        Op::Unary(Unary::And(mask), x) => (x, "and", splat(mask)),
        Op::Unary(Unary::Shl(k), x) => (x, "shl", number(k)),
        Op::Unary(Unary::Shr(k), x) => (x, "shr", number(k)),
        Op::Unary(Unary::Up, x) => (x, "up", quote!()),
        Op::Unary(Unary::Down, x) => (x, "down", quote!()),
        Op::Unary(Unary::Swap, x) => (x, "swap", quote!()),
        Op::Unary(Unary::SpreadLow, x) => (x, "spread_low", quote!()),
        Op::Unary(Unary::SpreadHigh, x) => (x, "spread_high", quote!()),
        Op::Merge(Merge::Xor, x, y) => (x, "xor", values[y].clone()),
        Op::Merge(Merge::Lows, x, y) => (x, "lows", values[y].clone()),
        Op::Merge(Merge::Highs, x, y) => (x, "highs", values[y].clone()),
        Op::Clmul(Words::Low, x, y) => (x, "clmul_low", values[y].clone()),
        Op::Clmul(Words::High, x, y) => (x, "clmul_high", values[y].clone()),
        Op::Clmul(Words::Cross, x, y) => (x, "clmul_cross", values[y].clone()),
    };
    let (x, method) = (&values[x], format_ident!("{method}"));
    Some(quote!(#x.#method(#argument)))
}
