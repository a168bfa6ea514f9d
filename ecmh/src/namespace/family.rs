//! The families of groups that this build has.

use alloc::{boxed::Box, format, vec::Vec};
use core::{
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
};

use crate::{
    Error, ErrorKind,
    group::{Checksum, FamilySpec, shipped},
    select::{Selectable, Selection},
};

/// A field and a curve model, from which each beacon value selects one curve; or one fixed group of full size.
///
/// The default is `binary127`. Others are parsed from their names.
#[derive(Clone, Copy)]
pub struct Family {
    name: &'static str,
    is_experimental: bool,
    origin: Origin,
}

/// Where a family's group comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// One group for every beacon value.
    #[cfg_attr(not(feature = "all-families"), expect(dead_code))]
    Fixed { rho_bits: f64, group: fn() -> Box<dyn Checksum> },
    /// One curve for each seed.
    Selected(&'static Selection),
    /// A group that the lab supplied.
    #[cfg_attr(not(any(feature = "lab", test)), expect(dead_code))]
    Lab,
}

impl Family {
    /// Every family of this build. The feature `all-families` adds those beside the default.
    pub fn all() -> impl Iterator<Item = Self> {
        let mut families = Vec::new();
        macro_rules! list {
            ($_snake:ident, $spec:ident) => {
                families.extend([const { Self::of::<shipped::$spec>() }])
            };
        }
        for_each_family!(list);
        // Their orders are about 2^252 and 2^256. Rho gains √2 from negation, and on secp256k1 √3 more from x → βx.
        #[cfg(feature = "all-families")]
        families.extend([
            Self::fixed("ristretto255", 125.8, || Box::new(crate::group::ristretto255::group())),
            Self::fixed("secp256k1", 127.0, || Box::new(crate::group::secp256k1::group())),
        ]);
        families.into_iter()
    }

    /// The name, which `parse` takes back.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The base-2 logarithm, to a tenth, of the group operations that Pollard's rho needs in the family's groups.
    pub fn rho_bits(self) -> f64 {
        self.strength()[0]
    }

    /// The nominal work factor of a collision: the lesser of [`rho_bits`](Self::rho_bits) and the cost of a birthday
    /// search on the map into the group.
    pub fn work_bits(self) -> f64 {
        self.strength()[1]
    }

    /// Whether the family is one fixed group, which needs no beacon value.
    pub fn is_fixed(self) -> bool {
        matches!(self.origin, Origin::Fixed { .. })
    }

    /// Whether its sketches and offers carry the evidence of a certificate, which spares their readers the search. They do
    /// in odd characteristic, where a search is slow.
    pub fn embeds_certificate(self) -> bool {
        self.selection().is_some_and(Selection::embeds_evidence)
    }

    /// Whether the family's security has not been assessed.
    pub fn is_experimental(self) -> bool {
        self.is_experimental
    }

    /// Whether the family is experimental, or has a lower [work factor](Self::work_bits) than the default. Take such
    /// a family from a peer only if you meant to.
    pub fn is_weak(self) -> bool {
        self.rank() < Self::default().rank()
    }

    /// Orders the weak families by strength, and puts all the others equal above them.
    pub(crate) fn rank(self) -> u32 {
        if self.is_experimental { 0 } else { (10.0 * self.work_bits().min(Self::default().work_bits())) as u32 }
    }

    pub(crate) const fn of<S: FamilySpec<Fastest: Selectable>>() -> Self {
        Self { name: S::NAME, is_experimental: S::EXPERIMENTAL, origin: Origin::Selected(Selection::of::<S>()) }
    }

    #[cfg(feature = "all-families")]
    fn fixed(name: &'static str, rho_bits: f64, group: fn() -> Box<dyn Checksum>) -> Self {
        Self { name, is_experimental: false, origin: Origin::Fixed { rho_bits, group } }
    }

    /// A family of the lab, which no name finds.
    #[cfg(any(feature = "lab", test))]
    pub(super) fn unlisted(name: &'static str) -> Self {
        Self { name, is_experimental: true, origin: Origin::Lab }
    }

    pub(super) fn origin(self) -> Origin {
        self.origin
    }

    /// How it selects its curves, if it does.
    pub(crate) fn selection(self) -> Option<&'static Selection> {
        if let Origin::Selected(selection) = self.origin { Some(selection) } else { None }
    }

    fn strength(self) -> [f64; 2] {
        let bits = match self.origin {
            Origin::Fixed { rho_bits, .. } => [rho_bits; 2],
            Origin::Selected(selection) => selection.strength(),
            Origin::Lab => [0.0; 2],
        };
        bits.map(|bits| libm::round(bits * 10.0) / 10.0)
    }
}

impl Default for Family {
    // A caller that inlined this would compile the whole family again.
    #[inline(never)]
    fn default() -> Self {
        Self::of::<shipped::Binary127>()
    }
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|family| family.name == name).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().map(Self::name)).join(", ");
            Error::new(ErrorKind::Unsupported, format!("this build has no family {name:?}; it has {names}"))
        })
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Family {}

impl Hash for Family {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Family({self})")
    }
}
