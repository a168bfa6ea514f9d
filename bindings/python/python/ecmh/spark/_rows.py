"""Rows as items: two rows of the same types have the same bytes just when `exceptAll` takes them as equal.

Stored sketches depend on these bytes. A value has a *head* of fixed length and a *tail*, and a row is the heads of its
columns and then their tails. The first column is the row's key. Integers are little-endian.

| Value | Head, after one byte that is 1, or 0 for a null | Tail |
|---|---|---|
| Number, date, time | Arrow's bytes, with one zero and one NaN | |
| Boolean | One byte | |
| String, binary | The tail's length, in 32 bits | Its bytes |
| Array | The same | Each element, as a row of one column |
| Map | The same | Each entry, as an array's struct would be, sorted bytewise |
| Struct | The heads of its fields | Their tails |

The rest of a null's head is zeros, and it has no tail.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as f
from pyspark.sql import types as t

from .._errors import UnsupportedError

KEY = "key"
SCALARS = (
    t.NumericType,
    t.BooleanType,
    t.StringType,
    t.BinaryType,
    t.DateType,
    t.TimestampType,
    t.TimestampNTZType,
    t.DayTimeIntervalType,
    t.NullType,
)


def _within(kind: t.DataType) -> Iterator[t.DataType]:
    """A type and all those in it."""
    yield kind
    match kind:
        case t.ArrayType():
            yield from _within(kind.elementType)
        case t.MapType():
            yield from _within(kind.keyType)
            yield from _within(kind.valueType)
        case t.StructType():
            for field in kind:
                yield from _within(field.dataType)


def describe(schema: t.StructType) -> bytes:
    """A sketch's hint, which names this encoding and the types. It refuses types whose equality is not their bytes'."""
    for field in schema:
        for kind in _within(field.dataType):
            is_known = isinstance(kind, (*SCALARS, t.ArrayType, t.MapType, t.StructType))
            if not is_known or getattr(kind, "collation", "UTF8_BINARY") != "UTF8_BINARY":
                cause = f"the column {field.name!r} holds {kind.simpleString()}, which cannot be compared"
                raise UnsupportedError(f"{cause}; cast it to a plain string or a number, or drop it")
    types = ", ".join(field.dataType.simpleString() for field in schema).encode()
    if len(types) >= 1000:
        types = types[:900] + b"... " + hashlib.sha256(types).hexdigest().encode()
    return b"spark(" + types + b")"


def keyed(table: DataFrame) -> DataFrame:
    """The table under plain names, after a column that equal rows share and that is quick to compute and filter by.

    Rows that differ may share it too. Spark hashes no maps.
    """
    plain = table.toDF(*(f"c{index}" for index in range(len(table.columns))))
    hashable = [
        field.name for field in plain.schema if not any(isinstance(kind, t.MapType) for kind in _within(field.dataType))
    ]
    return plain.select(f.xxhash64(f.lit(0), *hashable).alias(KEY), "*")


def items(batch: Any) -> Any:
    """The item of each row of a keyed table. It starts with the key's eight bytes."""
    return _join(batch.columns[1:], [batch.column(0).to_numpy().astype("<i8")])


def _join(columns: list[Any], heads: list[Any]) -> Any:
    """The rows of some columns, after some heads, as a binary array without nulls."""
    tails: list[Any] = []
    for column in columns:
        _split(column, heads, tails)
    records = np.empty(len(heads[0]), [("", head.dtype) for head in heads])
    for name, head in zip(records.dtype.names or (), heads, strict=True):
        records[name] = head
    joined = _binary(np.arange(len(records) + 1) * records.itemsize, pa.py_buffer(records))
    return pc.binary_join_element_wise(joined, *tails, pa.scalar(b"", pa.large_binary())) if tails else joined


def _split(column: Any, heads: list[Any], tails: list[Any]) -> None:
    """Appends a column's heads, as NumPy arrays, and its tails."""
    kind = column.type
    valid = column.is_valid().to_numpy(zero_copy_only=False) if column.null_count else np.ones(len(column), bool)
    heads.append(valid)
    if pa.types.is_struct(kind):
        for field in column.flatten():
            _split(field, heads, tails)
    elif pa.types.is_boolean(kind):
        heads.append(column.fill_null(False).to_numpy(zero_copy_only=False))
    elif pa.types.is_floating(kind):
        numbers = column.fill_null(0).to_numpy()
        heads.append(np.where(np.isnan(numbers), np.nan, numbers + 0).astype(numbers.dtype))
    elif pa.types.is_null(kind):
        pass
    elif pa.types.is_primitive(kind) or pa.types.is_decimal(kind):
        width = kind.byte_width
        values = np.frombuffer(column.buffers()[1] or b"", f"V{width}", len(column), column.offset * width)
        heads.append(np.where(valid, values, np.void(bytes(width))) if column.null_count else values)
    else:
        tail = _elements(column) if pa.types.is_nested(kind) else column.cast(pa.large_binary())
        # A null can have bytes behind it.
        tail = pc.if_else(valid, tail, pa.scalar(b"", pa.large_binary())) if column.null_count else tail
        heads.append(pc.binary_length(tail).to_numpy().astype("<u4"))
        tails.append(tail)


def _elements(column: Any) -> Any:
    """The tails of arrays or maps."""
    offsets = column.offsets.to_numpy() if len(column) else np.zeros(1, int)
    elements = _join([column.values[offsets[0] : offsets[-1]]], [])
    if pa.types.is_map(column.type):
        entries = pa.table({"row": np.repeat(np.arange(len(column)), np.diff(offsets)), "entry": elements})
        elements = elements.take(pc.sort_indices(entries, [("row", "ascending"), ("entry", "ascending")]))
    _, starts, data = elements.buffers()
    return _binary(np.frombuffer(starts, np.int64, len(elements) + 1)[offsets - offsets[0]], data)


def _binary(offsets: Any, data: Any) -> Any:
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), data])
