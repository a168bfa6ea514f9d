//! The commands and their own flags. The comments on them, here and in the submodules, are the text of `--help`,
//! which ends with topics from `help/`.

mod items;
mod limits;
mod sessions;
mod shared;

use std::{env, num::NonZeroUsize, path::PathBuf};

use clap::{Arg, Args, CommandFactory, FromArgMatches, Parser};
use ecmh::Limits;

use self::limits::Room;
pub use self::{
    items::{Items, Operand},
    limits::Patience,
    sessions::{Remote, Serve, Sync},
    shared::{Cells, Choice, Report},
};
use crate::{
    failure::{Result, Status},
    source::Source,
};

const EXIT_STATUS: &str = "\
Exit status:
  0  Done (with --exit-code, 1 if the sets differ)
  2  Usage, a bad local input, or a failed --from command
  3  More cells are needed
  4  Namespaces or settings differ, or an unknown version or family
  5  A corrupt sketch, certificate, signature or peer
  6  I/O, a timeout or a limit

ECMH_BACKEND=NAME forces a back end, and NAME,hash=NAME,schedule=NAME, as --stats prints it, each of its parts.
All give the same bytes.";

macro_rules! topics {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("help/", $name, ".txt")), "\n"),+).trim_ascii_end()
    };
}

/// Finds the difference of two large sets by sending little more than the difference.
///
/// Run `ecmh sketch A --diffs 1000 -o a.sketch` on one side, and `ecmh diff a.sketch B` on the other. A file named `-`
/// is standard input or output. A size in bytes may have a unit, as in `64M`, which is a power of 1024.
///
/// No command changes its input. -o replaces a file atomically, writes through a symbolic link, and adds to a device or
/// a descriptor. `ecmh COMMAND --help` has the rules of each command.
#[derive(Parser)]
#[command(name = "ecmh", version, after_help = EXIT_STATUS)]
pub enum Command {
    /// Write a sketch of a set
    #[command(after_long_help = topics!("items", "namespaces"))]
    Sketch(Sketch),
    /// Print the difference of two sets, each a file, a directory or a sketch
    #[command(after_long_help = topics!("diff", "items", "output", "namespaces"))]
    Diff(Diff),
    /// Serve a set to `ecmh sync`
    #[command(mut_arg("assume_unique", idle), after_long_help = topics!("serve", "items", "namespaces"))]
    Serve(Serve),
    /// Print the difference between a set and a server's
    #[command(mut_arg("assume_unique", idle), after_long_help = topics!("items", "output", "namespaces"))]
    Sync(Sync),
    /// Copy the output of `diff` from standard input, with FILE's long items in place of their hashes
    #[command(mut_arg("assume_unique", idle), mut_arg("inline", idle), mut_arg("stats", idle), after_long_help = topics!("items"))]
    Resolve(Resolve),
    /// Write the sketch of the union of disjoint shards
    #[command(after_long_help = topics!("merge", "namespaces"))]
    Merge(Merge),
    /// Print the multiset hash of a file's items, in hex. One that comes twice counts twice
    ///
    /// It needs a namespace, unless the family is fixed. A digest records neither that nor how its file was read.
    #[command(
        mut_group("Operand", |group| group.required(false)),
        mut_arg("assume_unique", idle),
        mut_arg("inline", idle),
        mut_arg("multiset", idle),
        after_long_help = topics!("items", "namespaces"))]
    Digest(Digest),
    /// Derive and certify a curve
    #[command(after_long_help = topics!("curve", "namespaces"))]
    Namespace(Namespace),
    /// Check a certificate
    #[command(after_long_help = topics!("curve", "namespaces"))]
    Verify(Verify),
    /// Show what a sketch or certificate holds
    Inspect(Inspect),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Print a manual page, or write them all
    Man(Man),
}

impl Command {
    /// That of this process. Help, and bad usage that is not to be JSON, end the process here.
    pub fn read() -> Result<Self> {
        let usage = |error: clap::Error| match error.use_stderr() && ask_for_json() {
            true => Status::Usage.because(error.to_string().trim_start_matches("error: ").trim_end()),
            false => error.exit(),
        };
        let matches = Self::command().try_get_matches().map_err(usage)?;
        let mut command = Self::from_arg_matches(&matches).map_err(usage)?;
        if let (Self::Diff(flags), Some((_, matches))) = (&mut command, matches.subcommand()) {
            let places = matches.index_of("from").zip(matches.index_of("a"));
            flags.is_command_first = places.is_some_and(|(command, path)| command < path);
        }
        Ok(command)
    }
}

