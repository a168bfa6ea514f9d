//! An item's paths, from the last 16 bytes of its seed.

use super::{BASE_TREES, TREES};
use crate::group::ItemHash;

/// The 15 choices of two trees beside the base ones, in lexicographic order.
const CHOICES: [[u8; 2]; 15] = {
    let (mut choices, mut index, mut first, mut second) = ([[0; 2]; 15], 0, BASE_TREES as u8, BASE_TREES as u8);
    while index < choices.len() {
        (first, second) = if second + 1 < TREES as u8 { (first, second + 1) } else { (first + 1, first + 2) };
        choices[index] = [first, second];
        index += 1;
    }
    choices
};

/// 2^64 over the golden ratio.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn word(seed: &ItemHash, index: usize) -> u32 {
    u32::from_le_bytes(seed.as_chunks().0[4 + index])
}

#[inline(always)]
fn choice(seed: &ItemHash) -> [u32; 2] {
    CHOICES[(((word(seed, 0) >> 16) * CHOICES.len() as u32) >> 16) as usize].map(u32::from)
}

/// The three paths that every item has.
#[inline(always)]
pub(super) fn first(seed: &ItemHash) -> [u32; 3] {
    let [second, third] = choice(seed);
    [word(seed, 1) << 3 | (word(seed, 0) % BASE_TREES), word(seed, 2) << 3 | second, word(seed, 3) << 3 | third]
}

/// Whether an item is the one in eight that has four more.
#[inline(always)]
pub(super) fn has_more(seed: &ItemHash) -> bool {
    word(seed, 0) >> 1 & 7 == 0
}

/// Those four, in the trees that the choice left out.
#[inline(always)]
pub(super) fn more(seed: &ItemHash) -> [u32; 4] {
    let [second, third] = choice(seed);
    let mut state = u64::from_le_bytes(seed.as_chunks().0[3]);
    [0, 1, 2, 3].map(|index| {
        let mut tree = BASE_TREES + index;
        tree += u32::from(tree >= second);
        tree += u32::from(tree >= third);
        state = state.wrapping_mul(MULTIPLIER);
        ((state >> 32) as u32) << 3 | tree
    })
}
