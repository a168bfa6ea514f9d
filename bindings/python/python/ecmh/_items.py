"""Where the items of an iterable or an array lie. `src/items.rs` reads them from there."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from ._errors import InvalidInputError

# Between two runs the GIL is taken, and Ctrl-C is noticed.
RUN = 1 << 16


class Run(NamedTuple):
    """Items in place. The first buffer has a record of `width` bytes for each."""

    form: Literal["fixed", "offsets", "views"]
    """A record is the item, or Arrow's offset or view into the further buffers."""
    items: int
    width: int
    buffers: list[Any]


@dataclass
class Arrays:
    """The items of Arrow arrays that arrive one by one."""

    arrays: Iterable[Any]


def parts(items: Any) -> Iterator[Run | Iterator[object]]:
    """The items, as runs and as iterators of objects."""
    if isinstance(items, str | bytes | bytearray):
        raise TypeError(f"the items are a single {type(items).__name__}; put it in a list")
    numpy = sys.modules.get("numpy")
    if isinstance(items, Arrays):
        yield from _arrow_runs(items.arrays)
    elif numpy and isinstance(items, numpy.ndarray):
        yield from _numpy_parts(items)
    elif getattr(items, "ndim", 1) != 1 or hasattr(items, "column_names"):
        raise TypeError(f"the items are a whole {type(items).__name__}; give one column")
    elif hasattr(items, "__arrow_c_array__") and find_spec("pyarrow"):
        import pyarrow as pa

        yield from _arrow_runs([pa.array(items)])
    elif hasattr(items, "__arrow_c_stream__") and find_spec("pyarrow"):
        import pyarrow as pa

        yield from _arrow_runs(pa.chunked_array(items).chunks)
    else:
        yield iter(items)


def _null(position: int) -> InvalidInputError:
    return InvalidInputError(f"item {position} is null; drop the nulls, or give them a value")


def _unfit(kind: object) -> TypeError:
    return TypeError(f"an array of {kind} holds no items; convert it to bytes, strings or integers")


def _numpy_parts(array: Any) -> Iterator[Run | Iterator[object]]:
    import numpy as np

    kind, is_matrix = array.dtype.kind, array.ndim == 2 and array.dtype == np.uint8
    if array.ndim != 1 and not is_matrix:
        raise _unfit(f"{array.ndim} dimensions and {array.dtype}")
    if kind == "S":
        raise TypeError(
            f"an array of {array.dtype} does not say whether trailing NULs count; "
            f'give array.view("V{array.itemsize}") for hashes, or array.astype(object) for text'
        )
    # Objects in a record are addresses, and its padding is anything.
    if kind not in "OUTViu" or array.dtype.names:
        raise _unfit(array.dtype)
    if np.ma.is_masked(array):
        raise _null(int(np.nonzero(array.mask)[0][0]))
    for start in range(0, len(array), RUN):
        run = np.asarray(array[start : start + RUN])
        if kind in "OUT":
            yield iter(run.tolist())
            continue
        is_number = kind in "iu" and not is_matrix
        run = np.ascontiguousarray(run, dtype=f"<{kind}8" if is_number else None)
        yield Run("fixed", len(run), run.nbytes // len(run), [run])


def _arrow_runs(chunks: Iterable[Any]) -> Iterator[Run]:
    import pyarrow as pa

    position = 0
    for chunk in chunks:
        for start in range(0, len(chunk), RUN):
            run = chunk.slice(start, RUN)
            if isinstance(run, pa.DictionaryArray):
                values = run.dictionary
                # Arrow cannot gather views.
                run = (values.cast(pa.large_binary()) if _has_views(values.type) else values).take(run.indices)
            if isinstance(run, pa.ExtensionArray):
                run = run.storage
            if run.null_count:
                raise _null(position + run.is_null().index(True).as_py())
            yield _arrow_run(run)
            position += len(run)


def _has_views(kind: Any) -> bool:
    import pyarrow as pa

    return kind in (pa.binary_view(), pa.string_view())


def _arrow_run(array: Any) -> Run:
    import pyarrow as pa

    form: Literal["fixed", "offsets", "views"]
    if pa.types.is_integer(array.type):
        array, form, width = array if array.type == pa.uint64() else array.cast(pa.int64()), "fixed", 8
    elif pa.types.is_fixed_size_binary(array.type):
        form, width = "fixed", array.type.byte_width
    elif array.type in (pa.binary(), pa.string()):
        form, width = "offsets", 4
    elif array.type in (pa.large_binary(), pa.large_string()):
        form, width = "offsets", 8
    elif _has_views(array.type):
        form, width = "views", 16
    else:
        raise _unfit(array.type)
    records, *data = (memoryview(buffer or b"") for buffer in array.buffers()[1:])
    return Run(form, len(array), width, [records[array.offset * width :], *data])
