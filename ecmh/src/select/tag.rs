//! The tagged hashes from which seeds, candidates, points and the bases of the primality test are drawn.

use sha2::{Digest, Sha256};

/// A tagged hash: SHA-256 after a block that holds the hash of the tag twice.
#[derive(Clone)]
pub struct Tag(Sha256);

impl Tag {
    /// The tag `ephemeral-ecmh/` followed by these parts.
    pub fn new(parts: &[&str]) -> Self {
        let tag = parts.iter().fold(Sha256::new_with_prefix("ephemeral-ecmh/"), Sha256::chain_update).finalize();
        Self(Sha256::new_with_prefix(tag).chain_update(tag))
    }

    pub fn hash(&self, parts: &[&[u8]]) -> [u8; 32] {
        parts.iter().fold(self.0.clone(), Sha256::chain_update).finalize().into()
    }
}
