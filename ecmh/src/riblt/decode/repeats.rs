//! Telling a stuck decoder's shortage of cells from items that are counted more than once, which no cells would cure.

use alloc::{format, vec::Vec};

use super::Entry;
use crate::{
    Error, ErrorKind,
    group::Pair,
    riblt::{
        cells::Cells,
        item::{Batch, Label, Tally},
    },
};

/// What to do about it.
pub(super) const ADVICE: &str = "look for overlapping shards, or for duplicates in input that was assumed unique";

/// The error, if the first cells of a difference, peeled as far as they go and not all empty, show a repeated item.
pub(super) fn diagnose(cells: &Cells, received: usize) -> Option<Error> {
    let message = if all_cancel(cells, received) {
        format!(
            "the cells count some item more than once, and its bytes cancel, so it cannot be named; {ADVICE}. If there \
             are none, someone chose items that share these cells: use a new beacon value, or a schedule key"
        )
    } else {
        format!("the cells count {} more than once; {ADVICE}", multiple(cells, received)?.name())
    };
    Some(Error::new(ErrorKind::Corrupt, message))
}

/// An item counted an even number of times leaves an even count and no bytes, in all its cells. Distinct items can
/// cancel too, but only if four or more keep together, which over sixteen cells is rare unless they were chosen to. A
/// count of two shows that they are not such four.
fn all_cancel(cells: &Cells, received: usize) -> bool {
    let rows = cells.columns().0;
    let has_two = (0..received).any(|cell| cells.count(cell).abs() == 2);
    received >= 16 && has_two && (0..received).all(|cell| cells.count(cell) % 2 == 0 && rows.trimmed(cell).is_empty())
}

/// An item counted an odd number of times leaves its bytes, and where it is alone, that multiple of its point. The last
/// cells are the likeliest to hold it alone.
fn multiple(cells: &Cells, received: usize) -> Option<Entry> {
    let (scheme, (rows, points)) = (cells.scheme(), cells.columns());
    let checksum = scheme.checksum();
    let odd =
        (0..received).rev().filter(|&cell| cells.count(cell) % 2 != 0 && (3..256).contains(&cells.count(cell).abs()));
    odd.take(32).find_map(|cell| {
        let tally = rows.tally(cell);
        let label = Label::quotient(tally, scheme.settings().inline)?;
        let mut item = Batch::new(scheme);
        item.rows.widen(label.len());
        item.rows.push(Tally::new(1, label), rows.trimmed(cell));
        item.map(scheme);
        if tally.count() > 0 {
            checksum.negate_addends(&mut item.addends, 0..1);
        }
        let mut rest = checksum.points(0);
        rest.extend(points, cell..cell + 1);
        let copies: Vec<_> = (0..tally.count().abs()).map(|_| Pair::default()).collect();
        checksum.accumulate(&mut rest, &item.addends, 0, &copies);
        checksum.is_identity(&rest, 0).then(|| Entry::of(item.symbol(0)))
    })
}
