//! A linear map of 32 lanes at once, by AVX2's byte shuffles. A kernel module.
//!
//! Sixteen vectors are transposed, so that each holds one byte of every lane. A shuffle then looks up one byte of the
//! image of one nibble, in all the lanes. That is 16 shuffles a lane, against 32 loads and the arithmetic for their
//! addresses.

#![allow(unsafe_code)]

use core::{arch::x86_64::*, array, mem::transmute};

use super::LinearMap;

/// `self.0[j][i]` has byte i of the images of byte j's nibbles: a table for the low one, and one for the high.
pub(super) struct Sliced([[[__m128i; 2]; 16]; 16]);

impl Sliced {
    #[target_feature(enable = "avx2")]
    pub(super) fn new(map: &LinearMap) -> Self {
        let tables = map.nibbles.as_chunks::<2>().0;
        Self(array::from_fn(|j| {
            let [low, high] = &tables[j];
            // SAFETY: these are all plain integers, and of equal sizes.
            unsafe {
                let images = array::from_fn(|n| transmute::<[u128; 2], __m256i>([low[n], high[n]]));
                transmute::<[__m256i; 16], [[__m128i; 2]; 16]>(transpose(images))
            }
        }))
    }

    /// Replaces every lane by its image.
    #[target_feature(enable = "avx2")]
    pub(super) fn apply(&self, block: &mut [__m256i; 16]) {
        let (bytes, mask) = (transpose(*block), _mm256_set1_epi8(15));
        // Half the bytes of the image at a time, so that their sums stay in registers.
        for (half, image) in block.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let mut sums = [_mm256_setzero_si256(); 8];
            for (&byte, tables) in bytes.iter().zip(&self.0) {
                let nibbles = [_mm256_and_si256(byte, mask), _mm256_and_si256(_mm256_srli_epi16::<4>(byte), mask)];
                for (sum, tables) in sums.iter_mut().zip(&tables[8 * half..]) {
                    for (&table, nibble) in tables.iter().zip(nibbles) {
                        *sum = _mm256_xor_si256(*sum, _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), nibble));
                    }
                }
            }
            *image = sums;
        }
        *block = transpose(*block);
    }
}

/// Swaps byte j of vector i with byte i of vector j, in each lane. Of the eight bits that number a vector and a byte,
/// a round rotates all by one.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose(block: [__m256i; 16]) -> [__m256i; 16] {
    let round = |block: [__m256i; 16]| {
        let mut next = block;
        for i in 0..8 {
            next[2 * i] = _mm256_unpacklo_epi8(block[i], block[i + 8]);
            next[2 * i + 1] = _mm256_unpackhi_epi8(block[i], block[i + 8]);
        }
        next
    };
    round(round(round(round(block))))
}
