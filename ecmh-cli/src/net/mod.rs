//! Carrying a session: addresses, a command's pipes, whole messages with deadlines, and a server's seats.

mod address;
mod exec;
mod link;
mod seats;

pub use address::Address;
pub use exec::over_command;
pub use link::{Link, Peer};
pub use seats::Seats;
