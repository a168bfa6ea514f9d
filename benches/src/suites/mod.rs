//! The benchmarks, enumerated from the specs. A new suite is a module with a function like [`fields::list`], and a line
//! in [`all`].

pub mod fields;
pub mod groups;
pub mod riblt;
pub mod selection;

use std::fmt::Display;

use anyhow::Result;
use ecmh_report::Scope;

use crate::{subjects::Subject, timing::Work};

/// One benchmark, not yet prepared.
pub struct Case {
    /// `SUITE/OPERATION/SUBJECT/PARAMETER`.
    pub id: String,
    /// The third part of the ID.
    pub subject: String,
    /// The least scope that has it.
    pub scope: Scope,
    /// Makes its inputs.
    pub prepare: Box<dyn Fn() -> Result<Work>>,
}

/// A list of benchmarks.
#[derive(Default)]
pub struct Cases(pub Vec<Case>);

impl Cases {
    /// Adds a benchmark. Its `operation` is `SUITE/OPERATION`.
    pub fn add(
        &mut self,
        scope: Scope,
        (operation, subject, parameter): (&str, &str, impl Display),
        prepare: impl Fn() -> Result<Work> + 'static,
    ) {
        let id = format!("{operation}/{subject}/{parameter}");
        self.0.push(Case { id, subject: subject.to_owned(), scope, prepare: Box::new(prepare) });
    }
}

/// Every benchmark of this build and this machine.
pub fn all() -> Vec<Case> {
    let (mut cases, subjects) = (Cases::default(), Subject::all());
    fields::list(&mut cases);
    groups::list(&mut cases, &subjects);
    riblt::list(&mut cases, &subjects);
    selection::list(&mut cases);
    cases.0
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, fs};

    use super::*;

    #[test]
    fn ids_are_distinct() {
        let cases = all();
        assert_eq!(cases.iter().map(|case| &case.id).collect::<HashSet<_>>().len(), cases.len());
    }

    #[test]
    #[cfg_attr(not(feature = "all-families"), ignore = "needs all-families")]
    fn every_spec_file_has_a_headline_benchmark() {
        let headline = Vec::from_iter(all().into_iter().filter(|case| case.scope == Scope::Headline));
        for (folder, operation) in [("fields", "field/mul"), ("families", "riblt/encode")] {
            for entry in fs::read_dir(crate::tools::root().join("ecmh/specs").join(folder)).unwrap() {
                let path = entry.unwrap().path();
                let stem = path.file_stem().unwrap().to_str();
                let has = |case: &Case| case.id.starts_with(operation) && case.subject.split('.').next() == stem;
                assert!(path.extension().is_none_or(|e| e != "toml") || headline.iter().any(has), "{path:?}");
            }
        }
    }
}
