//! Goals on sessions: their bytes, their round trips and their time.

use std::{env, fs, process::Command};

use anyhow::{Context, Result, ensure};
use ecmh::{
    Difference, Entry, Limits, LiveSet, Namespace,
    session::{Client, Offer, Options, Server, Step},
};

use super::{Goal, library::namespace};
use crate::{
    inputs::{self, Item},
    timing::{Profile, Work},
    tools::{self, Gap},
};

/// The environment variable that names two files of hex IDs, as a `PATH` does.
const SETS_VARIABLE: &str = "ECMH_BENCH_SETS";
const MILLION: usize = 1_000_000;

pub fn goals() -> Vec<Goal> {
    let mut goals = Vec::new();
    for (d, at_most) in [(0, 300.0), (20, 80.0), (100, 50.0), (1000, 40.0)] {
        let what = format!("A session's bytes beyond the IDs fetched, for each difference, d = {d}");
        goals.push(Goal::amount(&format!("session-bytes-{d}"), &what, (at_most, "B"), move |profile| {
            let costs = trials(profile, d, None)?;
            Ok(costs.iter().map(|cost| cost.overhead() as f64).sum::<f64>() / (costs.len() * d.max(1)) as f64)
        }));
    }
    for (name, known, at_most) in [("session-trips", "unknown", 5.0), ("session-trips-guessed", "guessed", 2.0)] {
        let what = format!("Round trips, d {known}: the worst 98th percentile of d = 20, 100 and 1000");
        goals.push(Goal::amount(name, &what, (at_most, "trips"), move |profile| {
            [20, 100, 1000].into_iter().try_fold(0.0, |worst, d| {
                let costs = trials(profile, d, (known == "guessed").then_some(d))?;
                let mut trips = Vec::from_iter(costs.iter().map(|cost| cost.round_trips));
                trips.sort_unstable();
                Ok((trips[trips.len() * 98 / 100] as f64).max(worst))
            })
        }));
    }
    let what = "Two real sets, bytes for each difference with the items, the worse of both ways";
    goals.push(Goal::amount("session-real", what, (56.0, "B"), |_| real_sets()));
    let what = "The worst session of many pairs of sets, less 8 kB, over `gzip -6` of the server's file";
    goals.push(Goal::amount("session-copy", what, (1.25, "×"), against_gzip));
    let labels = ["A session's time for each item, 2·10^6 items a side that all differ", "2·10^5"];
    goals.push(
        Goal::ratio("session-disjoint", labels, Some(1.3), |profile| {
            let work = |items| whole(inputs::sets(0, 2 * profile.scale(items), 0), 2 * profile.scale(items));
            Ok([work(2 * MILLION)?, work(MILLION / 5)?])
        })
        .without_peer(),
    );
    goals
}

pub(super) fn live(namespace: &Namespace, items: impl IntoIterator<Item: AsRef<[u8]>>) -> LiveSet {
    let mut set = LiveSet::new(namespace);
    set.insert_all(items);
    set
}

/// What a session found, and what it took: both directions, from the offer to the farewell.
pub(super) struct Cost {
    pub(super) difference: Difference,
    pub(super) bytes: usize,
    pub(super) round_trips: usize,
}

impl Cost {
    fn overhead(&self) -> usize {
        let len = |entry: &Entry| if let Entry::Item(item) = entry { item.len() } else { 0 };
        self.bytes - self.difference.right().iter().map(len).sum::<usize>()
    }
}

pub(super) fn reconcile(ours: &LiveSet, theirs: &LiveSet, guess: Option<usize>) -> Result<Cost> {
    let (limits, mut options, offer) = (Limits::default(), Options::default(), Offer::of(theirs)?.to_message());
    options.expected_difference = guess;
    let (mut client, mut request) =
        Client::start_with(ours, &Offer::from_message(&offer)?, [7; 32], &limits, &options)?;
    let (mut server, mut bytes) = (Server::new(theirs, &limits), offer.len());
    for round_trips in 1.. {
        let answer = server.receive(&request)?.context("the server ended the session")?;
        bytes += request.len() + answer.len();
        match client.receive(&answer)? {
            Step::Send(next) => request = next,
            Step::Finish(farewell, difference) => {
                server.receive(&farewell)?;
                return Ok(Cost { difference, bytes: bytes + farewell.len(), round_trips });
            }
        }
    }
    unreachable!("a session has fewer rounds")
}

