//! Goals on a live set as a node uses it: always changing, and always with sessions open.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ecmh::{LiveSet, Namespace};

use super::{
    Goal,
    library::namespace,
    process,
    sessions::{live, reconcile},
};
use crate::{
    inputs,
    timing::{Profile, Work},
    tools,
};

type Subject = fn(usize) -> Result<Work>;

pub fn goals() -> Vec<Goal> {
    let subjects: [(&str, &str, Subject); 6] = [
        ("change", "An insertion or a removal", |items| change(items, false)),
        ("change-in-session", "A change just after a snapshot", |items| change(items, true)),
        ("session-1", "Ten changes and a session, d = 1", |items| session(items, 1)),
        ("session-1000", "Ten changes and a session, d = 1000", |items| session(items, 1000)),
        ("prepare", "Preparing an epoch outside the lock, for each item", prepare),
        ("open", "Opening a prepared epoch under the lock, 1000 changes later", open),
    ];
    let goal = |(name, what, subject): (&str, &str, Subject)| {
        Goal::ratio(&format!("live-{name}"), [&format!("{what}, 10^6 items"), "10^5 items"], None, move |profile| {
            Ok([subject(profile.scale(1_000_000))?, subject(profile.scale(100_000))?])
        })
        .without_peer()
    };
    let mut goals = Vec::from(subjects.map(goal));
    for items in [100_000, 1_000_000] {
        let what = format!("Peak memory of `ecmh sync` and `serve` beyond their items, {items} IDs");
        goals.push(Goal::amount(&format!("live-memory-{items}"), &what, (128.0, "B/item"), move |profile| {
            memory(profile, items)
        }));
    }
    goals
}

type Observer<'a> = dyn FnMut(&LiveSet) + 'a;

/// The oldest item goes as a new one comes.
fn churn(items: usize) -> impl FnMut(&mut LiveSet, &mut Observer) -> Result<()> {
    let (mut old, mut new) = (inputs::stream(0), inputs::stream(0).skip(items).peekable());
    new.peek();
    move |set, before_each| {
        before_each(set);
        ensure!(new.next().is_some_and(|item| set.insert(item)), "a new item was taken for an old one");
        before_each(set);
        ensure!(old.next().is_some_and(|item| set.remove(item)), "an item was lost");
        Ok(())
    }
}

fn change(items: usize, has_snapshot: bool) -> Result<Work> {
    let (mut set, mut churn, mut snapshot) = (live(&namespace()?, inputs::items(items, 0)), churn(items), None);
    Ok(Work::new(2, move || churn(&mut set, &mut |set| _ = has_snapshot.then(|| snapshot.replace(set.clone())))))
}

/// Both sets change between sessions, and each session has its own snapshots.
fn session(items: usize, differences: usize) -> Result<Work> {
    let (namespace, common) = (namespace()?, inputs::items(items, 0));
    let [ours, theirs] = inputs::sets(0, differences, 1).map(|own| live(&namespace, common.iter().chain(&own)));
    let mut sides = [(ours, churn(items)), (theirs, churn(items))];
    Ok(Work::new(1, move || {
        for (set, churn) in &mut sides {
            (0..5).try_for_each(|_| churn(set, &mut |_| {}))?;
        }
        let found = reconcile(&sides[0].0.clone(), &sides[1].0.clone(), None)?.difference.len();
        ensure!(found == differences, "found {found} differences of {differences}");
        Ok(())
    }))
}

fn prepare(items: usize) -> Result<Work> {
    let (set, next) = (live(&namespace()?, inputs::items(items, 0)), Namespace::new(inputs::beacon(1))?);
    Ok(Work::new(items, move || Ok(set.prepare(&next))))
}

fn open(items: usize) -> Result<Work> {
    let (mut set, next) = (live(&namespace()?, inputs::items(items, 0)), Namespace::new(inputs::beacon(1))?);
    let mut churn = churn(items);
    let mut once = move || -> Result<Duration> {
        let prepared = set.prepare(&next);
        (0..500).try_for_each(|_| churn(&mut set, &mut |_| {}))?;
        let start = Instant::now();
        set.open_prepared(prepared)?;
        let time = start.elapsed();
        set.close(&next)?;
        Ok(time)
    };
    Ok(Work::self_timed(1, move |repeats| (0..repeats).map(|_| once()).sum()))
}

/// The larger of the two processes, less what each takes for one item.
fn memory(profile: Profile, items: usize) -> Result<f64> {
    let peak = |items| {
        let (folder, mut sync) = (process::raw_items(items)?, tools::ecmh()?);
        let (file, flags) = (folder.path().join("items"), "--format raw --width 32 --threads 1");
        let serve = format!("'{}' serve --stdio '{}' {flags}", sync.get_program().display(), file.display());
        tools::peak_memory(sync.arg("sync").arg(&file).args(flags.split(' ')).args(["--exec", &serve]))
    };
    let items = profile.scale(items);
    Ok((peak(items)? - peak(1)?) / items as f64 - 32.0)
}
