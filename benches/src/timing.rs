//! Timing work.
//!
//! A machine's speed drifts over seconds. So things that will be compared take their samples in turn, and a ratio is
//! formed within each round before any average is taken.

use std::{
    hint::black_box,
    panic::{self, AssertUnwindSafe},
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use ecmh_report::Estimate;
pub use ecmh_report::Profile;

/// A routine whose inputs are ready.
pub struct Work {
    /// How many items, cells or operations one repeat stands for. Times are given for each.
    pub elements: usize,
    routine: Box<dyn FnMut(u64) -> Result<Duration>>,
}

impl Work {
    /// Work that is timed whole.
    pub fn new<T>(elements: usize, mut once: impl FnMut() -> Result<T> + 'static) -> Self {
        Self::self_timed(elements, move |repeats| {
            let start = Instant::now();
            for _ in 0..repeats {
                black_box(once()?);
            }
            Ok(start.elapsed())
        })
    }

    /// Work that is told how often to repeat, and says how long the part that counts took.
    pub fn self_timed(elements: usize, routine: impl FnMut(u64) -> Result<Duration> + 'static) -> Self {
        Self { elements, routine: Box::new(routine) }
    }

    /// The time of so many repeats.
    pub fn run(&mut self, repeats: u64) -> Result<Duration> {
        (self.routine)(repeats)
    }
}

/// Refuses to measure a build without optimisation.
pub fn require_optimised(profile: Profile) -> Result<()> {
    ensure!(profile == Profile::Smoke || !cfg!(debug_assertions), "this is a debug build; give Cargo --release");
    Ok(())
}

/// Makes a panic an error, so that one measurement cannot end a run.
pub fn catch<T>(measure: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(measure)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        bail!("it panicked: {}", message.unwrap_or("no message"))
    })
}

/// The least time of one sample.
fn slice(profile: Profile) -> Duration {
    Duration::from_millis(profile.pick([0, 4, 100]))
}

/// How many rounds of this length to take: fewer if they would use more than so many slices.
fn rounds(profile: Profile, round: Duration, slices: u32, [least, most]: [usize; 2]) -> usize {
    ((slice(profile) * slices).div_duration_f64(round) as usize).clamp(least, most)
}

/// Warm work, with the number of repeats that fills a sample.
pub struct Sampler {
    work: Work,
    repeats: u64,
    /// The length of the last sample.
    length: Duration,
    profile: Profile,
    /// Nanoseconds for each element.
    pub samples: Vec<f64>,
}

impl Sampler {
    /// Doubles the repeats until they fill a sample.
    pub fn new(mut work: Work, profile: Profile) -> Result<Self> {
        let (mut repeats, mut length) = (1, work.run(1)?);
        while length < slice(profile) {
            repeats *= 2;
            length = work.run(repeats)?;
        }
        let mut sampler = Self { work, repeats, length, profile, samples: Vec::new() };
        // Work this long has no use for a warm-up, and is too dear to throw away.
        if length >= slice(profile) * 25 {
            sampler.keep();
        }
        Ok(sampler)
    }

    fn keep(&mut self) {
        self.samples.push(self.length.as_nanos() as f64 / self.repeats as f64 / self.work.elements as f64);
    }

    /// Takes one more sample.
    pub fn sample(&mut self) -> Result<()> {
        self.length = self.work.run(self.repeats)?;
        self.keep();
        Ok(())
    }

    /// Whether a benchmark of a suite has all its samples.
    pub fn is_done(&self) -> bool {
        self.samples.len() >= rounds(self.profile, self.length, 150, self.profile.pick([[1, 1], [1, 9], [6, 31]]))
    }
}

/// Two works, timed in alternation.
pub struct Pairing {
    /// The first's time over the second's.
    pub ratio: Estimate,
    /// The median nanoseconds for each element, of either.
    pub times: [f64; 2],
}

/// Times two works in the order AB BA AB, so that neither always inherits the other's caches.
pub fn pair([first, second]: [Work; 2], profile: Profile) -> Result<Pairing> {
    let mut both = [Sampler::new(first, profile)?, Sampler::new(second, profile)?];
    if both.iter().any(|sampler| sampler.samples.is_empty()) {
        both.iter_mut().for_each(|sampler| sampler.samples.clear());
    }
    let length = both[0].length + both[1].length;
    // An interval needs six rounds. A quick run does without one where that would take most of a minute.
    let quick = if length > Duration::from_secs(6) { [3, 3] } else { [6, 31] };
    for round in both[0].samples.len()..rounds(profile, length, 500, profile.pick([[1, 1], quick, [15, 61]])) {
        both[round % 2].sample()?;
        both[1 - round % 2].sample()?;
    }
    let ratios = Vec::from_iter(both[0].samples.iter().zip(&both[1].samples).map(|(first, second)| first / second));
    Ok(Pairing { ratio: Estimate::of(&ratios), times: both.map(|sampler| Estimate::of(&sampler.samples).value) })
}

#[cfg(test)]
mod tests {
    use std::{cell::RefCell, rc::Rc};

    use super::*;

    #[test]
    fn a_pairing_alternates_and_cancels_drift() {
        let order = Rc::new(RefCell::new(String::new()));
        let work = |name, elements, seconds: u64| {
            let order = Rc::clone(&order);
            Work::self_timed(elements, move |repeats| {
                order.borrow_mut().push(name);
                let slowdown = order.borrow().len().div_ceil(2) as u64;
                Ok(Duration::from_secs(repeats * seconds * slowdown))
            })
        };
        let pairing = pair([work('a', 2, 3), work('b', 1, 2)], Profile::Quick).unwrap();
        assert_eq!(pairing.ratio, Estimate { value: 0.75, interval: Some([0.75; 2]) });
        assert_eq!(*order.borrow(), "abbaabbaabba");
    }
}
