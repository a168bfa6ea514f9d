//! A field under test, and the elements on which its laws are tried.

use ecmh_field::{
    Field, Modulus, Packed,
    backend::{Backend, Kernel, Vector},
    batch,
};
use num_bigint::BigUint;
use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{RngSeed, TestRunner},
};

use super::{
    reference::{Element, Reference},
    value::Value,
};

/// How many seeded cases a law gets, unless it is slow.
pub const CASES: u32 = 64;

/// The same cases on every run, and no file left behind.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// The constants and functions of a field's type.
#[derive(Clone, Copy)]
pub struct Subject {
    pub characteristic: &'static str,
    pub moduli: &'static [Modulus],
    pub bytes: usize,
    pub zero: Value,
    pub one: Value,
    pub from_bytes: fn(&[u8]) -> Option<Value>,
    pub from_hash: fn(&[u8]) -> Value,
    /// Replaces each x by what [`Mixture`] makes of it and a y, and inverts each y, on a back end.
    pub batch: fn(Backend, &mut [Value], &mut [Value]),
}

/// x·y + x² − y where x is not zero, and y where it is.
struct Mixture<'a, F>(&'a mut [F], &'a [F]);

impl<F: Field> Kernel for Mixture<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        for start in (0..self.0.len()).step_by(F::Packed::<V>::LANES) {
            let (x, y) = (batch::load::<F::Packed<V>>(&self.0[start..]), batch::load(&self.1[start..]));
            let product = x * y;
            // This is x again, but need not be canonical.
            let zero = (product + x - product).zero_lanes();
            batch::store(Packed::select(zero, y, product + x.square() - y), &mut self.0[start..]);
        }
    }
}

impl Subject {
    pub fn of<F: Field>() -> Self {
        let batch = |backend, xs: &mut [Value], ys: &mut [Value]| {
            let (length, mut elements) = (xs.len(), vec![F::ZERO; 2 * xs.len()]);
            for i in 0..length {
                (elements[i], elements[length + i]) = (xs[i].get(), ys[i].get());
            }
            let (mixed, inverted) = elements.split_at_mut(length);
            F::run(backend, Mixture(mixed, inverted));
            batch::invert_all(backend, inverted);
            for i in 0..length {
                (xs[i], ys[i]) = (Value::new(mixed[i]), Value::new(inverted[i]));
            }
        };
        Self {
            characteristic: F::CHARACTERISTIC,
            moduli: F::MODULI,
            bytes: F::BYTES,
            zero: Value::new(F::ZERO),
            one: Value::new(F::ONE),
            from_bytes: |bytes| F::from_le_bytes(bytes).map(Value::new),
            from_hash: |bytes| Value::new(F::from_hash(bytes)),
            batch,
        }
    }

    /// The field by the textbook, and the way into it. It has at most two coefficients.
    pub fn reference(&self) -> (&'static Reference, impl Fn(Value) -> Element + use<>) {
        let reference = Reference::new(self.characteristic, self.moduli, self.bytes);
        (reference, |x: Value| reference.decode(&x.to_bytes()))
    }

    /// How many coefficients an encoding has.
    pub fn degree(&self) -> usize {
        self.moduli[usize::from(self.characteristic == "2")..].iter().map(|modulus| modulus.degree as usize).product()
    }

    /// How many values a coefficient has.
    pub fn base_order(&self) -> BigUint {
        let p = BigUint::parse_bytes(self.characteristic.as_bytes(), 16).unwrap();
        if self.characteristic == "2" { p.pow(self.moduli[0].degree) } else { p }
    }

    /// The bytes of these coefficients, canonical or not.
    pub fn encode(&self, integers: &[BigUint]) -> Vec<u8> {
        let padded = |n: &BigUint| n.to_bytes_le().into_iter().chain([0; 96]).take(self.bytes / self.degree());
        integers.iter().flat_map(padded).collect()
    }

    /// The coefficients that are left of these integers when they are masked to the modulus's bits, and reduced.
    pub fn reduce(&self, integers: &[BigUint]) -> Vec<BigUint> {
        let order = self.base_order();
        let mask = ones((&order - 1u8).bits());
        integers.iter().map(|n| (n & &mask) % &order).collect()
    }

