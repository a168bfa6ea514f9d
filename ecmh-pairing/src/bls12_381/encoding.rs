//! The compressed encoding that Zcash defined: x with its highest coefficient and byte first, under three flags.

use alloc::vec::Vec;

use ecmh::{field::Field, group::Addend};

use super::Subgroup;

const COMPRESSED: u8 = 0x80;
const IDENTITY: u8 = 0x40;
/// Set if y is the greater of ±y, when they are written as x is.
const GREATER: u8 = 0x20;

/// Why bytes are not an element of a subgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// They are too many or too few.
    Length,
    /// The flags are wrong, or x is not below p.
    Encoding,
    /// No point has that x.
    OffCurve,
    /// The point lies outside the subgroup.
    OutsideSubgroup,
}

/// The encoding of a point: 48 bytes in G1, and 96 in G2.
pub fn compress<C: Subgroup>(point @ Addend([x, y]): Addend<C>) -> Vec<u8> {
    let mut bytes = big_endian(x);
    bytes[0] |= COMPRESSED | (IDENTITY * u8::from(point == Addend::IDENTITY)) | (GREATER * u8::from(is_greater(y)));
    bytes
}

/// The element of the subgroup that has exactly this encoding. It can be the identity.
pub fn decompress<C: Subgroup>(bytes: &[u8]) -> Result<Addend<C>, Fault> {
    if bytes.len() != C::Coordinate::BYTES {
        return Err(Fault::Length);
    }
    let flags = bytes[0] & (COMPRESSED | IDENTITY | GREATER);
    let x = Vec::from_iter(bytes[1..].iter().rev().copied().chain([bytes[0] ^ flags]));
    match (flags ^ COMPRESSED, C::Coordinate::from_le_bytes(&x)) {
        (IDENTITY, Some(x)) if x == Field::ZERO => Ok(Addend::IDENTITY),
        (sign @ (0 | GREATER), Some(x)) => {
            let point = Addend::<C>::lift(x).ok_or(Fault::OffCurve)?;
            let point = if is_greater(point.0[1]) == (sign == GREATER) { point } else { -point };
            if C::contains(point) { Ok(point) } else { Err(Fault::OutsideSubgroup) }
        }
        _ => Err(Fault::Encoding),
    }
}

fn big_endian(x: impl Field) -> Vec<u8> {
    Vec::from_iter(x.to_le_bytes().as_ref().iter().rev().copied())
}

fn is_greater(y: impl Field) -> bool {
    big_endian(y) > big_endian(-y)
}
