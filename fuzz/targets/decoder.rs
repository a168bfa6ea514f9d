//! The decoder, on cells with true points that need not be those of any set.
//!
//! Random bytes never make a pure cell, so an input is a plan: who holds which items, where the remote side lies, and
//! how its cells are cut into blocks. The same plan is peeled here as a table of integers. The decoder must succeed
//! exactly when that does, with the same items, however the cells arrive.

#![no_main]

use std::{collections::BTreeMap, iter::successors, ops::Range, sync::OnceLock};

use arbitrary::{Result, Unstructured};
use ecmh::{Decoder, Difference, Digest, Encoder, Entry, ErrorKind, Layout, Limits, Namespace, Settings, Sketch};
use ecmh_fuzz::{
    in_little_memory, seal,
    sets::{ITEMS, LAYOUTS, NAMESPACES, entry, put_varint, settings, symbol, trace},
    sow,
};

libfuzzer_sys::fuzz_target!(init: sow("decoder", seeds()), |input: &[u8]| in_little_memory(|| _ = check(input)));

const MAX_CELLS: usize = 640;
/// Four in each layout.
const WORLDS: u8 = 8;

/// How often each item of `ITEMS` is in a cell, if it is.
type Cell = BTreeMap<usize, i64>;

fn add(cell: &mut Cell, item: usize, times: i64) {
    let sum = cell.remove(&item).unwrap_or(0) + times;
    cell.extend((sum != 0).then_some((item, sum)));
}

/// A namespace and settings, and what they make of each item.
struct World {
    namespace: &'static Namespace,
    settings: Settings,
    entries: Vec<Entry>,
    schedules: Vec<Vec<usize>>,
    /// Each item's point and its negative. A digest is the public way to add points.
    points: Vec<[Digest; 2]>,
}

