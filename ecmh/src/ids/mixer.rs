//! From an ID to its paths and its tally.
//!
//! An ID is as good as a hash already, but some of its bits are fixed or biased. A few Feistel rounds spread the others
//! over 128 bits, for far less than SHA-256 costs. This is no cryptographic hash: `docs/security.md` says what is
//! assumed of it.

use crate::{
    Namespace,
    group::ItemHash,
    hash::{Message, Salted},
};

/// 2^64 over the golden ratio.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A mixed ID. Its first eight bytes are the tally, and its last 16 are what the trees read of a seed.
pub(crate) type Seed = ItemHash;

/// The keys of the rounds.
#[derive(Clone, Copy)]
pub(crate) struct Mixer([u64; 4]);

impl Mixer {
    /// A namespace's public mixer, or a secret one.
    pub(crate) fn new(namespace: &Namespace, key: Option<&[u8; 32]>) -> Self {
        let salted = Salted::new("ephemeral-ecmh/mix", key.unwrap_or(namespace.seed()), namespace.backend());
        let keys = salted.hash(Message { bytes: namespace.seed(), kind: 0 });
        Self(core::array::from_fn(|i| u64::from_le_bytes(keys.as_chunks().0[i])))
    }

    #[inline]
    pub(crate) fn seed(&self, id: &[u8]) -> Seed {
        let (whole, rest) = id.as_chunks::<16>();
        let mut state = whole.iter().fold([0; 2], |state, block| self.absorb(state, block));
        if !rest.is_empty() {
            let mut padded = [0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            state = self.absorb(state, &padded);
        }
        let [_, check] = self.0[..2].iter().fold(state, round);
        [check & !0xff | 1, 0, state[0], state[1]].map(u64::to_le_bytes).as_flattened().as_chunks().0[0]
    }

    /// Where an ID lies in the tree of [nodes](super::Node).
    pub(crate) fn key(&self, id: &[u8]) -> u32 {
        key(&self.seed(id))
    }

    #[inline]
    fn absorb(&self, [a, b]: [u64; 2], block: &[u8; 16]) -> [u64; 2] {
        let block = u128::from_le_bytes(*block);
        self.0.iter().fold([a ^ block as u64, b ^ (block >> 64) as u64], round)
    }
}

#[inline(always)]
fn round([a, b]: [u64; 2], key: &u64) -> [u64; 2] {
    let product = u128::from(b ^ key) * u128::from(MULTIPLIER);
    [b, a ^ product as u64 ^ (product >> 64) as u64]
}

#[inline(always)]
pub(super) fn tally(seed: &Seed) -> u64 {
    u64::from_le_bytes(seed.as_chunks().0[0])
}

/// The turns of the path in tree 0 or 1, with the choice of that tree as the first and highest.
#[inline(always)]
pub(super) fn key(seed: &Seed) -> u32 {
    let [choice, path] = [4, 5].map(|word| u32::from_le_bytes(seed.as_chunks().0[word]));
    (path << 1 | choice & 1).reverse_bits()
}
