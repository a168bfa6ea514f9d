//! Honest cells give the true difference, in as few cells as the paper says.

use sha2::{Digest, Sha256};

use super::*;
use crate::{Decoder, Difference, Encoder, Entry, ErrorKind, Limits, Side};

/// The difference, with the right side sent as bytes.
fn diff(left: &[impl AsRef<[u8]>], right: &[impl AsRef<[u8]>], cells: usize) -> Difference {
    let sent = bytes(&sketch(right, cells));
    let right = Sketch::from_bytes_in(&namespace(), &Settings::default(), &sent, &Limits::default()).unwrap();
    sketch(left, cells + 3).diff(&right).unwrap()
}

fn stream(left: &[Vec<u8>], right: &[Vec<u8>], settings: &Settings, mut block: impl FnMut() -> usize) -> Decoder {
    let mut remote = Encoder::new(&namespace(), settings, right).unwrap();
    let mut decoder = Decoder::new(Encoder::new(&namespace(), settings, left).unwrap(), &Limits::default());
    while !decoder.is_done() {
        decoder.push(&remote.next_block(block()).unwrap()).unwrap();
    }
    decoder
}

#[test]
fn sketches_and_streams_give_the_difference() {
    let mut rng = TestRng::seed_from_u64(1);
    for (left, shared, right) in
        [(0, 0, 0), (0, 500, 0), (1, 50, 0), (0, 0, 1), (3, 9, 4), (0, 0, 900), (700, 2000, 800)]
    {
        let items = mixed(&mut rng, left + shared + right);
        let (a, b) = (&items[..left + shared], &items[left..]);
        let difference = diff(a, b, 2 * Sketch::cells_for(left + right));
        assert_eq!(difference.left(), entries(&items[..left], 128));
        assert_eq!(difference.right(), entries(&b[shared..], 128));

        let doubled = [a, a].concat();
        let decoder = stream(&doubled, b, &Settings::default(), || rng.random_range(1..40));
        assert_eq!(decoder.difference().unwrap(), difference);
        assert_eq!(decoder.estimate(), left + right);
    }
}

#[test]
fn lookalikes_stay_distinct() {
    let long = vec![7; 129];
    let hash = Sha256::digest(&long).to_vec();
    for (a, b) in [(&long[..], &hash[..]), (b"a", b"a\0"), (b"", b"\0"), (&[0; 100], &[0; 128]), (&long[..128], &long)]
    {
        let difference = diff(&[a], &[b], 200);
        assert_eq!(difference.left(), entries(&[a.to_vec()], 128));
        assert_eq!(difference.right(), entries(&[b.to_vec()], 128));
    }
}

#[test]
fn too_few_cells_are_an_error_whose_advice_works() {
    let mut rng = TestRng::seed_from_u64(2);
    assert!(
        !Decoder::new(Encoder::new(&namespace(), &Settings::default(), [""; 0]).unwrap(), &Limits::default()).is_done()
    );
    for (d, cells) in [(20, 10), (1000, 50), (1000, 1200), (5000, 300)] {
        let items = ids(&mut rng, d);
        let (a, b) = items.split_at(d / 2);
        let error = sketch(a, cells).diff(&sketch(b, cells)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NeedMoreCells);
        let advice: usize = std::format!("{error}").rsplit(' ').nth(1).unwrap().parse().unwrap();
        assert!(advice < 3 * Sketch::cells_for(d), "{error}");
        assert_eq!(diff(a, b, advice).len(), d);
    }
}

/// The least number of cells that decodes, for each of some random differences.
fn cells_needed(rng: &mut TestRng, d: usize, trials: usize) -> Vec<usize> {
    let block = d.div_ceil(1000);
    (0..trials).map(|_| stream(&[], &ids(rng, d), &Settings::default(), || block).cells()).collect()
}

#[test]
fn cells_per_difference_match_the_paper() {
    let mut rng = TestRng::seed_from_u64(3);
    for (d, trials, paper, slack) in
        [(10, 2000, 1.72, 0.05), (100, 300, 1.45, 0.025), (1000, 40, 1.38, 0.015), (10_000, 8, 1.36, 0.012)]
    {
        let mean = cells_needed(&mut rng, d, trials).iter().sum::<usize>() as f64 / (d * trials) as f64;
        std::println!("d = {d}: {mean:.3} cells per difference");
        assert!((mean - paper).abs() < slack, "d = {d}: {mean}");
    }
}

#[test]
fn the_advised_size_works_99_times_in_100() {
    let mut rng = TestRng::seed_from_u64(4);
    for (d, trials) in [(0, 10), (1, 10), (2, 4000), (3, 4000), (5, 4000), (12, 4000), (40, 2000), (300, 1000)] {
        let (cells, empty) = (Sketch::cells_for(d), sketch(&[""; 0], Sketch::cells_for(d)));
        let failures = (0..trials).filter(|_| sketch(&ids(&mut rng, d), cells).diff(&empty).is_err()).count();
        assert!(100 * failures <= trials, "d = {d}: {failures} in {trials}");
    }
}

#[test]
fn a_secret_schedule_parts_items_that_were_chosen_to_keep_together() {
    let (public, keyed) = (Settings::default(), Settings { schedule_key: Some([3; 32]), ..Settings::default() });
    let cells_of =
        |item: &[u8]| oracle::schedule(&namespace(), &public, oracle::symbol(&namespace(), &public, item).2, 200);
    let mut owners = alloc::collections::BTreeMap::new();
    let mut candidates = (0u32..).map(|i| i.to_le_bytes().to_vec());
    let twins = candidates.find_map(|item| Some([owners.insert(cells_of(&item), item.clone())?, item])).unwrap();

    assert!(stream(&[], &twins, &public, || 1).cells() > 200);
    assert!(stream(&[], &twins, &keyed, || 1).cells() < 30);
}

#[test]
fn an_audit_resolves_long_items() {
    let items = mixed(&mut TestRng::seed_from_u64(5), 400);
    let (a, b) = (&items[..300], &items[100..]);
    let mut difference = diff(a, b, 400);
    assert!(difference.left().iter().any(|entry| matches!(entry, Entry::Sha256(_))));
    for (side, set) in [(Side::Left, a), (Side::Right, b), (Side::Left, a)] {
        let mut audit = difference.audit(side, true);
        set.iter().for_each(|item| audit.see(item));
        audit.finish().unwrap();
    }
    assert_eq!(difference.left(), entries(&items[..100], usize::MAX));
    assert_eq!(difference.right(), entries(&items[300..], usize::MAX));
}
