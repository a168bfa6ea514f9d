//! The walk of xoroshiro128++ schedules, eight items at a time. A kernel module.
//!
//! It goes as the [`avx512`](super::avx512) one does. AVX2 has no mask registers, so a condition is a lane of ones; it
//! compares only signed integers, so a cell stops at `i32::MAX`; and it packs lanes by a table of permutations.

use alloc::vec::Vec;
use core::{arch::x86_64::*, mem::transmute};

use crate::{
    group::{ItemHash, Pair},
    riblt::layout::walk::Buckets,
};

/// Each 64-bit lane rotated left.
macro_rules! rotate {
    ($x:expr, $bits:literal) => {{
        let x = $x;
        _mm256_or_si256(_mm256_slli_epi64::<$bits>(x), _mm256_srli_epi64::<{ 64 - $bits }>(x))
    }};
}

/// Four generators, each with its cell plus 1.5, and the factor 2^32/M − 1 of its coming step.
struct Walks {
    a: __m256i,
    b: __m256i,
    scale: __m256d,
    stretch: __m256d,
}

impl Walks {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(seeds: &[ItemHash; 4]) -> Self {
        // SAFETY: both types are 128 bytes of plain integers.
        let [[_, p], [_, q], [_, r], [_, s]] = unsafe { transmute::<[ItemHash; 4], [[__m128i; 2]; 4]>(*seeds) };
        let (even, odd) = (_mm256_setr_m128i(p, r), _mm256_setr_m128i(q, s));
        let (a, b) = (_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd));
        let mut walks = Self { a, b, scale: _mm256_set1_pd(1.5), stretch: _mm256_setzero_pd() };
        walks.draw();
        walks
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn draw(&mut self) {
        let Self { a, b, .. } = *self;
        let (output, mixed) = (_mm256_add_epi64(rotate!(_mm256_add_epi64(a, b), 17), a), _mm256_xor_si256(a, b));
        self.a = _mm256_xor_si256(_mm256_xor_si256(rotate!(a, 49), mixed), _mm256_slli_epi64::<21>(mixed));
        self.b = rotate!(mixed, 28);

        // An integer in the low half of the bits of 2^52 is added to it.
        const BIAS: f64 = (1u64 << 52) as f64;
        let bias = _mm256_castpd_si256(_mm256_set1_pd(BIAS));
        let larger = _mm256_blend_epi32::<0xaa>(_mm256_max_epu32(output, _mm256_shuffle_epi32::<0xb1>(output)), bias);
        let m = _mm256_sub_pd(_mm256_castsi256_pd(larger), _mm256_set1_pd(BIAS - 1.0));
        self.stretch = _mm256_sub_pd(_mm256_div_pd(_mm256_set1_pd(4294967296.0), m), _mm256_set1_pd(1.0));
    }

