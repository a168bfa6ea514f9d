//! The specs of towers and pairings, right and wrong.

use std::{fs, path::PathBuf};

use ecmh_codegen::spec::Field;
use tempfile::TempDir;

/// A folder with a spec for each of these moduli, from the bottom up, and the path of the last.
fn written(moduli: &[&str]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = |level: usize| folder.path().join(format!("level{level}.toml"));
    for (level, modulus) in moduli.iter().enumerate() {
        let base = if level == 0 { String::new() } else { format!("base = 'level{}'", level - 1) };
        fs::write(path(level), format!("modulus = '{modulus}'\n{base}")).unwrap();
    }
    let top = path(moduli.len() - 1);
    (folder, top)
}

fn tower(moduli: &[&str]) -> Result<Field, ecmh_codegen::Error> {
    Field::load(&written(moduli).1)
}

/// Over q elements there are (q² − q)/2 irreducible monic quadratics, and (q³ − q)/3 cubics.
#[test]
fn as_many_moduli_are_accepted_as_are_irreducible() {
    let nine = Vec::from_iter((0..9).map(|n| format!("({} + {}*i)", n % 3, n / 3)));
    let [five, seven] = [5, 7].map(|p| Vec::from_iter((0..p).map(|n| n.to_string())));
    for (base, elements) in [(&["5"][..], five), (&["7"], seven), (&["3", "i^2 + 1"], nine)] {
        let (q, (folder, _)) = (elements.len(), written(base));
        for degree in [2, 3] {
            let is_accepted = |&n: &usize| {
                let terms = (0..degree).map(|e| format!(" + {}*x^{e}", elements[n / q.pow(e) % q]));
                let modulus = format!("x^{degree}{}", String::from_iter(terms));
                let text = format!("modulus = '{modulus}'\nbase = 'level{}'", base.len() - 1);
                let field = Field::parse(&folder.path().join("top.toml"), &text);
                field.inspect_err(|error| assert!(error.cause.contains("reducible"), "{error}")).is_ok()
            };
            assert_eq!((0..q.pow(degree)).filter(is_accepted).count(), (q.pow(degree) - q) / degree as usize);
        }
    }
}

#[test]
fn spelling_changes_no_tower() {
    let kind = |moduli: [&str; 3]| tower(&[&["19"], &moduli[..]].concat()).unwrap().kind;
    let plain = kind(["u^2 + 1", "v^3 - (1 + u)", "w^2 - v"]);
    assert_eq!(plain, kind(["i*i + 20", "u^3 + i^2 + i^3", "-u + x^2"]));
    assert_eq!(plain, kind(["u^2 + 1", "v^3 - 1 - u", "w^2 - v - v^3 + u + 1"]));
}

#[test]
fn a_faulty_tower_is_refused_at_its_line() {
    let cases: [(&[&str], &str, &str); 9] = [
        (&["7", "x^4 + 3"], "level1.toml:1", "quadratic or cubic"),
        (&["7", "2*x^3 + 1"], "level1.toml:1", "monic"),
        (&["7", "5"], "level1.toml:1", "one new letter"),
        (&["7", "i^2 + 1", "v^3 - u"], "level2.toml:1", "one new letter"),
        (&["7", "i^2 + 1", "v^2 - 3"], "level2.toml:1", "reducible over level1"),
        (&["7", "u^3 - 2", "v^3 - u", "w^2 - v"], "level3.toml:1", "degree 18"),
        (&["5", "a^2 - 2", "b^2 - a", "c^2 - b", "d^2 - c"], "level1.toml:2", "at most 3 extensions"),
        (&["2^255 - 19", "x^3 - 2^200"], "level1.toml:1", "too large"),
        (&["z^3 + z + 1", "u^2 + u + 1", "v^2 + v + u"], "level2.toml:1", "one extension"),
    ];
    for (moduli, place, cause) in cases {
        let message = tower(moduli).unwrap_err().to_string();
        assert!(message.contains(place) && message.contains(cause), "{message}");
    }
}

#[cfg(feature = "pairings")]
mod pairings {
    use std::path::Path;

    use ecmh_codegen::{folder, pairing::Pairing};

    use super::*;

    const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ecmh-pairing/specs");

    #[test]
    fn every_shipped_pairing_passes_its_checks() {
        let specs = folder::specs(&Path::new(SHIPPED).join("pairings"), "*").unwrap();
        assert!(!specs.is_empty());
        specs.iter().for_each(|spec| drop(Pairing::load(spec).unwrap().check(576).unwrap()));
    }

    /// The error for a pairing, after one replacement in one of the files that it reads.
    fn refusal(pairing: &str, file: &str, [old, new]: [&str; 2]) -> String {
        let copy = TempDir::new().unwrap();
        for name in ["fields", "formulas", "hard-parts", "pairings"] {
            fs::create_dir(copy.path().join(name)).unwrap();
            for spec in folder::specs(&Path::new(SHIPPED).join(name), "*").unwrap() {
                fs::copy(&spec, copy.path().join(name).join(spec.file_name().unwrap())).unwrap();
            }
        }
        let path = copy.path().join(format!("{file}.toml"));
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
        Pairing::load(&copy.path().join(format!("pairings/{pairing}.toml"))).map(drop).expect_err(new).to_string()
    }

    #[test]
    fn a_faulty_pairing_is_refused_with_its_cause() {
        let (spec, hard) = ("pairings/bls12_381", "hard-parts/bls12");
        let cases = [
            (hard, ["/ B", "* B"], "not the power by (3)"),
            (hard, ["B^(p^2)", "B^p"], "not the power by (3)"),
            (hard, ["multiple = \"3", "multiple = \"1"], "not the power by (1)"),
            (hard, ["multiple = \"3", "multiple = \"0"], "send every pairing to 1"),
            (hard, ["A^x *", "A^(x/7) *"], "bls12.toml:7: 7 does not divide"),
            (hard, ["A^x *", "A^x +"], "bls12.toml:7: powers of `m` can be"),
            (hard, ["A^x *", "D^x *"], "bls12.toml:7: `D` has no value"),
            (hard, ["A^x *", "A^x^x *"], "bls12.toml:7: expected `+`"),
            (hard, ["A^x *", "A^(x^x) *"], "bls12.toml:7: an integer has at most"),
            (hard, ["B = ", "A = "], "bls12.toml:7: `A` already has a value"),
            (spec, ["0xd2", "0xd3"], "the order must be a prime"),
            (spec, ["x12", "x6"], "choose such a tower"),
            (spec, ["\"bls12\"", "\"bls13\""], "bls12_381.toml:4: cannot read"),
            (spec, ["\"-1\"", "\"1\""], "r must divide"),
            (spec, ["\"x\", \"-1\"", "\"(x^4 - x^2 + 1)*2^70 - x\", \"1\""], "exceptional"),
            (spec, ["\"x\", \"-1\"", "\"0\", \"0\""], "degenerate"),
            (spec, ["\"x\", ", ""], "two integers"),
        ];
        for (file, replacement, cause) in cases {
            let message = refusal("bls12_381", file, replacement);
            assert!(message.contains(cause), "{replacement:?}: {message}");
        }
        assert!(refusal("bw6_633", "pairings/bw6_633", ["ht = -7", "ht = -5"]).contains("not the power"));
    }
}
