//! The rateless invertible Bloom lookup table of Yang, Gilad and Alizadeh ("Practical Rateless Set Reconciliation").
//!
//! A set defines an endless sequence of *cells*. An item becomes a *symbol*, whose salted hash chooses a point of the
//! group and a *schedule*: the cells that the item is added to, cell i with probability about 1/(1 + i/2). A cell is
//! the sum of its symbols, of their points, and of ones. Cells are linear in the set, so subtracting two sets' cells
//! gives the cells of their difference, and about 1.35 d of those yield d differences by *peeling*: a cell that holds
//! one item shows it, and taking that item out of its other cells leaves more that hold one.
//!
//! The paper recognises such a cell by an XOR of hashes, which anyone who authors items can forge. Here the cell's
//! point must equal the point of the symbol that it shows.
//!
//! From the bottom: `rows` are the symbols and their sums, `batch` adds hashes and points to symbols, `schedule` turns
//! a batch into a list of additions, `cells` carries them out with the help of `buckets`, and `peeler` undoes them.

mod audit;
mod batch;
mod buckets;
mod builder;
mod cells;
mod descriptor;
mod difference;
mod limits;
mod peeler;
mod repeats;
mod rows;
mod schedule;
mod scheme;
mod seen;
mod sizing;
mod sketch;
mod stream;
#[cfg(test)]
pub(crate) mod tests;

pub use audit::Audit;
pub(crate) use batch::Batch;
pub use builder::SketchBuilder;
pub(crate) use cells::{Cells, Sign};
pub use descriptor::Descriptor;
pub use difference::{Difference, Entry, Side};
pub use limits::Limits;
pub(crate) use peeler::Peeler;
pub(crate) use rows::{Label, Rows, Tally};
pub use schedule::Generator;
pub(crate) use schedule::density;
pub(crate) use scheme::Scheme;
pub use scheme::Settings;
pub use sketch::Sketch;
pub use stream::{Decoder, Encoder};
