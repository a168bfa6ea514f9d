//! How many cells a difference takes: a count, the same on every machine.

use anyhow::Result;
use ecmh::{Decoder, Encoder, Layout, Limits, Settings};
use serde::{Deserialize, Serialize};

use crate::{inputs, subjects::Subject, timing::Profile};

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

/// Trials at each size, the more the smaller it is.
pub fn sweep(profile: Profile) -> Result<Vec<Sizing>> {
    let (small, large) =
        ([1, 2, 4, 10, 30, 100, 300, 1000].map(|d| (d, 4000)), [(3000, 1000), (10_000, 300), (100_000, 100)]);
    let mut sizings = Vec::new();
    for layout in [Layout::Trees, Layout::Walk] {
        for (differences, quick) in small.into_iter().chain(large) {
            sizings.push(measure(layout, differences, profile.scale(quick) * profile.pick([1, 1, 20]))?);
        }
    }
    Ok(sizings)
}

/// A layout does not depend on the group, so the cheapest serves.
pub(crate) fn measure(layout: Layout, differences: usize, trials: usize) -> Result<Sizing> {
    let (namespace, settings) = (Subject::xor().namespace()?, Settings::new(layout));
    let trial = |seed| -> Result<usize> {
        let sets = inputs::sets(0, differences, (differences as u64) << 32 | seed);
        let [local, remote] = sets.map(|set| Encoder::new(&namespace, &settings, set));
        let (mut decoder, mut remote) = (Decoder::new(local?, &Limits::default()), remote?);
        // A cell yields one item at most, so the first d can go together.
        decoder.push(&remote.next_block(differences)?)?;
        while !decoder.is_done() {
            decoder.push(&remote.next_block(1)?)?;
        }
        Ok(decoder.cells())
    };
    let mut cells = (0..trials as u64).map(trial).collect::<Result<Vec<_>>>()?;
    cells.sort_unstable();
    let (mean, provided) = (cells.iter().sum::<usize>() as f64 / trials as f64, layout.cells_for(differences));
    let (p99, enough) = (cells[(99 * trials).div_ceil(100) - 1], cells.partition_point(|&cells| cells <= provided));
    Ok(Sizing { layout: layout.to_string(), differences, trials, mean, p99, provided, enough })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hundred_differences_take_the_papers_cells() {
        let sizing = super::measure(ecmh::Layout::Walk, 100, 300).unwrap();
        assert!((141.0..150.0).contains(&sizing.mean), "{sizing:?}");
        assert!(sizing.mean < sizing.p99 as f64 && sizing.enough >= 294, "{sizing:?}");
    }
}
