//! The specs of pairings, right and wrong.

use std::{fs, path::Path};

use ecmh_codegen::{folder, pairing::Pairing};

use crate::copy;

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ecmh-pairing/specs");

#[test]
fn every_shipped_pairing_passes_its_checks() {
    let specs = folder::specs(&Path::new(SHIPPED).join("pairings"), "*").unwrap();
    assert!(!specs.is_empty());
    specs.iter().for_each(|spec| drop(Pairing::load(spec).unwrap().check(576).unwrap()));
}

/// The error for a pairing, after one replacement in one of the files that it reads.
fn refusal(pairing: &str, file: &str, [old, new]: [&str; 2]) -> String {
    let copy = copy(SHIPPED, &["fields", "formulas", "hard-parts", "pairings"]);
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
