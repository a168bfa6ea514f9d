//! The loops that run a representation's formulas over slices, a vector at a time.
//!
//! Sums are projective, since affine additions that share an inversion are no faster on the walk. A vector holds at
//! most four points. Eight would gain little, and make it dearer to check that no two meet in one cell.

use super::{
    Addend, Affine, Array, Curve, Pair, Point, Representation,
    coordinates::{first_lane, gather, load_rows, scatter, splat, store_rows},
    representation::{PackedAddend, PackedConstants, PackedElement, PackedPoint},
};
use crate::{
    backend::{Kernel, Strided, Vector},
    field::{
        Field, Packed,
        batch::{Inverter, MAX_LANES},
    },
};

/// How many pairs before its addition a point is asked for.
const AHEAD: usize = 24;

/// Something that can be added to a point: an addend, or another point.
pub trait Operand<R: Representation>: AsRef<[R::Field]> {
    /// One to a lane.
    type Packed<V: Vector>: Array<PackedElement<R, V>>;

    /// p + q.
    fn add<V: Vector>(k: &PackedConstants<R, V>, p: PackedPoint<R, V>, q: Self::Packed<V>) -> PackedPoint<R, V>;
}

impl<R: Representation> Operand<R> for Addend<R> {
    type Packed<V: Vector> = PackedAddend<R, V>;

    #[inline(always)]
    fn add<V: Vector>(k: &PackedConstants<R, V>, p: PackedPoint<R, V>, q: PackedAddend<R, V>) -> PackedPoint<R, V> {
        R::add::<V>(k, p, q)
    }
}

impl<R: Representation> Operand<R> for Point<R> {
    type Packed<V: Vector> = PackedPoint<R, V>;

    #[inline(always)]
    fn add<V: Vector>(k: &PackedConstants<R, V>, p: PackedPoint<R, V>, q: PackedPoint<R, V>) -> PackedPoint<R, V> {
        R::sum::<V>(k, p, q)
    }
}

/// `points[target] += operands[source]` for each pair. Returns `None` at an index that is out of range.
#[allow(missing_docs)]
pub struct Accumulate<'a, R: Representation, O> {
    pub curve: &'a Curve<R>,
    pub points: &'a mut [Point<R>],
    pub operands: &'a [O],
    pub pairs: &'a [Pair],
    /// Given if the points lie beyond the cache. See [`Group::accumulate_far`](super::Group::accumulate_far).
    pub beside: Option<Strided>,
}

impl<R: Representation, O: Operand<R>> Kernel for Accumulate<'_, R, O> {
    type Output = Option<()>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<()> {
        let Self { curve, points, operands, mut pairs, beside } = self;
        let (k, lanes) = (curve.constants::<V>(), PackedElement::<R, V>::LANES);
        while !pairs.is_empty() {
            let group = next_group(&mut pairs, lanes);
            if let (Some(beside), Some(later)) = (beside, pairs.get(AHEAD..AHEAD + lanes)) {
                for i in 0..lanes {
                    Strided::of(points).prefetch(later[i].target as usize);
                    beside.prefetch(group[i].target as usize);
                }
            }
            for pair in &group[..lanes] {
                points.get(pair.target as usize)?;
                operands.get(pair.source as usize)?;
            }
            let p = gather(|i| points[group[i].target as usize].as_ref());
            let sum = O::add::<V>(&k, p, gather(|i| operands[group[i].source as usize].as_ref()));
            scatter(sum.as_ref(), points, |i| group[i].target as usize);
        }
        Some(())
    }
}

/// Takes one pair for each lane, or fewer if the list ends or a target would come twice. Spare lanes repeat the
/// first pair, and so store the same sum in the same place.
#[inline(always)]
fn next_group(pairs: &mut &[Pair], lanes: usize) -> [Pair; MAX_LANES] {
    if let Some((next, rest)) = pairs.split_at_checked(lanes) {
        let mut group = [Pair::default(); MAX_LANES];
        let mut meet = false;
        for i in 0..lanes {
            group[i] = next[i];
            for earlier in &next[..i] {
                meet |= earlier.target == next[i].target;
            }
        }
        if !meet {
            *pairs = rest;
            return group;
        }
    }
    let (group, taken) = short_group(pairs, lanes);
    *pairs = pairs.get(taken..).unwrap_or_default();
    group
}

#[inline(always)]
fn short_group(pairs: &[Pair], lanes: usize) -> ([Pair; MAX_LANES], usize) {
    core::hint::cold_path();
    let mut group = [pairs.first().copied().unwrap_or_default(); MAX_LANES];
    let mut taken = 1;
    for i in 1..lanes {
        if let Some(&pair) =
            pairs.get(i).filter(|pair| taken == i && group[..i].iter().all(|p| p.target != pair.target))
        {
            group[i] = pair;
            taken += 1;
        }
    }
    (group, taken)
}

/// Whether `points[target] == addends[source]`, for each pair.
pub(super) struct Equals<'a, R: Representation> {
    pub curve: &'a Curve<R>,
    pub points: &'a [Point<R>],
    pub addends: &'a [Addend<R>],
    pub pairs: &'a [Pair],
    /// As long as `pairs`.
    pub equal: &'a mut [bool],
}

