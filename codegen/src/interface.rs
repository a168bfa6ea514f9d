//! What the type of any field offers: operators, the trait `Field`, and the same items with no trait in scope.
//!
//! Emitted code shares its scope with the user's names. So it gives every path in full, or imports inside a function,
//! where the type is only ever `Self`. Each item here is `#[inline]`, and so is compiled only if it is used.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::{Target, tokens::number};

/// The parts that differ among the kinds of field.
pub(crate) struct Interface<'a> {
    pub spec_name: &'a str,
    /// In hexadecimal.
    pub characteristic: String,
    pub moduli: TokenStream,
    pub bytes: usize,
    /// The sum, difference and product of `self` and `other`.
    pub operators: [TokenStream; 3],
    /// The negation of `self`.
    pub negation: TokenStream,
    /// Its square.
    pub square: TokenStream,
    /// A square root of it, as an `Option`.
    pub sqrt: TokenStream,
    /// The module of `ecmh-field` that inverts, and converts to and from bytes.
    pub module: TokenStream,
    /// `ZERO`, `ONE`, `Packed`, and any method of `Field` whose default does not serve.
    pub items: TokenStream,
}

impl Interface<'_> {
    pub fn print(&self, target: &Target) -> TokenStream {
        let Self { spec_name, characteristic, moduli, negation, square, sqrt, module, items, .. } = self;
        let (Target { krate, name, .. }, bytes) = (target, number(self.bytes));
        let (option, field) = (quote!(::core::option::Option<Self>), quote!(#krate::Field));
        let operators = ["Add", "Sub", "Mul"].into_iter().zip(&self.operators).map(|(operator, body)| {
            let (method, operator) = (format_ident!("{}", operator.to_lowercase()), format_ident!("{operator}"));
            let (assigning_method, assigning) = (format_ident!("{method}_assign"), format_ident!("{operator}Assign"));
            quote! {
                impl ::core::ops::#operator for #name {
                    type Output = Self;
                    #[inline(always)]
                    fn #method(self, other: Self) -> Self { #body }
                }

                impl ::core::ops::#assigning for #name {
                    #[inline]
                    fn #assigning_method(&mut self, other: Self) {
                        *self = ::core::ops::#operator::#method(*self, other);
                    }
                }
            }
        });
        quote! {
            #(#operators)*

            impl ::core::ops::Neg for #name {
                type Output = Self;
                #[inline(always)]
                fn neg(self) -> Self { #negation }
            }

            impl #field for #name {
                const NAME: &'static str = #spec_name;
                const CHARACTERISTIC: &'static str = #characteristic;
                const MODULI: &'static [#krate::Modulus] = #moduli;
                const BYTES: usize = #bytes;
                type Bytes = [u8; #bytes];
                #items

                #[inline(always)]
                fn square(self) -> Self { #square }
                #[inline]
                fn invert(self) -> #option { #module::invert(self) }
                #[inline]
                fn sqrt(self) -> #option { #sqrt }
                #[inline]
                fn to_le_bytes(self) -> Self::Bytes { #module::to_le_bytes(self) }
                #[inline]
                fn from_le_bytes(bytes: &[u8]) -> #option { #module::from_le_bytes(bytes) }
                #[inline(always)]
                fn from_hash(bytes: &[u8]) -> Self { #module::from_hash(bytes) }
            }

            #[allow(dead_code)]
            impl #name {
                /// The length of an encoding.
                pub const BYTES: usize = #bytes;
                /// The additive identity.
                pub const ZERO: Self = #field::ZERO;
                /// The multiplicative identity.
                pub const ONE: Self = #field::ONE;

                /// The square.
                #[inline]
                pub fn square(self) -> Self { #field::square(self) }
                /// The inverse, unless this is zero.
                #[inline]
                pub fn invert(self) -> #option { #field::invert(self) }
                /// A square root, if there is one.
                #[inline]
                pub fn sqrt(self) -> #option { #field::sqrt(self) }
                /// The canonical encoding.
                #[inline]
                pub fn to_le_bytes(self) -> [u8; #bytes] { #field::to_le_bytes(self) }
                /// The element with exactly this canonical encoding.
                #[inline]
                pub fn from_le_bytes(bytes: &[u8]) -> #option { #field::from_le_bytes(bytes) }
            }

            impl ::core::default::Default for #name {
                #[inline]
                fn default() -> Self { Self::ZERO }
            }

            impl ::core::hash::Hash for #name {
                fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) { state.write(&Self::to_le_bytes(*self)); }
            }

            /// The encoding as a hexadecimal number.
            impl ::core::fmt::Debug for #name {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #krate::debug(*self, f) }
            }
        }
    }
}
