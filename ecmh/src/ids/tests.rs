//! Each way in which the peeler learns IDs, and each of its rules.

use alloc::{collections::BTreeSet, string::ToString, vec::Vec};
use core::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as TestRng;

use super::{Ids, Mixer, Node, Peeler, Run, Sums};
use crate::{
    Side,
    group::Pair,
    riblt::{Sign, tests::namespace},
};

fn public() -> Mixer {
    Mixer::new(&namespace(), None)
}

/// A difference, in which the IDs on the right count less once.
fn difference(left: usize, right: usize) -> Ids {
    let (mut rng, mut ids) = (TestRng::seed_from_u64(1), Ids::new(&namespace(), public()));
    ids.map(&Vec::from_iter((0..left + right).map(|_| rng.random())));
    ids.negate(left..left + right);
    ids
}

fn cells(ids: &Ids, cells: Range<usize>) -> Sums {
    let mut run = Run::new(&namespace(), cells, 0);
    run.add(ids, 0..ids.len());
    run.into_sums()
}

fn nodes(ids: &Ids, nodes: &[Node]) -> Sums {
    let pair = |index| Some(Pair { target: Node::holding(nodes, ids.key(index))? as u32, source: index as u32 });
    let mut sums = Sums::new(&namespace(), nodes.len());
    sums.add(ids, 0, &Vec::from_iter((0..ids.len()).filter_map(pair)));
    sums
}

/// A peeler that has had the first cells of a difference.
fn started(ids: &Ids, len: usize) -> Peeler {
    let balance = (0..ids.len()).map(|index| if ids.is_negated(index) { -1 } else { 1 }).sum();
    let mut peeler = Peeler::new(&namespace(), public(), balance);
    assert!(!peeler.is_done());
    peeler.push_cells(cells(ids, 0..len)).unwrap();
    peeler
}

fn assert_finds(peeler: Peeler, ids: &Ids) {
    assert!(peeler.is_done());
    let found = peeler.into_found();
    assert_eq!(found.len(), ids.len());
    for index in 0..ids.len() {
        assert_eq!(found.side(found.position(ids.id(index)).unwrap()) == Side::Right, ids.is_negated(index));
    }
}

/// How many more of the IDs found are on the left.
fn lead(peeler: &Peeler) -> i64 {
    (0..peeler.found().len()).map(|index| if peeler.found().side(index) == Side::Left { 1 } else { -1 }).sum()
}

#[test]
fn the_same_cells_are_enough_however_they_are_cut() {
    let ids = difference(700, 300);
    let mut peeler = started(&ids, 8);
    while !peeler.is_done() {
        assert!(peeler.received() < 1400);
        peeler.push_cells(cells(&ids, peeler.received()..peeler.received() + 7)).unwrap();
    }
    let (short, enough) = (started(&ids, peeler.received() - 7), started(&ids, peeler.received()));
    assert!(!short.is_done() && short.held() == peeler.received() - 7);
    assert_eq!(peeler.estimate(), enough.estimate());
    assert_finds(peeler, &ids);
    assert_finds(enough, &ids);
}

#[test]
fn the_estimate_is_near_and_never_below_what_is_certain() {
    for (left, right) in [(3000, 1000), (1000, 3000), (2000, 2000)] {
        let peeler = started(&difference(left, right), 8);
        assert_eq!(peeler.estimate()[0], left.abs_diff(right).max(2));
        let [_, estimate] = started(&difference(left, right), 600).estimate();
        assert!((3200..4800).contains(&estimate), "{estimate}");
    }
    let peeler = started(&difference(500, 500), 1100);
    assert!(peeler.found().len() > 10 && peeler.estimate()[0] == peeler.found().len() + 2);
}

#[test]
fn restarts_keep_the_ids_and_plan_for_the_rest() {
    let mut ids = difference(900, 100);
    let (mut peeler, mut before) = (started(&ids, 1000), 0);
    for key in 1..=2 {
        let mixer = Mixer::new(&namespace(), Some(&[key; 32]));
        before = peeler.found().len();
        assert!(before > 10 && !peeler.is_done());
        let balance = (800 - lead(&peeler)) as usize;
        peeler.restart(mixer);
        ids.remix(mixer);
        assert_eq!((peeler.received(), peeler.held(), peeler.estimate()), (0, 0, [balance; 2]));
        peeler.push_cells(cells(&ids, 0..1000 - before)).unwrap();
        assert!(peeler.estimate()[1].abs_diff(1000 - before) < 120 && peeler.found().len() > before);
    }
    peeler.push_cells(cells(&ids, peeler.received()..1400)).unwrap();
    assert_eq!(peeler.estimate()[0], 1000 - before + 2);
    assert_finds(peeler, &ids);
}

#[test]
fn a_descent_goes_to_just_the_nodes_that_hold_what_is_left() {
    let ids = difference(200, 100);
    let mut peeler = started(&ids, 150);
    let mut stuck = peeler.stuck_leaves();
    while !peeler.is_done() {
        let rest = (0..ids.len()).filter(|&index| peeler.found().position(ids.id(index)).is_none());
        let holding = BTreeSet::from_iter(rest.map(|index| Node::holding(&stuck, ids.key(index)).unwrap()));
        assert!(holding.len() == stuck.len() && stuck[0].depth() < 20);
        let parts = Vec::from_iter(stuck.iter().flat_map(|node| node.split(1)));
        for some in parts.chunks(20) {
            peeler.push_nodes(some, nodes(&ids, some)).unwrap();
        }
        assert_eq!(peeler.held(), 150 + parts.len());
        stuck = peeler.take_stuck_nodes();
    }
    assert!(stuck.is_empty() && peeler.held() == 150);
    assert_finds(peeler, &ids);
}

#[test]
fn listed_ids_are_taken_out_once_and_set_others_free() {
    let ids = difference(100, 100);
    let mut peeler = started(&ids, 150);
    for (listed, side) in [(0..60, Side::Left), (0..60, Side::Left), (100..160, Side::Right)] {
        peeler.push_ids(ids.subset(&Vec::from_iter(listed)).bytes(), side).unwrap();
    }
    assert!(peeler.push_ids(&[0xff; 16], Side::Right).unwrap_err().to_string().contains("not on the curve"));
    assert_finds(peeler, &ids);
}

#[test]
fn an_id_that_comes_out_twice_is_refused() {
    let ids = difference(1, 0);
    let mut peeler = started(&ids, 8);
    let error = peeler.push_cells(Sums::new(&namespace(), 200)).unwrap_err();
    assert!(error.to_string().contains("twice"), "{error}");
}

#[test]
fn an_id_is_pure_only_with_its_tally_and_on_its_path() {
    let (ids, halves) = (difference(1, 0), Vec::from_iter(Node::ROOT.split(1)));
    let (own, mut twisted) = (Node::holding(&halves, ids.key(0)).unwrap(), difference(1, 0));
    twisted.seeds[0][1] ^= 1;
    for (ids, node, is_pure) in [(&ids, own, true), (&ids, 1 - own, false), (&twisted, own, false)] {
        for sign in [Sign::Plus, Sign::Minus] {
            let (mut peeler, mut sums) = (started(&difference(0, 0), 8), Sums::new(&namespace(), 2));
            sums.absorb(nodes(ids, &[Node::ROOT]), sign, node);
            // An ID that is pure is also taken out of the empty cells, and comes out of those again.
            assert_eq!(peeler.push_nodes(&halves, sums).is_err(), is_pure);
        }
    }
}
