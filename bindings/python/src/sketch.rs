//! Sketches, which in Python never change.

use ecmh::{Layout, Limits, SketchBuilder, SketchHeader};
use pyo3::{exceptions::PyTypeError, prelude::*, pybacked::PyBackedBytes};

use crate::{
    items::Items,
    namespace::Namespace,
    values::{self, InvalidInputError, LimitError, Object, raise},
};

/// A fixed number of a set's cells: enough to find how it differs from another set, if they differ little enough.
#[pyclass(module = "ecmh", frozen)]
pub struct Sketch(pub ecmh::Sketch);

/// The length asked for. A failed allocation would end the process, so a mistaken size is refused.
pub fn length(differences: Option<usize>, cells: Option<usize>, layout: Layout, limits: &Limits) -> PyResult<usize> {
    let cells = match (differences, cells) {
        (Some(differences), None) => layout.cells_for(differences),
        (None, Some(cells)) => cells,
        _ => return Err(PyTypeError::new_err("give either differences= or cells=")),
    };
    if cells > limits.cells {
        let message = format!("{cells} cells are more than the limit of {}; raise it with limits=", limits.cells);
        return Err(LimitError::new_err((message, "cells")));
    }
    Ok(cells)
}

#[pymethods]
impl Sketch {
    /// Sketches items, counting duplicates once, which takes up to 48 bytes of memory for each. It decodes so many
    /// `differences` at least 99 times in 100.
    #[staticmethod]
    #[pyo3(signature = (
        items, *, differences = None, cells = None, namespace = None, settings = None, hint = None, limits = None
    ))]
    fn build(
        items: &Object<'_>,
        differences: Option<usize>,
        cells: Option<usize>,
        namespace: Option<&Namespace>,
        settings: Option<&Object<'_>>,
        hint: Option<&[u8]>,
        limits: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let settings = values::settings(settings)?;
        let cells = length(differences, cells, settings.layout, &values::limits(limits)?)?;
        let namespace = Namespace::or_random(items.py(), namespace)?;
        let mut empty = ecmh::Sketch::with_settings(&namespace, &settings, cells).map_err(raise)?;
        empty.set_hint(hint.unwrap_or_default()).map_err(raise)?;
        Items::feed(items, |items| {
            let mut builder = SketchBuilder::new(empty).deduplicate();
            items.for_each(|item| builder.insert(item));
            Self(builder.finish())
        })
    }

    /// Reads a sketch, which must have any `namespace`, `family` and `settings` that are given. A weak family, a
    /// projection and a schedule key are taken only if they are given.
    #[staticmethod]
    #[pyo3(signature = (data, *, namespace = None, family = None, settings = None, limits = None))]
    fn from_bytes(
        py: Python<'_>,
        data: PyBackedBytes,
        namespace: Option<&Namespace>,
        family: Option<&str>,
        settings: Option<&Object<'_>>,
        limits: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let (header, limits) = (py.detach(|| SketchHeader::parse(&data)).map_err(raise)?, values::limits(limits)?);
        let namespace = Namespace::or_named(py, namespace, header.descriptor(), family)?;
        let settings = match settings {
            Some(_) => values::settings(settings)?,
            None => values::adopted(header.descriptor()),
        };
        py.detach(|| ecmh::Sketch::from_bytes_in(&namespace, &settings, &data, &limits)).map(Self).map_err(raise)
    }

    /// The sketch of the union of disjoint sets. It is as long as the shortest, and has the first one's hint.
    #[staticmethod]
    fn merge(sketches: &Object<'_>) -> PyResult<Self> {
        let (py, mut sketches) = (sketches.py(), sketches.try_iter()?);
        let first = sketches.next().ok_or_else(|| InvalidInputError::new_err("there is no sketch to merge"))??;
        let mut sum = first.cast::<Self>()?.get().0.clone();
        for sketch in sketches {
            py.check_signals()?;
            let sketch = sketch?;
            let part = &sketch.cast::<Self>()?.get().0;
            py.detach(|| sum.merge(part)).map_err(raise)?;
        }
        Ok(Self(sum))
    }

    /// What only this set holds, on the left, and what only the other holds, on the right.
    fn diff<'py>(&self, py: Python<'py>, other: &Self) -> PyResult<Object<'py>> {
        values::from_difference(py, &py.detach(|| self.0.diff(&other.0)).map_err(raise)?)
    }

    /// What only this set holds, on the left, and what only the items have, on the right. Duplicates count once.
    fn diff_items<'py>(&self, items: &Object<'py>) -> PyResult<Object<'py>> {
        values::from_difference(items.py(), &Items::feed(items, |items| self.0.diff_items(items))?.map_err(raise)?)
    }

    #[getter]
    fn namespace(&self) -> Namespace {
        Namespace(self.0.namespace().clone())
    }

    #[getter]
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::from_settings(py, self.0.settings())
    }

    #[getter]
    fn cells(&self) -> usize {
        self.0.cells()
    }

    /// The size of the set.
    #[getter]
    fn items(&self) -> i64 {
        self.0.items()
    }

    /// The application's own bytes.
    #[getter]
    fn hint(&self) -> &[u8] {
        self.0.hint()
    }

    fn __bytes__(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.to_bytes()).map_err(raise)
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        Ok(self.__bytes__(py)? == other.__bytes__(py)?)
    }

    fn __repr__(&self) -> String {
        format!("<ecmh.Sketch of {} items in {} cells, {}>", self.0.items(), self.0.cells(), self.0.namespace())
    }
}
