"""A cell and a run of cells, from "Cells" in docs/formats.md."""

from dataclasses import dataclass

from .group import Point, add, encode, negate
from .layouts import Layout
from .notation import le, string, varint, zigzag

LONG = 0x8020


@dataclass(frozen=True)
class Cell:
    """Four sums. The bytes are a little-endian integer, which pads them with zeros."""

    count: int = 0
    labels: int = 0
    data: int = 0
    point: Point = None

    def __add__(self, other: "Cell") -> "Cell":
        labels = (self.labels + other.labels) % 2**16
        return Cell(self.count + other.count, labels, self.data ^ other.data, add(self.point, other.point))

    def __neg__(self) -> "Cell":
        return Cell(-self.count, -self.labels % 2**16, self.data, negate(self.point))

    def fits(self, label: int) -> bool:
        return self.labels == self.count * label % 2**16

    def write(self, expected: int, usual: int) -> bytes:
        if self == Cell():
            return varint(0)
        z, length = zigzag(self.count - expected), (self.data.bit_length() + 7) // 8
        if self.fits(usual) and length <= usual % 2**15:
            return varint(2 * z + 1) + le(self.data, usual % 2**15) + encode(self.point)
        sums = le(self.labels, 2) + string(le(self.data, length))
        return varint(2 * z + 2) + sums + encode(self.point)


def possible_labels(inline: int) -> list[int]:
    return [*range(inline + 1), LONG]


def write_run(cells: list[Cell], start: int, layout: Layout, inline: int) -> bytes:
    """The run of those of a set's cells that come from `start` on."""
    n, sample = cells[0].count, next((cell for cell in cells[start:] if cell.count % 2), cells[start])
    usual = next(filter(sample.fits, possible_labels(inline)), 0)
    run = varint(len(cells) - start) + varint(zigzag(n)) + varint(usual)
    for j in range(start, len(cells)):
        run += cells[j].write(int(n * layout.density(j)) if j else n, usual)
    return run
