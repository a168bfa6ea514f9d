//! Two items that share their cells, by a birthday search. No cell or leaf then holds one of them alone.

use std::{collections::HashMap, f64::consts::PI};

use crate::public::{Salted, Schedule};

/// Two items whose first `cells` cells are the same, and the number of items tried. Each `search` has its own items.
pub fn twins(salted: &Salted, schedule: &Schedule, cells: usize, search: u32) -> ([Vec<u8>; 2], u32) {
    let item = |number: u32| [search, number].map(u32::to_le_bytes).concat();
    let (mut owners, mut number) = (HashMap::new(), 0);
    loop {
        if let Some(earlier) = owners.insert(schedule.cells(&salted.hash(&item(number)), cells), number) {
            return ([earlier, number].map(item), number + 1);
        }
        number += 1;
    }
}

/// The mean number of tries on the trees, for a power of two of cells.
///
/// Seven items in eight have three paths. They fall evenly into 30 choices of trees, and into m/8 leaves of each tree.
/// The others have seven, and seldom meet.
pub fn tries_on_trees(cells: usize) -> f64 {
    let classes = 30.0 * (cells as f64 / 8.0).powi(3);
    (PI / 2.0 * classes).sqrt() * 8.0 / 7.0
}
