//! Interval analysis: the proof that a [`Program`] computes on true integers.
//!
//! If every input is within the program's promise, then no instruction goes negative, none outgrows its limbs, and
//! no output exceeds the program's bound. Nothing is printed without this proof.
//!
//! Wrapping instructions have no range. They may feed only one another, never growing wider, and then an `Exact`,
//! which thus holds their true result modulo its own width. That result is bounded as a [polynomial](super::terms).

use num_bigint::BigUint;
use num_traits::Zero;

use super::{
    ir::{Id, Instruction, Op, Program, limbs, power_of_two, radix},
    terms,
};

/// The operand of `Modulo` has at most this many bits more than its modulus, which has at least as many.
pub const QUOTIENT_BITS: u64 = 32;

/// The integers from `min` to `max`, inclusive.
#[derive(Clone, Debug)]
pub struct Range {
    pub min: BigUint,
    pub max: BigUint,
}

impl Range {
    fn up_to(max: BigUint) -> Self {
        Self { min: BigUint::ZERO, max }
    }
}

/// The range of every instruction, or the first one that can go wrong.
pub fn prove(program: &Program) -> Result<Vec<Range>, String> {
    let mut ranges = Vec::with_capacity(program.instructions.len());
    for (id, Instruction { op, limbs: width }) in program.instructions.iter().enumerate() {
        let accepts = |source: &Instruction| (op.wraps() || matches!(op, Op::Exact(_))) && source.limbs >= *width;
        let mut sources = op.sources().into_iter().map(|source| &program.instructions[source]);
        if sources.any(|source| source.op.wraps() && !accepts(source)) {
            return Err(format!("v{id} = {op:?} reads bits that an overflow can have spoilt"));
        }
        let mut range = range(op, program, &ranges).map_err(|fault| format!("v{id} = {op:?} {fault}"))?;
        if op.wraps() {
            range.max = power_of_two(64 * *width as u64) - 1u8;
        }
        if limbs(&range.max) > *width {
            return Err(format!("v{id} = {op:?} can overflow: it has {width} limbs for {} bits", range.max.bits()));
        }
        ranges.push(range);
    }
    match program.outputs.iter().find(|&&id| program.instructions[id].op.wraps() || ranges[id].max > program.output_max)
    {
        Some(id) => Err(format!("the output v{id} can exceed its bound, {:#x}", program.output_max)),
        None => Ok(ranges),
    }
}

/// The range of an operation, from those of the instructions before it. One that wraps gets a placeholder.
pub fn range(op: &Op, program: &Program, r: &[Range]) -> Result<Range, &'static str> {
    const BORROWS: &str = "can go negative";
    let modulus = |id: Id| match &program.instructions[id] {
        Instruction { op: Op::Constant(m), limbs: width } if !m.is_zero() && limbs(m) == *width => Ok(m),
        _ => Err("needs a positive constant as its modulus"),
    };
    let excess = |a: &BigUint, b: &BigUint| a - a.min(b);
    Ok(match *op {
        Op::Input(_) => Range::up_to(program.input_max.clone()),
        Op::Constant(ref value) => Range { min: value.clone(), max: value.clone() },
        Op::Add(a, b) => Range { min: &r[a].min + &r[b].min, max: &r[a].max + &r[b].max },
        Op::Sub(a, b) if r[a].min < r[b].max => return Err(BORROWS),
        Op::Sub(a, b) => Range { min: &r[a].min - &r[b].max, max: &r[a].max - &r[b].min },
        Op::Mul(a, b) => Range { min: &r[a].min * &r[b].min, max: &r[a].max * &r[b].max },
        Op::High(a, bits) => Range { min: &r[a].min >> bits, max: &r[a].max >> bits },
        Op::Low(a, bits) => Range::up_to((power_of_two(bits) - 1u8).min(r[a].max.clone())),
        Op::SubIfAtLeast(a, m) => {
            let m = modulus(m)?;
            Range::up_to(excess(&r[a].max, m).max(m - 1u8))
        }
        Op::SubModulo(a, b, m) if &r[a].min + modulus(m)? < r[b].max => return Err(BORROWS),
        Op::SubModulo(a, b, m) => Range::up_to(excess(&r[a].max, &r[b].min).max(modulus(m)? - 1u8)),
        Op::Montgomery(_, m) if !modulus(m)?.bit(0) => return Err("needs an odd modulus"),
        Op::Montgomery(a, m) => {
            let (m, radix) = (modulus(m)?, radix(modulus(m)?));
            Range::up_to((&r[a].max + (&radix - 1u8) * m) / radix)
        }
        Op::Remainder(a, q, m) => {
            // With q = ⌊⌊a/2^s⌋·μ/2^t⌋ and u = 2^(s+t), μ·m ≤ u gives q ≤ a/m. Each floor loses less than one, so
            // q > (a/2^s − 1)·μ/2^t − 1, and a − q·m < a·(u − μ·m)/u + μ·m·2^s/u + m.
            let (s, mu, t) = estimate(program, a, q).ok_or("needs Barrett's estimate as its quotient")?;
            let (m, u) = (modulus(m)?, power_of_two(s + t));
            let near_u = mu * m;
            if near_u > u {
                return Err(BORROWS);
            }
            Range::up_to(((&r[a].max * (u - &near_u) + (near_u << s)) >> (s + t)) + m)
        }
        Op::Modulo(a, m) => {
            let m = modulus(m)?;
            if m.bits() < QUOTIENT_BITS || !(m.bits()..=m.bits() + QUOTIENT_BITS).contains(&r[a].max.bits()) {
                return Err("needs a long modulus and a short quotient");
            }
            Range::up_to(m - 1u8)
        }
        Op::WrappingScale(_, n) => modulus(n).map(|_| Range::up_to(1u8.into()))?,
        Op::WrappingAdd(..) | Op::WrappingSub(..) => Range::up_to(1u8.into()),
        Op::Exact(a) => {
            let [min, max] = terms::extremes(program, r, a).map(|end| end.to_biguint().ok_or(BORROWS));
            Range { min: min?, max: max? }
        }
    })
}

/// (s, μ, t), if `q` is ⌊⌊a/2^s⌋·μ/2^t⌋.
fn estimate(program: &Program, a: Id, q: Id) -> Option<(u64, &BigUint, u64)> {
    let op = |id: Id| &program.instructions[id].op;
    let &Op::High(product, t) = op(q) else { return None };
    let &Op::Mul(top, mu) = op(product) else { return None };
    match (op(top), op(mu)) {
        (&Op::High(source, s), Op::Constant(mu)) if source == a => Some((s, mu, t)),
        _ => None,
    }
}
