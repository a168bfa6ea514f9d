//! Which cells an item is added to.
//!
//! Every item is in cell 0. From cell i the paper jumps ahead by ⌈(i + 1.5)(1/√u − 1)⌉ for a uniform u, so that the
//! next cell lies beyond j with probability ((i + 1.5)/(j + 1.5))². That is a product of one factor for each cell
//! passed over, so cells are hit independently, cell j ≥ 1 with probability
//!
//! ```text
//! 1 − ((j + 0.5)/(j + 1.5))² = 8(j + 1)/(2j + 3)² ≈ 1/(1 + j/2).
//! ```
//!
//! The larger of two uniform values is distributed as √u, which saves the square root: with M one more than the larger
//! half of a 64-bit output, the gap is 1 + ⌊(i + 1.5)(2^32/M − 1)⌋. These are correctly rounded `f64` operations, and
//! give the same cells on every CPU.
//!
//! A walk keeps no state between calls. It starts from the seeds, and takes one step for each of many items in turn, so
//! that neighbouring steps are independent, and so are the additions that they yield. The plain walk is in this file,
//! and the default generator has one for each of x86's wider vector units too.

mod generator;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use alloc::vec::Vec;

pub use generator::Generator;
use generator::{Stream, Xoroshiro128, Xoshiro256};

use super::{Settings, buckets::Layout};
use crate::{
    Namespace,
    backend::Backend,
    group::{ItemHash, Pair},
    hash::{Message, Salted},
};

const TAG: &str = "ephemeral-ecmh/schedule";

/// 2^32/M − 1, for a generator's output.
#[inline(always)]
fn stretch(output: u64) -> f64 {
    let larger = (output as u32).max((output >> 32) as u32);
    4294967296.0 / (f64::from(larger) + 1.0) - 1.0
}

/// The cell after `cell`, or `u32::MAX` if it is further than that.
#[inline(always)]
fn next_cell(cell: u32, stretch: f64) -> u32 {
    (cell + 1).saturating_add(((f64::from(cell) + 1.5) * stretch) as u32)
}

/// The probability that an item is in a cell, as a numerator and a denominator.
pub(crate) fn density(cell: usize) -> (u64, u64) {
    let j = cell as u64;
    if j == 0 { (1, 1) } else { (8 * (j + 1), (2 * j + 3) * (2 * j + 3)) }
}

/// A generator, and the way from an item's hash to its seed.
#[derive(Clone)]
pub(crate) struct Schedule {
    generator: Generator,
    /// The hash of an item's hash that gives the seed, unless the group leaves enough of the first one unread.
    reseed: Option<Salted>,
    #[cfg_attr(not(all(target_arch = "x86_64", target_feature = "sse2")), expect(dead_code))]
    backend: Backend,
}

impl Schedule {
    pub(super) fn new(namespace: &Namespace, settings: &Settings) -> Self {
        let (backend, whole) = (namespace.backend(), namespace.checksum().reads_whole_hash());
        let generator = settings.generator.unwrap_or(Generator::own(whole));
        let public = (whole || generator.reads_whole_seed()).then_some(namespace.seed());
        let reseed = settings.schedule_key.as_ref().or(public).map(|salt| Salted::new(TAG, salt, backend));
        Self { generator, reseed, backend }
    }

    pub(crate) fn generator(&self) -> Generator {
        self.generator
    }
}

/// The buffers of a walk.
#[derive(Default)]
pub(super) struct Walker {
    seeds: Vec<ItemHash>,
    pairs: Vec<Pair>,
}

impl Walker {
    /// The additions that put some items into the slots of a layout. A source is an index in `hashes`.
    pub(super) fn walk(&mut self, schedule: &Schedule, hashes: &[ItemHash], layout: &Layout) -> &[Pair] {
        let mut seeds = hashes;
        if let Some(salted) = &schedule.reseed {
            self.seeds.clear();
            salted.hash_all(hashes.iter().map(|hash| Message { bytes: hash, kind: 0 }), &mut self.seeds);
            seeds = &self.seeds;
        }
        self.pairs.clear();
        if layout.start < layout.end {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            if schedule.generator == Generator::Xoroshiro128
                && x86::walk(schedule.backend, seeds, layout, &mut self.pairs)
            {
                return &self.pairs;
            }
            let walk = match schedule.generator {
                Generator::Xoroshiro128 => walk::<Xoroshiro128>,
                Generator::Xoshiro256 => walk::<Xoshiro256>,
                #[cfg(feature = "lab")]
                Generator::ChaCha8 => walk::<chacha20::ChaCha8Rng>,
                #[cfg(feature = "lab")]
                Generator::Mcg64 => walk::<generator::Mcg64>,
            };
            walk(seeds, layout, &mut self.pairs);
        }
        &self.pairs
    }
}

