//! The specs of towers, right and wrong.

use ecmh_codegen::spec::Field;

use crate::{levels, tower};

/// The moduli of some fields, each with its elements.
fn small_fields() -> [(&'static [&'static str], Vec<String>); 5] {
    let nine = Vec::from_iter((0..9).map(|n| format!("({} + {}*i)", n % 3, n / 3)));
    let below = |p: u32| Vec::from_iter((0..p).map(|n| n.to_string()));
    [(&["3"], below(3)), (&["5"], below(5)), (&["7"], below(7)), (&["13"], below(13)), (&["3", "i^2 + 1"], nine)]
}

/// Over q elements there are (q² − q)/2 irreducible monic quadratics, (q³ − q)/3 cubics and (q⁵ − q)/5 quintics.
#[test]
fn as_many_moduli_are_accepted_as_are_irreducible() {
    for (base, elements) in small_fields() {
        let (q, folder) = (elements.len(), levels(base));
        for degree in [2, 3, 5].into_iter().filter(|&degree| q.pow(degree) < 1000) {
            let is_accepted = |&n: &usize| {
                let terms = (0..degree).map(|e| format!(" + {}*x^{e}", elements[n / q.pow(e) % q]));
                let modulus = format!("x^{degree}{}", String::from_iter(terms));
                let text = format!("modulus = '{modulus}'\nbase = 'level{}'", base.len() - 1);
                let field = Field::parse(&folder.path().join("fields/top.toml"), &text);
                field.inspect_err(|error| assert!(error.cause.contains("reducible"), "{error}")).is_ok()
            };
            assert_eq!((0..q.pow(degree)).filter(is_accepted).count(), (q.pow(degree) - q) / degree as usize);
        }
    }
}

/// x⁴ + a·x² + b is irreducible just when x² is a non-square of the quadratic extension that is not in the base. There
/// are (q² − 1)/2 of those, in conjugate pairs.
#[test]
fn as_many_quartics_are_accepted_as_are_irreducible() {
    for (base, elements) in small_fields() {
        let q = elements.len();
        let quartic = |n: &usize| format!("x^4 + {}*x^2 + {}", elements[n / q], elements[n % q]);
        let is_accepted = |n: &usize| tower(&[base, &[&quartic(n)]].concat()).is_ok();
        assert_eq!((0..q * q).filter(is_accepted).count(), (q * q - 1) / 4);
    }
}

#[test]
fn the_modulus_that_an_error_offers_works() {
    let faults: [&[&str]; 11] = [
        &["4"],
        &["1001"],
        &["2^88 - 1"],
        &["2^100 + 1"],
        &["3", "x^3 - 1"],
        &["7", "x^4 - 3"],
        &["7", "x^4 + x + 1"],
        &["2^31 - 2^24 + 1", "x^4 - 2"],
        &["2^31 - 2^24 + 1", "x^5 - 2"],
        &["7", "i^2 + 1", "v^2 - 3"],
        &["7", "i^2 + 1", "v^3 - 1"],
    ];
    for moduli in faults {
        let cause = tower(moduli).unwrap_err().cause;
        let offer = cause.split('"').nth(1).unwrap_or_else(|| panic!("{cause}"));
        tower(&[&moduli[..moduli.len() - 1], &[offer]].concat()).unwrap();
    }
    assert!(tower(faults[7]).unwrap_err().cause.ends_with("\"x^4 - 3\" would work"));
}

#[test]
fn an_extension_takes_constant_time_from_its_base() {
    let root = levels(&["7"]);
    let folder = root.path().join("fields");
    std::fs::write(folder.join("secret.toml"), "modulus = '7'\nconstant_time = true").unwrap();
    let cases = [("level0", "", false), ("secret", "", true), ("level0", "true", true), ("secret", "false", false)];
    for (base, value, expected) in cases {
        let key = if value.is_empty() { "" } else { "constant_time =" };
        let field =
            Field::parse(&folder.join("top.toml"), &format!("modulus = 'i^2 + 1'\nbase = '{base}'\n{key}{value}"));
        assert_eq!(field.unwrap().constant_time, expected);
    }
}

#[test]
fn an_extension_does_not_take_the_generator_of_its_base() {
    let root = levels(&["7"]);
    let folder = root.path().join("fields");
    std::fs::write(folder.join("named.toml"), "modulus = '7'\ngenerator = '5'").unwrap();
    let over = |base| Field::parse(&folder.join("top.toml"), &format!("modulus = 'i^2 + 1'\nbase = '{base}'"));
    assert_eq!(over("named").unwrap().kind, over("level0").unwrap().kind);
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
        (&["7", "x^6 + 4"], "level1.toml:1", "degree 2 to 5"),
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
