//! Native selection against a search that PARI counts, over many seeds.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use ecmh::{Beacon, Family, Namespace};
use sha2::{Digest, Sha256};

/// `first(curve, draws)` prints the index and order of the first curve whose order is twice a prime.
const SEARCH: &str = "
    at(bits, z) = subst(Pol(binary(bits)), 'x, z) + 0*z;
    low(c, z) = at(c % 2^61, z);
    first(curve, draws) = for(j = 1, #draws, \
        my(n = ellcard(ellinit(curve(draws[j])))); if(isprime(n/2), print(j - 1, \" \", n); return));
";

/// GF(2^122) as a tower, inside PARI's own presentation of that field.
const TOWER: &str = "
    one = ffgen(2^122)^0;
    z = polrootsmod(one*('x^61 + 'x^23 + 'x^15 + 'x^5 + 1))[1];
    u = polrootsmod(one*('x^2 + 'x + 1))[1];
";

/// `field` defines the generators, and `curve` gives the coefficients of the candidate drawn as the integer `c`.
fn agrees_with_pari(name: &str, suffix: &str, field: &str, curve: &str, seeds: u32) {
    let Ok(family) = name.parse::<Family>() else { return };
    let tag = Sha256::digest(format!("ephemeral-ecmh/curve/{suffix}"));
    let (mut script, mut expected) = (format!("{SEARCH}{field}\n"), String::new());
    for i in 0..seeds {
        let seed: [u8; 32] = Sha256::digest(format!("{name} {i}")).into();
        let selected = *Namespace::derive(family, Beacon::new(seed), "").unwrap().curve().unwrap();
        let draw = |j: u32| Sha256::digest([&tag[..], &tag, &seed, &[0; 32], &j.to_le_bytes()].concat());
        let draws: Vec<_> = (0..=selected.index).map(|j| u128::from_le_bytes(draw(j).as_chunks().0[0])).collect();
        script += &format!("first(c -> {curve}, {draws:?});\n");
        expected += &format!("{} {}\n", selected.index, selected.order());
    }

    let mut gp = Command::new("gp");
    let mut gp = gp.args(["-f", "-q", "-s", "64M"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    gp.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(gp.wait_with_output().unwrap().stdout).unwrap(), expected);
}

fn binary_families_agree_with_pari(seeds: u32) {
    let field = "z = ffgen(Mod(1, 2)*(x^127 + x^63 + 1));";
    agrees_with_pari("binary127", "gf2", field, "[1, 1, 0, 0, at(c % 2^127, z)]", seeds);
    let field = "z = ffgen(Mod(1, 2)*(x^109 + x^5 + x^4 + x^2 + 1));";
    agrees_with_pari("binary109", "gf2-109", field, "[1, 1, 0, 0, at(c % 2^109, z)]", seeds);
    agrees_with_pari("binary122", "gf2-122", TOWER, "[1, u, 0, 0, low(c, z) + low(c >> 64, z)*u]", seeds);
    agrees_with_pari("binary122-gls", "gf2-122-gls", TOWER, "[1, u, 0, 0, low(c, z)^4]", seeds);
}

#[test]
#[ignore = "needs gp"]
fn selection_agrees() {
    binary_families_agree_with_pari(2);
}

#[test]
#[ignore = "needs gp"]
fn selection_agrees_at_length() {
    binary_families_agree_with_pari(20);
}