    pub fn value(&self, integers: &[BigUint]) -> Value {
        (self.from_bytes)(&self.encode(&self.reduce(integers))).expect("a canonical encoding is accepted")
    }

    /// Integers that fit the bytes of a coefficient, and are of the kinds on which carries go wrong.
    fn integers(&self) -> BoxedStrategy<BigUint> {
        let (order, size) = (self.base_order(), self.bytes / self.degree());
        let (bits, radix) = (8 * size as u64, ones(order.bits().next_multiple_of(64)) + 1u8);
        // Montgomery form stores this as p − 1.
        let greatest = radix.modinv(&order).map_or(BigUint::ZERO, |unit| &order - unit);
        let centres = prop::sample::select(vec![2u8.into(), &order / 2u8 + 1u8, order, greatest + 2u8]);
        let kinds = prop_oneof![
            (centres, 0..4u8).prop_map(move |(centre, step)| (centre + step - 2u8) & ones(bits)),
            vec(0..=bits, 1..5).prop_map(|ends| ends.into_iter().fold(BigUint::ZERO, |runs, end| runs ^ ones(end))),
            vec(any::<u8>(), size).prop_map(|bytes| BigUint::from_bytes_le(&bytes)),
        ];
        kinds.boxed()
    }

    /// Tries a law on seeded lists of integers, with enough for so many elements, and shrinks a list that breaks it.
    pub fn for_integers(&self, cases: u32, elements: std::ops::Range<usize>, law: &dyn Fn(&[Vec<BigUint>])) {
        let verdict =
            TestRunner::new(seeded(cases)).run(&vec(vec(self.integers(), self.degree()), elements), |integers| {
                law(&integers);
                Ok(())
            });
        verdict.unwrap_or_else(|failure| panic!("{failure}"));
    }

    /// The same on lists of elements.
    pub fn for_lists(&self, cases: u32, lengths: std::ops::Range<usize>, law: &dyn Fn(&[Value])) {
        self.for_integers(cases, lengths, &|list| law(&Vec::from_iter(list.iter().map(|x| self.value(x)))));
    }

    /// Tries a law on each of the [`landmarks`](Self::landmarks), and then on seeded elements.
    pub fn for_each(&self, cases: u32, law: &dyn Fn(Value)) {
        self.landmarks().into_iter().for_each(law);
        self.for_lists(cases, 1..2, &|x| law(x[0]));
    }

    /// The same on pairs.
    pub fn for_pairs(&self, cases: u32, law: &dyn Fn(Value, Value)) {
        let landmarks = self.landmarks();
        landmarks.iter().for_each(|&x| landmarks.iter().for_each(|&y| law(x, y)));
        self.for_lists(cases, 2..3, &|pair| law(pair[0], pair[1]));
    }

    /// Every element of a tiny field. Of another, those whose coefficients lie at the edges of their range.
    fn landmarks(&self) -> Vec<Value> {
        let (q, degree) = (self.base_order(), self.degree() as u32);
        if let Ok(order @ ..=256) = u32::try_from(q.pow(degree)) {
            return Vec::from_iter(
                (0..order).map(|n| self.value(&Vec::from_iter((0..degree).map(|i| n / q.pow(i) % &q)))),
            );
        }
        let edges = [0u8.into(), 1u8.into(), &q - 1u8, 2u8.into(), &q - 2u8, &q / 2u8, &q / 2u8 + 1u8];
        // The arithmetic of a tower is slow, so it gets fewer.
        let (lows, highs) = (if degree > 2 { 2 } else { 7 }, if degree > 1 { 3 } else { 1 });
        let mut landmarks = Vec::new();
        for high in &edges[..highs] {
            for low in &edges[..lows] {
                landmarks.push(self.value(&[vec![low.clone()], vec![high.clone(); degree as usize - 1]].concat()));
            }
        }
        landmarks
    }
}

fn ones(bits: u64) -> BigUint {
    (BigUint::from(1u8) << bits) - 1u8
}
