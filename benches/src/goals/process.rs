//! Goals on whole processes: start-up, curve selection, reading and writing all count.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    process::Command,
    thread,
    time::Instant,
};

use anyhow::{Result, ensure};
use ecmh::lab::backend::Backend;
use tempfile::TempDir;

use super::Goal;
use crate::{
    inputs::{self, CELLS},
    timing::{Profile, Work},
    tools::{self, Baseline, Gap},
};

const ITEMS: usize = 1 << 22;
const MANY_CELLS: usize = 135_000;
const UNIQUE: &str = "--assume-unique";

pub fn goals() -> Vec<Goal> {
    let mut goals = Vec::from(
        [
            ("sketch-siphash", "siphash", CELLS, None, Some(0.75)),
            ("sketch-sha256", "sha256", CELLS, None, Some(1.0)),
            ("sketch-many-cells", "siphash", MANY_CELLS, None, Some(1.0)),
            ("sketch-avx2", "sha256", CELLS, Some("avx2"), None),
            ("sketch-pclmul", "sha256", CELLS, Some("pclmul"), Some(1.5)),
            ("sketch-portable", "sha256", CELLS, Some("portable"), Some(10.0)),
        ]
        .map(|(name, hashing, cells, backend, at_most)| {
            let on = backend.map(|backend| format!(", on `{backend}`")).unwrap_or_default();
            let labels = [format!("`ecmh sketch`, 2^22 items, {cells} cells{on}"), format!("yardstick `{hashing}`")];
            Goal::ratio(name, [&labels[0], &labels[1]], at_most, move |profile| {
                against_yardstick(profile.scale(ITEMS), cells, hashing, backend)
            })
        }),
    );
    let labels = ["`ecmh sketch` and `ecmh diff`, 10^6 lines of 64 characters", "`sort` and `comm`"];
    goals.push(Goal::ratio("files", labels, Some(0.4), against_sort));
    goals.push(Goal::ratio("threads", ["`ecmh sketch`, 2^22 items, two threads", "one thread"], Some(0.6), threads));
    for cells in [CELLS, MANY_CELLS] {
        let what = format!("Peak memory, 2^22 items, {cells} cells, `{UNIQUE}`");
        goals.push(Goal::amount(&format!("memory-{cells}"), &what, (32.0, "MiB"), move |profile| {
            Ok(peak_memory(profile.scale(ITEMS), cells, &[UNIQUE])? / f64::from(1 << 20))
        }));
    }
    // A table that doubles is at its worst just after doing so, wherever between two powers of two that is.
    let what = "Peak memory with duplicates checked, 135000 cells: the worst of 4, 5, 6 and 7 × 2^20 items";
    goals.push(Goal::amount("memory-checked", what, (48.0, "B/item"), |profile| {
        let mut sizes = (4..8).map(|size| profile.scale(size << 20));
        sizes.try_fold(0.0, |worst, items| Ok((peak_memory(items, MANY_CELLS, &[])? / items as f64).max(worst)))
    }));
    goals.push(Goal::amount("build", "A cold release build of the library, two jobs", (60.0, "s"), cold_build));
    goals
}

/// A folder whose file `items` holds raw items.
fn raw_items(count: usize) -> Result<TempDir> {
    let folder = TempDir::new()?;
    let mut file = BufWriter::new(File::create(folder.path().join("items"))?);
    inputs::stream(0).take(count).try_for_each(|item| file.write_all(&item))?;
    // Left to itself, the write-back would run during the timings.
    file.into_inner()?.sync_all()?;
    Ok(folder)
}

fn sketch(folder: &TempDir, cells: usize, threads: usize, flags: &[&str]) -> Result<Command> {
    let mut ecmh = tools::ecmh()?;
    ecmh.arg("sketch").arg(folder.path().join("items")).arg("-o").arg(folder.path().join("items.sketch"));
    ecmh.args(["--format", "raw", "--width", "32", "--beacon", &inputs::beacon(0).to_string()]);
    ecmh.args(["--cells", &cells.to_string(), "--threads", &threads.to_string()]).args(flags);
    Ok(ecmh)
}

