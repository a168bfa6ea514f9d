//! Matrices over GF(2), laid out for table look-ups and for GFNI.

use super::Vector;

/// A linear map on 128 bits: a square root, a half-trace, a run of squarings.
#[repr(C, align(64))]
pub struct LinearMap {
    /// `blocks[j][i]` is the 8 × 8 block that takes byte `j` of the input to byte `i` of the output, as
    /// GF2P8AFFINEQB reads one: byte 7 − r of the word is the row of output bit r.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    pub(super) blocks: [[u64; 16]; 16],
    /// `nibbles[j][n]` is the image of n · 16^j.
    pub(super) nibbles: [[u128; 16]; 32],
}

impl LinearMap {
    /// The map that takes bit `i` to `columns[i]`, and any further bit to zero.
    pub const fn new(columns: &[u128]) -> Self {
        let mut map = Self {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            blocks: [[0; 16]; 16],
            nibbles: [[0; 16]; 32],
        };
        let mut bit = 0;
        while bit < 128 {
            let column = if bit < columns.len() { columns[bit] } else { 0 };
            let (table, step) = (&mut map.nibbles[bit / 4], 1 << (bit % 4));
            let mut n = 0;
            while n < step {
                table[step + n] = table[n] ^ column;
                n += 1;
            }
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            {
                let mut byte = 0;
                while byte < 16 {
                    // The product puts bit r of the byte at the top of byte 7 − r, with no carries.
                    let rows = ((column >> (8 * byte)) as u8 as u64).wrapping_mul(0x8040_2010_0804_0201);
                    map.blocks[bit / 8][byte] |= (rows >> 7 & 0x0101_0101_0101_0101) << (bit % 8);
                    byte += 1;
                }
            }
            bit += 1;
        }
        map
    }

    /// The image of one lane, in a vector of one lane. Four partial sums keep the chain of additions short.
    #[inline(always)]
    pub(super) fn apply<V: Vector>(&self, lane: u128) -> V {
        let mut sums = [V::splat(0); 4];
        for (word, tables) in [lane as u64, (lane >> 64) as u64].into_iter().zip(self.nibbles.as_chunks::<16>().0) {
            for j in 0..16 {
                sums[j % 4] = sums[j % 4].xor(V::splat(tables[j][(word >> (4 * j)) as usize & 15]));
            }
        }
        sums[0].xor(sums[1]).xor(sums[2].xor(sums[3]))
    }
}
