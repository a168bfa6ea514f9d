//! Each rule on specs, with the last case that it accepts and the first that it refuses.

use std::{fs, path::Path};

use ecmh_codegen::{
    family::Family,
    formula::Node,
    spec::{Field, Kind, Reduction, is_prime},
};
use num_bigint::BigUint;
use tempfile::TempDir;

use crate::{SHIPPED, levels, tower};

fn shipped(name: &str) -> String {
    fs::read_to_string(Path::new(SHIPPED).join(format!("{name}.toml"))).unwrap()
}

/// A folder with a field over its bases, and a family `new` on it whose formulas are `new`.
fn specs(moduli: &[&str], family: &str, formulas: &str) -> TempDir {
    let root = levels(moduli);
    let write = |folder: &str, name: &str, text: &str| {
        fs::create_dir_all(root.path().join(folder)).unwrap();
        fs::write(root.path().join(folder).join(format!("{name}.toml")), text).unwrap();
    };
    write("families", "new", &format!("field = 'level{}'\nrepresentations = ['new']\n{family}", moduli.len() - 1));
    write("formulas", "new", formulas);
    root
}

fn field(moduli: &[&str]) -> Result<Field, String> {
    tower(moduli).map_err(|error| error.cause)
}

fn family(moduli: &[&str], family: &str, formulas: &str) -> Result<Family, String> {
    Family::load(&specs(moduli, family, formulas).path().join("families/new.toml")).map_err(|error| error.cause)
}

/// The cause is empty for a spec that is to be accepted.
#[track_caller]
fn assert_verdict<T>(result: Result<T, String>, cause: &str) {
    let found = result.err().unwrap_or_default();
    assert!(found.contains(cause) && found.is_empty() == cause.is_empty(), "{found:?}, not {cause:?}");
}

#[test]
fn an_expression_is_held_to_each_limit() {
    // The large part cancels, so that only the limit on the way there can refuse it.
    let around = |part: String| field(&[&format!("{part} - {part} + 7")]);
    let check = |part: &dyn Fn(usize) -> String, most: usize, cause| {
        assert_verdict(around(part(most)), "");
        [most + 1, most + 9].into_iter().for_each(|n| assert_verdict(around(part(n)), cause));
    };
    check(&|n| format!("z^{n}"), 2048, "too large");
    check(&|n| format!("2^{n}"), 2046, "too large");
    check(&|n| "0".repeat(n), 2048, "too large");
    check(&|n| format!("(0{})*1", String::from_iter((0..n).map(|k| format!("+z^{k}")))), 257, "too large");
    check(&|n| format!("{}1{}", "(".repeat(n), ")".repeat(n)), 16, "nest");
}

#[test]
fn a_field_is_held_to_each_limit() {
    let cases: [(&[&str], &str); 9] = [
        (&["2^768 - 825"], ""),
        (&["2^768 + 183"], "769 bits"),
        (&["-7"], "the modulus is -7;"),
        (&["2"], "the modulus is 2;"),
        (&["3"], ""),
        (&["4"], "composite"),
        (&["2^255 - 19", "x^2 - 9*2^123"], ""),
        (&["2^255 - 19", "x^2 - 2^127"], "too large"),
        (&["z^3 + z + 1", "z^2 + z + 1"], ""),
    ];
    cases.into_iter().for_each(|(moduli, cause)| assert_verdict(field(moduli), cause));

    // The file has 13 bytes beside the modulus.
    for (bytes, cause) in [(1 << 16, ""), ((1 << 16) + 1, "at most 65536 bytes"), (1 << 17, "at most 65536 bytes")] {
        assert_verdict(field(&[&format!("7{}", " ".repeat(bytes - 14))]), cause);
    }
}

#[test]
fn a_reduction_is_chosen_by_name() {
    for (name, expected) in [("Montgomery", Reduction::Montgomery), ("barrett", Reduction::Barrett)] {
        let field = Field::parse(Path::new("f.toml"), &format!("modulus = '103'\nreduction = '{name}'")).unwrap();
        assert!(matches!(field.kind, Kind::Odd(odd) if odd.reduction == Some(expected)));
    }
}

