//! The programs that comparisons run, and the mark for one that cannot be made here.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use ecmh::lab::backend::Backend;

use crate::timing::Work;

/// The reason that this machine or this build cannot take a measurement. Any other error is a failure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Gap(pub String);

/// The root of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is in a workspace")
}

/// Runs a command to its end, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} ended with {}: {}", output.status, complaint.trim());
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// A program on the path, or a [`Gap`].
pub fn installed(program: &str) -> Result<PathBuf> {
    Ok(which::which(program).map_err(|_| Gap(format!("needs {program} on the path")))?)
}

/// `cargo build` of one package, with its products in a folder.
pub fn cargo_build(package: &str, folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["build", "--quiet", "--package", package, "--target-dir"]).arg(folder);
    cargo
}

/// Builds a program, once, in this program's own profile.
fn built(cache: &OnceLock<PathBuf>, name: &str, folder: &Path, cargo: &mut Command) -> Result<Command> {
    if cache.get().is_none() {
        eprintln!("building {name} in {}", folder.display());
        let (profile, subfolder) = if cfg!(debug_assertions) { ("dev", "debug") } else { ("release", "release") };
        output(cargo.args(["--profile", profile]))?;
        cache.get_or_init(|| folder.join(subfolder).join(name));
    }
    Ok(Command::new(cache.wait()))
}

/// The environment variable that names an `ecmh` to time in place of this checkout's.
pub const CLI_VARIABLE: &str = "ECMH_BENCH_CLI";

/// The `ecmh` command, as a user builds it.
pub fn ecmh() -> Result<Command> {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    if let Some(path) = env::var_os(CLI_VARIABLE) {
        return Ok(Command::new(std::path::absolute(path)?));
    }
    let folder = root().join("target");
    let features = (!cfg!(feature = "all-families")).then_some("--no-default-features");
    built(&PATH, "ecmh", &folder, cargo_build("ecmh-cli", &folder).args(features))
}

/// The program that times minisketch.
pub fn minisketch() -> Result<Command> {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    ensure!(cfg!(feature = "peers"), Gap("needs --features peers".into()));
    ensure!(cfg!(target_arch = "x86_64"), Gap("needs an x86-64 CPU".into()));
    let folder = root().join("target/minisketch");
    let mut cargo = cargo_build("ecmh-minisketch", &folder);
    built(&PATH, "ecmh-minisketch", &folder, cargo.current_dir(root().join("benches/minisketch"))).map_err(|error| {
        eprintln!("{error:#}");
        Gap("needs a C++ compiler and libclang, to build minisketch".into()).into()
    })
}

/// Runs a program that prints its nanoseconds and its bytes.
pub fn time_and_bytes(command: &mut Command) -> Result<(Duration, usize)> {
    let printed = output(command)?;
    let (time, bytes) = printed.split_once(' ').context("two numbers were expected")?;
    Ok((Duration::from_nanos(time.parse()?), bytes.parse()?))
}

/// The builds of `ecmh-baseline`.
#[derive(Clone, Copy)]
pub enum Baseline {
    /// With every advantage that a compiler can give it.
    Native,
    /// With carry-less multiplication and nothing newer: the instructions that our own code on one lane has.
    CarryLess,
}

impl Baseline {
    /// Whether this CPU has the build's instructions.
    pub fn can_run(self) -> bool {
        matches!(self, Self::Native) || Backend::available().any(|backend| backend != Backend::PORTABLE)
    }

    /// The program.
    pub fn command(self) -> Result<Command> {
        static PATHS: [OnceLock<PathBuf>; 2] = [const { OnceLock::new() }; 2];
        let (folder, flag) = match self {
            Self::Native => ("native", "-Ctarget-cpu=native"),
            Self::CarryLess if cfg!(target_arch = "aarch64") => ("carry-less", "-Ctarget-feature=+aes"),
            Self::CarryLess => ("carry-less", "-Ctarget-feature=+pclmulqdq,+sse4.1"),
        };
        ensure!(self.can_run(), Gap("this CPU lacks carry-less multiplication".into()));
        let folder = root().join("target").join(folder);
        let mut cargo = cargo_build("ecmh-baseline", &folder);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flag);
        cargo.args(["--config", "profile.release.lto=true", "--config", "profile.release.codegen-units=1"]);
        built(&PATHS[self as usize], "ecmh-baseline", &folder, &mut cargo)
    }

    /// A task that it times itself, so that its start is not counted.
    pub fn work(self, elements: usize, task: &[&str]) -> Result<Work> {
        let (program, task) =
            (self.command()?.get_program().to_owned(), Vec::from_iter(task.iter().map(|&s| s.to_owned())));
        Ok(Work::self_timed(elements, move |repeats| {
            Ok(Duration::from_nanos(output(Command::new(&program).args(&task).arg(repeats.to_string()))?.parse()?))
        }))
    }
}

/// Builds every program that can run here, so that no timing follows hard on a compiler.
pub fn build_all() -> Result<()> {
    let programs = [ecmh(), Baseline::Native.command(), Baseline::CarryLess.command(), minisketch()];
    programs.into_iter().filter_map(Result::err).find(|error| !error.is::<Gap>()).map_or(Ok(()), Err)
}

/// The peak resident memory of a command that prints nothing, in bytes.
pub fn peak_memory(command: &Command) -> Result<f64> {
    let words = [OsStr::new("peak"), command.get_program()].into_iter().chain(command.get_args());
    Ok(output(Baseline::Native.command()?.args(words))?.parse()?)
}
