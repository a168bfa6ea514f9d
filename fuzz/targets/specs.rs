//! Specs of fields, formulas, families, fixed curves and pairings. One that is accepted becomes valid Rust and passes
//! the generator's checks; one that is refused is given a line and a cause.
//!
//! An input's parts are files, each under a line with its folder and name. The first is the one to load.

#![no_main]

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use ecmh_codegen::{Error, Target, curve::Curve, family::Family, folder, pairing::Pairing, spec::Field, type_name};
use ecmh_fuzz::{ROOT, in_little_memory, is_one_in, join, sow, split};
use quote::quote;
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(init: sow("specs", seeds()), |input: &[u8]| in_little_memory(|| _ = check(input)));

const FOLDERS: [&str; 6] = ["fields", "formulas", "families", "curves", "pairings", "hard-parts"];

/// Each spec with the files that it reads.
fn seeds() -> Vec<Vec<u8>> {
    let specs = |path: &str| folder::specs(&Path::new(ROOT).join(path), "*").unwrap();
    let part = |path: &PathBuf, folder: &str| {
        let text = fs::read_to_string(path).unwrap();
        let lines = Vec::from_iter(text.lines().filter(|line| !line.starts_with('#')));
        format!("{folder}/{}\n{}", path.file_stem().unwrap().display(), lines.join("\n"))
    };
    let mut seeds = Vec::new();
    let unshipped = ["ecmh-field/tests/specs/odd", "ecmh-field/tests/specs/binary"];
    for path in ["ecmh/specs/fields", "ecmh/specs/toy/fields"].into_iter().chain(unshipped) {
        let fields = specs(path).into_iter().map(|spec| Field::load(&spec).unwrap());
        seeds.extend(fields.map(|field| join(&Vec::from_iter(field.files.iter().map(|file| part(file, "fields"))))));
    }
    for spec in [specs("ecmh/specs/families"), specs("ecmh/specs/toy/families")].concat() {
        let family = Family::load(&spec).unwrap();
        // One representation at a time keeps a seed short.
        for representation in &family.representations {
            let text = part(&spec, "families");
            let others = text.lines().filter(|line| !line.starts_with("representations"));
            let list = format!("representations = [{:?}]", representation.name);
            let mut parts = vec![Vec::from_iter(others.chain([&*list])).join("\n")];
            parts.extend(family.field.files.iter().map(|file| part(file, "fields")));
            parts.extend(representation.files.iter().map(|file| part(file, "formulas")));
            seeds.push(join(&parts));
        }
    }
    let beside = |file: &PathBuf| part(file, file.parent().unwrap().file_name().unwrap().to_str().unwrap());
    for spec in ["ecmh/specs/curves", "ecmh/specs/toy/curves", "ecmh-pairing/specs/curves"].map(specs).concat() {
        seeds.push(join(&Vec::from_iter(Curve::load(&spec).unwrap().files.iter().rev().map(beside))));
    }
    for spec in specs("ecmh-pairing/specs/pairings") {
        seeds.push(join(&Vec::from_iter(Pairing::load(&spec).unwrap().files.iter().map(beside))));
    }
    seeds
}

/// Writes an input's files after a change to their text, and gives the path of the first.
fn write(root: &Path, input: &[u8], change: impl Fn(&[u8]) -> Vec<u8>) -> Option<PathBuf> {
    let mut first = None;
    for part in split(input) {
        let (name, text) = part.split_at(part.iter().position(|&byte| byte == b'\n')?);
        let (folder, stem) = str::from_utf8(name).ok()?.split_once('/')?;
        // Specs name each other by paths, and these must all stay in the folder.
        let leaves = [&b".."[..], b"\"/", b"'/"].iter().any(|start| memchr::memmem::find(text, start).is_some());
        if !FOLDERS.contains(&folder) || stem.contains('/') || leaves {
            return None;
        }
        let path = root.join(folder).join(format!("{stem}.toml"));
        fs::write(&path, change(&text[1..])).ok()?;
        first.get_or_insert(path);
    }
    first
}

enum Spec {
    Field(Field),
    Family(Family),
    Curve(Box<Curve>),
    Pairing(Box<Pairing>),
}

impl Spec {
    fn load(path: &Path) -> Result<Self, Error> {
        Ok(match path.parent().and_then(Path::file_name).and_then(|folder| folder.to_str()) {
            Some("families") => Self::Family(Family::load(path)?),
            Some("curves") => Self::Curve(Curve::load(path)?.into()),
            Some("pairings") => Self::Pairing(Pairing::load(path)?.into()),
            _ => Self::Field(Field::load(path)?),
        })
    }

    /// All that its code depends on.
    fn meaning(&self) -> String {
        match self {
            Self::Field(field) => format!("{} {:?}", field.name, field.kind),
            Self::Family(family) => format!("{} {:?} {:?}", family.name, family.field.kind, family.representations),
            Self::Curve(curve) => format!("{curve:?}"),
            Self::Pairing(pairing) => format!("{pairing:?}"),
        }
    }

    fn emit(&self) -> Result<String, Error> {
        let krate = quote!(ecmh);
        let target = |name| Target { krate: krate.clone(), visibility: quote!(pub), name: type_name(name) };
        let tokens = match self {
            Self::Field(field) => field.emit(&target(&field.name)),
            Self::Family(family) => family.emit(&krate),
            Self::Curve(curve) => curve.emit(&target(&curve.name), &quote!(F)),
            Self::Pairing(pairing) => pairing.emit(&krate),
        };
        Ok(tokens?.to_string())
    }

    fn check(&self, trials: usize) -> Result<String, Error> {
        match self {
            Self::Field(field) => field.check(trials),
            Self::Family(family) => family.check(trials),
            Self::Curve(curve) => curve.check(trials),
            Self::Pairing(pairing) => pairing.check(trials),
        }
    }
}

fn check(input: &[u8]) -> Option<()> {
    let root = tempfile::tempdir().unwrap();
    FOLDERS.iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
    let path = write(root.path(), input, <[u8]>::to_vec)?;
    let spec = Spec::load(&path).map_err(check_refusal).ok()?;

    // Most mutations that leave a spec valid leave it as it was, and what follows is slow.
    static SEEN: Mutex<BTreeSet<Vec<u8>>> = Mutex::new(BTreeSet::new());
    let meaning = spec.meaning();
    let key = Sha256::digest(meaning.replace(root.path().to_str().unwrap(), "")).to_vec();
    if SEEN.lock().unwrap().insert(key) {
        syn::parse_file(&spec.emit().map_err(check_refusal).ok()?).expect("the generator emits Rust");
        // A tower's checks take seconds.
        if is_one_in(64, input) && !input.starts_with(b"pairings") {
            spec.check(ecmh_codegen::TRIALS).map_err(check_refusal).ok()?;
        }
    }

    if !input.contains(&b'\r')
        && str::from_utf8(input).is_ok_and(|text| !text.contains('\u{feff}'))
        && is_one_in(8, input)
    {
        let as_on_windows =
            |text: &[u8]| format!("\u{feff}{}", String::from_utf8_lossy(text).replace('\n', "\r\n")).into();
        write(root.path(), input, as_on_windows)?;
        assert!(Spec::load(&path).unwrap().meaning() == meaning, "a BOM and CRLF change the spec");
    }
    Some(())
}

fn check_refusal(error: Error) {
    let lines = fs::read(&error.place.path).unwrap().split(|&byte| byte == b'\n').count();
    assert!((1..=lines).contains(&error.place.line), "there is no such line: {error}");
    assert!(!error.cause.is_empty() && !error.cause.contains("please report"), "{error}");
}
