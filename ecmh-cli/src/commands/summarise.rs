//! `sketch`, `merge` and `digest`: the commands that sum a set up.

use std::num::NonZeroUsize;

use ecmh::{Digest, Namespace, Sketch};

use crate::{
    args,
    choice::Choice,
    failure::{Result, Status},
    format::Format,
    input::{Input, require_one_stdin},
    items::Reading,
    output::{Output, print},
    report,
    sets::{self, SketchFile},
};

pub fn sketch(flags: &args::Sketch) -> Result<()> {
    let inputs = flags.namespace.files().chain([&flags.file]);
    require_one_stdin(inputs.clone())?;
    let cells = flags.size.cells.map(NonZeroUsize::get).or(flags.size.diffs.map(Sketch::cells_for));
    let (cells, limit) = (cells.expect("one of the two flags is required"), flags.max_cells);
    if cells > limit {
        return Err(Status::Io.because(format!("{cells} cells are more than the limit of {limit}; raise --max-cells")));
    }
    let (input, output) = (Input::open_items(&flags.file)?, Output::new(&flags.output, inputs)?);
    let choice = Choice::new(&flags.namespace, flags.items.inline)?;
    let reading = Reading::new(&flags.items, Format::choose(&flags.items, choice.format)?);

    let empty = Sketch::with_settings(&choice.namespace()?, &choice.settings(), cells)?;
    let (mut sketch, counts) = sets::sketch(empty, input, reading, flags.items.assume_unique, usize::MAX)?;
    sketch.set_hint(&reading.format.to_hint())?;
    let bytes = sketch.to_bytes()?;
    output.write(&bytes)?;
    if flags.items.stats {
        report::stats(counts, &[("cells", &cells), ("bytes", &bytes.len())]);
    }
    Ok(())
}

pub fn merge(flags: &args::Merge) -> Result<()> {
    let inputs = flags.namespace.files().chain(&flags.sketches);
    require_one_stdin(inputs.clone())?;
    let output = Output::new(&flags.output, inputs)?;
    let mut choice = Choice::new(&flags.namespace, None)?;
    // Whoever reads the result decides whether its family will do.
    choice.admits_weak = true;

    let (mut union, mut earlier) = (None::<Sketch>, Vec::<Sketch>::new());
    for path in &flags.sketches {
        let file = SketchFile::read(Input::open(path)?, Some(&flags.room.limits()))?;
        choice.take_sketch(&file)?;
        if let Some((first, own)) = choice.format.zip(file.format()).filter(|(a, b)| a.prints_hex() != b.prints_hex()) {
            let cause = format!("{} was read as {own}, and the shards before it as {first}", file.name);
            return Err(Status::Mismatch.because(format!("{cause}; sketch them with one --format")));
        }
        let mut shard = file.decode(&choice.namespace()?, &choice.settings(), &flags.room.limits())?;
        if let Some(shared) = union.iter().chain(&earlier).find_map(|other| overlap(other, &shard)) {
            return Err(Status::Usage.because(format!(
                "the shards overlap: {} shares {shared} items with those before it; merge disjoint sets only",
                file.name
            )));
        }
        match &mut union {
            Some(union) => union.merge(&shard)?,
            None => union = Some(shard.clone()),
        }
        // A few cells are enough to know a shard again, if it comes twice or nearly so.
        shard.truncate(32);
        earlier.push(shard.clone());
    }
    let union = union.expect("one sketch is required");
    let bytes = union.to_bytes()?;
    output.write(&bytes)?;
    if flags.stats {
        report::figures(&[
            ("items", &union.items().unsigned_abs()),
            ("cells", &union.cells()),
            ("bytes", &bytes.len()),
        ]);
    }
    Ok(())
}

/// How many items two sets share, if they share some and their sketches show it. Disjoint sets differ in every item.
fn overlap(a: &Sketch, b: &Sketch) -> Option<i64> {
    Some(a.items() - a.diff(b).ok()?.left().len() as i64).filter(|&shared| shared > 0)
}

pub fn digest(flags: &args::Digest) -> Result<()> {
    require_one_stdin(flags.namespace.files().chain([&flags.file]))?;
    let choice = Choice::new(&flags.namespace, flags.items.inline)?;
    let namespace = if choice.has_beacon() {
        choice.namespace()?
    } else if choice.family()?.is_fixed() {
        Namespace::fixed(choice.family()?, &choice.domain())?
    } else {
        return Err(Status::Usage.because(
            "digests can be compared only within one namespace; give --beacon, --drand or --namespace, or a fixed \
             family: --family ristretto255 or secp256k1",
        ));
    };
    let reading = Reading::new(&flags.items, Format::choose(&flags.items, choice.format)?);
    let insert = |part: &mut Digest, items: &[&[u8]]| {
        part.insert_all(items);
        Ok(())
    };
    let mut digest = Digest::new(&namespace);
    let (parts, items) = reading.fold(Input::open_items(&flags.file)?, || digest.clone(), insert)?;
    parts.iter().try_for_each(|part| digest.merge(part))?;
    print(|out| writeln!(out, "{digest}"))?;
    if flags.items.stats {
        report::figures(&[("items", &items)]);
    }
    Ok(())
}
