//! What a handful of timings can be said to show, and how a figure is written.
//!
//! An estimate is a median, and its interval a pair of order statistics: neither assumes a distribution, or minds a
//! sample that was interrupted. The interval covers the noise within a run, not what changes between builds or days.

/// A median, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The median.
    pub value: f64,
    /// Holds the true median at least 95 times in 100. Fewer than six samples give none.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// The estimate from one sample or more.
    pub fn of(samples: &[f64]) -> Self {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let n = sorted.len();
        // The median lies below sample k when at most k samples fall below it, each with probability 1/2.
        let (mut term, mut tail) = (0.5f64.powi(n as i32), 0.0);
        let outer = (0..n).take_while(|&k| {
            tail += term;
            term *= (n - k) as f64 / (k + 1) as f64;
            tail <= 0.025
        });
        let interval = outer.last().map(|k| [sorted[k], sorted[n - 1 - k]]);
        Self { value: sorted[(n - 1) / 2].midpoint(sorted[n / 2]), interval }
    }

    /// Whether it is less than the other, beyond both intervals.
    pub fn is_clearly_below(self, other: Self) -> bool {
        self.interval.zip(other.interval).is_some_and(|([_, high], [low, _])| high < low)
    }
}

/// Three significant digits, or all those before the point.
pub fn digits(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - (value.abs() * 1.0005).log10().floor() };
    format!("{value:.*}", decimals.max(0.0) as usize)
}

/// Nanoseconds, in the unit that suits them.
pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| nanoseconds >= 0.9995 * size).unwrap_or((1.0, "ns"));
    format!("{}\u{a0}{unit}", digits(nanoseconds / size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_those_of_the_sign_tests_table() {
        let ranks = |n: u32| Estimate::of(&Vec::from_iter((1..=n).rev().map(f64::from)));
        assert_eq!(ranks(5), Estimate { value: 3.0, interval: None });
        assert_eq!(ranks(6), Estimate { value: 3.5, interval: Some([1.0, 6.0]) });
        assert_eq!(ranks(9).interval, Some([2.0, 8.0]));
        assert_eq!(ranks(20).interval, Some([6.0, 15.0]));
        assert_eq!(ranks(100).interval, Some([40.0, 61.0]));
    }

    #[test]
    fn numbers_keep_three_digits() {
        assert_eq!([0.04567, 9.996, 1234.5].map(digits), ["0.0457", "10.0", "1234"]);
        assert_eq!([3.217, 999.7, 2.5e9].map(duration), ["3.22\u{a0}ns", "1.00\u{a0}µs", "2.50\u{a0}s"]);
    }
}
