"""Namespaces, sketches, digests and live sets."""

import copy
import hashlib
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pytest

import ecmh
from ecmh import Difference, Digest, LiveSet, Namespace, Sketch


def test_the_readme_runs(examples: list[str]) -> None:
    scope: dict[str, Any] = {}
    for example in examples:
        if "spark" not in example:
            exec(example, scope)
    assert scope["d"].left == [b"elm"]


def test_a_difference_is_that_of_the_sets(namespace: Namespace) -> None:
    draw = random.Random(1)
    for size in [0, 1, 30, 300]:
        left, right, both = ([draw.randbytes(draw.randrange(4, 129)) for _ in range(size)] for _ in range(3))
        sketch = Sketch.from_bytes(bytes(Sketch.build(left + both + left, differences=2 * size, namespace=namespace)))
        expected = Difference(sorted(left), sorted(right))
        assert sketch.diff_items(right + both + right) == expected
        assert sketch.diff(Sketch.build(right + both, cells=sketch.cells, namespace=namespace)) == expected
        assert (len(expected), bool(expected)) == (2 * size, size > 0)


def test_a_long_item_that_is_not_at_hand_is_a_hash(namespace: Namespace) -> None:
    difference = Sketch.build([b"x" * 129], differences=2, namespace=namespace).diff_items([b"y" * 129])
    assert difference == Difference([ecmh.LongItem(hashlib.sha256(b"x" * 129).digest())], [b"y" * 129])
    with pytest.raises(TypeError, match="LongItem"):
        LiveSet(difference.left, namespace=namespace)  # type: ignore[arg-type]


def test_beacons(namespace: Namespace) -> None:
    assert {Namespace(namespace.beacon), Namespace.from_certificate(namespace.certificate())} == {namespace}
    assert Namespace(namespace.beacon, domain="example.org") != namespace
    assert Sketch.build([], cells=1).namespace != Sketch.build([], cells=1).namespace


def test_shards_merge(namespace: Namespace) -> None:
    def build(items: list[str], cells: int = 40) -> Sketch:
        return Sketch.build(items, cells=cells, namespace=namespace)

    shards = [build(["ash"]), build(["elm"], 50), build(["oak"], 30)]
    assert Sketch.merge(shards) == build(["ash", "elm", "oak"], 30)
    assert shards[0] == build(["ash"])
    with pytest.raises(ecmh.CorruptError, match="overlapping shards"):
        Sketch.merge([shards[0], shards[0]]).diff_items([])


def test_pickles(namespace: Namespace) -> None:
    settings = ecmh.Settings(inline=4, layout="walk", schedule_key=bytes(32))
    live = LiveSet(["ash", "willow"], namespace=namespace, settings=settings)
    live.open(Namespace(bytes(32)))
    difference = Difference([ecmh.LongItem(bytes(32))], [b"ash"])
    for value in [namespace, live.sketch(cells=9), Digest(live, namespace=namespace), difference]:
        assert pickle.loads(pickle.dumps(value)) == value
    for again in [pickle.loads(pickle.dumps(live)), copy.copy(live), copy.deepcopy(live)]:
        assert (set(again), again.namespaces, again.settings) == (set(live), live.namespaces, settings)
        assert again.add("elm") and "elm" not in live
    assert pickle.loads(pickle.dumps(ecmh.LimitError("too many", "cells"))).limit == "cells"


def test_a_digest_counts_copies_in_any_order(namespace: Namespace) -> None:
    digest = Digest.from_bytes(bytes(Digest(["ash", "elm"], namespace=namespace)), namespace=namespace)
    digest.update(["ash"])
    assert digest != Digest(["ash", "elm"], namespace=namespace)
    assert digest == Digest(["elm", "ash"], namespace=namespace) + Digest(["ash"], namespace=namespace)
    digest.subtract(["ash", "ash"])
    with pytest.raises(TypeError):
        digest.update(["oak", 1])  # type: ignore[list-item]
    assert digest == Digest(["elm"], namespace=namespace)


def test_a_live_set_changes_across_epochs(namespace: Namespace) -> None:
    live, later = LiveSet(["ash", "elm"], namespace=namespace), Namespace(bytes(32))
    assert [live.add("oak"), live.add(b"oak"), live.discard("elm"), live.discard("elm")] == [True, False, True, False]
    live.open(later)
    assert live.update(item for item in ["ash", "fir"] if item not in live) == 1
    assert live.sketch(differences=5) == Sketch.build(["ash", "fir", "oak"], differences=5, namespace=later)
    live.close(namespace)
    assert (live.namespaces, live.difference_update(live), len(live)) == ([later], 3, 0)


def test_threads_share_a_live_set(namespace: Namespace) -> None:
    live, items = LiveSet(namespace=namespace), [str(i) for i in range(20_000)]
    with ThreadPoolExecutor(5) as pool:
        opened = pool.submit(live.open, Namespace(bytes(32)))
        assert sum(pool.map(live.update, [items[i::3] for i in range(5)])) == len(items)
        opened.result()
    assert not live.sketch(cells=8).diff_items(items)


def test_each_failure_has_its_exception(namespace: Namespace) -> None:
    sketch = Sketch.build(map(str, range(500)), cells=40, namespace=namespace)
    with pytest.raises(ecmh.NeedMoreCellsError, match=r"try \d+ cells"):
        sketch.diff_items([])
    with pytest.raises(ecmh.MismatchError, match="beacon values differ"):
        sketch.diff(Sketch.build([], cells=40))
    with pytest.raises(ecmh.MismatchError, match="beacon values differ"):
        Sketch.from_bytes(bytes(sketch), namespace=Namespace())
    with pytest.raises(ecmh.MismatchError, match="families differ"):
        Sketch.from_bytes(bytes(sketch), family="ristretto255")
    with pytest.raises(ecmh.CorruptError, match="cut short"):
        Sketch.from_bytes(bytes(sketch)[:-1])
    with pytest.raises(ecmh.UnsupportedError, match="it has .*binary127"):
        Namespace(family="binary128")
    with pytest.raises(ValueError, match="32 bytes, not 3"):
        Namespace(b"ash")
    with pytest.raises(TypeError, match="differences= or cells="):
        Sketch.build([])
    with pytest.raises(ecmh.LimitError, match="limit"):
        Sketch.build([], differences=10**9)
    with pytest.raises(ecmh.LimitError) as caught:
        Sketch.from_bytes(bytes(sketch), limits=ecmh.Limits(cells=39))
    assert caught.value.limit == "cells"
    with pytest.raises(ZeroDivisionError):
        sketch.diff_items(str(1 // i) for i in [1, 0])
