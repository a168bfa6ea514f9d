//! Families and representations as Rust: implementations of `ecmh`'s `FamilySpec` and `Representation`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Body, Exception, Family, Operation, Representation, Shape};
use crate::{
    Error,
    formula::Formula,
    spec::{Field, Kind},
    tokens::{doc, number},
    type_name,
};

impl Family {
    /// What a representation is called among those of all families.
    pub fn qualified(&self, representation: &Representation) -> String {
        format!("{}-{}", self.name, representation.name)
    }

    /// A public type for the family and one for each representation. The type of its field must be in scope. A fixed
    /// family gets no type: one of its name must be in scope, as its model.
    pub fn emit(&self, krate: &TokenStream) -> Result<TokenStream, Error> {
        let mut code = if self.fixed { TokenStream::new() } else { self.emit_spec(krate) };
        for representation in &self.representations {
            code.extend(self.emit_representation(representation, krate, &TokenStream::new())?);
        }
        Ok(code)
    }

    pub(crate) fn emit_spec(&self, krate: &TokenStream) -> TokenStream {
        let Self { name, tag, gls, experimental, .. } = self;
        let [family, map] = [name, self.map].map(type_name);
        let fastest = type_name(&self.qualified(&self.representations[0]));
        let docs = doc(&format!("The family `{name}`: {} curves over `{}`.", self.model.name, self.field.name));
        quote! {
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
        }
    }

