//! The paper's layout, in which an item walks along the cells with growing steps.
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

mod buckets;
mod generator;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use alloc::vec::Vec;

pub(crate) use buckets::Buckets;
pub use generator::Generator;
use generator::{Stream, Xoroshiro128, Xoshiro256};

use crate::{
    backend::Backend,
    group::{ItemHash, Pair},
};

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

/// Of cell j ≥ 1.
pub(super) fn density(j: u64) -> (u64, u64) {
    (8 * (j + 1), (2 * j + 3) * (2 * j + 3))
}

/// Enough cells 99 times in 100, for d ≥ 2 differences.
///
/// The mean tends to 1.35 d, with a spread that grows as √d; and a small difference can stall on two items that happen
/// to keep together. The formula lies at or above the 99.5th percentiles of a simulation:
///
/// | d | 2 | 4 | 8 | 16 | 32 | 100 | 400 | 1000 | 10,000 |
/// |---|---|---|---|---|---|---|---|---|---|
/// | Trials | 40,000 | 40,000 | 40,000 | 40,000 | 40,000 | 6000 | 6000 | 2000 | 400 |
/// | Cells | 12 | 21 | 34 | 51 | 77 | 178 | 614 | 1465 | 13,843 |
/// | Formula | 14 | 23 | 38 | 54 | 80 | 186 | 624 | 1474 | 13,920 |
pub(super) fn cells_for(d: u128) -> u128 {
    (136 * d).div_ceil(100) + (9 * d).isqrt() + (2 * d + 3).min(20)
}

/// Appends the additions that put some items into the slots.
#[cfg_attr(not(all(target_arch = "x86_64", target_feature = "sse2")), expect(unused_variables))]
pub(super) fn place(
    generator: Generator,
    backend: Backend,
    seeds: &[ItemHash],
    buckets: &Buckets,
    pairs: &mut Vec<Pair>,
) {
    if buckets.start >= buckets.end {
        return;
    }
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    if generator == Generator::Xoroshiro128 && x86::walk(backend, seeds, buckets, pairs) {
        return;
    }
    let walk = match generator {
        Generator::Xoroshiro128 => walk::<Xoroshiro128>,
        Generator::Xoshiro256 => walk::<Xoshiro256>,
        #[cfg(feature = "lab")]
        Generator::ChaCha8 => walk::<chacha20::ChaCha8Rng>,
        #[cfg(feature = "lab")]
        Generator::Mcg64 => walk::<generator::Mcg64>,
    };
    walk(seeds, buckets, pairs);
}

/// An item on its way along the cells.
struct Walk<S> {
    stream: S,
    stretch: f64,
    cell: u32,
    /// The dense cells so far, as bits; later, the position of the pair that waits for the second cell of a couple.
    held: u32,
}

fn walk<S: Stream>(seeds: &[ItemHash], buckets: &Buckets, pairs: &mut Vec<Pair>) {
    let walks =
        &mut seeds.iter().map(|seed| Walk { stream: S::new(seed), stretch: 0.0, cell: 0, held: 0 }).collect::<Vec<_>>();
    let live = &mut alloc::vec![0; seeds.len()];
    advance(walks, live, buckets.start, |_, _, _| {});
    if buckets.dense > 0 {
        advance(walks, live, buckets.dense, |walk, _, _| walk.held |= 1 << walk.cell);
        pairs.extend(walks.iter().zip(0..).map(|(walk, source)| Pair { target: buckets.pattern(walk.held), source }));
        advance(walks, live, buckets.coupled, |walk, source, round| {
            if round % 2 == 0 {
                walk.held = pairs.len() as u32;
                pairs.push(Pair { target: walk.cell, source });
            } else {
                let first = &mut pairs[walk.held as usize].target;
                *first = buckets.couple(*first, walk.cell);
            }
        });
    }
    advance(walks, live, buckets.end, |walk, source, _| {
        pairs.push(Pair { target: walk.cell - buckets.origin, source })
    });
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
                let (buckets, mut pairs) = (Buckets::none(start..Scheme::MAX_CELLS), Vec::new());
                place(Generator::Xoroshiro128, backend, &seeds, &buckets, &mut pairs);
                pairs.sort_by_key(|pair| (pair.source, pair.target));
                pairs
            };
            let expected = sorted(Backend::PORTABLE);
            assert!(expected.len() > 500);
            Backend::PORTABLE.with_each_schedule().for_each(|each| assert!(sorted(each) == expected, "{each:#}"));
        }
    }
}
