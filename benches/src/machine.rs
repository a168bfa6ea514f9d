//! What a run is bound to: the source, the build and the machine, and how busy that was.

use std::{
    collections::BTreeMap,
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result};
use ecmh::{Family, lab::backend::Backend};
use ecmh_bench::{subjects::Subject, tools};
use ecmh_report::{Load, Meta, Profile};
use regex::Regex;
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use uuid::Uuid;

/// Samples of the machine's load, which show afterwards whether anything else was running.
pub struct Monitor {
    pub phase: &'static str,
    pub samples: Vec<Load>,
}

impl Monitor {
    /// Linux updates its load average every five seconds.
    pub fn start(start: Instant) -> Result<Arc<Mutex<Self>>> {
        let mut system = cpus()?;
        let shared = Arc::new(Mutex::new(Self { phase: "", samples: Vec::new() }));
        let monitor = Arc::clone(&shared);
        thread::spawn(move || {
            loop {
                thread::sleep(Duration::from_secs(5));
                system.refresh_cpu_usage();
                let busy_cores = system.global_cpu_usage() / 100.0 * system.cpus().len() as f32;
                let mut monitor = monitor.lock().expect("the recorder does not panic");
                let (second, phase) = (start.elapsed().as_secs(), monitor.phase.to_owned());
                monitor.samples.push(Load {
                    second,
                    phase,
                    average: System::load_average().ok().map(|load| load.one),
                    busy_cores,
                });
            }
        });
        Ok(shared)
    }
}

fn cpus() -> Result<System> {
    Ok(System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing().with_usage()))?)
}

/// The commit, and whether the checkout is that commit. Published runs and the docs cannot change a timing.
pub fn source() -> (Option<String>, bool) {
    let git = |arguments: &[&str]| tools::output(Command::new("git").current_dir(tools::root()).args(arguments)).ok();
    let changes = git(&["status", "--porcelain", "--untracked-files=all", "--", ".", ":!benches/results", ":!docs"]);
    // Nothing says what source another `ecmh` was built from.
    let is_ours = std::env::var_os(tools::CLI_VARIABLE).is_none();
    (git(&["rev-parse", "HEAD"]), is_ours && changes.is_some_and(|changes| changes.is_empty()))
}

pub fn describe(only: Option<&Regex>, profile: Profile) -> Result<Meta> {
    let (system, (commit, is_committed)) = (cpus()?, source());
    let subjects = Vec::from_iter(Subject::all().into_iter().map(|subject| subject.facts));
    let default = subjects.iter().find(|facts| facts.is_shipped && facts.family == Family::default().name());
    let features = [("peers", cfg!(feature = "peers")), ("openssl", cfg!(feature = "openssl"))];
    Ok(Meta {
        id: Uuid::now_v7().to_string(),
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        seconds: None,
        profile,
        only: only.map(Regex::to_string),
        commit,
        is_committed,
        compiler: tools::output(Command::new("rustc").current_dir(tools::root()).arg("--version"))?,
        rustflags: option_env!("RUSTFLAGS").unwrap_or_default().into(),
        features: features.into_iter().filter(|feature| feature.1).map(|feature| feature.0.into()).collect(),
        cpu: cpu(&system),
        cores: thread::available_parallelism()?.get(),
        system: format!("{}, {}", System::long_os_version().as_deref().unwrap_or("unknown"), System::cpu_arch()),
        backend: format!("{:#}", Backend::selected()?),
        default: default.context("the default family has a representation")?.name.clone(),
        subjects,
        plan: BTreeMap::new(),
        failures: Vec::new(),
    })
}

/// A virtual machine may give only a brand, such as "AMD EPYC", so the numbers that tell its generation are added.
fn cpu(system: &System) -> String {
    let brand = system.cpus().first().map_or("an unknown CPU", |cpu| cpu.brand().trim());
    cfg_select! {
        target_arch = "x86_64" => {{
            let signature = std::arch::x86_64::__cpuid(1).eax;
            let [model, family, high_model] = [4, 8, 16].map(|shift| signature >> shift & 0xf);
            let model = if matches!(family, 6 | 15) { high_model << 4 | model } else { model };
            let family = if family == 15 { family + (signature >> 20 & 0xff) } else { family };
            format!("{brand} (family {family}, model {model})")
        }}
        _ => brand.into(),
    }
}