/// An item on its way along the cells.
struct Walk<S> {
    stream: S,
    stretch: f64,
    cell: u32,
    /// The dense cells so far, as bits; later, the position of the pair that waits for the second cell of a couple.
    held: u32,
}

fn walk<S: Stream>(seeds: &[ItemHash], layout: &Layout, pairs: &mut Vec<Pair>) {
    let walks =
        &mut seeds.iter().map(|seed| Walk { stream: S::new(seed), stretch: 0.0, cell: 0, held: 0 }).collect::<Vec<_>>();
    let live = &mut alloc::vec![0; seeds.len()];
    advance(walks, live, layout.start, |_, _, _| {});
    if layout.dense > 0 {
        advance(walks, live, layout.dense, |walk, _, _| walk.held |= 1 << walk.cell);
        pairs.extend(walks.iter().zip(0..).map(|(walk, source)| Pair { target: layout.pattern(walk.held), source }));
        advance(walks, live, layout.coupled, |walk, source, round| {
            if round % 2 == 0 {
                walk.held = pairs.len() as u32;
                pairs.push(Pair { target: walk.cell, source });
            } else {
                let first = &mut pairs[walk.held as usize].target;
                *first = layout.couple(*first, walk.cell);
            }
        });
    }
    advance(walks, live, layout.end, |walk, source, _| pairs.push(Pair { target: walk.cell - layout.origin, source }));
}

/// Takes every walk to its first cell from `bound` on, in rounds, and visits the cells that it leaves.
///
/// A step is a long chain of instructions, and a CPU overlaps more of them when it is cut into three short loops.
/// Whether a walk goes on is unpredictable, so it is listed for the next round regardless, and kept by a count.
#[inline(always)]
fn advance<S: Stream>(
    walks: &mut [Walk<S>],
    live: &mut [u32],
    bound: u32,
    mut visit: impl FnMut(&mut Walk<S>, u32, u32),
) {
    let mut count = 0;
    for (walk, source) in walks.iter().zip(0..) {
        live[count] = source;
        count += usize::from(walk.cell < bound);
    }
    let mut round = 0;
    while count > 0 {
        for &source in &live[..count] {
            let walk = &mut walks[source as usize];
            walk.stretch = stretch(walk.stream.next());
        }
        for &source in &live[..count] {
            let walk = &mut walks[source as usize];
            visit(walk, source, round);
            walk.cell = next_cell(walk.cell, walk.stretch);
        }
        for index in 0..core::mem::take(&mut count) {
            live[count] = live[index];
            count += usize::from(walks[live[count] as usize].cell < bound);
        }
        round += 1;
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::riblt::Scheme;

    /// No sketch that a test could hold reaches the cells where a vector's conversions saturate.
    #[test]
    fn every_back_end_walks_to_the_last_cell_alike() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut seeds: Vec<ItemHash> = (0..509).map(|_| rng.random()).collect();
        seeds[3] = [0; 32];
        seeds[4] = [255; 32];
        for start in [0, 1000, Scheme::MAX_CELLS / 2] {
            let sorted = |backend| {
                let schedule = Schedule { generator: Generator::Xoroshiro128, reseed: None, backend };
                let mut pairs =
                    Walker::default().walk(&schedule, &seeds, &Layout::plain(start..Scheme::MAX_CELLS)).to_vec();
                pairs.sort_by_key(|pair| (pair.source, pair.target));
                pairs
            };
            let expected = sorted(Backend::PORTABLE);
            assert!(expected.len() > 500);
            Backend::available().for_each(|backend| assert!(sorted(backend) == expected, "{backend}"));
        }
    }
}
