//! `docs/formats.md` as a plain scalar encoder: one item, one cell and one point at a time.
//!
//! It shares only the group with the engine. Hashing and the generators come from `sha2` and `rand_xoshiro`.

use alloc::{boxed::Box, vec, vec::Vec};

use rand::{Rng, SeedableRng};
use rand_xoshiro::{Xoroshiro128PlusPlus, Xoshiro256PlusPlus};
use sha2::{Digest, Sha256};

use crate::{Layout, Namespace, Settings, group::Pair};

fn salted(tag: &str, salt: &[u8; 32], bytes: &[u8], kind: u8) -> [u8; 32] {
    Sha256::digest([&Sha256::digest(tag)[..], salt, bytes, &[kind]].concat()).into()
}

/// A symbol's bytes, its kind and its salted hash.
pub(crate) fn symbol(namespace: &Namespace, settings: &Settings, item: &[u8]) -> (Vec<u8>, u8, [u8; 32]) {
    let (bytes, kind) =
        if item.len() <= settings.inline { (item.to_vec(), 0) } else { (Sha256::digest(item).to_vec(), 1) };
    let hash = salted("ephemeral-ecmh/item", namespace.seed(), &bytes, kind);
    (bytes, kind, hash)
}

/// The cells below `end` of the item with this hash.
pub(crate) fn schedule(namespace: &Namespace, settings: &Settings, hash: [u8; 32], end: usize) -> Vec<usize> {
    let whole = namespace.checksum().reads_whole_hash();
    let seed = match settings.schedule_key.as_ref().or(whole.then_some(namespace.seed())) {
        Some(salt) => salted("ephemeral-ecmh/schedule", salt, &hash, 0),
        None => hash,
    };
    if settings.layout == Layout::Trees {
        let paths = paths(u128::from_le_bytes(seed[16..].try_into().unwrap()));
        let passes = |cell: usize| paths.iter().any(|path| path % (cell + 1).next_power_of_two().max(8) == cell);
        return (0..end).filter(|&cell| cell == 0 || passes(cell)).collect();
    }
    let mut generator: Box<dyn Rng> = match whole {
        true => Box::new(Xoshiro256PlusPlus::from_seed(seed)),
        false => Box::new(Xoroshiro128PlusPlus::from_seed(seed[16..].try_into().unwrap())),
    };
    let (mut cells, mut cell) = (Vec::new(), 0.0);
    while cell < end as f64 {
        cells.push(cell as usize);
        let output = generator.next_u64();
        let m = (output >> 32).max(output & 0xffff_ffff) + 1;
        cell += 1.0 + ((cell + 1.5) * (4294967296.0 / m as f64 - 1.0)).floor();
    }
    cells
}

fn paths(seed: u128) -> Vec<usize> {
    let [w0, w1, w2, w3] = [0, 32, 64, 96].map(|shift| (seed >> shift) as u32 as u64);
    let (s, t) = (2..8).flat_map(|s| (s + 1..8).map(move |t| (s, t))).nth((w0 / 65536 * 15 / 65536) as usize).unwrap();
    let mut paths = vec![8 * w1 + w0 % 2, 8 * w2 + s, 8 * w3 + t];
    if w0 / 2 % 8 == 0 {
        let product = |i| (w3 << 32 | w2).wrapping_mul(0x9e3779b97f4a7c15u64.wrapping_pow(i));
        paths.extend(
            (2..8).filter(|tree| ![s, t].contains(tree)).zip(1..).map(|(tree, i)| 8 * (product(i) >> 32) + tree),
        );
    }
    paths.into_iter().map(|path| path as usize).collect()
}

#[derive(Clone, Default)]
struct Cell {
    count: i128,
    labels: u16,
    sum: Vec<u8>,
}

fn varint(out: &mut Vec<u8>, value: u128) {
    out.extend(unsigned_varint::encode::u128(value, &mut unsigned_varint::encode::u128_buffer()));
}

