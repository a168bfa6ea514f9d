//! Properties that draw the same cases in every run, and shrink the one that fails.

use proptest::{
    prelude::*,
    test_runner::{RngSeed, TestRunner},
};

/// Runs a test, which fails by panicking, on so many values.
pub fn for_all<S: Strategy>(cases: u32, values: S, test: impl Fn(S::Value)) {
    let config = ProptestConfig { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() };
    let outcome = TestRunner::new(config).run(&values, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
