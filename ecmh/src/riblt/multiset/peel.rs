//! From two sketches to the items that they count differently.
//!
//! A cell is *pure* if its sum is its count times an ID, and its point is its count times the point of that ID's hash.
//! The cells may be anyone's invention. No item comes out of those of two multisets twice, and each empties a cell for
//! good. Cells that break either rule are refused, so the work is bounded by that of an honest run.

use alloc::{collections::BTreeMap, format, vec::Vec};

use super::{Cell, MultisetId, MultisetSketch, Placer};
use crate::{
    Error, ErrorKind, Layout, Sketch,
    group::{ItemHash, Pair, Points},
    riblt::Batch,
};

impl MultisetSketch {
    /// The items that the two count differently, sorted, each with how many more copies this one has. That is negative
    /// where the other has more.
    ///
    /// The other side can claim any multiset, so check the result against the items at hand.
    ///
    /// # Errors
    ///
    /// - [`ErrorKind::NeedMoreCells`] if they differ too much. See [`cells_to_try`](Self::cells_to_try).
    /// - [`ErrorKind::Mismatch`] if the namespaces or the lengths differ.
    /// - [`ErrorKind::Corrupt`] if the cells are not those of two multisets.
    pub fn diff(&self, other: &Self) -> Result<Vec<(MultisetId, i64)>, Error> {
        self.require_same(other)?;
        let (mut rest, mut found) = (self.less(other)?, BTreeMap::new());
        let mut queue = Vec::from_iter(0..self.cells() as u32);
        while !queue.is_empty() {
            let pure = rest.pure(&queue.split_off(queue.len().saturating_sub(Batch::STEP)));
            for (id, &cell) in &pure {
                if found.insert(*id, rest.cells[cell as usize].count).is_some() || found.len() > self.cells() {
                    let message = "these are not the cells of two multisets; get them afresh";
                    return Err(Error::new(ErrorKind::Corrupt, message));
                }
            }
            queue.extend(rest.take_out(&pure));
        }
        let is_empty =
            |cell| rest.cells[cell] == Cell::default() && self.scheme.checksum().is_identity(&rest.points, cell);
        if !(0..self.cells()).all(is_empty) {
            let message = format!("{} cells are too few; try {} cells", self.cells(), self.cells_to_try(other));
            return Err(Error::new(ErrorKind::NeedMoreCells, message));
        }
        Ok(found.into_iter().collect())
    }

    /// A length for the next attempt, if these two are too short: from 2 to 64 times theirs, by an estimate of the
    /// difference. That errs high if most of the items differ by several copies.
    pub fn cells_to_try(&self, other: &Self) -> usize {
        // Cells eight apart are leaves of one tree, so their counts have the same mean. If d items differ by one copy,
        // the gap between them has a variance of about 2 · 3.5 d / cells, and the median of its square is 0.455 of that.
        // Unlike a mean, the median is deaf to a few items with very many copies.
        let counts = Vec::from_iter(self.cells.iter().zip(&other.cells).map(|(a, b)| a.count.wrapping_sub(b.count)));
        let mut gaps = Vec::from_iter(counts.iter().zip(counts.iter().skip(8)).map(|(a, &b)| a.abs_diff(b)));
        gaps.sort_unstable();
        let gap = gaps.get(gaps.len() / 2).map_or(f64::MAX, |&gap| gap as f64 + 0.5);
        let estimate = gap * gap / 0.455 / 7.0 * self.cells() as f64;
        let cells = Layout::Trees.cells_for((1.5 * estimate) as usize);
        cells.clamp(self.cells().saturating_mul(2), self.cells().saturating_mul(64)).min(Sketch::MAX_CELLS)
    }

    fn less(&self, other: &Self) -> Result<Self, Error> {
        let mut rest = other.clone();
        rest.cells.iter_mut().for_each(|cell| *cell = cell.negated());
        other.scheme.checksum().negate(&mut rest.points);
        rest.merge(self)?;
        Ok(rest)
    }

    /// The items that are alone in one of these cells, each with such a cell.
    fn pure(&self, cells: &[u32]) -> BTreeMap<MultisetId, u32> {
        let (ids, cells): (Vec<_>, Vec<_>) =
            cells.iter().filter_map(|&cell| Some((self.cells[cell as usize].mean()?, cell))).unzip();
        let counts = Vec::from_iter(cells.iter().map(|&cell| self.cells[cell as usize].count));
        let (checksum, mut rest) = (self.scheme.checksum(), self.opposites(&hashes(ids.iter()), &counts));
        let pairs = Vec::from_iter(cells.iter().zip(0..).map(|(&source, target)| Pair { target, source }));
        checksum.combine(&mut rest, &self.points, &pairs);
        (0..ids.len())
            .filter(|&index| checksum.is_identity(&rest, index))
            .map(|index| (ids[index], cells[index]))
            .collect()
    }

    /// Minus each count times the point of its hash, by doubling and adding.
    fn opposites(&self, hashes: &[ItemHash], counts: &[i64]) -> Points {
        let checksum = self.scheme.checksum();
        let (mut addends, mut points) = (checksum.addends(), checksum.points(counts.len()));
        checksum.map(hashes, &mut addends);
        (0..counts.len()).filter(|&i| counts[i] > 0).for_each(|i| checksum.negate_addends(&mut addends, i..i + 1));
        let having = |bits: u64| {
            let indices = (0..counts.len() as u32).filter(|&index| counts[index as usize].unsigned_abs() & bits != 0);
            Vec::from_iter(indices.map(|index| Pair { target: index, source: index }))
        };
        let all = counts.iter().fold(0, |all, count| all | count.unsigned_abs());
        for bit in (0..u64::BITS - all.leading_zeros()).rev() {
            let halves = points.clone();
            checksum.combine(&mut points, &halves, &having(!1 << bit));
            checksum.accumulate(&mut points, &addends, 0, &having(1 << bit));
        }
        points
    }

    /// Subtracts each pure cell from all the cells of its item, and lists those.
    fn take_out(&mut self, pure: &BTreeMap<MultisetId, u32>) -> Vec<u32> {
        let (checksum, sources) = (self.scheme.checksum(), Vec::from_iter(pure.values().copied()));
        let cells = Vec::from_iter(sources.iter().map(|&cell| self.cells[cell as usize].negated()));
        let (mut points, mut placer) = (checksum.points(0), Placer::default());
        points.gather(&self.points, &sources);
        checksum.negate(&mut points);

        let pairs = self.place(&mut placer, &hashes(pure.keys()));
        checksum.combine(&mut self.points, &points, pairs);
        pairs.iter().for_each(|pair| self.cells[pair.target as usize].add(&cells[pair.source as usize]));
        let mut changed = Vec::from_iter(pairs.iter().map(|pair| pair.target));
        changed.sort_unstable();
        changed.dedup();
        changed
    }
}

fn hashes<'a>(ids: impl Iterator<Item = &'a MultisetId>) -> Vec<ItemHash> {
    ids.map(|id| id[8..].as_chunks().0[0]).collect()
}
