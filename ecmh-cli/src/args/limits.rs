//! The flags that bound the work that a file or a peer can cause.

use std::time::Duration;

use clap::Args;
use ecmh::Limits;
use ecmh_items::NUMBER_LEN;

use super::Items;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Bounds {
    /// The most bytes in a session, both directions together
    #[arg(long, value_name = "BYTES", value_parser = size, default_value_t = Limits::default().bytes)]
    pub max_bytes: u64,
    /// How often a session may start again under secret paths, where that saves bytes
    #[arg(long, value_name = "N", default_value_t = Limits::default().restarts)]
    pub max_restarts: u32,
    #[command(flatten)]
    pub room: Room,
    #[command(flatten)]
    pub patience: Patience,
}

impl Bounds {
    pub fn limits(&self, items: &Items) -> Limits {
        let mut limits = self.room.limits();
        (limits.bytes, limits.restarts) = (self.max_bytes, self.max_restarts);
        limits.item_len = items.max_item.saturating_add(NUMBER_LEN);
        limits
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Room {
    /// The most cells in a sketch or a session, and the most differences in a session
    #[arg(long, value_name = "N", default_value_t = Limits::default().cells)]
    pub max_cells: usize,
    #[arg(long, value_name = "BYTES", value_parser = length, help = format!(
        "The most memory for decoding a sketch or a server's cells, not counting the local set [default: {}]", Limits::default().memory
    ))]
    pub max_memory: Option<usize>,
}

impl Room {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.cells, limits.memory) = (self.max_cells, self.max_memory.unwrap_or(limits.memory));
        limits
    }
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
pub struct Patience {
    /// The time for connecting and for each whole message, which is up to about 4 MB or one item
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    pub timeout: Duration,
    /// How long a peer may go on saying that it is still loading or computing
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    pub max_wait: Duration,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

/// Units are powers of 1024, as they are for `sort -S` and `head -c`.
pub fn size(text: &str) -> Result<u64, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.map_err(|error| format!("{error}; expected a number of bytes, such as 4096, 64K or 1.5G"))
}

pub fn length(text: &str) -> Result<usize, String> {
    size(text)?.try_into().map_err(|_| "it is more than this system can address".into())
}