/// Two commands that read one folder, which lasts as long as they do.
fn on_folder(folder: TempDir, items: usize, [mut first, mut second]: [Command; 2]) -> [Work; 2] {
    let first = Work::new(items, move || tools::output(first.current_dir(&folder)));
    [first, Work::new(items, move || tools::output(&mut second))]
}

fn against_yardstick(items: usize, cells: usize, hashing: &str, backend: Option<&str>) -> Result<[Work; 2]> {
    if let Some(name) = backend {
        ensure!(name.parse::<Backend>().is_ok(), Gap(format!("this CPU lacks {name}")));
    }
    let folder = raw_items(items)?;
    let (mut ours, mut theirs) = (sketch(&folder, cells, 1, &[UNIQUE])?, Baseline::Native.command()?);
    ours.envs(backend.map(|name| ("ECMH_BACKEND", name)));
    theirs.args([hashing, "sketch"]).arg(folder.path().join("items")).arg(cells.to_string());
    Ok(on_folder(folder, items, [ours, theirs]))
}

fn threads(profile: Profile) -> Result<[Work; 2]> {
    ensure!(thread::available_parallelism()?.get() > 1, Gap("needs two cores".into()));
    let folder = raw_items(profile.scale(ITEMS))?;
    let commands = [sketch(&folder, CELLS, 2, &[UNIQUE])?, sketch(&folder, CELLS, 1, &[UNIQUE])?];
    Ok(on_folder(folder, profile.scale(ITEMS), commands))
}

/// Both get one thread, and `sort` its fastest locale.
fn against_sort(profile: Profile) -> Result<[Work; 2]> {
    let (shell, _, _) = (tools::installed("sh")?, tools::installed("sort")?, tools::installed("comm")?);
    let (folder, lines, differences) = (TempDir::new()?, profile.scale(1_000_000), 1000);
    for (name, set) in ["a", "b"].into_iter().zip(inputs::sets(lines - differences / 2, differences, 0)) {
        let path = folder.path().join(name);
        fs::write(&path, String::from_iter(set.iter().map(|item| const_hex::encode(item) + "\n")))?;
        File::open(path)?.sync_all()?;
    }
    let (ecmh, beacon) = (tools::ecmh()?, inputs::beacon(0).to_string());
    let mut commands = [
        r#""$0" sketch a --diffs 1000 --beacon "$1" --threads 1 -o a.sketch && "$0" diff a.sketch b --threads 1"#,
        "sort -u --parallel=1 a >a.sorted && sort -u --parallel=1 b >b.sorted && comm -3 a.sorted b.sorted",
    ]
    .map(|script| {
        let mut command = Command::new(&shell);
        command.args(["-c", script]).arg(ecmh.get_program()).arg(&beacon).current_dir(&folder).env("LC_ALL", "C");
        command
    });
    for command in &mut commands {
        let found = tools::output(command)?.lines().count();
        ensure!(found == differences, "{command:?} found {found} differences of {differences}");
    }
    Ok(on_folder(folder, 1, commands))
}

fn peak_memory(items: usize, cells: usize, flags: &[&str]) -> Result<f64> {
    let folder = raw_items(items)?;
    tools::peak_memory(&sketch(&folder, cells, 1, flags)?)
}

fn cold_build(profile: Profile) -> Result<f64> {
    ensure!(profile != Profile::Smoke, Gap("too slow for a smoke test".into()));
    let (folder, start) = (TempDir::new()?, Instant::now());
    let mut cargo = tools::cargo_build("ecmh", folder.path());
    tools::output(cargo.args(["--release", "--offline", "--jobs", "2"]).env("RUSTC_WRAPPER", ""))?;
    Ok(start.elapsed().as_secs_f64())
}
