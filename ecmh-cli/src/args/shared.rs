//! The flags that several commands share: the namespace, and the form of a difference.

use std::path::PathBuf;

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use ecmh::{Beacon, Family, Layout};

#[derive(Args)]
#[command(next_help_heading = "Namespace")]
pub struct Choice {
    /// The beacon value: 32 bytes, such as a block hash as explorers show it
    #[arg(long, value_name = "HEX", group = "source")]
    pub beacon: Option<Beacon>,
    /// Take the beacon value from the JSON of a drand round, of at most 64 KiB, whose signature is verified
    #[arg(long, value_name = "FILE", group = "source")]
    pub drand: Option<PathBuf>,
    /// The JSON that describes the round's chain, whose key you trust [default: quicknet]
    #[arg(long, value_name = "FILE", requires = "drand", conflicts_with_all = ["beacon", "namespace"])]
    pub drand_info: Option<PathBuf>,
    /// Take the namespace from a certificate, or it, the item settings and the length from a sketch
    #[arg(long, value_name = "FILE", group = "source")]
    pub namespace: Option<PathBuf>,
    #[arg(long, value_name = "NAME", help = families(), long_help = families() + &work_factors())]
    pub family: Option<String>,
    /// Separates this use of a beacon value from others
    #[arg(long, value_name = "TEXT")]
    pub domain: Option<String>,
}

impl Choice {
    /// The files that these flags read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> + Clone {
        self.drand.iter().chain(&self.drand_info).chain(&self.namespace)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Namespace")]
pub struct Cells {
    /// Which cells hold an item. `walk` is the RIBLT paper's, and the one that ecmh 0.1 reads [default: as a sketch
    /// says, or trees]
    #[arg(long, value_parser = PossibleValuesParser::new(["walk", "trees"]).try_map(|name| name.parse::<Layout>()))]
    pub layout: Option<Layout>,
}

#[derive(Args)]
pub struct Report {
    /// Print {"left": [...], "right": [...]}, and "changed" if items have keys. A failure is JSON too
    #[arg(long, group = "form")]
    pub json: bool,
    /// Print only the first or local set's own items, changed ones included, with no marks: CSV under any header, and
    /// paths alone
    #[arg(long, group = "form")]
    pub left: bool,
    /// The same for the other set
    #[arg(long, group = "form")]
    pub right: bool,
    /// Exit with 1 if the sets differ
    #[arg(long)]
    pub exit_code: bool,
}

fn families() -> String {
    format!("The family of curves; small ones resist as little as 2^52 operations [default: {}]", Family::default())
}

fn work_factors() -> String {
    let rows = Family::all().map(|family| {
        let weak = if family.is_weak() { "  weaker than the default" } else { "" };
        format!("\n  {family:<20} 2^{:.1}{weak}", family.work_bits())
    });
    format!(
        "\n\nThe nominal work to forge a checksum, for each beacon value. A weaker family is taken from a sketch or a \
         server only if this flag, or a certificate given to --namespace, names it. Of several that a server offers, \
         `sync` takes the default, or else the strongest.{}",
        rows.collect::<String>()
    )
}
