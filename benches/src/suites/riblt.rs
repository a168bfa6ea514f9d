//! Whole executions of the RIBLT.
//!
//! | ID | Nanoseconds for each | Timed |
//! |---|---|---|
//! | `riblt/encode/SUBJECT/CELLS` | item | allocating a sketch and inserting [`ITEMS`] items |
//! | `riblt/peel/SUBJECT/D` | difference | reading a sketch's bytes, subtracting the local one, and peeling |
//! | `riblt/stream/SUBJECT/D` | difference | both sides of a rateless exchange, their items already mapped |
//! | `trees/encode`, `trees/peel` | | the same in the other layout; the rest are on the walk |
//! | `backend/encode/SUBJECT/BACKEND` | item | encoding into [`CELLS`] cells |
//! | `schedule/GENERATOR/xor-sha256/CELLS` | item | encoding with the cheapest group |
//! | `hashing/HASHING/SUBJECT/CELLS` | item | encoding; with XOR and one cell, little but the hash |

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ecmh::{
    Decoder, Encoder, Family, Layout, Limits, Namespace, Settings, Sketch,
    lab::{self, backend::Backend},
};
use ecmh_report::{
    Kind,
    Scope::{self, Full, Headline, Reduced},
    XOR,
};

use super::Cases;
use crate::{
    inputs::{self, CELLS, ITEMS, Item},
    subjects::Subject,
    timing::Work,
    tools::Baseline,
};

const SIZES: [(usize, Scope); 6] =
    [(5, Reduced), (20, Full), (150, Full), (CELLS, Headline), (12_150, Full), (135_000, Reduced)];
const DIFFERENCES: [(usize, Scope); 5] =
    [(10, Reduced), (100, Full), (1000, Headline), (10_000, Full), (100_000, Reduced)];

/// Lists the sweeps of each subject and of the yardstick, and the engine's options.
pub fn list(cases: &mut Cases, subjects: &[Subject]) {
    for subject in subjects {
        let (name, facts) = (&subject.facts.name[..], &subject.facts);
        let mut add = |scope,
                       (operation, size): (&str, usize),
                       subject: Subject,
                       work: fn(Namespace, Settings, usize) -> Result<Work>| {
            cases.add(scope, (operation, name, size), move || {
                work(subject.namespace()?, subject.settings.clone(), size)
            });
        };
        for (cells, scope) in SIZES {
            add(scope, ("riblt/encode", cells), subject.clone(), encode);
        }
        for (differences, scope) in DIFFERENCES {
            add(scope, ("riblt/peel", differences), subject.clone(), peel);
            add(scope, ("riblt/stream", differences), subject.clone(), stream);
        }
        if name == XOR || facts.is_shipped && facts.kind == Kind::Binary {
            let hashings = lab::hashings().filter(|&hashing| name == XOR || hashing != ecmh::Hashing::SipHash);
            for hashing in hashings {
                let mut subject = subject.clone();
                subject.settings.hashing = hashing;
                let cells = if name == XOR { 1 } else { CELLS };
                add(Headline, (&format!("hashing/{hashing}").replace(' ', "-"), cells), subject, encode);
            }
        }
        for generator in lab::generators().filter(|_| name == XOR) {
            let mut subject = subject.clone();
            subject.settings = subject.settings.with_generator(generator);
            for (cells, scope) in SIZES {
                add(scope, (format!("schedule/{generator}").as_str(), cells), subject.clone(), encode);
            }
        }
        if facts.is_shipped {
            let mut subject = subject.clone();
            subject.settings.layout = Layout::Trees;
            let is_timed = |&(_, scope): &(usize, Scope)| scope == Headline || facts.family == Family::default().name();
            for (cells, scope) in SIZES.into_iter().filter(is_timed) {
                add(scope, ("trees/encode", cells), subject.clone(), encode);
            }
            for (differences, scope) in DIFFERENCES.into_iter().filter(is_timed) {
                add(scope, ("trees/peel", differences), subject.clone(), peel);
            }
        }
        for backend in Backend::available().filter(|_| facts.is_shipped && facts.kind != Kind::Xor) {
            let subject = subject.clone();
            cases.add(Headline, ("backend/encode", name, backend), move || {
                encode(subject.namespace_on(backend)?, subject.settings.clone(), CELLS)
            });
        }
    }
    for hashing in ["sha256", "siphash"] {
        let name = &format!("yardstick-{hashing}");
        for (cells, scope) in SIZES {
            cases.add(scope, ("riblt/encode", name, cells), move || scalar_encode(hashing, cells));
        }
        for (differences, scope) in DIFFERENCES {
            cases.add(scope, ("riblt/peel", name, differences), move || scalar_peel(hashing, differences));
        }
    }
}

