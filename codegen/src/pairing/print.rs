//! A pairing as Rust: its fields, named by their degrees, and the traits of `ecmh-pairing` on the last.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Miller, Pairing, Routine, miller, positions, program::Step};
use crate::{
    Error, Target,
    odd::Tower,
    spec::ring::Element,
    tokens::{doc, number},
};

fn name(field: &Tower) -> Ident {
    if field.degree() == 1 { format_ident!("Fp") } else { format_ident!("Fp{}", field.degree()) }
}

/// The coefficients of so many elements of an array.
fn coefficients(array: TokenStream, elements: usize, degree: usize) -> Vec<TokenStream> {
    let indices = (0..elements * degree).map(|i| [i / degree, i % degree].map(number));
    indices.map(|[element, i]| quote!(#array[#element].stored()[#i])).collect()
}

impl Pairing {
    /// The items of the pairing's module, after a check of all bounds.
    pub fn emit(&self, krate: &TokenStream) -> Result<TokenStream, Error> {
        self.print(krate).map_err(|cause| self.fault(cause))
    }

    fn print(&self, krate: &TokenStream) -> Result<TokenStream, String> {
        let mut items = TokenStream::new();
        let fields = std::iter::successors(Some(self.target.clone()), Tower::base);
        for (field, spec) in fields.zip(self.names.iter().rev()) {
            let (name, title) = (name(&field), doc(&format!("An element of {field}.\n\n")));
            let target = Target { krate: quote!(#krate::field), visibility: quote!(pub), name: name.clone() };
            let definition = field.print(spec, &target, field.base().as_ref().map(self::name).as_ref())?;
            items.extend(quote!(#title #definition));
        }
        let target = self.print_target()?;
        let miller = self.miller.as_ref().map(|miller| self.print_miller(miller)).transpose()?;
        Ok(quote! {
            #items

            #[allow(unused_doc_comments, unused_imports, clippy::borrow_deref_ref)]
            const _: () = {
                use #krate::field::odd::{limbs, programs::Programs as _, long};
                use crate::pairing::{self, Step};

                #target
                #miller
            };
        })
    }

    fn print_target(&self) -> Result<TokenStream, String> {
        let Routine { formula, operands } = &self.cyclotomic_square;
        let order = Vec::from_iter((0..6).flat_map(|exponent| positions(&self.twist, exponent)));
        let inputs = Vec::from_iter(order.iter().map(number).map(|i| quote!(self.stored()[#i])));
        let (square, outputs) = self.twist.print_on(formula, operands, &inputs)?;
        let mut outputs = Vec::from_iter(order.into_iter().zip(outputs));
        outputs.sort_by_key(|&(position, _)| position);
        let outputs = outputs.into_iter().map(|(_, output)| output);

        let (target, half) = (name(&self.target), format_ident!("Fp{}", self.target.degree() / 2));
        let powers = self.hard_part.chains.iter().enumerate().map(|(index, chain)| {
            let (power, body) = (format_ident!("power{index}"), chain.print(&quote!(pairing)));
            let docs = doc(&format!("The power by {:#x}, in {chain}.", chain.exponent()));
            quote!(#docs #[inline(never)] fn #power(x0: #target) -> #target #body)
        });
        let value = |id: usize| format_ident!("m{id}");
        let steps = self.hard_part.steps.iter().enumerate().map(|(id, &step)| {
            let (function, operands) = match step {
                Step::Input => return quote!(let m0 = self;),
                Step::Mul(a, b) => (quote!(pairing::times), vec![a, b]),
                Step::Invert(a) => (quote!(Self::conjugate), vec![a]),
                Step::Frobenius(a) => (quote!(Self::frobenius), vec![a]),
                Step::Power(a, index) => (quote::ToTokens::into_token_stream(format_ident!("power{index}")), vec![a]),
            };
            let (result, operands) = (value(id), operands.into_iter().map(value));
            quote!(let #result = #function(#(#operands),*);)
        });
        let (twist_degree, result) = (number(self.twist.degree()), value(self.result));
        Ok(quote! {
            #(#powers)*

            impl pairing::Target for #target {
                const TWIST_DEGREE: usize = #twist_degree;

                #[inline(never)]
                fn conjugate(self) -> Self {
                    let [even, odd]: [#half; 2] = self.into();
                    [even, -odd].into()
                }
                #[inline(never)]
                fn cyclotomic_square(&self) -> Self { #square Self([#(#outputs),*]) }
                fn hard_part(self) -> Self { #(#steps)* #result }
            }
        })
    }

    fn print_miller(&self, Miller { steps, double, add, times_line }: &Miller) -> Result<TokenStream, String> {
        let (target, twist, degree) = (name(&self.target), name(&self.twist), self.twist.degree());
        let steps = steps.iter().map(|step| match *step {
            miller::Step::Double => quote!(Step::Double),
            miller::Step::Add { point, negative } => quote!(Step::Add { point: #point, negative: #negative }),
        });
        let (t, q) = (coefficients(quote!(t), 3, degree), coefficients(quote!(q), 2, degree));
        let p = coefficients(quote!(p), 2, 1);
        let body = |Routine { formula, operands }: &Routine, inputs: &[TokenStream]| {
            let (statements, outputs) = self.twist.print_on(formula, operands, inputs)?;
            let elements = Vec::from_iter(outputs.chunks(degree).map(|parts| quote!(#twist([#(#parts),*]))));
            let (point, line) = elements.split_at(3);
            Ok::<_, String>(quote!(#statements ([#(#point),*], [#(#line),*])))
        };
        let (double, add) = (body(double, &[&t[..], &p].concat())?, body(add, &[t, q, p].concat())?);
        let inputs = [coefficients(quote!([self]), 1, 6 * degree), coefficients(quote!(line), 3, degree)].concat();
        let (product, outputs) = self.target.print_on(&times_line.formula, &times_line.operands, &inputs)?;
        let [for_x, for_y] = self.twisted_frobenius().map(|factor| self.twist.stored(&factor));
        Ok(quote! {
            impl pairing::Miller for #target {
                type Prime = Fp;
                type Twist = #twist;

                const STEPS: &[Step] = &[#(#steps),*];
                const FROBENIUS: [#twist; 2] = [#twist(#for_x), #twist(#for_y)];

                fn double(t: &[#twist; 3], p: &[Fp; 2]) -> ([#twist; 3], [#twist; 3]) { #double }
                fn add(t: &[#twist; 3], q: &[#twist; 2], p: &[Fp; 2]) -> ([#twist; 3], [#twist; 3]) { #add }
                fn times_line(&self, line: &[#twist; 3]) -> Self { #product Self([#(#outputs),*]) }
            }
        })
    }

    /// A point (x, y) of the twist is (x/w², y/w³) on the curve, so π also multiplies x by γ⁻² and y by γ⁻³, where
    /// w^p = γ·w.
    fn twisted_frobenius(&self) -> [Element; 2] {
        let (ring, w) = (&self.twist.ring, positions(&self.twist, 1));
        let gamma = &self.target.ring.frobenius[w.start][w];
        // The norm of γ is a sixth root of unity.
        let others = (1..ring.degree()).fold(ring.basis(0), |product, i| ring.mul(&product, &ring.conjugate(gamma, i)));
        let inverse = ring.scale(&others, &ring.norm(gamma).pow(5));
        [2u8, 3].map(|exponent| ring.power(&inverse, &exponent.into()))
    }
}
