//! A family and its representations as Rust: implementations of `ecmh`'s `FamilySpec` and `Representation`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Body, Exception, Family, Operation, Representation, Shape};
use crate::{
    Error,
    formula::Formula,
    tokens::{doc, number},
    type_name,
};

impl Family {
    /// What a representation is called among those of all families.
    pub fn qualified(&self, representation: &Representation) -> String {
        format!("{}-{}", self.name, representation.name)
    }

    /// A public type for the family and one for each representation. The type of its field must be in scope.
    pub fn emit(&self, krate: &TokenStream) -> Result<TokenStream, Error> {
        let Self { name, tag, gls, experimental, .. } = self;
        let [family, field, map] = [name, &self.field.name, self.map].map(type_name);
        let fastest = type_name(&self.qualified(&self.representations[0]));
        let docs = doc(&format!("The family `{name}`: {} curves over `{}`.", self.model.name, self.field.name));
        let representations = self
            .representations
            .iter()
            .map(|representation| Printer { family: self, representation, krate }.representation(&family, &field));
        let representations = representations.collect::<Result<TokenStream, _>>()?;
        Ok(quote! {
            #docs
            #[derive(Clone, Copy, Debug)]
            pub enum #family {}

            impl #krate::group::FamilySpec for #family {
                const NAME: &'static str = #name;
                const TAG: &'static str = #tag;
                const MAP: #krate::group::Map = #krate::group::Map::#map;
                const GLS: bool = #gls;
                const EXPERIMENTAL: bool = #experimental;
                type Fastest = #fastest;
            }

            #representations
        })
    }
}

struct Printer<'a> {
    family: &'a Family,
    representation: &'a Representation,
    krate: &'a TokenStream,
}

impl Printer<'_> {
    fn representation(&self, family: &Ident, field: &Ident) -> Result<TokenStream, Error> {
        let Self { representation, krate, .. } = self;
        let (name, type_) = (&representation.name, type_name(&self.family.qualified(representation)));
        let [model, codec] = [self.family.model.name, representation.codec].map(type_name);
        let docs = doc(&format!("Points of `{}` as `formulas/{name}.toml` describes them.", self.family.name));
        let [point, addend, ..] = representation.lengths.map(number);
        let [parameters, constants] =
            [self.family.model.parameters.len(), representation.constants.outputs.len()].map(number);
        let cost = representation.cost("add").to_string();
        let derive_constants = self.formula(&representation.constants)?;
        let operations = representation.operations.iter().map(|operation| self.operation(operation));
        let operations = operations.collect::<Result<TokenStream, _>>()?;
        Ok(quote! {
            #docs
            #[derive(Clone, Copy, Debug)]
            pub enum #type_ {}

            #[allow(non_snake_case, unused_imports, unused_variables, clippy::all)]
            const _: () = {
                use #krate::{backend::{Mask, Vector}, field::{Field, Packed, batch::{blend, zero_lanes}}, group};

                type F = #field;
                type Elements<V, const N: usize> = [<F as Field>::Packed<V>; N];

                impl group::Representation for #type_ {
                    const NAME: &'static str = #name;
                    const CODEC: group::Codec = group::Codec::#codec;
                    const ADD_COST: &'static str = #cost;

                    type Family = #family;
                    type Field = F;
                    type Model = group::#model<F>;
                    type Constants<T: Copy + Send + Sync> = [T; #constants];
                    type Point<T: Copy + Send + Sync> = [T; #point];
                    type Addend<T: Copy + Send + Sync> = [T; #addend];

                    #[inline(always)]
                    fn constants<V: Vector>(k: Elements<V, #parameters>) -> Elements<V, #constants> #derive_constants
                    #operations
                }
            };
        })
    }

    fn operation(&self, operation: &Operation) -> Result<TokenStream, Error> {
        let Operation { operands, result, .. } = *operation;
        let name = format_ident!("{}", operation.name);
        let constants = number(self.representation.constants.outputs.len());
        let (names, types) =
            (["p", "q"].map(|name| format_ident!("{name}")), operands.iter().map(|&shape| self.type_(shape)));
        let parameters = quote!(k: &Elements<V, #constants>, #(#names: #types),*);
        let output = self.type_(result);

        let (denominator, general, cost, exceptions) = match &operation.body {
            Body::Formulas { denominator, general, cost, exceptions } => (denominator, general, cost, exceptions),
            Body::Same(other) => {
                let arguments = match (*other, operands.len()) {
                    (_, 2) => quote!(p, q),
                    ("sum", _) => quote!(p, p),
                    _ => quote!(p),
                };
                let other = format_ident!("{other}");
                return Ok(quote! {
                    #[inline(always)]
                    fn #name<V: Vector>(#parameters) -> #output { Self::#other::<V>(k, #arguments) }
                });
            }
        };
        let (docs, body) = (doc(&cost.to_string()), self.with_exceptions(general, exceptions, result)?);
        if operands != [Shape::Affine] && result != Shape::Affine {
            return Ok(quote!(#docs #[inline(always)] fn #name<V: Vector>(#parameters) -> #output #body));
        }
        let denominator_name = format_ident!("{name}_denominator");
        let denominator = match denominator {
            Some(formula) => self.formula(formula).map(|body| quote!(Some(#body)))?,
            None => quote!(None),
        };
        Ok(quote! {
            #[inline(always)]
            fn #denominator_name<V: Vector>(#parameters) -> Option<Elements<V, 1>> { #denominator }
            #docs
            #[inline(always)]
            fn #name<V: Vector>(#parameters, inverse: Elements<V, 1>) -> #output #body
        })
    }

    /// The general formula runs on all lanes, and an exception's only if some lane needs it.
    fn with_exceptions(&self, general: &Formula, exceptions: &[Exception], shape: Shape) -> Result<TokenStream, Error> {
        let finish =
            |values: TokenStream| if shape == Shape::Zeros { quote!({ zero_lanes(&#values) }) } else { values };
        let body = self.formula(general)?;
        if exceptions.is_empty() {
            return Ok(finish(body));
        }
        let values = Vec::from_iter((0..general.outputs.len()).map(|i| format_ident!("v{i}")));
        let mut rest = &values[..];
        let mut corrections = TokenStream::new();
        // The last comes first, so that an earlier one overwrites it.
        for Exception { tests, result } in exceptions.iter().rev() {
            let tested;
            (rest, tested) = rest.split_at(rest.len() - tests);
            let instead =
                finish(result.as_ref().map_or(Ok(quote!(Self::double::<V>(k, p))), |formula| self.formula(formula))?);
            let blended = match shape {
                Shape::Zeros => quote!(lanes & #instead | !lanes & result),
                _ => quote!(blend(lanes, #instead, result)),
            };
            corrections.extend(quote! {
                let lanes = zero_lanes(&[#(#tested),*]);
                let result = if lanes == 0 { result } else { ::core::hint::cold_path(); #blended };
            });
        }
        let result = finish(quote!([#(#rest),*]));
        Ok(quote!({
            let [#(#values),*]: Elements<V, _> = #body;
            let result = #result;
            #corrections
            result
        }))
    }

    fn formula(&self, formula: &Formula) -> Result<TokenStream, Error> {
        self.family.field.emit_formula(formula, self.krate).map(|body| quote!({ #body }))
    }

    fn type_(&self, shape: Shape) -> TokenStream {
        self.representation.lengths.get(shape as usize).map(number).map_or(quote!(Mask), |n| quote!(Elements<V, #n>))
    }
}
