"""The messages of a session, from docs/protocol.md."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import count

from .notation import le, string, varint
from .scheme import Scheme

OFFER, CELLS, ITEMS, START, MORE, RESTART, FETCH, DONE = 0x90, 0x91, 0x92, 0xA0, 0xA1, 0xA2, 0xA3, 0xA4


def session(
    scheme: Scheme, server: list[bytes], client: list[bytes], hint: bytes, plan: Iterable[tuple[int, int]]
) -> Iterator[tuple[int, bytes]]:
    """Each kind and body. The plan is the client's own affair: the kind of each request for cells, and how many."""
    yield OFFER, b"\x89ECMHses\x01" + varint(1) + scheme.descriptor() + string(hint)
    secret, restarts, position = bytes(32), count(), 0
    for kind, length in plan:
        if kind == RESTART:
            key = sha256(b"ephemeral-ecmh/restart" + secret + le(next(restarts), 4)).digest()
            scheme, position = replace(scheme, key=key), 0
        yield kind, {START: scheme.descriptor(), MORE: b"", RESTART: scheme.key}[kind] + varint(length)
        yield CELLS, scheme.run(server, position, length)
        position += length
    if long := sorted((sha256(item).digest(), item) for item in {*server} - {*client} if len(item) > scheme.inline):
        yield FETCH, b"".join(digest for digest, _ in long)
        yield ITEMS, b"".join(string(item) for _, item in long)
    yield DONE, b""
