//! Symbols, and sums of symbols, as flat rows of bytes.
//!
//! A symbol is a kind, a length and that many bytes. Its row is a [`Tally`] of eight bytes, then its bytes, then zeros
//! up to the width of the widest row. Rows are summed by adding the tallies and XORing the rest.

use alloc::vec::Vec;
use core::ops::Range;

use sha2::{Digest, Sha256};

use super::{Label, Tally};
use crate::{
    backend::{Backend, Kernel, Strided, Vector},
    group::Pair,
    hash::Message,
};

/// Widths are multiples of this.
const CHUNK: usize = 32;
/// The length of a row of IDs, which are the items that come by the million.
const NARROW: usize = 8 + CHUNK;

/// Whether to add or to subtract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Plus = 1,
    Minus = -1,
}

/// A list of rows, as wide as the widest needs.
#[derive(Clone)]
pub(crate) struct Rows {
    bytes: Vec<u8>,
    len: usize,
    /// The length of a row, with its tally.
    stride: usize,
}

impl Rows {
    pub(crate) fn zeroed(len: usize) -> Self {
        Self { bytes: alloc::vec![0; len * NARROW], len, stride: NARROW }
    }

    /// No rows, and room for this many narrow ones.
    pub(crate) fn with_room(len: usize) -> Self {
        Self { bytes: Vec::with_capacity(len * NARROW), ..Self::zeroed(0) }
    }

    /// The width of rows that hold this many bytes.
    pub(crate) fn room_for(bytes: usize) -> usize {
        bytes.max(1).next_multiple_of(CHUNK)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn width(&self) -> usize {
        self.stride - 8
    }

    #[inline]
    fn row(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..][..self.stride]
    }

    #[inline]
    pub(crate) fn tally(&self, index: usize) -> Tally {
        Tally(u64::from_le_bytes(self.row(index).as_chunks().0[0]))
    }

    /// A row's bytes without the zeros that end them.
    #[inline]
    pub(crate) fn trimmed(&self, index: usize) -> &[u8] {
        let bytes = &self.row(index)[8..];
        let Some(last) = bytes.as_chunks::<8>().0.iter().rposition(|word| *word != [0; 8]) else { return &[] };
        let padding = u64::from_le_bytes(bytes.as_chunks().0[last]).leading_zeros() as usize / 8;
        &bytes[..8 * last + 8 - padding]
    }

    #[inline]
    pub(crate) fn is_zero(&self, index: usize) -> bool {
        self.row(index).as_chunks::<8>().0.iter().fold(0, |any, word| any | u64::from_ne_bytes(*word)) == 0
    }

    /// Whether a row has the form of one symbol or its negative: the count, a possible label, and zero padding.
    #[inline]
    pub(crate) fn looks_single(&self, index: usize, inline: usize) -> bool {
        let tally = self.tally(index);
        let label = tally.only_label();
        tally.count().abs() == 1
            && label.is_valid(inline)
            && (label.len() >= self.width() || self.trimmed(index).len() <= label.len())
    }

    /// Appends another list's row that [looks single](Self::looks_single). Its symbol may end in zeros that lie beyond
    /// that list's width.
    #[inline]
    pub(crate) fn push_single(&mut self, other: &Self, index: usize) {
        let (tally, bytes) = (other.tally(index), &other.row(index)[8..]);
        let len = tally.only_label().len();
        self.widen(len);
        self.push(tally, &bytes[..len.min(bytes.len())]);
    }

