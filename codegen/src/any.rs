//! A spec of any kind, for the commands that are given only a path.

use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    Error, Place, Target,
    curve::Curve,
    family::Family,
    pairing::Pairing,
    spec::{Document, Field},
    type_name,
};

/// What a file specifies.
#[derive(Clone, Debug)]
pub enum Spec {
    /// A field.
    Field(Box<Field>),
    /// A family of curves.
    Family(Box<Family>),
    /// A fixed curve.
    Curve(Box<Curve>),
    /// A pairing.
    Pairing(Box<Pairing>),
}

impl Spec {
    /// Reads a file once, and tells its kind by a key that no other kind has.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let document = Document::read(path, None)?;
        Ok(if ["point", "like", "steps", "cyclotomic_square"].iter().any(|key| document.has(key)) {
            let cause = "formulas need a field; give the spec of a family or pairing that uses these";
            return Err(Place { path: path.to_owned(), line: 1 }.error(cause));
        } else if document.has("hard_part") {
            Self::Pairing(Pairing::from_document(&document)?.into())
        } else if document.has("model") {
            Self::Family(Family::from_document(&document)?.into())
        } else if document.has("b") {
            Self::Curve(Curve::from_document(&document)?.into())
        } else {
            Self::Field(Field::from_document(&document)?.into())
        })
    }

    /// Runs the checks with so many [trials](crate::TRIALS), and reports the strategies, bounds and operation counts.
    pub fn check(&self, trials: usize) -> Result<String, Error> {
        match self {
            Self::Field(field) => field.check(trials),
            Self::Family(family) => family.check(trials),
            Self::Curve(curve) => curve.check(trials),
            Self::Pairing(pairing) => pairing.check(trials),
        }
    }

    /// The code for a crate that depends on `ecmh-field` and `ecmh`, with public types named after their specs.
    pub fn emit(&self) -> Result<TokenStream, Error> {
        let krate = quote!(ecmh);
        match self {
            Self::Field(field) => field.emit(&Target::public(&quote!(ecmh_field), &field.name)),
            Self::Family(family) => family.emit(&krate),
            Self::Curve(curve) => {
                let field = type_name(&curve.field.name);
                curve.emit(&Target::public(&krate, &curve.name), &quote!(#field))
            }
            Self::Pairing(pairing) => pairing.emit(&krate),
        }
    }
}
