//! Two items with equal or opposite points, found by hashing many. This needs no logarithm.
//!
//! Equal points give {x} and {y} one digest. Opposite points give {x, y} the digest of the empty set.
//!
//! With a [crowding](crate::preimages) k, such a pair appears after √(πq/2k) items. That is half a bit cheaper than rho
//! on a binary curve, and 0.8 bits cheaper on a Weierstrass curve. `Family::work_bits` is the lesser of the two costs.
//!
//! Pornin's map allows a search that maps almost nothing. The inputs c and c + z² try the same first two values of m,
//! in opposite orders, and the same third, so their images agree three times in four. Looking for two hashes whose c
//! are equal or differ by z² is thus a crowding of 4·(1 + 3/4) = 7. On `binary127` that is 2^62.4 calls of SHA-256,
//! against 2^62.3 calls that each need the map, and 2^62.8 additions for rho. It depends on the salt alone.

use std::collections::HashMap;

use ecmh::{
    Digest, Namespace,
    lab::{field::binary::BinaryField, group::Representation},
};

use crate::{preimages::adjust, public::Salted, toys::Toy};

const BATCH: u32 = 256;

/// Each search has items of its own.
fn item(search: u32, index: u32) -> [u8; 8] {
    (u64::from(search) << 32 | u64::from(index)).to_le_bytes()
}

/// The library's verdict.
fn collide(namespace: &Namespace, x: [u8; 8], y: [u8; 8]) -> bool {
    let [mut sum, mut difference, empty] = [(); 3].map(|()| Digest::new(namespace));
    sum.insert_all([x, y]);
    difference.insert(x);
    difference.remove(y);
    sum == empty || difference == empty
}

/// How many items are mapped until two collide.
pub fn among_points<R: Representation>(toy: &Toy<R>, search: u32) -> u32 {
    let (salted, mut seen) = (Salted::new("digest", toy.namespace.beacon()), HashMap::new());
    let batches = (0..).map(|n| Vec::from_iter((0..BATCH).map(|i| salted.hash(&item(search, n * BATCH + i)))));
    let codes = batches.flat_map(|hashes| toy.drop_signs(&mut toy.map(&hashes)));
    let (first, last) = codes.zip(0..).find_map(|((code, _), i)| Some((seen.insert(code, i)?, i))).unwrap();
    assert!(collide(&toy.namespace, item(search, first), item(search, last)));
    last + 1
}

/// How many items are hashed until two collide under Pornin's map, if only those are mapped whose inputs are equal or
/// differ by z². That is two or three items in all, so the search does not depend on the curve.
pub fn among_inputs<R: Representation<Field: BinaryField>>(toy: &Toy<R>, search: u32) -> u32 {
    let (salted, mut seen) = (Salted::new("digest", toy.namespace.beacon()), HashMap::new());
    let is_last = |&index: &u32| {
        let draw = u128::from_le_bytes(salted.hash(&item(search, index)).as_chunks().0[0]);
        let c = adjust(R::Field::from_bits(draw)).to_bits();
        let earlier = [seen.insert(c, index), seen.get(&(c ^ 0b100)).copied()];
        earlier.into_iter().flatten().any(|other| collide(&toy.namespace, item(search, other), item(search, index)))
    };
    (0..).find(is_last).unwrap() + 1
}
