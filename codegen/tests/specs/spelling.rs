//! Spec files as people write them, rightly and wrongly.

use std::{fs, path::Path};

use ecmh_codegen::{family::Family, folder, spec::Field};
use tempfile::TempDir;

use crate::{SHIPPED, copy};

/// A copy of the shipped specs, with some files added.
fn specs_with(files: &[(&str, &str)]) -> TempDir {
    let copy = copy(SHIPPED, &["fields", "formulas", "families"]);
    files.iter().for_each(|(path, text)| fs::write(copy.path().join(path), text).unwrap());
    copy
}

fn parse(text: &str) -> Result<Field, ecmh_codegen::Error> {
    Field::parse(&Path::new(SHIPPED).join("fields/new.toml"), text)
}

#[test]
fn spelling_changes_nothing() {
    let spellings = [
        [
            "modulus = \"z^127 + z^63 + 1\"",
            "\u{feff}# mine\r\n\r\nmodulus='1+x^63 +x ^ 127'\r\n",
            "modulus = \"T^63+T^127+T^0\"",
        ],
        ["modulus = \"2^127 - 1\"", "modulus = \"−1 + 2^127\"", "modulus = \"0x7FFFFFFF ffffffff_ffffffff ffffffff\""],
        [
            "base = \"fp61\"\nmodulus = \"i^2 + 1\"",
            "modulus = \"1 + x*x\"\nbase = \"fp61.toml\"",
            "base = \"fp61\"\nmodulus = \"i^2 - (2^61 - 2)\"",
        ],
        [
            "base = \"gf2_61\"\nmodulus = \"u^2 + u + z^3 + 1\"",
            "base = \"gf2_61\"\nmodulus = \"1 + z^3 + t + t^2\"",
            "base = \"gf2_61\"\nmodulus = \"u*(u + 1) + z^3 + 1\"",
        ],
    ];
    for texts in spellings {
        let [first, second, third] = texts.map(|text| parse(text).unwrap().kind);
        assert!(first == second && first == third, "{texts:?}");
    }
}

