//! Goals on tables and directories, against what an operator would otherwise run. Every program may use all cores.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
    process::Command,
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{Goal, process::on_folder};
use crate::{
    inputs,
    timing::{Profile, Work},
    tools,
};

const ROWS: usize = 1_000_000;
const FILES: usize = 100_000;

const DIFF: &str = r#""$0" diff a.csv b.csv --key id"#;
const SYNC_TABLE: &str = r#""$0" sync a.csv -- "$0" serve b.csv --key id"#;
const COMM: &str = "sort a.csv >a.sorted && sort b.csv >b.sorted && comm -3 a.sorted b.sorted";
/// Each file is parsed once, and as text, which is also how the others compare.
const DUCKDB: &str = "duckdb -csv -noheader -c \"
    create table a as from read_csv('a.csv', all_varchar = true);
    create table b as from read_csv('b.csv', all_varchar = true);
    (from a except from b) union all (from b except from a)\"";
const SYNC: &str = r#""$0" sync a -- "$0" serve b"#;
const RSYNC: &str = "rsync -rlnc --delete --out-format=%n a/ b/";

pub fn goals() -> Vec<Goal> {
    let (table, tree) = ("`ecmh diff --key`, 10^6 rows, 1000 changed", "`ecmh sync`, 10^5 files, 1000 changed");
    let tables = |is_shuffled, ours, tool, theirs| {
        move |profile: Profile| {
            let rows = profile.scale(ROWS);
            race(tables(rows, 0, is_shuffled)?, tool, [(ours, changes(rows)), (theirs, 2 * changes(rows))])
        }
    };
    let trees = |profile: Profile| {
        let files = profile.scale(FILES);
        race(trees(files)?, "rsync", [(SYNC, changes(files)), (RSYNC, changes(files))])
    };
    let width = "Peak memory of `sync` or `serve`, 10^5 rows: those of 4 kB over those of 256 bytes";
    let length = "Peak memory of `sync` or `serve`, 10^7 rows of 60 bytes";
    vec![
        Goal::ratio("table", [table, "`sort` and `comm`"], Some(1.0), tables(false, DIFF, "comm", COMM)),
        Goal::ratio(
            "table-shuffled",
            ["`ecmh diff --key`, 10^6 rows in no order, 1000 changed", "`sort` and `comm`"],
            Some(1.0),
            tables(true, DIFF, "comm", COMM),
        ),
        Goal::ratio("table-duckdb", [table, "DuckDB's `EXCEPT`"], None, tables(false, DIFF, "duckdb", DUCKDB)),
        Goal::ratio(
            "table-sync",
            ["`ecmh sync` and `serve`, 10^6 rows, 1000 changed", "`sort` and `comm`"],
            None,
            tables(false, SYNC_TABLE, "comm", COMM),
        ),
        Goal::amount("table-width", width, (1.5, "×"), |profile| {
            Ok(peak_memory(profile.scale(ROWS / 10), 4036)? / peak_memory(profile.scale(ROWS / 10), 196)?)
        }),
        Goal::amount("table-length", length, (200.0, "B/row"), |profile| {
            Ok(peak_memory(profile.scale(10 * ROWS), 0)? / profile.scale(10 * ROWS) as f64)
        }),
        Goal::ratio("tree", [tree, "`rsync -nc`"], Some(1.0), trees),
        Goal::amount("tree-bytes", &format!("{tree}: its bytes over those of `rsync -nc`"), (0.1, "×"), tree_bytes),
    ]
}

/// A shell script in a folder, with the command as `$0`. `sort` gets its fastest locale.
fn script(folder: &TempDir, script: &str) -> Result<Command> {
    let mut command = Command::new(tools::installed("sh")?);
    command.args(["-c", script]).arg(tools::ecmh()?.get_program()).current_dir(folder).env("LC_ALL", "C");
    Ok(command)
}

/// Two scripts, each of which has to print so many lines. The second needs a tool.
fn race(folder: TempDir, tool: &str, scripts: [(&str, usize); 2]) -> Result<[Work; 2]> {
    tools::installed(tool)?;
    let [ours, theirs] = scripts.map(|(text, lines)| {
        let mut command = script(&folder, text)?;
        let found = tools::output(&mut command)?.lines().count();
        ensure!(found == lines, "{command:?} printed {found} lines, and not {lines}");
        Ok(command)
    });
    Ok(on_folder(folder, 1, [ours?, theirs?]))
}

