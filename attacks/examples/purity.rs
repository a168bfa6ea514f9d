//! False pure leaves under a short check, against the count that a random function in place of the mixing would give.
//!
//! It counts the sums of three or five IDs that pass for one, when a single byte is taken for the check. The IDs are
//! unrelated, in progression, the corners of a parallelogram or opposite, and under XOR they also differ in chosen bits.
//! Of each case's 2^19 trials, a random function lets 1024 ± 32 pass for each of the seven bytes. Agreement is evidence
//! that the mixing hides the group's structure, and no proof.

use ecmh::{
    Family, Namespace,
    lab::{self, Ids, backend::Backend, group::Xor},
};
use ecmh_attacks::{
    purity::{ROWS, Shape},
    toys::*,
    victims::{self, genesis},
};

fn main() {
    println!("group       shape          8 bits, over the prediction  16 bits  predicted  most bits");
    measure_all(&["binary127", "weier127", "twisted128"], 1 << 9);
}

fn measure_all(families: &[&str], batches: u64) {
    let (binary, weier) = (select::<Binary37>(0).namespace, select::<Weier32>(0).namespace);
    let real = families.iter().map(|name| victims::namespace(name.parse::<Family>().unwrap()));
    for namespace in &Vec::from_iter([binary, weier].into_iter().chain(real)) {
        let steps = [u64::MAX, u64::MAX - 1].map(|number| Ids::new(namespace).of(&[number.to_le_bytes()]));
        Shape::ALL.into_iter().for_each(|shape| measure(namespace, shape, batches, [&steps[0], &steps[1]]));
    }
    // No curve is as kind to an attacker as XOR, where it can have IDs that differ in single bits.
    let xor = lab::namespace("xor", genesis(), Backend::selected().unwrap(), Xor);
    for bits in [[0, 1], [0, 63], [62, 63]] {
        let steps = bits.map(|bit| (1u64 << bit).to_le_bytes());
        measure(&xor, Shape::Parallelogram, batches, [&steps[0], &steps[1]]);
    }
}

fn measure(namespace: &Namespace, shape: Shape, batches: u64, steps: [&[u8]; 2]) {
    let (passes, trials) = (shape.passes(&Ids::new(namespace), batches, steps), (batches * ROWS as u64) as f64);
    let [by_byte, by_low] = [trials / 512.0, trials / 131_072.0];
    let [least, most] = [passes.bytes.iter().min(), passes.bytes.iter().max()].map(|count| *count.unwrap() as f64);
    let (name, shape) = (namespace.family().name(), format!("{shape:?}"));
    println!(
        "{name:<11} {shape:<14} {:>18.3} to {:.3} {:>8} {by_low:>10.0} {:>10}",
        least / by_byte,
        most / by_byte,
        passes.low,
        passes.longest
    );
    // These are Poisson counts, and there are some hundreds of them.
    let is_near = |count: f64, mean: f64| (count - mean).abs() <= 4.5 * mean.sqrt() + 2.0;
    assert!(is_near(least, by_byte) && is_near(most, by_byte) && is_near(passes.low as f64, by_low));
    assert!(f64::from(passes.longest) < trials.log2() + 12.0);
}

#[test]
fn false_pure_leaves_are_as_rare_as_chance_has_them() {
    measure_all(&[], 32);
}
