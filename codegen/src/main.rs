//! Checks a spec, or shows the code that it becomes.

#![forbid(unsafe_code)]

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use ecmh_codegen::{Error, Spec};

/// The generator behind ecmh's fields and groups.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Run the full checks, and report the strategy, bounds and operation counts
    Check {
        /// Spec files of fields, families, fixed curves or pairings
        #[arg(required = true)]
        specs: Vec<PathBuf>,
    },
    /// Print the Rust that a spec becomes
    Emit {
        /// The spec file of a field, a family, a fixed curve or a pairing
        spec: PathBuf,
    },
}

fn check(path: &Path) -> Result<String, Error> {
    Ok(format!("{}\n{}\n", path.display(), Spec::load(path)?.check(ecmh_codegen::TRIALS)?))
}

fn emit(path: &Path) -> Result<String, Error> {
    Ok(prettyplease::unparse(&syn::parse2(Spec::load(path)?.emit()?).expect("the generator emits items")))
}

fn run(command: Command) -> Result<String, Error> {
    match command {
        Command::Check { specs } => Ok(specs.iter().map(|spec| check(spec)).collect::<Result<Vec<_>, _>>()?.join("\n")),
        Command::Emit { spec } => emit(&spec),
    }
}

fn main() -> ExitCode {
    let failure = match run(Command::parse()).map(|text| io::stdout().write_all(text.as_bytes())) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Ok(Err(error)) => format!("cannot write the output: {error}"),
        Err(error) => error.to_string(),
    };
    eprintln!("error: {failure}");
    ExitCode::from(2)
}
