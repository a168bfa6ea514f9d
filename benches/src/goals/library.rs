//! Goals on calls into the library. Where no family is named it is the default, on a curve that was selected.

use anyhow::{Context, Result};
use ecmh::{Digest, Encoder, Layout, Namespace, Settings, Sketch};
use ecmh_report::Kind;

#[cfg(feature = "peers")]
use super::peers;
use super::{Goal, by_cpu, process, with_feature};
use crate::{
    inputs::{self, CELLS, Item},
    subjects::Subject,
    suites::riblt,
    timing::{Profile, Sampler, Work},
    tools::Gap,
};

/// What encoding cost the study on its Xeon, over its SHA-256 baseline.
const STUDY: [(&str, f64); 13] = [
    ("binary127", 1.90),
    ("binary109", 1.94),
    ("binary122-gls", 1.98),
    ("binary122", 2.00),
    ("twisted61x2", 5.4),
    ("edwards61x2", 5.6),
    ("edwards107", 6.7),
    ("twisted64x2", 7.3),
    ("edwards127", 7.9),
    ("weier127", 8.8),
    ("twisted128", 12.0),
    ("twisted-goldilocks2", 13.1),
    ("ristretto255", 35.0),
];

const SIPHASH: &str = "yardstick `siphash`";
const SHA256: &str = "yardstick `sha256`";

pub fn goals() -> Vec<Goal> {
    let labels = ["Encode 3500 items into 1350 cells, trees", SIPHASH];
    let mut goals = vec![Goal::ratio("encode-siphash", labels, by_cpu([0.55, 0.95, 1.8]), |_| {
        Ok([riblt::encode(namespace()?, trees(), CELLS)?, riblt::scalar_encode("siphash", CELLS)?])
    })];
    goals.push(Goal::ratio("encode-walk", ["Encode 3500 items into 1350 cells, walk", SIPHASH], None, |_| {
        Ok([riblt::encode(namespace()?, Settings::new(Layout::Walk), CELLS)?, riblt::scalar_encode("siphash", CELLS)?])
    }));
    for subject in Subject::all().into_iter().filter(|s| s.facts.is_shipped && s.facts.kind != Kind::Xor) {
        let family = subject.facts.family.clone();
        let at_most = STUDY.iter().find(|(name, _)| *name == family).map(|&(_, ratio)| ratio);
        let (name, what) = (format!("encode-{family}"), format!("Encode 3500 items, `{family}`, walk"));
        goals.push(Goal::ratio(&name, [&what, SHA256], at_most, move |_| against_sha256(&subject)));
    }
    let labels = ["Encode 3500 items, the best family of odd characteristic, walk", SHA256];
    goals.push(Goal::ratio("encode-best-odd", labels, Some(3.5), |profile| against_sha256(&best_odd(profile)?)));

    for (name, layout, d, at_most) in [
        ("decode", Layout::Trees, 1000, by_cpu([1.0, 1.25, 2.0])),
        ("decode", Layout::Trees, 100_000, Some(1.25)),
        ("decode-walk", Layout::Walk, 1000, None),
        ("decode-walk", Layout::Walk, 100_000, None),
    ] {
        let labels = [&format!("Decode from bytes, d = {d}, {layout}"), SIPHASH];
        goals.push(Goal::ratio(&format!("{name}-{d}"), labels, at_most, move |profile| {
            let d = profile.scale(d);
            Ok([riblt::peel(namespace()?, Settings::new(layout), d)?, riblt::scalar_peel("siphash", d)?])
        }));
    }

    // Against the yardstick, a better layout and batches hide the price of the curve. These show it.
    goals.extend([
        price("sketch", "Encode 2^22 items into 1350 cells", |profile, namespace, settings| {
            encode_many(namespace, settings, profile.scale(process::ITEMS), CELLS)
        }),
        price("many-cells", "Encode 2^22 items into 135000 cells", |profile, namespace, settings| {
            encode_many(namespace, settings, profile.scale(process::ITEMS), process::MANY_CELLS)
        }),
        price("encode", "Encode 3500 items", |_, namespace, settings| riblt::encode(namespace, settings, CELLS)),
        price("decode", "Decode from bytes, d = 1000", |_, namespace, settings| riblt::peel(namespace, settings, 1000)),
        price("decode-100000", "Decode from bytes, d = 100000", |profile, namespace, settings| {
            riblt::peel(namespace, settings, profile.scale(100_000))
        }),
    ]);

    let what = "Reconcile 10^6 IDs a side, d = 1000 not known beforehand";
    goals.extend([
        Goal::ratio("reconcile-riblt", [what, "the crate `riblt`"], Some(0.25), |profile| {
            reconcile(profile, with_feature!("peers", peers::riblt)?)
        }),
        Goal::ratio("digest", ["Digest a 32-byte item, in bulk", "`solana-lattice-hash`"], Some(0.2), |profile| {
            digest(profile, with_feature!("peers", peers::lattice_hash)?)
        }),
        Goal::ratio("scale", ["Encode an item among 10^8", "among 10^6"], Some(1.2), |profile| {
            let encode = |items| encode_many(namespace()?, trees(), profile.scale(items), CELLS);
            Ok([encode(100_000_000)?, encode(1_000_000)?])
        })
        .without_peer(),
    ]);
    goals
}