impl World {
    fn get(choice: u8) -> &'static Self {
        static MADE: [OnceLock<World>; WORLDS as usize] = [const { OnceLock::new() }; WORLDS as usize];
        let choice = usize::from(choice % WORLDS);
        let (layout, kind) = (LAYOUTS[choice / 4], choice % 4);
        let (family, inline) = [("binary127", 128), ("binary127", 4), ("weier127", 32), ("twisted128", 128)][kind];
        MADE[choice].get_or_init(|| Self::new(family, settings(layout, inline, (kind == 1).then_some([9; 32]))))
    }

    fn new(family: &str, settings: Settings) -> Self {
        let namespace = NAMESPACES.iter().find(|namespace| namespace.family().name() == family).unwrap();
        let facts = |item: &Vec<u8>| {
            let (schedule, point) = trace(namespace, &settings, item, MAX_CELLS);
            let mut negative = Sketch::with_settings(namespace, &settings, 1).unwrap();
            negative.remove(item);
            let file = negative.to_bytes().unwrap();
            let points = [&point, &file[file.len() - 32 - point.len()..][..point.len()]];
            (schedule, points.map(|bytes| Digest::from_bytes(namespace, bytes).unwrap()))
        };
        let (schedules, points) = ITEMS.iter().map(facts).unzip();
        let entries = ITEMS.iter().map(|item| entry(item, &settings)).collect();
        Self { namespace, settings, entries, schedules, points }
    }

    /// The cell that this one splits, as `docs/formats.md` defines it. On the walk each cell is its own leaf.
    fn parent(&self, cell: usize) -> Option<usize> {
        (self.settings.layout == Layout::Trees && (cell == 1 || cell >= 8)).then(|| cell - (1 << cell.ilog2()))
    }

    /// The count that a run expects of a cell, in a set of this many items.
    fn expected(&self, items: i64, j: i64) -> i64 {
        let size = (j as u64 + 1).next_power_of_two().max(8) as i64;
        match self.settings.layout {
            _ if j == 0 => items,
            Layout::Walk => items * 8 * (j + 1) / (2 * j + 3).pow(2),
            _ if j % 8 < 2 => items * 4 / size,
            _ => items * 10 / (3 * size),
        }
    }

    /// Adds an item to one leaf, and so to that cell and all above it.
    fn plant(&self, cells: &mut [Cell], item: usize, times: i64, leaf: usize) {
        successors(Some(leaf), |&cell| self.parent(cell)).for_each(|cell| add(&mut cells[cell], item, times));
    }

    /// Adds an item to those of its cells that lie in a range.
    fn spread(&self, cells: &mut [Cell], item: usize, times: i64, range: Range<usize>) {
        let end = range.end.min(cells.len());
        let own = self.schedules[item].iter().filter(|cell| (range.start..end).contains(cell));
        own.for_each(|&cell| add(&mut cells[cell], item, times));
    }

    /// Appends a run that starts at cell `first`, with every cell in the long form of `docs/formats.md`.
    fn write(&self, cells: &[Cell], first: usize, items: i64, bytes: &mut Vec<u8>) {
        let zigzag = |n: i64| (n << 1 ^ n >> 63) as usize;
        [cells.len(), zigzag(items), 0].into_iter().for_each(|number| put_varint(bytes, number));
        for (cell, j) in cells.iter().zip(first as i64..) {
            if cell.is_empty() {
                bytes.push(0);
                continue;
            }
            let (mut labels, mut sum, mut point) = (0u16, Vec::new(), Digest::new(self.namespace));
            for (&item, &times) in cell {
                let (text, label) = symbol(&self.entries[item]);
                labels = labels.wrapping_add(label.wrapping_mul(times as u16));
                sum.resize(sum.len().max(text.len()), 0);
                sum.iter_mut().zip(text).for_each(|(sum, byte)| *sum ^= byte * (times & 1) as u8);
                (0..times.abs()).for_each(|_| point.merge(&self.points[item][usize::from(times < 0)]).unwrap());
            }
            let expected = self.expected(items, j);
            put_varint(bytes, 2 * zigzag(cell.values().sum::<i64>() - expected) + 2);
            bytes.extend(labels.to_le_bytes());
            put_varint(bytes, sum.len());
            bytes.extend([sum, point.to_bytes()].concat());
        }
    }

    /// The sorted entries of each side, if the cells are those of two sets and peeling empties them.
    fn peel(&self, cells: &[Cell]) -> Option<[Vec<Entry>; 2]> {
        let mut leaves = cells.to_vec();
        for (j, cell) in cells.iter().enumerate() {
            if let Some(parent) = self.parent(j) {
                cell.iter().for_each(|(&item, &times)| add(&mut leaves[parent], item, -times));
            }
        }
        let mut found = BTreeMap::new();
        let pure =
            |cell: &Cell| cell.iter().next().filter(|(_, n)| cell.len() == 1 && n.abs() == 1).map(|(&i, &n)| (i, n));
        while let Some((item, sign)) = leaves.iter().find_map(pure) {
            if found.insert(&self.entries[item], sign).is_some() {
                return None;
            }
            for &cell in self.schedules[item].iter().filter(|&&cell| cell < cells.len()) {
                add(&mut leaves[cell], item, -sign);
                if let Some(parent) = self.parent(cell) {
                    add(&mut leaves[parent], item, sign);
                }
            }
        }
        let side = |sign| found.iter().filter(|found| *found.1 == sign).map(|(&entry, _)| entry.clone()).collect();
        leaves.iter().all(Cell::is_empty).then(|| [1, -1].map(side))
    }
}

struct Plan {
    world: &'static World,
    /// The local set.
    held: Range<usize>,
    remote: Vec<Cell>,
    is_honest: bool,
    blocks: [u8; 4],
}

impl Plan {
    fn read(mut input: Unstructured) -> Result<Self> {
        let world = World::get(input.arbitrary()?);
        // Most plans are small, which is quick, and one in sixteen is past the decoder's thresholds.
        let (items, cells) = if input.arbitrary::<u8>()? < 16 { (ITEMS.len(), MAX_CELLS) } else { (16, 48) };
        let mut remote = vec![Cell::new(); input.int_in_range(1..=cells)?];
        let mut set = || Ok(input.int_in_range(0..=items)?..input.int_in_range(0..=items)?);
        let (held, theirs) = (set()?, set()?);
        theirs.for_each(|item| world.spread(&mut remote, item, 1, 0..cells));

        let blocks = input.arbitrary()?;
        let is_honest = input.is_empty();
        while !input.is_empty() {
            let (item, times) = (input.choose_index(items)?, input.int_in_range(-3..=3)?);
            let cell = input.choose_index(remote.len())?;
            match input.int_in_range(0..=4)? {
                0 => add(&mut remote[cell], item, times),
                1 => world.spread(&mut remote, item, times, 0..cell),
                2 => world.spread(&mut remote, item, times, cell..cells),
                3 => world.plant(&mut remote, item, times, cell),
                _ => world.spread(&mut remote, item, times, 0..cells),
            }
        }
        Ok(Self { world, held, remote, is_honest, blocks })
    }