    /// The symbol in a row that came from [`push_item`](Self::push_item) or [`push_single`](Self::push_single).
    #[inline]
    pub(crate) fn symbol(&self, index: usize) -> Message<'_> {
        let label = self.tally(index).only_label();
        Message { bytes: &self.row(index)[8..][..label.len()], kind: u8::from(label == Label::LONG) }
    }

    /// Appends an item's symbol.
    #[inline]
    pub(crate) fn push_item(&mut self, item: &[u8], inline: usize) {
        if item.len() <= inline {
            self.push_symbol(Message { bytes: item, kind: 0 });
        } else {
            self.push_symbol(Message { bytes: &Sha256::digest(item), kind: 1 });
        }
    }

    #[inline]
    pub(crate) fn push_symbol(&mut self, symbol: Message) {
        let label = if symbol.kind == 1 { Label::LONG } else { Label(symbol.bytes.len() as u16) };
        self.push(Tally::new(1, label), symbol.bytes);
    }

    #[inline]
    pub(crate) fn push(&mut self, tally: Tally, bytes: &[u8]) {
        // A copy of a constant length is inlined.
        if (bytes.len(), self.width()) == (CHUNK, CHUNK) {
            let mut row = [0; NARROW];
            row[..8].copy_from_slice(&tally.0.to_le_bytes());
            row[8..].copy_from_slice(bytes);
            self.bytes.extend_from_slice(&row);
            self.len += 1;
        } else {
            self.push_padded(tally, bytes);
        }
    }

    fn push_padded(&mut self, tally: Tally, bytes: &[u8]) {
        self.widen(bytes.len());
        self.bytes.extend_from_slice(&tally.0.to_le_bytes());
        self.bytes.extend_from_slice(bytes);
        self.resize(self.len + 1);
    }

    /// Appends some of another list's rows.
    pub(crate) fn extend(&mut self, other: &Self, indices: impl Iterator<Item = usize>) {
        indices.for_each(|index| self.push(other.tally(index), &other.row(index)[8..]));
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let bytes = self.bytes[range.start * self.stride..range.end * self.stride].to_vec();
        Self { bytes, len: range.len(), stride: self.stride }
    }

    /// Cuts the list, or pads it with zero rows.
    pub(crate) fn resize(&mut self, len: usize) {
        self.len = len;
        self.bytes.resize(len * self.stride, 0);
    }

    pub(crate) fn copy_within(&mut self, from: usize, to: usize) {
        if self.stride == NARROW {
            let rows = self.bytes.as_chunks_mut::<NARROW>().0;
            rows[to] = rows[from];
        } else {
            self.bytes.copy_within(from * self.stride..(from + 1) * self.stride, to * self.stride);
        }
    }

    /// Makes room for this many bytes in every row.
    #[inline]
    pub(crate) fn widen(&mut self, bytes: usize) {
        if bytes > self.width() {
            self.restride(8 + Self::room_for(bytes));
        }
    }

    /// Moves the rows apart in place, last first.
    #[cold]
    fn restride(&mut self, stride: usize) {
        self.bytes.resize(self.len * stride, 0);
        for index in (0..self.len).rev() {
            self.bytes.copy_within(index * self.stride..(index + 1) * self.stride, index * stride);
            self.bytes[index * stride..][self.stride..stride].fill(0);
        }
        self.stride = stride;
    }

    pub(crate) fn addresses(&self) -> Strided {
        Strided::new(&self.bytes, self.stride)
    }

    /// `self[target] ±= other[first + source]` for each pair.
    pub(crate) fn add(&mut self, backend: Backend, sign: Sign, other: &Self, first: usize, pairs: &[Pair]) {
        self.widen(other.width());
        backend.run(Scatter { targets: self, sources: other, first, sign, pairs });
    }
}

/// [`Rows::add`] as a kernel, for the sake of the back end's wider registers.
struct Scatter<'a> {
    targets: &'a mut Rows,
    sources: &'a Rows,
    first: usize,
    sign: Sign,
    pairs: &'a [Pair],
}

impl Kernel for Scatter<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { targets, sources, first, sign, pairs } = self;
        let (to, from) = (&mut targets.bytes[..], &sources.bytes[first * sources.stride..]);
        if targets.stride == NARROW {
            let (to, from) = (to.as_chunks_mut::<NARROW>().0, from.as_chunks::<NARROW>().0);
            for pair in pairs {
                add_row(&mut to[pair.target as usize], &from[pair.source as usize], sign);
            }
        } else {
            let (wide, narrow) = (targets.stride, sources.stride);
            for pair in pairs {
                let source = &from[pair.source as usize * narrow..][..narrow];
                add_row(&mut to[pair.target as usize * wide..][..narrow], source, sign);
            }
        }
    }
}

#[inline(always)]
fn add_row(target: &mut [u8], source: &[u8], sign: Sign) {
    let (tally, sums) = target.split_first_chunk_mut().expect("a row has a tally");
    let (change, bytes) = source.split_first_chunk().expect("a row has a tally");
    let change = u64::from_le_bytes(*change).wrapping_mul(sign as i64 as u64);
    *tally = u64::from_le_bytes(*tally).wrapping_add(change).to_le_bytes();
    for (sum, chunk) in sums.as_chunks_mut::<CHUNK>().0.iter_mut().zip(bytes.as_chunks::<CHUNK>().0) {
        let word = |bytes: &[u8; CHUNK], i: usize| u64::from_ne_bytes(bytes.as_chunks().0[i]);
        let words: [_; CHUNK / 8] = core::array::from_fn(|i| (word(sum, i) ^ word(chunk, i)).to_ne_bytes());
        sum.copy_from_slice(words.as_flattened());
    }
}
