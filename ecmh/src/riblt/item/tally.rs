//! The count and the labels of a sum of symbols.

/// A symbol's kind, in bit 15, and its length. Labels are summed modulo 2^16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label(pub(crate) u16);

impl Label {
    /// The label of a long item's SHA-256. That of any other item is its length.
    pub(crate) const LONG: Self = Self(1 << 15 | 32);

    /// The least label of which a tally could count copies. For an odd count there is at most one.
    pub(crate) fn quotient(tally: Tally, inline: usize) -> Option<Self> {
        (0..=inline as u16).map(Self).chain([Self::LONG]).find(|label| label.times(tally.count()) == tally.labels())
    }

    pub(crate) fn is_valid(self, inline: usize) -> bool {
        usize::from(self.0) <= inline || self == Self::LONG
    }

    pub(crate) fn len(self) -> usize {
        usize::from(self.0 & 0x7fff)
    }

    /// The sum of `count` such labels.
    pub(crate) fn times(self, count: i64) -> Self {
        Self(self.0.wrapping_mul(count as u16))
    }
}

/// A signed 48-bit count plus 2^48 times a sum of labels, modulo 2^64, so that one addition sums both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tally(pub(super) u64);

impl Tally {
    pub(crate) fn new(count: i64, labels: Label) -> Self {
        Self((u64::from(labels.0) << 48).wrapping_add_signed(count))
    }

    pub(crate) fn count(self) -> i64 {
        (self.0 << 16) as i64 >> 16
    }

    pub(crate) fn labels(self) -> Label {
        Label((self.0.wrapping_sub_signed(self.count()) >> 48) as u16)
    }

    /// The label of the one symbol that a row holds, given that its count is 1 or −1.
    pub(super) fn only_label(self) -> Label {
        self.labels().times(self.count())
    }
}
