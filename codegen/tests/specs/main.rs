//! The generator on spec files, shipped and faulty.

#![cfg(all(feature = "curves", feature = "pairings"))]

mod curves;
mod limits;
mod pairings;
mod spelling;
mod towers;

use std::{fs, path::Path};

use ecmh_codegen::{Error, folder, spec::Field};
use tempfile::TempDir;

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ecmh/specs");

/// A copy of some folders of specs.
fn copy(root: &str, folders: &[&str]) -> TempDir {
    let copy = TempDir::new().unwrap();
    for name in folders {
        fs::create_dir(copy.path().join(name)).unwrap();
        for spec in folder::specs(&Path::new(root).join(name), "*").unwrap() {
            fs::copy(&spec, copy.path().join(name).join(spec.file_name().unwrap())).unwrap();
        }
    }
    copy
}

/// A folder whose `fields/` has `level0.toml` and so on: one spec for each modulus, over the one before it.
fn levels(moduli: &[&str]) -> TempDir {
    let root = TempDir::new().unwrap();
    fs::create_dir(root.path().join("fields")).unwrap();
    for (level, modulus) in moduli.iter().enumerate() {
        let base = if level == 0 { String::new() } else { format!("base = 'level{}'", level - 1) };
        fs::write(root.path().join(format!("fields/level{level}.toml")), format!("modulus = '{modulus}'\n{base}"))
            .unwrap();
    }
    root
}

/// The field with these moduli, from the bottom up.
fn tower(moduli: &[&str]) -> Result<Field, Error> {
    Field::load(&levels(moduli).path().join(format!("fields/level{}.toml", moduli.len() - 1)))
}
