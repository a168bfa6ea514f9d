//! `group/OPERATION/SUBJECT/BATCH` and `map/MAP/SUBJECT/BATCH`: nanoseconds an element.

use std::hint::black_box;

use anyhow::anyhow;
use ecmh::lab::group::{Group, Pair};
use ecmh_report::BATCH;
use heck::ToKebabCase;

use super::{Cases, Scope};
use crate::{inputs, subjects::Subject, timing::Work};

const BATCHES: [(usize, Scope); 4] =
    [(1, Scope::Reduced), (8, Scope::Reduced), (64, Scope::Reduced), (BATCH, Scope::Headline)];

/// An operation of a group.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    /// From a hash to a prepared addend.
    Map,
    /// An addend into each of many points: throughput.
    Add,
    /// Many addends into one point: latency.
    AddChain,
    /// A point into each of many points.
    Combine,
    /// The negation of an addend, which makes an addition a subtraction.
    Negate,
    /// The test of a cell that holds several items.
    Equals,
    /// From a point to bytes.
    Encode,
    /// From bytes to a prepared addend.
    Decode,
}

/// Lists each subject's operations, and each family's maps.
pub fn list(cases: &mut Cases, subjects: &[Subject]) {
    use Operation::*;
    for subject in subjects {
        let mut add = |scope, name: String, operation, map, batch| {
            let (id, subject) = ((&name[..], &subject.facts.name[..], batch), subject.clone());
            cases.add(scope, id, move || Ok(subject.group(map)?.work(operation, batch)));
        };
        let name = |operation: Operation| format!("group/{}", format!("{operation:?}").to_kebab_case());
        for (batch, scope) in BATCHES {
            [Map, Add, Encode, Decode]
                .into_iter()
                .for_each(|operation| add(scope, name(operation), operation, None, batch));
        }
        add(Scope::Headline, name(AddChain), AddChain, None, BATCH);
        for operation in [Combine, Negate, Equals] {
            add(Scope::Reduced, name(operation), operation, None, BATCH);
        }
        for &map in subject.maps.iter().filter(|_| subject.facts.is_shipped) {
            for (batch, scope) in BATCHES {
                add(scope, format!("map/{}", format!("{map:?}").to_kebab_case()), Map, Some(map), batch);
            }
        }
    }
}

/// One call with a batch. Successive calls take different operands, or a small batch would teach the CPU its branches.
pub(crate) fn work<G: Group>(group: G, operation: Operation, batch: usize) -> Work {
    let hashes = inputs::items(3 * BATCH, 0);
    let (mut addends, mut points, mut bytes) = (Vec::new(), vec![group.identity(); BATCH], Vec::new());
    let pairs = |count, target: fn(u32) -> u32| {
        Vec::from_iter((0..count as u32).map(|source| Pair { target: target(source), source }))
    };
    group.map(&hashes, &mut addends);
    for addends in addends.chunks(BATCH).skip(1) {
        group.accumulate(&mut points, addends, &pairs(BATCH, |source| source));
    }
    group.encode(&points, &mut bytes);

    let (others, diagonal, chain) = (points.clone(), pairs(batch, |source| source), pairs(batch, |_| 0));
    let (mut new_addends, mut new_bytes, mut equal) = (Vec::new(), Vec::new(), Vec::new());
    let (width, mut start) = (group.encoded_len(), 0);
    Work::new(batch, move || {
        start = if start + batch < BATCH { start + batch } else { 0 };
        let (range, points) = (start..start + batch, &mut points[start..start + batch]);
        new_addends.clear();
        new_bytes.clear();
        equal.clear();
        match operation {
            Operation::Map => group.map(&hashes[range], &mut new_addends),
            Operation::Add => group.accumulate(points, &addends[range], &diagonal),
            Operation::AddChain => group.accumulate(points, &addends[range], &chain),
            Operation::Combine => group.combine(points, &others[range], &diagonal),
            Operation::Negate => group.negate_addends(&mut addends[range]),
            Operation::Equals => group.equals(points, &addends[range], &diagonal, &mut equal),
            Operation::Encode => group.encode(points, &mut new_bytes),
            Operation::Decode => group
                .decode(&bytes[width * range.start..width * range.end], &mut new_addends)
                .map_err(|index| anyhow!("the encoding of point {index} was refused"))?,
        }
        black_box((points, &addends, &new_addends, &new_bytes, &equal));
        Ok(())
    })
}
