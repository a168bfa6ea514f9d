//! From the hashes of items to their seeds, and from those to additions.

use alloc::vec::Vec;

use super::{Generator, Plan, walk};
use crate::{
    Namespace,
    backend::Backend,
    group::{ItemHash, Pair},
    hash::{Message, Salted},
};

const TAG: &str = "ephemeral-ecmh/schedule";

/// The way from an item's hash to the seed that chooses its cells, and the generator that a walk takes it for.
#[derive(Clone)]
pub(crate) struct Schedule {
    generator: Generator,
    /// The hash of an item's hash that gives the seed, unless the group leaves enough of the first one unread.
    reseed: Option<Salted>,
    backend: Backend,
}

impl Schedule {
    /// With a secret key, and with a generator other than the group's own, if they are given.
    pub(crate) fn new(namespace: &Namespace, key: Option<&[u8; 32]>, generator: Option<Generator>) -> Self {
        let (backend, whole) = (namespace.backend(), namespace.checksum().reads_whole_hash());
        let generator = generator.unwrap_or(Generator::own(whole));
        let public = (whole || generator.reads_whole_seed()).then_some(namespace.seed());
        Self { generator, reseed: key.or(public).map(|salt| Salted::new(TAG, salt, backend)), backend }
    }

    pub(crate) fn generator(&self) -> Generator {
        self.generator
    }
}

/// The buffers in which additions are listed.
#[derive(Default)]
pub(crate) struct Placer {
    seeds: Vec<ItemHash>,
    pairs: Vec<Pair>,
}

impl Placer {
    /// The additions that put some items into the slots of a plan. A source is an index in `hashes`.
    pub(crate) fn place(&mut self, schedule: &Schedule, hashes: &[ItemHash], plan: &Plan) -> &[Pair] {
        let mut seeds = hashes;
        if let Some(salted) = &schedule.reseed {
            self.seeds.clear();
            salted.hash_all(hashes.iter().map(|hash| Message { bytes: hash, kind: 0 }), &mut self.seeds);
            seeds = &self.seeds;
        }
        self.pairs.clear();
        match plan {
            Plan::Walk(buckets) => walk::place(schedule.generator, schedule.backend, seeds, buckets, &mut self.pairs),
            Plan::Trees(leaves) => leaves.place(seeds, &mut self.pairs),
        }
        &self.pairs
    }
}
