//! Settling how to read, from the user's options, the other side's hint and the operands' names.

use std::{collections::BTreeSet, path::Path, thread::available_parallelism};

use ecmh::Limits;

use crate::{
    Columns, Format, Hint, Name, Result, Shape, Status,
    columns::folded,
    input::extension,
    read::LoneCr,
    show::quote,
    tree::{Excludes, Walk},
};

/// Is told of each number of bytes that has been read, and dropped at the end.
pub type Meter = Box<dyn Fn(u64) + Send + Sync>;

/// What a user has asked for. Each is the command's flag of that name.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// [`Format::Nul`] is `-z`, which for a directory changes only the output.
    pub format: Option<Format>,
    /// That of CSV, which is otherwise told from the first rows.
    pub delimiter: Option<u8>,
    /// Whether CSV is read by the names in its first row, as it also is if any column is named.
    pub header: bool,
    /// Whether CSV is compared by place even if its columns seem to be in two orders. It changes no item and no hint.
    pub no_header: bool,
    /// The columns that identify a row.
    pub key: Vec<Name>,
    /// The only others that are compared.
    pub columns: Vec<Name>,
    /// Those that are not compared.
    pub ignore: Vec<Name>,
    /// Patterns for what to leave out of a directory.
    pub exclude: Vec<String>,
    /// Whether an item counts as often as it comes.
    pub multiset: bool,
    /// The promise that no item and no key comes twice.
    pub assume_unique: bool,
    /// Whether a stream may have no items.
    pub allow_empty: bool,
    /// The most bytes in an item.
    pub max_item: usize,
    /// By default, one for each core.
    pub threads: Option<usize>,
    /// Is called as a pass starts, with what it does and any known number of bytes.
    pub progress: fn(String, Option<u64>) -> Meter,
    /// Is called with each warning.
    pub warn: fn(String),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            delimiter: None,
            header: false,
            no_header: false,
            key: Vec::new(),
            columns: Vec::new(),
            ignore: Vec::new(),
            exclude: Vec::new(),
            multiset: false,
            assume_unique: false,
            allow_empty: false,
            max_item: Limits::default().item_len,
            threads: None,
            progress: |_, _| Box::new(|_| ()),
            warn: drop,
        }
    }
}

/// How to read items.
#[derive(Clone)]
pub struct Reading {
    pub(crate) hint: Hint,
    pub(crate) rules: Rules,
    pub(crate) excludes: Excludes,
    /// The columns that only the user ignores. One that no file has is probably misspelt.
    pub(crate) own_ignore: BTreeSet<Name>,
    no_header: bool,
    /// That of the output.
    terminator: u8,
}

/// The part of a reading that can vary from one pass to the next.
#[derive(Clone, Copy)]
pub struct Rules {
    pub format: Format,
    /// Whether an option gave the format. Otherwise a file that does not look like it is refused.
    pub is_asked: bool,
    /// Whether each copy of an item becomes an item of its own.
    pub is_multiset: bool,
    pub assume_unique: bool,
    pub lone_cr: LoneCr,
    /// A row that has a key, and more bytes than this, is [abridged](crate::read::abridged).
    pub inline: usize,
    pub delimiter: Option<u8>,
    pub allow_empty: bool,
    pub max_item: usize,
    pub threads: usize,
    pub progress: fn(String, Option<u64>) -> Meter,
    pub warn: fn(String),
}

impl Reading {
    /// Whatever the options leave open is taken from the other side's hint or, without one, from the paths of the local
    /// operands.
    pub fn new(options: &Options, theirs: Option<&Hint>, paths: &[&Path]) -> Result<Self> {
        let format = format(options, theirs, paths)?;
        let theirs = theirs.filter(|theirs| theirs.format.is_some_and(|other| other.matches(format)));
        let mut hint = theirs.cloned().unwrap_or_default();
        let names = |own: &[Name]| if format == Format::Csv { folded(own) } else { own.iter().cloned().collect() };
        let (chosen, left_out) = (names(&options.columns), names(&options.ignore));
        let Columns { key, only, ignore } = &mut hint.columns;
        if let Some(name) = ignore.iter().find(|name| chosen.contains(*name) && !left_out.contains(*name)) {
            let cause = format!("--columns names {}, which the other side ignores", quote(name));
            return Err(Status::Mismatch.because(format!("{cause}; drop it here, or stop ignoring it there")));
        }
        let exclude = options.exclude.iter().map(|pattern| pattern.clone().into_bytes()).collect();
        for (list, own) in [(key, names(&options.key)), (only, chosen), (&mut hint.exclude, exclude)] {
            if !own.is_empty() {
                *list = own;
            }
        }
        let own_ignore = &left_out - ignore;
        ignore.extend(own_ignore.iter().cloned());
        let is_by_name = options.header || hint.header.is_some() || !hint.columns.is_empty();
        (hint.format, hint.header) = (Some(format), (format == Format::Csv && is_by_name).then(Vec::new));
        hint.is_multiset = match format {
            Format::Csv | Format::Jsonl => hint.columns.key.is_empty(),
            Format::Directory => false,
            _ => options.multiset || hint.is_multiset,
        };
        require_sense(options, &hint, format)?;

        let rules = Rules {
            format,
            is_asked: options.format.is_some(),
            is_multiset: hint.is_multiset,
            assume_unique: options.assume_unique,
            lone_cr: LoneCr::EndsLine,
            inline: usize::MAX,
            delimiter: options.delimiter,
            allow_empty: options.allow_empty,
            max_item: options.max_item,
            threads: options.threads.unwrap_or_else(|| available_parallelism().map_or(1, usize::from)).max(1),
            progress: options.progress,
            warn: options.warn,
        };
        let (excludes, terminator) = (Excludes::new(&hint.exclude)?, options.format.unwrap_or(format).terminator());
        Ok(Self { hint, rules, excludes, own_ignore, no_header: options.no_header, terminator })
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.rules.format
    }

