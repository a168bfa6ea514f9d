//! Items made ready for cells: their symbols, their salted hashes and their points.

mod batch;
mod rows;
mod seen;
mod tally;

pub(crate) use batch::{Batch, in_steps};
pub(crate) use rows::{Rows, Sign};
pub(super) use seen::Seen;
#[cfg(feature = "std")]
pub(super) use seen::SharedSeen;
pub(crate) use tally::{Label, Tally};
