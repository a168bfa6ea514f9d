//! A probe's closure: its function, and every one in the listing that it reaches.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::{
    instruction::Counts,
    listing::{Listing, demangle},
};

/// In the order of `ecmh`'s `Isa`.
const BACK_ENDS: [&str; 5] = ["portable", "pclmul", "avx2", "avx512", "pmull"];

/// Parts of the names of the functions by which `core` panics.
const PANICS: [&str; 4] = ["panic", "_fail", "unwrap_failed", "slice_index"];

/// The probes of one listing.
pub struct Probes<'a> {
    listing: &'a Listing<'a>,
    /// The symbol of each probe, by the name `SPEC::OPERATION`.
    pub symbols: BTreeMap<String, &'a str>,
    /// The back end that the configuration selects.
    pub backend: &'static str,
}

/// What a probe reaches.
#[derive(Debug, Default)]
pub struct Closure<'a> {
    /// The functions, the probe's own first.
    pub functions: Vec<&'a str>,
    /// Their counts together.
    pub counts: Counts,
    /// The calls that panic.
    pub panics: usize,
    /// The other functions that are called, and lie in other crates.
    pub outside: BTreeSet<String>,
    /// The probe that this one was merged into, if any.
    pub alias_of: Option<String>,
}

impl<'a> Probes<'a> {
    /// Finds the probes, and the marker by which the crate names its back end.
    pub fn find(listing: &'a Listing<'a>) -> Result<Self> {
        let names = listing.functions.keys().chain(listing.aliases.keys()).map(|&symbol| (demangle(symbol), symbol));
        let is_marker = |name: &str, isa: usize| name == format!("probes::marker::selected::<{isa}>");
        let backend = names.clone().find_map(|(name, _)| (0..).zip(BACK_ENDS).find(|&(isa, _)| is_marker(&name, isa)));
        let (_, backend) = backend.context("the listing does not name its back end; is it a listing of the probes?")?;
        let symbols = names.filter_map(|(name, symbol)| Some((probe_name(&name)?, symbol))).collect();
        Ok(Self { listing, symbols, backend })
    }

    /// Follows a probe. Where code still dispatches at run time, only the selected back end is followed.
    pub fn closure(&self, symbol: &'a str) -> Closure<'a> {
        let own = self.listing.resolve(symbol);
        let alias_of = probe_name(&demangle(own)).filter(|_| own != symbol);
        let mut closure = Closure { functions: vec![own], alias_of, ..Closure::default() };
        let mut next = 0;
        while let Some(function) = closure.functions.get(next).and_then(|symbol| self.listing.functions.get(symbol)) {
            next += 1;
            closure.counts = closure.counts + function.counts;
            for &target in &function.targets {
                let (name, symbol) = (demangle(target), self.listing.resolve(target));
                if self.is_other_back_end(&name) || self.listing.data.contains(symbol) || is_static(&name) {
                    continue;
                }
                if PANICS.iter().any(|part| name.split('<').next().is_some_and(|path| path.contains(part))) {
                    closure.panics += 1;
                } else if !self.listing.functions.contains_key(symbol) {
                    closure.outside.insert(name);
                } else if !closure.functions.contains(&symbol) {
                    closure.functions.push(symbol);
                }
            }
        }
        closure
    }

    /// The wider x86 back ends run single lanes on `pclmul`.
    fn is_other_back_end(&self, name: &str) -> bool {
        let entered =
            BACK_ENDS.into_iter().find(|backend| name.starts_with(&format!("ecmh_field::backend::{backend}::run")));
        let is_single_lane =
            || name.contains("<probes::") || name.contains("scalar::Product") || name.contains("scalar::Square");
        entered.is_some_and(|entered| {
            entered != self.backend && !(entered == "pclmul" && self.backend.starts_with("avx") && is_single_lane())
        })
    }

    /// A hash of every probe's instructions. It leaves out symbols and labels, whose names vary with the build.
    pub fn fingerprint(&self) -> [u8; 32] {
        let functions = self.symbols.values().flat_map(|symbol| self.closure(symbol).functions);
        let lines =
            functions.filter_map(|symbol| self.listing.functions.get(symbol)).flat_map(|function| &function.lines);
        let words = lines.flat_map(|line| line.split_whitespace()).filter(|word| !word.contains('_'));
        words.fold(Sha256::new(), Sha256::chain_update).finalize().into()
    }

    /// The instructions of a closure, function by function.
    pub fn print(&self, closure: &Closure) -> String {
        let mut text = String::new();
        for (symbol, function) in
            closure.functions.iter().filter_map(|symbol| self.listing.functions.get_key_value(symbol))
        {
            text += &format!("{}:\n", demangle(symbol));
            for line in &function.lines {
                let named = function
                    .targets
                    .iter()
                    .fold(line.to_string(), |line, target| line.replace(target, &demangle(target)));
                text += &format!("{}{named}\n", if line.ends_with(':') { "" } else { "\t" });
            }
        }
        text
    }
}

fn probe_name(path: &str) -> Option<String> {
    path.strip_prefix("probes::").filter(|name| name.split("::").count() == 2 && !name.contains('<')).map(Into::into)
}

/// A static of another crate, which by convention has a name in capitals.
fn is_static(name: &str) -> bool {
    name.rsplit("::").next().is_some_and(|last| !last.contains(char::is_lowercase))
}