    /// The hint, unless that depends on a file's header.
    pub fn hint(&self) -> Option<&Hint> {
        self.hint.header.is_none().then_some(&self.hint)
    }

    /// How to print the items of sets that have these hints. Columns come in the order of the first that knows it.
    pub fn shape(&self, hints: &[&Hint]) -> Shape {
        let same = Vec::from_iter(hints.iter().map(|&hint| Some(hint).filter(|hint| hint.format == self.hint.format)));
        Shape::new(Hint::first(&same).unwrap_or(&self.hint), self.format(), self.terminator, self.no_header)
    }

    /// Refuses a choice of columns or paths that a sketch was not made with, where no items are at hand to show that.
    pub fn require_heeded(&self, sketch: &Hint, name: &str) -> Result<()> {
        if self.hint.columns == sketch.columns && self.hint.exclude == sketch.exclude {
            return Ok(());
        }
        let cause = format!("{name} was made with other columns or patterns than the flags give");
        Err(Status::Mismatch.because(format!("{cause}; give them to `ecmh sketch`, and not here")))
    }

    /// Whether a directory leaves out a file, given its path within that.
    pub fn excludes(&self, path: &Path) -> bool {
        self.excludes.cover(path)
    }

    /// Visits the path of each item of a directory, and reads no file.
    pub fn walk(&self, root: &Path, visit: &mut dyn FnMut(&Path)) -> Result<()> {
        let mut walk = Walk::new(root, &self.excludes)?;
        while let Some(entry) = walk.next()? {
            visit(&entry.path);
        }
        Ok(())
    }
}

fn format(options: &Options, theirs: Option<&Hint>, paths: &[&Path]) -> Result<Format> {
    let directory = paths.iter().find(|path| path.is_dir());
    let their_format = theirs.and_then(|theirs| theirs.format);
    if let Some((directory, file)) = directory.zip(paths.iter().find(|path| !path.is_dir())) {
        let cause = format!("{} is a directory, and {} is not", directory.display(), file.display());
        return Err(Status::Usage.because(format!("{cause}; compare it with a directory, or with a sketch of one")));
    }
    let mut named = paths.iter().filter_map(|path| Format::of_extension(&extension(path)));
    let names_columns = options.header || [&options.key, &options.columns, &options.ignore] != [&Vec::<Name>::new(); 3];
    match (options.format, their_format) {
        (None | Some(Format::Nul), _) if directory.is_some() => Ok(Format::Directory),
        (None | Some(Format::Nul), Some(Format::Directory)) => Ok(Format::Directory),
        (Some(format), _) => Ok(format),
        // The output's terminator is for its reader to choose, or a peer could pass off one item as several lines.
        (None, Some(Format::Nul)) => Err(Status::Mismatch
            .because("the other side's items end in NUL; add -z if yours do too, or else --format lines")),
        (None, Some(format)) => Ok(format),
        (None, None) => match named.next().filter(|_| theirs.is_none()) {
            Some(format) if named.any(|other| other != format) => Err(Status::Mismatch
                .because("the formats differ: one file is named as CSV, and one as JSON Lines; export both alike")),
            Some(format) => Ok(format),
            None => Ok(if names_columns { Format::Csv } else { Format::Lines }),
        },
    }
}

/// An option that would do nothing is a mistake.
fn require_sense(options: &Options, hint: &Hint, format: Format) -> Result<()> {
    let Columns { key, ignore, .. } = &hint.columns;
    let cause = if !format.is_table() && (options.header || !hint.columns.is_empty()) {
        format!("--key, --columns, --ignore and --header are for csv and jsonl, and the items are read as {format}")
    } else if options.no_header && (format != Format::Csv || hint.header.is_some()) {
        "--no-header is for csv whose columns are not named on either side".into()
    } else if format != Format::Directory && !hint.exclude.is_empty() {
        "--exclude is for directories".into()
    } else if let Some(name) = key.intersection(ignore).next() {
        format!("the column {} is in both --key and --ignore", quote(name))
    } else if options.multiset && !hint.is_multiset {
        "--multiset is for items that may repeat, and no key or path may".into()
    } else {
        return Ok(());
    };
    Err(Status::Usage.because(format!("{cause}; drop a flag, or read both sides in another way")))
}

impl Rules {
    /// The same, without the promise that no item comes twice.
    pub fn checking_repeats(self) -> Self {
        Self { assume_unique: false, ..self }
    }

    pub fn require_fits(self, len: usize) -> Result<()> {
        if len <= self.max_item {
            return Ok(());
        }
        let cause = format!("an item has over {} bytes", self.max_item);
        Err(Status::Io.because(format!("{cause}; check --format, or raise --max-item")))
    }
}
