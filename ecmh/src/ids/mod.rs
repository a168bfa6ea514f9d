//! Cells of points, for peers who can fetch items and so need not carry them in their cells.
//!
//! An item's *ID* is the encoding of its point. Mixing an ID gives the item's paths in the trees, and a *tally*: a one,
//! and above it 56 bits of check. A cell is the sum of its items' points and of their tallies. So a leaf that holds one
//! item shows that item's ID, and is known by its tally. Nothing is hashed or mapped to decode, and nobody inverts the
//! map: each side looks up its own items by their IDs.
//!
//! Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | `mixer` | From an ID to its paths and its tally |
//! | `node` | The nodes of the two trees that share out the items |
//! | `batch` | IDs made ready to be added |
//! | `sums`, `run` | Sums of IDs, and consecutive cells |
//! | `found`, `peeler` | From the cells of a difference to its IDs |

mod batch;
mod found;
mod mixer;
mod node;
mod peeler;
mod run;
mod sums;
#[cfg(test)]
mod tests;

pub(crate) use batch::Ids;
pub(crate) use found::Found;
pub(crate) use mixer::Mixer;
pub(crate) use node::Node;
pub(crate) use peeler::{Peeler, lie};
pub(crate) use run::Run;
pub(crate) use sums::Sums;