#[test]
fn a_faulty_field_is_refused_with_its_line_and_cause() {
    let long = format!("modulus = \"{}\"", "9".repeat(50_000));
    let nested = format!("modulus = \"{}3\"", "(".repeat(50_000));
    let cases = [
        ("\n\nmodulus = \"z^127 + z^2 + 1\"", 3, "reducible"),
        ("modulus = \"z^572 + z^5 + 1\"", 1, "from 3 to 571"),
        ("modulus = \"z^163 + z^7 + 1\"", 1, "z^163 + z^7 + z^6 + z^3 + 1 would do"),
        ("modulus = \"z^127 + x^63 + 1\"", 1, "more than one letter"),
        ("modulus = \"z^127 + z^63 + z^63 + 1\"", 1, "written once"),
        ("modulus = \"z^127 z^63 + 1\"", 1, "expected `+`"),
        ("modulus = \"z^127 + z^63 +\"", 1, "at the end"),
        ("modulus = \"2**127 - 1\"", 1, "expected a number"),
        ("modulus = \"z127 + z + 1\"", 1, "not a single letter"),
        ("modulus = \"_^127 + _ + 1\"", 1, "not a single letter"),
        ("modulus = \"z^n + z + 1\"", 1, "an exponent is a number"),
        ("modulus = \"(2^127 + 1)/3\"", 1, "`/` has no meaning"),
        ("modulus = \"(2^127 - 1\"", 1, "expected `)`"),
        ("modulus = \"2^128 + 1\"", 1, "composite"),
        // A strong pseudoprime to every prime base up to 41.
        ("modulus = \"3317044064679887385961981\"", 1, "composite"),
        ("modulus = \"2\"", 1, "odd prime"),
        ("modulus = \"1 - 2^127\"", 1, "odd prime"),
        ("modulus = \"2^99999999\"", 1, "too large"),
        ("modulus = \"(2^1000)^1000\"", 1, "too large"),
        ("modulus = \"(a + b + c + d)^1000\"", 1, "too large"),
        ("modulus = \"2^1279 - 1\"", 1, "too large"),
        (&long, 1, "too large"),
        (&nested, 1, "nest"),
        ("# mine\nmodulos = \"103\"", 2, "unknown key `modulos`"),
        ("modulus = 103", 1, "in quotes"),
        ("\nmodulus = 2^127 - 1", 2, "key = \"value\""),
        ("", 1, "`modulus` is missing"),
        ("modulus = \"103\"\nreduction = \"montgomry\"", 2, "unknown reduction"),
        ("modulus = \"z^3 + z + 1\"\nreduction = \"barrett\"", 2, "only the spec of a prime field"),
        ("modulus = \"103\"\nconstant_time = \"true\"", 2, "true or false"),
        // 3 is no square, but it is a cube.
        ("modulus = \"103\"\ngenerator = \"3\"", 2, "\"5\" would work"),
        ("modulus = \"103\"\ngenerator = \"0\"", 2, "\"5\" would work"),
        ("modulus = \"z^3 + z + 1\"\ngenerator = \"2\"", 2, "only the spec of a prime field"),
        ("modulus = \"i^2 + 1\"\nbase = \"fp62\"", 2, "cannot read"),
        ("modulus = \"i^2 + 1\"\nbase = \"../fields/fp61\"", 2, "in the same folder"),
        ("modulus = \"i^2 + 1\"", 1, "needs `base`"),
        ("base = \"fp64\"\nmodulus = \"i^2 + 1\"", 2, "reducible"),
        ("base = \"gf2_61\"\nmodulus = \"u^2 + u + z\"", 2, "trace 0"),
        ("base = \"gf2_61\"\nmodulus = \"u^2 + 1\"", 2, "u^2 + u + c"),
    ];
    assert!(parse(&format!("modulus = \"7{}\"", "+0".repeat(30_000))).is_ok());
    for (text, line, cause) in cases {
        let message = parse(text).map(|field| field.kind).unwrap_err().to_string();
        assert!(message.contains(&format!("new.toml:{line}: ")) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_field_cannot_be_its_own_base() {
    let specs = specs_with(&[("fields/loop.toml", "base = \"loop\"\nmodulus = \"i^2 + 1\"")]);
    assert!(Field::load(&specs.path().join("fields/loop.toml")).is_err());
}

/// `.ci/extended generator` runs them with all their trials.
#[test]
fn every_shipped_spec_passes_its_checks() {
    let specs = specs_with(&[("fields/gf2_254.toml", "base = \"gf2_127\"\nmodulus = \"u^2 + u + z^3 + 1\"")]);
    for spec in folder::specs(&specs.path().join("fields"), "*").unwrap() {
        Field::load(&spec).unwrap().check(256).unwrap();
    }
    for spec in folder::specs(&specs.path().join("families"), "*").unwrap() {
        Family::load(&spec).unwrap().check(256).unwrap();
    }
}

#[test]
fn each_kind_of_spec_is_known_by_its_keys() {
    use ecmh_codegen::Spec;

    let load = |name: &str| Spec::load(&Path::new(SHIPPED).join(format!("{name}.toml")));
    assert!(matches!(load("fields/fp61x2"), Ok(Spec::Field(_))));
    assert!(matches!(load("families/binary127"), Ok(Spec::Family(_))));
    assert!(matches!(load("curves/secp256k1"), Ok(Spec::Curve(_))));
    assert!(matches!(load("../../ecmh-pairing/specs/pairings/bls12_381"), Ok(Spec::Pairing(_))));
    assert!(load("formulas/unscaled").is_err_and(|error| error.cause.contains("formulas need a field")));
}

#[test]
#[cfg(feature = "cli")]
fn the_commands_exit_with_0_or_2() {
    // A file may have any name, even one that no type can.
    let specs = specs_with(&[("self.toml", "modulus = '103'"), ("bad.toml", "\nmodulus = '105'")]);
    for (command, part) in [("check", "Proved"), ("emit", "pub struct Field(")] {
        let run = |spec| {
            let mut binary = std::process::Command::new(env!("CARGO_BIN_EXE_ecmh-codegen"));
            binary.current_dir(specs.path()).args([command, spec]).output().unwrap()
        };
        let (good, bad) = (run("self.toml"), run("bad.toml"));
        assert!(good.status.success() && String::from_utf8(good.stdout).unwrap().contains(part));
        assert!(
            bad.status.code() == Some(2) && bad.stdout.is_empty() && bad.stderr.starts_with(b"error: bad.toml:2: ")
        );
    }
}

/// The mixed additions of "Ephemeral ECMH", and whether each is complete.
#[test]
fn operation_counts_are_the_study_s() {
    let table = [
        ("binary127", "extended", "8M + 2S + 2m", true),
        ("binary127", "lambda", "8M + 2S", false),
        ("binary109", "lambda-w", "8M + 2S", false),
        ("binary127", "unscaled", "7M + 2S", true),
        ("binary122", "unscaled", "7M + 2S", true),
        ("edwards127", "cached", "8M", true),
        ("weier127", "projective", "11M + 2m", false),
        ("weier127", "jacobian", "7M + 4S", false),
        ("twisted128", "niels", "7M", true),
    ];
    for (family, name, cost, is_branch_free) in table {
        let family = Family::load(&Path::new(SHIPPED).join(format!("families/{family}.toml"))).unwrap();
        let representation = family.representations.iter().find(|representation| representation.name == name).unwrap();
        assert_eq!(representation.cost("add").to_string(), cost, "{name}");
        assert_eq!(representation.exceptions("add").is_empty(), is_branch_free, "{name}");
    }
}

#[test]
fn a_faulty_description_is_refused_with_its_line_and_cause() {
    let cases = [
        ("[add]\ncost = \"1M\"\nresult = \"X1*u2, S1*v2, Z1^2\"", 3, "declared to cost 1M, but costs 2M + 1S"),
        ("[add]\ncost = \"1M\"\nresult = \"b*X1*u2, S1, Z1\"", 3, "costs 1M + 1m"),
        ("[add]\nresult = \"X1, S1, Z1\"", 2, "`cost` is missing"),
        ("[add]\ncost = \"seven\"\nresult = \"X1, S1, Z1\"", 3, "not a count"),
        ("[negate]\nresult = \"X, S\"", 3, "3 values are needed"),
        ("[negate]\nsteps = '''\nT = X*Z\nU = T*Y\n'''\nresult = \"X, U, Z\"", 5, "`Y` has no value"),
        ("[negate]\nsteps = \"X = S\"\nresult = \"X, S, Z\"", 3, "already has a value"),
        ("[negate]\nresult = \"X/Z, S, Z\"", 3, "an expression has"),
        ("[negate]\nresult = \"X^3, S, Z\"", 3, "an expression has"),
        ("[negate]\nresult = \"X^21, S, Z\"", 3, "an expression has"),
        ("[negate]\nsteps = \"X² = S\"\nresult = \"X, S, Z\"", 3, "a step reads"),
        ("point = \"X², S, Z\"", 2, "not a name in ASCII"),
        ("point = \"X S, Z\"", 2, "not a name in ASCII"),
        ("point = \"X, S, X\"", 2, "`X` already has a value"),
        ("point = \"X, beta, Z\"", 2, "`beta` already has a value"),
        ("addend = \"a, v\"", 2, "`a` already has a value"),
        ("[negation]\nresult = \"X, S, Z\"", 2, "unknown key"),
    ];
    let family = "model = \"binary\"\nfield = \"gf2_127\"\nrepresentations = [\"new\"]";
    for (text, line, cause) in cases {
        let specs =
            specs_with(&[("families/f.toml", family), ("formulas/new.toml", &format!("like = \"unscaled\"\n{text}"))]);
        let message =
            Family::load(&specs.path().join("families/f.toml")).map(|family| family.name).unwrap_err().to_string();
        assert!(message.contains(&format!("new.toml:{line}: ")) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_description_is_like_only_a_whole_one() {
    let family = "model = 'binary'\nfield = 'gf2_127'\nrepresentations = ['new']";
    let specs = specs_with(&[("families/f.toml", family), ("formulas/new.toml", "like = 'lambda-w'")]);
    let error = Family::load(&specs.path().join("families/f.toml")).map(|family| family.name).unwrap_err();
    assert!(error.cause.contains("`lambda-w` is itself like `lambda`"), "{error}");
}

#[test]
fn a_family_must_suit_its_field() {
    let cases = [
        ("model = \"binary\"\nfield = \"gf2_61\"", "experimental = true"),
        ("model = \"binary\"\nfield = \"gf2_8\"\nexperimental = true", "odd degree"),
        ("model = \"binary\"\nfield = \"fp127\"", "another characteristic"),
        ("model = \"binary\"\nfield = \"gf2_127\"\ngls = true", "quadratic extension"),
        ("model = \"binary\"\nfield = \"gf2_127\"\nmap = \"swu\"", "not a map"),
        ("model = \"edwards\"\nfield = \"fp127\"", "not a model for this family"),
    ];
    for (text, cause) in cases {
        let family = format!("{text}\nrepresentations = [\"unscaled\"]");
        let specs =
            specs_with(&[("families/f.toml", &family), ("fields/gf2_8.toml", "modulus = \"z^8 + z^4 + z^3 + z + 1\"")]);
        let message = Family::load(&specs.path().join("families/f.toml")).map(|family| family.name).unwrap_err().cause;
        assert!(message.contains(cause), "{message}");
    }
}
