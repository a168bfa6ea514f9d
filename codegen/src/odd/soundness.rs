//! Who checks the checks: each rule of the interval analysis against brute force, and the inputs that `compare` tries.

use std::{cell::RefCell, collections::BTreeSet};

use num_bigint::BigUint;

use super::{
    bounds::{self, QUOTIENT_BITS, Range},
    check::compare,
    ir::{Instruction, Op, Program, power_of_two},
};

/// Instructions of one limb each, of which the last is the output.
fn program(input_max: impl Into<BigUint>, ops: &[Op]) -> Program {
    let instructions = ops.iter().map(|op| Instruction { op: op.clone(), limbs: 1 }).collect();
    Program { input_max: input_max.into(), output_max: u64::MAX.into(), instructions, outputs: vec![ops.len() - 1] }
}

fn constant(value: impl Into<BigUint>) -> Op {
    Op::Constant(value.into())
}

/// The proved range of the output.
fn proved(program: &Program) -> Result<[i128; 2], String> {
    let Range { min, max } = bounds::prove(program)?.pop().unwrap();
    Ok([min, max].map(|end| end.try_into().unwrap()))
}

#[track_caller]
fn assert_refused(program: &Program, cause: &str) {
    let fault = proved(program).unwrap_err();
    assert!(fault.contains(cause), "{fault}");
}

#[test]
fn each_rule_holds_on_all_small_intervals_and_wastes_nothing() {
    const M: i128 = 3;
    // Each operation on v0 and v1, its meaning, and the bound that it may claim whatever its operands.
    type Meaning = fn(i128, i128) -> i128;
    let rules: [(Op, Meaning, Option<i128>); 7] = [
        (Op::Add(0, 1), |a, b| a + b, None),
        (Op::Sub(0, 1), |a, b| a - b, None),
        (Op::Mul(0, 1), |a, b| a * b, None),
        (Op::High(0, 1), |a, _| a / 2, None),
        (Op::Low(0, 2), |a, _| a % 4, Some(3)),
        (Op::SubIfAtLeast(0, 2), |a, _| if a < M { a } else { a - M }, Some(M - 1)),
        (Op::SubModulo(0, 1, 2), |a, b| if a < b { a - b + M } else { a - b }, Some(M - 1)),
    ];
    let context = program(0u8, &[Op::Input(0), Op::Input(1), constant(M as u8)]);
    let intervals = || (0..8u8).flat_map(|min| (min..8).map(move |max| (min, max)));
    for ((op, meaning, floor), a, b) in
        rules.iter().flat_map(|rule| intervals().flat_map(move |a| intervals().map(move |b| (rule, a, b))))
    {
        let results = (a.0..=a.1).flat_map(|a| (b.0..=b.1).map(move |b| meaning(a.into(), b.into())));
        let (least, greatest) = (results.clone().min().unwrap(), results.max().unwrap());
        let operands = [a, b].map(|(min, max)| Range { min: min.into(), max: max.into() });
        let Ok(Range { min, max }) = bounds::range(op, &context, &operands) else {
            assert!(least < 0, "{op:?} is refused on {a:?} and {b:?}");
            continue;
        };
        let [min, max] = [min, max].map(|end| i128::try_from(end).unwrap());
        let (lowest, highest) = floor.map_or((least, greatest), |floor| (0, greatest.max(floor)));
        assert!((lowest..=least).contains(&min) && (greatest..=highest).contains(&max), "{op:?} on {a:?} and {b:?}");
    }
}

#[test]
fn a_modulus_is_a_positive_constant_of_its_own_width() {
    for op in [Op::SubIfAtLeast(0, 1), Op::SubModulo(0, 0, 1), Op::Montgomery(0, 1), Op::WrappingScale(0, 1)] {
        for modulus in [Op::Input(0), constant(0u8)] {
            assert_refused(&program(3u8, &[Op::Input(0), modulus, op.clone()]), "positive constant");
        }
        let mut padded = program(3u8, &[Op::Input(0), constant(7u8), op]);
        padded.instructions[1].limbs = 2;
        assert_refused(&padded, "positive constant");
    }
    assert_refused(&program(3u8, &[Op::Input(0), constant(6u8), Op::Montgomery(0, 1)]), "odd modulus");
}

