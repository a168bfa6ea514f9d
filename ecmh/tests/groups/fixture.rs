//! One curve twice over: the library's and the textbook's.
//!
//! The library's has its types erased, as a namespace has them, so each test is compiled once for all representations.

use std::ops::Deref;

use ecmh::{
    Beacon, Namespace,
    backend::Backend,
    group::{Addends, Checksum, Curve, FamilyModel, ItemHash, Map, Model, Pair, Points, Representation},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    common::reference::{Element, Reference},
    textbook::{self, Law, Textbook},
};

/// The curves of one representation.
#[derive(Clone, Copy)]
pub struct Curves {
    pub field: &'static Reference,
    pub maps: &'static [Map],
    /// The curve with a constant, unless the model refuses that.
    pub curve: fn(&'static Reference, Element, Map, Backend) -> Option<Fixture>,
}

impl Curves {
    pub fn of<R: Representation<Model: Law>>() -> Self {
        let curve = |field, constant: Element, map, backend| {
            let curve = Box::new(Curve::<R>::new(constant.to_field(), backend)?.with_map(map)?);
            Some(Fixture { curve, textbook: R::Model::textbook(field, constant), field, backend })
        };
        Self { field: Reference::of::<R::Field>(), maps: R::Model::MAPS, curve }
    }

    /// The first curve whose constant is numbered n or more, with the deterministic map. Its order is unknown.
    pub fn curve_from(&self, n: u128, backend: Backend) -> Fixture {
        self.mapped_curve_from(n, self.maps[0], backend)
    }

    pub fn mapped_curve_from(&self, n: u128, map: Map, backend: Backend) -> Fixture {
        (0..).find_map(|i| (self.curve)(self.field, self.field.nth(n.wrapping_add(i)), map, backend)).unwrap()
    }
}

/// What a test asks of a curve beyond what a namespace does.
pub trait Open: Checksum {
    /// Which of some encodings are points.
    fn accepts(&self, bytes: &[u8]) -> Vec<bool>;
    fn affine(&self, field: &'static Reference, points: &Points) -> Vec<textbook::Point>;
    fn namespace(&self) -> Namespace;
}

impl<R: Representation<Model: Law>> Open for Curve<R> {
    fn accepts(&self, bytes: &[u8]) -> Vec<bool> {
        self.model().decode(self.backend(), R::CODEC, bytes).iter().map(Option::is_some).collect()
    }

    fn affine(&self, field: &'static Reference, points: &Points) -> Vec<textbook::Point> {
        self.normalise(points.typed()).iter().map(|point| R::Model::read(field, point)).collect()
    }

    fn namespace(&self) -> Namespace {
        ecmh::lab::namespace(R::NAME, Beacon::from([7; 32]), self.backend(), self.clone())
    }
}

pub struct Fixture {
    pub curve: Box<dyn Open>,
    pub textbook: Textbook,
    pub field: &'static Reference,
    pub backend: Backend,
}

impl Fixture {
    pub fn read(&self, points: &Points) -> Vec<textbook::Point> {
        self.curve.affine(self.field, points)
    }

    #[track_caller]
    pub fn assert_same(&self, points: &Points, expected: &[textbook::Point]) {
        assert_eq!(points.len(), expected.len());
        for (i, (found, expected)) in self.read(points).iter().zip(expected).enumerate() {
            assert!(self.textbook.same(found, expected), "the textbook disagrees at {i}, on {}", self.backend);
        }
    }
}

impl Deref for Fixture {
    type Target = dyn Checksum;

    fn deref(&self) -> &Self::Target {
        &*self.curve
    }
}

/// The operations of a group that fill a column, as functions that return it.
pub trait Returning {
    fn images(&self, hashes: &[ItemHash]) -> Addends;
    /// Each addend, added to the identity.
    fn sums(&self, addends: &Addends) -> Points;
    fn encoded(&self, points: &Points) -> Vec<u8>;
    fn decoded(&self, bytes: &[u8]) -> Result<Addends, usize>;
    fn equal(&self, points: &Points, addends: &Addends, pairs: &[Pair]) -> Vec<bool>;
}

impl Returning for dyn Checksum {
    fn images(&self, hashes: &[ItemHash]) -> Addends {
        let mut addends = self.addends();
        self.map(hashes, &mut addends);
        addends
    }

    fn sums(&self, addends: &Addends) -> Points {
        let mut points = self.points(addends.len());
        self.accumulate(&mut points, addends, 0, &diagonal(addends.len()));
        points
    }

    fn encoded(&self, points: &Points) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(points, 0..points.len(), &mut bytes);
        bytes
    }

    fn decoded(&self, bytes: &[u8]) -> Result<Addends, usize> {
        let mut addends = self.addends();
        let outcome = self.decode(bytes, &mut addends);
        assert!(outcome.is_ok() || addends.len() == 0, "a refusal appends nothing");
        outcome.map(|()| addends)
    }

    fn equal(&self, points: &Points, addends: &Addends, pairs: &[Pair]) -> Vec<bool> {
        let mut equal = Vec::new();
        self.equals(points, addends, pairs, &mut equal);
        equal
    }
}

pub fn pairs(pairs: impl IntoIterator<Item = (usize, usize)>) -> Vec<Pair> {
    pairs.into_iter().map(|(target, source)| Pair { target: target as u32, source: source as u32 }).collect()
}

/// Each index with itself.
pub fn diagonal(length: usize) -> Vec<Pair> {
    pairs((0..length).map(|i| (i, i)))
}

pub fn hashes(count: usize) -> Vec<ItemHash> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    (0..count).map(|_| rng.random()).collect()
}
