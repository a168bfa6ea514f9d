"""From items to a sketch file or a stream, by docs/formats.md."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeAlias

from .cells import LONG, Cell, write_run
from .group import Q, multiply
from .layouts import Layout
from .namespace import Namespace
from .notation import h, le, number, sealed, string, varint

# An item's bytes in a cell, and its label.
Symbol: TypeAlias = tuple[bytes, int]


def project(mode: int, seed: bytes, item: bytes) -> bytes:
    name, bits, p = {1: (b"gf2_127", 127, 0), 2: (b"fp127", 127, Q - 1), 3: (b"fp130", 130, 2**130 - 5)}[mode]

    def read(data: bytes) -> int:
        return number(data) % (1 << bits) % (p or Q)

    def u(k: int) -> bytes:
        m1, m2 = read(item[:16]), read(item[16:])
        return le((m1 * k + m2) * k % p if p else multiply(multiply(m1, k) ^ m2, k), 17)[:16]

    keys = filter(None, (read(h("projection", seed, name, i)) for i in range(256)))
    return u(next(keys)) + u(next(keys))


@dataclass(frozen=True)
class Scheme:
    """A namespace and settings."""

    namespace: Namespace
    layout: Layout
    inline: int = 128
    mode: int = 0
    key: bytes = b""

    def symbol(self, item: bytes) -> Symbol:
        return (item, len(item)) if len(item) <= self.inline else (sha256(item).digest(), LONG)

    def hash(self, symbol: Symbol) -> bytes:
        (data, label), seed = symbol, self.namespace.seed()
        return project(self.mode, seed, data) if self.mode and label == 32 else h("item", seed, data, label >> 15)

    def schedule_seed(self, symbol: Symbol) -> bytes:
        return h("schedule", self.key, self.hash(symbol), 0) if self.key else self.hash(symbol)

    def alone(self, symbol: Symbol) -> Cell:
        """The cell that holds only this symbol."""
        data, label = symbol
        return Cell(1, label, number(data), self.namespace.map(self.hash(symbol)))

    def cells(self, items: Iterable[bytes], end: int, removed: Iterable[bytes] = ()) -> list[Cell]:
        cells = [Cell()] * end
        for item, inserted in [(item, True) for item in items] + [(item, False) for item in removed]:
            symbol = self.symbol(item)
            alone = self.alone(symbol)
            for i in self.layout.indices(self.schedule_seed(symbol), end):
                cells[i] += alone if inserted else -alone
        return cells

    def run(self, items: list[bytes], start: int, length: int, removed: Iterable[bytes] = ()) -> bytes:
        return write_run(self.cells(items, start + length, removed), start, self.layout, self.inline)

    def descriptor(self) -> bytes:
        namespace = string(b"binary127") + self.namespace.beacon + string(self.namespace.domain) + string(b"")
        key_check = h("key-check", self.key, self.namespace.seed(), 0)[:8] if self.key else b""
        return namespace + varint(self.inline) + bytes([self.mode, self.layout.descriptor_byte]) + string(key_check)

    def sketch(self, items: list[bytes], length: int, hint: bytes = b"", removed: Iterable[bytes] = ()) -> bytes:
        rest = self.descriptor() + string(hint) + self.run(items, 0, length, removed)
        return sealed(b"\x89ECMHskt" + le(self.layout.version, 1) + le(17 + len(rest) + 32, 8) + rest)

    def block(self, items: list[bytes], start: int, length: int) -> bytes:
        header = b"\x89ECMHstr" + le(self.layout.version, 1) + self.descriptor()
        return (varint(start) if start else header) + self.run(items, start, length)
