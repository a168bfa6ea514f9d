//! Between the library's plain values and errors, and those of `python/ecmh/_values.py` and `python/ecmh/_errors.py`.

use ecmh::{Entry, ErrorKind, Hashing, Layout, Limit};
use pyo3::{call::PyCallArgs, prelude::*, pybacked::PyBackedBytes, types::PyBytes};

pyo3::import_exception!(ecmh._errors, CorruptError);
pyo3::import_exception!(ecmh._errors, Error);
pyo3::import_exception!(ecmh._errors, InvalidInputError);
pyo3::import_exception!(ecmh._errors, LimitError);
pyo3::import_exception!(ecmh._errors, MismatchError);
pyo3::import_exception!(ecmh._errors, NeedMoreCellsError);
pyo3::import_exception!(ecmh._errors, UnsupportedError);

pub type Object<'py> = Bound<'py, PyAny>;

pub fn raise(error: ecmh::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Corrupt => CorruptError::new_err(message),
        ErrorKind::Limit => LimitError::new_err((message, error.limit().and_then(field))),
        ErrorKind::Mismatch => MismatchError::new_err(message),
        ErrorKind::NeedMoreCells => NeedMoreCellsError::new_err(message),
        ErrorKind::Unsupported => UnsupportedError::new_err(message),
        _ => InvalidInputError::new_err(message),
    }
}

fn field(limit: Limit) -> Option<&'static str> {
    Some(match limit {
        Limit::Cells => "cells",
        Limit::Memory => "memory",
        Limit::Bytes => "bytes",
        Limit::ItemLen => "item_len",
        Limit::Restarts => "restarts",
        _ => return None,
    })
}

/// An instance of a class of `ecmh._values`.
pub fn make<'py>(py: Python<'py>, class: &str, arguments: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    py.import("ecmh._values")?.call_method1(class, arguments)
}

/// 32 bytes from the operating system.
pub fn random(py: Python<'_>) -> PyResult<[u8; 32]> {
    py.import("os")?.call_method1("urandom", (32,))?.extract()
}

pub fn exactly_32(bytes: &[u8], what: &str) -> PyResult<[u8; 32]> {
    bytes.try_into().map_err(|_| InvalidInputError::new_err(format!("{what} has 32 bytes, not {}", bytes.len())))
}

pub fn limits(given: Option<&Object<'_>>) -> PyResult<ecmh::Limits> {
    let mut limits = ecmh::Limits::default();
    if let Some(given) = given {
        limits.cells = given.getattr("cells")?.extract::<Option<_>>()?.unwrap_or(limits.cells);
        limits.memory = given.getattr("memory")?.extract::<Option<_>>()?.unwrap_or(limits.memory);
        limits.bytes = given.getattr("bytes")?.extract::<Option<_>>()?.unwrap_or(limits.bytes);
        limits.item_len = given.getattr("item_len")?.extract::<Option<_>>()?.unwrap_or(limits.item_len);
        limits.restarts = given.getattr("restarts")?.extract::<Option<_>>()?.unwrap_or(limits.restarts);
    }
    Ok(limits)
}

pub fn settings(given: Option<&Object<'_>>) -> PyResult<ecmh::Settings> {
    let Some(given) = given else { return Ok(ecmh::Settings::new(Layout::Trees)) };
    let mut settings = ecmh::Settings::new(given.getattr("layout")?.extract::<&str>()?.parse().map_err(raise)?);
    settings.inline = given.getattr("inline")?.extract()?;
    let key: Option<PyBackedBytes> = given.getattr("schedule_key")?.extract()?;
    settings.schedule_key = key.map(|key| exactly_32(&key, "a schedule key")).transpose()?;
    settings.hashing = Hashing::from_name(given.getattr("hashing")?.extract()?).map_err(raise)?;
    Ok(settings)
}

/// What may be taken from a peer's header. A projection is forgeable, so only the reader can choose one.
pub fn adopted(descriptor: &ecmh::Descriptor) -> ecmh::Settings {
    let mut settings = ecmh::Settings::new(descriptor.settings().layout);
    settings.inline = descriptor.settings().inline;
    settings
}

pub fn from_settings<'py>(py: Python<'py>, settings: &ecmh::Settings) -> PyResult<Object<'py>> {
    make(py, "Settings", (settings.inline, settings.layout.to_string(), settings.hashing.name(), settings.schedule_key))
}

pub fn from_difference<'py>(py: Python<'py>, difference: &ecmh::Difference) -> PyResult<Object<'py>> {
    let object = |entry: &Entry| match entry {
        Entry::Item(item) => Ok(PyBytes::new(py, item).into_any()),
        Entry::Sha256(hash) => make(py, "LongItem", (hash,)),
    };
    let side = |entries: &[Entry]| entries.iter().map(object).collect::<PyResult<Vec<_>>>();
    make(py, "Difference", (side(difference.left())?, side(difference.right())?))
}
