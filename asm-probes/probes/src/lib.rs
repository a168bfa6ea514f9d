//! The probes: a function that is never inlined around each operation of every spec.
//!
//! The specs are expanded here, not taken from `ecmh`, so that all their code is compiled for this crate's CPU.

#![no_std]
#![cfg(feature = "instantiate")]
#![allow(missing_docs)]

extern crate alloc;

mod kernels;

use alloc::vec::Vec;

use ecmh::{
    field::{Field, OddField},
    group::{Addend, Affine, Curve, FamilyModel, FamilySpec, ItemHash, Model, Pair, Point, Representation},
};
use kernels::*;

ecmh::__macros::fields!(ecmh, "*", "../../ecmh/specs/fields");
ecmh::__macros::families!(ecmh, "*", "../../ecmh/specs/families");

/// Calls a function whose name tells the analyser the back end.
#[inline(never)]
pub fn marker() {
    #[inline(never)]
    fn selected<const ISA: u8>() {
        core::hint::black_box(ISA);
    }
    selected::<{ ISA as u8 }>();
}

/// A module of probes, in which `T` is the given type.
macro_rules! probes {
    ($module:ident, $type:ty, $($name:ident($($parameters:tt)*) $(-> $output:ty)? = $body:expr;)*) => {
        pub mod $module {
            use crate::*;
            type T = $type;
            $(#[inline(never)] pub fn $name($($parameters)*) $(-> $output)? { $body })*
        }
    };
}

macro_rules! field {
    ($module:ident, $field:ident, $($own:tt)*) => {
        probes! { $module, $field,
            add(x: &T, y: &T) -> T = BACKEND.run_one_lane(Add(x, y));
            sub(x: &T, y: &T) -> T = BACKEND.run_one_lane(Sub(x, y));
            neg(x: &T) -> T = BACKEND.run_one_lane(Neg(x));
            mul(x: &T, y: &T) -> T = BACKEND.run_one_lane(Mul(x, y));
            square(x: &T) -> T = BACKEND.run_one_lane(Square(x));
            $($own)*
        }
    };
}

macro_rules! binary_field {
    ($module:ident, $field:ident) => {
        field! { $module, $field,
            invert(x: &T) -> T = BACKEND.run_one_lane(Invert(x));
            sqrt(x: &T) -> T = BACKEND.run_one_lane(Sqrt(x));
            solve_quadratic(x: &T) -> T = BACKEND.run_one_lane(SolveQuadratic(x));
        }
    };
}
for_each_binary_field!(binary_field);

macro_rules! odd_field {
    ($module:ident, $field:ident) => {
        field! { $module, $field,
            invert(x: &T) -> Option<T> = Field::invert(*x);
            sqrt(x: &T) -> Option<T> = Field::sqrt(*x);
            sqrt_ratio(u: &T, v: &T) -> (bool, T) = OddField::sqrt_ratio([*u], [*v])[0];
        }
    };
}
for_each_odd_field!(odd_field);

macro_rules! representation {
    ($module:ident, $representation:ident, $_family:ident) => {
        probes! { $module, $representation,
            add(curve: &Curve<T>, p: &mut Point<T>, q: &Addend<T>) = BACKEND.run_one_lane(AddPoint(curve, p, q));
            sub(curve: &Curve<T>, p: &mut Point<T>, q: &Addend<T>) = BACKEND.run_one_lane(SubPoint(curve, p, q));
            equals(curve: &Curve<T>, p: &Point<T>, q: &Addend<T>) -> bool = BACKEND.run_one_lane(Equals(curve, p, q));
            prepare(curve: &Curve<T>, p: &Affine<ModelOf<T>>, q: &mut Addend<T>) =
                BACKEND.run_one_lane(Prepare(curve, p, q));
            decode(curve: &Curve<T>, bytes: &[u8]) -> Vec<Option<Affine<ModelOf<T>>>> =
                curve.model().decode(BACKEND, T::CODEC, bytes);
        }
    };
}
for_each_representation!(representation);

// What a namespace runs: whole batches, on the widest vectors.
macro_rules! family {
    ($module:ident, $family:ident) => {
        probes! { $module, <$family as FamilySpec>::Fastest,
            accumulate(
                curve: &Curve<T>,
                points: &mut [Point<T>],
                operands: &[Addend<T>],
                pairs: &[Pair],
                beside: Option<ecmh::backend::Strided>
            ) -> Option<()> = FieldOf::<T>::run(BACKEND, ecmh::group::Accumulate { curve, points, operands, pairs, beside });
            hash_to_addends(curve: &Curve<T>, hashes: &[ItemHash], addends: &mut Vec<Addend<T>>) = {
                let mut points = Vec::new();
                curve.model().map(BACKEND, hashes, &mut points);
                curve.prepare(&points, addends)
            };
        }
    };
}
for_each_family!(family);
