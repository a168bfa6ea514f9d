//! Other people's crates, each used the fastest way that its interface allows.

use anyhow::Result;
use fiat_crypto::poly1305_64 as fiat;
use negentropy::{Id, Negentropy, NegentropyStorageVector};
use riblt::{RatelessIBLT, Symbol, UnmanagedRatelessIBLT};
use solana_lattice_hash::lt_hash::LtHash;

use crate::{
    inputs::Item,
    suites::fields::{operator, word},
    timing::Work,
};

#[derive(Clone, Debug)]
struct RibltItem(Item);

impl Symbol for RibltItem {
    const BYTE_ARRAY_LENGTH: usize = 32;

    fn encode_to_bytes(&self) -> Vec<u8> {
        self.0.to_vec()
    }

    fn decode_from_bytes(bytes: &Vec<u8>) -> Self {
        Self(bytes.as_chunks().0[0])
    }
}

/// The crate makes cells 1024 at a time, so a decoding is tried after each such block, and no block is made unused.
pub fn riblt(sets: &[Vec<Item>; 2]) -> Result<usize> {
    let mut sides = sets.each_ref().map(|set| RatelessIBLT::new(set.iter().copied().map(RibltItem)));
    loop {
        let [local, remote] =
            sides.each_ref().map(|side| UnmanagedRatelessIBLT { coded_symbols: side.coded_symbols.clone() });
        let mut difference = local.collapse(&remote);
        let found = difference.peel_all_symbols().len();
        if difference.is_empty() {
            return Ok(found);
        }
        sides.iter_mut().for_each(|side| side.extend_coded_symbols(side.coded_symbols.len()));
    }
}

/// IDs carry no timestamps, so the differences lie all over their order. Frames have no limit.
pub fn negentropy(sets: &[Vec<Item>; 2]) -> Result<[usize; 3]> {
    let [client, server] = sets.each_ref().map(|set| {
        let mut storage = NegentropyStorageVector::with_capacity(set.len());
        set.iter().try_for_each(|&item| storage.insert(0, Id::from_byte_array(item)))?;
        storage.seal()?;
        Negentropy::owned(storage, 0)
    });
    let (mut client, mut server, mut have, mut need) = (client?, server?, Vec::new(), Vec::new());
    let (mut query, mut bytes, mut round_trips) = (Some(client.initiate()?), 0, 0);
    while let Some(message) = query {
        let answer = server.reconcile(&message)?;
        bytes += message.len() + answer.len();
        round_trips += 1;
        query = client.reconcile_with_ids(&answer, &mut have, &mut need)?;
    }
    Ok([have.len() + need.len(), bytes, round_trips])
}

pub fn lattice_hash(items: &[Item]) -> [u8; 32] {
    let mut sum = LtHash::identity();
    for item in items {
        sum.mix_in(&LtHash::with(blake3::Hasher::new().update(item)));
    }
    sum.checksum().0
}

pub fn fiat_fp130() -> Work {
    let element = |item| fiat::fiat_poly1305_tight_field_element([0, 1, 2].map(|limb| word(&item, limb) >> 21));
    operator(element, |mut x, y| {
        let [a, b] = [x.0, y.0].map(fiat::fiat_poly1305_loose_field_element);
        fiat::fiat_poly1305_carry_mul(&mut x, &a, &b);
        x
    })
}

pub fn plonky3_goldilocks() -> Work {
    operator(|item| p3_goldilocks::Goldilocks::new(word(&item, 0)), |x, y| x * y)
}
