//! `runs.md`: several runs, set side by side and never pooled.

use anyhow::Result;

use crate::{
    CELLS, Outcome, Run,
    lookup::unique,
    page::{Page, code, measured, or_gap},
    plot,
};

pub fn page(runs: &[Run]) -> Result<Page> {
    let mut page = Page::new("runs.md", "Across runs");
    page.text("The other pages are of the first run.");
    let labels = Vec::from_iter((1..=runs.len()).map(|number| format!("Run {number}")));
    let rows = labels.iter().zip(runs).map(|(label, Run { meta, .. })| {
        let commit = or_gap(meta.commit.as_ref().map(|commit| format!("`{commit:.12}`")));
        vec![label.clone(), meta.cpu.clone(), code(&meta.backend), commit, meta.profile.to_string()]
    });
    page.table(&["", "CPU", "Back end", "Commit", "Profile"], rows);

    let families = unique(runs.iter().flat_map(Run::ranked).map(|facts| facts.family.as_str()));
    let encode = |run: &Run, family: &str| {
        run.get("riblt/encode", &run.ranked().into_iter().find(|facts| facts.family == family)?.name, CELLS)
    };
    let series =
        labels.iter().zip(runs).map(|(label, run)| (label.clone(), families.iter().map(|f| encode(run, f)).collect()));
    page.figure(
        "across-runs",
        plot::dots("Inserting 3500 items into 1350 cells, on the walk", &families, &Vec::from_iter(series))?,
        "Where every run orders two families alike, that order is likely to hold on your machine. Where they disagree, \
         it depends on the CPU or the commit: record a run of your own.",
    );
    let columns = Vec::from_iter([String::new()].into_iter().chain(labels.iter().map(|label| format!(">{label}"))));
    let row =
        |name: &str, cell: &dyn Fn(&Run) -> String| [code(name)].into_iter().chain(runs.iter().map(cell)).collect();
    page.table(&columns, families.iter().map(|family| row(family, &|run| measured(encode(run, family)))));
    page.section("Goals");
    let goals = unique(runs.iter().flat_map(|run| &run.goals).map(|goal| &goal.name));
    page.table(&columns, goals.iter().map(|name| row(name, &|run| or_gap(run.goal(name).and_then(Outcome::measured)))));
    Ok(page)
}
