//! Seeded inputs, the same in every run.

use ecmh::Beacon;
pub use ecmh_report::CELLS;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// An item of the benchmarks. It also serves as a hash, or as an ID.
pub type Item = [u8; 32];

/// The study's set size for timing an encoder.
pub const ITEMS: usize = 3500;

/// Random items without end.
pub fn stream(seed: u64) -> impl Iterator<Item = Item> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(move || rng.random::<[u64; 4]>().map(u64::to_le_bytes).as_flattened().as_chunks().0[0])
}

/// So many random items.
pub fn items(count: usize, seed: u64) -> Vec<Item> {
    stream(seed).take(count).collect()
}

/// Two sets with items in common, and half of the differences each. Their own items are the first and the last.
pub fn sets(common: usize, differences: usize, seed: u64) -> [Vec<Item>; 2] {
    let all = items(common + differences, seed);
    [all[..common + differences / 2].to_vec(), all[differences / 2..].to_vec()]
}

/// A beacon value.
pub fn beacon(seed: u64) -> Beacon {
    Beacon::new(items(1, !seed)[0])
}
