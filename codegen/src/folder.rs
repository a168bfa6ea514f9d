//! Whole folders of specs, so that a new file needs no Rust edited.

use std::{
    fs,
    path::{Path, PathBuf},
};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::{
    Error, Place, Target,
    family::Family,
    snake_name,
    spec::{Field, Kind},
    tokens::doc,
    type_name,
};

/// The specs of a folder whose names match `pattern`, which is `*` or one name, in order.
pub fn specs(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, Error> {
    let place = Place { path: folder.to_owned(), line: 1 };
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| place.error(format!("cannot list the folder: {cause}")))?;
    paths.retain(|path| {
        // Editors and macOS leave hidden companions beside a file.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        path.extension().is_some_and(|e| e == "toml") && !stem.starts_with('.') && ["*", &stem].contains(&pattern)
    });
    paths.sort();
    Ok(paths)
}

/// A public type for each field, and `for_each_field!` with its `binary_field` and `odd_field` forms. Also
/// returns the files read.
pub fn fields(folder: &Path, pattern: &str, krate: &TokenStream) -> Result<(TokenStream, Vec<PathBuf>), Error> {
    let (mut code, mut files, mut names) = (TokenStream::new(), Vec::new(), Vec::new());
    let (mut binary, mut odd) = (Vec::new(), Vec::new());
    for path in specs(folder, pattern)? {
        let field = Field::load(&path)?;
        code.extend(field.emit(&Target::public(&quote!(#krate::field), &field.name))?);
        files.extend(field.files);
        names.push(field.name.clone());
        if matches!(field.kind, Kind::Binary(_)) { &mut binary } else { &mut odd }.push(field.name);
    }
    code.extend([enumerator("field", &names), enumerator("binary_field", &binary), enumerator("odd_field", &odd)]);
    Ok((code, files))
}

/// Public types for each family and representation, `for_each_family!` and `for_each_representation!`. The types of
/// their fields must be in scope. Also returns the files read.
pub fn families(folder: &Path, pattern: &str, krate: &TokenStream) -> Result<(TokenStream, Vec<PathBuf>), Error> {
    let (mut code, mut files, mut names, mut representations) = (TokenStream::new(), vec![], vec![], vec![]);
    for path in specs(folder, pattern)? {
        let family = Family::load(&path)?;
        if family.fixed {
            return Err(
                Place { path, line: 1 }.error("no beacon selects from a `fixed` family; move it or drop the key")
            );
        }
        code.extend(family.emit(krate)?);
        representations.extend(family.representations.iter().map(|representation| family.qualified(representation)));
        files.extend(family.files);
        names.push(family.name);
    }
    code.extend([enumerator("family", &names), enumerator("representation", &representations)]);
    files.sort();
    files.dedup();
    Ok((code, files))
}

/// The macro `for_each_WHAT!(callback)`, which expands to `callback!(snake_name, TypeName);` for each name.
fn enumerator(what: &str, names: &[String]) -> TokenStream {
    let name = format_ident!("for_each_{what}");
    let docs = doc(&format!("Expands `callback!(snake_name, TypeName);` for each {what}."));
    let types = names.iter().map(|name| type_name(name));
    let snakes = names.iter().map(|name| format_ident!("{}", snake_name(name)));
    quote! {
        #docs
        #[doc(hidden)]
        #[macro_export]
        macro_rules! #name {
            ($callback:ident) => { #($callback!(#snakes, #types);)* };
        }
    }
}
