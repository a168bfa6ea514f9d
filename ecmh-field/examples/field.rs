//! A field of one's own, from a spec of one line: here, that of Curve25519.

ecmh_field::field!(Fe, "examples/field.toml");

fn small(value: u32) -> Fe {
    let mut bytes = [0; Fe::BYTES];
    bytes[..4].copy_from_slice(&value.to_le_bytes());
    Fe::from_le_bytes(&bytes).expect("it is below the modulus")
}

fn main() {
    // The base point of RFC 7748 has u = 9, on v² = u³ + 486662u² + u.
    let u = small(9);
    let cubic = u * (u.square() + small(486662) * u + Fe::ONE);
    let v = cubic.sqrt().expect("the point is on the curve");
    assert_eq!(v.square(), cubic);

    // On the Edwards curve, the same point has y = 4/5.
    let y = (u - Fe::ONE) * (u + Fe::ONE).invert().expect("it is not zero");
    assert_eq!(y * small(5), small(4));
    println!("v = ±{v:?}\ny = {y:?}");
}
