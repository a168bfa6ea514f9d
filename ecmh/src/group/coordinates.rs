//! Arrays of coordinates, and their transposition to and from vector lanes.

use crate::field::{Field, Packed, batch::store};

/// `[T; N]`, for an N that only generated code knows.
pub trait Array<T>: Copy + Send + Sync + AsRef<[T]> + AsMut<[T]> {
    /// N.
    const LEN: usize;

    /// N copies of a value.
    fn filled(value: T) -> Self;
}

impl<T: Copy + Send + Sync, const N: usize> Array<T> for [T; N] {
    const LEN: usize = N;

    #[inline(always)]
    fn filled(value: T) -> Self {
        [value; N]
    }
}

/// The vectors whose lane `i` holds the coordinates `row(i)`.
#[inline(always)]
pub fn gather<'a, P: Packed<Scalar: Field>, A: Array<P>>(row: impl Fn(usize) -> &'a [P::Scalar]) -> A {
    let mut vectors = A::filled(P::splat(Field::ZERO));
    for coordinate in 0..A::LEN {
        vectors.as_mut()[coordinate] = P::from_fn(
            #[inline(always)]
            |i| row(i)[coordinate],
        );
    }
    vectors
}

/// The same coordinates in every lane.
#[inline(always)]
pub fn splat<P: Packed<Scalar: Field>, A: Array<P>>(coordinates: &[P::Scalar]) -> A {
    let mut vectors = A::filled(P::splat(Field::ZERO));
    for i in 0..A::LEN {
        vectors.as_mut()[i] = P::splat(coordinates[i]);
    }
    vectors
}

/// The coordinates in lane 0.
#[inline(always)]
pub fn first_lane<P: Packed<Scalar: Field>, A: Array<P::Scalar>>(vectors: &[P]) -> A {
    let mut coordinates = A::filled(Field::ZERO);
    for i in 0..A::LEN {
        store(vectors[i], &mut coordinates.as_mut()[i..i + 1]);
    }
    coordinates
}

/// Writes lane `i` of the vectors to `rows[index(i)]`.
#[inline(always)]
pub fn scatter<P: Packed>(vectors: &[P], rows: &mut [impl AsMut<[P::Scalar]>], index: impl Fn(usize) -> usize) {
    for coordinate in 0..vectors.len() {
        vectors[coordinate].for_each(
            #[inline(always)]
            |i, lane| rows[index(i)].as_mut()[coordinate] = lane,
        );
    }
}

/// The first rows of a slice that is not empty. Spare lanes repeat its last.
#[inline(always)]
pub fn load_rows<P: Packed<Scalar: Field>, A: Array<P>>(rows: &[impl AsRef<[P::Scalar]>]) -> A {
    let last = rows.len().saturating_sub(1);
    gather(|i| rows[i.min(last)].as_ref())
}

/// Writes vectors that were computed from [`load_rows`] of as many rows.
#[inline(always)]
pub fn store_rows<P: Packed>(vectors: &[P], rows: &mut [impl AsMut<[P::Scalar]>]) {
    let last = rows.len().saturating_sub(1);
    scatter(vectors, rows, |i| i.min(last));
}
