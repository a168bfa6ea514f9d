//! Printing a difference, and the figures of `--stats`.

use std::{
    fmt::Display,
    io::{self, IsTerminal},
    process::ExitCode,
};

use ecmh::{Side, backend::Backend};
use ecmh_items::{Comparison, Counts, Found, Hint, Shape};

use crate::{
    args,
    failure::{Result, note},
    output::print,
};

/// Refuses a difference that would mislead. The counts are those of both sets.
pub fn compare<'a>(found: &'a Found, sources: [&Hint; 2], shape: Shape) -> Result<Comparison<'a>> {
    let comparison = Comparison::new(found, sources, shape)?;
    comparison.require_one_order(found.counts.items)?;
    Ok(comparison)
}

/// Prints all of the difference or, if any of it cannot be printed, none.
pub fn difference(found: &Found, sources: [&Hint; 2], shape: Shape, flags: &args::Report) -> Result<ExitCode> {
    let (comparison, on_terminal) = (compare(found, sources, shape)?, io::stdout().is_terminal());
    let text = match flags {
        args::Report { json: true, .. } => comparison.json(),
        args::Report { left: true, .. } => comparison.bare(Side::Left, on_terminal),
        args::Report { right: true, .. } => comparison.bare(Side::Right, on_terminal),
        _ => comparison.marked(on_terminal),
    }?;
    print(|out| out.write_all(&text))?;
    Ok(ExitCode::from(u8::from(flags.exit_code && !found.difference.is_empty())))
}

pub fn stats(counts: Counts, more: &[(&str, &dyn Display)]) {
    figures(&[&[("items", &counts.items as &dyn Display), ("duplicates", &counts.duplicates)], more].concat());
}

/// Puts figures on standard error, and the back end after them.
pub fn figures(figures: &[(&str, &dyn Display)]) {
    let lines: String = figures.iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
    note!("{lines}backend: {:#}", Backend::cached());
}
