//! A table for each operation, with a row for each subject and a column for each parameter.

use crate::{
    Run,
    lookup::unique,
    page::{Page, code, measured},
};

/// What a time is for, and what the columns are, by the start of an ID. A suite that is not here still has its tables.
const SUITES: [(&str, &str); 9] = [
    (
        "field",
        "For each operation. The library works inside kernels, on `one-lane` or on the `widest` vectors; a public \
         `operator` also pays for choosing the back end. `crrl` is that crate's GF(2^127) as Cargo builds it, \
         `crrl-carry-less` has just the instructions that its carry-less code needs, and `crrl-native` all the CPU's.",
    ),
    ("group", "For each point, by the size of a batch. `add-chain` is latency, and `map` takes a hash to an addend."),
    ("map", "For each hash that is taken to an addend, by the size of a batch."),
    (
        "riblt",
        "`encode` is for each of 3500 items, by cells, and includes making the sketch. The others are for each \
         difference, by their number: `peel` starts from a sketch's bytes, and `stream` is both sides of an exchange.",
    ),
    ("trees", "As for `riblt`, in the other layout."),
    ("backend", "For each of 3500 items, into 1350 cells."),
    ("schedule", "For each item, by cells, with each generator of the walk."),
    ("hashing", "For each item, by cells. With XOR and one cell, it is little more than the hash."),
    ("selection", "For each beacon value, by seed. Certifying includes the search, whose length is luck."),
];

pub fn write(page: &mut Page, run: &Run) {
    let mut suites = run.names("");
    suites.sort_by_key(|suite| SUITES.iter().position(|(name, _)| name == suite).unwrap_or(usize::MAX));
    for suite in suites {
        page.section(&format!("The suite `{suite}`"));
        SUITES.iter().filter(|(name, _)| *name == suite).for_each(|(_, about)| page.text(about));
        for operation in run.names(&format!("{suite}/")) {
            table(page, run, &format!("{suite}/{operation}"));
        }
    }
}

fn table(page: &mut Page, run: &Run, operation: &str) {
    let mut subjects = run.names(&format!("{operation}/"));
    subjects.sort_unstable();
    let mut parameters = unique(subjects.iter().flat_map(|subject| run.names(&format!("{operation}/{subject}/"))));
    parameters.sort_by_key(|parameter| parameter.parse::<u64>().ok());
    let columns = [code(operation)].into_iter().chain(parameters.iter().map(|parameter| format!(">{parameter}")));
    let rows = subjects.iter().map(|subject| {
        let cells = parameters.iter().map(|parameter| measured(run.get(operation, subject, parameter)));
        [code(subject)].into_iter().chain(cells).collect()
    });
    page.table(&Vec::from_iter(columns), rows);
}