fn changes(count: usize) -> usize {
    (count / 100).min(1000)
}

fn is_changed(index: usize, count: usize) -> bool {
    let step = count / changes(count);
    index.is_multiple_of(step) && index / step < changes(count)
}

/// `a.csv` and `b.csv`, with rows of about 60 bytes and some padding, by default in the order of their keys.
fn tables(rows: usize, padding: usize, is_shuffled: bool) -> Result<TempDir> {
    let (folder, padding) = (TempDir::new()?, "x".repeat(padding));
    let mut draws =
        Vec::from_iter(inputs::stream(0).map(|item| u64::from_le_bytes(item.as_chunks().0[0])).zip(0..rows));
    if is_shuffled {
        draws.sort_unstable();
    }
    for name in ["a.csv", "b.csv"] {
        let mut file = BufWriter::new(File::create(folder.path().join(name))?);
        writeln!(file, "id,email,city,balance,joined")?;
        for &(draw, id) in &draws {
            let city = ["Oslo", "Lyon", "\"Cork, IE\"", "Graz", "Turku", "Porto", "Ghent", "Brno"][draw as usize % 8];
            let balance = draw % 100_000 + u64::from(name == "b.csv" && is_changed(id, rows));
            let (user, month, day) = (draw >> 24, draw % 11 + 1, draw % 27 + 1);
            writeln!(file, "{id},{user:010x}{padding}@example.org,{city},{balance}.00,2024-{month:02}-{day:02}")?;
        }
        // Left to itself, the write-back would run during the timings.
        file.into_inner()?.sync_all()?;
    }
    Ok(folder)
}

fn peak_memory(rows: usize, padding: usize) -> Result<f64> {
    let (folder, ecmh, mut sync) = (tables(rows, padding, false)?, tools::ecmh()?, tools::ecmh()?);
    let [a, b] = ["a.csv", "b.csv"].map(|name| folder.path().join(name));
    sync.arg("sync").arg(a).arg("--").arg(ecmh.get_program()).arg("serve").arg(b);
    // Only a command that prints nothing can be measured, so the changes are left out.
    tools::peak_memory(sync.args(["--key", "id", "--ignore", "balance"]))
}

/// `a` and `b`, with a hundred files in each directory, of up to 8 kB. A change keeps a file's length.
fn trees(files: usize) -> Result<TempDir> {
    let (folder, bytes) = (TempDir::new()?, inputs::items(1 << 9, 0).concat());
    for name in ["a", "b"] {
        for (index, draw) in (0..files).zip(inputs::stream(1)) {
            let directory = folder.path().join(name).join(format!("{:02}/{:02}", index / 10_000, index / 100 % 100));
            let content =
                &bytes[usize::from(name == "b" && is_changed(index, files))..][..32 * usize::from(draw[0]) + 1];
            write(&directory, &format!("IMG_{index:06}.jpg"), &[&draw, content].concat())?;
        }
    }
    tools::output(&mut Command::new(tools::installed("sync")?))?;
    Ok(folder)
}

fn write(directory: &Path, name: &str, content: &[u8]) -> Result<()> {
    fs::create_dir_all(directory)?;
    Ok(fs::write(directory.join(name), content)?)
}

fn tree_bytes(profile: Profile) -> Result<f64> {
    tools::installed("rsync")?;
    let folder = trees(profile.scale(FILES))?;
    let sum = |text: &str, labels: &[&str]| -> Result<f64> {
        let printed = tools::output(&mut script(&folder, text)?)?.replace(',', "");
        let figure = |label| printed.lines().find_map(|line| line.strip_prefix(label)?.parse::<f64>().ok());
        labels.iter().map(|label| figure(label).with_context(|| format!("{text} did not print {label}"))).sum()
    };
    let ours = sum(&format!("{} 2>&1", SYNC.replace("sync a", "sync a --stats")), &["bytes: "])?;
    Ok(ours / sum(&format!("{RSYNC} --stats"), &["Total bytes sent: ", "Total bytes received: "])?)
}
