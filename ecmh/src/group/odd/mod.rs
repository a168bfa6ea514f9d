//! Curves in odd characteristic. Their maps and decoders spend most of their time on one square root a point.

mod edwards;
mod swu;
mod twisted;
mod weierstrass;

use alloc::vec::Vec;

pub use edwards::Edwards;
pub use twisted::Twisted;
pub use weierstrass::Weierstrass;

use super::Draw;
use crate::field::OddField;

/// A field element and a sign, which is encoded as the top bit of the last byte.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Signed<F>(F, bool);

impl<F: OddField> Signed<F> {
    /// The sign takes a byte of its own only if the element leaves no bit spare.
    const BYTES: usize = F::BYTES + F::BITS.is_multiple_of(8) as usize;

    fn write(self, bytes: &mut Vec<u8>) {
        let end = bytes.len() + Self::BYTES;
        bytes.extend_from_slice(self.0.to_le_bytes().as_ref());
        bytes.resize(end, 0);
        bytes[end - 1] |= u8::from(self.1) << 7;
    }

    /// The codes of a whole number of encodings; `None` for each that is not canonical.
    fn read_all(bytes: &[u8]) -> Vec<Option<Self>> {
        let mut codes = Vec::with_capacity(bytes.len() / Self::BYTES);
        for encoding in bytes.chunks_exact(Self::BYTES) {
            codes.push(Self::read(encoding));
        }
        codes
    }

    fn read(encoding: &[u8]) -> Option<Self> {
        let mut bytes = [0; size_of::<Draw>() + 1];
        bytes[..Self::BYTES].copy_from_slice(encoding);
        let sign = bytes[Self::BYTES - 1] >> 7 == 1;
        bytes[Self::BYTES - 1] &= 0x7f;
        (bytes[F::BYTES] == 0).then_some(Self(F::from_le_bytes(&bytes[..F::BYTES])?, sign))
    }

    /// The sign is bit 127.
    fn from_draws(draws: &[Draw]) -> Vec<Option<Self>> {
        draws.iter().map(|draw| Some(Self(F::from_hash(draw), draw[15] >> 7 == 1))).collect()
    }
}

/// The root that has this sign, from the result of `sqrt_ratio`. Zero has only the sign 0.
pub(super) fn signed_root<F: OddField>((is_square, root): (bool, F), sign: bool) -> Option<F> {
    (is_square && (root != F::ZERO || !sign)).then_some(root.with_sign(sign))
}
