//! Every goal that was missed, and every peer that wins.

use super::{WORDS, ratio};
use crate::{
    Outcome, Run, digits,
    lookup::{extent, unique},
    page::{Page, code, words},
};

pub fn write(page: &mut Page, run: &Run) {
    page.section("Where we lose");
    // No loss is left out. If there are too many to describe, they are named.
    let described = text(run, true);
    page.text(&if page.words() + words(&described) < WORDS { described } else { text(run, false) });
}

fn text(run: &Run, describes: bool) -> String {
    let list = |lead: &str, none: &str, items: Vec<String>| {
        if items.is_empty() { none.into() } else { format!("{lead}\n\n- {}", items.join("\n- ")) }
    };
    let missed = Vec::from_iter(run.goals.iter().filter(|goal| goal.is_met() == Some(false)));
    let count = run.goals.iter().filter(|goal| goal.is_met().is_some()).count();
    let lead = format!("We miss {} of the {count} goals that this run could judge.", missed.len());
    let missed = if describes || missed.is_empty() {
        missed.into_iter().map(miss).collect()
    } else {
        vec![Vec::from_iter(missed.into_iter().map(name)).join(", ")]
    };
    let has_peers = run.goals.iter().any(|goal| has_peer(goal) && goal.value.is_some());
    let none = if has_peers { "No peer beat us at anything measured." } else { "No peer was measured." };
    let parts = [
        list("These peers beat us. A figure in brackets is our time over theirs.", none, peers(run, describes)),
        list(&lead, &lead, missed),
        unmeasured(run),
    ];
    parts.join("\n\n")
}

fn has_peer(goal: &Outcome) -> bool {
    !goal.has_no_peer && !goal.against.is_empty()
}

fn is_lost(goal: &Outcome) -> bool {
    has_peer(goal) && goal.value > Some(1.0)
}

fn name(goal: &Outcome) -> String {
    code(&goal.name) + if goal.forced.is_some() { "†" } else { "" }
}

fn miss(goal: &Outcome) -> String {
    let [value, bound] = [goal.value, goal.at_most].map(Option::unwrap_or_default);
    let amount = format!("{}{}{}", digits(value), if goal.unit == "×" { "" } else { " " }, goal.unit);
    // A peer that wins has been named already.
    let against = if goal.against.is_empty() || is_lost(goal) { String::new() } else { format!(" {}", goal.against) };
    let doubt = if goal.is_close() { ", within noise" } else { "" };
    let cpu = if goal.forced.is_some() { ", lesser CPU" } else { "" };
    format!("{}{cpu}: {amount}{against}, for a goal of {bound}{doubt}.", goal.what)
}

fn peers(run: &Run, describes: bool) -> Vec<String> {
    let lost = Vec::from_iter(run.goals.iter().filter(|goal| is_lost(goal)));
    let is_family = |goal: &&Outcome| {
        run.meta.subjects.iter().any(|facts| goal.name.strip_prefix("encode-") == Some(&facts.family))
    };
    let mut lines = Vec::new();
    for peer in unique(lost.iter().map(|goal| &goal.against)) {
        let (families, others): (Vec<_>, Vec<_>) =
            lost.iter().copied().filter(|goal| goal.against == *peer).partition(is_family);
        let mut works = Vec::new();
        if describes {
            for work in unique(others.iter().map(|goal| &goal.what)) {
                let ratios = others.iter().filter(|goal| goal.what == *work).filter_map(|goal| {
                    Some(format!("{}{}", if goal.forced.is_some() { "lesser CPU " } else { "" }, ratio(goal.value?)))
                });
                works.push(format!("{work} ({})", Vec::from_iter(ratios).join("; ")));
            }
        } else {
            works.extend(others.into_iter().map(name));
        }
        works.extend(extent(families.iter().filter_map(|goal| goal.value)).map(|[least, most]| {
            format!("Encode on the walk, {} of the families ({}–{})", families.len(), ratio(least), ratio(most))
        }));
        lines.push(if describes && works.len() > 1 {
            format!("**{peer}**:\n  - {}", works.join("\n  - "))
        } else {
            format!("**{peer}**: {}.", works.join(", "))
        });
    }
    lines.extend(amounts(run));
    lines
}

/// The losses that are no ratio of times.
fn amounts(run: &Run) -> Vec<String> {
    let mut lines = Vec::new();
    for (peer, amount, fewer) in [
        ("minisketch", "bytes", "bytes a difference"),
        ("negentropy", "bytes", "bytes a difference"),
        ("negentropy", "trips", "round trips"),
    ] {
        let [ours, theirs] = ["ecmh", peer].map(|name| run.value(&format!("{amount}-{name}")));
        if let Some((ours, theirs)) = ours.zip(theirs).filter(|(ours, theirs)| theirs < ours) {
            lines.push(format!("**{peer}** takes fewer {fewer}: {theirs:.0} against {ours:.0}."));
        }
    }
    if let Some(times) = run.value("tree-bytes").filter(|&times| times > 1.0) {
        lines.push(format!("**`rsync -nc`** sends fewer bytes: we send {} times as many.", ratio(times)));
    }
    let trees = run.cells.iter().filter(|sizing| sizing.layout == "trees");
    let longer =
        trees.filter(|trees| run.sizing("walk", trees.differences).is_some_and(|walk| walk.provided < trees.provided));
    let sizes = Vec::from_iter(longer.map(|sizing| sizing.differences.to_string()));
    if !sizes.is_empty() {
        lines.push(format!("**The paper's walk** makes a shorter file than the trees at d = {}.", sizes.join(", ")));
    }
    lines
}

fn unmeasured(run: &Run) -> String {
    let gaps = run.goals.iter().filter(|goal| goal.gap.is_some()).count();
    let failures = run.failures();
    let failed = if failures == 0 { String::new() } else { format!(" **Measurements that failed: {failures}.**") };
    format!(
        "Goals that this machine or build could not measure: {gaps}.{failed} [The table of goals](goals.md) has them \
         all."
    )
}
