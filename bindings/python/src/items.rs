//! Reading items in batches. `python/ecmh/_items.py` says where the items of an array lie.

use std::{ops::Range, rc::Rc};

use pyo3::{
    buffer::PyUntypedBuffer,
    exceptions::PyTypeError,
    prelude::*,
    types::{PyByteArray, PyBytes, PyIterator, PyMemoryView, PyString, PyTuple},
};

use crate::values::{InvalidInputError, Object};

/// Python objects are copied until a batch has this many, or this many bytes.
const BATCH_ITEMS: usize = 1 << 16;
const BATCH_BYTES: usize = 1 << 23;

enum Buffer {
    Copied(Vec<u8>),
    /// It is contiguous and not empty.
    Lent(PyUntypedBuffer),
}

impl Buffer {
    fn lend(object: &Object<'_>) -> PyResult<Self> {
        match PyUntypedBuffer::get(object)? {
            buffer if buffer.len_bytes() == 0 => Ok(Self::Copied(Vec::new())),
            buffer if buffer.is_c_contiguous() => Ok(Self::Lent(buffer)),
            _ => Err(damaged()),
        }
    }

    #[inline]
    #[allow(unsafe_code)]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Copied(bytes) => bytes,
            // SAFETY: the exporter keeps these bytes in place until the buffer is released. As with `hashlib`, it is the
            // caller's part that no other thread writes to them meanwhile. Every position read from them is checked.
            Self::Lent(buffer) => unsafe { std::slice::from_raw_parts(buffer.buf_ptr().cast(), buffer.len_bytes()) },
        }
    }
}

fn damaged() -> PyErr {
    InvalidInputError::new_err("the array is damaged: an item lies outside its buffers")
}

/// Some items, each as a buffer's index and a range that lies within it.
pub struct Batch {
    buffers: Vec<Buffer>,
    spans: Vec<(usize, Range<usize>)>,
}

impl Batch {
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.spans.len()).map(|index| self.get(index))
    }

    #[inline]
    fn get(&self, index: usize) -> &[u8] {
        let (buffer, range) = &self.spans[index];
        &self.buffers[*buffer].bytes()[range.clone()]
    }

    /// The next objects of an iterator, which has given `before` already.
    fn copy(objects: &mut Bound<'_, PyIterator>, before: usize) -> PyResult<Self> {
        let (mut bytes, mut spans) = (Vec::new(), Vec::new());
        while spans.len() < BATCH_ITEMS
            && bytes.len() < BATCH_BYTES
            && let Some(object) = objects.next()
        {
            let start = bytes.len();
            append(&object?, Some(before + spans.len()), &mut bytes)?;
            spans.push((0, start..bytes.len()));
        }
        Ok(Self { buffers: vec![Buffer::Copied(bytes)], spans })
    }

    /// The items of a `Run`.
    fn lend(run: &Object<'_>) -> PyResult<Self> {
        let (form, count, width, buffers): (String, usize, usize, Vec<Object<'_>>) = run.extract()?;
        let buffers = buffers.iter().map(Buffer::lend).collect::<PyResult<Vec<_>>>()?;
        let first = buffers[0].bytes();
        let record = |index: usize| first.get(index * width..(index + 1) * width);
        let span = |index: usize| {
            let start = index * width;
            Some(match form.as_bytes() {
                b"fixed" => (0, start..start + width),
                b"offsets" => (1, number(record(index)?)?..number(record(index + 1)?)?),
                // A view is a length, and then the item or else its start, a buffer's number and an offset.
                _ => match record(index)?.as_chunks::<4>().0 {
                    [len, ..] if number(len)? <= 12 => (0, start + 4..start + 4 + number(len)?),
                    [len, _, buffer, at] => (1 + number(buffer)?, number(at)?..number(at)? + number(len)?),
                    _ => return None,
                },
            })
        };
        let mut spans = Vec::with_capacity(count);
        for index in 0..count {
            let (buffer, range) = span(index).ok_or_else(damaged)?;
            buffers.get(buffer).and_then(|buffer| buffer.bytes().get(range.clone())).ok_or_else(damaged)?;
            spans.push((buffer, range));
        }
        Ok(Self { buffers, spans })
    }
}

