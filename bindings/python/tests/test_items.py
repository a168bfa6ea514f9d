"""Every way of giving items makes the sketch that a list of their bytes does."""

import signal
import threading
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any

import numpy as np
import pyarrow as pa
import pytest

import ecmh
from ecmh._items import RUN

TEXTS = ["", "ash", "twelve bytes", "thirteen byte", "café", "a\0b", "long " * 40, "ash"]
IDS = [bytes([i]) * 31 + b"\0" for i in range(9)]
NUMBERS = [0, 1, -1, 127, -128]


class Capsule:
    """An array of another Arrow library."""

    def __init__(self, array: Any) -> None:
        self.__arrow_c_array__ = array.__arrow_c_array__


def text_forms() -> Iterator[Any]:
    yield from [iter(TEXTS), tuple(TEXTS), [bytearray(text.encode()) for text in TEXTS]]
    yield [memoryview(text.encode()) for text in TEXTS]
    for dtype in ["U", "O", "T"]:
        yield np.array(TEXTS, dtype=dtype)
    yield np.array([text.encode() for text in TEXTS]).astype(object)
    for kind in [pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view()]:
        yield pa.array(TEXTS, kind)
        yield pa.array([None, "some long text before", *TEXTS, None], kind)[2:-1]
        yield pa.chunked_array([TEXTS[:3], [], TEXTS[3:]], kind)
        yield pa.DictionaryArray.from_arrays(range(len(TEXTS)), pa.array([*TEXTS, None], kind))
    yield Capsule(pa.array(TEXTS))


def id_forms() -> Iterator[Any]:
    matrix = np.frombuffer(b"".join(IDS), np.uint8).reshape(-1, 32)
    yield from [matrix, matrix[::-1], np.asfortranarray(matrix), np.frombuffer(b"".join(IDS), "V32")]
    yield pa.array([b"x" * 32, *IDS], pa.binary(32))[1:]
    yield pa.ExtensionArray.from_storage(pa.opaque(pa.binary(32), "id", "test"), pa.array(IDS, pa.binary(32)))


def number_forms() -> Iterator[Any]:
    yield from [np.array(NUMBERS, dtype) for dtype in ["i1", "i4", "<i8", ">i8"]]
    yield from [pa.array([5, *NUMBERS], kind)[1:] for kind in [pa.int8(), pa.int64()]]
    yield from [np.array(NUMBERS).astype("u8"), pa.array(np.array(NUMBERS).astype("u8"))]


@pytest.mark.parametrize(
    ("forms", "items"),
    [
        (text_forms, [text.encode() for text in TEXTS]),
        (id_forms, IDS),
        (number_forms, [number.to_bytes(8, "little", signed=True) for number in NUMBERS]),
        (lambda: [(), np.array([], "V1"), pa.array([], pa.binary()), pa.chunked_array([], pa.string())], []),
        (lambda: [pa.array([""]), pa.array([b""], pa.binary(0)), np.array([""])], [b""]),
    ],
)
def test_forms(forms: Callable[[], Iterator[Any]], items: list[bytes], namespace: ecmh.Namespace) -> None:
    expected = ecmh.Sketch.build(items, cells=40, namespace=namespace)
    assert expected.items == len(set(items))
    for form in forms():
        assert ecmh.Sketch.build(form, cells=40, namespace=namespace) == expected, form
    for form in forms():
        assert sorted(ecmh.LiveSet(form, namespace=namespace)) == sorted(set(items)), form


def test_items_and_their_duplicates_span_batches(namespace: ecmh.Namespace) -> None:
    items = [b"long " * 40, *(b"%d" % i for i in range(RUN + 5)), b"0"]
    sketch = ecmh.Sketch.build(items[1:-2], differences=2, namespace=namespace)
    for form in [items, pa.array(items), np.array(items, object)]:
        assert sketch.diff_items(form) == ecmh.Difference([], [items[-2], items[0]])


@pytest.mark.parametrize(
    "items",
    [
        ["a", "b", None],
        np.array(["a", "b", None]),
        np.ma.array([1, 2, 3], mask=[False, False, True]),
        pa.array(["a", "b", None]),
        pa.chunked_array([[1], [2, None]]),
        pa.DictionaryArray.from_arrays([0, 0, 1], ["a", None]),
    ],
)
def test_a_null_is_named(items: Any, namespace: ecmh.Namespace) -> None:
    with pytest.raises(ecmh.InvalidInputError, match="item 2 is null"):
        ecmh.Sketch.build(items, cells=8, namespace=namespace)


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("ash", "single str"),
        (b"ash", "single bytes"),
        (["ash", 1], "item 1 is of type int"),
        (7, "not iterable"),
        (np.zeros(3), "float64"),
        (np.zeros((3, 2), "S4"), "2 dimensions"),
        (np.array(IDS), 'view."V32"'),
        (np.zeros(3, "i4,O"), "holds no items"),
        (pa.array([0.5]), "double"),
        (pa.table({"id": ["ash"]}), "one column"),
    ],
)
def test_what_is_no_item_is_refused(items: Any, message: str, namespace: ecmh.Namespace) -> None:
    with pytest.raises(TypeError, match=message):
        ecmh.Sketch.build(items, cells=8, namespace=namespace)


def test_offsets_are_checked(namespace: ecmh.Namespace) -> None:
    offsets = np.array([0, 1, 2], np.int32)
    array = pa.Array.from_buffers(pa.binary(), 2, [None, pa.py_buffer(offsets), pa.py_buffer(b"ab")])
    for offsets[1] in [-1, 3]:
        with pytest.raises(ecmh.InvalidInputError, match="damaged"):
            ecmh.Digest(array, namespace=namespace)


def test_arrays_are_not_copied(namespace: ecmh.Namespace) -> None:
    matrix = np.zeros((20_000, 100), np.uint8)
    array = pa.array([bytes(100)] * len(matrix))
    ecmh.Digest(matrix[:1], namespace=namespace)
    default = pa.default_memory_pool()
    allocated = default.total_bytes_allocated()
    tracemalloc.start()
    assert ecmh.Digest(matrix, namespace=namespace) == ecmh.Digest(array, namespace=namespace)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak + default.total_bytes_allocated() - allocated < matrix.nbytes / 10


@pytest.mark.parametrize("items", [repeat(b"ash"), np.broadcast_to(np.int64(1), 1 << 50)], ids=["objects", "array"])
def test_another_thread_runs_and_ctrl_c_stops_endless_items(items: Any, namespace: ecmh.Namespace) -> None:
    sketch, digest = ecmh.Sketch.build([], cells=8, namespace=namespace), ecmh.Digest(namespace=namespace)
    works: list[Callable[[Any], object]] = [
        lambda items: ecmh.Sketch.build(items, cells=8, namespace=namespace),
        sketch.diff_items,
        digest.update,
        ecmh.LiveSet(namespace=namespace).update,
    ]
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    for work in works:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
            work(items)
    signal.signal(signal.SIGINT, previous)
    assert digest == ecmh.Digest(namespace=namespace)
