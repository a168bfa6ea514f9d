//! Sums of multiples of rows: the one loop of the 2-adic ring that is vectorised. A kernel module.
//!
//! It multiplies integers, as the schedule of cells does, and so takes the schedule's instruction set. A CPU can have
//! wide vectors and no carry-less product on them.

#![allow(unsafe_code)]

use super::ring::Word;
use crate::backend::Backend;

/// The coefficients that one pass keeps in registers.
pub const STRIP: usize = 64;

/// Weights, each with its row.
pub trait Terms<'a, W: 'a>: Iterator<Item = (&'a W, &'a [W; STRIP])> + Clone {}

impl<'a, W: 'a, I: Iterator<Item = (&'a W, &'a [W; STRIP])> + Clone> Terms<'a, W> for I {}

/// `sum += weight·row` for each term.
pub fn add_rows<'a, W: Word + 'a>(backend: Backend, sum: &mut [W; STRIP], terms: impl Terms<'a, W>) {
    match backend.schedule_isa() {
        // SAFETY: a `Backend` holds only what was detected, which for this choice is AVX-512 F, BW and DQ.
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        crate::backend::ScheduleIsa::Avx512 => unsafe { x86::avx512(sum, terms) },
        // SAFETY: as above, with AVX2.
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        crate::backend::ScheduleIsa::Avx2 => unsafe { x86::avx2(sum, terms) },
        _ => plain(sum, terms),
    }
}

#[inline(always)]
fn plain<'a, W: Word + 'a>(sum: &mut [W; STRIP], terms: impl Terms<'a, W>) {
    let mut total = *sum;
    for (&weight, row) in terms {
        for k in 0..STRIP {
            total[k] += weight * row[k];
        }
    }
    *sum = total;
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86 {
    use core::{arch::x86_64::*, mem::transmute};

    use super::{STRIP, Terms, Word, plain};

    #[target_feature(enable = "avx512f,avx512bw,avx512dq")]
    pub fn avx512<'a, W: Word + 'a>(sum: &mut [W; STRIP], terms: impl Terms<'a, W>) {
        plain(sum, terms);
    }

    /// It is spelt out, since only an optimised build would vectorise [`plain`], and tests derive many curves.
    #[target_feature(enable = "avx2")]
    pub fn avx2<'a, W: Word + 'a>(sum: &mut [W; STRIP], terms: impl Terms<'a, W>) {
        if const { size_of::<W>() == 2 } { narrow(sum, terms) } else { wide(sum, terms) }
    }

    #[target_feature(enable = "avx2")]
    fn narrow<'a, W: Word + 'a>(sum: &mut [W; STRIP], terms: impl Terms<'a, W>) {
        let mut total = vectors(sum);
        for (weight, row) in terms {
            let (weight, words) = (_mm256_set1_epi16(weight.widen() as i16), vectors(row));
            for k in 0..4 {
                total[k] = _mm256_add_epi16(total[k], _mm256_mullo_epi16(words[k], weight));
            }
        }
        // SAFETY: four vectors are 64 integers of 16 bits, and any bits make an integer.
        let total = unsafe { transmute::<[__m256i; 4], [u16; STRIP]>(total) };
        for k in 0..STRIP {
            sum[k] = W::wrap(total[k].into());
        }
    }

    /// AVX2 has no product of 64-bit words. So the products of the low halves are summed in 64 bits, and apart from them
    /// the cross products in 32, for 16 words at a time.
    #[target_feature(enable = "avx2")]
    fn wide<'a, W: Word + 'a>(sum: &mut [W; STRIP], terms: impl Terms<'a, W>) {
        for (part, sum) in sum.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let (mut low, mut cross) = ([_mm256_setzero_si256(); 4], [_mm256_setzero_si256(); 4]);
            for (weight, row) in terms.clone() {
                let weight = _mm256_set1_epi64x(weight.widen() as i64);
                let swapped = _mm256_shuffle_epi32::<0b10_11_00_01>(weight);
                let words = vectors(&row[16 * part..]);
                for k in 0..4 {
                    low[k] = _mm256_add_epi64(low[k], _mm256_mul_epu32(words[k], weight));
                    cross[k] = _mm256_add_epi32(cross[k], _mm256_mullo_epi32(words[k], swapped));
                }
            }
            // SAFETY: four vectors are 16 integers of 64 bits, and any bits make an integer.
            let [low, cross] = unsafe { transmute::<[[__m256i; 4]; 2], [[u64; 16]; 2]>([low, cross]) };
            for k in 0..16 {
                sum[k] += W::wrap(low[k].wrapping_add(cross[k].wrapping_add(cross[k] >> 32) << 32));
            }
        }
    }

    /// The first 128 bytes of some words.
    #[inline(always)]
    fn vectors<W: Word>(words: &[W]) -> [__m256i; 4] {
        assert!(size_of_val(words) >= 128);
        // SAFETY: the slice has so many bytes, a word is a plain integer, and any bits make a vector.
        unsafe { transmute::<[u8; 128], [__m256i; 4]>(*words.as_ptr().cast()) }
    }
}
