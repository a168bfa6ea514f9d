//! A run, and its folder.
//!
//! | File | Holds |
//! |---|---|
//! | `meta.json` | the source, the machine, the subjects and the plan |
//! | `goals.csv` | one row a goal |
//! | `benchmarks.csv` | one row a benchmark: nanoseconds for each element, with an interval |
//! | `cells.csv` | the cells that differences took |
//! | `shapes.csv` | the same in other shapes of the trees |
//! | `load.csv` | how busy the machine was |
//! | `samples.csv` | every sample of every benchmark; not exported |

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Benchmark, Facts, Load, Outcome, Profile, Scope, Shaping, Sizing};

/// What a run's figures are bound to.
#[derive(Serialize, Deserialize)]
pub struct Meta {
    /// A UUIDv7, which sorts by the time of the start.
    pub id: String,
    /// The time of the start.
    pub started: String,
    /// How long it took, once it has reached its end.
    pub seconds: Option<u64>,
    /// How much time it was given.
    pub profile: Profile,
    /// The pattern that chose a part of the benchmarks.
    pub only: Option<String>,
    /// `None` outside a Git checkout.
    pub commit: Option<String>,
    /// Whether the source was that commit's, at the start and at the end.
    pub is_committed: bool,
    /// What `rustc --version` printed.
    pub compiler: String,
    /// The flags that it was given.
    pub rustflags: String,
    /// The features of `ecmh-bench` that add peers.
    #[serde(default)]
    pub features: Vec<String>,
    /// The name that the CPU gives itself.
    pub cpu: String,
    /// The cores that the run could use.
    pub cores: usize,
    /// The operating system and the architecture.
    pub system: String,
    /// The back end in use.
    pub backend: String,
    /// The representation of the default family.
    pub default: String,
    /// Every checksum of the build.
    pub subjects: Vec<Facts>,
    /// The scope of each subject that was not swept in full.
    pub plan: BTreeMap<String, Scope>,
    /// Each benchmark that ended in an error, with the error.
    pub failures: Vec<String>,
}

/// The contents of a run's folder.
#[allow(missing_docs, reason = "the module lists them")]
pub struct Run {
    pub meta: Meta,
    pub goals: Vec<Outcome>,
    pub benchmarks: Vec<Benchmark>,
    pub cells: Vec<Sizing>,
    pub shapes: Vec<Shaping>,
    pub load: Vec<Load>,
}

impl Run {
    /// A run that has measured nothing yet.
    pub fn new(meta: Meta) -> Self {
        Self { meta, goals: vec![], benchmarks: vec![], cells: vec![], shapes: vec![], load: vec![] }
    }

    /// Reads a run's folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join("meta.json");
        let advice = "name a folder that `record` or `export` made";
        let meta = fs::read(&path).with_context(|| format!("cannot read {}; {advice}", path.display()))?;
        let meta = serde_json::from_slice(&meta).with_context(|| format!("{} describes no run", path.display()))?;
        let (goals, benchmarks) = (read(folder, "goals.csv")?, read::<Benchmark>(folder, "benchmarks.csv")?);
        for Benchmark { id, ns, low, high, .. } in &benchmarks {
            let are_times = [Some(*ns), *low, *high].into_iter().flatten().all(|time| time.is_normal() && time > 0.0);
            ensure!(are_times, "benchmarks.csv in {} has a figure for {id} that is no time", folder.display());
        }
        let shapes = if folder.join("shapes.csv").exists() { read(folder, "shapes.csv")? } else { Vec::new() };
        Ok(Self { meta, goals, benchmarks, cells: read(folder, "cells.csv")?, shapes, load: read(folder, "load.csv")? })
    }

    /// Writes the files of its folder.
    pub fn save(&self, folder: &Path) -> Result<()> {
        fs::write(folder.join("meta.json"), serde_json::to_string_pretty(&self.meta)? + "\n")?;
        write_csv(folder, "goals.csv", &self.goals)?;
        write_csv(folder, "benchmarks.csv", &self.benchmarks)?;
        write_csv(folder, "cells.csv", &self.cells)?;
        write_csv(folder, "shapes.csv", &self.shapes)?;
        write_csv(folder, "load.csv", &self.load)
    }

    /// Makes the run's folder, which must be new, inside another.
    pub fn create_folder(&self, parent: &Path) -> Result<PathBuf> {
        let folder = parent.join(&self.meta.id);
        let made = fs::create_dir_all(parent).and_then(|()| fs::create_dir(&folder));
        made.with_context(|| format!("cannot make the folder {}", folder.display()))?;
        Ok(folder)
    }

    /// Only what someone else could repeat is published.
    pub fn export(&self, parent: &Path) -> Result<PathBuf> {
        ensure!(self.meta.seconds.is_some(), "the run did not reach its end; record it again");
        ensure!(self.meta.is_committed, "the run timed source that was not committed; commit, and record it again");
        ensure!(self.meta.profile != Profile::Smoke, "a smoke run measures nothing; record with --profile quick");
        let folder = self.create_folder(parent)?;
        self.save(&folder)?;
        Ok(folder)
    }
}

fn read<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Vec<T>> {
    let path = folder.join(name);
    let rows = csv::Reader::from_path(&path).and_then(|reader| reader.into_deserialize().collect());
    rows.with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a table into a run's folder.
pub fn write_csv<T: Serialize>(folder: &Path, name: &str, rows: &[T]) -> Result<()> {
    let path = folder.join(name);
    let written = csv::Writer::from_path(&path).and_then(|mut writer| {
        rows.iter().try_for_each(|row| writer.serialize(row))?;
        Ok(writer.flush()?)
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}
