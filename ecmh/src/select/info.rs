//! What a user can learn of a selected curve.

use alloc::{format, string::String};

/// The curve that a seed selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CurveInfo {
    /// How many candidates came before it.
    pub index: u32,
    /// The candidate's constant (B, β for GLS, d or b): its encoding, read as a little-endian integer.
    pub constant: u128,
    /// The prime factor of its order.
    pub r: u128,
    /// Its order over `r`.
    pub cofactor: u32,
}

impl CurveInfo {
    /// The number of points, in decimal. It can exceed 2^128.
    pub fn order(&self) -> String {
        const SPLIT: u128 = 10u128.pow(19);
        let low = self.r % SPLIT * u128::from(self.cofactor);
        match self.r / SPLIT * u128::from(self.cofactor) + low / SPLIT {
            0 => format!("{low}"),
            high => format!("{high}{:019}", low % SPLIT),
        }
    }
}
