//! The odd families against PARI's point counts, and their maps against the text of RFC 9380.
//!
//! Each curve has the constant n, or n + i in an extension. Orders are from `ellcard` in PARI 2.15, on the Montgomery
//! form for Edwards curves, and halved for the twisted quotient. Each Z is from the RFC's `find_z_sswu`,
//! written in PARI.

use ecmh::{
    backend::Backend,
    field::{Field, OddField},
    group::{ItemHash, Representation, shipped::*},
};

use crate::{
    common::reference::{Element, Reference},
    fixture::{Curves, Fixture, Returning, diagonal, hashes},
    textbook::{Law, Textbook},
};

/// n, or n + i.
fn offset(field: &'static Reference, n: u32) -> Element {
    field.nth(field.base_order() + n)
}

fn fixture<R: Representation<Model: Law>>(n: u32) -> Fixture {
    let Curves { field, maps, curve } = Curves::of::<R>();
    curve(field, offset(field, n), maps[0], Backend::PORTABLE).unwrap()
}

/// `order`·P is the identity, and no neighbouring multiple is.
fn has_order(f: Fixture, order: u128) {
    let addends = f.images(&hashes(4));
    for multiplier in [order - 1, order, order + 1] {
        let mut points = f.points(4);
        for bit in (0..128).rev() {
            let same = points.clone();
            f.combine(&mut points, &same, &diagonal(4));
            f.accumulate(&mut points, &addends, 0, &diagonal(4 * (multiplier >> bit & 1) as usize));
        }
        assert!((0..4).all(|i| f.is_identity(&points, i) == (multiplier == order)), "{multiplier}");
    }
}

#[test]
fn orders_are_paris() {
    has_order(fixture::<Edwards127Cached>(5), 170141183460469231744406455612940481516);
    has_order(fixture::<Edwards107Cached>(5), 162259276829213369980780791719580);
    has_order(fixture::<Edwards61x2Cached>(6), 5316911983139663485176405574130520840);
    has_order(fixture::<Twisted128Niels>(8), 170141183460469231732256873190906444820);
    has_order(fixture::<Twisted61x2Niels>(6), 2658455991569831741947666043833800136);
    has_order(fixture::<Twisted64x2Niels>(7), 170141183460469230656588596108253763086);
    has_order(fixture::<TwistedGoldilocks2Niels>(7), 170141183381241069240386791260840978746);
    has_order(fixture::<Weier127Jacobian>(5), 170141183460469231735992782494197539080);
    has_order(fixture::<Weier107Jacobian>(5), 162259276829213369036719903444784);
    has_order(fixture::<Weier61x2Jacobian>(5), 5316911983139663486584751755013494772);
}

fn sgn0(x: &Element) -> bool {
    x.1[0].bit(0) || (x.1[0].bits() == 0 && x.1[1].bit(0))
}

/// Some inputs u, zero among them, each with its image.
fn images(f: &Fixture, read: &dyn Fn(&ItemHash) -> Element) -> Vec<(Element, (Element, Element))> {
    let hashes = [hashes(20), vec![[0; 32]]].concat();
    let inputs = hashes.iter().map(read);
    let images = f.read(&f.sums(&f.images(&hashes)));
    assert!(images.iter().all(|point| f.textbook.contains(point)));
    inputs.zip(images.into_iter().map(Option::unwrap)).collect()
}

/// Section 6.6.2, with Z = −n or −(n + i).
fn follows_swu<R: Representation<Model: Law>>(n: u32) {
    let f = fixture::<R>(5);
    let Textbook::Weierstrass { a4: a, a6: b, .. } = &f.textbook else { panic!("not a Weierstrass curve") };
    let (one, z) = (f.field.nth(1u32), -&offset(f.field, n));
    for (u, (x, y)) in images(&f, &|hash| f.field.element(R::Field::from_hash(hash))) {
        let t = &z * u.square();
        let x1 = if (t.square() + &t).is_zero() { b / (&z * a) } else { -b / a * (&one + &one / (t.square() + &t)) };
        assert_eq!(x, if ((x1.square() + a) * &x1 + b).is_square() { x1 } else { t * x1 });
        assert_eq!(sgn0(&y), sgn0(&u));
    }
}

#[test]
fn swu_is_the_rfcs() {
    follows_swu::<Weier127Projective>(8);
    follows_swu::<Weier107Jacobian>(4);
    follows_swu::<Weier61x2Jacobian>(10);
}

/// Sections 6.7.1 and 6.8.2, except that the sign goes on the Edwards x.
fn follows_elligator<R: Representation<Model: Law, Field: OddField>>(n: u32) {
    let f = fixture::<R>(n);
    let Textbook::Edwards { a, d, .. } = &f.textbook else { panic!("not an Edwards curve") };
    let [one, two, four] = [1u32, 2, 4].map(|n| f.field.nth(n));
    let (j, k, z) = (two * (a + d) / (a - d), four / (a - d), f.field.element(R::Field::NON_SQUARE));
    for (u, (x, y)) in images(&f, &|hash| f.field.element(R::Field::from_hash(hash))) {
        let x1 = -&(&j / &k) / (&one + &z * u.square());
        let is_first = (((&x1 + &j / &k) * &x1 + &one / k.square()) * &x1).is_square();
        let s = &k * if is_first { x1 } else { -&x1 - &j / &k };
        assert_eq!(y, (&s - &one) / (s + &one));
        assert_eq!(sgn0(&x), is_first);
    }
}

#[test]
fn elligator_is_the_rfcs() {
    follows_elligator::<Edwards127Cached>(5);
    follows_elligator::<Edwards61x2Cached>(6);
    follows_elligator::<Twisted128Niels>(8);
    follows_elligator::<TwistedGoldilocks2Niels>(7);
}