/// Whether the arguments have `--json`, even if they cannot be parsed.
pub fn ask_for_json() -> bool {
    env::args_os().take_while(|word| word != "--").any(|word| word == "--json")
}

#[derive(Args)]
pub struct Sketch {
    #[command(flatten)]
    pub operand: Operand,
    #[command(flatten)]
    pub size: Size,
    /// Where to write the sketch
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub items: Items,
    #[command(flatten)]
    pub namespace: Choice,
    #[command(flatten)]
    pub cells: Cells,
    /// The most cells that may be asked for
    #[arg(long, value_name = "N", default_value_t = Limits::default().cells, help_heading = "Limits")]
    pub max_cells: usize,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Size {
    /// The number of cells, about 1.3 for each difference to be found [default: as in a sketch given to --namespace]
    #[arg(long, value_name = "N")]
    pub cells: Option<NonZeroUsize>,
    /// Enough cells to find D differences 99 times in 100
    #[arg(long, value_name = "D")]
    pub diffs: Option<usize>,
}

#[derive(Args)]
pub struct Diff {
    /// The set whose own items print after `<`
    a: Option<PathBuf>,
    /// The set whose own items print after `>`
    b: Option<PathBuf>,
    /// Read the output of a shell command, which must succeed, as the set in whose place this stands
    #[arg(long, value_name = "COMMAND")]
    from: Vec<String>,
    #[arg(skip)]
    is_command_first: bool,
    #[command(flatten)]
    pub report: Report,
    #[command(flatten)]
    pub items: Items,
    #[command(flatten)]
    pub namespace: Choice,
    #[command(flatten)]
    pub cells: Cells,
    #[command(flatten)]
    pub room: Room,
}

impl Diff {
    pub fn sources(&self) -> Result<[Source; 2]> {
        let paths = self.a.iter().chain(&self.b).cloned().map(Source::Path);
        let mut sources = Vec::from_iter(paths.chain(self.from.iter().cloned().map(Source::Command)));
        if self.is_command_first {
            sources.reverse();
        }
        sources.try_into().map_err(|_| Status::Usage.because("give two sets, A and B, each a path or --from COMMAND"))
    }
}

#[derive(Args)]
pub struct Resolve {
    #[command(flatten)]
    pub operand: Operand,
    #[command(flatten)]
    pub items: Items,
}

#[derive(Args)]
pub struct Merge {
    /// Sketches of sets that share no item, all in one namespace
    #[arg(required = true, value_name = "SKETCH")]
    pub sketches: Vec<PathBuf>,
    /// Where to write the sketch
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Cut every shard to this many cells. Without it, or a sketch given to --namespace, they must be equally long
    #[arg(long, value_name = "N")]
    pub cells: Option<NonZeroUsize>,
    /// Put the numbers of items, cells and bytes, and the back end, on standard error
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub namespace: Choice,
    #[command(flatten)]
    pub room: Room,
}

#[derive(Args)]
pub struct Digest {
    #[command(flatten)]
    pub operand: Operand,
    /// Add a digest of the same namespace. With it, FILE may be left out
    #[arg(long, value_name = "DIGEST")]
    pub add: Vec<String>,
    /// Take away a digest of the same namespace
    #[arg(long, value_name = "DIGEST")]
    pub subtract: Vec<String>,
    #[command(flatten)]
    pub items: Items,
    #[command(flatten)]
    pub namespace: Choice,
}

#[derive(Args)]
pub struct Namespace {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write a certificate, from which others establish the curve without counting points
    #[arg(short, long, value_name = "CERT")]
    pub output: Option<PathBuf>,
    /// Threads that select the curve [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub namespace: Choice,
}

#[derive(Args)]
pub struct Inspect {
    /// A sketch or a certificate
    pub file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Verify {
    /// The certificate, which must agree with any namespace flags
    #[arg(value_name = "CERT")]
    pub file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub namespace: Choice,
}

#[derive(Args)]
pub struct Man {
    /// The command whose page to print [default: the page that lists them]
    pub command: Option<String>,
    /// Write every page into a directory, such as ~/.local/share/man/man1
    #[arg(short, long, value_name = "DIR", conflicts_with = "command")]
    pub output: Option<PathBuf>,
}

/// A flag that changes nothing for a command is left out of its help. It is still taken, so that one list of item flags
/// serves every command of a script.
fn idle(flag: Arg) -> Arg {
    flag.hide(true)
}
