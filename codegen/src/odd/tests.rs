use num_bigint::BigUint;
use num_traits::One;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Tower, bounds,
    chain::Chain,
    ir::{Op, Program, power_of_two},
    operators,
    roots::PrimeRoots,
    short::telltale,
    strategy::{Prime, Strategy},
    tower::Operand,
};
use crate::{
    formula::{Argument, Formula, Node},
    spec::{Reduction, ring::Ring},
};

const GOLDILOCKS: u64 = 0xffff_ffff_0000_0001;

/// The first prime of start, start + step, …, for an odd start. Fermat's test will do for numbers that we choose.
fn prime_from(start: BigUint, step: i64) -> BigUint {
    let small = [3u8, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43];
    let is_prime = |n: &BigUint| {
        small.iter().all(|&d| n % d != BigUint::ZERO || *n == d.into())
            && BigUint::from(2u8).modpow(&(n - 1u8), n).is_one()
    };
    let next = |n: &BigUint| Some(if step < 0 { n - step.unsigned_abs() } else { n + step.unsigned_abs() });
    std::iter::successors(Some(start), next).find(is_prime).unwrap()
}

/// The greatest and least primes of a size and one at random, each under every strategy that applies.
fn primes(bits: u64, rng: &mut impl RngExt) -> Vec<Prime> {
    let random = BigUint::new((0..24).map(|_| rng.random()).collect()) % power_of_two(bits - 1);
    let moduli = [
        prime_from(power_of_two(bits) - 1u8, -2),
        prime_from(power_of_two(bits - 1) + 1u8, 2),
        prime_from((power_of_two(bits - 1) + random) | BigUint::one(), -2),
    ];
    let strategies =
        |p: &BigUint| [None, Some(Reduction::Barrett), Some(Reduction::Montgomery)].map(|r| Prime::new(p.clone(), r));
    let mut primes: Vec<_> = moduli.iter().flat_map(strategies).collect();
    primes.dedup_by(|a, b| (&a.p, a.strategy) == (&b.p, b.strategy));
    primes
}

/// A formula that feeds every kind of node into every other.
fn random_formula(rng: &mut impl RngExt) -> Formula {
    let mut nodes: Vec<_> = (0..3).map(|index| Node::Input { argument: 0, index }).collect();
    while nodes.len() < 16 {
        let [a, b] = [(); 2].map(|()| rng.random_range(nodes.len().saturating_sub(5)..nodes.len()));
        nodes.push(match rng.random_range(0..12) {
            0 => Node::Integer(rng.random::<i64>() >> rng.random_range(0..64)),
            1 => Node::Scale(a, (rng.random::<u64>() >> rng.random_range(0..64)).max(2)),
            2 => Node::Neg(a),
            3 => Node::Square(a),
            4 | 5 => Node::Add(a, b),
            6 | 7 => Node::Sub(a, b),
            _ => Node::Mul(a, b),
        });
    }
    let arguments = vec![Argument { name: "x".to_owned(), elements: vec![String::new(); 3] }];
    Formula { arguments, names: vec![None; nodes.len()], nodes, outputs: vec![13, 14, 15] }
}

fn tower(prime: &Prime, levels: &[&[i64]]) -> Tower {
    let extended = |ring: Ring, rule: &&[i64]| ring.extended(rule.iter().map(|&n| n.into()).collect());
    Tower { prime: prime.clone(), ring: levels.iter().fold(Ring::prime(&prime.p), extended) }
}

/// Arithmetic is right in any quotient ring, so the rules need not be irreducible.
fn sweep(prime: &Prime, rng: &mut impl RngExt) {
    let rules: [&[&[i64]]; 3] = [&[&[-1, 0]], &[&[7, 0]], &[&[rng.random(), -1]]];
    let (field, extension) = (tower(prime, &[]), tower(prime, rules[rng.random_range(0..3)]));
    let fail = |fault| panic!("{prime:?}: {fault}");
    field.check_arithmetic(60).unwrap_or_else(fail);
    for tower in [&field, &field, &extension] {
        let formula = random_formula(rng);
        tower.compare(&tower.program(&formula), &formula, 20).unwrap_or_else(fail);
    }
}

#[test]
fn moduli_of_every_shape_and_size() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let sizes = (3..=8).chain(31..=33).chain(61..=65).chain(125..=130).chain([192, 255, 256, 381, 768]);
    let mut all: Vec<_> = sizes.flat_map(|bits| primes(bits, &mut rng)).collect();
    all.push(Prime::new(prime_from(power_of_two(128) - u64::MAX, 2), None));
    all.extend(std::iter::repeat_n(Prime::new(GOLDILOCKS.into(), None), 20));
    all.iter().for_each(|prime| sweep(prime, &mut rng));
    for strategy in [Strategy::Mersenne, Strategy::Crandall, Strategy::Goldilocks] {
        assert!(all.iter().any(|prime| prime.strategy == strategy), "{strategy:?} was not tried");
    }
}