fn sketch(namespace: &Namespace, settings: &Settings, items: &[Item], cells: usize) -> Result<Sketch> {
    let mut sketch = Sketch::with_settings(namespace, settings, cells)?;
    sketch.insert_all(items);
    Ok(sketch)
}

/// Encoding the study's set.
pub fn encode(namespace: Namespace, settings: Settings, cells: usize) -> Result<Work> {
    let items = inputs::items(ITEMS, 0);
    Ok(Work::new(ITEMS, move || sketch(&namespace, &settings, &items, cells)))
}

/// The same by the yardstick.
pub fn scalar_encode(hashing: &str, cells: usize) -> Result<Work> {
    Baseline::Native.work(ITEMS, &[hashing, "encode", &ITEMS.to_string(), &cells.to_string()])
}

/// How many sketches a decoder takes in turn. Given one small one again and again, a CPU learns its every branch.
fn instances(differences: usize) -> usize {
    (16_384 / differences).clamp(1, 256)
}

/// Decoding from the bytes of sketches that were sized for the difference.
pub fn peel(namespace: Namespace, settings: Settings, differences: usize) -> Result<Work> {
    let mut pairs = Vec::new();
    for seed in 0.. {
        let sets = inputs::sets(0, differences, seed);
        let cells = settings.layout.cells_for(differences);
        let [local, remote] = sets.map(|set| sketch(&namespace, &settings, &set, cells));
        let (local, remote) = (local?, remote?);
        // One such sketch in a few hundred is too short, and is passed over.
        if local.diff(&remote).is_ok_and(|difference| difference.len() == differences) {
            pairs.push((local, remote.to_bytes()?));
        }
        ensure!(seed < pairs.len() as u64 + 16, "too many sketches failed to decode");
        if pairs.len() == instances(differences) {
            break;
        }
    }
    let mut turn = 0;
    Ok(Work::new(differences, move || {
        turn = (turn + 1) % pairs.len();
        let (local, bytes) = &pairs[turn];
        Ok(local.diff(&Sketch::from_bytes_in(&namespace, &settings, bytes, &Limits::default())?)?)
    }))
}

/// The same by the yardstick, with as many cells as the walk takes.
pub fn scalar_peel(hashing: &str, differences: usize) -> Result<Work> {
    let [d, cells, instances] =
        [differences, Sketch::cells_for(differences), instances(differences)].map(|n| n.to_string());
    Baseline::Native.work(differences, &[hashing, "decode", &d, &cells, &instances])
}

/// The paper's benchmark: each side holds d common items and d/2 of its own.
fn stream(namespace: Namespace, settings: Settings, differences: usize) -> Result<Work> {
    let [local, remote] = inputs::sets(differences, differences, 0).map(|set| Encoder::new(&namespace, &settings, set));
    let encoders = [local?, remote?];
    Ok(Work::self_timed(differences, move |repeats| {
        let once = |_| -> Result<Duration> {
            let (encoders, start) = (encoders.clone(), Instant::now());
            exchange(encoders, differences)?;
            Ok(start.elapsed())
        };
        (0..repeats).map(once).sum()
    }))
}

/// Sends blocks that grow by an eighth until the difference is found, and checks its size.
pub fn exchange([local, mut remote]: [Encoder; 2], expected: usize) -> Result<()> {
    let mut decoder = Decoder::new(local, &Limits::default());
    while !decoder.is_done() {
        decoder.push(&remote.next_block((decoder.cells() / 8).max(8))?)?;
    }
    let found = decoder.difference()?.len();
    ensure!(found == expected, "found {found} differences of {expected}");
    Ok(())
}
