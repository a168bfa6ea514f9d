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

use super::{Goal, by_cpu};
use crate::{
    inputs::{self, CELLS},
    timing::{Profile, Work},
    tools::{self, Baseline, Gap},
};

pub const ITEMS: usize = 1 << 22;
pub const MANY_CELLS: usize = 135_000;
const UNIQUE: &str = "--assume-unique";

pub fn goals() -> Vec<Goal> {
    let mut goals = Vec::from(
        [
            ("sketch-siphash", "trees", "siphash", CELLS, None, by_cpu([0.4, 0.8, 1.5])),
            ("sketch-many-cells", "trees", "siphash", MANY_CELLS, None, by_cpu([0.35, 0.6, 0.9])),
            ("sketch-walk", "walk", "siphash", CELLS, None, None),
            ("sketch-walk-many-cells", "walk", "siphash", MANY_CELLS, None, None),
            ("sketch-sha256", "walk", "sha256", CELLS, None, Some(1.0)),
            ("sketch-avx2", "walk", "sha256", CELLS, Some("avx2"), None),
            ("sketch-pclmul", "walk", "sha256", CELLS, Some("pclmul,hash=plain,schedule=plain"), Some(1.5)),
            ("sketch-portable", "walk", "sha256", CELLS, Some("portable"), Some(10.0)),
        ]
        .map(|(name, layout, hashing, cells, backend, at_most)| {
            let on = backend.map(|backend| format!(", on `{backend}`")).unwrap_or_default();
            let what = format!("`ecmh sketch`, 2^22 items, {cells} cells, {layout}{on}");
            Goal::ratio(name, [&what, &format!("yardstick `{hashing}`")], at_most, move |profile| {
                against_yardstick(profile.scale(ITEMS), cells, [layout, hashing], backend)
            })
        }),
    );
    let labels = ["`ecmh sketch` and `ecmh diff`, 10^6 IDs in hex", "`sort` and `comm`"];
    goals.push(Goal::ratio("files", labels, by_cpu([0.2, 0.3, 0.4]), |profile| against_sort(profile, "hex")));
    let labels = ["`ecmh sketch` and `ecmh diff`, 10^6 lines of 64 characters", labels[1]];
    goals.push(Goal::ratio("files-lines", labels, Some(0.4), |profile| against_sort(profile, "lines")));
    goals.push(
        Goal::ratio("threads", ["`ecmh sketch`, 2^22 items, two threads", "one thread"], Some(0.6), threads)
            .without_peer(),
    );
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
pub(super) fn raw_items(count: usize) -> Result<TempDir> {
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
pub fn on_folder(folder: TempDir, items: usize, [mut first, mut second]: [Command; 2]) -> [Work; 2] {
    let first = Work::new(items, move || tools::output(first.current_dir(&folder)));
    [first, Work::new(items, move || tools::output(&mut second))]
}

fn against_yardstick(
    items: usize,
    cells: usize,
    [layout, hashing]: [&str; 2],
    backend: Option<&str>,
) -> Result<[Work; 2]> {
    if let Some(name) = backend {
        ensure!(name.parse::<Backend>().is_ok(), Gap(format!("this CPU lacks {name}")));
    }
    let folder = raw_items(items)?;
    let (mut ours, mut theirs) =
        (sketch(&folder, cells, 1, &[UNIQUE, "--layout", layout])?, Baseline::Native.command()?);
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
fn against_sort(profile: Profile, format: &str) -> Result<[Work; 2]> {
    let (shell, _, _) = (tools::installed("sh")?, tools::installed("sort")?, tools::installed("comm")?);
    let (folder, lines, differences) = (TempDir::new()?, profile.scale(1_000_000), 1000);
    for (name, set) in ["a", "b"].into_iter().zip(inputs::sets(lines - differences / 2, differences, 0)) {
        let path = folder.path().join(name);
        fs::write(&path, String::from_iter(set.iter().map(|item| const_hex::encode(item) + "\n")))?;
        File::open(path)?.sync_all()?;
    }
    let (ecmh, beacon) = (tools::ecmh()?, inputs::beacon(0).to_string());
    let mut commands = [
        r#""$0" sketch a --format "$2" --diffs 1000 --beacon "$1" --threads 1 -o s && "$0" diff s b --threads 1"#,
        "sort -u --parallel=1 a >a.sorted && sort -u --parallel=1 b >b.sorted && comm -3 a.sorted b.sorted",
    ]
    .map(|script| {
        let mut command = Command::new(&shell);
        command
            .args(["-c", script])
            .arg(ecmh.get_program())
            .args([&beacon, format])
            .current_dir(&folder)
            .env("LC_ALL", "C");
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
