//! How many cells a difference takes: a count, the same on every machine.

use std::thread;

use anyhow::Result;
use ecmh::{Decoder, Encoder, Layout, Limits, Settings};
use ecmh_report::Sizing;

use crate::{
    inputs,
    subjects::Subject,
    timing::{Profile, catch},
};

/// Trials at each size, the more the smaller it is. Nothing is timed, so each layout has a thread.
pub fn sweep(profile: Profile) -> Result<Vec<Sizing>> {
    let small = [1, 2, 4, 10, 30, 100, 300, 1000].map(|differences| (differences, 4000));
    let sizes = [&small[..], &[(3000, 1000), (10_000, 300), (100_000, 100)]].concat();
    let sweep = |layout| -> Result<Vec<_>> {
        let trials = |quick| profile.scale(quick) * profile.pick([1, 1, 20]);
        catch(|| sizes.iter().map(|&(differences, quick)| measure(layout, differences, trials(quick))).collect())
    };
    thread::scope(|scope| {
        let walk = scope.spawn(|| sweep(Layout::Walk));
        Ok([sweep(Layout::Trees)?, walk.join().expect("a panic is caught")?].concat())
    })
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
    let ((mean, p99), provided) = (mean_and_p99(&cells), layout.cells_for(differences));
    let enough = cells.partition_point(|&cells| cells <= provided);
    Ok(Sizing { layout: layout.to_string(), differences, trials, mean, p99, provided, enough })
}

pub(crate) fn mean_and_p99(sorted: &[usize]) -> (f64, usize) {
    (sorted.iter().sum::<usize>() as f64 / sorted.len() as f64, sorted[(99 * sorted.len()).div_ceil(100) - 1])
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
