//! Records runs of the benchmarks, and turns them into reports. `docs/benchmarks.md` is the manual.

mod model;
mod record;
mod report;
mod run;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use ecmh_bench::{goals, shapes::SHAPES, sizing, suites, timing::Profile, tools};
use regex::Regex;
use run::Run;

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
    /// Count the cells that differences take in each layout, and print them
    Cells {
        #[arg(long, value_enum, default_value_t = Profile::Quick)]
        profile: Profile,
    },
    /// Simulate other shapes of the trees, and print the mean and the 99th percentile of their cells for a difference
    Shapes,
    /// Measure the goals and the suites into a new run, and print its folder
    Record {
        /// Only the goals and benchmarks whose names match this regular expression; `cells` names the trials of sizing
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
    /// Write README.md with its plots, and report.html, from recorded or exported runs
    Report {
        /// Their folders
        #[arg(required = true)]
        runs: Vec<PathBuf>,
        /// Where to write
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::List => {
            goals::all().iter().for_each(|goal| println!("{}", goal.blank.name));
            suites::all().iter().for_each(|case| println!("{}", case.id));
        }
        Command::Build => tools::build_all()?,
        Command::Goals { only, profile } => {
            profile.require_optimised()?;
            let is_chosen = |goal: &goals::Goal| only.as_ref().is_none_or(|only| only.is_match(&goal.blank.name));
            ensure!(goals::all().iter().any(is_chosen), "no goal matches; `ecmh-bench list` names them");
            goals::print(only.as_ref(), profile)?;
        }
        Command::Cells { profile } => {
            let mut table = csv::Writer::from_writer(std::io::stdout());
            sizing::sweep(profile)?.iter().try_for_each(|sizing| table.serialize(sizing))?;
        }
        Command::Shapes => {
            for shape in SHAPES {
                println!("{shape:?}: {:.2} additions", shape.additions());
                for (d, trials) in [(30, 4000), (100, 4000), (1000, 1000), (10_000, 100)] {
                    let cells = shape.cells_needed(d, trials);
                    let (mean, p99) =
                        (cells.iter().sum::<usize>() as f64 / trials as f64, cells[99 * trials / 100 - 1]);
                    println!("  d = {d}: {:.3} / {:.2}", mean / d as f64, p99 as f64 / d as f64);
                }
            }
        }
        Command::Record { only, profile, output } => {
            record::record(only, profile, &output.unwrap_or(tools::root().join("target/bench-runs")))?;
        }
        Command::Export { run, output } => {
            let folder = Run::load(&run)?.export(&output.unwrap_or(tools::root().join("benches/results")))?;
            println!("{}", folder.display());
        }
        Command::Report { runs, output } => {
            report::write(&runs.iter().map(|folder| Run::load(folder)).collect::<Result<Vec<_>>>()?, &output)?;
            println!("{}", output.join("report.html").display());
        }
    }
    Ok(())
}
