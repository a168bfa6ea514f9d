//! Gaussian elimination hides an item from the XOR checksum, and from no curve.
//!
//! Under 400,000 hashes give some 65 items that hide a chosen honest one from the first 16 cells, in either layout, and the
//! decoder calls the two sets equal. On a curve those cells agree in all but their points. A sketch of them asks for more
//! cells, and a stream reads on to the true difference. The fixed families have a schedule of their own, so they meet a
//! second forgery that is made for it.

use ecmh::{
    Digest, Entry, Family, Layout, Namespace, Settings,
    lab::{self, Generator, backend::Backend, group::Xor},
};
use ecmh_attacks::{
    public::{CELLS, Salted, Schedule},
    victims::{self, Peers, genesis},
    xor::{self, Item},
};

const TARGET: Item = *b"payment";

fn main() {
    let namespaces = Vec::from_iter(Family::all().map(victims::namespace));
    for layout in [Layout::Walk, Layout::Trees] {
        // Items are forged against a schedule, and the fixed groups have their own.
        for (generator, is_fixed) in [(Generator::Xoroshiro128, false), (Generator::Xoshiro256, true)] {
            let schedule = Schedule::new(layout, generator, genesis());
            let (peers, tried) = xor::hide(TARGET, genesis(), &schedule);
            let (groups, items) = (if is_fixed { "fixed groups" } else { "small curves" }, peers.differences());
            println!("{layout:?}, {groups}: {tried} tries give two sets that differ in {items} items.");

            // On the trees, the XOR checksum can be run only under the schedule of the small curves.
            if layout == Layout::Walk || !is_fixed {
                fool_xor(&peers, &Settings::new(layout).with_generator(generator));
            }
            let cells = schedule.cells(&Salted::new("item", genesis()).hash(&TARGET), CELLS).len();
            for namespace in namespaces.iter().filter(|namespace| namespace.family().is_fixed() == is_fixed) {
                resist(&peers, cells, namespace, &Settings::new(layout));
            }
        }
    }
}

fn fool_xor(peers: &Peers, settings: &Settings) {
    let namespace = lab::namespace("xor", genesis(), Backend::selected().unwrap(), Xor);
    let [left, right] = peers.sketches(&namespace, settings, CELLS);
    assert!(left.to_bytes() == right.to_bytes() && left.diff(&right).unwrap().is_empty());
    let (difference, cells) = peers.reconcile(&namespace, settings);
    assert!(difference.is_empty());
    println!("  {:<20} calls them equal after {cells} cells", "XOR");
}

fn resist(peers: &Peers, forged_cells: usize, namespace: &Namespace, settings: &Settings) {
    assert!(peers.need_more_than(namespace, settings, CELLS));
    let [left, right] = peers.sketches(namespace, settings, CELLS);

    // The forgery works on all but the points. Before its final hash, a file changes in one point for each forged cell.
    let ([left, right], point) = ([left, right].map(|sketch| sketch.to_bytes().unwrap()), Digest::new(namespace));
    let mut changes = Vec::from_iter((0..left.len() - 32).filter(|&i| left[i] != right[i]));
    let mut points = 0;
    while let Some(&first) = changes.first() {
        changes.retain(|&i| i >= first + point.to_bytes().len());
        points += 1;
    }
    assert_eq!((left.len(), points), (right.len(), forged_cells));

    let (difference, cells) = peers.reconcile(namespace, settings);
    assert!(peers.differ_by(&difference) && difference.left().contains(&Entry::Item(TARGET.into())));
    println!("  {:<20} rejects {points} cells, and finds all {} after {cells}", namespace.family(), difference.len());
}

#[test]
fn xor_is_fooled_and_no_family_is() {
    main();
}
