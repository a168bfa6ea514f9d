//! A recorded run of the benchmarks, and the pages that are written from it.
//!
//! This crate measures nothing and does not depend on `ecmh`, so the pages can come from nowhere but the run. Every
//! figure of ours is looked up there, and so is every word that compares two. What is not found is said to be missing.

mod details;
mod figures;
mod lookup;
mod model;
mod outcome;
mod page;
mod plot;
mod rows;
mod run;
mod summary;
#[cfg(test)]
mod tests;

use std::{fs, path::Path};

use anyhow::{Context, Result};
pub use figures::{Estimate, digits, duration};
pub use model::plan;
pub use outcome::Outcome;
pub use page::File;
pub use rows::{BATCH, Benchmark, CELLS, Facts, Kind, Load, Profile, Scope, Shaping, Sizing, XOR};
pub use run::{Meta, Run, write_csv};

/// Where the repository keeps its one run.
pub const RUNS: &str = "benches/results";
/// Where it keeps that run's pages.
pub const PAGES: &str = "docs/results";

/// The pages of the first run with their plots, `README.md` first. Any other runs are set beside it on one more page.
pub fn files(runs: &[Run]) -> Result<Vec<File>> {
    let summary = summary::page(runs.first().context("there is no run to report on")?)?;
    Ok([summary].into_iter().chain(details::pages(runs)?).flat_map(page::Page::into_files).collect())
}

/// Writes files into a folder, which is made if need be.
pub fn write(files: &[File], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    files.iter().try_for_each(|File { name, text }| {
        fs::write(folder.join(name), text).with_context(|| format!("cannot write {name} in {}", folder.display()))
    })
}

/// Makes a run the one that a checkout keeps, in place of the others and of their pages.
pub fn publish(run: &Run, root: &Path) -> Result<()> {
    let kept = run.export(&root.join(RUNS))?;
    // The pages come from the stored copy, as they will when they are written again.
    let files = files(&[Run::load(&kept)?])?;
    for entry in fs::read_dir(root.join(RUNS))? {
        let folder = entry?.path();
        if folder != kept && folder.join("meta.json").exists() {
            fs::remove_dir_all(&folder).with_context(|| format!("cannot remove {}", folder.display()))?;
        }
    }
    // Other pages share the folder. Ours are all written again, but a plot may be gone.
    let pages = root.join(PAGES);
    write(&files, &pages)?;
    for entry in fs::read_dir(pages)? {
        let path = entry?.path();
        if path.extension().is_some_and(|end| end == "svg") && !files.iter().any(|file| path.ends_with(&file.name)) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    Ok(())
}
