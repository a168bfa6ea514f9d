"""A file from "Sketch of a multiset" in docs/formats.md."""

from .group import Point, add, encode
from .layouts import Trees
from .namespace import Namespace
from .notation import h, le, number, sealed, string, varint
from .scheme import Scheme


def multiset_sketch(namespace: Namespace, items: list[bytes], m: int, hint: bytes) -> bytes:
    counts, ids = [0] * m, [0] * m
    points: list[Point] = [None] * m
    for item in items:
        digest = h("item", namespace.seed(), item, 0)
        for j in Trees().leaves(digest, m):
            counts[j] += 1
            ids[j] += number(item[:8].ljust(8, b"\0") + digest)
            points[j] = add(points[j], namespace.map(digest))
    header = b"\x89ECMHbag\x01" + Scheme(namespace, Trees()).descriptor() + string(hint) + varint(m)
    sums = b"".join(le(count, 8) + le(total, 48) for count, total in zip(counts, ids, strict=True))
    return sealed(header + sums + b"".join(map(encode, points)))
