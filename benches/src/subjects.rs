//! The checksums that are compared: every representation in the specs, and the references.

use std::rc::Rc;

use anyhow::{Context, Result};
use ecmh::{
    Family, Hashing, Layout, Namespace, Settings,
    lab::{
        self, Generator,
        backend::Backend,
        field::Field,
        group::{Curve, FamilyModel, FamilySpec, Group, Map, Model, Representation, Xor, shipped},
    },
};
use ecmh_report::{Facts, Kind, XOR};

use crate::{
    inputs,
    suites::groups::{self, Operation},
    timing::Work,
};

/// A group with its type erased.
pub trait Erased {
    /// A namespace around it.
    fn namespace(&self, backend: Backend) -> Namespace;
    /// One of its operations on a batch.
    fn work(&self, operation: Operation, batch: usize) -> Work;
}

impl<G: Group + Clone> Erased for G {
    fn namespace(&self, backend: Backend) -> Namespace {
        lab::namespace("bench", inputs::beacon(0), backend, self.clone())
    }

    fn work(&self, operation: Operation, batch: usize) -> Work {
        groups::work(self.clone(), operation, batch)
    }
}

/// Makes a group on a back end, with a map other than its own if one is given.
type Open = dyn Fn(Backend, Option<Map>) -> Result<Box<dyn Erased>>;

/// A checksum.
#[derive(Clone)]
pub struct Subject {
    /// What it is.
    pub facts: Facts,
    /// The maps that its group can be opened with.
    pub maps: &'static [Map],
    /// How its sketches hash and schedule.
    pub settings: Settings,
    open: Rc<Open>,
}

impl Subject {
    /// Every subject of this build.
    pub fn all() -> Vec<Self> {
        let mut all = vec![Self::xor(), Self::xor_siphash()];
        macro_rules! list {
            ($_snake:ident, $representation:ident, $family:ident) => {
                all.push(Self::curve::<shipped::$family, shipped::$representation>())
            };
        }
        ecmh::for_each_representation!(list);
        #[cfg(feature = "all-families")]
        all.extend([
            Self::reference("ristretto255", Kind::Fixed, lab::group::ristretto255::group()),
            Self::reference("secp256k1", Kind::Fixed, lab::group::secp256k1::group()),
        ]);
        all
    }

    /// The subject named [`XOR`].
    pub fn xor() -> Self {
        Self::reference(XOR, Kind::Xor, Xor)
    }

    /// The RIBLT paper's insecure checksum, in our engine.
    pub fn xor_siphash() -> Self {
        let mut subject = Self::reference("xor-siphash", Kind::Xor, Xor);
        subject.settings = subject.settings.with_generator(Generator::Mcg64);
        subject.settings.hashing = Hashing::SipHash;
        subject
    }

    /// Its group on the back end in use.
    pub fn group(&self, map: Option<Map>) -> Result<Box<dyn Erased>> {
        (self.open)(Backend::selected()?, map)
    }

    /// A namespace on the back end in use.
    pub fn namespace(&self) -> Result<Namespace> {
        self.namespace_on(Backend::selected()?)
    }

    /// A namespace on any back end.
    pub fn namespace_on(&self, backend: Backend) -> Result<Namespace> {
        Ok((self.open)(backend, None)?.namespace(backend))
    }

    fn reference(name: &str, kind: Kind, group: impl Group + Clone) -> Self {
        let (name, family, bytes) = (name.to_owned(), name.to_owned(), group.encoded_len());
        let [rho_bits, work_bits] = strength(&name);
        let facts = Facts { rho_bits, work_bits, name, family, kind, is_shipped: true, bytes, formula: None };
        Self {
            facts,
            maps: &[],
            settings: Settings::new(Layout::Walk),
            open: Rc::new(move |_, _| Ok(Box::new(group.clone()))),
        }
    }

    /// The curve is a random one, not a selected one: no operation's cost depends on the order, and so a search is spared.
    fn curve<S: FamilySpec, R: Representation<Model: FamilyModel>>() -> Self {
        let [rho_bits, work_bits] = strength(S::NAME);
        let facts = Facts {
            name: format!("{}.{}", S::NAME, R::NAME),
            family: S::NAME.to_owned(),
            kind: if R::Field::CHARACTERISTIC == "2" { Kind::Binary } else { Kind::Odd },
            is_shipped: R::NAME == S::Fastest::NAME,
            rho_bits,
            work_bits,
            bytes: R::Model::ENCODED_LEN,
            formula: Some(R::ADD_COST.to_owned()),
        };
        let open = |backend, map: Option<Map>| -> Result<Box<dyn Erased>> {
            let curve = inputs::stream(0).find_map(|mut hash| {
                if S::GLS {
                    hash[R::Field::BYTES / 2..].fill(0);
                }
                Curve::<R>::new(R::Field::from_hash(&hash), backend)
            });
            let curve = curve.and_then(|curve| curve.with_map(map.unwrap_or(S::MAP)));
            Ok(Box::new(curve.context("the model has no such map")?))
        };
        Self { facts, maps: R::Model::MAPS, settings: Settings::new(Layout::Walk), open: Rc::new(open) }
    }
}

fn strength(family: &str) -> [Option<f64>; 2] {
    [Family::rho_bits, Family::work_bits].map(|bits| family.parse().ok().map(bits))
}
