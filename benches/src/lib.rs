//! Everything that is timed. `docs/benchmarks.md` has the method and the commands.
//!
//! A [`Work`](timing::Work) is a routine with its inputs ready and its types erased. The [`suites`] list one for each
//! operation and subject, and the [`goals`] set two against each other. `cargo bench` and the recorder both draw on
//! these lists, so each representation is compiled once, here. `ecmh-report` has what a run holds, and its pages.

pub mod goals;
pub mod html;
pub mod inputs;
pub mod shapes;
pub mod sizing;
pub mod subjects;
pub mod suites;
pub mod timing;
pub mod tools;
