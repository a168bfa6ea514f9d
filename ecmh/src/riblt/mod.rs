//! Rateless invertible Bloom lookup tables, after Yang, Gilad and Alizadeh ("Practical Rateless Set Reconciliation").
//!
//! A set defines an endless sequence of *cells*. An item becomes a *symbol*, whose salted hash chooses a point of the
//! group and, by the *layout*, the cells that the item is added to. A cell is the sum of its symbols, of their points,
//! and of ones. Cells are linear in the set, so subtracting two sets' cells gives the cells of their difference, and
//! some 1.3 d of those yield d differences by *peeling*: a cell that holds one item shows it, and taking that item out
//! of its other cells leaves more that hold one.
//!
//! The paper recognises such a cell by an XOR of hashes, which anyone who authors items can forge. Here the cell's
//! point must equal the point of the symbol that it shows.
//!
//! Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | `layout` | Which cells hold an item, and how many cells a difference needs |
//! | `scheme` | What two sides must agree on |
//! | `item` | Items made ready: their symbols, hashes and points |
//! | `cells` | Sums of items, and the limits on holding them |
//! | `encode` | From items to cells |
//! | `decode` | From the cells of a difference to its items |
//! | `sketch`, `builder` | A fixed number of cells, which does both |
//! | `multiset` | The same for items that repeat, on cells of its own |

mod builder;
mod cells;
mod decode;
mod encode;
mod item;
mod layout;
mod multiset;
mod scheme;
mod sketch;
#[cfg(test)]
pub(crate) mod tests;

pub use builder::SketchBuilder;
pub use cells::Limits;
pub(crate) use cells::{Cells, Slots};
pub use decode::{Audit, Decoder, Difference, Entry, Side};
pub(crate) use decode::{Estimator, Peeler};
pub use encode::Encoder;
pub(crate) use encode::Loader;
pub(crate) use item::{Batch, Label, Rows, Sign, Tally, in_steps};
pub(crate) use layout::{CACHED_SLOTS, Leaves, Plan};
pub use layout::{Generator, Layout};
pub use multiset::{MultisetId, MultisetSketch};
pub(crate) use scheme::Scheme;
pub use scheme::{Descriptor, Settings};
pub use sketch::Sketch;