fn string(out: &mut Vec<u8>, bytes: &[u8]) {
    varint(out, bytes.len() as u128);
    out.extend(bytes);
}

fn zigzag(value: i128) -> u128 {
    2 * value.unsigned_abs() - u128::from(value < 0)
}

/// The file of a sketch with no hint.
pub(super) fn sketch(namespace: &Namespace, settings: &Settings, items: &[Vec<u8>], len: usize) -> Vec<u8> {
    let group = namespace.checksum();
    let (mut cells, mut points) = (vec![Cell::default(); len], group.points(len));
    for item in items {
        let (bytes, kind, hash) = symbol(namespace, settings, item);
        let mut point = group.addends();
        group.map(&[hash], &mut point);
        for index in schedule(namespace, settings, hash, len) {
            let cell = &mut cells[index];
            cell.count += 1;
            cell.labels = cell.labels.wrapping_add(u16::from(kind) << 15 | bytes.len() as u16);
            cell.sum.resize(cell.sum.len().max(bytes.len()), 0);
            cell.sum.iter_mut().zip(&bytes).for_each(|(sum, byte)| *sum ^= byte);
            group.accumulate(&mut points, &point, 0, &[Pair { target: index as u32, source: 0 }]);
        }
    }

    let mut body = Vec::new();
    string(&mut body, namespace.family().name().as_bytes());
    body.extend(namespace.beacon().as_bytes());
    string(&mut body, namespace.domain().as_bytes());
    string(&mut body, &namespace.evidence().unwrap());
    varint(&mut body, settings.inline as u128);
    let is_trees = settings.layout == Layout::Trees;
    body.extend([0, if is_trees { 2 } else { u8::from(group.reads_whole_hash()) }]);
    let check = settings.schedule_key.map(|key| salted("ephemeral-ecmh/key-check", &key, namespace.seed(), 0));
    string(&mut body, check.as_ref().map_or(&[], |check| &check[..8]));
    string(&mut body, &[]);

    let fits = |label: u16, cell: &Cell| label.wrapping_mul(cell.count as u16) == cell.labels;
    let witness = cells.iter().find(|cell| cell.count % 2 == 1).unwrap_or(&cells[0]);
    let usual = (0..=settings.inline as u16).chain([0x8020]).find(|&label| fits(label, witness)).unwrap_or(0);
    let (n, width) = (items.len() as i128, usize::from(usual & 0x7fff));
    [len as u128, zigzag(n), usual.into()].into_iter().for_each(|value| varint(&mut body, value));
    for (index, cell) in cells.iter_mut().enumerate() {
        if cell.count == 0 {
            body.push(0);
            continue;
        }
        while cell.sum.pop_if(|byte| *byte == 0).is_some() {}
        let j = index as i128;
        let expected = match (j, is_trees) {
            (0, _) => n,
            (_, false) => n * 8 * (j + 1) / (2 * j + 3).pow(2),
            (_, true) => {
                n * if j % 8 < 2 { 4 * 6 } else { 4 * 5 } / (6 * (index + 1).next_power_of_two().max(8) as i128)
            }
        };
        let deviation = zigzag(cell.count - expected);
        if fits(usual, cell) && cell.sum.len() <= width {
            varint(&mut body, 2 * deviation + 1);
            cell.sum.resize(width, 0);
            body.extend(&cell.sum);
        } else {
            varint(&mut body, 2 * deviation + 2);
            body.extend(cell.labels.to_le_bytes());
            string(&mut body, &cell.sum);
        }
        group.encode(&points, index..index + 1, &mut body);
    }
    seal(1 + u8::from(is_trees), &body)
}

/// The file around a body.
pub(super) fn seal(version: u8, body: &[u8]) -> Vec<u8> {
    let file = [b"\x89ECMHskt", &[version][..], &(body.len() as u64 + 49).to_le_bytes()[..], body].concat();
    [&file[..], &Sha256::digest(&file)].concat()
}
