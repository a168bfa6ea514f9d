//! A file that gathers the items that clients give.

use std::collections::BTreeMap;

use super::Shape;
use crate::{Format, Hint, Result, Status, columns::folded, read::copies, table::Splitter};

/// What to append to a file so that it has the given items, and how many of them that is.
///
/// The file is empty, or was made by this function. It has the hint's format, and gains nothing that it has already, so
/// giving the same items again does no harm. Rows with keys are a log of changes, to be applied in order.
pub fn additions(hint: &Hint, file: &[u8], given: &[Vec<u8>]) -> Result<(Vec<u8>, usize)> {
    let (format, mut hint) = (hint.format.unwrap_or(Format::Lines), hint.clone());
    let (mut held, terminator) = (records(format, file)?, format.terminator());
    if let Some(names) = &mut hint.header {
        if names.is_empty() {
            return Err(Status::Usage.because("the served table is empty, and names no columns; give it a header"));
        } else if let Some(mut first) = held.first().copied() {
            let own = Vec::from_iter(Splitter::new(b',').next(&mut first).fields().map(<[u8]>::to_vec));
            if own.len() != names.len() || folded(&own) != folded(names) {
                return Err(Status::Usage.because("its header is not that of the served columns; move the file away"));
            }
            (*names, held) = (own, held.split_off(1));
        }
    }

    let (shape, mut wanted) = (Shape::new(&hint, format, terminator, false), BTreeMap::<_, usize>::new());
    for item in given {
        let item = if hint.is_multiset { copies::split(item).0 } else { item };
        shape.check(item)?;
        *wanted.entry(if let Format::Raw(_) = format { item.into() } else { shape.text(item) }).or_default() += 1;
    }
    if shape.hint.has_key() {
        // A later row may have replaced an earlier one, so only the last rows can stand for those given.
        held = held.split_off(held.iter().rposition(|record| !wanted.contains_key(*record)).map_or(0, |last| last + 1));
    }
    for record in held {
        wanted.get_mut(record).into_iter().for_each(|count| *count = count.saturating_sub(1));
    }
    let (mut bytes, count) = (Vec::new(), wanted.values().sum());
    let header = shape.header().filter(|_| file.is_empty() && count > 0);
    let rows = wanted.iter().flat_map(|(text, &count)| std::iter::repeat_n(&**text, count));
    for record in header.as_deref().into_iter().chain(rows) {
        bytes.extend(record);
        bytes.extend((!matches!(format, Format::Raw(_))).then_some(terminator));
    }
    Ok((bytes, count))
}

fn records(format: Format, mut file: &[u8]) -> Result<Vec<&[u8]>> {
    let terminator = format.terminator();
    match format {
        _ if file.is_empty() => Ok(Vec::new()),
        Format::Raw(width) if file.len().is_multiple_of(width as usize) => Ok(file.chunks(width as usize).collect()),
        _ if matches!(format, Format::Raw(_)) || file.last() != Some(&terminator) => {
            Err(Status::Usage.because("it ends in part of an item; remove that, or move the file away"))
        }
        Format::Csv => {
            let (mut splitter, mut rows) = (Splitter::new(b','), Vec::new());
            while !file.is_empty() {
                let rest = file;
                rows.push(&rest[..splitter.next(&mut file).text.len()]);
            }
            Ok(rows)
        }
        _ => Ok(file[..file.len() - 1].split(|&byte| byte == terminator).collect()),
    }
}
