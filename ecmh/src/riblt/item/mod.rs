//! Items made ready for cells: their symbols, their salted hashes and their points.

mod batch;
mod rows;
mod seen;

pub(crate) use batch::Batch;
pub(crate) use rows::{Label, Rows, Sign, Tally};
pub(super) use seen::Seen;
#[cfg(feature = "std")]
pub(super) use seen::SharedSeen;