#[test]
fn tiny_fields_on_every_input() {
    for p in [3u8, 5, 7, 11, 13, 17, 29, 31, 61] {
        for reduction in [None, Some(Reduction::Montgomery), Some(Reduction::Barrett)] {
            let prime = Prime::new(p.into(), reduction);
            tower(&prime, &[]).check_arithmetic(61 * 61).unwrap();
            if p <= 7 {
                tower(&prime, &[&[-1, 0]]).check_arithmetic(7usize.pow(4)).unwrap();
            }
        }
    }
}

#[test]
fn towers_of_every_shape() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let shapes: [&[&[i64]]; 5] = [
        &[&[1, 1, 0]],
        &[&[-4, 0, 0], &[0, 1, 0, 0, 0, 0]],
        &[&[5, -1], &[3, -2, 1, i64::MAX]],
        &[&[-1, 0], &[2, 1, 0, -1, 7, 0]],
        &[&[-1, 0], &[1, 1, 0, 0, 0, 0], &[0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]],
    ];
    for bits in [5, 64, 127, 130, 192, 317] {
        for (index, prime) in primes(bits, &mut rng).iter().enumerate() {
            let (tower, formula) = (tower(prime, shapes[(index + bits as usize) % 5]), random_formula(&mut rng));
            let fail = |fault| panic!("{tower}, {:?}: {fault}", prime.strategy);
            tower.check_arithmetic(16).unwrap_or_else(fail);
            // One factor is sparse, and another is known.
            let support = (0..tower.degree()).filter(|_| rng.random()).collect();
            let constant = tower.ring.centred((0..tower.degree()).map(|_| rng.random_range(-3..4).into()));
            let operands = [tower.any(), Operand::Support(support), Operand::Constant(constant)];
            tower.compare_on(&tower.program_on(&formula, &operands), &formula, &operands, 4).unwrap_or_else(fail);
        }
    }
}

/// BLS12-381's tower, over another prime with three bits to spare.
fn twelfth_degree() -> (Tower, Formula) {
    let prime = Prime::new(prime_from(power_of_two(381) - 1u8, -2), None);
    let tower = tower(&prime, &[&[-1, 0], &[1, 1, 0, 0, 0, 0], &[0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]]);
    (tower, operators().into_iter().find(|(name, _)| *name == "mul").unwrap().1)
}

#[test]
fn a_product_in_a_tower_is_reduced_once_for_each_coefficient() {
    let (tower, formula) = twelfth_degree();
    for (support, products) in [(Vec::from_iter(0..12), 54), (vec![0, 1, 2, 3, 8, 9], 39), (vec![0], 12)] {
        let program = tower.program_on(&formula, &[tower.any(), Operand::Support(support)]);
        let count = |is: fn(&Op) -> bool| program.instructions.iter().filter(|line| is(&line.op)).count();
        assert_eq!(count(|op| matches!(op, Op::Mul(..))), products);
        assert_eq!(count(|op| matches!(op, Op::Montgomery(..))), 12);
        assert!(program.instructions.iter().all(|line| line.limbs <= 12));
    }
}

#[test]
fn the_proof_refuses_a_wrapped_sum_that_is_cut_short_negative_or_not_settled() {
    let (tower, formula) = twelfth_degree();
    let program = tower.base().unwrap().program(&formula);
    let mut offsets = 0;
    for (id, line) in program.instructions.iter().enumerate() {
        let refusal = |damage: &dyn Fn(&mut Program)| {
            let mut broken = program.clone();
            damage(&mut broken);
            bounds::prove(&broken).unwrap_err()
        };
        assert!(refusal(&|broken| broken.instructions[id].limbs -= 1).contains("overflow"));
        let Op::Exact(sum) = line.op else { continue };
        assert!(refusal(&|broken| broken.instructions[id].op = Op::High(sum, 0)).contains("spoilt"));
        if let Op::WrappingAdd(a, b) = program.instructions[sum].op
            && matches!(program.instructions[a.max(b)].op, Op::Constant(_))
        {
            assert!(refusal(&|broken| broken.instructions[id].op = Op::Exact(a.min(b))).contains("negative"));
            offsets += 1;
        }
    }
    assert!(offsets > 0);
}

fn multiplication(p: BigUint, reduction: Option<Reduction>) -> (Tower, Formula, Program) {
    let field = tower(&Prime::new(p, reduction), &[]);
    let (_, formula) = operators().into_iter().find(|(name, _)| *name == "mul").unwrap();
    let program = field.program(&formula);
    (field, formula, program)
}

