//! Selection seen from inside: the sieve against the count, and evidence crafted to deceive the verifier.

use std::{format, fs, string::ToString, vec::Vec};

use super::{
    evidence::{read_head, read_witness, write},
    field::{integer, is_binary},
    prime::is_prime,
    *,
};
use crate::{group::shipped, namespace::Certificate};

/// An endless, repeatable run of numbers.
pub fn numbers(name: &str) -> impl Iterator<Item = u128> + use<> {
    let tag = Tag::new(&["test/", name]);
    (0u32..).map(move |i| integer(&tag.hash(&[&i.to_le_bytes()])[..16]))
}

/// A family's committed certificate, taken apart.
struct Known<R> {
    candidates: Candidates<R>,
    index: u32,
    r: u128,
    witnesses: Vec<Witness>,
}

impl<R: Selectable> Known<R> {
    /// `None` for a family that a spec added, which has no certificate in the repository.
    fn load() -> Option<Self> {
        let name = R::Family::NAME;
        let file = fs::read(format!("{}/tests/data/v1/{name}.cert", env!("CARGO_MANIFEST_DIR"))).ok()?;
        let certificate = Certificate::parse(&file).unwrap();
        let (index, r, mut rest) = read_head(certificate.evidence).unwrap();
        let witnesses = core::iter::from_fn(|| read_witness::<R::Field>(&mut rest));
        let witnesses = witnesses.map(|(label, point)| Witness { label, coordinate: to_integer(point) }).collect();
        let candidates = Candidates::new(*certificate.beacon.as_bytes(), Backend::cached()).unwrap();
        Some(Self { candidates, index, r, witnesses })
    }

    #[track_caller]
    fn assert_refused(&self, index: u32, r: u128, witnesses: &[Witness], cause: &str) {
        let error = self.candidates.verify(&write::<R::Field>(index, r, witnesses)).err().expect("a refusal");
        assert!(error.kind() == ErrorKind::Corrupt && error.to_string().contains(cause), "{error}, not {cause:?}");
    }

    fn refuses_a_false_head_or_length(&self) {
        let Self { candidates, index, r, witnesses } = self;
        assert_eq!(candidates.verify(&write::<R::Field>(*index, *r, witnesses)).unwrap().info.r, *r);

        self.assert_refused(u32::MAX, *r, witnesses, "is not below");
        self.assert_refused(*index, *r, &witnesses[..witnesses.len() - 1], "is missing");
        self.assert_refused(*index, *r, &[witnesses, &witnesses[..1]].concat(), "goes on after");
        for outside in [0, 1, 2, 3, u128::MAX - 158] {
            self.assert_refused(*index, outside, witnesses, "outside the Hasse interval");
        }
        self.assert_refused(*index, (r + 1..).find(|&n| is_prime(n)).unwrap(), witnesses, "is not that of its curve");
    }

    fn refuses_points_that_are_not_witnesses(&self) {
        let curve = self.candidates.before(self.index).next().unwrap();
        let with = |label, coordinate: R::Field| {
            [&[Witness { label, coordinate: to_integer(coordinate) }], &self.witnesses[1..]].concat()
        };
        let elements = numbers("twist").map(|n| R::Field::from_hash(&n.to_le_bytes()));
        let stray = elements.into_iter().find(|&element| curve.point_at(element).is_none()).unwrap();
        self.assert_refused(self.index, self.r, &with(self.witnesses[0].label, stray), "names no point");

        // The point of order 2 is x = 0 on a binary curve, and y = −1 on an Edwards curve, where y = 1 is O.
        let composite = self.candidates.orders.hasse.start().next_multiple_of(3);
        if is_binary::<R::Field>() {
            self.assert_refused(self.index, self.r, &with(2 * composite, R::Field::ZERO), "names no point");
        } else if R::Model::COFACTOR == 4 {
            self.assert_refused(self.index, self.r, &with(3, R::Field::ONE), "names no point");
            for (label, y) in [(8, -R::Field::ONE), (3, -R::Field::ONE), (8, R::Field::ZERO), (4, R::Field::ZERO)] {
                self.assert_refused(self.index, self.r, &with(label, y), "does not refute");
            }
        }
    }

    /// Every label that is near a rule, with O, every point of small order on the curve or its twist, and others.
    fn no_point_refutes_the_admissible_curve(&self) {
        let (candidates, r) = (&self.candidates, self.r);
        let (curve, hasse) = (candidates.get(self.index).unwrap(), &candidates.orders.hasse);
        let mut points: Vec<_> = candidates.points(&curve).take(4).collect();
        points.extend(points.clone().iter().flat_map(|point| [4, r].map(|k| curve.multiple(point, k))));
        points.push(curve.multiple(&points[5], 4));
        assert!(curve.kills(1, points.last().unwrap()));
        for order in [2, 3, 4, 5, 7] {
            R::Model::find_torsion(curve.constant, order, |x| {
                points.extend(curve.point_over(x));
                None::<()>
            });
        }
        let large = [r, r + 2, *hasse.start() - 1, *hasse.start(), *hasse.end()];
        let multiples = large.into_iter().flat_map(|m| (1..=4).filter_map(move |k| m.checked_mul(k)));
        for label in (0..=16).chain(multiples).chain([u128::MAX]) {
            assert!(points.iter().all(|point| candidates.judge(&curve, label, point).is_none()), "label {label}");
        }
    }

