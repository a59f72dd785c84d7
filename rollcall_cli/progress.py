"""How library code reports progress without printing."""

import sys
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

    def checkpoint(self) -> None:
        """Mark a place between two steps of long work, where a subclass may raise to give the work up."""


class Printer(Reporter):
    """Plain lines on stderr, for a `Project` that was asked to be verbose."""

    def note(self, message: str) -> None:
        print(message, file=sys.stderr)

    def warn(self, message: str) -> None:
        self.note(f"Warning: {message}")

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        self.note(f"{description}…")
        yield from items


SILENT = Reporter()