fn multiplications() -> [(Tower, Formula, Program); 5] {
    [
        multiplication(power_of_two(127) - 1u8, None),
        multiplication(power_of_two(128) - 275u16, None),
        multiplication(GOLDILOCKS.into(), None),
        multiplication(power_of_two(128) - 275u16, Some(Reduction::Montgomery)),
        multiplication(power_of_two(128) - 275u16, Some(Reduction::Barrett)),
    ]
}

#[test]
fn the_proof_refuses_any_instruction_that_is_a_limb_short() {
    for (_, _, program) in multiplications() {
        for id in 0..program.instructions.len() {
            let mut broken = program.clone();
            broken.instructions[id].limbs -= 1;
            assert!(bounds::prove(&broken).unwrap_err().contains("overflow"));
        }
    }
}

#[test]
fn the_proof_refuses_a_missing_correction_and_a_borrow() {
    for (_, _, program) in multiplications() {
        let last = program.outputs[0];
        let operands: Vec<_> = program.instructions[last].op.clone().operands().into_iter().map(|id| *id).collect();
        let mut broken = program.clone();
        broken.outputs[0] = operands[0];
        assert!(bounds::prove(&broken).unwrap_err().contains("exceed"));
        let mut broken = program;
        broken.instructions[last].op = Op::Sub(operands[0], operands[1]);
        assert!(bounds::prove(&broken).unwrap_err().contains("negative"));
    }
}

#[test]
fn the_check_catches_any_wrong_constant_or_shift() {
    for (field, formula, program) in multiplications() {
        for id in 0..program.instructions.len() {
            let mut broken = program.clone();
            match &mut broken.instructions[id].op {
                Op::Constant(value) => *value -= &*value / 2u8,
                Op::High(_, bits) | Op::Low(_, bits) => *bits -= 1,
                _ => continue,
            }
            assert!(field.compare(&broken, &formula, 200).is_err(), "{:?}, v{id}", field.prime);
        }
    }
}

#[test]
fn a_sum_of_products_is_reduced_once() {
    let field = tower(&Prime::new(prime_from(power_of_two(254) + 1u8, 2), None), &[&[-1, 0]]);
    let mut nodes: Vec<_> = (0..4).map(|index| Node::Input { argument: 0, index }).collect();
    nodes.extend([Node::Mul(0, 1), Node::Mul(2, 3), Node::Sub(4, 5)]);
    let arguments = vec![Argument { name: "x".to_owned(), elements: vec![String::new(); 4] }];
    let program = field.program(&Formula { arguments, names: vec![None; 7], nodes, outputs: vec![6] });
    assert_eq!(program.instructions.iter().filter(|line| matches!(line.op, Op::Montgomery(..))).count(), 2);
}

#[test]
fn chains_reach_their_exponents() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let random = (0..50).map(|words| BigUint::new((0..=words / 2).map(|_| rng.random()).collect()));
    for exponent in (1..600u32).map(BigUint::from).chain(random) {
        assert_eq!(Chain::new(&exponent).exponent(), exponent);
    }
    // Bernstein's chain for inversion modulo 2^255 − 19 has 254 squarings and 11 multiplications.
    let chain = Chain::new(&(power_of_two(255) - 21u8));
    assert!(chain.squarings() + chain.multiplications() <= 254 + 11 + 5, "{chain:?}");
}

#[test]
fn roots_of_unity_have_their_orders() {
    for p in [3u64, 5, 7, 17, 97, 257, 65537, (1 << 61) - 1, u64::MAX - 58, GOLDILOCKS] {
        let roots = PrimeRoots::new(&Prime::new(p.into(), None));
        assert_eq!(roots.unity.len() as u32, (p - 1).trailing_zeros());
        assert_eq!(roots.unity.last(), Some(&(p - 1).into()));
        assert_eq!(roots.non_square.modpow(&(p / 2).into(), &p.into()), (p - 1).into());
    }
}

#[test]
fn a_rare_correction_is_never_missed() {
    let m = power_of_two(192) - 237u8;
    for excess in [0, 1, 40, 47, 48, 64, 66, 110, 128, 170].map(|bits| power_of_two(bits) - 1u8) {
        let (index, slack) = telltale(&(&m + &excess), &m).unwrap();
        let limb = |n: &BigUint| n.iter_u64_digits().nth(index).unwrap_or(0);
        for above in [BigUint::ZERO, &excess / 2u8, excess] {
            assert!(limb(&(&m + above)).wrapping_sub(limb(&m)) <= slack);
        }
    }
    assert_eq!(telltale(&(&m * 2u8), &m), None);
}