#[test]
fn primes_are_told_from_composites_on_both_sides_of_a_word() {
    for n in (0..200u64).chain((1 << 32) - 100..(1 << 32) + 100) {
        assert_eq!(is_prime(&n.into()), n > 1 && (2..=n.isqrt()).all(|d| n % d != 0), "{n}");
    }
    // A Carmichael number in Chernick's form, which passes Fermat's test to every base that is prime to it.
    let factors = |k: u32| [6, 12, 18].map(|m| BigUint::from(m * k + 1));
    let factors = (1 << 26..).map(factors).find(|factors| factors.iter().all(is_prime)).unwrap();
    assert!(!is_prime(&factors.iter().product()));
}

#[test]
fn each_model_is_held_to_the_fields_that_suit_it() {
    let cases: [(&str, &str, &[&str], &str); 14] = [
        ("binary", "", &["z^127 + z^63 + 1"], ""),
        ("binary", "", &["z^7 + z + 1"], "not been assessed"),
        ("binary", "experimental = true", &["z^7 + z + 1"], ""),
        ("edwards", "gls = true", &["7"], "for binary curves"),
        ("edwards", "", &["7", "x^3 - 2"], "prime field or a quadratic"),
        ("edwards", "", &["2^128 - 159"], ""),
        ("edwards", "", &["2^128 + 51"], "16 bytes"),
        ("edwards", "", &["2^64 - 59", "x^2 - 2"], ""),
        ("edwards", "", &["2^64 + 13", "x^2 - 2"], "16 bytes"),
        ("edwards", "", &["3"], ""),
        ("twisted", "", &["7"], "-1 to be a square"),
        ("twisted", "", &["7", "i^2 + 1"], ""),
        ("weierstrass", "", &["3"], "singular"),
        ("weierstrass", "", &["7"], ""),
    ];
    let formulas = [("binary", "unscaled"), ("edwards", "cached"), ("twisted", "niels"), ("weierstrass", "jacobian")];
    for (model, flags, moduli, cause) in cases {
        let formulas = shipped(&format!("formulas/{}", formulas.iter().find(|pair| pair.0 == model).unwrap().1));
        assert_verdict(family(moduli, &format!("model = '{model}'\n{flags}"), &formulas), cause);
    }
}

#[test]
fn products_by_a_are_dropped_only_where_it_is_one() {
    for (name, a_is_one) in [("binary127", true), ("binary122", false)] {
        let family = Family::load(&Path::new(SHIPPED).join(format!("families/{name}.toml"))).unwrap();
        let nodes = &family.representations[0].formula("add").nodes;
        assert_eq!(nodes.iter().any(|node| matches!(node, Node::TimesA(_))), !a_is_one, "{name}");
    }
}

/// The least that a description can have. Its formulas mean nothing.
const SKELETON: &str = r#"
model = "edwards"
point = "X, Y"
identity.result = "0, 1"
is_identity.result = "X"
negate.result = "-X, Y"
equals.result = "X1 - X2"
prepare.result = "x, y"
normalise.result = "X, Y"
sum = { cost = "1M", result = "X1*X2, Y1" }
"#;

#[test]
fn a_description_may_leave_out_only_what_follows_from_the_rest() {
    let with = |old: &str, new: &str| family(&["7"], "model = 'edwards'", &SKELETON.replace(old, new));
    let exception = |result: &str| format!("exceptions = [{{ zero = 'X1', result = '{result}' }}]");
    let addend = "addend = 'X, Y'\nnegate_addend.result = 'X, Y'\nidentity.";
    assert_verdict(with("cost", &format!("{}, cost", exception("X2, Y2"))), "");
    assert_verdict(with("cost", &format!("{}, cost", exception("double"))), "`[double]` is missing");
    assert_verdict(with("equals.", &format!("equals.{}\nequals.", exception("double"))), "`double` has no value");
    assert_verdict(with("\nidentity.", &format!("\n{addend}")), "`[add]` is missing");
    assert_verdict(with("point", "addend = 'X, Y'\npoint"), "`[negate_addend]` is missing");
    assert_verdict(with("prepare.", "prepare.invert = 'x'\nprepare."), "");
    assert_verdict(with("negate.", "negate.invert = 'X'\nnegate."), "unknown key `invert`");
}

#[test]
fn a_family_reports_its_costs() {
    let specs = specs(&["7"], "model = 'edwards'", SKELETON);
    let family = Family::load(&specs.path().join("families/new.toml")).unwrap();
    assert_eq!(family.representations[0].formula("double").outputs.len(), 2);
    let report = family.check(256).unwrap();
    assert!(report.starts_with("edwards curves over level0") && report.contains("double         1M"), "{report}");
}