/// Sessions between sets of 10^5 IDs, of which each side has half of the differences.
fn trials(profile: Profile, differences: usize, guess: Option<usize>) -> Result<Vec<Cost>> {
    let common = live(&namespace()?, inputs::items(profile.scale(MILLION / 10), 0));
    let trial = |seed| {
        let [ours, theirs] = inputs::sets(0, differences, seed).map(|own| {
            let mut set = common.clone();
            set.insert_all(own);
            set
        });
        let cost = reconcile(&ours, &theirs, guess)?;
        ensure!(cost.difference.len() == differences, "found {} differences of {differences}", cost.difference.len());
        Ok(cost)
    };
    (1..=profile.pick([1, 500, 5000])).map(trial).collect()
}

/// From two lists of IDs to their difference, on both sides.
pub(super) fn whole(sets: [Vec<Item>; 2], elements: usize) -> Result<Work> {
    let namespace = namespace()?;
    Ok(Work::new(elements, move || reconcile(&live(&namespace, &sets[0]), &live(&namespace, &sets[1]), None)))
}

fn real_sets() -> Result<f64> {
    let paths = env::var_os(SETS_VARIABLE).ok_or(Gap(format!("needs two files of hex IDs in {SETS_VARIABLE}")))?;
    let read = |path| Ok(fs::read_to_string(path)?.lines().map(const_hex::decode).collect::<Result<Vec<_>, _>>()?);
    let files: Vec<_> = env::split_paths(&paths).map(read).collect::<Result<_>>()?;
    ensure!(files.len() == 2, "{SETS_VARIABLE} must name two files");
    let mut means = [0.0; 2];
    for seed in 0..20 {
        let namespace = Namespace::new(inputs::beacon(seed))?;
        let sets = [live(&namespace, &files[0]), live(&namespace, &files[1])];
        for (client, mean) in means.iter_mut().enumerate() {
            let cost = reconcile(&sets[client], &sets[1 - client], None)?;
            *mean += cost.bytes as f64 / cost.difference.len() as f64 / 20.0;
        }
    }
    Ok(means[0].max(means[1]))
}

/// Lines that compress badly, well and very well, against clients that lack from a hundredth of them to all.
fn against_gzip(profile: Profile) -> Result<f64> {
    let kinds: [fn(usize, Item) -> String; 5] = [
        |_, random| const_hex::encode(random),
        |number, _| number.to_string(),
        |number, _| format!("{number:012}"),
        |number, random| format!("{number},user{},{}.{:02},paid", random[0], random[1], random[2] % 100),
        |number, random| {
            format!("{} {}", const_hex::encode(&random[..4]), format!("group {} ", number / 50).repeat(20))
        },
    ];
    let (namespace, folder, mut worst) = (namespace()?, tempfile::TempDir::new()?, 0.0);
    for (line, len) in kinds.into_iter().flat_map(|line| [5000, 100_000].map(|len| (line, profile.scale(len)))) {
        let lines =
            Vec::from_iter(inputs::stream(0).take(3 * len).enumerate().map(|(number, random)| line(number, random)));
        let (served, path) = (&lines[2 * len..], folder.path().join("served"));
        fs::write(&path, served.join("\n") + "\n")?;
        tools::output(Command::new(tools::installed("gzip")?).args(["-6", "-f"]).arg(&path))?;
        let (gzip, theirs) = (fs::metadata(path.with_extension("gz"))?.len() as f64, live(&namespace, served));
        let shifted =
            [1, 2, 5, 10, 20, 30, 50, 100].map(|percent| 2 * len - len * percent / 100).map(|at| at..at + len);
        for range in shifted.into_iter().chain([0..0, 0..3 * len, 2 * len + len / 2..3 * len]) {
            let bytes = reconcile(&live(&namespace, &lines[range]), &theirs, None)?.bytes;
            worst = f64::max(worst, (bytes as f64 - 8000.0) / gzip);
        }
    }
    Ok(worst)
}