/// The multiplier k is at its greatest just when the operand is m modulo R.
#[test]
fn the_bound_on_a_montgomery_step_is_met() {
    for (m, high) in [(7u64, 0u64), (7, 5), (u64::MAX / 3, 1 << 40)] {
        let worst = BigUint::from(high) << 64u8 | BigUint::from(m);
        let [at, below] = [&worst, &(&worst - 1u8)].map(|max| {
            let mut step = program(max.clone(), &[Op::Input(0), constant(m), Op::Montgomery(0, 1)]);
            step.instructions[0].limbs = 2;
            step
        });
        let reached = i128::try_from(&at.trace(&[worst])[2]).unwrap();
        assert_eq!([proved(&at), proved(&below)], [Ok([0, reached]), Ok([0, reached - 1])]);
    }
}

#[test]
fn barrett_s_remainder_is_bounded_within_a_modulus_of_the_truth() {
    let ops = |m: u64, s, mu: u64, t| {
        let estimate = [Op::High(0, s), constant(mu), Op::Mul(1, 2), Op::High(3, t)];
        [&[Op::Input(0)][..], &estimate, &[constant(m), Op::Remainder(0, 4, 5)]].concat()
    };
    for (m, s, t, max) in [(13, 0, 8, 4000), (13, 3, 5, 4000), (16, 4, 3, 900), (29, 4, 2, 3000), (5, 5, 6, 20_000)] {
        let mu = (1 << (s + t)) / m;
        let greatest = i128::from((0..=max).map(|a: u64| a - (((a >> s) * mu) >> t) * m).max().unwrap());
        let bound = proved(&program(max, &ops(m, s, mu, t))).unwrap()[1];
        assert!((greatest..=greatest + 2 * i128::from(m)).contains(&bound), "{bound} for {greatest}, modulo {m}");
        assert_refused(&program(max, &ops(m, s, mu + 1, t)), "negative");
    }
    // The estimate must be of the same operand.
    let mut other = ops(13, 3, 19, 5);
    other[6] = Op::Remainder(2, 4, 5);
    assert_refused(&program(4000u16, &other), "Barrett's estimate");
}

#[test]
fn a_short_quotient_is_as_short_as_stated() {
    let is_proved = |modulus_bits: u64, operand_bits: u64| {
        let m = power_of_two(modulus_bits) - 1u8;
        let mut step =
            program(power_of_two(operand_bits) - 1u8, &[Op::Input(0), constant(m.clone()), Op::Modulo(0, 1)]);
        step.instructions[0].limbs = 2;
        proved(&step).inspect(|&range| assert_eq!(range, [0, i128::try_from(m).unwrap() - 1])).is_ok()
    };
    let n = QUOTIENT_BITS;
    assert_eq!([n - 1, n, n + 1].map(|bits| is_proved(bits, n + 5)), [false, true, true]);
    assert_eq!([39, 40, 40 + n, 41 + n].map(|bits| is_proved(40, bits)), [false, true, true, false]);
}

#[test]
fn what_may_have_wrapped_is_read_only_by_what_wraps_no_wider() {
    let reading = |op: Op| program(5u8, &[Op::Input(0), Op::WrappingAdd(0, 0), op]);
    assert_eq!(proved(&reading(Op::Exact(1))), Ok([0, 10]));
    assert_refused(&reading(Op::Add(1, 0)), "spoilt");
    assert_refused(&reading(Op::WrappingSub(1, 0)), "exceed");
    let mut wider = reading(Op::Exact(1));
    wider.instructions[2].limbs = 2;
    assert_refused(&wider, "spoilt");
    wider.instructions[1].limbs = 2;
    assert_eq!(bounds::prove(&wider).unwrap()[1].max, u128::MAX.into());
}

