//! Finding figures in a run. Whatever it did not measure is `None`.

use crate::{Benchmark, CELLS, Estimate, Facts, Kind, Outcome, Run, Sizing};

impl Run {
    /// The estimate of a benchmark, if it was measured.
    pub(crate) fn get(&self, operation: &str, subject: &str, parameter: impl ToString) -> Option<Estimate> {
        let id = format!("{operation}/{subject}/{}", parameter.to_string());
        self.benchmarks.iter().find(|benchmark| benchmark.id == id).map(Benchmark::estimate)
    }

    /// Its nanoseconds.
    pub(crate) fn ns(&self, operation: &str, subject: &str, parameter: impl ToString) -> Option<f64> {
        self.get(operation, subject, parameter).map(|estimate| estimate.value)
    }

    /// The estimates under each numeric parameter, in rising order.
    pub(crate) fn sweep(&self, operation: &str, subject: &str) -> Vec<(f64, Estimate)> {
        let prefix = format!("{operation}/{subject}/");
        let point = |row: &Benchmark| Some((row.id.strip_prefix(&prefix)?.parse::<f64>().ok()?, row.estimate()));
        let mut points = Vec::from_iter(self.benchmarks.iter().filter_map(point));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }

    /// What follows a prefix in the IDs, up to the next slash: each value once, in the order of the run.
    pub(crate) fn names(&self, prefix: &str) -> Vec<&str> {
        let names = self.benchmarks.iter().filter_map(|row| row.id.strip_prefix(prefix)?.split('/').next());
        unique(names)
    }

    /// A goal that has a value, on the run's own back end.
    pub(crate) fn goal(&self, name: &str) -> Option<&Outcome> {
        self.goals.iter().find(|goal| goal.name == name && goal.forced.is_none() && goal.value.is_some())
    }

    /// The same on the lesser back end.
    pub(crate) fn forced(&self, name: &str) -> Option<&Outcome> {
        self.goals.iter().find(|goal| goal.name == name && goal.forced.is_some() && goal.value.is_some())
    }

    /// How many measurements ended in an error.
    pub fn failures(&self) -> usize {
        self.goals.iter().filter(|goal| goal.failure.is_some()).count() + self.meta.failures.len()
    }

    /// A goal's ratio or amount.
    pub(crate) fn value(&self, name: &str) -> Option<f64> {
        self.goal(name)?.value
    }

    pub(crate) fn sizing(&self, layout: &str, differences: usize) -> Option<&Sizing> {
        self.cells.iter().find(|sizing| sizing.layout == layout && sizing.differences == differences)
    }

    /// The representations that namespaces use and the references, the fastest to encode first.
    pub(crate) fn ranked(&self) -> Vec<&Facts> {
        let time = |facts: &Facts| self.ns("riblt/encode", &facts.name, CELLS).unwrap_or(f64::MAX);
        let mut shipped = Vec::from_iter(self.meta.subjects.iter().filter(|facts| facts.is_shipped));
        shipped.sort_by(|a, b| time(a).total_cmp(&time(b)));
        shipped
    }

    /// The same without XOR.
    pub(crate) fn secure(&self) -> Vec<&Facts> {
        self.ranked().into_iter().filter(|facts| facts.kind != Kind::Xor).collect()
    }

    /// The few that a plot or a narrow table has room for: the default, and the fastest other of each kind.
    pub(crate) fn featured(&self) -> Vec<&Facts> {
        let (default, others): (Vec<_>, _) =
            self.secure().into_iter().partition(|facts| facts.name == self.meta.default);
        let best =
            [Kind::Binary, Kind::Odd, Kind::Fixed].map(|kind| others.iter().copied().find(|facts| facts.kind == kind));
        default.into_iter().chain(best.into_iter().flatten()).collect()
    }

    /// The mean over the seeds of `find`, `certify` or `verify`.
    pub(crate) fn selection(&self, step: &str, family: &str) -> Option<f64> {
        let seeds = self.sweep(&format!("selection/{step}"), family);
        (!seeds.is_empty()).then(|| seeds.iter().map(|(_, time)| time.value).sum::<f64>() / seeds.len() as f64)
    }
}

/// Each value once, in the order in which they first come.
pub fn unique<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut unique = Vec::new();
    for value in values {
        if !unique.contains(&value) {
            unique.push(value);
        }
    }
    unique
}

/// The least and the greatest.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    values.into_iter().map(|value| [value; 2]).reduce(|[least, most], [value, _]| [least.min(value), most.max(value)])
}
