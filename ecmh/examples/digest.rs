//! A digest follows a multiset through changes in any order, is stored, and is put together from shards.

use ecmh::{Beacon, Digest, Namespace};

fn main() -> Result<(), ecmh::Error> {
    // On a beacon's curve, a digest is good for that epoch only. One that must last takes a fixed family, with the
    // feature `all-families`: `Namespace::fixed("ristretto255".parse()?, "example.org/stock")`.
    let beacon: Beacon = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f".parse()?;
    let namespace = Namespace::new(beacon)?;

    let mut stock = Digest::new(&namespace);
    stock.insert_all(["bolt", "bolt", "nut", "washer"]);
    let stored = stock.to_bytes();

    // The items need not be at hand to go on.
    let mut stock = Digest::from_bytes(&namespace, &stored)?;
    stock.remove("washer");
    stock.insert("screw");

    let (mut east, mut west) = (Digest::new(&namespace), Digest::new(&namespace));
    east.insert_all(["screw", "bolt"]);
    west.insert_all(["nut", "bolt"]);
    east.merge(&west)?;
    assert_eq!(east, stock);

    // Copies count.
    east.remove("bolt");
    assert_ne!(east, stock);
    println!("{stock}");
    Ok(())
}
