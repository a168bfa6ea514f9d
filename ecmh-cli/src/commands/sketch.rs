//! `sketch`: from a set to a file of cells.

use std::num::NonZeroUsize;

use ecmh::Sketch;
use ecmh_items::Format;

use crate::{
    args,
    choice::Choice,
    failure::{Result, Status},
    output::{Output, require_outside},
    report,
    source::require_one_stdin,
};

/// The longest item that a sketch can hold whole.
const WIDEST: usize = 4096;

pub fn sketch(flags: &args::Sketch) -> Result<()> {
    let source = flags.operand.source();
    let inputs = flags.namespace.files().chain(source.path());
    require_one_stdin(inputs.clone())?;
    let mut choice = Choice::with_layout(&flags.namespace, Some(&flags.items), flags.cells.layout)?;
    let asked = flags
        .size
        .cells
        .map(NonZeroUsize::get)
        .or(flags.size.diffs.map(|diffs| choice.settings().layout.cells_for(diffs)));
    let Some(cells) = asked.or(choice.cells()) else {
        return Err(Status::Usage.because("a sketch needs a length; give --diffs, --cells, or a sketch as --namespace"));
    };
    if cells > flags.max_cells {
        let cause = format!("{cells} cells are more than the limit of {}", flags.max_cells);
        return Err(Status::Io.because(format!("{cause}; raise --max-cells")));
    }
    let reading = flags.items.reading(choice.hint(), &[&source])?;
    require_outside(&flags.output, source.path(), &reading)?;
    let output = Output::new(&flags.output, inputs)?;
    let items = source.items(flags.items.decompress(), &reading)?;
    if reading.format() == Format::Directory {
        // The hash of a long path would tell nobody which file is meant.
        choice.suggest_inline(WIDEST);
    }
    if let Some(template) = choice.hint().filter(|template| template.header.is_some()) {
        items.hint().require_match(&items, template, &"the sketch given to --namespace")?;
    }

    let (sketch, counts) = items.sketch(Sketch::with_settings(&choice.certified()?, &choice.settings(), cells)?)?;
    let bytes = sketch.to_bytes()?;
    output.write(&bytes, source.path().cloned().as_slice())?;
    if flags.items.stats {
        report::stats(counts, &[("cells", &cells), ("bytes", &bytes.len())]);
    }
    Ok(())
}
