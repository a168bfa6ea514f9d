//! The Rust type of an odd field, and the bodies of formulas over it.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{
    Tower,
    chain::Chain,
    ir::{Program, limbs, negated_inverse},
    long, operators,
    roots::{self, PrimeRoots},
    short,
};
use crate::{
    Target,
    formula::Formula,
    tokens::{doc, number},
};

/// The square of a prime field, which is the inner loop of every power, is forced inline up to this many products of
/// words. The other operators are left to the compiler, which then simplifies each once and not at every use.
const INLINE_PRODUCTS: usize = 16;

impl Tower {
    /// The body of a function that takes a formula's arguments, as arrays of elements, and returns its outputs.
    pub fn print_formula(&self, formula: &Formula, krate: &TokenStream) -> Result<TokenStream, String> {
        let body = self.body(formula, &self.program(formula), &quote!(F))?;
        Ok(quote! {
            use #krate::field::odd::programs::Programs as _;
            #[allow(unused_doc_comments, unused_imports, clippy::borrow_deref_ref)]
            {
                use #krate::field::odd::{limbs, long};
                #body
            }
        })
    }

    /// The coefficients of `OddField::NON_SQUARE`.
    #[cfg(feature = "curves")]
    pub fn non_square(&self) -> Vec<BigInt> {
        self.z(&PrimeRoots::new(&self.prime))
    }

    /// The statements of a formula of whose inputs this much is known, and the coefficients of its outputs.
    #[cfg(feature = "pairings")]
    pub fn print_on(
        &self,
        formula: &Formula,
        operands: &[super::Operand],
        inputs: &[TokenStream],
    ) -> Result<(TokenStream, Vec<TokenStream>), String> {
        self.statements(&self.program_on(formula, operands), inputs)
    }

