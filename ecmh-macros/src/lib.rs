//! The procedural macros behind [`ecmh`](https://docs.rs/ecmh). Depend on `ecmh-field`, and use its `field!`.
//!
//! The pages of the other macros are the reference for the specs of families, formulas, fixed curves and pairings. In
//! each, `CRATE` is the path of `ecmh`, and a spec's path is relative to the manifest of the crate being compiled.
//!
//! Nothing here is promised except through `field!`. Any release may change these macros, their specs and the features
//! of this crate: they serve only `ecmh`'s own crates, which pin this one by its exact version.

#![forbid(unsafe_code)]

use std::path::PathBuf;

use ecmh_codegen::{Error, Target, spec::Field};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{
    Ident, LitStr, Token, Visibility,
    parse::{Parse, ParseStream, Parser},
};

/// `field!(CRATE, VISIBILITY NAME, "PATH")`: the field of one spec. Here `CRATE` is the path of `ecmh-field`.
#[doc(hidden)]
#[proc_macro]
pub fn field(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, |input, krate| {
        let (visibility, name) = (argument::<Visibility>(input)?.into_token_stream(), input.parse::<Ident>()?);
        generate(input, |path| {
            let field = Field::load(&path)?;
            Ok((field.emit(&Target { krate, visibility, name })?, field.files))
        })
    })
}

/// `fields!(CRATE, "PATTERN", "FOLDER")`: the fields of a folder, and the macro `for_each_field!`.
///
/// The pattern is `*`, or one spec's name.
#[cfg(feature = "families")]
#[proc_macro]
pub fn fields(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, |input, krate| {
        let pattern = argument::<LitStr>(input)?.value();
        generate(input, |path| ecmh_codegen::folder::fields(&path, &pattern, &krate))
    })
}

/// `families!(CRATE, ATTRIBUTES "PATTERN", "FOLDER")`: the same for families, whose fields must be in scope.
///
/// Any attributes go on the representations that no namespace uses.
///
#[doc = include_str!("families.md")]
#[cfg(feature = "families")]
#[proc_macro]
pub fn families(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, |input, krate| {
        input.parse::<Token![,]>()?;
        let (attributes, pattern) = (input.call(syn::Attribute::parse_outer)?, input.parse::<LitStr>()?.value());
        generate(input, |path| ecmh_codegen::folder::families(&path, &pattern, &krate, &quote!(#(#attributes)*)))
    })
}

/// `family!(CRATE, "PATH")`: the representations of one family, for a fixed group.
#[cfg(feature = "curves")]
#[proc_macro]
pub fn family(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, |input, krate| {
        generate(input, |path| {
            let family = ecmh_codegen::family::Family::load(&path)?;
            Ok((family.emit(&krate)?, family.files))
        })
    })
}

/// `curve!(CRATE, VISIBILITY NAME, FIELD, "PATH")`: the fixed curve of one spec, over the type of its field.
///
#[doc = include_str!("curve.md")]
#[cfg(feature = "curves")]
#[proc_macro]
pub fn curve(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, |input, krate| {
        let (visibility, name) = (argument::<Visibility>(input)?.into_token_stream(), input.parse::<Ident>()?);
        let field = argument::<syn::Path>(input)?.into_token_stream();
        generate(input, |path| {
            let curve = ecmh_codegen::curve::Curve::load(&path)?;
            Ok((curve.emit(&Target { krate, visibility, name }, &field)?, curve.files))
        })
    })
}

/// `pairing!(CRATE, "PATH")`: the tower of fields of one spec, with the traits of `ecmh-pairing`, which alone uses this.
///
#[doc = include_str!("pairing.md")]
#[cfg(feature = "pairings")]
#[proc_macro]
pub fn pairing(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, |input, krate| {
        generate(input, |path| {
            let pairing = ecmh_codegen::pairing::Pairing::load(&path)?;
            Ok((pairing.emit(&krate)?, pairing.files))
        })
    })
}

/// Parses `CRATE` and leaves the rest to `body`.
fn expand(
    input: proc_macro::TokenStream,
    body: impl FnOnce(ParseStream, TokenStream) -> syn::Result<TokenStream>,
) -> proc_macro::TokenStream {
    let parser = |input: ParseStream| {
        let krate = input.call(syn::Path::parse_mod_style)?.into_token_stream();
        body(input, krate)
    };
    parser.parse(input).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Parses a comma and what follows it.
fn argument<T: Parse>(input: ParseStream) -> syn::Result<T> {
    input.parse::<Token![,]>()?;
    input.parse()
}

/// Parses `, "PATH"` and runs the generator, which returns its code and the files that it read.
fn generate(
    input: ParseStream,
    generator: impl FnOnce(PathBuf) -> Result<(TokenStream, Vec<PathBuf>), Error>,
) -> syn::Result<TokenStream> {
    let path: LitStr = argument(input)?;
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let (code, files) = generator(root.join(path.value())).map_err(|error| syn::Error::new(path.span(), error))?;
    // Including a file is what makes Cargo rebuild when it changes.
    let files = files.iter().map(|file| file.to_string_lossy());
    Ok(quote!(#(const _: &[u8] = ::core::include_bytes!(#files);)* #code))
}
