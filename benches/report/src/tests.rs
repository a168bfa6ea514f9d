//! Runs that are made up, so that what the report must say of them is known; and the run that the repository keeps.

use std::collections::BTreeMap;

use tempfile::TempDir;

use super::*;
use crate::{page::words, summary::WORDS};

/// Families that no spec has: (name, kind, rho, the time of each operation).
const FAMILIES: [(&str, Kind, f64, f64); 6] = [
    ("swift", Kind::Binary, 60.0, 10.0),
    ("close", Kind::Binary, 60.0, 10.5),
    ("strong", Kind::Binary, 63.0, 14.0),
    ("slow", Kind::Odd, 60.0, 50.0),
    ("slower", Kind::Odd, 50.0, 90.0),
    (XOR, Kind::Xor, 0.0, 1.0),
];

fn run() -> Run {
    let mut benchmarks = Vec::new();
    let subjects = FAMILIES.map(|(name, kind, rho, time)| {
        let samples = [0.95, 1.0, 1.0, 1.0, 1.0, 1.05].map(|noise| time * noise);
        let ids = model::OPERATIONS.map(|operation| format!("{operation}/{name}/1024"));
        let encoders = ["riblt", "trees"].map(|suite| format!("{suite}/encode/{name}/1350"));
        benchmarks.extend(ids.into_iter().chain(encoders).map(|id| Benchmark::new(id, &samples)));
        let rho_bits = (kind != Kind::Xor).then_some(rho);
        let (name, family) = (name.into(), name.into());
        Facts { name, family, kind, is_shipped: true, rho_bits, work_bits: rho_bits, bytes: 16, formula: None }
    });
    let meta = Meta {
        id: "first".into(),
        started: "noon".into(),
        seconds: Some(1),
        profile: Profile::Quick,
        only: None,
        commit: Some("c0ffee".into()),
        is_committed: true,
        compiler: "rustc".into(),
        rustflags: String::new(),
        features: vec!["peers".into()],
        cpu: "an abacus".into(),
        cores: 1,
        system: "none".into(),
        backend: "portable".into(),
        default: "swift".into(),
        subjects: subjects.into(),
        plan: BTreeMap::new(),
        failures: Vec::new(),
    };
    Run { benchmarks, ..Run::new(meta) }
}

fn page(run: &Run, name: &str) -> String {
    let files = files(std::slice::from_ref(run)).unwrap();
    files.into_iter().find(|file| file.name == name).unwrap().text.replace('\u{a0}', " ")
}

/// A goal of 1, against a peer of the same name.
fn goal(name: &str, value: f64) -> Outcome {
    let [low, high, ours_ns, theirs_ns, at_most] = [value * 0.9, value * 1.1, value * 100.0, 100.0, 1.0].map(Some);
    let (name, what, against, unit) = (name.into(), format!("Our {name}"), format!("their {name}"), "×".into());
    Outcome {
        name,
        what,
        against,
        unit,
        at_most,
        value: Some(value),
        low,
        high,
        ours_ns,
        theirs_ns,
        ..Outcome::default()
    }
}

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn kept() -> Run {
    let folders = Vec::from_iter(fs::read_dir(root().join(RUNS)).unwrap().map(|entry| entry.unwrap().path()));
    let folders = Vec::from_iter(folders.into_iter().filter(|path| path.is_dir()));
    assert_eq!(folders.len(), 1, "the repository keeps one run");
    Run::load(&folders[0]).unwrap()
}

#[test]
fn the_published_pages_are_those_of_the_kept_run() {
    for File { name, text } in files(&[kept()]).unwrap().into_iter().filter(|file| file.name.ends_with(".md")) {
        let published = fs::read_to_string(root().join(PAGES).join(&name)).unwrap();
        assert!(published.lines().eq(text.lines()), "{name} is stale; run `ecmh-bench report {RUNS}/* -o {PAGES}`");
        assert!(name != "README.md" || words(&published) < WORDS, "the summary has {} words", words(&published));
    }
}

#[test]
fn a_run_that_loses_everything_names_every_loss_within_the_words() {
    let mut run = kept();
    run.goals.iter_mut().for_each(|goal| goal.value = Some(1e6));
    let summary = page(&run, "README.md");
    assert!(words(&summary) < WORDS, "{} words", words(&summary));
    for goal in run.goals.iter().filter(|goal| goal.at_most.is_some()) {
        assert!(summary.contains(&format!("`{}`", goal.name)), "{}", goal.name);
    }
}

#[test]
fn the_words_follow_the_figures() {
    let summary = |encode, decode| {
        let goals = vec![goal("sketch-siphash", encode), goal("decode-1000", decode), goal("threads", 3.0)];
        let mut run = Run { goals, ..run() };
        (run.goals[2].has_no_peer, run.goals[2].at_most) = (true, None);
        page(&run, "README.md")
    };
    let (mixed, close, won) = (summary(0.5, 1.5), summary(2.0, 0.95), summary(0.5, 0.5));
    assert!(mixed.contains("encodes faster and decodes more slowly."));
    assert!(mixed.contains("takes 50.0 ns an item, which is 0.50 times"));
    assert!(mixed.contains("- **their decode-1000**: Our decode-1000 (1.50).\n\nWe miss 1 of the 2 goals"));
    assert!(mixed.contains("- Our decode-1000: 1.50×, for a goal of 1."));
    assert!(close.contains("encodes more slowly and decodes about as fast."));
    assert!(won.contains("encodes and decodes faster.") && !won.contains("without VPCLMULQDQ"));
    assert!(won.contains("No peer beat us") && won.contains("We miss 0 of the 2 goals"));
    assert!(won.contains("on an abacus") && won.contains("`c0ffee`") && won.contains("--features peers -- publish"));
}

