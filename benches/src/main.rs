//! Records runs of the benchmarks, and turns them into reports. `docs/benchmarks.md` is the manual.

mod machine;
mod record;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use ecmh_bench::{goals, html, suites, timing, tools};
use ecmh_report::{PAGES, Profile, RUNS, Run};
use regex::Regex;

/// Benchmarks of ecmh
#[derive(Parser)]
enum Command {
    /// Name every goal and benchmark of this build
    List,
    /// Build the programs that the goals run, so that a later command only times them
    Build,
    /// Measure speed goals, and print them
    Goals {
        /// Only those whose names match this regular expression
        only: Option<Regex>,
        #[arg(long, value_enum, default_value_t = Profile::Quick)]
        profile: Profile,
    },
    /// Record a run, keep it in benches/results in place of the old one, and write its pages to docs/results
    Publish {
        #[arg(long, value_enum, default_value_t = Profile::Quick)]
        profile: Profile,
    },
    /// Measure the goals and the suites into a new run, and print its folder
    Record {
        /// Only the goals and benchmarks whose names match this regular expression; `cells` names the counts of cells
        only: Option<Regex>,
        #[arg(long, value_enum, default_value_t = Profile::Quick)]
        profile: Profile,
        /// Where to make the run's folder [default: target/bench-runs]
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
    },
    /// Copy a run of committed source, less its raw samples, into a folder fit for publishing
    Export {
        /// The folder that `record` printed
        run: PathBuf,
        /// Where to make the copy's folder [default: benches/results]
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
    },
    /// Write README.md, the full tables and their plots, and all of it again as report.html
    Report {
        /// The folder of a recorded or exported run. Any others are set beside it in runs.md
        #[arg(required = true)]
        runs: Vec<PathBuf>,
        /// Where to write
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
    },
}

fn main() -> Result<()> {
    let recorded = tools::root().join("target/bench-runs");
    match Command::parse() {
        Command::List => {
            goals::all().iter().for_each(|goal| println!("{}", goal.blank.name));
            suites::all().iter().for_each(|case| println!("{}", case.id));
        }
        Command::Build => tools::build_all()?,
        Command::Goals { only, profile } => {
            timing::require_optimised(profile)?;
            let is_chosen = |goal: &goals::Goal| only.as_ref().is_none_or(|only| only.is_match(&goal.blank.name));
            ensure!(goals::all().iter().any(is_chosen), "no goal matches; `ecmh-bench list` names them");
            goals::print(only.as_ref(), profile)?;
        }
        Command::Publish { profile } => {
            ensure!(profile != Profile::Smoke, "a smoke run measures nothing; publish with --profile quick");
            let advice = format!("commit every change outside docs/, and unset {}", tools::CLI_VARIABLE);
            ensure!(machine::source().1, "only a run of committed source is published; {advice}");
            let run = record::record(None, profile, &recorded)?;
            ecmh_report::publish(&run, tools::root())?;
            println!("{}", tools::root().join(PAGES).join("README.md").display());
            check(&run)?;
        }
        Command::Record { only, profile, output } => {
            check(&record::record(only, profile, &output.unwrap_or(recorded))?)?
        }
        Command::Export { run, output } => {
            let folder = Run::load(&run)?.export(&output.unwrap_or(tools::root().join(RUNS)))?;
            println!("{}", folder.display());
        }
        Command::Report { runs, output } => {
            let mut files =
                ecmh_report::files(&runs.iter().map(|folder| Run::load(folder)).collect::<Result<Vec<_>>>()?)?;
            files.push(html::page(&files));
            ecmh_report::write(&files, &output)?;
            println!("{}", output.join("report.html").display());
        }
    }
    Ok(())
}

/// A goal that is short is no error, but a measurement that could not be finished is.
fn check(run: &Run) -> Result<()> {
    ensure!(run.failures() == 0, "{} measurements failed; the run is saved, and goals.md names them", run.failures());
    Ok(())
}
