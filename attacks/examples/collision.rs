//! Logarithms on a toy curve forge a digest and a sketch, for one epoch. On a curve that stayed, they would get cheap.
//!
//! On `binary43`, 64 logarithms and Wagner's algorithm give two sets with one digest, or with the same first 16 cells.
//! Logarithms share their work, so a forgery costs about ten times one of them. In the next namespace the digests differ,
//! and a stream finds all 128 items.
//!
//! A new salt alone would spoil those items, and the curve must change to spoil the work. On `binary37`, after 2^24.3 steps
//! of preparation on one curve, a forgery takes 2^17.1 steps under a new salt, and 2^21.0 on a new curve.

use std::f64::consts::PI;

use ecmh::{Layout, Settings, lab::group::Representation};
use ecmh_attacks::{
    collision::{Goal, forge},
    public::CELLS,
    rho::Rho,
    toys::*,
};

fn main() {
    for goal in [Goal::Digest, Goal::Sketch(Layout::Walk), Goal::Sketch(Layout::Trees)] {
        forge_for_one_epoch::<Binary43>(goal);
    }
    keep_the_curve::<Binary37>(4096);
}

fn forge_for_one_epoch<S: ToyFamily>(goal: Goal) {
    let [now, next] = [0, 1].map(select::<S>);
    let mut rho = Rho::new(&now);
    let peers = forge(&now, &mut rho, goal);
    let logs = peers.differences() / 2;
    println!("{}, {goal:?}: {logs} logarithms take {}.", S::NAME, cost(rho.steps, &now));
    println!("  The sets differ in {} items.", peers.differences());

    if let Goal::Sketch(layout) = goal {
        let settings = Settings::new(layout);
        let [left, right] = peers.sketches(&now.namespace, &settings, CELLS);
        assert!(left.diff(&right).unwrap().is_empty() && peers.reconcile(&now.namespace, &settings).0.is_empty());
        assert!(peers.need_more_than(&next.namespace, &settings, CELLS));
        let (difference, cells) = peers.reconcile(&next.namespace, &settings);
        assert!(peers.differ_by(&difference));
        println!("  This epoch: equal after {CELLS} cells\n  The next:   all found after {cells} cells");
    } else {
        let ([left, right], [next_left, next_right]) = (peers.digests(&now.namespace), peers.digests(&next.namespace));
        assert!(left == right && next_left != next_right);
        println!("  This epoch: {left} and {right}\n  The next:   {next_left} and {next_right}");
    }
}

/// A new salt spoils forged items. It takes a new curve to spoil the work that was done before the epoch.
fn keep_the_curve<S: ToyFamily>(prepared: usize) {
    let [old, new] = [0, 1].map(select::<S>);
    let mut rho = Rho::new(&old);
    let preparation = (0..prepared).map(|_| rho.solve_random()).sum();
    println!("{}: preparing on one curve takes {}. Then a forged digest takes", S::NAME, cost(preparation, &old));

    let [kept, changed] = [(&old.resalted(1), &mut rho), (&new, &mut Rho::new(&new))].map(|(toy, rho)| {
        let before = rho.steps;
        let [left, right] = forge(toy, rho, Goal::Digest).digests(&toy.namespace);
        assert_eq!(left, right);
        rho.steps - before
    });
    println!("  with a new salt on that curve: {}\n  on a new curve: {}", cost(kept, &old), cost(changed, &new));
    assert!(4 * kept < changed);
}

fn cost<R: Representation>(steps: u64, toy: &Toy<R>) -> String {
    format!(
        "2^{:.1} steps, {:.1} times √(πr/4)",
        (steps as f64).log2(),
        steps as f64 / (PI * toy.r as f64 / 4.0).sqrt()
    )
}

#[test]
fn a_forged_digest_lasts_one_epoch() {
    forge_for_one_epoch::<Binary31>(Goal::Digest);
}

#[test]
fn a_forged_sketch_lasts_one_epoch() {
    for layout in [Layout::Walk, Layout::Trees] {
        forge_for_one_epoch::<Binary31>(Goal::Sketch(layout));
    }
}

#[test]
fn preparation_outlasts_a_salt() {
    keep_the_curve::<Binary31>(1024);
}
