//! Literals and comments, as a reader would write them.

use std::fmt::{Display, LowerHex};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// A decimal literal with no suffix.
pub(crate) fn number(n: impl Display) -> TokenStream {
    n.to_string().parse().expect("an integer is a token")
}

/// A hexadecimal literal with no suffix.
pub(crate) fn hex(n: impl LowerHex) -> TokenStream {
    number(format_args!("{n:#x}"))
}

/// A doc comment.
pub(crate) fn doc(text: &str) -> TokenStream {
    let lines = text.lines().map(|line| format!(" {line}"));
    quote!(#(#[doc = #lines])*)
}

/// The type that a spec's name stands for: `gf2_127` is `Gf2_127`, and `binary122-gls` is `Binary122Gls`.
pub fn type_name(name: &str) -> Ident {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut camel = String::new();
    for word in words {
        let joint = if word.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        camel += &format!("{joint}{}{}", word[..1].to_uppercase(), &word[1..]);
    }
    format_ident!("{}", if ["", "Self"].contains(&&*camel) { "Field" } else { &camel })
}

/// The module that a spec's name stands for: `binary122-gls` is `binary122_gls`.
pub fn snake_name(name: &str) -> String {
    let snake = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if snake.starts_with(|c: char| c.is_ascii_digit()) { format!("f{snake}") } else { snake }
}
