//! Telling from a difference that two tables, read by place, have their columns in two orders.
//!
//! Such tables share only the rows whose moved fields are equal, and one order of the columns turns most rows of one
//! into rows of the other. A few reversed rows, as two lists of edges may have, are an ordinary difference.

use std::collections::BTreeMap;

use super::{Comparison, comparison::Body};
use crate::{
    Format, Name, Result, Status,
    table::{Splitter, write_row},
};

impl Comparison<'_> {
    /// Refuses CSV that was read by place, if its rows differ because the columns are in two orders. The two sets have
    /// this many items together.
    pub fn require_one_order(&self, items: u64) -> Result<()> {
        let shared = items.saturating_sub(self.only.iter().map(|side| side.len() as u64).sum()) / 2;
        let is_by_place = self.shape.format == Format::Csv && !self.shape.has_columns();
        if !is_by_place || self.shape.no_header || !self.seems_reordered(shared) {
            return Ok(());
        }
        Err(Status::Mismatch.because(
            "the two sides have the same rows with the columns in another order; read both with --header or --key to \
             match columns by name, or add --no-header to compare by place anyway",
        ))
    }

    /// One order must explain two rows, over half of the smaller side, and over four times as many as are shared.
    fn seems_reordered(&self, shared: u64) -> bool {
        let [left, right] = self.only.each_ref().map(|side| {
            Vec::from_iter(
                side.iter().filter_map(|entry| if let Body::Item(row) = entry.body { Some(row) } else { None }),
            )
        });
        let fewer = left.len().min(right.len()) as u64;
        let needed = 1 + (fewer / 2).max(shared.saturating_mul(4)).max(1);
        fewer >= needed
            && likeliest_order(&left, &right).is_some_and(|order| explained(&order, &left, &right) >= needed)
    }
}

/// For each column on the right, its place on the left. Each pair of rows that could be one header has a vote.
fn likeliest_order(left: &[&[u8]], right: &[&[u8]]) -> Option<Vec<usize>> {
    let (mut splitter, mut votes) = (Splitter::new(b','), BTreeMap::<Vec<usize>, usize>::new());
    let headers = BTreeMap::from_iter(left.iter().filter_map(|row| as_header(&mut splitter, row)));
    for (names, places) in right.iter().filter_map(|row| as_header(&mut splitter, row)) {
        let Some(sources) = headers.get(&names).filter(|&sources| *sources != places) else { continue };
        let mut order = vec![0; places.len()];
        places.iter().zip(sources).for_each(|(&place, &source)| order[place] = source);
        *votes.entry(order).or_default() += 1;
    }
    votes.into_iter().max_by_key(|&(_, votes)| votes).map(|(order, _)| order)
}

/// A row's fields as sorted names in one row, and the place of each, unless one comes twice or none has a letter.
fn as_header(splitter: &mut Splitter, mut text: &[u8]) -> Option<(Vec<u8>, Vec<usize>)> {
    let has_letter = text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    let row = has_letter.then(|| splitter.next(&mut text))?;
    let places =
        BTreeMap::<Name, _>::from_iter(row.fields().map(|name| name.trim_ascii().to_ascii_lowercase()).zip(0..));
    let mut names = Vec::new();
    write_row(&mut places.keys().map(Vec::as_slice), &mut names);
    (places.len() == row.len()).then(|| (names, places.into_values().collect()))
}

/// How many rows on the left, with their columns in this order, are among the sorted rows on the right.
fn explained(order: &[usize], left: &[&[u8]], right: &[&[u8]]) -> u64 {
    let (mut splitter, mut moved, mut count) = (Splitter::new(b','), Vec::new(), 0);
    for copies in left.chunk_by(|one, other| one == other) {
        let row = splitter.next(&mut { copies[0] });
        if row.len() == order.len() {
            moved.clear();
            write_row(&mut order.iter().map(|&place| row.field(place)), &mut moved);
            let theirs = &right[right.partition_point(|&other| other < &moved[..])..];
            count += copies.len().min(theirs.partition_point(|&other| other == moved)) as u64;
        }
    }
    count
}
