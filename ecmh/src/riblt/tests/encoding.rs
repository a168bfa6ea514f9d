//! Every way to build cells gives the oracle's bytes.

use super::*;
use crate::{
    Digest, Layout,
    riblt::{Batch, Cells, Scheme, Sign},
};

/// Sizes on both sides of a vector, a batch and the first buckets, and lengths that cut each kind of bucket short.
const SHAPES: [(usize, usize); 14] = [
    (0, 3),
    (1, 1),
    (3, 40),
    (9, 200),
    (127, 30),
    (128, 1),
    (129, 2),
    (256, 7),
    (257, 700),
    (1000, 9),
    (1000, 15),
    (3500, 1350),
    (5000, 40),
    (20_000, 300),
];

#[test]
fn every_back_end_writes_the_oracles_bytes() {
    let mut rng = TestRng::seed_from_u64(1);
    for (round, (count, cells)) in SHAPES.into_iter().enumerate() {
        let (ids, mixed) = (ids(&mut rng, count), mixed(&mut rng, count.min(3000)));
        for (items, layout) in [(&ids, Layout::Walk), (&mixed, Layout::Walk), (&mixed, Layout::Trees)] {
            let schedule_key = (round % 3 == 2).then(|| rng.random());
            let settings = Settings { inline: [128, 0, 32, 33][round % 4], schedule_key, ..Settings::new(layout) };
            let expected = oracle::sketch(&namespace(), &settings, items, cells);
            for backend in Backend::available() {
                let actual = bytes(&sketch_with(&on(backend), &settings, items, cells));
                assert!(actual == expected, "{count} items in {cells} cells on {backend}");
            }
        }
    }
}

#[test]
fn every_combination_of_kernels_writes_the_oracles_bytes() {
    let mut rng = TestRng::seed_from_u64(4);
    for (items, layout) in
        [ids(&mut rng, 301), mixed(&mut rng, 75)].iter().flat_map(|items| LAYOUTS.map(|layout| (items, layout)))
    {
        let settings = Settings { schedule_key: Some([7; 32]), ..Settings::new(layout) };
        let expected = oracle::sketch(&namespace(), &settings, items, 90);
        for backend in Backend::combinations() {
            assert!(bytes(&sketch_with(&on(backend), &settings, items, 90)) == expected, "{backend:#}");
        }
    }
}

#[test]
fn the_largest_buckets_give_the_oracles_bytes() {
    let items = ids(&mut TestRng::seed_from_u64(2), 1 << 18);
    assert!(bytes(&sketch(&items, 400)) == oracle::sketch(&namespace(), &Settings::default(), &items, 400));
}

#[test]
fn a_group_that_reads_the_whole_hash_gets_a_second_one() {
    let items = mixed(&mut TestRng::seed_from_u64(3), 600);
    for (backend, settings) in
        Backend::available().flat_map(|backend| LAYOUTS.map(|layout| (backend, Settings::new(layout))))
    {
        let wide = Namespace::around("wide", BEACON, backend, Sum::<true>);
        assert!(bytes(&sketch_with(&wide, &settings, &items, 90)) == oracle::sketch(&wide, &settings, &items, 90));
    }
}

#[test]
#[cfg(feature = "std")]
fn threads_drop_duplicates_between_them() {
    let mut rng = TestRng::seed_from_u64(5);
    let items = mixed(&mut rng, 6000);
    let mut stream: Vec<_> = items.iter().chain((0..4000).map(|_| &items[rng.random_range(0..6000)])).collect();
    stream.extend([&items[0]; 600]);
    for threads in [1, 2, 7] {
        let mut builder = crate::SketchBuilder::new(Sketch::new(&namespace(), 200).unwrap()).deduplicate();
        let mut forks: Vec<_> = (0..threads).map(|_| builder.fork()).collect();
        std::thread::scope(|scope| {
            for (fork, shard) in forks.iter_mut().zip(stream.chunks(stream.len().div_ceil(threads))) {
                scope.spawn(|| shard.iter().for_each(|item| fork.insert(item)));
            }
        });
        forks.into_iter().for_each(|fork| builder.join(fork).unwrap());
        builder.insert(&items[1]);
        assert_eq!(builder.duplicates(), 4601);
        assert!(bytes(&builder.finish()) == bytes(&sketch(&items, 200)));
    }
}

