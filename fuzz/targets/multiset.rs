//! Sketches of multisets, with their final hash mended. One that is read has its cells written again as they were, and
//! a difference that is decoded from it accounts for every byte of it.

#![no_main]

use ecmh::{Limits, MultisetSketch, Namespace};
use ecmh_fuzz::{
    in_little_memory, seal,
    sets::{ITEMS, NAMESPACES},
    sow,
};

libfuzzer_sys::fuzz_target!(init: sow("multiset", seeds()), |input: &[u8]| {
    in_little_memory(|| _ = check(input));
});

/// The items of the seeds, which are all whose points a fuzzer can come by.
const KNOWN: usize = 8;
/// The numbers of the items that a file is compared with.
const HELD: [usize; 4] = [1, 2, 2, 6];

fn sketch(namespace: &Namespace, numbers: &[usize], cells: usize) -> MultisetSketch {
    let mut sketch = MultisetSketch::new(namespace, cells).unwrap();
    sketch.insert_all(numbers.iter().map(|&number| &ITEMS[number]));
    sketch
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for namespace in &*NAMESPACES {
        for (numbers, cells) in [(&[][..], 1), (&[1, 2, 2, 2, 6], 3), (&[0, 2, 3, 3, 3, 7, 7], 9), (&[4, 5, 6], 20)] {
            let file = sketch(namespace, numbers, cells).to_bytes().unwrap();
            seeds.extend((file.len() < 4000).then(|| file[..file.len() - 32].to_vec()));
        }
    }
    seeds
}

fn check(input: &[u8]) -> Option<()> {
    assert!(MultisetSketch::descriptor(input).is_err());
    let file = seal(input);
    let descriptor = MultisetSketch::descriptor(&file).ok()?;
    let namespace = NAMESPACES.iter().find(|known| known.family().name() == descriptor.family())?;
    let theirs = MultisetSketch::from_bytes_in(namespace, &file, &Limits::default()).ok()?;
    // A file may differ from its copy in its evidence. The cells come last, and each takes over 64 bytes.
    let (again, cells) = (theirs.to_bytes().unwrap(), theirs.cells());
    assert!(input.ends_with(&again[again.len() - 32 - 64 * cells..again.len() - 32]));
    assert!(theirs.diff(&theirs).unwrap().is_empty());

    let mine = sketch(namespace, &HELD, cells);
    assert!((2 * cells..=64 * cells).contains(&mine.cells_to_try(&theirs)));
    let (difference, opposite) = (mine.diff(&theirs).ok()?, theirs.diff(&mine).unwrap());
    assert!(opposite.into_iter().eq(difference.iter().map(|&(id, copies)| (id, copies.wrapping_neg()))));

    // Giving each side what it lacks makes them equal. A point does not bind all of an ID, so a file can invent one.
    let (ids, mut sides) = (mine.ids(&ITEMS[..KNOWN]), [mine, theirs]);
    for (id, copies) in difference {
        let number = ids.iter().position(|known| *known == id)?;
        let lacked = vec![number; u16::try_from(copies.unsigned_abs()).ok()?.into()];
        sides[usize::from(copies > 0)].merge(&sketch(namespace, &lacked, cells)).unwrap();
    }
    let [mine, theirs] = sides.map(|mut side| side.set_hint(b"").and_then(|()| side.to_bytes()).unwrap());
    assert!(mine == theirs, "that was not the difference");
    Some(())
}
