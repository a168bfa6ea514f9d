//! The engine against its oracle, against the paper's figures, and against bad cells.

mod decoding;
mod encoding;
mod families;
pub(crate) mod oracle;
mod properties;
mod refusals;
mod rules;
mod trees;

use alloc::{collections::BTreeSet, vec, vec::Vec};

use proptest::{
    collection,
    prelude::{Just, ProptestConfig, Strategy, any, prop_oneof},
    test_runner::RngSeed,
};
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as TestRng;

use crate::{
    Beacon, Entry, Error, Layout, Limits, Namespace, Settings, Sketch,
    backend::Backend,
    group::{Group, ItemHash, Pair},
};

std::thread_local! {
    /// How many hashes this thread has mapped into [`Sum`].
    pub(crate) static MAPPED: core::cell::Cell<usize> = const { core::cell::Cell::new(0) };
}

/// The integers modulo 2^64: as cheap as XOR, but a wrong sign or a doubled item shows.
#[derive(Clone, Copy)]
pub(crate) struct Sum<const WHOLE: bool = false>;

impl<const WHOLE: bool> Group for Sum<WHOLE> {
    type Point = u64;
    type Addend = u64;
    const READS_WHOLE_HASH: bool = WHOLE;

    fn encoded_len(&self) -> usize {
        16
    }
    fn identity(&self) -> u64 {
        0
    }
    fn is_identity(&self, point: &u64) -> bool {
        *point == 0
    }
    fn map(&self, hashes: &[ItemHash], addends: &mut Vec<u64>) {
        MAPPED.set(MAPPED.get() + hashes.len());
        addends.extend(hashes.iter().map(|hash| u64::from_le_bytes(hash.as_chunks().0[0])));
    }
    fn negate_addends(&self, addends: &mut [u64]) {
        self.negate(addends);
    }
    fn negate(&self, points: &mut [u64]) {
        points.iter_mut().for_each(|point| *point = point.wrapping_neg());
    }
    fn accumulate(&self, points: &mut [u64], addends: &[u64], pairs: &[Pair]) {
        for &Pair { target, source } in pairs {
            points[target as usize] = points[target as usize].wrapping_add(addends[source as usize]);
        }
    }
    fn combine(&self, points: &mut [u64], others: &[u64], pairs: &[Pair]) {
        self.accumulate(points, others, pairs);
    }
    fn equals(&self, points: &[u64], addends: &[u64], pairs: &[Pair], equal: &mut Vec<bool>) {
        equal.extend(pairs.iter().map(|pair| points[pair.target as usize] == addends[pair.source as usize]));
    }
    fn encode(&self, points: &[u64], bytes: &mut Vec<u8>) {
        bytes.extend(points.iter().flat_map(|&point| u128::from(point).to_le_bytes()));
    }
    fn decode(&self, bytes: &[u8], addends: &mut Vec<u64>) -> Result<(), usize> {
        let values = bytes.as_chunks().0.iter().map(|&bytes| u128::from_le_bytes(bytes));
        let values: Result<Vec<_>, _> = values.enumerate().map(|(i, value)| u64::try_from(value).or(Err(i))).collect();
        addends.extend(values?);
        Ok(())
    }
}

const LAYOUTS: [Layout; 2] = [Layout::Walk, Layout::Trees];

pub(crate) const BEACON: Beacon = Beacon::new([0x5a; 32]);

fn on(backend: Backend) -> Namespace {
    Namespace::around("sum", BEACON, backend, Sum::<false>)
}

pub(crate) fn namespace() -> Namespace {
    on(Backend::cached())
}

pub(crate) fn ids(rng: &mut TestRng, count: usize) -> Vec<Vec<u8>> {
    (0..count).map(|_| rng.random::<[u8; 32]>().to_vec()).collect()
}

/// Distinct items of up to 200 bytes, some of which end in zeros.
pub(crate) fn mixed(rng: &mut TestRng, count: usize) -> Vec<Vec<u8>> {
    let (mut items, mut seen) = (Vec::new(), BTreeSet::new());
    while items.len() < count {
        let longest = [4, 40, 200][rng.random_range(0..3)];
        let mut item = vec![0; rng.random_range(0..=longest)];
        let filled = if rng.random_ratio(1, 4) { item.len() / 4 } else { item.len() };
        rng.fill_bytes(&mut item[..filled]);
        if seen.insert(item.clone()) {
            items.push(item);
        }
    }
    items
}

/// A quick run of a property, which is the same each time.
pub(crate) fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Up to `most` items like those of [`mixed`], and IDs.
pub(crate) fn items(most: usize) -> impl Strategy<Value = Vec<Vec<u8>>> {
    let item = (collection::vec(any::<u8>(), 0..=8), prop_oneof![0..=4usize, Just(32), 0..=200usize], any::<bool>());
    let item = item.prop_map(|(start, len, ends_in_zeros)| {
        let rest = core::iter::repeat(if ends_in_zeros { 0 } else { 0xa5 });
        Vec::from_iter(start.into_iter().chain(rest).take(len))
    });
    collection::btree_set(item, 0..=most).prop_map(Vec::from_iter)
}

fn entries(items: &[Vec<u8>], inline: usize) -> Vec<Entry> {
    let entry = |item: &Vec<u8>| match item.len() <= inline {
        true => Entry::Item(item.clone()),
        false => Entry::Sha256(<sha2::Sha256 as sha2::Digest>::digest(item).into()),
    };
    items.iter().map(entry).collect::<BTreeSet<_>>().into_iter().collect()
}

fn read(bytes: &[u8], limits: &Limits) -> Result<Sketch, Error> {
    Sketch::from_bytes_in(&namespace(), &Settings::default(), bytes, limits)
}

fn sketch_with(namespace: &Namespace, settings: &Settings, items: &[impl AsRef<[u8]>], cells: usize) -> Sketch {
    let mut sketch = Sketch::with_settings(namespace, settings, cells).unwrap();
    sketch.insert_all(items);
    sketch
}

pub(crate) fn sketch(items: &[impl AsRef<[u8]>], cells: usize) -> Sketch {
    sketch_with(&namespace(), &Settings::default(), items, cells)
}

pub(crate) fn bytes(sketch: &Sketch) -> Vec<u8> {
    sketch.to_bytes().unwrap()
}
