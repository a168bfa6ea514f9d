//! Eight binary trees, each node of which is the sum of the items whose paths pass through it.
//!
//! An item has a path in three of the trees, or in seven. A path is a number whose low three bits name its tree, and
//! whose further bits each choose a child, the lowest first. Cell x ≥ 8 is the node of the paths whose low bits are x,
//! up to the top bit of x. So of every two children only one is a cell, and the other is their parent less that one.
//! Cells 1 to 7 are the roots of their trees. Every item is in exactly one of trees 0 and 1, and cell 0 is the sum of
//! those two roots: the whole set.
//!
//! Any m cells are therefore as good as m *leaves*, among which each item lies once for each path, and those are an
//! ordinary invertible Bloom lookup table. One more cell splits one leaf, as in Litwin's linear hashing. An encoder adds
//! items to the leaves and sums upward once, and a decoder subtracts downward and peels the leaves.
//!
//! Three paths alone would need 1.29 cells a difference. The items with seven lie in so many leaves that they come out
//! early, which brings that down to 1.23.

mod leaves;
mod paths;

pub(crate) use leaves::Leaves;

const TREES: u32 = 8;
/// The trees that share out the items between them.
const BASE_TREES: u32 = 2;

pub(super) fn is_base(slot: u32) -> bool {
    slot % TREES < BASE_TREES
}

/// The leaf that a cell splits.
pub(super) fn parent(cell: u32) -> Option<u32> {
    match cell {
        1 => Some(0),
        0..TREES => None,
        _ => Some(cell - (1 << cell.ilog2())),
    }
}

/// Of cell j ≥ 1. A base tree holds half of the items, and any other 7/8 · 1/3 + 1/8 = 5/12.
pub(super) fn density(cell: u32) -> (u64, u64) {
    let depth = (cell / TREES).checked_ilog2().map_or(0, |level| level + 1);
    (if is_base(cell) { 6 } else { 5 }, 12 << depth)
}

/// Enough cells 99 times in 100, for d ≥ 2 differences.
///
/// Peeling fails in two ways. It can give out early, which 1.25 d + 3√d cells make rare. Or two items can share all
/// their three leaves, which no number of cells rules out, and which sets the size of any difference under 500.
pub(super) fn cells_for(d: u128) -> u128 {
    let mut cells = (5 * d).div_ceil(4) + (9 * d).isqrt();
    while d < 1000 && twins(d as u32, cells as u32) > 0.005 {
        cells += 1;
    }
    cells
}

/// The mean number of pairs, among d items, that have three paths each and share all their leaves.
fn twins(d: u32, cells: u32) -> f64 {
    // A tree of n leaves, between `even` and twice that, has 2·even − n of them that are twice as likely as the rest.
    let leaves = f64::from(cells) / f64::from(TREES);
    let even = f64::from(1u32 << (cells / TREES).max(1).ilog2());
    let same_leaf = (3.0 * even - leaves) / (2.0 * even * even);
    let same_trees = (7.0 / 8.0) * (7.0 / 8.0) / 30.0;
    f64::from(d * (d - 1) / 2) * same_trees * same_leaf * same_leaf * same_leaf
}
