//! The points and cells of `v2/steps.txt`, read from the stream of each item alone.

use std::collections::BTreeMap;

use ecmh::{Encoder, Settings};
use unsigned_varint::decode;

use super::case;

const CELLS: usize = 10_000;

/// The cells that hold an item, and its encoded point.
fn trace(settings: &Settings, item: &[u8]) -> (Vec<usize>, String) {
    let mut encoder = Encoder::new(&case::named("v2/binary127").namespace, settings, [item]).unwrap();
    let (first, others) = (encoder.next_block(1).unwrap(), encoder.next_block(CELLS - 1).unwrap());
    let symbol_len = if item.len() > settings.inline { 32 } else { item.len() };
    let cell = &first[first.len() - symbol_len - 16..];

    // Four numbers come before a later block's cells.
    let mut rest = (0..4).fold(&others[..], |rest, _| decode::usize(rest).unwrap().1);
    let mut cells = vec![0];
    for j in 1..CELLS {
        if rest.split_off_first() != Some(&0) {
            rest = rest.strip_prefix(cell).unwrap();
            cells.push(j);
        }
    }
    (cells, const_hex::encode(&cell[symbol_len..]))
}

#[test]
fn each_item_is_in_the_cells_of_its_paths() {
    let text = String::from_utf8(case::read("v2/steps.txt").unwrap()).unwrap();
    let pairs = text.lines().map(|line| line.split_once('=').unwrap());
    let given = BTreeMap::from_iter(pairs.map(|(name, value)| (name.trim(), value.trim())));
    for i in 0..5 {
        let step = |ending: &str| given[&*format!("item.{i}{ending}")];
        for (name, ending) in [("v2/binary127", ".cells"), ("v2/keyed", ".keyed-cells")] {
            let (cells, point) = trace(&case::named(name).settings, &const_hex::decode(step("")).unwrap());
            assert_eq!([format!("{cells:?}"), point], [step(ending), step(".point")], "item.{i}{ending}");
        }
    }
}
