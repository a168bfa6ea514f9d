//! The steps that Pollard's rho takes on toy curves, against √(πr/4).
//!
//! The toy families come from the same generator and the same selection as the real ones. Errors are one standard error of
//! the mean. The further √2 of a GLS curve is not measured.

use std::f64::consts::PI;

use ecmh_attacks::{Sample, rho::Rho, toys::*};

/// Each family's logarithms are shared among the curves of this many epochs.
const CURVES: u32 = 4;

fn main() {
    println!("family     log2 r  logarithms  steps / √(πr/4)  done by half of that (17.8% expected)");
    measure::<Binary31>(2000);
    measure::<Edwards32>(1000);
    measure::<Twisted32>(1000);
    measure::<Weier32>(1000);
    measure::<Binary37>(400);
    measure::<Binary43>(100);
}

fn measure<S: ToyFamily>(logarithms: u32) {
    let toys = Vec::from_iter((0..CURVES).map(select::<S>));
    let mut ratios = Vec::new();
    for toy in &toys {
        let mut rho = Rho::new(toy);
        for _ in 0..logarithms / CURVES {
            rho.forget();
            ratios.push(rho.solve_random() as f64 / (PI * toy.r as f64 / 4.0).sqrt());
        }
    }
    let (early, ratios) = (Sample(ratios.iter().map(|&ratio| f64::from(ratio <= 0.5)).collect()), Sample(ratios));
    let bits = (toys[0].r as f64).log2();
    println!("{:<10} {bits:>6.1} {logarithms:>11}    {ratios}  {:.1}%", S::NAME, 100.0 * early.mean());
    assert!(ratios.agrees_with(1.0) && early.agrees_with(1.0 - (-PI / 16.0).exp()));
}

/// Three standard errors are 11%, so a walk that gained nothing from negation would fail.
#[test]
fn rho_takes_the_predicted_steps() {
    measure::<Binary31>(200);
}
