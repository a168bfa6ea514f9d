"""One exception for each kind of the library's errors."""


class Error(Exception):
    """The base of this package's exceptions. The message names the cause and the next step.

    An argument or an item of the wrong type is a `TypeError` instead.
    """


class InvalidInputError(Error, ValueError):
    """The caller's own arguments or items are at fault."""


class NeedMoreCellsError(Error):
    """The sketch is sound, but too short for the difference."""


class MismatchError(Error):
    """The two sides use different namespaces or settings, or the other side a weak family."""


class UnsupportedError(Error):
    """A version, family or mode that this build lacks."""


class CorruptError(Error):
    """A sketch, certificate or message is damaged or dishonest."""


class LimitError(Error):
    """A limit was reached. `limit` is the field of `Limits` to raise, or `None` if it was the peer's."""

    def __init__(self, message: str, limit: str | None = None) -> None:
        super().__init__(message)
        self.limit = limit
