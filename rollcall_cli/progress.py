"""How library code reports progress without printing."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


class Reporter:
    """Ignores everything. The CLI passes a subclass that writes to stderr."""

    def note(self, message: str) -> None:
        """Say what is being done, or done without."""

    def warn(self, message: str) -> None:
        """Say something that bears on how far the result can be trusted."""

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        """Yield the items, showing how far the work has come."""
        yield from items


SILENT = Reporter()