    /// The sieve finds a point exactly when the order has one of its factors, and a true composite order is refused.
    fn the_sieve_and_the_verifier_agree_with_the_count(&self, how_many: usize) {
        let mut counter = self.candidates.counter().unwrap();
        for (position, curve) in self.candidates.before(self.index).take(how_many).enumerate() {
            let index = curve.index;
            let m = counter.count(curve.constant, Effort::Whole).unwrap().unwrap();
            let divides =
                |&order: &u32| (m % u128::from(order) * Candidates::<R>::COFACTOR).is_multiple_of(order.into());
            let sieved = self.candidates.sieve(&curve).map(|witness| witness.label as u32);
            assert_eq!(sieved, Candidates::<R>::SIEVE.iter().copied().find(divides), "candidate {index}");

            assert!(self.candidates.confirm(&curve, m).is_some());
            self.assert_refused(index, m, &self.witnesses[..position], "is not prime");
            // The prover reaches a witness from the count too, whatever the sieve would have found.
            let witness = self.candidates.refute(&curve, m, &mut counter).unwrap();
            let mut witnesses = self.witnesses.clone();
            witnesses[position] = witness;
            assert!(self.candidates.verify(&write::<R::Field>(self.index, self.r, &witnesses)).is_ok());
        }
    }

    /// A certificate for the second admissible candidate, honest but for its entry against the first.
    fn cannot_skip_the_admissible_curve(&self) {
        let candidates = &self.candidates;
        let mut counter = self.candidates.counter().unwrap();
        let mut later = Vec::new();
        let mut rest = candidates.before(MAX_CANDIDATES).skip_while(|curve| curve.index <= self.index);
        let (index, r) = loop {
            let curve = rest.next().unwrap();
            match counter.count(curve.constant, Effort::Whole).unwrap().unwrap() {
                r if is_prime(r) => break (curve.index, r),
                m => later.push(candidates.refute(&curve, m, &mut counter).unwrap()),
            }
        };

        let first = candidates.get(self.index).unwrap();
        let point = first.multiple(&candidates.points(&first).next().unwrap(), 2);
        let coordinate = to_integer(R::Model::coordinate(&point).unwrap());
        let cause = format!("against candidate {} ", self.index);
        self.assert_refused(index, r, &[&self.witnesses[..], &later].concat(), &cause);
        for label in [self.r, 2 * self.r] {
            let witnesses = [&self.witnesses[..], &[Witness { label, coordinate }], &later].concat();
            self.assert_refused(index, r, &witnesses, &format!("{cause}does not refute"));
        }
    }
}

fn crafted_evidence_is_refused<R: Selectable>() {
    let Some(known) = Known::<R>::load() else { return };
    known.refuses_a_false_head_or_length();
    known.refuses_points_that_are_not_witnesses();
    known.no_point_refutes_the_admissible_curve();
    if Candidates::<R>::IS_NATIVE {
        known.the_sieve_and_the_verifier_agree_with_the_count(40);
        known.cannot_skip_the_admissible_curve();
    }
}

#[test]
fn crafted_evidence_is_refused_in_every_family() {
    macro_rules! check {
        ($_snake:ident, $spec:ident) => {
            crafted_evidence_is_refused::<<shipped::$spec as FamilySpec>::Fastest>()
        };
    }
    for_each_family!(check);
}

#[cfg(feature = "gp")]
#[test]
#[ignore = "needs gp"]
fn the_sieve_and_the_verifier_agree_with_gp() {
    macro_rules! check {
        ($_snake:ident, $spec:ident) => {
            if let Some(known) = Known::<<shipped::$spec as FamilySpec>::Fastest>::load() {
                known.the_sieve_and_the_verifier_agree_with_the_count(8);
            }
        };
    }
    for_each_family!(check);
}

/// The constant is γ·β for two elements that one (T + 1)·h of degree 8 in Frobenius kills.
#[test]
fn a_curve_that_descends_is_refused_and_has_a_witness() {
    type R = <shipped::Binary127 as FamilySpec>::Fastest;
    let candidates = Candidates::<R>::new([0; 32], Backend::cached()).unwrap();
    let constant = Field::from_hash(&0x62e70fc79fd32f824872217f0b7100ec_u128.to_le_bytes());
    let (curve, mut counter) =
        (Candidate::<R>::new(0, constant, Backend::cached()).unwrap(), candidates.counter().unwrap());
    let r = Counter::<<R as Representation>::Model>::count(&mut counter, constant, Effort::Whole).unwrap().unwrap();
    assert_eq!(candidates.orders.objection(r), Some("is within reach of Weil descent"));
    assert_eq!(candidates.refute(&curve, r, &mut counter).unwrap().label, 2 * r);

    let claim = write::<<R as Representation>::Field>(0, r, &[]);
    assert!(candidates.verify(&claim).err().unwrap().to_string().contains("Weil descent"));
}

/// No seed is known that draws an anomalous curve, so the prover is handed that order for another.
#[cfg(all(feature = "gp", feature = "all-families"))]
#[test]
#[ignore = "needs gp"]
fn an_anomalous_candidate_has_no_certificate() {
    let candidates = Candidates::<<shipped::Weier127 as FamilySpec>::Fastest>::new([0; 32], Backend::cached()).unwrap();
    let error = candidates.prove(1, 0, &Findings([Finding::Counted((1 << 127) - 1)].into())).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("size of the field"), "{error}");
}
