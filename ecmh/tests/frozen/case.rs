//! The inputs of the frozen files, as each folder's `cases.json` lists them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use ecmh::{Entry, Family, Hashing, Layout, Namespace, Settings};
use serde_json::Value;
use sha2::{Digest, Sha256};

pub type Set = BTreeSet<Vec<u8>>;

pub struct Case {
    pub version: u8,
    /// The folder, and the name of the case's files in it.
    pub name: String,
    /// The certificate's file, which is always among those of version 1.
    pub certificate: String,
    pub namespace: Namespace,
    pub settings: Settings,
    pub hint: Vec<u8>,
    pub cells: usize,
    pub server: Set,
    pub client: Set,
    /// Items of neither set, which are taken out of the server's sketch and digest.
    pub removed: Set,
    /// Whether the client of a session gives its own items, and whether it restarts.
    pub push: bool,
    pub restart: bool,
    /// The difference that it expects.
    pub guess: Option<usize>,
}

pub fn read(name: &str) -> Option<Vec<u8>> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).ok()
}

/// Keeps what a file would hold today, for whoever adds a case, and returns its path.
pub fn propose(name: &str, bytes: &[u8]) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("frozen").join(name);
    fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, bytes)).unwrap();
    path
}

/// The cases of every folder whose family and hash mode this build has.
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let (mut cases, mut namespaces) = (Vec::new(), BTreeMap::new());
    for folder in ["v1", "v2", "sessions"] {
        let list: Value = serde_json::from_slice(&read(&format!("{folder}/cases.json")).unwrap()).unwrap();
        for name in list["cases"].as_object().unwrap().keys() {
            let case = Case::new(&list, folder, name, &mut namespaces);
            assert!(case.is_some() || !cfg!(feature = "all-families"), "the family of {name} is gone");
            cases.extend(case);
        }
    }
    cases
});

/// Those of sketches and streams.
pub fn all() -> impl Iterator<Item = &'static Case> {
    CASES.iter().filter(|case| case.name.starts_with('v'))
}

pub fn of_sessions() -> impl Iterator<Item = &'static Case> {
    CASES.iter().filter(|case| case.name.starts_with("sessions"))
}

pub fn of_version(version: u8) -> impl Iterator<Item = &'static Case> {
    all().filter(move |case| case.version == version)
}

pub fn named(name: &str) -> &'static Case {
    all().find(|case| case.name == name).unwrap()
}

impl Case {
    /// `namespaces` keeps those of the certificates that have been verified.
    fn new(list: &Value, folder: &str, name: &str, namespaces: &mut BTreeMap<String, Namespace>) -> Option<Self> {
        let get = |key: &str| list["cases"][name].get(key).unwrap_or(&list["defaults"][key]);
        let (text, number) = (|key| get(key).as_str().unwrap(), |key| get(key).as_u64().unwrap());
        let named = |key| {
            let item =
                |name: &Value| const_hex::decode(list["items"][name.as_str().unwrap()].as_str().unwrap()).unwrap();
            get(key).as_array().into_iter().flatten().map(item)
        };
        let common = || (0..number("common") as u32).map(|i| Sha256::digest(i.to_le_bytes()).to_vec());

        let version = if folder == "v1" { 1 } else { 2 };
        let mut settings = Settings::new(if version == 1 { Layout::Walk } else { Layout::Trees });
        settings.inline = number("inline") as usize;
        settings.schedule_key = get("key").as_str().map(|key| const_hex::decode(key).unwrap().try_into().unwrap());
        let modes = ["sha256", "projected-gf2_127", "projected-fp127", "projected-fp130"];
        settings.hashing = Hashing::from_name(modes[number("mode") as usize]).ok()?;

        let (family, beacon): (Family, _) = (text("family").parse().ok()?, text("beacon").parse().unwrap());
        let certificate = format!("v1/{}.cert", get("certificate").as_str().unwrap_or(family.name()));
        let namespace = namespaces.entry(certificate.clone()).or_insert_with(|| match read(&certificate) {
            Some(file) => Namespace::from_certificate(&file).unwrap(),
            None => Namespace::derive(family, beacon, text("domain")).unwrap(),
        });
        assert_eq!((namespace.family(), namespace.beacon(), namespace.domain()), (family, beacon, text("domain")));

        Some(Self {
            version,
            name: format!("{folder}/{name}"),
            certificate,
            namespace: namespace.clone(),
            settings,
            hint: text("hint").into(),
            cells: get("cells").as_u64().unwrap_or(0) as usize,
            server: named("server").chain(common()).collect(),
            client: named("client").chain(common()).collect(),
            removed: named("removed").collect(),
            push: get("push") == true,
            restart: get("restart") == true,
            guess: get("guess").as_u64().map(|guess| guess as usize),
        })
    }

    /// The messages of `NAME.txt` that have this label, in order.
    pub fn lines(&self, label: &str) -> Vec<Vec<u8>> {
        let text = String::from_utf8(self.file("txt")).unwrap();
        let labelled = text.lines().filter_map(|line| line.strip_prefix(label)?.strip_prefix(' '));
        labelled.map(|bytes| const_hex::decode(bytes).unwrap()).collect()
    }

    pub fn file(&self, extension: &str) -> Vec<u8> {
        let name = format!("{}.{extension}", self.name);
        read(&name).unwrap_or_else(|| panic!("{name} is missing; see the README of its folder"))
    }

    /// What cells tell of an item.
    pub fn symbol(&self, item: &[u8]) -> Entry {
        if item.len() > self.settings.inline {
            Entry::Sha256(Sha256::digest(item).into())
        } else {
            Entry::Item(item.into())
        }
    }
}