#[test]
fn runs_join_up_to_the_whole() {
    let items = mixed(&mut TestRng::seed_from_u64(6), 900);
    for backend in Backend::available() {
        let scheme = Scheme::new(&on(backend), &Settings::default()).unwrap();
        let mut batch = Batch::new(&scheme);
        items.iter().for_each(|item| batch.push(item));
        batch.map(&scheme);
        let mut whole = Cells::new(&scheme, 0..0);
        for end in [1, 2, 2, 9, 100, 5000] {
            let mut run = Cells::new(&scheme, whole.range().end..end);
            run.add(&batch, 0..batch.len(), Sign::Plus);
            whole.append(&run);
        }
        assert!(bytes(&Sketch::around(whole)) == oracle::sketch(&namespace(), &Settings::default(), &items, 5000));
    }
}

#[test]
fn cells_fill_at_the_papers_rate() {
    let items = 100_000;
    let sketch = sketch(&ids(&mut TestRng::seed_from_u64(7), items), 2000);
    let mut squares = 0.0;
    for cell in 1..2000 {
        let (hits, out_of) = Layout::Walk.density(cell);
        let p = hits as f64 / out_of as f64;
        assert!((p * (1.0 + cell as f64 / 2.0) - 1.0).abs() < 0.05);
        squares += (sketch.cells.count(cell) as f64 - items as f64 * p).powi(2) / (items as f64 * p * (1.0 - p));
    }
    // Chi-squared with 1999 degrees of freedom has a standard deviation of 63.
    assert!((1750.0..2250.0).contains(&squares), "{squares}");
}

#[test]
fn bytes_on_the_wire_are_few() {
    let mut rng = TestRng::seed_from_u64(8);
    let mut padded = ids(&mut rng, 3000);
    padded.iter_mut().for_each(|id| id[31] = 0);
    for (items, cells) in [(ids(&mut rng, 50_000), 1), (ids(&mut rng, 50_000), 2000), (padded, 500)] {
        assert!(bytes(&sketch(&items, cells)).len() <= 256 + 50 * cells);
    }
    // A wide item widens its own cells alone, a long one not even those, and an empty cell is one byte.
    let mut short: Vec<_> = (0..5000u32).map(|i| i.to_le_bytes().to_vec()).collect();
    let narrow = bytes(&sketch(&short, 1000)).len();
    short.extend([vec![1; 128], vec![1; 1 << 20]]);
    assert!(bytes(&sketch(&short, 1000)).len() < narrow + 4 * 1000 + 25 * 160);
    assert!(bytes(&sketch(&short[..1], 1000)).len() < 1700);
}

#[test]
fn a_digest_is_the_sum_of_its_items_points() {
    use sha2::{Digest as _, Sha256};
    let mut rng = TestRng::seed_from_u64(9);
    for count in [0, 1, 17, 511, 512, 513, 2000] {
        let mut items = mixed(&mut rng, count);
        items.extend_from_within(..count / 3);
        let point = |item: &Vec<u8>| {
            let hash =
                Sha256::digest([&Sha256::digest("ephemeral-ecmh/digest")[..], BEACON.as_bytes(), item, &[0]].concat());
            u64::from_le_bytes(hash[..8].try_into().unwrap())
        };
        let expected = u128::from(items.iter().map(point).fold(0, u64::wrapping_add)).to_le_bytes();
        for namespace in Backend::available().map(on) {
            let (mut digest, mut other) = (Digest::new(&namespace), Digest::new(&namespace));
            digest.remove("absent");
            digest.insert_all(&items);
            digest.remove_all(&items[..count / 2]);
            other.insert_all(&items[..count / 2]);
            other.insert("absent");
            digest.merge(&Digest::from_bytes(&namespace, &other.to_bytes()).unwrap()).unwrap();
            assert_eq!(digest.to_bytes(), expected);
        }
    }
}
