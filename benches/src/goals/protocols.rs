//! Goals on a session against other protocols, each of which starts from two lists of IDs.

use std::process::Command;

use anyhow::{Result, ensure};

#[cfg(feature = "peers")]
use super::peers;
use super::{
    Goal, by_cpu,
    library::namespace,
    sessions::{live, reconcile, whole},
    with_feature,
};
use crate::{
    inputs::{self, Item},
    timing::{Profile, Work},
    tools,
};

const ITEMS: usize = 1_000_000;
const DIFFERENCES: usize = 1000;

/// Does the work of both sides, and returns the differences that it found, its bytes and its round trips.
type Protocol = fn(&[Vec<Item>; 2]) -> Result<[usize; 3]>;

pub fn goals() -> Vec<Goal> {
    let (what, bytes) = ("Load 10^6 IDs a side and reconcile them, d = 1000", "Bytes for each of 1000 differences");
    let mut goals = vec![
        Goal::ratio("session-negentropy", [what, "the crate `negentropy`"], by_cpu([1.0, 1.0, 2.0]), |profile| {
            let (negentropy, theirs) = (negentropy()?, sets(profile));
            Ok([whole(sets(profile), 1)?, Work::new(1, move || checked(negentropy, &theirs))])
        }),
        Goal::ratio("session-minisketch", [what, "minisketch, 63-bit short IDs, d known"], None, |profile| {
            let mut command = minisketch(profile.scale(ITEMS))?;
            let theirs = Work::self_timed(1, move |repeats| {
                (0..repeats).map(|_| Ok(tools::time_and_bytes(&mut command)?.0)).sum()
            });
            Ok([whole(sets(profile), 1)?, theirs])
        }),
        // Its bytes do not depend on the size of the sets, and its time does.
        Goal::amount("bytes-minisketch", &format!("{bytes}, by minisketch and a fetch"), (None, "B"), |_| {
            Ok(tools::time_and_bytes(&mut minisketch(DIFFERENCES)?)?.1 as f64 / DIFFERENCES as f64)
        }),
    ];
    for (name, protocol) in [("ecmh", (|| Ok(ours)) as fn() -> Result<Protocol>), ("negentropy", negentropy)] {
        let what = format!("{bytes} among 10^6 IDs, by `{name}`, with the IDs");
        goals.push(Goal::amount(&format!("bytes-{name}"), &what, (None, "B"), move |profile| {
            Ok(checked(protocol()?, &sets(profile))?[0] as f64 / DIFFERENCES as f64)
        }));
        let what = format!("Round trips for 1000 differences among 10^6 IDs, by `{name}`");
        goals.push(Goal::amount(&format!("trips-{name}"), &what, (None, "trips"), move |profile| {
            Ok(checked(protocol()?, &sets(profile))?[1] as f64)
        }));
    }
    goals
}

fn sets(profile: Profile) -> [Vec<Item>; 2] {
    inputs::sets(profile.scale(ITEMS) - DIFFERENCES / 2, DIFFERENCES, 0)
}

/// The bytes and the round trips of a protocol that found every difference.
fn checked(protocol: Protocol, sets: &[Vec<Item>; 2]) -> Result<[usize; 2]> {
    let [found, bytes, round_trips] = protocol(sets)?;
    ensure!(found == DIFFERENCES, "found {found} differences of {DIFFERENCES}");
    Ok([bytes, round_trips])
}

fn ours(sets: &[Vec<Item>; 2]) -> Result<[usize; 3]> {
    let namespace = namespace()?;
    let cost = reconcile(&live(&namespace, &sets[0]), &live(&namespace, &sets[1]), None)?;
    Ok([cost.difference.len(), cost.bytes, cost.round_trips])
}

fn negentropy() -> Result<Protocol> {
    with_feature!("peers", peers::negentropy as Protocol)
}

fn minisketch(items: usize) -> Result<Command> {
    let mut command = tools::minisketch()?;
    command.args([items, DIFFERENCES].map(|size| size.to_string()));
    Ok(command)
}
