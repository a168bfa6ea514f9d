//! The command.

#![forbid(unsafe_code)]

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use asm_probes::{
    budget,
    closure::Probes,
    compile,
    configuration::Configuration,
    listing::Listing,
    objdump,
    report::{Format, Row, Table},
    run::Image,
    source::Source,
    timing::{self, Verdict},
};
use clap::Parser;

const COLUMNS: &str = "\
Columns:
  instructions        All but padding. A function that is called twice counts once
  clmuls, multiplies  Carry-less and integer multiplications. On AArch64 a 128-bit product is two
  branches            Conditional branches
  stack               Accesses through the stack pointer, or on AArch64 the frame pointer
  panics              Calls that panic
  alias_of            The probe that the compiler merged this one into
  outside             Calls that cannot be followed: to the standard library, to C's, or through a pointer";

/// Counts the instructions that ecmh's generated code becomes, or checks it for constant time. With no arguments, it
/// prints a summary for this CPU.
#[derive(Parser)]
#[command(version, after_help = COLUMNS)]
struct Arguments {
    /// Only probes whose names contain one of these, such as `binary127` or `gf2_127::mul`. A path that ends in
    /// `.toml` is a spec to probe in place of the shipped ones
    probes: Vec<String>,
    /// Only configurations whose names contain one of these, such as `apple/` or `znver5`; `host/native` is this CPU
    #[arg(short, long = "config", value_name = "NAME")]
    configurations: Vec<String>,
    /// How to print the table
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// One line for each configuration, with each probe's instructions
    #[arg(long, group = "view")]
    wide: bool,
    /// Print the probes' instructions
    #[arg(long, group = "view")]
    listing: bool,
    /// Show what differs from an earlier report in TSV
    #[arg(long, value_name = "FILE", group = "view")]
    compare: Option<PathBuf>,
    /// Fail if a hot probe breaks its budget
    #[arg(long, group = "view")]
    budgets: bool,
    /// Check the counts against llvm-objdump
    #[arg(long, group = "view")]
    cross_check: bool,
    /// Fail if a branch or an address of a constant-time field depends on a value
    #[arg(long, group = "view")]
    constant_time: bool,
}

fn is_spec(argument: &str) -> bool {
    argument.ends_with(".toml")
}

impl Arguments {
    fn specs(&self) -> Vec<PathBuf> {
        self.probes.iter().filter(|argument| is_spec(argument)).map(PathBuf::from).collect()
    }

    fn wants_probe(&self, name: &str) -> bool {
        let mut parts = self.probes.iter().filter(|argument| !is_spec(argument)).peekable();
        parts.peek().is_none() || parts.any(|part| name.contains(&part.replace('-', "_")))
    }

