//! The yardstick: a plain scalar RIBLT on 32-byte items, with the paper's insecure XOR checksum.

use std::{array, hint::black_box, iter};

use sha2::block_api::compress256;
use siphasher::sip::SipHasher24;

pub type Item = [u8; 32];

/// The way from an item to its checksum, and to the random words that choose its cells.
pub trait Hashing {
    fn checksum(item: &Item) -> u64;
    fn words(item: &Item, checksum: u64) -> impl FnMut() -> u64;
}

/// The paper's: one SipHash-2-4, which also seeds a multiplicative generator.
pub struct SipHash;

impl Hashing for SipHash {
    fn checksum(item: &Item) -> u64 {
        SipHasher24::new_with_keys(0x6563, 0x6d68).hash(item)
    }

    fn words(_: &Item, mut state: u64) -> impl FnMut() -> u64 {
        move || {
            state = state.wrapping_mul(0xda94_2042_e4dd_58b5);
            state
        }
    }
}

/// The study's: one salted SHA-256 for the checksum, and another to seed xoshiro256++.
pub struct Sha256;

impl Sha256 {
    /// The last block of a hash whose first two blocks, the tag and the salt, left this state.
    ///
    /// The SHA instructions have no AVX encoding. Inlined among AVX code, they pay for each change of state.
    #[inline(never)]
    fn finish(mut state: [u32; 8], item: &Item) -> [u64; 4] {
        let mut block = [0; 64];
        block[..32].copy_from_slice(item);
        block[32] = 0x80;
        block[62..].copy_from_slice(&(8 * 160u16).to_be_bytes());
        compress256(&mut state, &[block]);
        array::from_fn(|i| u64::from(state[2 * i]) << 32 | u64::from(state[2 * i + 1]))
    }
}

impl Hashing for Sha256 {
    fn checksum(item: &Item) -> u64 {
        Self::finish([0x6563; 8], item)[0]
    }

    fn words(item: &Item, _: u64) -> impl FnMut() -> u64 {
        let [mut a, mut b, mut c, mut d] = Self::finish([0x6d68; 8], item);
        move || {
            let word = a.wrapping_add(d).rotate_left(23).wrapping_add(a);
            [a, b, c, d] = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17), (d ^ b).rotate_left(45)];
            word
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    sum: Item,
    checksum: u64,
    count: i64,
}

impl Cell {
    const BYTES: usize = 48;

    fn add(&mut self, other: &Self) {
        self.sum = array::from_fn(|i| self.sum[i] ^ other.sum[i]);
        self.checksum ^= other.checksum;
        self.count += other.count;
    }
}

/// Adds a cell that holds one item to each cell of that item's schedule, and shows each result to `touched`.
fn spread<H: Hashing>(cells: &mut [Cell], single: &Cell, mut touched: impl FnMut(usize, &Cell)) {
    let (mut index, mut word) = (0, H::words(&single.sum, single.checksum));
    while index < cells.len() {
        cells[index].add(single);
        touched(index, &cells[index]);
        let gap = (index as f64 + 1.5) * (4294967296.0 / (word() as f64 + 1.0).sqrt() - 1.0);
        index += gap.ceil() as usize;
    }
}

pub fn encode<H: Hashing>(items: &[Item], cells: usize) -> Vec<Cell> {
    let mut cells = vec![Cell::default(); cells];
    for item in black_box(items) {
        spread::<H>(&mut cells, &Cell { sum: *item, checksum: H::checksum(item), count: 1 }, |_, _| ());
    }
    cells
}

pub fn to_bytes(cells: &[Cell]) -> Vec<u8> {
    cells
        .iter()
        .flat_map(|cell| [&cell.sum[..], &cell.checksum.to_le_bytes(), &cell.count.to_le_bytes()].concat())
        .collect()
}

/// The items of the difference, each with 1 if it is local and −1 if not; or `None` if the cells are too few.
pub fn decode<H: Hashing>(local: &[Cell], remote: &[u8]) -> Option<Vec<(Item, i64)>> {
    let mut cells = local.to_vec();
    for (cell, bytes) in iter::zip(&mut cells, remote.as_chunks::<{ Cell::BYTES }>().0) {
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        cell.add(&Cell { sum: bytes.as_chunks().0[0], checksum: word(4), count: -(word(5) as i64) });
    }
    let mut candidates = Vec::from_iter((0..cells.len()).filter(|&index| cells[index].count.abs() == 1));
    let mut found = Vec::new();
    while let Some(index) = candidates.pop() {
        let cell = cells[index];
        if cell.count.abs() == 1 && H::checksum(&cell.sum) == cell.checksum {
            found.push((cell.sum, cell.count));
            spread::<H>(&mut cells, &Cell { count: -cell.count, ..cell }, |index, cell| {
                if cell.count.abs() == 1 {
                    candidates.push(index);
                }
            });
        }
    }
    cells.iter().all(|cell| *cell == Cell::default()).then_some(found)
}

/// Distinct items that look random.
pub fn items(count: usize, seed: u32) -> Vec<Item> {
    let item = |index: usize| Sha256::finish(array::from_fn(|i| [seed, index as u32][i % 2]), &[0; 32]);
    (0..count).map(|index| item(index).map(u64::to_le_bytes).as_flattened().as_chunks().0[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds_the_difference<H: Hashing>() {
        let items = items(1000, 0);
        let decode =
            |cells| decode::<H>(&encode::<H>(&items[..900], cells), &to_bytes(&encode::<H>(&items[200..], cells)));
        let mut found = decode(500).unwrap();
        let signed = |items: &[Item], sign| Vec::from_iter(items.iter().map(|&item| (item, sign)));
        let mut expected = [signed(&items[..200], 1), signed(&items[900..], -1)].concat();
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
        assert_eq!(decode(300), None);

        // An item enters 2(H(m + 1) − 1) of m cells, a little less under the paper's rounding: 13.6 of 1350.
        let updates: i64 = encode::<H>(&items, 1350).iter().map(|cell| cell.count).sum();
        assert!((12_900..13_900).contains(&updates), "{updates}");
    }

    #[test]
    fn both_hashings_reconcile_at_the_papers_density() {
        finds_the_difference::<SipHash>();
        finds_the_difference::<Sha256>();
    }
}
