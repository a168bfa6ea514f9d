//! Cost against work factor.

use anyhow::Result;

use super::ratio;
use crate::{
    CELLS, Facts, Kind, Run, duration,
    page::{Page, code, or_gap, time},
    plot::{self, Spot},
};

/// Families whose times differ by less than this share count as equally fast.
const MARGIN: f64 = 0.15;

/// A secure family with its work factor and its time to encode an item.
struct Timed<'a> {
    facts: &'a Facts,
    bits: f64,
    ns: f64,
}

/// The fastest comes first.
fn timed<'a>(run: &'a Run, operation: &str, parameter: &str) -> Vec<Timed<'a>> {
    let timed = |facts: &'a Facts| {
        Some(Timed { facts, bits: facts.work_bits?, ns: run.ns(operation, &facts.name, parameter)? })
    };
    let mut all = Vec::from_iter(run.secure().into_iter().filter_map(timed));
    all.sort_by(|a, b| a.ns.total_cmp(&b.ns));
    all
}

fn on_trees(run: &Run) -> Vec<Timed<'_>> {
    timed(run, "trees/encode", &CELLS.to_string())
}

/// The strongest of the fastest. Of two that are as strong, the faster.
fn best<'a>(all: &'a [Timed]) -> Option<&'a Timed<'a>> {
    let least = all.first()?.ns;
    all.iter().filter(|family| family.ns <= least * (1.0 + MARGIN)).min_by(|a, b| b.bits.total_cmp(&a.bits))
}

pub fn pick(run: &Run) -> Option<String> {
    let all = on_trees(run);
    let best = best(&all)?;
    let default = if best.facts.name == run.meta.default { "the default" } else { "which is not the default" };
    let reason = match &all[0] {
        fastest if fastest.facts.name == best.facts.name => "No family encodes faster".into(),
        _ => format!("It is the strongest family within {:.0}% of the least time to encode", 100.0 * MARGIN),
    };
    let stronger = all.iter().find(|family| family.bits > best.bits && family.facts.kind != Kind::Fixed);
    let stronger = stronger.map_or(String::new(), |family| {
        let (name, gain, times) = (&family.facts.family, family.bits - best.bits, ratio(family.ns / best.ns));
        format!(" The cheapest stronger one, `{name}`, adds {gain:.1} bits for {times} times the time.")
    });
    Some(format!(
        "**Pick `{}`, {default}.** {reason}, and a forgery takes a nominal 2^{:.1} operations in each epoch.{stronger}",
        best.facts.family, best.bits
    ))
}

pub fn fixed(run: &Run) -> Option<String> {
    let all = on_trees(run);
    let (best, fixed) = (best(&all)?, all.iter().find(|family| family.facts.kind == Kind::Fixed)?);
    let (name, bits, times) = (&fixed.facts.family, fixed.bits, ratio(fixed.ns / best.ns));
    Some(format!("For a digest that must outlast every epoch, `{name}` gives 2^{bits:.1} for {times} times the time."))
}

fn portable(run: &Run) -> Option<String> {
    let fastest = timed(run, "backend/encode", "portable").into_iter().next()?;
    let default = run.ns("backend/encode", &run.meta.default, "portable")?;
    Some(format!(
        "Binary curves rely on carry-less multiplication. With that turned off, the fastest family is `{}`, at {} an \
         item on the walk, where the default takes {}.",
        fastest.facts.family,
        duration(fastest.ns),
        duration(default)
    ))
}

pub fn write(page: &mut Page, run: &Run) -> Result<()> {
    page.section("Families");
    let all = on_trees(run);
    let kinds = [(Kind::Binary, "binary curve"), (Kind::Odd, "odd characteristic"), (Kind::Fixed, "fixed group")];
    let series = kinds.map(|(kind, name)| {
        let spot = |family: &Timed| Spot { name: family.facts.family.clone(), bits: family.bits, ns: family.ns };
        (name.to_owned(), all.iter().filter(|family| family.facts.kind == kind).map(spot).collect())
    });
    let marks = [
        ("insecure: the yardstick", run.ns("riblt/encode", "yardstick-siphash", CELLS)),
        ("insecure: XOR in our engine", run.ns("trees/encode", "xor-siphash", CELLS)),
    ];
    let marks = Vec::from_iter(marks.into_iter().filter_map(|(name, ns)| Some((name, ns?))));
    let labels =
        ["Encoding 3500 items into 1350 cells, by family", "Work factor of a forgery, in bits", "Time for each item"];
    page.figure(
        "work-factor",
        plot::scatter(labels, &series, &marks)?,
        "Lower is cheaper, and further right is harder to forge. The work factor is the cost of the cheapest known \
         attack, and [no proof](../security.md).",
    );

    // The pick, and the fastest other of each kind.
    let pick = best(&all);
    let is_other = |family: &&Timed| pick.is_none_or(|pick| pick.facts.name != family.facts.name);
    let others = kinds.map(|(kind, _)| all.iter().filter(is_other).find(|family| family.facts.kind == kind));
    let rows = [pick].into_iter().chain(others).flatten().map(|Timed { facts, bits, ns }| {
        let selection = if facts.kind == Kind::Fixed {
            Some("none".into())
        } else {
            run.selection("find", &facts.family).map(duration)
        };
        let (name, bytes) = (code(&facts.family), facts.bytes.to_string());
        vec![
            name,
            format!("2^{bits:.1}"),
            bytes,
            duration(*ns),
            time(run.ns("trees/peel", &facts.name, 1000)),
            or_gap(selection),
        ]
    });
    page.text("These are the pick and the fastest other family of each kind. A curve is found once an epoch.");
    page.table(
        &["Family", ">Work factor", ">Checksum bytes", ">Encode an item", ">Decode a difference", ">Find a curve"],
        rows,
    );
    page.paragraph([("the portable back end", portable(run))]);
    Ok(())
}