    /// The wanted configurations whose targets are installed. `host/native` stands in if no listed one is.
    fn configurations(&self) -> Result<Vec<Configuration>> {
        let all = Configuration::all()?;
        let names = Vec::from_iter(all.iter().map(|configuration| configuration.name.as_str())).join(", ");
        let is_wanted = |name: &str| self.configurations.iter().any(|part| name.contains(part));
        let mut wanted = Vec::from_iter(all.iter().filter(|c| self.configurations.is_empty() || is_wanted(&c.name)));
        ensure!(!wanted.is_empty(), "no configuration matches; choose from {names}");

        let mut missing = Vec::new();
        for configuration in &wanted {
            if !missing.contains(&&configuration.triple) && !configuration.is_installed()? {
                let triple = &configuration.triple;
                eprintln!(
                    "skipping {triple}; install it with `rustup target add {triple}`, or run under asm-probes/with-targets"
                );
                missing.push(triple);
            }
        }
        wanted.retain(|configuration| !missing.contains(&&configuration.triple));
        if self.configurations.is_empty() && wanted.len() > 1 {
            wanted.pop();
        }
        ensure!(!wanted.is_empty(), "no matching configuration is installed");
        Ok(wanted.into_iter().cloned().collect())
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    match std::env::args_os().len() {
        1 => summarise(),
        _ if arguments.constant_time => check_constant_time(&arguments),
        _ => count(&arguments),
    }
}

fn read(paths: &[PathBuf]) -> Result<Vec<String>> {
    Ok(paths.iter().map(fs::read_to_string).collect::<Result<_, _>>()?)
}

fn summarise() -> Result<()> {
    let (source, host) = (Source::counted(&[])?, Configuration::host()?);
    let texts = read(&compile::listings(&source, std::slice::from_ref(&host))?[0])?;
    let listing = Listing::parse(&texts, host.architecture()?);
    let probes = Probes::find(&listing)?;
    let rows = Row::all(&host.name, &probes);
    print(&format!(
        "Instructions on {}, with the back end {}, callees included:\n{}\
        For all {} probes, add `-- -c {}`; `-- --help` has more.\n",
        host.name,
        probes.backend,
        Table::summary(&rows, &source).render(Format::Table)?,
        rows.len(),
        host.name
    ))
}

fn check_constant_time(arguments: &Arguments) -> Result<()> {
    let source = Source::secret(&arguments.specs())?;
    let (mut table, mut findings) = (Table(vec![timing::HEADER.map(String::from).into()]), Vec::new());
    let configurations = arguments.configurations()?;
    for (configuration, paths) in configurations.iter().zip(compile::listings(&source, &configurations)?) {
        let (texts, architecture) = (read(&paths)?, configuration.architecture()?);
        let (listing, image) = (Listing::parse(&texts[..1], architecture), Image::load(&texts, architecture));
        let verdict =
            Verdict::reach(&image, &Probes::find(&listing)?, architecture, |name| arguments.wants_probe(name))?;
        table.0.push(verdict.cells(&configuration.name, configuration.has_early_multiplier));
        findings.extend(verdict.findings.iter().map(|finding| format!("{}: {finding}", configuration.name)));
    }
    print(&table.render(arguments.format)?)?;
    eprintln!("the planted branch, address and division were caught in each configuration");
    ensure!(findings.is_empty(), "these are not shown to take constant time:\n{}", findings.join("\n"));
    Ok(())
}

fn count(arguments: &Arguments) -> Result<()> {
    ensure!(!arguments.budgets || arguments.specs().is_empty(), "only the shipped specs have budgets; give no spec");
    let source = Source::counted(&arguments.specs())?;
    let earlier = arguments.compare.as_deref().map(Row::read).transpose()?;
    let configurations = arguments.configurations()?;
    let (mut rows, mut text, mut breaches) = (Vec::new(), String::new(), Vec::new());
    let (mut first_with_hash, mut twins) = (BTreeMap::new(), BTreeMap::new());

    for (configuration, paths) in configurations.iter().zip(compile::listings(&source, &configurations)?) {
        let name = &configuration.name;
        let texts = read(&paths)?;
        let listing = Listing::parse(&texts, configuration.architecture()?);
        let probes = Probes::find(&listing)?;
        let mut own = Row::all(name, &probes);

        let first = first_with_hash.entry(probes.fingerprint()).or_insert(name);
        if *first != name {
            eprintln!("{name} has the same listing as {first}");
            twins.insert(name.clone(), first.clone());
        }
        if arguments.budgets {
            breaches.extend(budget::breaches(&own)?);
            text += &format!("{name}: budgets checked, on {}\n", probes.backend);
        }
        if arguments.cross_check {
            let count = objdump::cross_check(&probes, &paths, &configuration.triple, listing.architecture)?;
            text += &format!("{name}: llvm-objdump agrees on all {count} probes\n");
        }
        own.retain(|row| arguments.wants_probe(&row.probe));
        ensure!(!own.is_empty(), "no probe matches; run with `-c host/native` and no name to see them all");
        for row in own.iter().filter(|_| arguments.listing) {
            text +=
                &format!("== {} on {name}\n{}\n", row.probe, probes.print(&probes.closure(probes.symbols[&row.probe])));
        }
        rows.extend(own);
    }
    ensure!(breaches.is_empty(), "budgets are broken:\n{}", breaches.join("\n"));

    if text.is_empty() {
        let table = match earlier {
            Some(mut earlier) => {
                let was_compiled = |row: &Row| configurations.iter().any(|c| c.name == row.configuration);
                earlier.retain(|row| arguments.wants_probe(&row.probe) && was_compiled(row));
                Table::changes(&earlier, &rows)
            }
            None if arguments.wide => Table::wide(&rows, &twins),
            None => Table::long(&rows),
        };
        text = table.render(arguments.format)?;
    }
    print(&text)
}

fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
