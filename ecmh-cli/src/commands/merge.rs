//! `merge`: the sketch of a union, from those of its shards.

use std::num::NonZeroUsize;

use ecmh::Sketch;
use ecmh_items::{Format, Hint};

use crate::{
    args,
    choice::Choice,
    failure::{About, Result, Status},
    output::Output,
    report,
    sketch_file::SketchFile,
    source::{self, require_one_stdin},
};

pub fn merge(flags: &args::Merge) -> Result<()> {
    let inputs = flags.namespace.files().chain(&flags.sketches);
    require_one_stdin(inputs.clone())?;
    let output = Output::new(&flags.output, inputs)?;
    let mut choice = Choice::new(&flags.namespace, None)?;
    // Whoever reads the result decides whether its family will do.
    choice.admits_weak = true;

    let limits = flags.room.limits();
    let (mut union, mut earlier, mut hint) = (None::<Sketch>, Vec::<Sketch>::new(), None::<Hint>);
    for path in &flags.sketches {
        let file = SketchFile::read(source::open(path)?, Some(&limits))?;
        let name = file.name.clone();
        choice.take_header(file.header.descriptor(), &name)?;
        hint.as_ref().unwrap_or(&file.hint).require_match(&"a shard before it", &file.hint, &name)?;
        hint = Hint::first(&[hint.as_ref(), Some(&file.hint)]).cloned();
        let mut shard = file.decode(&choice.namespace()?, &choice.settings(), &limits)?;

        let cells = common_length(&shard, union.as_ref(), flags.cells.map(NonZeroUsize::get), choice.cells());
        shard.truncate(cells.about(&name)?);
        // Hints that match can differ in their bytes, and `overlap` needs them equal.
        if let Some(union) = &union {
            shard.set_hint(union.hint())?;
        }
        if let Some(shared) = union.iter().chain(&earlier).find_map(|other| overlap(other, &shard)) {
            let is_table = hint.is_some_and(|hint| hint.format == Some(Format::Csv) && hint.header.is_none());
            return Err(Status::Usage.because(format!(
                "the shards overlap: {name} shares {shared} items with those before it; merge disjoint sets only{}",
                if is_table { ", and leave a header row in one shard alone" } else { "" }
            )));
        }
        // A few cells are enough to know a shard again, if it comes twice or nearly so.
        let mut start = Sketch::with_settings(shard.namespace(), shard.settings(), 32)?;
        start.set_hint(shard.hint())?;
        start.merge(&shard)?;
        earlier.push(start);
        match &mut union {
            Some(union) => union.merge(&shard)?,
            None => union = Some(shard),
        }
    }
    let mut union = union.expect("one sketch is required");
    // The first shard may have been an empty file, which names no columns.
    if let Some(hint) = hint.filter(|hint| hint.header.is_some()) {
        union.set_hint(&hint.to_bytes())?;
    }
    let bytes = union.to_bytes()?;
    output.write(&bytes, &flags.sketches)?;
    if flags.stats {
        report::figures(&[
            ("items", &union.items().unsigned_abs()),
            ("cells", &union.cells()),
            ("bytes", &bytes.len()),
        ]);
    }
    Ok(())
}

/// The length of the union with one more shard. No cell is dropped unless a length is `asked` for, or the shards differ
/// and there is a `default`.
fn common_length(
    shard: &Sketch,
    union: Option<&Sketch>,
    asked: Option<usize>,
    default: Option<usize>,
) -> Result<usize> {
    let (own, before) = (shard.cells(), union.map_or(shard.cells(), Sketch::cells));
    let shorter = own.min(before);
    let cause = match asked.or(default.filter(|_| own != before)) {
        Some(cells) if cells <= shorter => return Ok(cells),
        None if own == before => return Ok(own),
        Some(cells) if own == before => format!("it has {own} cells, and {cells} are asked for"),
        _ => format!("it has {own} cells, and the shards before it have {before}"),
    };
    Err(Status::Mismatch.because(format!("{cause}; sketch all at one length, or cut them with --cells {shorter}")))
}

/// How many items two sets share, if they share some and their sketches show it. Disjoint sets differ in every item.
fn overlap(a: &Sketch, b: &Sketch) -> Option<i64> {
    Some(a.items() - a.diff(b).ok()?.left().len() as i64).filter(|&shared| shared > 0)
}
