//! The pages beside the summary, which have every figure of a run.

mod benchmarks;
mod cells;
mod choice;
mod costs;
mod findings;
mod goals;
mod runs;
mod sweeps;

use anyhow::Result;

use crate::{
    Run,
    page::{LEGEND, Page},
};

/// The first run's pages. If there are other runs, one more sets them all side by side.
pub fn pages(runs: &[Run]) -> Result<Vec<Page>> {
    let run = &runs[0];
    let mut timings = Page::new("benchmarks.md", "Every benchmark");
    timings.text(LEGEND);
    timings.text(
        "A subject is a family's representation, or a reference. `xor-sha256` and `xor-siphash` are insecure checksums \
         in our engine, and the yardsticks are the same in a plain scalar encoder. Only `trees/` is not on the walk.",
    );
    sweeps::write(&mut timings, run)?;
    benchmarks::write(&mut timings, run);

    let mut model = Page::new("model.md", "The cost model");
    model.text("This page follows the study, \"Ephemeral ECMH\", so its sketches are on the walk.");
    model.text(LEGEND);
    choice::write(&mut model, run);
    costs::write(&mut model, run)?;
    findings::write(&mut model, run);

    let mut pages = vec![goals::page(run), cells::page(run), timings, model];
    if runs.len() > 1 {
        pages.push(runs::page(runs)?);
    }
    Ok(pages)
}
