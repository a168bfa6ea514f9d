//! Both layouts against the peers: encoding, decoding and cells.

use anyhow::Result;

use super::{ratio, ratio_of};
use crate::{
    Run, Sizing,
    page::{Page, or_gap, time},
    plot,
};

/// Each work, with its goals on the walk, on the trees, and against XOR on the trees.
const WORKS: [(&str, [&str; 3]); 5] = [
    ("`ecmh sketch`, 2^22 items, 1350 cells", ["sketch-walk", "sketch-siphash", "price-sketch"]),
    ("The same, 135,000 cells", ["sketch-walk-many-cells", "sketch-many-cells", "price-many-cells"]),
    ("The library, 3500 items", ["encode-walk", "encode-siphash", "price-encode"]),
    ("Decoding 1000 differences", ["decode-walk-1000", "decode-1000", "price-decode"]),
    ("Decoding 100,000", ["decode-walk-100000", "decode-100000", "price-decode-100000"]),
];

pub fn write(page: &mut Page, run: &Run) -> Result<()> {
    page.section("Layouts");
    page.text(
        "The *walk* is the paper's way of spreading items over cells, and the yardstick's. The *trees* are the \
         command's default, and what the figures above use. A time is for one item or difference. A ratio is our \
         time over the other's, so below 1 we win.",
    );
    let rows = WORKS.map(|(work, goals)| {
        let mut row = vec![work.to_owned(), time(run.goal(goals[1]).and_then(|goal| goal.ours_ns))];
        row.extend(goals.map(|name| ratio_of(run.goal(name))));
        row.extend(goals[1..].iter().map(|name| ratio_of(run.forced(name))));
        row
    });
    let columns = [
        "Work",
        ">Trees",
        ">Walk / yardstick",
        ">Trees / yardstick",
        ">Trees / our XOR",
        ">Lesser CPU: / yardstick",
        ">/ our XOR",
    ];
    page.table(&columns, rows);
    page.paragraph([
        ("a lesser back end", lesser(run)),
        ("the study's baseline", study(run)),
        ("the crate `riblt`", riblt(run)),
    ]);

    let series = [
        ("trees", "trees/peel", &run.meta.default[..]),
        ("walk", "riblt/peel", &run.meta.default),
        ("yardstick (insecure)", "riblt/peel", "yardstick-siphash"),
    ];
    let series = series.map(|(name, operation, subject)| (name.to_owned(), run.sweep(operation, subject)));
    page.figure(
        "layouts",
        plot::lines(["Decoding a sketch from its bytes", "Differences", "Time for each difference"], &series)?,
        "A flat line means that decoding is linear in the difference.",
    );
    cells(page, run);
    Ok(())
}

fn lesser(run: &Run) -> Option<String> {
    let backend = run.goals.iter().find_map(|goal| goal.forced.as_ref())?;
    Some(format!(
        "The lesser CPU is the same one forced to `{backend}`, as with no AVX-512, VPCLMULQDQ or SHA \
         instructions. The command has no XOR checksum, so the ratios to ours are of the library."
    ))
}

fn study(run: &Run) -> Option<String> {
    Some(format!(
        "Over the SHA-256 XOR baseline of the study \"Ephemeral ECMH\", `binary127` on the walk takes {} times the \
         time; the study reports 1.90 on a Xeon.",
        ratio(run.value("encode-binary127")?)
    ))
}

fn riblt(run: &Run) -> Option<String> {
    let times = ratio(run.value("reconcile-riblt")?);
    Some(format!(
        "A whole exchange between sets of 10^6 IDs takes {times} times the time of the insecure crate `riblt`."
    ))
}

fn cells(page: &mut Page, run: &Run) {
    page.text(
        "These are cells for each of d differences. A stream stops when it has enough, so it pays the mean. A file \
         sized by `--diffs d` is meant to suffice 99 times in 100. The walk's counts are also the yardstick's.",
    );
    let counts: [fn(&Sizing) -> f64; 2] = [|sizing| sizing.mean, |sizing| sizing.provided as f64];
    let rows = [10, 100, 1000, 100_000].map(|d| {
        let cell = |layout, count: fn(&Sizing) -> f64| {
            or_gap(run.sizing(layout, d).map(|sizing| format!("{:.2}", count(sizing) / d as f64)))
        };
        [d.to_string()]
            .into_iter()
            .chain(counts.into_iter().flat_map(|count| [cell("walk", count), cell("trees", count)]))
            .collect()
    });
    page.table(&[">d", ">Stream, walk", ">Stream, trees", ">File, walk", ">File, trees"], rows);
}
