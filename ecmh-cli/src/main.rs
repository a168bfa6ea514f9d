//! The `ecmh` command: arguments, files, sockets and printing around the library. `docs/cli.md` is its manual.

#![forbid(unsafe_code)]

mod args;
mod choice;
mod commands;
mod drand;
mod failure;
mod input;
mod items;
mod json;
mod net;
mod os;
mod output;
mod progress;
mod report;
mod sets;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use ecmh::backend::Backend;

use crate::{
    args::Command,
    failure::{Result, note},
};

fn main() -> ExitCode {
    run(Command::parse()).unwrap_or_else(|failure| {
        note!("ecmh: {failure}");
        ExitCode::from(failure.status as u8)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    Backend::selected().map_err(ecmh::Error::from)?;
    match command {
        Command::Diff(flags) => return commands::diff(&flags),
        Command::Sync(flags) => return commands::sync(&flags),
        Command::Sketch(flags) => commands::sketch(&flags)?,
        Command::Serve(flags) => commands::serve(flags)?,
        Command::Merge(flags) => commands::merge(&flags)?,
        Command::Digest(flags) => commands::digest(&flags)?,
        Command::Namespace(flags) => commands::namespace(&flags)?,
        Command::Verify(flags) => commands::verify(&flags)?,
        Command::Inspect(flags) => commands::inspect(&flags)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "ecmh", &mut script);
            output::print(|out| out.write_all(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