    fn local(&self) -> &[Vec<u8>] {
        ITEMS.get(self.held.clone()).unwrap_or_default()
    }

    fn truth(&self, len: usize) -> Option<[Vec<Entry>; 2]> {
        let negate = |cell: &Cell| cell.iter().map(|(&item, &times)| (item, -times)).collect();
        let mut cells = Vec::from_iter(self.remote[..len].iter().map(negate));
        self.held.clone().for_each(|item| self.world.spread(&mut cells, item, 1, 0..len));
        self.world.peel(&cells)
    }

    /// The truth, for a decoder that also knows its own set.
    fn audited(&self, truth: Option<[Vec<Entry>; 2]>) -> Option<[Vec<Entry>; 2]> {
        let is_held = |entry: &Entry| self.held.clone().any(|item| self.world.entries[item] == *entry);
        truth.filter(|[left, right]| left.iter().all(is_held) && !right.iter().any(is_held))
    }

    fn judge(&self, result: Result<Difference, ecmh::Error>, truth: Option<[Vec<Entry>; 2]>) {
        if let Err(error) = &result {
            let is_fair =
                error.kind() == ErrorKind::NeedMoreCells || error.kind() == ErrorKind::Corrupt && !self.is_honest;
            assert!(is_fair, "{error}");
        }
        assert_eq!(result.ok().map(|difference| [difference.left().to_vec(), difference.right().to_vec()]), truth);
    }

    fn check_sketches(&self) {
        let World { namespace, settings, .. } = self.world;
        let sketch = |cells| Sketch::with_settings(namespace, settings, cells).unwrap();
        // The run of one empty cell has four bytes.
        let mut file = sketch(1).to_bytes().unwrap();
        file.truncate(file.len() - 32 - 4);
        self.world.write(&self.remote, 0, self.remote[0].values().sum(), &mut file);
        let length = file.len() as u64 + 32;
        file[9..17].copy_from_slice(&length.to_le_bytes());
        let theirs = Sketch::from_bytes_in(namespace, settings, &seal(&file), &Limits::default()).unwrap();

        let mut mine = sketch(self.remote.len());
        mine.insert_all(self.local());
        let truth = self.truth(self.remote.len());
        self.judge(mine.diff(&theirs), truth.clone());

        // Here the local items are on the right, with their text, and one that is given twice counts once.
        let with_text = |[mine, theirs]: [Vec<Entry>; 2]| {
            let only_mine = self.held.clone().filter(|&item| mine.contains(&self.world.entries[item]));
            let mut texts = Vec::from_iter(only_mine.map(|item| Entry::Item(ITEMS[item].clone())));
            texts.sort();
            [theirs, texts]
        };
        let items = self.local().iter().chain(self.local().iter().step_by(3));
        self.judge(theirs.diff_items(items), self.audited(truth).map(with_text));
    }

    fn check_stream(&self) {
        let encoder = |items: &[Vec<u8>]| Encoder::new(self.world.namespace, &self.world.settings, items).unwrap();
        let mut decoder = Decoder::new(encoder(self.local()), &Limits::default());
        let (mut block, mut end) = (encoder(&[]).next_block(1).unwrap(), 0);
        block.truncate(block.len() - 4);
        for len in self.blocks.iter().cycle() {
            let start = end;
            end = self.remote.len().min(start + 1 + usize::from(*len));
            self.world.write(&self.remote[start..end], start, self.remote[0].values().sum(), &mut block);
            if decoder.push(&block).is_err() || end == self.remote.len() {
                break;
            }
            block.clear();
            put_varint(&mut block, end);
        }

        let truth = self.truth(end);
        assert_eq!(decoder.is_done(), truth.is_some());
        self.judge(decoder.difference(), self.audited(truth));
    }
}

/// Honest plans of both sizes, in each world.
fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let plans: [&[u8]; 2] =
        [&[16, 40, 0, 8, 4, 12, 0, 3, 7, 1], &[0, 2, 0, 0, 0, 0, 200, 0, 150, 1, 20, 255, 40, 90, 9]];
    (0..WORLDS).flat_map(move |world| plans.map(|plan| [&[world], plan].concat()))
}

fn check(input: &[u8]) -> Result<()> {
    let plan = Plan::read(Unstructured::new(input))?;
    plan.check_sketches();
    plan.check_stream();
    Ok(())
}
