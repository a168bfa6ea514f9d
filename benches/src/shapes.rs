//! Other shapes of the trees layout, by a simulation that shares no code with the library.
//!
//! The library's shape has eight trees, of which two are base trees, and gives an eighth of the items seven paths.
//!
//! - Three paths are the fewest with which peeling is reliable, and each path is an addition.
//! - A few heavy items raise the load that peeling can bear, and so save cells. More of them, or sixteen trees, save
//!   a few cells in a hundred on large differences, and take more additions.
//! - The roots of the base trees add up to the whole set. Without them small differences decode a little sooner, but
//!   that sum takes one more addition for every item.
//!
//! Two items can share all their leaves, and the chance of that falls only as the cube of the cells. So a small
//! difference needs more cells on the trees than on the walk to be sure of decoding.

use std::fmt;

use ecmh_report::{Profile, Shaping};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::sizing;

/// How items are spread over trees. Each has three paths, and a heavy one more.
#[derive(Clone, Copy, Debug)]
struct Shape {
    /// The number of trees.
    trees: usize,
    /// Every item is in exactly one of this many, whose roots add up to the whole set. With none, that sum takes a cell
    /// and an addition of its own.
    base: usize,
    /// The share of the items that are heavy.
    heavy: f64,
    /// The paths of a heavy item.
    heavy_paths: usize,
}

/// The library's shape, and then the others that were considered.
const SHAPES: [Shape; 8] = [
    Shape { trees: 8, base: 2, heavy: 0.125, heavy_paths: 7 },
    Shape { trees: 8, base: 2, heavy: 0.0, heavy_paths: 3 },
    Shape { trees: 8, base: 2, heavy: 0.1875, heavy_paths: 7 },
    Shape { trees: 8, base: 3, heavy: 0.15, heavy_paths: 6 },
    Shape { trees: 8, base: 0, heavy: 0.1, heavy_paths: 8 },
    Shape { trees: 3, base: 1, heavy: 0.0, heavy_paths: 3 },
    Shape { trees: 16, base: 4, heavy: 0.09375, heavy_paths: 13 },
    Shape { trees: 16, base: 5, heavy: 0.0625, heavy_paths: 12 },
];

/// Trials of each shape, at four sizes of difference.
pub fn sweep(profile: Profile) -> Vec<Shaping> {
    let mut rows = Vec::new();
    for shape in SHAPES {
        for (differences, trials) in [(30, 4000), (100, 4000), (1000, 1000), (10_000, 100)] {
            let (mean, p99) = sizing::mean_and_p99(&shape.cells_needed(differences, profile.scale(trials)));
            rows.push(Shaping { shape: shape.to_string(), additions: shape.additions(), differences, mean, p99 });
        }
    }
    rows
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} trees, {} of them base", self.trees, self.base)?;
        if self.heavy > 0.0 {
            write!(f, "; {:.1}% of items with {} paths", 100.0 * self.heavy, self.heavy_paths)?;
        }
        Ok(())
    }
}

/// A tree, and the turns that are taken in it, the first in the lowest bit.
type Path = (usize, u32);

impl Shape {
    /// The additions that an item takes, on average.
    fn additions(self) -> f64 {
        3.0 + self.heavy * (self.heavy_paths - 3) as f64 + f64::from(self.base == 0)
    }

    /// The fewest cells that decode each of some random differences, sorted.
    fn cells_needed(self, differences: usize, trials: usize) -> Vec<usize> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(differences as u64);
        let mut needed = Vec::new();
        for _ in 0..trials {
            let items = Vec::from_iter((0..differences).map(|_| self.draw(&mut rng)));
            // One more cell only splits a leaf, so it never spoils decoding.
            let (mut too_few, mut enough) = (differences - 1, differences + differences / 2);
            while !self.decodes(&items, enough) {
                (too_few, enough) = (enough, 2 * enough);
            }
            while enough - too_few > 1 {
                let middle = too_few.midpoint(enough);
                *if self.decodes(&items, middle) { &mut enough } else { &mut too_few } = middle;
            }
            needed.push(enough + usize::from(self.base == 0));
        }
        needed.sort_unstable();
        needed
    }

    fn draw(self, rng: &mut Xoshiro256PlusPlus) -> Vec<Path> {
        let count = if rng.random_bool(self.heavy) { self.heavy_paths } else { 3 };
        let mut paths = Vec::new();
        while paths.len() < count {
            let tree =
                rng.random_range(if paths.is_empty() && self.base > 0 { 0..self.base } else { self.base..self.trees });
            if paths.iter().all(|&(taken, _)| taken != tree) {
                paths.push((tree, rng.random()));
            }
        }
        paths
    }

    fn leaf(self, (tree, turns): Path, cells: usize) -> Option<usize> {
        if tree >= cells {
            return (tree < self.base).then_some(0);
        }
        let leaves = (cells - tree).div_ceil(self.trees);
        let size = leaves.next_power_of_two();
        let split = turns as usize % size;
        Some(self.trees * if split < leaves { split } else { split - size / 2 } + tree)
    }

    fn decodes(self, items: &[Vec<Path>], cells: usize) -> bool {
        let leaves_of = |item: usize| items[item].iter().filter_map(|&path| self.leaf(path, cells));
        // How many items each leaf holds, and the XOR of their numbers.
        let mut leaves = vec![(0, 0); cells];
        for item in 0..items.len() {
            leaves_of(item).for_each(|leaf| leaves[leaf] = (leaves[leaf].0 + 1, leaves[leaf].1 ^ item));
        }
        let (mut queue, mut found) = (Vec::from_iter(0..cells), 0);
        while let Some(leaf) = queue.pop() {
            let (1, item) = leaves[leaf] else { continue };
            found += 1;
            for leaf in leaves_of(item) {
                leaves[leaf] = (leaves[leaf].0 - 1, leaves[leaf].1 ^ item);
                queue.push(leaf);
            }
        }
        found == items.len()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_shape_takes_as_many_cells_as_the_library() {
        let simulated = super::SHAPES[0].cells_needed(100, 300)[150];
        let real = crate::sizing::measure(ecmh::Layout::Trees, 100, 300).unwrap().mean;
        assert!((123..132).contains(&simulated) && (126.0..136.0).contains(&real), "{simulated} and {real}");
    }
}
