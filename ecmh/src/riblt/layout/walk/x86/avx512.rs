//! The walk of xoroshiro128++ schedules, sixteen items at a time. A kernel module.
//!
//! This is the plain walk on vectors. Sixteen walks stay in registers until the last has left the run. That idles a
//! third of the lanes, and is still faster than packing the live walks in memory.

use alloc::vec::Vec;
use core::{arch::x86_64::*, mem::transmute};

use crate::{
    group::{ItemHash, Pair},
    riblt::layout::walk::Buckets,
};

/// Eight generators, each with its cell plus 1.5, and the factor 2^32/M − 1 of its coming step.
///
/// A step is one long chain. Drawing the factor a step early, and the cell a step before its use, cuts it in three.
struct Walks {
    a: __m512i,
    b: __m512i,
    scale: __m512d,
    stretch: __m512d,
}

impl Walks {
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn new(seeds: &[ItemHash; 8]) -> Self {
        // SAFETY: both types are 256 bytes of plain integers.
        let [p, q, r, s] = unsafe { transmute::<[ItemHash; 8], [__m512i; 4]>(*seeds) };
        let states = _mm512_setr_epi64(2, 6, 10, 14, 3, 7, 11, 15);
        let (low, high) = (_mm512_permutex2var_epi64(p, states, q), _mm512_permutex2var_epi64(r, states, s));
        let (a, b) = (_mm512_shuffle_i64x2::<0x44>(low, high), _mm512_shuffle_i64x2::<0xee>(low, high));
        let mut walks = Self { a, b, scale: _mm512_set1_pd(1.5), stretch: _mm512_setzero_pd() };
        walks.draw();
        walks
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn draw(&mut self) {
        let Self { a, b, .. } = *self;
        let (output, mixed) =
            (_mm512_add_epi64(_mm512_rol_epi64::<17>(_mm512_add_epi64(a, b)), a), _mm512_xor_si512(a, b));
        self.a = _mm512_ternarylogic_epi64::<0x96>(_mm512_rol_epi64::<49>(a), mixed, _mm512_slli_epi64::<21>(mixed));
        self.b = _mm512_rol_epi64::<28>(mixed);

        // An integer in the low half of the bits of 2^52 is added to it.
        const BIAS: f64 = (1u64 << 52) as f64;
        let (bias, one) = (_mm512_castpd_si512(_mm512_set1_pd(BIAS)), _mm512_set1_pd(1.0));
        let larger = _mm512_mask_max_epu32(bias, 0x5555, output, _mm512_shuffle_epi32::<0xb1>(output));
        let m = _mm512_sub_pd(_mm512_castsi512_pd(larger), _mm512_set1_pd(BIAS - 1.0));
        self.stretch = _mm512_sub_pd(_mm512_div_pd(_mm512_set1_pd(4294967296.0), m), one);
    }

    /// Moves on, and returns each cell plus one. Sums are exact below 2^32, and the conversion saturates above.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn step(&mut self) -> __m256i {
        const FLOOR: i32 = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;
        let skip = _mm512_roundscale_pd::<FLOOR>(_mm512_mul_pd(self.scale, self.stretch));
        self.scale = _mm512_add_pd(_mm512_add_pd(self.scale, _mm512_set1_pd(1.0)), skip);
        self.draw();
        _mm512_cvttpd_epu32(self.scale)
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,popcnt")]
pub(super) fn walk<const BUCKETS: bool>(seeds: &[ItemHash], buckets: &Buckets, pairs: &mut Vec<Pair>) {
    use {_mm512_add_epi32 as add, _mm512_cmplt_epu32_mask as less, _mm512_sub_epi32 as sub};
    let splat = |value: u32| _mm512_set1_epi32(value as i32);
    let (start, end, dense, coupled) =
        (splat(buckets.start), splat(buckets.end), splat(buckets.dense), splat(buckets.coupled));
    let (first_pattern, first_couple) =
        (splat(buckets.pattern(1)), splat(buckets.pattern(1 << buckets.dense) - buckets.dense));
    let (zero, one, twice_span) = (splat(0), splat(1), splat(2 * (buckets.coupled - buckets.dense)));

    let (whole, rest) = seeds.as_chunks::<16>();
    let mut last = [[0; 32]; 16];
    last[..rest.len()].copy_from_slice(rest);
    let mut sources = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for group in whole.iter().chain((!rest.is_empty()).then_some(&last)) {
        let halves = group.as_chunks().0;
        let (mut low, mut high) = (Walks::new(&halves[0]), Walks::new(&halves[1]));
        let (mut cell, mut held, mut live) = (zero, zero, less(sources, splat(seeds.len() as u32)));
        let mut step = || sub(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.step()), high.step()), one);
        let mut next = step();
        while live != 0 {
            let after = step();
            if BUCKETS {
                // A walk holds its pattern so far, or the first cell of a couple, or zero.
                let (is_dense, holds) = (less(cell, dense), _mm512_test_epi32_mask(held, held));
                // A couple's gap and span are far below 2^15, so one 16-bit product does.
                let gap = sub(cell, held);
                let couple = add(_mm512_srli_epi32::<1>(_mm512_madd_epi16(sub(gap, one), sub(twice_span, gap))), held);
                let slot = _mm512_mask_add_epi32(cell, holds, couple, first_couple);
                let hold = _mm512_mask_or_epi32(cell, is_dense, held, _mm512_sllv_epi32(one, cell));
                let slot = _mm512_mask_add_epi32(slot, is_dense, _mm512_srli_epi32::<1>(hold), first_pattern);
                let waits =
                    less(next, _mm512_mask_mov_epi32(_mm512_mask_mov_epi32(coupled, holds, zero), is_dense, dense));
                held = _mm512_maskz_mov_epi32(waits, hold);
                emit(pairs, live & !waits, slot, sources);
            } else {
                emit(pairs, live & !less(cell, start), sub(cell, splat(buckets.origin)), sources);
            }
            (cell, next, live) = (next, after, live & less(next, end));
        }
        sources = add(sources, splat(16));
    }
}

/// Appends a pair for each chosen lane.
#[inline]
#[target_feature(enable = "avx512f,popcnt")]
fn emit(pairs: &mut Vec<Pair>, chosen: __mmask16, targets: __m512i, sources: __m512i) {
    let targets = _mm512_mask_compress_epi32(targets, chosen, targets);
    let sources = _mm512_mask_compress_epi32(sources, chosen, sources);
    let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
    let packed = [_mm512_permutex2var_epi32(targets, low, sources), _mm512_permutex2var_epi32(targets, high, sources)];
    let len = pairs.len();
    pairs.reserve(16);
    // SAFETY: there is room for sixteen more pairs, which are 128 bytes, each `repr(C)` with its target first. All are
    // written, and at most sixteen are counted.
    unsafe {
        pairs.as_mut_ptr().add(len).cast::<[__m512i; 2]>().write_unaligned(packed);
        pairs.set_len(len + chosen.count_ones() as usize);
    }
}
