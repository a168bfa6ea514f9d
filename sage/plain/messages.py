"""Messages and pieces, from the sections of those names in docs/protocol.md."""

import zlib
from collections.abc import Iterable
from enum import IntEnum
from hashlib import sha256
from io import BytesIO
from typing import IO, NamedTuple

from .notation import has_more, le, number, read_exactly, read_string, read_varint, string, varint
from .scheme import Scheme

MAGIC = b"\x89ECMHses\x02"
FOLLOWED, COMPRESSED = 1, 2


class Kind(IntEnum):
    WAIT = 0x80
    ABORT = 0x81
    OFFER = 0x90
    CELLS = 0x91
    ITEMS = 0x92
    NODES = 0x93
    TAKEN = 0x94
    START = 0xA0
    MORE = 0xA1
    RESTART = 0xA2
    FETCH = 0xA3
    DONE = 0xA4
    DESCEND = 0xA5
    NEXT = 0xA6
    GIVE = 0xA7
    PICK = 0xA8


class Message(NamedTuple):
    kind: Kind
    body: bytes = b""

    def __bytes__(self) -> bytes:
        return bytes([self.kind]) + le(len(self.body), 4) + self.body

    @staticmethod
    def read(channel: IO[bytes]) -> "Message":
        """The next message that is no Wait."""
        head = channel.read(5)
        assert len(head) == 5, "the peer has gone"
        kind, body = Kind(head[0]), channel.read(number(head[1:]))
        assert kind != Kind.ABORT, f"the peer aborted: {body!r}"
        return Message.read(channel) if kind == Kind.WAIT else Message(kind, body)


class Terms(NamedTuple):
    items: int
    longest: int
    cells: int
    restarts: int


def name_of(scheme: Scheme) -> bytes:
    return sha256(scheme.descriptor()).digest()[:8]


def write_pieces(items: Iterable[bytes]) -> list[bytes]:
    """Always in form 0, and compressed where that is shorter."""
    texts, weight = [[varint(0)]], 0
    for item in items:
        if weight > 2**22:
            texts.append([varint(0)])
            weight = 0
        texts[-1].append(string(item))
        weight += len(item) + 1
    pieces = []
    for i, text in enumerate(map(b"".join, texts), start=1):
        flags = FOLLOWED if i < len(texts) else 0
        pieces.append(min(bytes([flags]) + text, bytes([flags | COMPRESSED]) + zlib.compress(text, wbits=-15), key=len))
    return pieces


def read_piece(piece: bytes) -> tuple[list[bytes], bool]:
    """The items, and whether another piece follows."""
    flags, text, items = piece[0], piece[1:], []
    assert flags <= FOLLOWED | COMPRESSED, "an unknown flag"
    reader = BytesIO(zlib.decompress(text, wbits=-15) if flags & COMPRESSED else text)
    form = read_varint(reader)
    if 1 <= form <= 256:
        *items, rest = reader.read().split(bytes([form - 1]))
        assert not rest, "an item with no end"
    while has_more(reader):
        items.append(read_exactly(reader, form - 256) if form else read_string(reader))
    weights = [len(item) + 1 for item in items]
    assert sum(weights[:-1]) <= 2**22 and (sum(weights) > 2**22 or not flags & FOLLOWED), "a piece of the wrong weight"
    return items, bool(flags & FOLLOWED)
