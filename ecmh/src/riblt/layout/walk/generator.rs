//! The generators that drive a walk.
//!
//! They need not be cryptographic, as each seed is a salted hash. A seed must be wide, though: two items with equal
//! seeds share every cell, and no number of cells separates them.

use core::fmt;

/// The source of a walk's gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Generator {
    /// xoroshiro128++ of Blackman and Vigna: the small curves' own.
    Xoroshiro128,
    /// xoshiro256++ of Blackman and Vigna: the fixed 128-bit groups' own.
    Xoshiro256,
    /// The keystream of ChaCha with eight rounds.
    #[cfg(feature = "lab")]
    ChaCha8,
    /// The RIBLT paper's multiplicative generator. **Insecure**: 2^32 hashes find two items with one seed.
    #[cfg(feature = "lab")]
    Mcg64,
}

impl Generator {
    /// Every generator of this build, by its number in a header.
    pub(crate) const CODES: &[(u8, Self)] = &[
        (0, Self::Xoroshiro128),
        (1, Self::Xoshiro256),
        #[cfg(feature = "lab")]
        (128, Self::ChaCha8),
        #[cfg(feature = "lab")]
        (129, Self::Mcg64),
    ];

    /// The generator of a fixed 128-bit group, or else of a small curve: a seed as wide as the group is strong.
    pub(crate) fn own(is_fixed: bool) -> Self {
        if is_fixed { Self::Xoshiro256 } else { Self::Xoroshiro128 }
    }

    /// Whether it reads all 32 bytes of a seed, and not just the last 16.
    pub(crate) fn reads_whole_seed(self) -> bool {
        match self {
            Self::Xoroshiro128 => false,
            Self::Xoshiro256 => true,
            #[cfg(feature = "lab")]
            Self::ChaCha8 => true,
            #[cfg(feature = "lab")]
            Self::Mcg64 => false,
        }
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Xoroshiro128 => "xoroshiro128++",
            Self::Xoshiro256 => "xoshiro256++",
            #[cfg(feature = "lab")]
            Self::ChaCha8 => "chacha8",
            #[cfg(feature = "lab")]
            Self::Mcg64 => "mcg64",
        })
    }
}

/// A generator's state. A zero state gives zeros for ever, which are the longest gaps, and so does no harm.
pub(super) trait Stream {
    fn new(seed: &[u8; 32]) -> Self;
    fn next(&mut self) -> u64;
}

fn word(seed: &[u8; 32], index: usize) -> u64 {
    u64::from_le_bytes(seed.as_chunks().0[index])
}

pub(super) struct Xoroshiro128(u64, u64);

impl Stream for Xoroshiro128 {
    fn new(seed: &[u8; 32]) -> Self {
        Self(word(seed, 2), word(seed, 3))
    }

    fn next(&mut self) -> u64 {
        let Self(a, b) = *self;
        let mixed = a ^ b;
        *self = Self(a.rotate_left(49) ^ mixed ^ mixed << 21, mixed.rotate_left(28));
        a.wrapping_add(b).rotate_left(17).wrapping_add(a)
    }
}

pub(super) struct Xoshiro256([u64; 4]);

impl Stream for Xoshiro256 {
    fn new(seed: &[u8; 32]) -> Self {
        Self([0, 1, 2, 3].map(|index| word(seed, index)))
    }

    fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, (b ^ d).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }
}

#[cfg(feature = "lab")]
impl Stream for chacha20::ChaCha8Rng {
    fn new(seed: &[u8; 32]) -> Self {
        chacha20::rand_core::SeedableRng::from_seed(*seed)
    }

    fn next(&mut self) -> u64 {
        chacha20::rand_core::Rng::next_u64(self)
    }
}

#[cfg(feature = "lab")]
pub(super) struct Mcg64(u64);

#[cfg(feature = "lab")]
impl Stream for Mcg64 {
    fn new(seed: &[u8; 32]) -> Self {
        Self(word(seed, 2))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(0xda94_2042_e4dd_58b5);
        self.0
    }
}