    /// Moves on, and returns each cell plus one. From 2^31 up the conversion gives `i32::MIN`, or one past `i32::MAX`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn step(&mut self) -> __m128i {
        let skip = _mm256_floor_pd(_mm256_mul_pd(self.scale, self.stretch));
        self.scale = _mm256_add_pd(_mm256_add_pd(self.scale, _mm256_set1_pd(1.0)), skip);
        self.draw();
        _mm256_cvttpd_epi32(self.scale)
    }
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn walk<const BUCKETS: bool>(seeds: &[ItemHash], buckets: &Buckets, pairs: &mut Vec<Pair>) {
    use {_mm256_add_epi32 as add, _mm256_and_si256 as and, _mm256_andnot_si256 as unless, _mm256_sub_epi32 as sub};
    let (splat, less) = (|value: u32| _mm256_set1_epi32(value as i32), |x, y| _mm256_cmpgt_epi32(y, x));
    let select = |condition, set, clear| _mm256_blendv_epi8(clear, set, condition);
    let bits = |condition| _mm256_movemask_ps(_mm256_castsi256_ps(condition)) as u8;
    let (start, dense, coupled) = (splat(buckets.start), splat(buckets.dense), splat(buckets.coupled));
    let (first_pattern, first_couple) =
        (splat(buckets.pattern(1)), splat(buckets.pattern(1 << buckets.dense) - buckets.dense));
    let (zero, one, twice_span) = (splat(0), splat(1), splat(2 * (buckets.coupled - buckets.dense)));

    let (whole, rest) = seeds.as_chunks::<8>();
    let mut last = [[0; 32]; 8];
    last[..rest.len()].copy_from_slice(rest);
    for (group, first) in whole.iter().chain((!rest.is_empty()).then_some(&last)).zip((0..).step_by(8)) {
        let halves = group.as_chunks().0;
        let (mut low, mut high) = (Walks::new(&halves[0]), Walks::new(&halves[1]));
        let mut step = || sub(_mm256_setr_m128i(low.step(), high.step()), one);
        // A lane with no item has a run of no cells.
        let has_item = less(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), splat(seeds.len() as u32 - first));
        let end = and(has_item, splat(buckets.end));
        let (mut cell, mut next, mut held, mut live) = (zero, step(), zero, bits(has_item));
        while live != 0 {
            let after = step();
            if BUCKETS {
                // A walk holds its pattern so far, or the first cell of a couple, or zero.
                let (is_dense, holds) = (less(cell, dense), less(zero, held));
                // A couple's gap and span are far below 2^15, so one 16-bit product does.
                let gap = sub(cell, held);
                let couple = add(_mm256_srli_epi32::<1>(_mm256_madd_epi16(sub(gap, one), sub(twice_span, gap))), held);
                let pattern = _mm256_or_si256(held, _mm256_sllv_epi32(one, cell));
                let slot = select(holds, add(couple, first_couple), cell);
                let slot = select(is_dense, add(_mm256_srli_epi32::<1>(pattern), first_pattern), slot);
                let waits = less(next, select(is_dense, dense, unless(holds, coupled)));
                held = and(waits, select(is_dense, pattern, cell));
                emit(pairs, live & !bits(waits), slot, splat(first));
            } else {
                emit(pairs, live & !bits(less(cell, start)), sub(cell, splat(buckets.origin)), splat(first));
            }
            (cell, next, live) = (next, after, bits(less(next, end)));
        }
    }
}

/// For each set of lanes, their numbers, in the order 0, 1, 4, 5, 2, 3, 6, 7 that unpacking by halves undoes.
static PACKINGS: [[u8; 8]; 256] = {
    let (mut table, mut entry) = ([[0; 8]; 256], 0usize);
    while entry < 256 * 8 {
        let (set, lane) = (entry / 8, entry % 8);
        if set >> lane & 1 == 1 {
            table[set][[0, 1, 4, 5, 2, 3, 6, 7][(set % (1 << lane)).count_ones() as usize]] = lane as u8;
        }
        entry += 1;
    }
    table
};

/// Appends a pair for each chosen lane, whose source is its number plus `first`.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn emit(pairs: &mut Vec<Pair>, chosen: u8, targets: __m256i, first: __m256i) {
    let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(PACKINGS[usize::from(chosen)])));
    let (targets, sources) = (_mm256_permutevar8x32_epi32(targets, lanes), _mm256_add_epi32(lanes, first));
    let packed = [_mm256_unpacklo_epi32(targets, sources), _mm256_unpackhi_epi32(targets, sources)];
    let len = pairs.len();
    pairs.reserve(8);
    // SAFETY: there is room for eight more pairs, which are 64 bytes, each `repr(C)` with its target first. All are
    // written, and at most eight are counted.
    unsafe {
        pairs.as_mut_ptr().add(len).cast::<[__m256i; 2]>().write_unaligned(packed);
        pairs.set_len(len + chosen.count_ones() as usize);
    }
}
