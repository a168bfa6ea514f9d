//! The inputs of the frozen files, as `cases.json` lists them.

use std::{collections::BTreeSet, fs, path::Path};

use ecmh::{Entry, Family, Hashing, LiveSet, Namespace, Projection, Settings};
use serde_json::Value;
use sha2::{Digest, Sha256};

pub type Set = BTreeSet<Vec<u8>>;

pub struct Case {
    pub name: String,
    /// The name of the certificate's file.
    pub certificate: String,
    pub namespace: Namespace,
    pub settings: Settings,
    pub hint: Vec<u8>,
    pub cells: usize,
    pub server: Set,
    pub client: Set,
    /// Items of neither set, which are taken out of the server's sketch and digest.
    pub removed: Set,
}

pub fn read(name: &str) -> Option<Vec<u8>> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/v1").join(name)).ok()
}

/// The cases whose family and hash mode this build has.
pub fn all() -> Vec<Case> {
    let list: Value = serde_json::from_slice(&read("cases.json").unwrap()).unwrap();
    let case = |name: &String| {
        let case = Case::new(&list, name);
        assert!(case.is_some() || !cfg!(feature = "all-families"), "the family of {name} is gone");
        case
    };
    list["cases"].as_object().unwrap().keys().filter_map(case).collect()
}

impl Case {
    fn new(list: &Value, name: &str) -> Option<Self> {
        let get = |key: &str| list["cases"][name].get(key).unwrap_or(&list["defaults"][key]);
        let (text, number) = (|key| get(key).as_str().unwrap(), |key| get(key).as_u64().unwrap());
        let named = |key| {
            let item =
                |name: &Value| const_hex::decode(list["items"][name.as_str().unwrap()].as_str().unwrap()).unwrap();
            get(key).as_array().unwrap().iter().map(item)
        };
        let common = || (0..number("common") as u32).map(|i| Sha256::digest(i.to_le_bytes()).to_vec());

        let mut settings = Settings::default();
        settings.inline = number("inline") as usize;
        settings.schedule_key = get("key").as_str().map(|key| const_hex::decode(key).unwrap().try_into().unwrap());
        settings.hashing = match number("mode") {
            0 => Hashing::Sha256,
            1 => Hashing::ProjectedIds(Projection::Gf2_127),
            #[cfg(feature = "all-families")]
            2 => Hashing::ProjectedIds(Projection::Fp127),
            #[cfg(feature = "all-families")]
            3 => Hashing::ProjectedIds(Projection::Fp130),
            _ => return None,
        };

        let (family, beacon): (Family, _) = (text("family").parse().ok()?, text("beacon").parse().unwrap());
        let certificate = format!("{}.cert", get("certificate").as_str().unwrap_or(family.name()));
        let namespace = match read(&certificate) {
            Some(file) => Namespace::from_certificate(&file).unwrap(),
            None => Namespace::derive(family, beacon, text("domain")).unwrap(),
        };
        assert_eq!((namespace.family(), namespace.beacon(), namespace.domain()), (family, beacon, text("domain")));

        Some(Self {
            name: name.into(),
            certificate,
            namespace,
            settings,
            hint: text("hint").into(),
            cells: number("cells") as usize,
            server: named("server").chain(common()).collect(),
            client: named("client").chain(common()).collect(),
            removed: named("removed").collect(),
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
        read(&name).unwrap_or_else(|| panic!("{name} is missing; see tests/data/v1/README.md"))
    }

    pub fn live(&self, items: &Set) -> LiveSet {
        let mut set = LiveSet::with_settings(&self.namespace, &self.settings).unwrap();
        set.insert_all(items);
        set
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
