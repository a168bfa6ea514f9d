//! A target and a CPU, and the probes' listing for them.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, bail};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::{instruction::Architecture, output, workspace};

const LISTING: &str = "probes.s";

/// What a listing depends on, beside the compiler and its flags.
const SOURCES: [&str; 8] = [
    "Cargo.toml",
    "Cargo.lock",
    "codegen/src",
    "ecmh-field/src",
    "ecmh-macros/src",
    "ecmh/src",
    "ecmh/specs",
    "asm-probes/probes/src",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    targets: Vec<Target>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Target {
    name: String,
    triple: String,
    cpus: Vec<String>,
}

/// One way to compile the probes.
#[derive(Clone, Debug)]
pub struct Configuration {
    /// `TARGET/CPU`.
    pub name: String,
    /// The target.
    pub triple: String,
    flags: Vec<String>,
}

impl Configuration {
    /// Those of `configurations.toml`, and `host/native`.
    pub fn all() -> Result<Vec<Self>> {
        let File { mut targets } = toml::from_str(include_str!("../configurations.toml"))?;
        let host = output(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().to_owned();
        targets.push(Target { name: "host".into(), triple: host, cpus: vec!["native".into()] });
        Ok(targets.iter().flat_map(|target| target.cpus.iter().map(move |cpu| Self::new(target, cpu))).collect())
    }

    fn new(target: &Target, cpu: &str) -> Self {
        let mut parts = cpu.split('+');
        let model = parts.next().filter(|&model| model != "default").map(|model| format!("-Ctarget-cpu={model}"));
        let flags = model.into_iter().chain(parts.map(|feature| format!("-Ctarget-feature=+{feature}"))).collect();
        Self { name: format!("{}/{cpu}", target.name), triple: target.triple.clone(), flags }
    }

    /// The architecture of the target.
    pub fn architecture(&self) -> Result<Architecture> {
        match self.triple.split('-').next() {
            Some("x86_64") => Ok(Architecture::X86),
            Some("aarch64") => Ok(Architecture::Arm),
            _ => bail!("listings for {} cannot be read; choose an x86-64 or AArch64 target", self.triple),
        }
    }

    /// Whether the toolchain has the target's standard library.
    pub fn is_installed(&self) -> Result<bool> {
        let folder = output(Command::new("rustc").args(["--print", "target-libdir", "--target", &self.triple]))?;
        Ok(Path::new(folder.trim()).is_dir())
    }

    /// The path of the listing, which is compiled unless it is in the cache.
    pub fn compile(&self) -> Result<PathBuf> {
        let target_folder = workspace().join("target/asm-probes");
        let cache = target_folder.join("cache").join(self.name.replace('/', "-"));
        let folder = cache.join(self.fingerprint()?);
        if folder.exists() {
            return Ok(folder.join(LISTING));
        }
        if cache.exists() {
            fs::remove_dir_all(&cache)?;
        }
        // A name that Cargo has not seen makes it compile, and keeps half-written files out of the cache.
        let partial = cache.join(format!("partial-{}", std::process::id()));
        fs::create_dir_all(&partial)?;

        eprintln!("compiling the probes for {}", self.name);
        let mut cargo = Command::new("cargo");
        cargo.current_dir(workspace()).env("RUSTFLAGS", "").env_remove("CARGO_ENCODED_RUSTFLAGS");
        cargo.args(["rustc", "-q", "--release", "-p", "probes", "--features", "instantiate", "--target", &self.triple]);
        cargo.arg("--target-dir").arg(&target_folder).args(["--", "-Ccodegen-units=1", "-Csymbol-mangling-version=v0"]);
        output(cargo.args(&self.flags).arg(format!("--emit=asm={}", partial.join(LISTING).display())))?;
        fs::rename(partial, &folder)?;
        Ok(folder.join(LISTING))
    }

    fn fingerprint(&self) -> Result<String> {
        let mut hasher = Sha256::new_with_prefix(output(Command::new("rustc").arg("-vV"))?);
        hasher.update(format!("{self:?}"));
        for entry in SOURCES.iter().flat_map(|source| WalkDir::new(workspace().join(source)).sort_by_file_name()) {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.update(entry.file_name().as_encoded_bytes());
                hasher.update(Sha256::digest(fs::read(entry.path())?));
            }
        }
        Ok(const_hex::encode(&hasher.finalize()[..8]))
    }
}
