//! What became of a goal.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{digits, duration};

/// A goal with its measurement: a row of `goals.csv`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// What to run it by.
    pub name: String,
    /// Our work.
    pub what: String,
    /// The other work, if this is a ratio.
    pub against: String,
    /// The unit of the bound and the value.
    pub unit: String,
    /// The bound.
    pub at_most: Option<f64>,
    /// The median ratio, or the amount.
    pub value: Option<f64>,
    /// The start of the ratio's 95% interval.
    pub low: Option<f64>,
    /// Its end.
    pub high: Option<f64>,
    /// Our nanoseconds for each element.
    pub ours_ns: Option<f64>,
    /// The other's.
    pub theirs_ns: Option<f64>,
    /// Why it cannot be measured here.
    pub gap: Option<String>,
    /// What went wrong.
    pub failure: Option<String>,
    /// Whether the other work is ours too, or only a unit, so that no peer wins by a ratio above 1.
    #[serde(default)]
    pub has_no_peer: bool,
    /// The lesser back end that was forced, if this is a goal's second measurement.
    pub forced: Option<String>,
}

impl Outcome {
    /// The value with its unit and interval.
    pub fn measured(&self) -> Option<String> {
        let interval = self.low.zip(self.high).map(|(low, high)| format!(" ({}–{})", digits(low), digits(high)));
        Some(format!("{}\u{a0}{}{}", digits(self.value?), self.unit, interval.unwrap_or_default()))
    }

    /// The two times.
    pub fn times(&self) -> Option<String> {
        Some(format!("{} / {}", duration(self.ours_ns?), duration(self.theirs_ns?)))
    }

    /// Whether the value is within the bound, if there are both.
    pub fn is_met(&self) -> Option<bool> {
        Some(self.value? <= self.at_most?)
    }

    /// Whether the bound lies inside the interval.
    pub(crate) fn is_close(&self) -> bool {
        self.low <= self.at_most && self.at_most < self.high
    }

    /// Met or short, and whether the interval leaves that in doubt; or why it is neither.
    pub fn verdict(&self) -> String {
        match (&self.failure, &self.gap, self.is_met()) {
            (Some(failure), ..) => format!("failed: {failure}"),
            (_, Some(gap), _) => format!("not measured: {gap}"),
            (.., None) => "reported".into(),
            (.., Some(is_met)) => {
                format!(
                    "{}{}",
                    if is_met { "met" } else { "short" },
                    if self.is_close() { ", within noise" } else { "" }
                )
            }
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = self.at_most.map(|bound| format!("at most {bound}"));
        let [measured, times, bound] = [self.measured(), self.times(), bound].map(Option::unwrap_or_default);
        write!(f, "{:<30} {measured:<25} {times:<19} {bound:<13} {}", self.name, self.verdict())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_follows_the_median_and_admits_doubt() {
        let verdict = |[low, value, high]: [f64; 3]| {
            let [low, value, high, at_most] = [low, value, high, 1.0].map(Some);
            Outcome { low, value, high, at_most, ..Outcome::default() }.verdict()
        };
        assert_eq!(verdict([0.8, 0.9, 1.0]), "met");
        assert_eq!(verdict([0.8, 0.9, 1.1]), "met, within noise");
        assert_eq!(verdict([0.9, 1.1, 1.2]), "short, within noise");
        assert_eq!(verdict([1.1, 1.2, 1.3]), "short");
    }
}
