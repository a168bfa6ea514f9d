//! Sessions, in bytes, round trips and time.

use super::ratio;
use crate::{
    Run, duration,
    page::{Page, or_gap, time},
};

pub fn write(page: &mut Page, run: &Run) {
    page.section("Sessions");
    page.text(
        "Each protocol loads 10^6 IDs of 32 bytes on each side, and finds 1000 differences. Bytes count both \
         directions, with the IDs that are fetched. Time is both sides' work, with no network.",
    );
    let [negentropy, minisketch] = ["session-negentropy", "session-minisketch"].map(|name| run.goal(name));
    let whole = |name: String| or_gap(run.value(&name).map(|value| format!("{value:.0}")));
    let row = |label: &str, name, ns| {
        vec![label.into(), whole(format!("bytes-{name}")), whole(format!("trips-{name}")), time(ns)]
    };
    let rows = [
        row("`ecmh`", "ecmh", negentropy.or(minisketch).and_then(|goal| goal.ours_ns)),
        row("The crate `negentropy`, with no timestamps", "negentropy", negentropy.and_then(|goal| goal.theirs_ns)),
        row("minisketch, told d, with 63-bit short IDs", "minisketch", minisketch.and_then(|goal| goal.theirs_ns)),
    ];
    page.table(&["Protocol", ">Bytes a difference", ">Round trips", ">Time"], rows);
    page.paragraph([("the bytes of sessions", bytes(run)), ("their round trips", trips(run))]);
    page.paragraph([("two real sets", real(run)), ("sets that share little", worst(run)), ("live sets", live(run))]);
}

fn bytes(run: &Run) -> Option<String> {
    let [none, few, some, many] = [0, 20, 100, 1000].map(|d| run.value(&format!("session-bytes-{d}")));
    Some(format!(
        "Between sets of 10^5 IDs, equal sets cost {:.0} bytes in all. Beyond the IDs fetched, a difference costs \
         {:.0} bytes at d = 20, {:.0} at 100 and {:.0} at 1000.",
        none?, few?, some?, many?
    ))
}

fn trips(run: &Run) -> Option<String> {
    let (unknown, guessed) = (run.value("session-trips")?, run.value("session-trips-guessed")?);
    Some(format!(
        "In 98 sessions of 100, an unknown d takes at most {unknown} round trips, and a right guess {guessed}."
    ))
}

fn real(run: &Run) -> Option<String> {
    Some(format!("Two real sets of IDs took {:.0} bytes a difference, with the items.", run.value("session-real")?))
}

fn worst(run: &Run) -> Option<String> {
    Some(format!(
        "Over sets of lines that share from nothing to nearly all, the worst session sent 8 kB and {} times what `gzip \
         -6` makes of the server's file.",
        ratio(run.value("session-copy")?)
    ))
}

fn live(run: &Run) -> Option<String> {
    let ns = |name| Some(duration(run.goal(name)?.ours_ns?));
    Some(format!(
        "A node that keeps a [live set](goals.md#live-sets) loads nothing. With 10^6 items, a change takes {}, and a \
         session with 1000 differences takes {}.",
        ns("live-change")?,
        ns("live-session-1000")?
    ))
}
