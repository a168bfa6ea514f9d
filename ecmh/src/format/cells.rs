//! A run of cells as bytes.
//!
//! A count is written as its distance from what the size of the set predicts, which takes about half the bits. Sets
//! whose items all have one length need no labels or lengths: the run names a usual label, and a cell that agrees with
//! it is just its bytes. Any other cell gives its own labels, and its bytes without the zeros that end them.

use alloc::vec::Vec;

use super::{Reader, malformed, put_bytes, put_varint};
use crate::{
    Error, Limits,
    group::Pair,
    riblt::{Batch, Cells, Label, Layout, Rows, Scheme, Tally},
};

/// Counts are kept modulo 2^48, so their zigzag forms lie below it.
const COUNTS: u64 = 1 << 48;

/// 0, −1, 1, −2, … become 0, 1, 2, 3, …
fn zigzag(count: i64) -> u64 {
    let count = count << 16 >> 16;
    (count << 1 ^ count >> 63) as u64
}

fn unzigzag(code: u64) -> Result<i64, Error> {
    if code >= COUNTS {
        return Err(malformed("a count is out of range"));
    }
    Ok((code >> 1) as i64 ^ -((code & 1) as i64))
}

/// The mean count of a cell, rounded toward zero.
fn expected(layout: Layout, items: i64, cell: usize) -> i64 {
    let (hits, out_of) = layout.density(cell);
    items.signum() * (u128::from(items.unsigned_abs()) * u128::from(hits) / u128::from(out_of)) as i64
}

/// What precedes the cells of a run.
pub(super) struct RunHeader {
    pub(super) cells: u64,
    pub(super) items: i64,
    usual: Label,
}

impl RunHeader {
    pub(super) fn read(reader: &mut Reader) -> Result<Self, Error> {
        let (cells, items) = (reader.varint()?, unzigzag(reader.varint()?)?);
        let usual = Label(reader.bounded(u16::MAX.into(), "a label")? as u16);
        if cells == 0 {
            return Err(malformed("a run has no cells"));
        }
        Ok(Self { cells, items, usual })
    }
}

impl Cells {
    /// Appends the run, which has at least one cell and belongs to a set of `items` items.
    pub(crate) fn write(&self, items: i64, bytes: &mut Vec<u8>) {
        let ((rows, points), checksum) = (self.columns(), self.scheme().checksum());
        let usual = usual_label(rows, self.scheme().settings().inline);
        put_varint(bytes, rows.len() as u64);
        put_varint(bytes, zigzag(items));
        put_varint(bytes, usual.0.into());

        let mut encoded = Vec::new();
        for first in (0..rows.len()).step_by(Batch::STEP) {
            encoded.clear();
            checksum.encode(points, first..rows.len().min(first + Batch::STEP), &mut encoded);
            for (slot, point) in (first..).zip(encoded.chunks(checksum.encoded_len())) {
                let cell = self.range().start + slot;
                if self.is_empty(cell) {
                    bytes.push(0);
                    continue;
                }
                let (tally, sum) = (rows.tally(slot), rows.trimmed(slot));
                let is_usual = tally.labels() == usual.times(tally.count()) && sum.len() <= usual.len();
                put_varint(
                    bytes,
                    1 + 2 * zigzag(tally.count() - expected(self.scheme().layout(), items, cell))
                        + u64::from(!is_usual),
                );
                if is_usual {
                    bytes.extend_from_slice(sum);
                    bytes.resize(bytes.len() + usual.len() - sum.len(), 0);
                } else {
                    bytes.extend_from_slice(&tally.labels().0.to_le_bytes());
                    put_bytes(bytes, sum);
                }
                bytes.extend_from_slice(point);
            }
        }
    }

    /// Reads a run that starts at cell `start`. Memory is within the limits, and each cell takes at least a byte.
    pub(crate) fn read(scheme: &Scheme, start: usize, reader: &mut Reader, limits: &Limits) -> Result<Self, Error> {
        let (checksum, inline) = (scheme.checksum(), scheme.settings().inline);
        let RunHeader { cells, items, usual } = RunHeader::read(reader)?;
        let end = start as u64 + cells;
        limits.admit(scheme, end, 0, 0)?;
        if cells > reader.rest().len() as u64 {
            return Err(malformed(format_args!("it is too short for its {cells} cells")));
        }
        if !usual.is_valid(inline) {
            return Err(malformed("its usual label is that of no item"));
        }

        let (mut rows, mut points) = (Rows::with_room(cells as usize), checksum.points(cells as usize));
        let (mut encoded, mut pairs, mut addends) = (Vec::new(), Vec::new(), checksum.addends());
        for first in (0..cells as usize).step_by(Batch::STEP) {
            for slot in first..(cells as usize).min(first + Batch::STEP) {
                let Some(code) = reader.varint()?.checked_sub(1) else {
                    rows.resize(slot + 1);
                    continue;
                };
                let count = (expected(scheme.layout(), items, start + slot) + unzigzag(code / 2)?) << 16 >> 16;
                let (labels, sum) = match code % 2 {
                    0 => (usual.times(count), reader.take(usual.len())?),
                    _ => (Label(u16::from_le_bytes(reader.array()?)), reader.bytes(inline.max(32))?),
                };
                if sum.len() > rows.width() {
                    limits.admit(scheme, end, 0, sum.len())?;
                }
                rows.push(Tally::new(count, labels), sum);
                pairs.push(Pair { target: slot as u32, source: pairs.len() as u32 });
                encoded.extend_from_slice(reader.take(checksum.encoded_len())?);
            }
            checksum.decode(&encoded, &mut addends).map_err(|index| {
                malformed(format_args!("cell {} has no point of the group", start + pairs[index].target as usize))
            })?;
            checksum.accumulate(&mut points, &addends, 0, &pairs);
            encoded.clear();
            pairs.clear();
            addends.truncate(0);
        }
        Ok(Self::from_columns(scheme, start, rows, points))
    }
}

/// The label that all items have, if they have one. Only an odd count is sure to be divided out of a sum of labels.
fn usual_label(rows: &Rows, inline: usize) -> Label {
    let tallies = (0..rows.len()).map(|slot| rows.tally(slot));
    let tally = tallies.clone().find(|tally| tally.count() % 2 != 0).unwrap_or(rows.tally(0));
    Label::quotient(tally, inline).unwrap_or(Label(0))
}