#[test]
fn the_pick_is_the_strongest_of_the_fastest() {
    let mut run = run();
    let summary = page(&run, "README.md");
    assert!(summary.contains("**Pick `swift`, the default.** No family encodes faster"));
    assert!(summary.contains("`strong`, adds 3.0 bits for 1.40 times the time"));
    assert_eq!(summary.lines().find(|line| line.starts_with("![")), Some("![work factor](work-factor.svg)"));
    let plot = page(&run, "work-factor.svg");
    assert!(FAMILIES.iter().all(|(name, kind, ..)| plot.lines().any(|line| line == *name) == (*kind != Kind::Xor)));

    run.meta.subjects[1].work_bits = Some(61.0);
    assert!(page(&run, "README.md").contains("**Pick `close`, which is not the default.** It is the strongest"));
}

fn decision<'a>(markdown: &'a str, family: &str) -> &'a str {
    markdown.lines().find(|line| line.starts_with(&format!("| `{family}` |"))).unwrap()
}

#[test]
fn dominance_needs_the_rho_and_every_interval() {
    let mut run = run();
    let markdown = page(&run, "model.md");
    for (family, end) in [("close", "**nothing** |"), ("strong", "**nothing** |"), ("slow", "`swift` +2 |")] {
        assert!(decision(&markdown, family).ends_with(end), "{}", decision(&markdown, family));
    }
    run.benchmarks.retain(|row| row.id != "group/decode/slow/1024");
    let markdown = page(&run, "model.md");
    assert!(decision(&markdown, "slow").ends_with("| — |"));
    assert!(decision(&markdown, "slower").ends_with("`swift` +2 |"));
}

#[test]
fn the_model_and_the_plan_are_the_studys() {
    assert_eq!(
        [5, 20, 150, 1350, 12_150].map(|m| format!("{:.2}", model::updates(m))),
        ["2.90", "5.29", "9.20", "13.57", "17.96"]
    );
    assert_eq!(model::insertion(&run(), "swift", CELLS).map(f64::round), Some(147.0));
    let plan = [("strong", Scope::Reduced), ("slow", Scope::Reduced), ("slower", Scope::Headline)];
    assert_eq!(model::plan(&run()), plan.map(|(name, scope)| (name.to_owned(), scope)).into());
}

#[test]
fn an_empty_run_is_all_gaps() {
    let mut run = Run::new(run().meta);
    run.meta.seconds = None;
    let summary = page(&run, "README.md");
    assert!(summary.contains("cut short") && summary.contains("`work-factor` is missing"));
    assert!(summary.contains("did not measure minisketch") && summary.contains("No peer was measured"));
    assert!([" ns", " µs", " ms", "faster", "Pick"].iter().all(|word| !summary.contains(word)), "{summary}");
    assert!(files(&[run]).unwrap().iter().all(|file| file.name.ends_with(".md")));
}

#[test]
fn other_runs_get_one_more_page() {
    let (one, two) = (files(&[run()]).unwrap(), files(&[run(), run()]).unwrap());
    assert_eq!(one, two[..one.len()]);
    assert_eq!(Vec::from_iter(two[one.len()..].iter().map(|file| &file.name)), ["runs.md", "across-runs.svg"]);
}

#[test]
fn publishing_replaces_the_run_and_its_pages_or_changes_nothing() {
    let (root, mut run) = (TempDir::new().unwrap(), run());
    let has = |folder, name| root.path().join(folder).join(name).exists();
    publish(&run, root.path()).unwrap();
    for name in ["stale.svg", "other.md"] {
        fs::write(root.path().join(PAGES).join(name), "").unwrap();
    }
    (run.meta.id, run.meta.is_committed) = ("second".into(), false);
    assert!(publish(&run, root.path()).is_err() && has(RUNS, "first") && has(PAGES, "stale.svg"));
    run.meta.is_committed = true;
    publish(&run, root.path()).unwrap();
    assert!(has(RUNS, "second") && has(PAGES, "work-factor.svg") && has(PAGES, "other.md"));
    assert!(!has(RUNS, "first") && !has(PAGES, "stale.svg"));
}

#[test]
fn only_a_whole_run_of_committed_source_is_exported_and_only_once() {
    let parent = TempDir::new().unwrap();
    let refusal = |spoil: fn(&mut Meta)| {
        let mut run = run();
        spoil(&mut run.meta);
        run.export(parent.path()).unwrap_err().to_string()
    };
    assert!(refusal(|meta| meta.is_committed = false).contains("not committed"));
    assert!(refusal(|meta| meta.seconds = None).contains("did not reach its end"));
    assert!(refusal(|meta| meta.profile = Profile::Smoke).contains("smoke"));
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 0);

    let folder = run().export(parent.path()).unwrap();
    assert_eq!(files(&[Run::load(&folder).unwrap()]).unwrap(), files(&[run()]).unwrap());
    assert!(refusal(|_| ()).contains("cannot make the folder"));
}

#[test]
fn a_damaged_folder_is_named() {
    let parent = TempDir::new().unwrap();
    let folder = run().export(parent.path()).unwrap();
    let error = |folder: &Path| Run::load(folder).err().unwrap().to_string();
    assert!(error(parent.path()).contains("meta.json; name a folder"));
    for row in ["x,1", "x,NaN,,,1", "x,-3,,,1"] {
        fs::write(folder.join("benchmarks.csv"), format!("id,ns,low,high,samples\n{row}\n")).unwrap();
        assert!(error(&folder).contains("benchmarks.csv"), "{row}");
    }
}
