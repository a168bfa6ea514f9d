//! Slices of field elements, a vector at a time.

use alloc::vec::Vec;

use super::{Field, Packed};
use crate::backend::{Backend, Kernel, Mask, Vector};

/// The most lanes that a vector has.
pub const MAX_LANES: usize = 8;

/// The first elements of a slice that is not empty. Spare lanes repeat its last.
#[inline(always)]
pub fn load<P: Packed>(elements: &[P::Scalar]) -> P {
    P::from_fn(
        #[inline(always)]
        |i| elements[i.min(elements.len() - 1)],
    )
}

/// Writes as many lanes as the slice has room for.
#[inline(always)]
pub fn store<P: Packed>(lanes: P, elements: &mut [P::Scalar]) {
    lanes.for_each(
        #[inline(always)]
        |i, lane| {
            if let Some(element) = elements.get_mut(i) {
                *element = lane;
            }
        },
    );
}

/// The lanes in which all the values are zero.
#[inline(always)]
pub fn zero_lanes<P: Packed>(values: &[P]) -> Mask {
    let mut lanes = Mask::MAX;
    for value in values {
        lanes &= value.zero_lanes();
    }
    lanes
}

/// [`Packed::select`] on each element of an array.
#[inline(always)]
pub fn blend<P: Packed, const N: usize>(mask: Mask, set: [P; N], mut clear: [P; N]) -> [P; N] {
    for i in 0..N {
        clear[i] = P::select(mask, set[i], clear[i]);
    }
    clear
}

/// Montgomery's trick: n inverses for one inversion and 3n products, with a separate chain in each lane.
///
/// Values are pushed, and their inverses are then popped in the reverse order. A kernel does its other work in the
/// same two loops, which hides the latency of the chains.
pub struct Inverter<P> {
    /// The product of the earlier values, and the value. A zero is entered as (0, 1), so it pops as zero.
    entries: Vec<[P; 2]>,
    /// The product of the entries' values; after `invert`, the numerator divided by that.
    running: P,
}

impl<F: Field, P: Packed<Scalar = F>> Inverter<P> {
    /// Room for this many vectors.
    #[inline(always)]
    pub fn new(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), running: P::splat(F::ONE) }
    }

    /// Adds values. The inverse of zero is taken to be zero.
    #[inline(always)]
    pub fn push(&mut self, values: P) {
        let entry = blend(values.zero_lanes(), [P::splat(F::ZERO), P::splat(F::ONE)], [self.running, values]);
        self.entries.push(entry);
        self.running = self.running * entry[1];
    }

    /// Adds values that are known not to be zero.
    #[inline(always)]
    pub fn push_nonzero(&mut self, values: P) {
        self.entries.push([self.running, values]);
        self.running = self.running * values;
    }

    /// Makes the one inversion. Every inverse will come multiplied by `numerator`, at no further cost.
    #[inline(always)]
    pub fn invert(&mut self, backend: Backend, numerator: F) {
        let mut products = [F::ONE; MAX_LANES];
        store(self.running, &mut products);
        F::invert_each(backend, &mut products[..P::LANES]);
        self.running = load::<P>(&products) * P::splat(numerator);
    }

    /// The inverses of the last values that were pushed; nonsense if there are none.
    #[inline(always)]
    pub fn pop(&mut self) -> P {
        let [before, values] = self.entries.pop().unwrap_or([self.running; 2]);
        let inverses = self.running * before;
        self.running = self.running * values;
        inverses
    }
}

struct InvertAll<'a, F>(Backend, &'a mut [F]);

impl<F: Field> Kernel for InvertAll<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self(backend, elements) = self;
        let lanes = F::Packed::<V>::LANES;
        let mut inverter = Inverter::<F::Packed<V>>::new(elements.len().div_ceil(lanes));
        for chunk in elements.chunks(lanes) {
            inverter.push(load(chunk));
        }
        inverter.invert(backend, F::ONE);
        for chunk in elements.chunks_mut(lanes).rev() {
            store(inverter.pop(), chunk);
        }
    }
}

/// Inverts every element that is not zero, with one inversion between them.
pub fn invert_all<F: Field>(backend: Backend, elements: &mut [F]) {
    F::run(backend, InvertAll(backend, elements));
}