impl<R: Representation> Kernel for Equals<'_, R> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (k, lanes) = (self.curve.constants::<V>(), PackedElement::<R, V>::LANES);
        for start in (0..self.pairs.len()).step_by(lanes) {
            let index = |lane: usize| (start + lane).min(self.pairs.len() - 1);
            let p = gather(|i| self.points[self.pairs[index(i)].target as usize].as_ref());
            let mask = R::equals::<V>(&k, p, gather(|i| self.addends[self.pairs[index(i)].source as usize].as_ref()));
            for lane in 0..lanes {
                self.equal[index(lane)] = mask >> lane & 1 == 1;
            }
        }
    }
}

/// Negates each point.
pub(super) struct Negate<'a, R: Representation>(pub &'a Curve<R>, pub &'a mut [Point<R>]);

impl<R: Representation> Kernel for Negate<'_, R> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let k = self.0.constants::<V>();
        for start in (0..self.1.len()).step_by(PackedElement::<R, V>::LANES) {
            let points = &mut self.1[start..];
            store_rows(R::negate::<V>(&k, load_rows(points)).as_ref(), points);
        }
    }
}

/// k times an addend, on one lane.
pub(super) struct Times<'a, R: Representation> {
    pub curve: &'a Curve<R>,
    pub addend: Addend<R>,
    pub k: u128,
}

impl<R: Representation> Kernel for Times<'_, R> {
    type Output = Point<R>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Point<R> {
        let (constants, addend) = (&self.curve.constants::<V>(), splat(self.addend.as_ref()));
        let mut sum = R::identity::<V>(constants);
        for bit in (0..u128::BITS - self.k.leading_zeros()).rev() {
            if self.k >> bit & 1 == 1 {
                sum = R::add::<V>(constants, sum, addend);
            }
            if bit > 0 {
                sum = R::double::<V>(constants, sum);
            }
        }
        Point(first_lane(sum.as_ref()))
    }
}

/// A change of coordinates, of the first rows of a slice. It may need one inverse for each.
pub(super) trait Conversion<R: Representation> {
    type From;
    type To;
    const INVERTS: bool;

    fn denominator<V: Vector>(k: &PackedConstants<R, V>, from: &[Self::From]) -> PackedElement<R, V>;
    fn apply<V: Vector>(k: &PackedConstants<R, V>, from: &[Self::From], by: PackedElement<R, V>, to: &mut [Self::To]);
}

pub(super) enum Prepare {}

impl<R: Representation> Conversion<R> for Prepare {
    type From = Affine<R::Model>;
    type To = Addend<R>;
    const INVERTS: bool = R::PREPARE_INVERTS;

    #[inline(always)]
    fn denominator<V: Vector>(k: &PackedConstants<R, V>, from: &[Self::From]) -> PackedElement<R, V> {
        R::prepare_denominator::<V>(k, load_rows(from))[0]
    }

    #[inline(always)]
    fn apply<V: Vector>(k: &PackedConstants<R, V>, from: &[Self::From], by: PackedElement<R, V>, to: &mut [Addend<R>]) {
        store_rows(R::prepare::<V>(k, load_rows(from), [by]).as_ref(), to);
    }
}

pub(super) enum Normalise {}

impl<R: Representation> Conversion<R> for Normalise {
    type From = Point<R>;
    type To = Affine<R::Model>;
    const INVERTS: bool = R::NORMALISE_INVERTS;

    #[inline(always)]
    fn denominator<V: Vector>(k: &PackedConstants<R, V>, from: &[Point<R>]) -> PackedElement<R, V> {
        R::normalise_denominator::<V>(k, load_rows(from))[0]
    }

    #[inline(always)]
    fn apply<V: Vector>(k: &PackedConstants<R, V>, from: &[Point<R>], by: PackedElement<R, V>, to: &mut [Self::To]) {
        store_rows(R::normalise::<V>(k, load_rows(from), [by]).as_ref(), to);
    }
}

/// Converts a slice into another as long, with at most one inversion.
pub(super) struct Convert<'a, R: Representation, C: Conversion<R>> {
    pub curve: &'a Curve<R>,
    pub from: &'a [C::From],
    pub to: &'a mut [C::To],
}

impl<R: Representation, C: Conversion<R>> Kernel for Convert<'_, R, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { curve, from, to } = self;
        let (k, lanes) = (curve.constants::<V>(), PackedElement::<R, V>::LANES);
        let vectors = from.len().div_ceil(lanes);
        if const { C::INVERTS } {
            let mut inverter = Inverter::new(vectors);
            for i in 0..vectors {
                inverter.push(C::denominator::<V>(&k, &from[i * lanes..]));
            }
            inverter.invert(curve.backend(), Field::ONE);
            for i in (0..vectors).rev() {
                C::apply::<V>(&k, &from[i * lanes..], inverter.pop(), &mut to[i * lanes..]);
            }
        } else {
            for i in 0..vectors {
                C::apply::<V>(&k, &from[i * lanes..], Packed::splat(Field::ONE), &mut to[i * lanes..]);
            }
        }
    }
}
