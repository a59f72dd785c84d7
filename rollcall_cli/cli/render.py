"""Terminal output. Nothing here reads markup, so text from users' files stays text."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from rollcall_cli.progress import Printer, Reporter

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+−<>]?[\d.,]+%?|")


def plain(value: object, style: str = "") -> Text:
    from rich.text import Text

    return Text(_CONTROL.sub(" ", "" if value is None else str(value)), style=style)


def console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = 130  # A log or a pipe has no edge to wrap at.
    return made


def say(message: object = "", style: str = "") -> None:
    console().print(plain(message, style), soft_wrap=True)


def tell(message: object, style: str = "dim") -> None:
    """Write to stderr."""
    console(stderr=True).print(plain(message, style), soft_wrap=True)


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table; columns of numbers align right, and a table with no rows is left out."""
    from rich import box
    from rich.table import Table

    cells = [[plain(f"{v:,}" if type(v) is int else v) for v in row] for row in rows]
    if not cells:
        return
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(columns):
        numeric = all(_NUMBER.fullmatch(row[index].plain) for row in cells)
        grid.add_column(plain(column), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        grid.add_row(*row)
    say()
    say(title, "bold")
    console().print(grid)


def percent(share: float | None, digits: int = 1) -> str:
    return "" if share is None else f"{100 * share:.{digits}f}%"


def decimal(value: float | None, digits: int = 3) -> str:
    return "" if value is None else f"{value:.{digits}f}"


def shorten(text: str | None, width: int = 70) -> str:
    text = text or ""
    return text if len(text) <= width else text[: width - 1] + "…"


def print_json(value: dict[str, Any]) -> None:
    import msgspec

    text = json.dumps(value, allow_nan=False, default=str)  # Passing `indent` here would be ten times as slow.
    with suppress(msgspec.DecodeError):  # A file's name that is not valid Unicode leaves the text unindented.
        text = msgspec.json.format(text, indent=2)
    sys.stdout.write(text + "\n")


class ConsoleReporter(Printer):
    """Progress on stderr: a bar at a terminal, a line in a log."""

    def note(self, message: str) -> None:
        tell(message)

    def warn(self, message: str) -> None:
        tell(f"Warning: {message}", "yellow")

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        errors = console(stderr=True)
        if not errors.is_terminal:
            yield from super().track(items, description)
            return
        from rich.markup import escape
        from rich.progress import track

        yield from track(items, escape(plain(description).plain), total=total, console=errors, transient=True)


class QuietReporter(Reporter):
    """For --quiet: warnings on stderr, and no progress."""

    def warn(self, message: str) -> None:
        tell(f"Warning: {message}", "yellow")
