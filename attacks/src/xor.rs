//! Hiding a chosen item from the XOR checksum, by Gaussian elimination.
//!
//! Take only items that fall in the same early cells as the target, and are as long. Each adds the same vector over
//! GF(2) to all those cells: its checksum, its bytes, and a one. These have 121 bits, so about that many items span the
//! target's vector, and an odd number of them sum to it. Deal those and the target evenly to two sets. Counts and labels
//! then cancel as well, and the early cells of the two sets are the same.

use ecmh::Beacon;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{
    public::{CELLS, Salted, Schedule},
    victims::Peers,
};

/// Short enough for a vector to fit in 128 bits.
pub type Item = [u8; 7];

/// Two sets that look equal, although the left one alone holds `target`. Also gives the number of items tried.
pub fn hide(target: Item, beacon: Beacon, schedule: &Schedule) -> (Peers, u64) {
    let salted = Salted::new("item", beacon);
    let vector = |item: &Item| {
        let bytes = salted.hash(item).into_iter().take(8).chain(*item);
        bytes.fold(1, |vector, byte| vector << 8 | u128::from(byte))
    };
    let cells = |item: &Item| schedule.cells(&salted.hash(item), CELLS);

    let (mut rng, mut tried, wanted) = (Xoshiro256PlusPlus::seed_from_u64(0), 0, cells(&target));
    let (mut basis, mut items) = (Basis::default(), Vec::new());
    let chosen = loop {
        let item: Item = rng.random();
        tried += 1;
        if cells(&item) == wanted && basis.insert(vector(&item)) {
            items.push(item);
            if let Row { vector: 0, terms } = basis.reduce(vector(&target)) {
                break items.iter().enumerate().filter(move |(i, _)| terms >> i & 1 == 1).map(|(_, item)| item);
            }
        }
    };
    let mut left = Vec::from_iter([&target].into_iter().chain(chosen).map(|item| item.to_vec()));
    let right = left.split_off(left.len() / 2);
    (Peers([left, right]), tried)
}

/// Independent vectors. No row has the leading bit of an earlier one.
#[derive(Default)]
struct Basis(Vec<Row>);

struct Row {
    vector: u128,
    /// The inserted vectors that were added to make it, one bit for each.
    terms: u128,
}

impl Basis {
    /// What is left of a vector outside the span.
    fn reduce(&self, vector: u128) -> Row {
        self.0.iter().fold(Row { vector, terms: 0 }, |rest, row| match rest.vector >> row.vector.ilog2() & 1 {
            0 => rest,
            _ => Row { vector: rest.vector ^ row.vector, terms: rest.terms ^ row.terms },
        })
    }

    /// Whether the vector was independent, and so was kept.
    fn insert(&mut self, vector: u128) -> bool {
        let Row { vector, terms } = self.reduce(vector);
        if vector != 0 {
            self.0.push(Row { vector, terms: terms | 1 << self.0.len() });
        }
        vector != 0
    }
}
