//! The preimages under each map: all of them on toy fields, and a sample on the curves of every shipped family.

use std::f64::consts::PI;

use ecmh::{
    Family,
    lab::{
        field::{Field, binary::BinaryField},
        group::{Binary, Draw, Edwards, FamilyModel, FamilySpec, Representation, Twisted, Weierstrass, shipped},
    },
};
use ecmh_attacks::{
    Sample,
    census::{self, Census},
    preimages::{Invertible, adjust, encode, map},
    toys::{Fp7x2, Fp14, Fp15, Gf2_14, Gf2_15, Gf2_23, constant},
    victims,
};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// What `ecmh_attacks::preimages` derives for a map.
struct Claim {
    map: &'static str,
    /// The most preimages of a point, but for the image of SWU's exceptional inputs.
    alpha: usize,
    missed: f64,
    crowding: f64,
}

const PORNIN: Claim = Claim { map: "Pornin", alpha: 4, missed: 7.0 / 16.0, crowding: 8.5 };
const EDWARDS: Claim = Claim { map: "Elligator, Edwards", alpha: 2, missed: 0.5, crowding: 4.0 };
const TWISTED: Claim = Claim { map: "Elligator, twisted", alpha: 4, missed: 0.25, crowding: 6.0 };
const SWU: Claim = Claim { map: "SWU", alpha: 4, missed: 5.0 / 8.0, crowding: 6.0 };

fn main() {
    count_small_fields(32);
    count::<Binary<Gf2_23>>(&PORNIN, 1);
    println!();
    symmetry::<Gf2_15>(32);
    symmetry::<Gf2_14>(32);
    sample_families(20_000);
}

fn count_small_fields(curves: usize) {
    println!("map                 field   curves  α  greatest β  missed  crowding");
    count::<Edwards<Fp14>>(&EDWARDS, curves);
    count::<Edwards<Fp7x2>>(&EDWARDS, curves);
    count::<Twisted<Fp15>>(&TWISTED, curves);
    count::<Twisted<Fp7x2>>(&TWISTED, curves);
    count::<Weierstrass<Fp14>>(&SWU, curves);
    count::<Weierstrass<Fp7x2>>(&SWU, curves);
    count::<Binary<Gf2_14>>(&PORNIN, curves);
    count::<Binary<Gf2_15>>(&PORNIN, curves);
}

/// Curves of any order, with random constants.
fn curves<M: FamilyModel>(how_many: usize) -> impl Iterator<Item = M> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    std::iter::repeat_with(move || M::new(Field::from_hash(&rng.random::<Draw>()))).flatten().take(how_many)
}

fn count<M: Invertible>(claim: &Claim, how_many: usize) {
    let all = Vec::from_iter(curves::<M>(how_many).map(|model| census::count(&model)));
    let mean = |figure: fn(&Census) -> f64| Sample(all.iter().map(figure).collect()).mean();
    let (alpha, beta) = all.iter().fold((0, 0.0), |(alpha, beta), one| (one.alpha.max(alpha), one.beta.max(beta)));
    let (missed, crowding, field) = (mean(|one| one.missed), mean(|one| one.crowding), M::Field::NAME);
    println!("{:<19} {field:<7} {how_many:>6} {alpha:>2} {beta:>11.3} {missed:>7.3} {crowding:>9.3}", claim.map);

    assert!((claim.alpha..=claim.alpha + if claim.map == SWU.map { 2 } else { 0 }).contains(&alpha));
    // A count on a curve strays from its expectation by a few times √q, which is 1% of q here.
    assert!(all.iter().all(|one| (one.missed - claim.missed).abs() < 0.03));
    assert!(all.iter().all(|one| (one.crowding / claim.crowding - 1.0).abs() < 0.05));
}

/// How often c and c + z² have one image under Pornin's map.
fn symmetry<F: BinaryField>(how_many: usize) {
    let inputs = Vec::from_iter(census::elements::<F>().into_iter().filter(|&c| adjust(c) == c).map(F::to_bits));
    let shares = curves::<Binary<F>>(how_many).map(|model| {
        let images =
            |shift| encode(&model, &map(&model, &Vec::from_iter(inputs.iter().map(|c| u128::to_le_bytes(c ^ shift)))));
        images(0).into_iter().zip(images(0b100)).filter(|(p, q)| p == q).count() as f64 / inputs.len() as f64
    });
    let share = Sample(shares.collect()).mean();
    println!("Over {}, c and c + z² share their image for {share:.3} of all c.", F::NAME);
    assert!((share - 0.75).abs() < 0.02);
}

fn sample_families(size: usize) {
    println!("\nfamily               most preimages  crowding        log2 birthday  log2 rho  work_bits");
    macro_rules! sample {
        ($_snake:ident, $spec:ident) => {
            sample::<shipped::$spec>(size)
        };
    }
    ecmh::for_each_family!(sample);
}

/// Checks the work factor that the library states against the crowding that its map shows.
fn sample<S: FamilySpec<Fastest: Representation<Model: Invertible>>>(size: usize) {
    let family: Family = S::NAME.parse().unwrap();
    let namespace = victims::namespace(family);
    let model = <S::Fastest as Representation>::Model::new(constant::<S>(&namespace)).unwrap();
    let (most, crowding) = census::sample(&model, size, &mut Xoshiro256PlusPlus::seed_from_u64(0));

    let q = namespace.curve().map(|curve| curve.r as f64 * f64::from(curve.cofactor)).unwrap();
    let (birthday, rho, work) =
        ((PI * q / (2.0 * crowding.mean())).log2() / 2.0, family.rho_bits(), family.work_bits());
    println!("{family:<20} {most:>14}  {crowding} {birthday:>15.2} {rho:>9.1} {work:>10.1}");
    assert!(most <= 4 && (birthday.min(rho) - work).abs() < 0.1);
}

#[test]
fn every_preimage_is_found_and_no_point_has_many() {
    count_small_fields(1);
}

#[test]
fn pornins_map_confuses_c_with_c_plus_z_squared() {
    symmetry::<Gf2_15>(2);
    symmetry::<Gf2_14>(2);
}

/// One family of each model. `main` takes them all.
#[test]
fn a_family_states_the_lesser_of_rho_and_a_birthday_search() {
    sample::<shipped::Binary127>(500);
    sample::<shipped::Edwards127>(500);
    sample::<shipped::Twisted128>(500);
    sample::<shipped::Weier127>(500);
}
