//! Sketch files, with their length and final hash mended. One that is read survives a round trip, and a difference
//! that is decoded from it accounts for every byte of it. A scan in pieces sees what a parse of the whole does.

#![no_main]

use std::ops::Range;

use ecmh::{Difference, Entry, Error, Hashing, Layout, Limits, Projection, Sketch, SketchHeader, SketchScan};
use ecmh_fuzz::{
    in_little_memory, is_one_in, seal,
    sets::{ITEMS, LAYOUTS, NAMESPACES, entry, settings},
    sow,
};
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(init: sow("sketch", LAYOUTS.map(seeds).concat()), |input: &[u8]| {
    in_little_memory(|| _ = check(input));
});

const KEY: [u8; 32] = [9; 32];
const LENGTH: Range<usize> = 9..17;
/// The items that a file is compared with.
const HELD: Range<usize> = 2..5;

fn seeds(layout: Layout) -> Vec<Vec<u8>> {
    let settings = |inline, key| settings(layout, inline, key);
    let mut projected = settings(128, None);
    projected.hashing = Hashing::ProjectedIds(Projection::Gf2_127);
    let varied = [settings(0, None), settings(32, Some(KEY)), settings(4096, None), projected];
    let others = varied.into_iter().map(|settings| (&NAMESPACES[0], settings));
    let mut seeds = Vec::new();
    for (namespace, settings) in NAMESPACES.iter().map(|namespace| (namespace, settings(128, None))).chain(others) {
        for (items, cells) in [(&ITEMS[..0], 3), (&ITEMS[1..4], 8), (&ITEMS[4..9], 16), (&ITEMS[16..18], 300)] {
            let mut sketch = Sketch::with_settings(namespace, &settings, cells).unwrap();
            sketch.insert_all(items);
            sketch.set_hint(b"lines").unwrap();
            let file = sketch.to_bytes().unwrap();
            seeds.extend((file.len() < 3000).then(|| file[..file.len() - 32].to_vec()));
        }
    }
    seeds
}

fn check(input: &[u8]) -> Option<()> {
    assert!(parse(input).is_err());
    let mut file = input.to_vec();
    file.get_mut(LENGTH)?.copy_from_slice(&(input.len() as u64 + 32).to_le_bytes());
    let (file, limits) = (seal(&file), Limits::default());

    assert!(parse(&file[..file.len() - 1]).is_err() && parse(&[&file[..], &[0]].concat()).is_err());
    let header = parse(&file).ok()?;
    let descriptor = header.descriptor();
    // Establishing a namespace takes a thousand times as long as the rest.
    let established = is_one_in(128, input).then(|| Sketch::from_bytes(&file, &limits).ok()).flatten();
    let namespace = NAMESPACES.iter().find(|known| known.family().name() == descriptor.family())?;
    let mut settings = descriptor.settings();
    settings.schedule_key = descriptor.is_keyed().then_some(KEY);
    let read = |file: &[u8]| Sketch::from_bytes_in(namespace, &settings, file, &limits);
    if let Some(established) = established.filter(|sketch| sketch.namespace() == namespace) {
        assert!(established.diff(&read(&file).unwrap()).unwrap().is_empty());
    }

    let mut theirs = read(&file).ok()?;
    assert_eq!((theirs.cells() as u64, theirs.items(), theirs.hint()), (header.cells(), header.items(), header.hint()));
    assert_eq!(file[8], if settings.layout == Layout::Walk { 1 } else { 2 }, "the version is not the layout's");
    let canonical = theirs.to_bytes().unwrap();
    let again = read(&canonical).unwrap();
    assert!(again.to_bytes().unwrap() == canonical && again.diff(&theirs).unwrap().is_empty());

    let mut mine = Sketch::with_settings(namespace, &settings, theirs.cells()).unwrap();
    mine.insert_all(&ITEMS[HELD]);
    mine.set_hint(theirs.hint()).unwrap();
    let difference = mine.diff(&theirs).ok();
    // Some hints bar a comparison with plain items.
    theirs.set_hint(b"").unwrap();
    check_items(&theirs, difference.as_ref());
    let difference = difference?;
    assert!(apply(mine, &difference)?.to_bytes().unwrap() == canonical, "{difference:?} is not the difference");
    Some(())
}

/// The header, which a scan must also find. The file is cut around its length, around its hash, and anywhere.
fn parse(file: &[u8]) -> Result<SketchHeader, Error> {
    let mut cuts = vec![0, file.len()];
    for &[start, end, low, high] in Sha256::digest(file).as_chunks().0 {
        cuts.push(file.len().min(usize::from(start % 64)));
        cuts.push(file.len().saturating_sub(usize::from(end % 64)));
        cuts.push(usize::from(u16::from_le_bytes([low, high])) % (file.len() + 1));
    }
    cuts.sort_unstable();
    let mut scan = SketchScan::default();
    let scanned = cuts.windows(2).try_for_each(|cut| scan.update(&file[cut[0]..cut[1]])).and_then(|()| scan.finish());
    let parsed = SketchHeader::parse(file);
    assert_eq!(scanned, parsed, "cut at {cuts:?}");
    parsed
}

/// The items must give what their sketch gave, from the other side, unless that contradicts them.
fn check_items(theirs: &Sketch, by_sketch: Option<&Difference>) {
    let held = Vec::from_iter(ITEMS[HELD].iter().map(|item| entry(item, theirs.settings())));
    let is_held = |entry: &Entry| held.contains(entry);
    let expected = by_sketch.filter(|found| found.left().iter().all(is_held) && !found.right().iter().any(is_held));
    let by_items = theirs.diff_items(&ITEMS[HELD]).ok();
    assert_eq!(by_items.as_ref().map(Difference::left), expected.map(Difference::right));
    if let Some((by_items, expected)) = by_items.zip(expected) {
        let only_held = ITEMS[HELD].iter().filter(|item| expected.left().contains(&entry(item, theirs.settings())));
        let mut texts = Vec::from_iter(only_held.cloned().map(Entry::Item));
        texts.sort();
        assert_eq!(by_items.right(), texts);
    }
}

/// The sketch of the right set, from that of the left. `None` if the right one lists a short item by its hash, which
/// no call can imitate.
fn apply(mut sketch: Sketch, difference: &Difference) -> Option<Sketch> {
    let (inline, as_hash) = (sketch.settings().inline, settings(Layout::Walk, 0, None));
    let text = |listed: &Entry| match listed {
        Entry::Item(item) => Some(item.clone()),
        hash => {
            let item = ITEMS.iter().find(|item| entry(item, &as_hash) == *hash).expect("a point was forged");
            (item.len() > inline).then(|| item.clone())
        }
    };
    sketch.remove_all(difference.left().iter().map(text).collect::<Option<Vec<_>>>()?);
    sketch.insert_all(difference.right().iter().map(text).collect::<Option<Vec<_>>>()?);
    Some(sketch)
}
