//! The flags that say where items come from, and how to read them.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, value_parser};
use ecmh::Limits;
use ecmh_items::{Format, Hint, Options, Reading, split_names};

use super::limits::length;
use crate::{
    failure::{Result, Status, note},
    progress,
    source::Source,
};

/// One set of items.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Operand {
    /// The items: a file or a directory
    file: Option<PathBuf>,
    /// Read the output of a shell command, which must succeed, in place of FILE
    #[arg(long, value_name = "COMMAND")]
    from: Option<String>,
}

impl Operand {
    pub fn given(&self) -> Option<Source> {
        self.file.clone().map(Source::Path).or(self.from.clone().map(Source::Command))
    }

    pub fn source(&self) -> Source {
        self.given().expect("one is required")
    }
}

#[derive(Args)]
#[command(next_help_heading = "Items")]
pub struct Items {
    /// How the local file and the output are written [default: as a sketch or server says; else by the name, for *.csv,
    /// *.tsv, *.jsonl and *.ndjson, except in `digest`; else csv if a column is named; else lines]
    #[arg(long)]
    format: Option<FormatName>,
    /// The bytes in a raw record. It implies --format raw
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    width: Option<u32>,
    /// What parts the fields of a table, or `tab`. It implies --format csv [default: as the first rows show]
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// The columns that identify a row, with commas between them. Rows with one key show as changed
    #[arg(long, value_name = "COLUMNS")]
    key: Vec<String>,
    /// Compare only these columns, and the key
    #[arg(long, value_name = "COLUMNS")]
    columns: Vec<String>,
    /// Compare all columns but these. If only one side has them, give this there
    #[arg(long, value_name = "COLUMNS")]
    ignore: Vec<String>,
    /// Match the columns of CSV by the names in its first row, as --key, --columns and --ignore also do
    #[arg(long)]
    header: bool,
    /// Compare CSV by place in `diff` and `sync`, even if the two sides seem to have their columns in two orders
    #[arg(long)]
    no_header: bool,
    /// Leave out of a directory what matches a pattern, as in .gitignore without ! and \. It may be repeated
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Items end in NUL, in the output too, and nothing is cleaned. For directories, only the output changes
    #[arg(short = 'z', long, conflicts_with_all = ["format", "width", "delimiter"])]
    pub zero_terminated: bool,
    /// Count an item as often as it comes, as the rows of a table without a key always are
    #[arg(long)]
    multiset: bool,
    /// Take a pipe with no items for the empty set, and not for a failure
    #[arg(long)]
    pub allow_empty: bool,
    /// Read the bytes as they are, even if they start as gzip or zstd
    #[arg(long)]
    no_decompress: bool,
    /// Items of up to N bytes travel as they are, and longer ones as their SHA-256 [default: 128, or 4096 in the sketch
    /// of a directory]
    ///
    /// Both sides must agree. Unused width costs no bytes.
    #[arg(long, value_name = "N", value_parser = length)]
    pub inline: Option<usize>,
    /// Promise that no item or key comes twice, so that `sketch` runs in constant memory
    ///
    /// Otherwise repeats are found in under 48 bytes an item, or 64 on a fixed family. If the promise is false, an item
    /// counts twice, as in shards that overlap; see `ecmh merge --help`.
    #[arg(long)]
    assume_unique: bool,
    /// The longest item
    #[arg(long, value_name = "BYTES", value_parser = length, default_value_t = Limits::default().item_len)]
    pub max_item: usize,
    /// Threads that select a curve, and read and hash items [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Put `name: value` lines on standard error: items, duplicates, cells, bytes, round trips, restarts and backend,
    /// where they apply
    #[arg(long)]
    pub stats: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FormatName {
    /// One item a line, in UTF-8, UTF-16 with a BOM, or any bytes
    Lines,
    /// One item a row of a table, with commas, semicolons or tabs
    Csv,
    /// One JSON value a line, whatever its spaces and the order of its members
    Jsonl,
    /// One ID a line, in hexadecimal or as a UUID
    Hex,
    /// Records of --width bytes
    Raw,
}

impl Items {
    pub fn decompress(&self) -> bool {
        !self.no_decompress
    }

    /// How to read some local operands, given how the other side was read.
    pub fn reading(&self, theirs: Option<&Hint>, sources: &[&Source]) -> Result<Reading> {
        let paths = Vec::from_iter(sources.iter().filter_map(|source| source.path()).map(Path::new));
        Reading::new(&self.options(theirs)?, theirs, &paths)
    }

    pub fn options(&self, theirs: Option<&Hint>) -> Result<Options> {
        let names = |lists: &[String]| lists.iter().flat_map(|list| split_names(list.as_bytes())).collect();
        let mut options = Options::default();
        (options.format, options.delimiter) = (self.format(theirs.and_then(|theirs| theirs.format))?, self.delimiter);
        (options.key, options.columns, options.ignore) = (names(&self.key), names(&self.columns), names(&self.ignore));
        (options.header, options.no_header, options.exclude) = (self.header, self.no_header, self.exclude.clone());
        (options.multiset, options.assume_unique) = (self.multiset, self.assume_unique);
        (options.allow_empty, options.max_item) = (self.allow_empty, self.max_item);
        (options.threads, options.progress) = (self.threads.map(usize::from), progress::meter);
        options.warn = |warning| note!("ecmh: warning: {warning}");
        Ok(options)
    }

    /// The format that the flags give, if they give one. The other side can supply the width.
    fn format(&self, theirs: Option<Format>) -> Result<Option<Format>> {
        Ok(Some(match (self.format, self.width, theirs) {
            _ if self.zero_terminated => Format::Nul,
            (None, None, _) if self.delimiter.is_none() => return Ok(None),
            (None | Some(FormatName::Csv), None, _) => Format::Csv,
            _ if self.delimiter.is_some() => {
                return Err(Status::Usage.because("--delimiter is for --format csv; drop one of them"));
            }
            (Some(FormatName::Lines), None, _) => Format::Lines,
            (Some(FormatName::Jsonl), None, _) => Format::Jsonl,
            (Some(FormatName::Hex), None, _) => Format::Hex,
            (Some(FormatName::Raw) | None, Some(width), _) | (_, None, Some(Format::Raw(width))) => Format::Raw(width),
            (_, None, _) => return Err(Status::Usage.because("--format raw needs the size of a record; add --width N")),
            (_, Some(_), _) => return Err(Status::Usage.because("--width is for --format raw; drop one of them")),
        }))
    }
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" | b"\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character other than a quote or a line end, or `tab`"),
    }
}
