//! The command on files, tables and directories, and the generated arithmetic, against what else does those jobs.

use super::{ratio, ratio_of};
use crate::{
    Run,
    lookup::extent,
    page::{Page, or_gap, time},
};

const JOBS: [(&str, &str, &str); 6] = [
    ("`sketch` and `diff`, 10^6 IDs, one thread", "`sort` and `comm`", "files"),
    ("`diff --key`, 10^6 rows", "`sort` and `comm`", "table"),
    ("The same, shuffled", "`sort` and `comm`", "table-shuffled"),
    ("The same, in order", "DuckDB's `EXCEPT`", "table-duckdb"),
    ("`sync` of those tables", "`sort` and `comm`", "table-sync"),
    ("`sync` of 10^5 files", "`rsync -nc`", "tree"),
];

/// What is compared, with whom, and whether a goal's name is of that kind.
type Comparison = (&'static str, &'static str, fn(&str) -> bool);

const ARITHMETIC: [Comparison; 6] = [
    ("GF(2^127), one lane", "crrl", |name| name.starts_with("gf2_127-") && name.ends_with("one-lane")),
    ("GF(2^233), GF(2^571)", "OpenSSL", |name| matches!(name, "gf2_233-mul" | "gf2_571-mul")),
    ("Prime fields", "fiat-crypto, Plonky3, arkworks", |name| {
        matches!(name, "fp130-mul" | "goldilocks-mul" | "fp256-mul" | "bls12_381-mul")
    }),
    ("Constant-time products", "fiat-crypto, `ff_derive`", |name| {
        name.starts_with("secret-") && !name.ends_with("-invert")
    }),
    ("Constant-time inversion", "the same", |name| name.starts_with("secret-") && name.ends_with("-invert")),
    ("Pairings", "arkworks", |name| name.ends_with("-pairing")),
];

pub fn tables(page: &mut Page, run: &Run) {
    page.section("Tables and directories");
    let cores = run.meta.cores;
    page.text(&format!(
        "Each job finds 1000 changes, with its files in the page cache. All but the first may use {cores} cores."
    ));
    let rows = JOBS.map(|(job, against, name)| {
        let goal = run.goal(name);
        vec![job.into(), against.into(), time(goal.and_then(|goal| goal.ours_ns)), ratio_of(goal)]
    });
    page.table(&["Job", "Against", ">Our time", ">Over theirs"], rows);
    let bytes =
        run.value("tree-bytes").map(|times| format!("The last job sends {} times the bytes of `rsync`.", ratio(times)));
    page.paragraph([("the bytes of `rsync`", bytes)]);
}

pub fn fields(page: &mut Page, run: &Run) {
    page.section("Field arithmetic");
    page.text("All of ours is generated from spec files. A range covers several fields or operations.");
    let rows = ARITHMETIC.map(|(what, against, is_one)| {
        let ratios = extent(run.goals.iter().filter(|goal| is_one(&goal.name)).filter_map(|goal| goal.value));
        let range = ratios
            .map(|ends| ends.map(ratio))
            .map(|[least, most]| if least == most { least } else { format!("{least}–{most}") });
        vec![what.into(), against.into(), or_gap(range)]
    });
    page.table(&["Arithmetic", "Against", ">Our time over theirs"], rows);
}
