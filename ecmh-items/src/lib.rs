//! Files, tables and directories as the items of [`ecmh`]'s sets, and their differences as text.
//!
//! This is all that the `ecmh` command does with items, so a program that uses it reads and prints them as the command
//! does. Messages name each of the [`Options`] by the command's flag.
//!
//! ```
//! use ecmh::{Beacon, Layout, Limits, Namespace, Settings, Side, Sketch};
//! use ecmh_items::{Comparison, Hint, Input, Items, Options, Reading};
//!
//! let table = |text: &'static str| Input::stream("the table".into(), "".as_ref(), Box::new(text.as_bytes()), true);
//! let mut options = Options::default();
//! options.key = vec![b"id".to_vec()];
//! let reading = Reading::new(&options, None, &[])?;
//! let empty = Sketch::with_settings(&Namespace::new(Beacon::new([7; 32]))?, &Settings::new(Layout::Trees), 40)?;
//! let (sketch, _) = Items::open(table("id,tree\n1,ash\n2,elm\n")?, &reading)?.sketch(empty)?;
//!
//! // The sketch says how to read the other side.
//! let theirs = Hint::parse(sketch.hint())?;
//! let reading = Reading::new(&Options::default(), Some(&theirs), &[])?;
//! let mut items = Items::open(table("tree,id\nash,1\noak,2\n")?, &reading)?;
//! items.hint().require_match(&"this table", &theirs, &"the sketch")?;
//! let found = items.diff(Side::Right, &sketch, &Limits::default())?;
//! let comparison = Comparison::new(&found, [&theirs, items.hint()], reading.shape(&[items.hint(), &theirs]))?;
//! assert_eq!(comparison.marked(false)?, b"~ id=2: tree elm -> oak\n");
//! # Ok::<(), ecmh_items::Failure>(())
//! ```
//!
//! An [`Input`] and a [`Reading`] make [`Items`], which become a sketch, a live set or a digest. A [`Hint`] records the
//! reading for the other side. A [`Comparison`] prints a difference, and [`Printed`] reads it back.

#![forbid(unsafe_code)]

mod against;
mod columns;
mod failure;
mod format;
mod hint;
mod input;
mod jsonl;
mod read;
mod reading;
mod sets;
mod show;
mod spool;
mod table;
mod tree;

pub use crate::{
    against::Found,
    columns::{Columns, Name},
    failure::{About, Failure, Result, Status},
    format::Format,
    hint::Hint,
    input::{Content, Input, text, unreadable},
    read::{Items, copies::NUMBER_LEN},
    reading::{Meter, Options, Reading},
    sets::Counts,
    show::{Comparison, Json, Printed, Shape, additions},
    table::split_names,
};

/// 32 bytes from the operating system.
pub fn random() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| Status::Io.because(format!("cannot draw random bytes: {error}")))?;
    Ok(bytes)
}
