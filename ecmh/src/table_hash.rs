//! The hash that places keys in the library's tables.
//!
//! The keys are items or their salted hashes, and the salt is public. Whoever also knew where a key goes could author items
//! that all go to one end of a table, at a few hashes each, and make every insertion scan them all. So each table
//! places its keys under a secret of its own.

use alloc::boxed::Box;
use core::{
    hash::{Hash, Hasher},
    sync::atomic::{AtomicUsize, Ordering},
};

use foldhash::{SharedSeed, fast::FoldHasher};
use once_cell::race::OnceBox;
use sha2::{Digest, Sha256};

/// A hash of what the application gave [`seed_hash_tables`].
static SECRET: OnceBox<[u8; 32]> = OnceBox::new();
static TABLES: AtomicUsize = AtomicUsize::new(0);

/// Gives the library 32 fresh random bytes, from which all later hash tables take their secret seeds.
///
/// With the feature `std`, the tables are seeded by the operating system, and this is not needed. Without it, and on
/// `wasm32-unknown-unknown`, the library has no other randomness: call this before any items are added, or their
/// authors can make that take quadratic time. Only the first call counts, and starting a
/// [`Client`](crate::session::Client) is one.
pub fn seed_hash_tables(secret: [u8; 32]) {
    SECRET.get_or_init(|| Box::new(Sha256::digest([&b"ephemeral-ecmh/tables"[..], &secret].concat()).into()));
}

/// One table's hash function.
#[derive(Clone)]
pub(crate) struct TableHash {
    own: u64,
    shared: SharedSeed,
}

impl TableHash {
    pub(crate) fn new() -> Self {
        Self::derive(SECRET.get(), TABLES.fetch_add(1, Ordering::Relaxed))
    }

    fn derive(secret: Option<&[u8; 32]>, table: usize) -> Self {
        let mut seed = Sha256::new_with_prefix(secret.unwrap_or(&[0; 32]));
        seed.update(table.to_le_bytes());
        #[cfg(feature = "std")]
        for word in [0, 1] {
            seed.update(core::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), word).to_le_bytes());
        }
        // Where addresses are randomised, they are better than nothing.
        seed.update((&raw const seed).addr().to_le_bytes());
        let seed = seed.finalize();
        let [own, shared] = [0, 1].map(|word| u64::from_le_bytes(seed.as_chunks().0[word]));
        Self { own, shared: SharedSeed::from_u64(shared) }
    }

    #[inline]
    pub(crate) fn of(&self, key: impl Hash) -> u64 {
        let mut hasher = FoldHasher::with_seed(self.own, &self.shared);
        key.hash(&mut hasher);
        hasher.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every call has the same addresses and the same table number, as in two runs of one program.
    #[test]
    fn a_table_is_placed_by_a_secret_and_not_by_addresses() {
        let [first, again, other] = [1, 1, 2].map(|byte| TableHash::derive(Some(&[byte; 32]), 0).of(7));
        assert_ne!(first, other);
        assert_eq!(first == again, cfg!(not(feature = "std")));
    }
}