    /// The items of one representation, each with these attributes.
    pub(crate) fn emit_representation(
        &self,
        representation: &Representation,
        krate: &TokenStream,
        attributes: &TokenStream,
    ) -> Result<TokenStream, Error> {
        let [name, family, model, field] =
            [&self.qualified(representation), &self.name, self.model.name, &self.field.name].map(type_name);
        let model = if self.fixed { quote!(#family) } else { quote!(group::#model<F>) };
        let docs =
            doc(&format!("Points of `{}` as `formulas/{}.toml` describes them.", self.name, representation.name));
        let printer = Printer { field: &self.field, representation, krate };
        let implementation = printer.implementation(&name, &quote!(#field), &model, &TokenStream::new())?;
        Ok(quote! {
            #docs
            #attributes
            #[derive(Clone, Copy, Debug)]
            pub enum #name {}

            #attributes
            #implementation
        })
    }
}

/// Prints a description over a field.
pub(crate) struct Printer<'a> {
    pub field: &'a Field,
    pub representation: &'a Representation,
    pub krate: &'a TokenStream,
}

impl Printer<'_> {
    /// The implementation of `Representation` for a type. The `model` and the further `items` may name the module
    /// `group` and the field's type `F`.
    pub fn implementation(
        &self,
        type_: &Ident,
        field: &TokenStream,
        model: &TokenStream,
        items: &TokenStream,
    ) -> Result<TokenStream, Error> {
        let Self { representation, krate, .. } = self;
        let (name, codec) = (&representation.name, type_name(representation.codec));
        let [point, addend, ..] = representation.lengths.map(number);
        let Formula { arguments, outputs, .. } = &representation.constants;
        let [parameters, constants] = [arguments[0].elements.len(), outputs.len()].map(number);
        let cost = representation.cost("add").to_string();
        let [prepare_inverts, normalise_inverts] = ["prepare", "normalise"].map(|name| representation.inverts(name));
        let (derive_constants, inline) = (self.formula(&representation.constants)?, self.inline("constants"));
        let operations = self.operations(representation.usual_operations())?;
        Ok(quote! {
            #[allow(non_snake_case, unused_imports, unused_variables, clippy::all)]
            const _: () = {
                use #krate::{backend::{Mask, Vector}, field::{Field, Packed, batch::{blend, zero_lanes}}, group};

                type F = #field;
                type Elements<V, const N: usize> = [<F as Field>::Packed<V>; N];

                impl group::Representation for #type_ {
                    const NAME: &'static str = #name;
                    const CODEC: group::Codec = group::Codec::#codec;
                    const ADD_COST: &'static str = #cost;
                    const PREPARE_INVERTS: bool = #prepare_inverts;
                    const NORMALISE_INVERTS: bool = #normalise_inverts;

                    type Field = F;
                    type Model = #model;
                    type Constants<T: Copy + Send + Sync> = [T; #constants];
                    type Point<T: Copy + Send + Sync> = [T; #point];
                    type Addend<T: Copy + Send + Sync> = [T; #addend];

                    #inline
                    fn constants<V: Vector>(k: Elements<V, #parameters>) -> Elements<V, #constants> #derive_constants
                    #operations
                }

                #items
            };
        })
    }

    /// A method for each operation.
    pub fn operations(&self, operations: &[Operation]) -> Result<TokenStream, Error> {
        operations.iter().map(|operation| self.operation(operation)).collect()
    }

    fn has_lanes(&self) -> bool {
        matches!(self.field.kind, Kind::Binary(_))
    }

    /// Code on vectors has their CPU features only inside its kernel, and a call of `add` would slow the encoder by 5%.
    /// The rest is compiled once, for all its callers.
    fn inline(&self, operation: &str) -> TokenStream {
        if self.has_lanes() || operation == "add" { quote!(#[inline(always)]) } else { TokenStream::new() }
    }

    fn operation(&self, operation: &Operation) -> Result<TokenStream, Error> {
        let Operation { operands, result, .. } = *operation;
        let name = format_ident!("{}", operation.name);
        let constants = number(self.representation.constants.outputs.len());
        let (names, types) =
            (["p", "q"].map(|name| format_ident!("{name}")), operands.iter().map(|&shape| self.type_(shape)));
        let parameters = quote!(k: &Elements<V, #constants>, #(#names: #types),*);
        let (output, inline) = (self.type_(result), self.inline(operation.name));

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
        let (docs, body) = (doc(&cost.to_string()), self.with_exceptions(operation, general, exceptions)?);
        if operands != [Shape::Affine] && result != Shape::Affine {
            return Ok(quote!(#docs #inline fn #name<V: Vector>(#parameters) -> #output #body));
        }
        let denominator_name = format_ident!("{name}_denominator");
        let denominator = denominator.as_ref().map_or(Ok(quote!({ [Packed::splat(F::ONE)] })), |d| self.formula(d))?;
        Ok(quote! {
            #inline
            fn #denominator_name<V: Vector>(#parameters) -> Elements<V, 1> #denominator
            #docs
            #inline
            fn #name<V: Vector>(#parameters, inverse: Elements<V, 1>) -> #output #body
        })
    }

    /// The general formula runs on all lanes, and an exception's only if some lane needs it.
    fn with_exceptions(
        &self,
        operation: &Operation,
        general: &Formula,
        exceptions: &[Exception],
    ) -> Result<TokenStream, Error> {
        let shape = operation.result;
        let finish =
            |values: TokenStream| if shape == Shape::Zeros { quote!({ zero_lanes(&#values) }) } else { values };
        let body = self.formula(general)?;
        if exceptions.is_empty() {
            return Ok(finish(body));
        }
        let values = Vec::from_iter((0..general.outputs.len()).map(|i| format_ident!("v{i}")));
        let (result, mut rest) = values.split_at(values.len() - exceptions.iter().map(|e| e.tests).sum::<usize>());
        let mut corrections = Vec::new();
        for Exception { tests, result } in exceptions {
            let tested = rest.split_off(..*tests).expect("the tests were counted");
            let instead = finish(result.as_ref().map_or_else(|| self.double(operation), |f| self.formula(f))?);
            let corrected = match (self.has_lanes(), shape) {
                (false, _) => quote!(return #instead),
                (true, Shape::Zeros) => quote!(result = lanes & #instead | !lanes & result),
                (true, _) => quote!(result = blend(lanes, #instead, result)),
            };
            corrections.push(quote! {
                let lanes = zero_lanes(&[#(#tested),*]);
                if lanes != 0 { ::core::hint::cold_path(); #corrected; }
            });
        }
        // The first that applies wins: by returning, or by overwriting the lanes of the others.
        let result = finish(quote!([#(#result),*]));
        let ending = if self.has_lanes() {
            corrections.reverse();
            quote!(let mut result = #result; #(#corrections)* result)
        } else {
            quote!(#(#corrections)* #result)
        };
        Ok(quote!({ let [#(#values),*]: Elements<V, _> = #body; #ending }))
    }

    /// 2p, as an exceptional case. In `add` it is written out, as even a call that is never made keeps p in memory.
    fn double(&self, within: &Operation) -> Result<TokenStream, Error> {
        match &self.representation.operation("double").body {
            Body::Formulas { general, exceptions, .. } if within.name == "add" && exceptions.is_empty() => {
                self.formula(general)
            }
            _ => Ok(quote!(Self::double::<V>(k, p))),
        }
    }

    fn formula(&self, formula: &Formula) -> Result<TokenStream, Error> {
        self.field.emit_formula(formula, self.krate).map(|body| quote!({ #body }))
    }

    fn type_(&self, shape: Shape) -> TokenStream {
        self.representation.lengths.get(shape as usize).map(number).map_or(quote!(Mask), |n| quote!(Elements<V, #n>))
    }
}