pub(super) fn namespace() -> Result<Namespace> {
    Ok(Namespace::new(inputs::beacon(0))?)
}

fn trees() -> Settings {
    Settings::new(Layout::Trees)
}

/// Some work on the default family, over the same with the paper's XOR checksum in our own engine and layout.
fn price(name: &str, what: &str, work: fn(Profile, Namespace, Settings) -> Result<Work>) -> Goal {
    Goal::ratio(&format!("price-{name}"), [&format!("{what}, trees"), "`xor-siphash`, trees"], None, move |profile| {
        let mut xor = Subject::xor_siphash();
        xor.settings.layout = Layout::Trees;
        Ok([work(profile, namespace()?, trees())?, work(profile, xor.namespace()?, xor.settings)?])
    })
    .without_peer()
}

fn against_sha256(subject: &Subject) -> Result<[Work; 2]> {
    Ok([
        riblt::encode(subject.namespace()?, Settings::new(Layout::Walk), CELLS)?,
        riblt::scalar_encode("sha256", CELLS)?,
    ])
}

/// The choice is made on timings of its own, so that the luck of the winner is not in the figure.
fn best_odd(profile: Profile) -> Result<Subject> {
    let mut timed = Vec::new();
    for subject in Subject::all().into_iter().filter(|s| s.facts.is_shipped && s.facts.kind == Kind::Odd) {
        let mut sampler =
            Sampler::new(riblt::encode(subject.namespace()?, Settings::new(Layout::Walk), CELLS)?, profile)?;
        (0..5).try_for_each(|_| sampler.sample())?;
        timed.push((sampler.samples.into_iter().fold(f64::MAX, f64::min), subject));
    }
    let best = timed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(best.ok_or(Gap("needs --features all-families".into()))?.1)
}

/// Each starts from two lists of IDs, and does the work of both sides. A peer returns how many differences it found.
fn reconcile(profile: Profile, peer: fn(&[Vec<Item>; 2]) -> Result<usize>) -> Result<[Work; 2]> {
    let (namespace, differences) = (namespace()?, 1000);
    let sets = inputs::sets(profile.scale(1_000_000) - differences / 2, differences, 0);
    let theirs = sets.clone();
    let ours = Work::new(1, move || {
        let [local, remote] = sets.each_ref().map(|set| Encoder::new(&namespace, &trees(), set));
        riblt::exchange([local?, remote?], differences)
    });
    Ok([
        ours,
        Work::new(1, move || Some(peer(&theirs)?).filter(|&found| found == differences).context("the peer erred")),
    ])
}

fn digest(profile: Profile, peer: fn(&[Item]) -> [u8; 32]) -> Result<[Work; 2]> {
    let (namespace, items) = (namespace()?, inputs::items(profile.scale(1 << 16), 0));
    let theirs = items.clone();
    let ours = Work::new(items.len(), move || {
        let mut digest = Digest::new(&namespace);
        digest.insert_all(&items);
        Ok(digest.to_bytes())
    });
    Ok([ours, Work::new(theirs.len(), move || Ok(peer(&theirs)))])
}

/// The items are made as they are needed, at a few nanoseconds each.
fn encode_many(namespace: Namespace, settings: Settings, items: usize, cells: usize) -> Result<Work> {
    Ok(Work::new(items, move || {
        let mut sketch = Sketch::with_settings(&namespace, &settings, cells)?;
        sketch.insert_all(inputs::stream(0).take(items));
        Ok(sketch)
    }))
}