#[test]
fn terms_cancel_before_they_are_bounded() {
    // With a = x + 2 and b = y + 3 as v4 and v5, v7 is (a + b)², and v8 and v9 are a² and b².
    let start = [Op::Input(0), Op::Input(1), constant(2u8), constant(3u8), Op::Add(0, 2), Op::Add(1, 3), Op::Add(4, 5)];
    let range = |ops: &[Op]| {
        let squares = [Op::Mul(6, 6), Op::Mul(4, 4), Op::Mul(5, 5)];
        proved(&program(4u8, &[&start[..], &squares, ops, &[Op::Exact(9 + ops.len())]].concat()))
    };
    assert_eq!(range(&[Op::WrappingSub(7, 8), Op::WrappingSub(10, 9)]), Ok([2 * 2 * 3, 2 * 6 * 7]));
    assert_eq!(range(&[Op::WrappingScale(9, 3), Op::WrappingSub(10, 4)]), Ok([3 * 9 - 6, 3 * 49 - 2]));
    assert!(range(&[Op::WrappingSub(8, 9)]).unwrap_err().contains("negative"));
}

/// The inputs on which a program of so many inputs is compared.
fn tried(input_max: &BigUint, inputs: usize, trials: usize) -> Vec<Vec<BigUint>> {
    let (mut identity, seen) = (program(input_max.clone(), &[Op::Input(0)]), RefCell::new(Vec::new()));
    (identity.output_max, identity.instructions[0].limbs) = (input_max.clone(), 4);
    let record = |inputs: &[BigUint]| {
        seen.borrow_mut().push(inputs.to_vec());
        inputs[..1].to_vec()
    };
    compare(&identity, inputs, trials, record).unwrap();
    seen.take()
}

#[test]
fn few_inputs_are_all_tried_and_one_wrong_result_is_reported() {
    for trials in [125, 1000] {
        let inputs = tried(&4u8.into(), 3, trials);
        assert!(inputs.iter().flatten().all(|x| *x <= 4u8.into()));
        assert_eq!((inputs.len(), BTreeSet::from_iter(inputs).len()), (125, 125));
    }
    let wrong_once = |x: &[BigUint]| vec![&x[0] % 9u8];
    assert!(
        compare(&program(9u8, &[Op::Input(0)]), 1, 10, wrong_once).unwrap_err().contains("wrong on the inputs [9]")
    );
}

#[test]
fn of_many_inputs_every_awkward_kind_is_tried() {
    let max = BigUint::from(3u8).pow(150);
    let inputs = tried(&max, 1, 3000).concat();
    assert!(inputs.len() == 3000 && inputs[0] == max && inputs.iter().all(|x| *x <= max));

    let share = |is_kind: &dyn Fn(&BigUint) -> bool| inputs.iter().filter(|x| is_kind(x)).count() / 30;
    let runs = |x: &BigUint| (x ^ x >> 1u8).count_ones();
    let is_middling = |x: &BigUint| (3..max.bits()).contains(&x.bits());
    for small in 0..3u8 {
        assert!(share(&|x| *x == small.into()) >= 3 && share(&|x| *x == &max - small) >= 3, "{small} from an end");
        assert!(share(&|x| is_middling(x) && (x + 1u8 - small).count_ones() == 1) >= 3, "2^k − 1 + {small}");
    }
    assert!(share(&|x| is_middling(x) && (3..=4).contains(&runs(x)) && x.count_ones() > 2) >= 3, "long runs");
    let is_uniform = |x: &BigUint| x.bits() > 230 && runs(x) > 80 && runs(&(&max - x)) > 80 && runs(&(x + &max)) > 80;
    assert!(share(&is_uniform) >= 12, "uniform");
}