/// One of Arrow's signed integers, unless it is negative.
fn number(bytes: &[u8]) -> Option<usize> {
    match bytes.try_into() {
        Ok(narrow) => i32::from_ne_bytes(narrow).try_into().ok(),
        Err(_) => i64::from_ne_bytes(bytes.try_into().ok()?).try_into().ok(),
    }
}

/// The bytes of one item.
pub fn single(object: &Object<'_>) -> PyResult<Vec<u8>> {
    let mut bytes = Vec::new();
    append(object, None, &mut bytes)?;
    Ok(bytes)
}

fn append(object: &Object<'_>, position: Option<usize>, bytes: &mut Vec<u8>) -> PyResult<()> {
    if let Ok(item) = object.cast::<PyBytes>() {
        bytes.extend(item.as_bytes());
    } else if let Ok(text) = object.cast::<PyString>() {
        bytes.extend(text.to_str()?.as_bytes());
    } else if object.is_instance_of::<PyByteArray>() || object.is_instance_of::<PyMemoryView>() {
        bytes.extend(PyByteArray::from(object)?.to_vec());
    } else {
        let name = position.map_or("the item".into(), |position| format!("item {position}"));
        if object.is_none() {
            return Err(InvalidInputError::new_err(format!("{name} is null; drop the nulls, or give them a value")));
        }
        let class = object.get_type().name()?;
        return Err(PyTypeError::new_err(format!("{name} is of type {class}; convert it to bytes or str")));
    }
    Ok(())
}

/// The batches of an iterable or an array.
pub struct Batches {
    /// It gives runs, and iterators of objects.
    parts: Py<PyIterator>,
    objects: Option<Py<PyIterator>>,
    count: usize,
}

impl Batches {
    pub fn new(items: &Object<'_>) -> PyResult<Self> {
        let parts = items.py().import("ecmh._items")?.call_method1("parts", (items,))?;
        Ok(Self { parts: parts.try_iter()?.unbind(), objects: None, count: 0 })
    }

    /// The next batch that is not empty. This is also where Ctrl-C takes effect.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<Batch>> {
        loop {
            py.check_signals()?;
            let batch = if let Some(objects) = &self.objects {
                Batch::copy(&mut objects.bind(py).clone(), self.count)?
            } else {
                let Some(part) = self.parts.bind(py).clone().next().transpose()? else { return Ok(None) };
                if !part.is_instance_of::<PyTuple>() {
                    self.objects = Some(part.try_iter()?.unbind());
                    continue;
                }
                Batch::lend(&part)?
            };
            if !batch.spans.is_empty() {
                self.count += batch.spans.len();
                return Ok(Some(batch));
            }
            self.objects = None;
        }
    }
}

/// An item that keeps its batch alive, for as long as the library holds on to it.
pub struct Item(Rc<Batch>, usize);

impl AsRef<[u8]> for Item {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.0.get(self.1)
    }
}

/// All the items, for a detached thread, which attaches once a batch. A failure ends them early.
pub struct Items {
    batches: Batches,
    batch: Option<Rc<Batch>>,
    unread: Range<usize>,
    end: Option<PyResult<()>>,
}

impl Items {
    /// Runs work on the items, detached. If they could not all be read, its result is dropped.
    pub fn feed<T: Send>(items: &Object<'_>, work: impl FnOnce(&mut Self) -> T + Send) -> PyResult<T> {
        let batches = Batches::new(items)?;
        items.py().detach(|| {
            let mut items = Self { batches, batch: None, unread: 0..0, end: None };
            let result = work(&mut items);
            items.end.transpose().map(|_| result)
        })
    }

    #[cold]
    fn refill(&mut self) -> Option<usize> {
        if self.end.is_none() {
            Python::attach(|py| match self.batches.next(py) {
                Ok(Some(batch)) => (self.unread, self.batch) = (0..batch.spans.len(), Some(Rc::new(batch))),
                end => (self.end, self.batch) = (Some(end.map(drop)), None),
            });
        }
        self.unread.next()
    }
}

impl Iterator for Items {
    type Item = Item;

    #[inline]
    fn next(&mut self) -> Option<Item> {
        let index = self.unread.next().or_else(|| self.refill())?;
        Some(Item(self.batch.clone()?, index))
    }
}
