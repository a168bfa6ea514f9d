//! One function for each command.

mod describe;
mod diff;
mod digest;
mod manual;
mod merge;
mod resolve;
mod serve;
mod sketch;
mod sync;

pub use describe::{inspect, namespace, verify};
pub use diff::diff;
pub use digest::digest;
pub use manual::{completions, man};
pub use merge::merge;
pub use resolve::resolve;
pub use serve::serve;
pub use sketch::sketch;
pub use sync::sync;
