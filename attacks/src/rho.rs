//! Discrete logarithms by Pollard's rho, with the negation map and distinguished points.
//!
//! To find the logarithm of H to the base G, many walks keep points a·G + b·H. A step adds a multiple of G that the
//! point chooses, and drops the sign, so two walks that meet stay together until a *distinguished* point shows it. The
//! r/2 classes ±P first repeat after √(πr/4) steps on average.
//!
//! Steps do not depend on H. So once a logarithm is found, all its distinguished points have known logarithms, and
//! any later walk on that curve can end at one of them.

use std::collections::HashMap;

use ecmh::lab::group::{Addend, Affine, Group, Pair, Point, Representation};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::toys::Toy;

/// Walks that go abreast, and share an inversion.
const WALKS: usize = 32;
/// The multiples of G that a step can add. One step in twice this many undoes the last, and traps its walk.
const JUMPS: usize = 1 << 11;
/// A trapped walk is seen to return to a point that is noted this often.
const LAP: u64 = 8;

/// A solver for one curve, which remembers its work.
pub struct Rho<'a, R: Representation> {
    toy: &'a Toy<R>,
    base: Affine<R::Model>,
    jumps: Vec<Addend<R>>,
    jump_logs: Vec<u64>,
    /// One point in this power of two is distinguished.
    spacing: u64,
    /// Distinguished points and their logarithms.
    known: HashMap<u64, u64>,
    rng: Xoshiro256PlusPlus,
    /// The group additions so far. The table of jumps, which is made once for a curve, is not counted.
    pub steps: u64,
}

#[derive(Clone, Copy)]
struct Walk {
    a: u64,
    b: u64,
    /// The encoding at the start of this lap.
    noted: u64,
    /// The index of its next jump.
    jump: usize,
}

impl<'a, R: Representation> Rho<'a, R> {
    /// A solver in the subgroup of order r.
    pub fn new(toy: &'a Toy<R>) -> Self {
        let (curve, mut rng) = (&toy.curve, Xoshiro256PlusPlus::seed_from_u64(toy.r));
        // Every cofactor divides 4.
        let base = curve.times(&curve.normalise(&toy.map(&[rng.random()]))[0], 4);
        let (jump_logs, mut jumps) = (Vec::from_iter((0..JUMPS).map(|_| rng.random_range(1..toy.r))), Vec::new());
        curve.prepare(&Vec::from_iter(jump_logs.iter().map(|&k| curve.times(&base, k.into()))), &mut jumps);
        // All walks go on while two that have met reach a distinguished point. This keeps that under 1% of the steps.
        let spacing = (toy.r.isqrt() / (256 * WALKS as u64)).next_power_of_two();
        Self { toy, base, jumps, jump_logs, spacing, known: HashMap::new(), rng, steps: 0 }
    }

    /// Drops what earlier logarithms taught.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// Finds the logarithm of a random point, and gives the steps that it took.
    pub fn solve_random(&mut self) -> u64 {
        let (secret, before) = (self.rng.random_range(1..self.toy.r), self.steps);
        assert_eq!(self.log(&self.toy.curve.times(&self.base, secret.into())), secret);
        self.steps - before
    }

    /// The logarithm of a point of order r.
    pub fn log(&mut self, target: &Affine<R::Model>) -> u64 {
        let (r, (mut points, mut walks)) = (self.toy.r, self.start(target));
        let mut seen = HashMap::<u64, Walk>::new();
        let mut round = 0;
        let log = 'search: loop {
            self.toy.add(&mut points, &self.jumps, walks.iter().map(|walk| walk.jump));
            self.steps += WALKS as u64;
            round += 1;
            for (walk, (code, negated)) in walks.iter_mut().zip(self.toy.drop_signs(&mut points)) {
                walk.a = (walk.a + self.jump_logs[walk.jump]) % r;
                if negated {
                    (walk.a, walk.b) = ((r - walk.a) % r, r - walk.b);
                }
                let (mixed, mut is_trapped) = (code.wrapping_mul(0x9e37_79b9_7f4a_7c15), code == walk.noted);
                if (mixed >> 32) % self.spacing == 0 {
                    let known = self.known.get(&code).map(|&log| Walk { a: log, b: 0, ..*walk });
                    match known.or_else(|| seen.insert(code, *walk)) {
                        Some(other) if other.b != walk.b => {
                            break 'search divide(r + other.a - walk.a, r + walk.b - other.b, r);
                        }
                        other => is_trapped |= other.is_some(),
                    }
                }
                walk.jump =
                    if is_trapped { self.rng.random_range(0..JUMPS) } else { (mixed >> (64 - JUMPS.ilog2())) as usize };
                walk.noted = if round % LAP == 0 { code } else { walk.noted };
            }
        };
        self.known.extend(seen.into_iter().map(|(code, walk)| (code, (walk.a + multiply(walk.b, log, r)) % r)));
        log
    }

    /// Walks at H, 2H, 3H and so on, so that any two that meet give the logarithm. Each first takes a random jump.
    fn start(&mut self, target: &Affine<R::Model>) -> (Vec<Point<R>>, Vec<Walk>) {
        let (curve, mut addend) = (&self.toy.curve, Vec::new());
        curve.prepare(&[*target], &mut addend);
        let mut sum = [curve.identity()];
        self.steps += WALKS as u64;
        let walk = |b| {
            curve.accumulate(&mut sum, &addend, &[Pair::default()]);
            (sum[0], Walk { a: 0, b, noted: u64::MAX, jump: self.rng.random_range(0..JUMPS) })
        };
        (1..=WALKS as u64).map(walk).unzip()
    }
}

fn multiply(x: u64, y: u64, r: u64) -> u64 {
    (u128::from(x) * u128::from(y) % u128::from(r)) as u64
}

/// x·y^(r − 2), which is x/y.
fn divide(x: u64, y: u64, r: u64) -> u64 {
    let step = |power, bit: u32| multiply(multiply(power, power, r), if (r - 2) >> bit & 1 == 1 { y } else { 1 }, r);
    multiply(x, (0..u64::BITS).rev().fold(1, step), r)
}
