//! Hashing symbols under a namespace's salt.

#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
mod lanes;
mod projection;
mod sha256;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use alloc::{format, sync::Arc, vec::Vec};
use core::fmt;

pub use projection::Projection;
use projection::Projector;
pub(crate) use sha256::{Message, Salted};

use crate::{Error, ErrorKind, Namespace, group::ItemHash};

/// How an item is hashed to the bytes that choose its point and its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hashing {
    /// Tagged, salted SHA-256. Sound for any items.
    #[default]
    Sha256,
    /// A keyed linear map in place of SHA-256, for sets whose 32-byte items are **all outputs of a cryptographic hash**
    /// that the application computed or checked. Items of other lengths are hashed as usual.
    ///
    /// Anyone who can choose the bytes of such an item can make two collide at no cost, and hide a difference.
    ProjectedIds(Projection),
    /// SipHash-2-4 keyed by the public salt, as in the RIBLT paper. **Insecure**: it has 64 bits.
    #[cfg(feature = "lab")]
    SipHash,
}

impl Hashing {
    /// Every mode of this build, by its number in a header.
    pub(crate) const CODES: &[(u8, Self)] = &[
        (0, Self::Sha256),
        (1, Self::ProjectedIds(Projection::Gf2_127)),
        #[cfg(feature = "all-families")]
        (2, Self::ProjectedIds(Projection::Fp127)),
        #[cfg(feature = "all-families")]
        (3, Self::ProjectedIds(Projection::Fp130)),
        #[cfg(feature = "lab")]
        (128, Self::SipHash),
    ];

    /// Its name as a setting, such as `sha256` or `projected-gf2_127`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sha256 => "sha256",
            Self::ProjectedIds(Projection::Gf2_127) => "projected-gf2_127",
            #[cfg(feature = "all-families")]
            Self::ProjectedIds(Projection::Fp127) => "projected-fp127",
            #[cfg(feature = "all-families")]
            Self::ProjectedIds(Projection::Fp130) => "projected-fp130",
            #[cfg(feature = "lab")]
            Self::SipHash => "siphash",
        }
    }

    /// The mode that has this [name](Self::name).
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Unsupported`] if this build has none.
    pub fn from_name(name: &str) -> Result<Self, Error> {
        let modes = || Self::CODES.iter().map(|&(_, mode)| mode);
        modes().find(|mode| mode.name() == name).ok_or_else(|| {
            let names = Vec::from_iter(modes().map(Self::name)).join(", ");
            Error::new(ErrorKind::Unsupported, format!("this build has no hash mode {name:?}; it has {names}"))
        })
    }
}

impl fmt::Display for Hashing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sha256 => f.write_str("sha256"),
            Self::ProjectedIds(projection) => write!(f, "projection over {projection}"),
            #[cfg(feature = "lab")]
            Self::SipHash => f.write_str("siphash"),
        }
    }
}

/// A [`Hashing`] with its keys.
#[derive(Clone)]
pub(crate) enum Hasher {
    Sha256(Salted),
    Projected(Salted, Arc<Projector>),
    #[cfg(feature = "lab")]
    SipHash([siphasher::sip::SipHasher24; 2]),
}

impl Hasher {
    pub(crate) fn new(namespace: &Namespace, hashing: Hashing) -> Self {
        let salted = |tag| Salted::new(tag, namespace.seed(), namespace.backend());
        let items = salted("ephemeral-ecmh/item");
        match hashing {
            Hashing::Sha256 => Self::Sha256(items),
            Hashing::ProjectedIds(field) => Self::Projected(items, Arc::new(Projector::new(namespace, field))),
            #[cfg(feature = "lab")]
            Hashing::SipHash => {
                let keys = salted("ephemeral-ecmh/siphash").hash(Message::default());
                Self::SipHash([0, 1].map(|kind| siphasher::sip::SipHasher24::new_with_key(&keys.as_chunks().0[kind])))
            }
        }
    }

    /// Appends the hash of each symbol.
    pub(crate) fn hash_all<'a>(&self, symbols: impl Iterator<Item = Message<'a>>, hashes: &mut Vec<ItemHash>) {
        match self {
            Self::Sha256(salted) => salted.hash_all(symbols, hashes),
            Self::Projected(salted, projector) => projector.hash_all(salted, symbols, hashes),
            // The paper has one hash serve as both checksum and seed. The trees read 128 bits, so the last are a remix.
            #[cfg(feature = "lab")]
            Self::SipHash(by_kind) => hashes.extend(symbols.map(|symbol| {
                let word = by_kind[usize::from(symbol.kind)].hash(symbol.bytes);
                let remix = (word ^ word >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
                [word, word, word, remix ^ remix >> 32].map(u64::to_le_bytes).as_flattened().as_chunks().0[0]
            })),
        }
    }
}
