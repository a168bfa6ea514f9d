//! Inverses, square roots and conjugates as Rust: the constants and chains that `ecmh_field::odd::roots` works from.

use num_bigint::{BigInt, BigUint};
use num_traits::One;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{
    Tower,
    chain::Chain,
    ir::{limbs, negated_inverse},
    operators,
    roots::{self, PrimeRoots},
    short,
};
use crate::{
    Target,
    tokens::{doc, number},
};

/// The code in which a prime field and an extension differ.
pub(super) struct Powers {
    /// The method `inverse` of `Programs`.
    pub inverse: TokenStream,
    /// Methods of `OddField`.
    pub methods: TokenStream,
    /// Any other items.
    pub items: TokenStream,
}

impl Tower {
    pub(super) fn prime_powers(&self, krate: &TokenStream, roots: &PrimeRoots) -> Powers {
        let stored = |value: &BigUint| self.stored(&[value.clone().into()]);
        let (unity, correction) = (roots.unity.iter().map(stored), stored(&roots.correction));
        let (docs, inverse) = match roots::inversion(&self.prime) {
            Some(chain) => {
                let power = chain.print(&quote!(roots));
                let body = quote!(use #krate::odd::roots; let x0 = [x]; let [inverse] = #power; inverse);
                (doc(&format!("x^(p − 2), in {chain}.")), body)
            }
            None => {
                let unit = stored(&self.prime.stored(&BigUint::one()));
                let inverse = short::word(negated_inverse(&self.prime.p));
                let docs = doc("The dividend is 1, times the square of any factor with which elements are stored.");
                let module = if self.prime.constant_time { quote!(divsteps) } else { quote!(gcd) };
                (docs, quote!(Self([#krate::odd::#module::divide(&#unit[0], &x.0[0], &Self::P, #inverse)])))
            }
        };
        let power = roots.chain().map_or(quote!([Self::ONE; N]), |chain| chain.print(&quote!(roots)));
        let methods = quote! {
            /// With p − 1 = 2^s·q and q odd, w is x^((q − 1)/2).
            fn inverse_sqrt<const N: usize>(x0: [Self; N]) -> [(bool, Self); N] {
                use #krate::odd::roots;
                let w = #power;
                let prime = const { &roots::Prime { unity: [#(Self(#unity)),*], correction: Self(#correction) } };
                prime.inverse_sqrt(x0, w)
            }
        };
        Powers { inverse: quote!(#docs #[inline] fn inverse(x: Self) -> Self { #inverse }), methods, items: quote!() }
    }

    /// An extension of `field`, whose type is `base`, works through its norm, and converts to and from coefficients.
    pub(super) fn extension_powers(
        &self,
        target: &Target,
        field: &Self,
        base: &Ident,
        roots: &PrimeRoots,
    ) -> Result<Powers, String> {
        let (Target { krate, name, .. }, degree) = (target, self.degree() / field.degree());
        let (kind, constants) = if degree == 2 {
            let element = |x: &[BigInt]| {
                let stored = field.stored(x);
                quote!(#base(#stored))
            };
            let roots = self.quadratic(roots, &self.z(roots));
            let (h, delta) = (element(&roots.h), element(&roots.delta));
            let scales = roots.scales.map(|scales| scales.map(|x| element(&x)));
            let scales = scales.map_or(quote!(None), |scales| quote!(Some([#(#scales),*])));
            (quote!(Quadratic::<#base>), quote!({ h: #h, delta: #delta, scales: ::core::option::Option::#scales }))
        } else {
            let half = (field.ring.order() + 1u8) >> 1u8;
            let (base_degree, half) = (number(field.degree()), short::constant(&half, limbs(&half)));
            let constants = quote!({ base: ::core::marker::PhantomData, base_degree: #base_degree, half: &#half });
            let degree = number(degree);
            (quote!(OddDegree::<#base, #degree>), constants)
        };
        let ([.., (_, unary)], inline, degree) = (operators(), self.inline(), number(degree));
        let frobenius = self.body(&unary, &self.frobenius(), &quote!(Self), krate)?;
        // Each part serves as an expression, and as a pattern.
        let limbs = Vec::from_iter((0..self.degree()).map(|i| format_ident!("c{i}")));
        let mut sorted = Vec::from_iter(limbs.chunks(self.ring.size_below(self.degree())));
        if self.is_quartic() {
            // The even powers of the generator come first, and then the odd ones.
            sorted.swap(1, 2);
        }
        let parts = Vec::from_iter(sorted.concat().chunks(field.degree()).map(|limbs| quote!(#base([#(#limbs),*]))));
        Ok(Powers {
            inverse: quote!(
                #[inline]
                fn inverse(x: Self) -> Self {
                    Self::__EXTENSION.inverse(x)
                }
            ),
            methods: quote! {
                #inline
                fn frobenius(self) -> Self { let x = [&self]; let [image] = { #frobenius }; image }
                #[inline]
                fn is_square(self) -> bool { #krate::OddField::is_square(Self::__EXTENSION.norm(self)) }
                fn inverse_sqrt<const N: usize>(x: [Self; N]) -> [(bool, Self); N] { Self::__EXTENSION.inverse_sqrt(x) }
            },
            items: quote! {
                impl #name {
                    const __EXTENSION: #krate::odd::roots::#kind = #krate::odd::roots::#kind #constants;

                    /// The power by the characteristic.
                    #[inline]
                    pub fn frobenius(self) -> Self { #krate::OddField::frobenius(self) }
                }

                impl ::core::convert::From<#name> for [#base; #degree] {
                    #[inline(always)]
                    fn from(x: #name) -> Self { let [#(#limbs),*] = x.0; [#(#parts),*] }
                }

                impl ::core::convert::From<[#base; #degree]> for #name {
                    #[inline(always)]
                    fn from([#(#parts),*]: [#base; #degree]) -> Self { Self([#(#limbs),*]) }
                }
            },
        })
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
