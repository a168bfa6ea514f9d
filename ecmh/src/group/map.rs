//! The maps from item hashes to the curves of a family. `docs/curves.md` specifies them.
//!
//! The input must be the output of a hash. Chosen inputs collide at no cost: u and −u under Elligator 2, and most c and
//! c + z² under Pornin's map. No map clears a cofactor.

use alloc::{vec, vec::Vec};

use sha2::{Digest, Sha256};

use super::{Affine, Array, Curve, FamilyModel, FamilySpec, ItemHash, Representation, curve::Mapper};
use crate::{backend::Backend, field::Field};

/// A map from hashes to a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    /// Candidates are drawn until one is a coordinate of a point.
    TryAndIncrement,
    /// Pornin's map to a binary curve.
    Pornin,
    /// The sum of two images under Pornin's map.
    PorninSum,
    /// Elligator 2, to the Montgomery form of an Edwards curve.
    Elligator2,
    /// The simplified map of Shallue, van de Woestijne and Ulas, to a Weierstrass curve.
    Swu,
}

/// 128 bits of a hash, which a map turns into a point.
pub type Draw = [u8; 16];

/// The 16 bytes of an item's hash that feed the map.
#[inline(always)]
pub(super) fn first_draw(hash: &ItemHash) -> Draw {
    hash.as_chunks().0[0]
}

/// Two further draws, for a map that needs them. Counters start at 1.
fn further_draws(hash: &ItemHash, counter: u32) -> ItemHash {
    let hasher = Sha256::new_with_prefix(b"ecmh/draw").chain_update(first_draw(hash));
    hasher.chain_update(counter.to_le_bytes()).finalize().into()
}

impl<R: Representation<Model: FamilyModel>> Curve<R> {
    /// The curve with this constant and its model's deterministic map, unless the model refuses the constant.
    pub fn new(constant: R::Field, backend: Backend) -> Option<Self> {
        Some(Self::from_model(R::Model::new(constant)?, Self::map_once, backend))
    }

    /// The same curve with another map, if that applies to its model.
    pub fn with_map(self, map: Map) -> Option<Self> {
        R::Model::MAPS.contains(&map).then(|| self.with_mapper(Self::mapper(map)))
    }

    /// The same curve with a family's map. No other map is compiled for it.
    #[must_use]
    pub fn with_map_of<S: FamilySpec<Fastest = R>>(self) -> Self {
        self.with_mapper(const { Self::mapper(S::MAP) })
    }

    const fn mapper(map: Map) -> Mapper<R> {
        match map {
            Map::TryAndIncrement => Self::try_and_increment,
            Map::PorninSum => Self::map_twice,
            Map::Pornin | Map::Elligator2 | Map::Swu => Self::map_once,
        }
    }

    fn map_once(&self, hashes: &[ItemHash]) -> Vec<Affine<R::Model>> {
        let mut points = Vec::new();
        self.model().map(self.backend(), hashes, &mut points);
        points
    }

    /// The sum of the images of an item's first draw and its second.
    fn map_twice(&self, hashes: &[ItemHash]) -> Vec<Affine<R::Model>> {
        let mut images = Vec::new();
        self.model().map(self.backend(), hashes, &mut images);
        self.model().map(self.backend(), &second_hashes(hashes), &mut images);
        self.sums_of_halves(&images)
    }

    fn try_and_increment(&self, hashes: &[ItemHash]) -> Vec<Affine<R::Model>> {
        let mut points = vec![Array::filled(Field::ZERO); hashes.len()];
        draw_until_lifted(hashes, &mut |draws, items, is_lifted| {
            let lifted = self.model().lift(self.backend(), draws);
            for i in 0..draws.len() {
                if let Some(point) = lifted[i] {
                    (points[items[i]], is_lifted[i]) = (point, true);
                }
            }
        });
        points
    }
}

fn second_hashes(hashes: &[ItemHash]) -> Vec<ItemHash> {
    hashes.iter().map(|hash| further_draws(hash, 1)).collect()
}

/// Takes a draw of each of some items, and the indices of those items, and marks the draws that are points.
type Lift<'a> = dyn FnMut(&[Draw], &[usize], &mut [bool]) + 'a;

/// Offers each item's draws in turn until one is a point. Items that are still pending share each round's batch.
fn draw_until_lifted(hashes: &[ItemHash], lift: &mut Lift) {
    // Each pending item, with the draws that it takes in this round and the next.
    let mut pending = Vec::from_iter(hashes.iter().map(|hash| [first_draw(hash); 2]).enumerate());
    let mut round = 0u32;
    while !pending.is_empty() {
        let (mut draws, mut items, mut is_lifted) = (Vec::new(), Vec::new(), vec![false; pending.len()]);
        for (item, next) in &mut pending {
            if round % 2 == 1 {
                next.as_flattened_mut().copy_from_slice(&further_draws(&hashes[*item], round.div_ceil(2)));
            }
            draws.push(next[(round as usize + 1) % 2]);
            items.push(*item);
        }
        lift(&draws, &items, &mut is_lifted);
        let mut is_lifted = is_lifted.into_iter();
        pending.retain(|_| is_lifted.next() == Some(false));
        round += 1;
    }
}
