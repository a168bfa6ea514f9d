//! `field/OPERATION/FIELD/WAY`: nanoseconds an operation.
//!
//! The library's own arithmetic runs inside kernels, on `one-lane` or on the `widest` vectors. A user's `operator` pays
//! for a dispatch on top. Unless it is called latency, a figure is for independent operations.

use std::{
    hint::black_box,
    marker::PhantomData,
    time::{Duration, Instant},
};

use anyhow::Result;
use crrl::field::GFb127;
use ecmh::lab::{
    backend::{Backend, Kernel, Vector},
    field::{Field, Packed, batch, shipped},
};

use super::{Cases, Scope};
use crate::{
    inputs::{self, Item},
    timing::Work,
    tools::Baseline,
};

/// The elements of a sweep. They and their operands fit the first cache.
const ELEMENTS: usize = 256;

/// What a kernel does.
#[derive(Clone, Copy)]
pub enum Operation {
    /// Independent products.
    Mul,
    /// Independent squares.
    Square,
    /// A chain of products, each of which waits for the last.
    MulLatency,
}

/// How many lanes a kernel gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    /// One.
    OneLane,
    /// All that the back end has.
    Widest,
}

/// Lists every field, and crrl's GF(2^127).
pub fn list(cases: &mut Cases) {
    macro_rules! list {
        ($_snake:ident, $field:ident) => {
            list_field::<shipped::$field>(cases)
        };
    }
    ecmh::for_each_field!(list);

    let element = |item: Item| GFb127::w64le(word(&item, 0), word(&item, 1));
    cases.add(Scope::Headline, ("field/mul", "crrl", "operator"), move || Ok(operator(element, |x, y| x * y)));
    cases.add(Scope::Full, ("field/square", "crrl", "operator"), move || Ok(operator(element, |x, _| x.square())));
    cases.add(Scope::Full, ("field/invert", "crrl", "operator"), move || Ok(operator(element, |x, _| x.invert())));
    cases.add(Scope::Full, ("field/sqrt", "crrl", "operator"), move || Ok(operator(element, |x, _| x.sqrt())));
    for (subject, build) in [("crrl-carry-less", Baseline::CarryLess), ("crrl-native", Baseline::Native)] {
        for name in ["mul", "square"].into_iter().filter(|_| build.can_run()) {
            cases.add(Scope::Full, (&format!("field/{name}"), subject, "operator"), move || crrl(build, name));
        }
    }
}

fn list_field<F: Field>(cases: &mut Cases) {
    for (scope, name, operation, way, width) in [
        (Scope::Headline, "field/mul", Operation::Mul, "one-lane", Width::OneLane),
        (Scope::Headline, "field/mul", Operation::Mul, "widest", Width::Widest),
        (Scope::Headline, "field/square", Operation::Square, "one-lane", Width::OneLane),
        (Scope::Full, "field/square", Operation::Square, "widest", Width::Widest),
        (Scope::Full, "field/mul-latency", Operation::MulLatency, "one-lane", Width::OneLane),
    ] {
        cases.add(scope, (name, F::NAME, way), move || kernel::<F>(operation, width));
    }

    let element = element::<F>;
    let id = |operation| (operation, F::NAME, "operator");
    cases.add(Scope::Headline, id("field/mul"), move || Ok(operator(element, |x, y| x * y)));
    cases.add(Scope::Full, id("field/square"), move || Ok(operator(element, |x, _| x.square())));
    cases.add(Scope::Headline, id("field/invert"), move || Ok(operator(element, |x, y| y.invert().unwrap_or(x))));
    let square = move |item| element(item).square();
    cases.add(Scope::Headline, id("field/sqrt"), move || Ok(operator(square, |x, y| y.sqrt().unwrap_or(x))));
    cases.add(Scope::Full, ("field/invert", F::NAME, "batch"), move || {
        let (backend, mut elements) = (Backend::selected()?, Vec::from_iter(inputs::stream(0).take(1024).map(element)));
        Ok(Work::new(elements.len(), move || {
            batch::invert_all(backend, black_box(&mut elements));
            Ok(())
        }))
    });
}

/// An element of a field of any width, from an item that is repeated to fill it.
pub fn element<F: Field>(item: Item) -> F {
    F::from_hash(&item.repeat(F::BYTES.div_ceil(item.len())))
}

/// One of the four words of an item, to make a peer's field element from.
pub fn word(item: &Item, index: usize) -> u64 {
    u64::from_le_bytes(item.as_chunks().0[index])
}

/// The one loop that times our fields and everyone else's.
#[inline(always)]
fn sweep<T: Copy>(xs: &mut [T], ys: &[T], repeats: u64, operation: impl Fn(T, T) -> T) -> Duration {
    let start = Instant::now();
    for _ in 0..repeats {
        for (x, y) in black_box(&mut *xs).iter_mut().zip(ys) {
            *x = operation(*x, *y);
        }
    }
    start.elapsed()
}

/// An operation on any type of element, called as a user calls it.
pub fn operator<T: Copy + 'static>(element: impl Fn(Item) -> T, operation: impl Fn(T, T) -> T + 'static) -> Work {
    let [mut xs, ys] = [0, 1].map(|seed| Vec::from_iter(inputs::stream(seed).take(ELEMENTS).map(&element)));
    Work::self_timed(ELEMENTS, move |repeats| Ok(sweep(&mut xs, &ys, repeats, &operation)))
}

/// An operation inside a kernel.
pub fn kernel<F: Field>(operation: Operation, width: Width) -> Result<Work> {
    let backend = Backend::selected()?;
    Ok(Work::self_timed(ELEMENTS, move |repeats| {
        let kernel = Sweep::<F> { operation, repeats, field: PhantomData };
        Ok(if width == Width::Widest { F::run(backend, kernel) } else { backend.run_one_lane(kernel) })
    }))
}

/// `mul` or `square` in crrl's GF(2^127), in a build of its own.
pub fn crrl(build: Baseline, operation: &str) -> Result<Work> {
    build.work(ELEMENTS, &["crrl", operation, &ELEMENTS.to_string()])
}

struct Sweep<F> {
    operation: Operation,
    repeats: u64,
    field: PhantomData<F>,
}

impl<F: Field> Kernel for Sweep<F> {
    type Output = Duration;

    #[inline(always)]
    fn run<V: Vector>(self) -> Duration {
        let [mut xs, mut ys] = [Vec::<F::Packed<V>>::new(), Vec::new()];
        for (vectors, seed) in [(&mut xs, 0), (&mut ys, 1)] {
            let elements = Vec::from_iter(inputs::stream(seed).take(ELEMENTS).map(element::<F>));
            for chunk in elements.chunks(F::Packed::<V>::LANES) {
                vectors.push(batch::load(chunk));
            }
        }
        match self.operation {
            Operation::Mul => sweep(
                &mut xs,
                &ys,
                self.repeats,
                #[inline(always)]
                |x, y| x * y,
            ),
            Operation::Square => sweep(
                &mut xs,
                &ys,
                self.repeats,
                #[inline(always)]
                |x, _| x.square(),
            ),
            Operation::MulLatency => {
                let (start, mut x) = (Instant::now(), xs[0]);
                for _ in 0..self.repeats {
                    for y in black_box(&ys) {
                        x = x * *y;
                    }
                }
                black_box(x);
                start.elapsed()
            }
        }
    }
}
