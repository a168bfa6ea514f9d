//! `README.md`: the answer, in under [`WORDS`] words.

mod answer;
mod families;
mod layouts;
mod losses;
mod sessions;
mod uses;

use anyhow::Result;

use crate::{
    Outcome, Profile, Run,
    page::{Page, code, or_gap},
};

pub const WORDS: usize = 2000;

pub fn page(run: &Run) -> Result<Page> {
    let mut page = Page::new("README.md", "Measured results");
    warnings(&mut page, run);
    answer::write(&mut page, run);
    provenance(&mut page, run);
    families::write(&mut page, run)?;
    layouts::write(&mut page, run)?;
    sessions::write(&mut page, run);
    uses::tables(&mut page, run);
    uses::fields(&mut page, run);
    losses::write(&mut page, run);
    Ok(page)
}

fn warnings(page: &mut Page, Run { meta, .. }: &Run) {
    let warnings = [
        (meta.profile == Profile::Smoke).then(|| "A smoke run tests the benchmarks. Its figures mean nothing.".into()),
        (!meta.is_committed).then(|| "The source had changes that were not committed.".into()),
        meta.seconds.is_none().then(|| "The run was cut short.".into()),
        meta.only.as_ref().map(|only| format!("The run took only what matches `{only}`.")),
    ];
    for warning in warnings.into_iter().flatten() {
        page.text(&format!("**{warning}**"));
    }
}

fn provenance(page: &mut Page, Run { meta, .. }: &Run) {
    let flags = if meta.rustflags.is_empty() { "no compiler flags".into() } else { code(&meta.rustflags) };
    let commit = meta.commit.as_ref().map_or("an unknown commit".into(), |commit| format!("commit `{commit:.12}`"));
    page.text(&format!(
        "Every figure is from one run of {commit}, on {} with the back end `{}` and {flags}. Work takes one core \
         unless it says otherwise. This command repeats the run and writes these pages:",
        meta.cpu, meta.backend
    ));
    let features = (!meta.features.is_empty()).then(|| format!(" --features {}", meta.features.join(",")));
    let profile = if meta.profile == Profile::Full { " --profile full" } else { "" };
    page.text(&format!(
        "```sh\ncargo run --release -p ecmh-bench{} -- publish{profile}\n```",
        features.unwrap_or_default()
    ));
    page.text(
        "[Benchmarks](../benchmarks.md) has the method. The full tables are of the [goals](goals.md), the \
         [cells](cells.md), the [benchmarks](benchmarks.md) and the [cost model](model.md). A dash marks what the run \
         did not measure.",
    );
}

/// A ratio, with as many digits as a run can support.
fn ratio(value: f64) -> String {
    let decimals = [9.95, 1.995, 0.095].into_iter().take_while(|&least| value < least).count();
    format!("{value:.decimals$}")
}

/// A goal's ratio, for a table.
fn ratio_of(goal: Option<&Outcome>) -> String {
    or_gap(goal.and_then(|goal| goal.value).map(ratio))
}

/// Whether our work is the faster. A ratio whose interval holds 1 shows neither.
fn is_faster(goal: &Outcome) -> Option<bool> {
    let value = goal.value?;
    (goal.high.unwrap_or(value) < 1.0 || goal.low.unwrap_or(value) > 1.0).then_some(value < 1.0)
}
