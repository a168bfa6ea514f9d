"""Set reconciliation that resists authored items.

>>> sketch = Sketch.build(["ash", "elm", "oak"], differences=10)
>>> Sketch.from_bytes(bytes(sketch)).diff_items(["ash", "fir", "oak"])
Difference(left=[b'elm'], right=[b'fir'])
"""

from . import _pickling, session
from ._errors import (
    CorruptError,
    Error,
    InvalidInputError,
    LimitError,
    MismatchError,
    NeedMoreCellsError,
    UnsupportedError,
)
from ._native import Digest, LiveSet, Namespace, Sketch, families
from ._values import Difference, Family, Limits, LongItem, Settings

__all__ = [
    "CorruptError",
    "Difference",
    "Digest",
    "Error",
    "Family",
    "InvalidInputError",
    "LimitError",
    "Limits",
    "LiveSet",
    "LongItem",
    "MismatchError",
    "Namespace",
    "NeedMoreCellsError",
    "Settings",
    "Sketch",
    "UnsupportedError",
    "families",
    "session",
]

_pickling.register()
