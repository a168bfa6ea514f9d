"""Plain values, which the native module reads and makes."""

from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar


@dataclass(frozen=True)
class LongItem:
    """Stands in a difference for an item of more than `Settings.inline` bytes whose text is not at hand."""

    sha256: bytes


_Left = TypeVar("_Left", bound=bytes | LongItem)
_Right = TypeVar("_Right", bound=bytes | LongItem)


@dataclass(frozen=True)
class Difference(Generic[_Left, _Right]):
    """The items that only one of two sets holds. Each side is sorted, with any `LongItem` last."""

    left: list[_Left]
    right: list[_Right]

    def __len__(self) -> int:
        return len(self.left) + len(self.right)


@dataclass(frozen=True)
class Settings:
    """How items become cells. Two sides reconcile only under equal settings."""

    inline: int = 128
    """An item of more bytes than this, at most 4096, is stood for by its SHA-256."""
    layout: Literal["trees", "walk"] = "trees"
    """The walk is slower, and is the layout of version 1 of the format."""
    hashing: Literal["sha256", "projected-gf2_127", "projected-fp127", "projected-fp130"] = "sha256"
    """Anyone who can choose the bytes of a 32-byte item can make two collide under a projection."""
    schedule_key: bytes | None = field(default=None, repr=False)
    """32 secret bytes that choose each item's cells, so that nobody can author items that stall decoding."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Bounds on what a sketch or a peer can make a reader hold. `None` is the library's default."""

    cells: int | None = None
    memory: int | None = None
    """The most bytes that decoding holds."""
    bytes: int | None = None
    """The most bytes in a session, both directions together."""
    item_len: int | None = None
    """The longest item that a session carries."""
    restarts: int | None = None
    """How often a stalled session may start again."""


@dataclass(frozen=True)
class Family:
    """A field and a curve model from which each beacon value selects a curve, or else one fixed group."""

    name: str
    work_bits: float
    """The base-2 logarithm of the nominal work of a forgery."""
    is_fixed: bool
    is_weak: bool
    """Whether it is taken from a peer only when it is named."""
