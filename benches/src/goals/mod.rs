//! The speed goals. Most are ratios of two works that are timed in alternation; a few are amounts.
//!
//! A new goal is one call of [`Goal::ratio`], in a list that [`all`] names.

mod curves;
mod fields;
mod library;
mod live;
mod long_binary;
mod operands;
mod pairings;
#[cfg(feature = "peers")]
mod peers;
mod process;
mod protocols;
mod secret;
mod selection;
mod sessions;

use anyhow::{Result, ensure};
use ecmh::lab::backend::{Backend, Isa};
use ecmh_report::Outcome;
use regex::Regex;

use crate::{
    timing::{self, Profile, Work},
    tools::Gap,
};

/// The value of an expression that needs a feature of this package; without the feature, a [`Gap`].
macro_rules! with_feature {
    ($feature:literal, $expression:expr) => {{
        #[cfg(feature = $feature)]
        let result = anyhow::Ok($expression);
        #[cfg(not(feature = $feature))]
        let result = Err(anyhow::Error::new($crate::tools::Gap(concat!("needs --features ", $feature).into())));
        result
    }};
}
use with_feature;

/// Every goal, the headline first.
pub fn all() -> Vec<Goal> {
    [
        process::goals(),
        operands::goals(),
        library::goals(),
        sessions::goals(),
        protocols::goals(),
        live::goals(),
        fields::goals(),
        long_binary::goals(),
        secret::goals(),
        curves::goals(),
        pairings::goals(),
        selection::goals(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The bound for the back end in use, of those for VPCLMULQDQ with AVX-512, with AVX2, and for none.
fn by_cpu([avx512, avx2, other]: [f64; 3]) -> Option<f64> {
    Some(match Backend::cached().isa() {
        Isa::Avx512 => avx512,
        Isa::Avx2 => avx2,
        _ => other,
    })
}

/// Measures the goals whose names match, and shows each outcome to `report` as it comes.
pub fn measure(only: Option<&Regex>, profile: Profile, mut report: impl FnMut(Outcome) -> Result<()>) -> Result<()> {
    let mut goals = all().into_iter().filter(|goal| only.is_none_or(|only| only.is_match(&goal.blank.name)));
    goals.try_for_each(|goal| report(goal.measure(profile)))
}

/// The same, printing a line for each. A goal that is short is no error, but one that cannot be run is.
pub fn print(only: Option<&Regex>, profile: Profile) -> Result<()> {
    let mut failures = 0;
    measure(only, profile, |outcome| {
        println!("{outcome}");
        failures += usize::from(outcome.failure.is_some());
        Ok(())
    })?;
    ensure!(failures == 0, "{failures} of the goals failed");
    Ok(())
}

type Measure = dyn Fn(Profile, &mut Outcome) -> Result<()>;

/// Something to measure, and the most that it should be.
pub struct Goal {
    /// Its outcome before any measurement.
    pub blank: Outcome,
    measure: Box<Measure>,
}

impl Goal {
    /// Our time over another's, for each element. With no bound, it is only reported.
    pub fn ratio(
        name: &str,
        [what, against]: [&str; 2],
        at_most: Option<f64>,
        prepare: impl Fn(Profile) -> Result<[Work; 2]> + 'static,
    ) -> Self {
        let measure = move |profile, outcome: &mut Outcome| {
            let timing::Pairing { ratio, times } = timing::pair(prepare(profile)?, profile)?;
            outcome.value = Some(ratio.value);
            [outcome.low, outcome.high] = [0, 1].map(|end| ratio.interval.map(|interval| interval[end]));
            [outcome.ours_ns, outcome.theirs_ns] = times.map(Some);
            Ok(())
        };
        let (name, what, against, unit) = (name.into(), what.into(), against.into(), "×".into());
        Self { blank: Outcome { name, what, against, unit, at_most, ..Outcome::default() }, measure: Box::new(measure) }
    }

    /// An amount that is measured once. With no bound, it is only reported.
    pub fn amount(
        name: &str,
        what: &str,
        (at_most, unit): (impl Into<Option<f64>>, &str),
        measure: impl Fn(Profile) -> Result<f64> + 'static,
    ) -> Self {
        let (name, what, unit, at_most) = (name.into(), what.into(), unit.into(), at_most.into());
        let measure = move |profile, outcome: &mut Outcome| measure(profile).map(|value| outcome.value = Some(value));
        Self { blank: Outcome { name, what, unit, at_most, ..Outcome::default() }, measure: Box::new(measure) }
    }

    /// Marks a ratio to other work of ours, or to work that serves only as a unit.
    pub fn without_peer(mut self) -> Self {
        self.blank.has_no_peer = true;
        self
    }

    fn measure(self, profile: Profile) -> Outcome {
        let mut outcome = self.blank;
        match timing::catch(|| (self.measure)(profile, &mut outcome)) {
            Ok(()) => {}
            Err(error) if error.is::<Gap>() => outcome.gap = Some(error.to_string()),
            Err(error) => outcome.failure = Some(format!("{error:#}")),
        }
        // Inputs that were cut down say nothing of a goal.
        outcome.at_most = outcome.at_most.filter(|_| profile != Profile::Smoke);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn a_gap_is_told_from_a_failure_and_neither_has_a_value() {
        let outcome =
            |measure: fn(Profile) -> Result<f64>| Goal::amount("", "", (1.0, "s"), measure).measure(Profile::Quick);
        let (gap, failure) = (outcome(|_| bail!(Gap("needs gp".into()))), outcome(|_| bail!("wrong order")));
        assert_eq!((gap.verdict(), gap.value), ("not measured: needs gp".into(), None));
        assert_eq!((failure.verdict(), failure.value), ("failed: wrong order".into(), None));
        assert_eq!(outcome(|_| panic!("too wide")).verdict(), "failed: it panicked: too wide");
    }
}
