//! What the files of a run hold, but for the goals.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Estimate;

/// The study's sketch size: enough for about a thousand differences.
pub const CELLS: usize = 1350;
/// The batch that tables quote.
pub const BATCH: usize = 1024;
/// Our engine with the study's insecure checksum: all of an insertion but the group.
pub const XOR: &str = "xor-sha256";

/// How much time a run may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Each headline benchmark once, and the goals on small inputs: a test, not a measurement
    Smoke,
    /// Minutes: short samples, and sweeps for the leading families only
    Quick,
    /// Hours: long samples of the whole matrix
    Full,
}

impl Profile {
    /// One of three values, for `smoke`, `quick` and `full`.
    pub fn pick<T: Copy>(self, values: [T; 3]) -> T {
        values[self as usize]
    }

    /// A size of input, which a smoke test cuts down.
    pub fn scale(self, size: usize) -> usize {
        size.div_ceil(self.pick([256, 1, 1]))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick(["smoke", "quick", "full"]))
    }
}

/// How far into the sweeps a benchmark lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// One point of each sweep: what a plain `cargo bench` runs.
    Headline,
    /// The ends of each sweep as well.
    Reduced,
    /// Every point.
    Full,
    /// Work too slow for a `quick` run, whatever its plan.
    Exhaustive,
}

/// What kind of group a checksum is summed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A curve over a binary field.
    Binary,
    /// A curve over a field of odd characteristic.
    Odd,
    /// One group of full size.
    Fixed,
    /// Insecure.
    Xor,
}

/// What a report says of a subject beside its timings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facts {
    /// `FAMILY.REPRESENTATION`, or a reference's one name.
    pub name: String,
    /// The family.
    pub family: String,
    /// The kind of group.
    pub kind: Kind,
    /// Whether this is the representation that the family's namespaces use.
    pub is_shipped: bool,
    /// The base-2 logarithm of the nominal cost of rho. XOR has none.
    pub rho_bits: Option<f64>,
    /// The same of the cheapest known collision: the work factor.
    pub work_bits: Option<f64>,
    /// The length of an encoded point.
    pub bytes: usize,
    /// The operations of one addition, if the generator counted them.
    pub formula: Option<String>,
}

/// A row of `benchmarks.csv`.
#[derive(Serialize, Deserialize)]
pub struct Benchmark {
    /// `SUITE/OPERATION/SUBJECT/PARAMETER`.
    pub id: String,
    /// The median nanoseconds for each element.
    pub ns: f32,
    /// The start of its 95% interval.
    pub low: Option<f32>,
    /// Its end.
    pub high: Option<f32>,
    /// The number of samples.
    pub samples: usize,
}

impl Benchmark {
    /// The row of one sample or more.
    pub fn new(id: String, samples: &[f64]) -> Self {
        let Estimate { value, interval } = Estimate::of(samples);
        let [low, high] = [0, 1].map(|end| interval.map(|interval| interval[end] as f32));
        Self { id, ns: value as f32, low, high, samples: samples.len() }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let interval = self.low.zip(self.high).map(|(low, high)| [low.into(), high.into()]);
        Estimate { value: self.ns.into(), interval }
    }
}

/// The cells after which the rateless decoder was done, over trials with one size of difference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sizing {
    /// The name of the layout.
    pub layout: String,
    /// The size of the difference.
    pub differences: usize,
    /// The number of trials.
    pub trials: usize,
    /// The mean of the cells.
    pub mean: f64,
    /// Their 99th percentile.
    pub p99: usize,
    /// What `sketch --diffs` takes.
    pub provided: usize,
    /// The trials for which that was enough.
    pub enough: usize,
}

/// The same for a shape of the trees, by simulation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shaping {
    /// The shape, in words.
    pub shape: String,
    /// The additions that an item takes, on average.
    pub additions: f64,
    /// The size of the difference.
    pub differences: usize,
    /// The mean of the cells.
    pub mean: f64,
    /// Their 99th percentile.
    pub p99: usize,
}

/// How busy the machine was at one moment.
#[derive(Serialize, Deserialize)]
pub struct Load {
    /// The time since the start.
    pub second: u64,
    /// What the recorder was doing.
    pub phase: String,
    /// The kernel's load average over a minute, if it keeps one.
    pub average: Option<f64>,
    /// The cores that were busy since the last sample, the benchmark's own among them.
    pub busy_cores: f32,
}
