//! The recorder: the goals, the headline benchmarks, the sweeps that those earn, and the trials of sizing.
//!
//! The folder is saved after every step, so a run that is cut short can still be reported. A measurement that fails or
//! panics is recorded as a failure, and the run goes on.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use ecmh::lab::backend::Backend;
use ecmh_bench::{
    goals, shapes, sizing,
    suites::{self, Case},
    timing::{self, Sampler, catch},
    tools,
};
use ecmh_report::{Benchmark, Outcome, Profile, Run, Scope, duration};
use regex::Regex;
use tempfile::TempDir;

use crate::machine::{self, Monitor};

/// What a CPU with AVX2 runs if it lacks AVX-512, VPCLMULQDQ and the SHA instructions.
const LESSER: &str = "pclmul,hash=avx2,schedule=avx2";
/// The goals that are measured on that too.
const LESSER_GOALS: &str =
    "^(sketch-siphash|sketch-many-cells|files|encode-siphash|decode-[0-9]+|price-.*|session-negentropy)$";

/// Prints the new run's folder, and returns the run.
pub fn record(only: Option<Regex>, profile: Profile, parent: &Path) -> Result<Run> {
    timing::require_optimised(profile)?;
    let is_chosen = |name: &str| only.as_ref().is_none_or(|only| only.is_match(name));
    let cases = suites::all().into_iter().filter(|case| is_chosen(&case.id));
    let (headline, sweeps): (Vec<_>, Vec<_>) = cases.partition(|case| case.scope == Scope::Headline);
    let has_work = !headline.is_empty() || !sweeps.is_empty() || is_chosen("cells");
    let has_work = has_work || goals::all().iter().any(|goal| is_chosen(&goal.blank.name));
    ensure!(has_work, "nothing matches; `ecmh-bench list` names the goals and benchmarks");
    if only.is_none() {
        tools::build_all()?;
    }

    let (start, run) = (Instant::now(), Run::new(machine::describe(only.as_ref(), profile)?));
    let folder = run.create_folder(parent)?;
    let mut recorder = Recorder { run, folder, samples: Vec::new(), monitor: Monitor::start(start)? };
    let idle = Duration::from_secs(if only.is_some() { 0 } else { profile.pick([0, 6, 30]) });
    recorder.enter("idle before")?;
    thread::sleep(idle);

    recorder.enter("goals")?;
    goals::measure(only.as_ref(), profile, |outcome| {
        eprintln!("{outcome}");
        recorder.run.goals.push(outcome);
        recorder.save()
    })?;
    if only.is_none() && LESSER.parse::<Backend>().is_ok() {
        recorder.enter("goals on a lesser back end")?;
        let outcomes = recorder.attempt(LESSER, || on_lesser(profile));
        recorder.run.goals.extend(outcomes);
    }
    recorder.enter("headline benchmarks")?;
    recorder.measure(headline)?;

    recorder.enter("sweeps")?;
    // A pattern asks for its benchmarks by name, whatever a plan would say of them.
    if profile == Profile::Quick && only.is_none() {
        recorder.run.meta.plan = ecmh_report::plan(&recorder.run);
    }
    let (plan, most) = (&recorder.run.meta.plan, profile.pick([Scope::Headline, Scope::Full, Scope::Exhaustive]));
    recorder
        .measure(sweeps.into_iter().filter(|case| case.scope <= *plan.get(&case.subject).unwrap_or(&most)).collect())?;
    if is_chosen("cells") {
        recorder.enter("sizing")?;
        recorder.run.cells = recorder.attempt("cells", || sizing::sweep(profile));
        recorder.run.shapes = recorder.attempt("shapes", || Ok(shapes::sweep(profile)));
    }
    recorder.enter("idle after")?;
    thread::sleep(idle);

    let meta = &mut recorder.run.meta;
    meta.is_committed &= machine::source() == (meta.commit.clone(), true);
    meta.seconds = Some(start.elapsed().as_secs());
    recorder.save()?;
    println!("{}", recorder.folder.display());
    Ok(recorder.run)
}

/// A process chooses its back end once, so another process records these.
fn on_lesser(profile: Profile) -> Result<Vec<Outcome>> {
    let (parent, mut child) = (TempDir::new()?, Command::new(env::current_exe()?));
    child.args(["record", LESSER_GOALS, "--profile", &profile.to_string(), "--output"]).arg(parent.path());
    // It prints its folder even if a goal failed, and the outcome then says so.
    let printed = child.env("ECMH_BACKEND", LESSER).stderr(Stdio::inherit()).output().context("cannot run itself")?;
    let run = Run::load(Path::new(String::from_utf8(printed.stdout)?.trim()))?;
    Ok(run.goals.into_iter().map(|outcome| Outcome { forced: Some(LESSER.into()), ..outcome }).collect())
}

struct Recorder {
    run: Run,
    folder: PathBuf,
    samples: Vec<(String, f64)>,
    monitor: Arc<Mutex<Monitor>>,
}

impl Recorder {
    fn enter(&mut self, phase: &'static str) -> Result<()> {
        eprintln!("== {phase}");
        self.monitor.lock().expect("the monitor does not panic").phase = phase;
        self.save()
    }

    fn save(&mut self) -> Result<()> {
        self.run.load.append(&mut self.monitor.lock().expect("the monitor does not panic").samples);
        self.run.save(&self.folder)?;
        ecmh_report::write_csv(&self.folder, "samples.csv", &self.samples)
    }

    /// The rows of a step, or none if it fails.
    fn attempt<T>(&mut self, name: &str, step: impl FnOnce() -> Result<Vec<T>>) -> Vec<T> {
        catch(step).unwrap_or_else(|error| {
            self.fail(name, &error);
            Vec::new()
        })
    }

    fn fail(&mut self, name: &str, error: &anyhow::Error) {
        eprintln!("{name:<64} failed: {error:#}");
        self.run.meta.failures.push(format!("{name}: {error:#}"));
    }

    /// Benchmarks that differ only in their subject, layout or back end will be compared, so they are sampled in turn.
    fn measure(&mut self, cases: Vec<Case>) -> Result<()> {
        let mut columns = BTreeMap::<_, Vec<_>>::new();
        for case in cases {
            let column = case.id.replace(&format!("/{}/", case.subject), "/*/").replace("trees/", "riblt/");
            columns.entry(if column.starts_with("backend/") { String::new() } else { column }).or_default().push(case);
        }
        for column in columns.into_values() {
            let sampler = |case: &Case| catch(|| Sampler::new((case.prepare)()?, self.run.meta.profile));
            let mut samplers = Vec::from_iter(column.iter().map(sampler));
            while samplers.iter().flatten().any(|sampler| !sampler.is_done()) {
                for slot in &mut samplers {
                    let unfinished = slot.iter_mut().find(|sampler| !sampler.is_done());
                    if let Some(Err(error)) = unfinished.map(|sampler| catch(|| sampler.sample())) {
                        *slot = Err(error);
                    }
                }
            }
            for (Case { id, .. }, sampler) in column.into_iter().zip(samplers) {
                match sampler {
                    Ok(Sampler { samples, .. }) => {
                        let benchmark = Benchmark::new(id.clone(), &samples);
                        eprintln!("{id:<64} {:>10}", duration(benchmark.ns.into()));
                        self.run.benchmarks.push(benchmark);
                        self.samples.extend(samples.into_iter().map(|sample| (id.clone(), sample)));
                    }
                    Err(error) => self.fail(&id, &error),
                }
            }
            self.save()?;
        }
        Ok(())
    }
}
