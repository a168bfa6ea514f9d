//! `resolve`: a printed difference, with long items in place of their hashes.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use ecmh_items::Printed;

use crate::{
    args,
    failure::{Result, note},
    output::print,
    source::{self, require_one_stdin},
};

pub fn resolve(flags: &args::Resolve) -> Result<()> {
    let (source, stdin) = (flags.operand.source(), PathBuf::from("-"));
    require_one_stdin(source.path().into_iter().chain([&stdin]))?;
    let printed = Printed::read(source::open(&stdin)?, if flags.items.zero_terminated { 0 } else { b'\n' })?;
    let theirs = printed.hint().cloned();
    let reading = flags.items.reading(theirs.as_ref(), &[&source])?;
    let mut items = source.items(flags.items.decompress(), &reading)?;
    let theirs = theirs.unwrap_or(items.hint().clone());
    items.hint().require_match(&items, &theirs, &"the difference")?;
    let shape = reading.shape(&[&theirs, items.hint()]);
    let (text, unknown) = printed.resolve(&mut items, &shape, io::stdout().is_terminal())?;
    if unknown > 0 {
        note!(
            "ecmh: warning: {items}, read as {}, lacks {unknown} of the long items; resolve them in the other side's \
             file, or check --format",
            reading.format()
        );
    }
    print(|out| out.write_all(&text))
}