    /// The field's type, and its implementation of `ecmh`'s `Programs` trait. An extension is built on the type `base`
    /// of the same module, or else on a private copy of its base.
    pub fn print(&self, spec_name: &str, target: &Target, base: Option<&Ident>) -> Result<TokenStream, String> {
        let Target { krate, visibility, name } = target;
        let (p, limbs, degree) = (&self.prime.p, number(self.prime.limbs()), number(self.degree()));
        let (bits, bytes) = (number(p.bits()), number(p.bits().div_ceil(8) * self.degree() as u64));
        let (characteristic, modulus) = (format!("{p:x}"), short::constant(p, self.prime.limbs()));
        let (layout, moduli, one) = (doc(&self.layout()), self.print_moduli(krate), self.stored(&[BigInt::one()]));

        let mut programs = TokenStream::new();
        for (function, program) in [(quote!(enter), self.entry()), (quote!(leave), self.exit())] {
            let (statements, output) = self.statements(&program, &[quote!(x)])?;
            programs
                .extend(quote!(#[inline] fn #function(x: [u64; #limbs]) -> [u64; #limbs] { #statements #(#output)* }));
        }
        for (operator, formula) in operators() {
            let (function, arity) = (format_ident!("{operator}"), number(formula.arguments[0].elements.len()));
            let program = self.program(&formula);
            let (docs, body) = (doc(&program.summary()), self.body(&formula, &program, &quote!(Self))?);
            let is_hot = operator == "square" && self.degree() == 1 && program.word_products() <= INLINE_PRODUCTS;
            let inline = if is_hot { quote!(#[inline(always)]) } else { self.inline() };
            programs.extend(quote!(#docs #inline fn #function(x: [&Self; #arity]) -> [Self; 1] { #body }));
        }

        let roots = PrimeRoots::new(&self.prime);
        let (mut items, mut powers) = (TokenStream::new(), self.print_constants(&roots));
        match self.base() {
            None => powers.extend(self.print_powers(&roots)),
            Some(field) => {
                let copy = Target { krate: krate.clone(), visibility: quote!(), name: format_ident!("{name}Base") };
                if base.is_none() {
                    let (definition, name) = (field.print(spec_name, &copy, None)?, &copy.name);
                    items.extend(quote!(#definition #krate::__field_api!(#name);));
                }
                let (base, degree) = (base.unwrap_or(&copy.name), number(self.degree() / field.degree()));
                items.extend(quote!(#krate::__odd_extension!(#name, #base, #degree);));
                let (constant, methods) = self.print_extension(&field, base, &roots)?;
                items.extend(constant);
                powers.extend(methods);
            }
        }
        Ok(quote! {
            #layout
            #[derive(Clone, Copy, PartialEq, Eq)]
            #visibility struct #name([[u64; #limbs]; #degree]);

            #[allow(unused_doc_comments, unused_imports, clippy::borrow_deref_ref, clippy::derived_hash_with_manual_eq)]
            const _: () = {
                use ::core::option::Option;
                use #krate::{Field, OddField, odd::{gcd, limbs, programs::Programs, roots, long}};

                #items

                impl #name {
                    #[doc(hidden)]
                    #[allow(dead_code)]
                    pub const fn __from_stored(stored: [[u64; #limbs]; #degree]) -> Self { Self(stored) }
                }

                impl Programs<#limbs, #degree> for #name {
                    const P: [u64; #limbs] = #modulus;
                    const STORED_ONE: [[u64; #limbs]; #degree] = #one;
                    #powers

                    #[inline(always)]
                    fn stored(&self) -> &[[u64; #limbs]; #degree] { &self.0 }
                    #[inline(always)]
                    fn from_stored(stored: [[u64; #limbs]; #degree]) -> Self { Self(stored) }

                    #programs
                }
            };

            #krate::__odd_field!(#name, #spec_name, #characteristic, #bits, #bytes, #moduli);
        })
    }

    fn statements(&self, program: &Program, inputs: &[TokenStream]) -> Result<(TokenStream, Vec<TokenStream>), String> {
        (if self.is_long() { long::statements } else { short::statements })(program, &self.prime.p, inputs)
    }

    /// An operator of a tower is compiled once.
    fn inline(&self) -> TokenStream {
        if self.degree() > 2 { quote!(#[inline(never)]) } else { quote!(#[inline]) }
    }

    fn body(&self, formula: &Formula, program: &Program, field: &TokenStream) -> Result<TokenStream, String> {
        let mut inputs = Vec::new();
        for argument in &formula.arguments {
            let name = format_ident!("{}", argument.name);
            for index in (0..argument.elements.len()).map(number) {
                inputs.extend((0..self.degree()).map(number).map(|i| quote!(#name[#index].stored()[#i])));
            }
        }
        let (statements, outputs) = self.statements(program, &inputs)?;
        let outputs = outputs.chunks(self.degree()).map(|parts| quote!(#field::from_stored([#(#parts),*])));
        Ok(quote!(#statements [#(#outputs),*]))
    }

    /// The limbs of the element whose lowest coefficients are these.
    pub fn stored(&self, coefficients: &[BigInt]) -> TokenStream {
        let stored = self.ring.embed(coefficients).into_iter().map(|c| self.prime.stored(&self.prime.residue(&c)));
        let limbs = stored.map(|c| short::constant(&c, self.prime.limbs()));
        quote!([#(#limbs),*])
    }

    fn print_moduli(&self, krate: &TokenStream) -> TokenStream {
        let moduli = self.ring.rules.iter().map(|rule| {
            let terms = rule.iter().enumerate().filter(|(_, r)| !r.is_zero());
            let degree = number(rule.len() / self.ring.size_below(rule.len()));
            let terms = terms
                .map(|(i, r)| [number(i), number(-r)])
                .map(|[exponent, coefficient]| quote!((#exponent, #coefficient)));
            quote!(#krate::Modulus { degree: #degree, terms: &[#(#terms),*] })
        });
        quote!(&[#(#moduli),*])
    }

    fn print_constants(&self, roots: &PrimeRoots) -> TokenStream {
        let (limbs, degree) = (number(self.prime.limbs()), number(self.degree()));
        let generator = self.stored(&self.ring.basis(self.base().map_or(0, |base| base.degree())));
        let non_square = self.stored(&self.z(roots));
        quote! {
            const STORED_GENERATOR: [[u64; #limbs]; #degree] = #generator;
            const STORED_NON_SQUARE: [[u64; #limbs]; #degree] = #non_square;
        }
    }

    /// Inversion and square roots in a prime field.
    fn print_powers(&self, roots: &PrimeRoots) -> TokenStream {
        let stored = |value: &BigUint| self.stored(&[value.clone().into()]);
        let (unity, correction) = (roots.unity.iter().map(stored), stored(&roots.correction));
        let (docs, inverse) = match roots::inversion(&self.prime) {
            Some(chain) => {
                let power = chain.print(&quote!(roots));
                (doc(&format!("x^(p − 2), in {chain}.")), quote!({ let x0 = [x]; let [inverse] = #power; inverse }))
            }
            None => {
                let unit = stored(&self.prime.stored(&BigUint::one()));
                let inverse = short::word(negated_inverse(&self.prime.p));
                let docs = doc("The dividend is 1, times the square of any factor with which elements are stored.");
                (docs, quote!(Self([gcd::divide(&#unit[0], &x.0[0], &Self::P, #inverse)])))
            }
        };
        let power = roots.chain().map_or(quote!([<Self as Field>::ONE; N]), |chain| chain.print(&quote!(roots)));
        quote! {
            #docs
            #[inline]
            fn invert(x: Self) -> Option<Self> {
                (x != <Self as Field>::ZERO).then(|| #inverse)
            }

            #[inline]
            fn is_square(x: Self) -> bool { Programs::inverse_sqrt([x])[0].0 }

            /// With p − 1 = 2^s·q and q odd, w is x^((q − 1)/2).
            fn inverse_sqrt<const N: usize>(x0: [Self; N]) -> [(bool, Self); N] {
                let w = #power;
                const { &roots::Prime { unity: [#(Self(#unity)),*], correction: Self(#correction) } }.inverse_sqrt(x0, w)
            }
        }
    }

    /// The constants of an extension of `field`, whose type is `base`, and the methods that work through its norm.
    fn print_extension(
        &self,
        field: &Self,
        base: &Ident,
        roots: &PrimeRoots,
    ) -> Result<(TokenStream, TokenStream), String> {
        let (constant, norm, inverse_sqrt) = if self.degree() == 2 * field.degree() {
            let element = |x: &[BigInt]| {
                let stored = field.stored(x);
                quote!(#base(#stored))
            };
            let roots = self.quadratic(roots, &self.z(roots));
            let (h, delta) = (element(&roots.h), element(&roots.delta));
            let scales = roots.scales.map(|scales| scales.map(|x| element(&x)));
            let scales = scales.map_or(quote!(None), |scales| quote!(Some([#(#scales),*])));
            let value = quote!(roots::Quadratic { h: #h, delta: #delta, scales: Option::#scales });
            (quote!(roots::Quadratic<#base> = #value), quote!(EXTENSION.norm(x)), quote!(EXTENSION.inverse_sqrt(x)))
        } else {
            let half = (self.prime.p.pow(field.degree() as u32) + 1u8) >> 1u8;
            let (base_degree, half) = (number(field.degree()), short::constant(&half, limbs(&half)));
            let constant = quote!(roots::Cubic = roots::Cubic { base_degree: #base_degree, half: &#half });
            (constant, quote!(EXTENSION.norm::<#base, _>(x).0), quote!(x.map(|x| EXTENSION.inverse_sqrt(x))))
        };
        let [.., (_, unary)] = operators();
        let (inline, frobenius) = (self.inline(), self.body(&unary, &self.frobenius(), &quote!(Self))?);
        let methods = quote! {
            #inline
            fn frobenius(x: [&Self; 1]) -> [Self; 1] { #frobenius }
            #[inline]
            fn invert(x: Self) -> Option<Self> { EXTENSION.invert(x) }
            #[inline]
            fn is_square(x: Self) -> bool { OddField::is_square(#norm) }
            fn inverse_sqrt<const N: usize>(x: [Self; N]) -> [(bool, Self); N] { #inverse_sqrt }
        };
        Ok((quote!(const EXTENSION: #constant;), methods))
    }
}

impl Chain {
    /// An expression for the power of `x0`, by the functions `squared` and `times` of a module.
    pub fn print(&self, module: &TokenStream) -> TokenStream {
        let power = |index: usize| format_ident!("x{index}");
        let steps = self.steps.iter().zip(1..).map(|(step, index)| {
            let (result, base, squarings) = (power(index), power(step.base), number(step.squarings));
            let squared = if step.squarings == 0 { quote!(#base) } else { quote!(#module::squared(#base, #squarings)) };
            match step.factor.map(power) {
                Some(factor) => quote!(let #result = #module::times(#squared, #factor);),
                None => quote!(let #result = #squared;),
            }
        });
        let last = power(self.steps.len());
        quote!({ #(#steps)* #last })
    }
}
