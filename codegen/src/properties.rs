//! How the unit tests run a property.

use proptest::{
    prelude::*,
    test_runner::{RngSeed, TestRunner},
};

/// Tries a law on so many seeded cases, or on as many as `PROPTEST_CASES` says, and shrinks one that fails.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, law: impl Fn(S::Value)) {
    let mut config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    let verdict = TestRunner::new(config).run(&strategy, |case| {
        law(case);
        Ok(())
    });
    verdict.unwrap_or_else(|failure| panic!("{failure}"));
}
