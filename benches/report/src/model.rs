//! The study's cost model, and the plan and the dominance rule that rest on a run's figures.

use std::collections::BTreeMap;

use crate::{BATCH, CELLS, Facts, Kind, Run, Scope, XOR};

/// The operations on which one subject can dominate another.
pub const OPERATIONS: [&str; 4] = ["group/add", "group/map", "group/encode", "group/decode"];

/// k(m) = 2(H(m + 1) − 1): how many of m cells an item enters.
pub fn updates(cells: usize) -> f64 {
    (0..cells).map(|i| 1.0 / (1.0 + i as f64 / 2.0)).sum()
}

/// An insertion as the sum of its parts: all that our engine does with XOR for a group, a map, and k(m) additions.
pub fn insertion(run: &Run, subject: &str, cells: usize) -> Option<f64> {
    let group = run.ns("group/map", subject, BATCH)? + updates(cells) * run.ns("group/add", subject, BATCH)?;
    Some(run.ns("riblt/encode", XOR, cells)? + group)
}

/// A round with a thousand new items, which are mapped and kept, in which so many items are added to the cells.
pub fn round(run: &Run, subject: &str, added: f64) -> Option<f64> {
    Some(1e3 * run.ns("group/map", subject, BATCH)? + added * updates(CELLS) * run.ns("group/add", subject, BATCH)?)
}

/// Whether `a` is as strong as `b`, and faster beyond both intervals at every operation.
pub fn dominates(run: &Run, a: &Facts, b: &Facts) -> bool {
    let is_faster = |operation| {
        let [a, b] = [a, b].map(|facts| run.get(operation, &facts.name, BATCH));
        a.zip(b).is_some_and(|(a, b)| a.is_clearly_below(b))
    };
    b.rho_bits.is_some() && a.rho_bits >= b.rho_bits && OPERATIONS.into_iter().all(is_faster)
}

/// How far each curve is swept, if not in full: by its modelled insertion, against the cheapest.
///
/// Within 15% it gets every sweep, and within 50% their ends. The default gets all, and for contrast the cheapest of
/// odd characteristic gets the ends at least.
pub fn plan(run: &Run) -> BTreeMap<String, Scope> {
    let curves = run.meta.subjects.iter().filter(|facts| matches!(facts.kind, Kind::Binary | Kind::Odd));
    let mut costs = Vec::from_iter(curves.filter_map(|facts| Some((insertion(run, &facts.name, CELLS)?, facts))));
    costs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let contrast = costs.iter().position(|(_, facts)| facts.kind == Kind::Odd && facts.is_shipped);
    let scopes = costs.iter().enumerate().filter_map(|(rank, (cost, facts))| {
        let ratio = cost / costs[0].0;
        let scope = if ratio <= 1.5 || contrast == Some(rank) { Scope::Reduced } else { Scope::Headline };
        (ratio > 1.15 && facts.name != run.meta.default).then(|| (facts.name.clone(), scope))
    });
    scopes.collect()
}
