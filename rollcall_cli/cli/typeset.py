"""`--format`: a table as Markdown, CSV or LaTeX, for an article or another program. Users' text stays text."""

import csv
import re
import sys
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from rollcall_cli.cli import render
from rollcall_cli.errors import UsageError

Format = Literal["markdown", "csv", "latex"]

_NUMBER = re.compile(r"([-+]?\d[\d.,]*%?)?")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    # A row that began with one of these would be read as an argument of the line break before it.
    | {mark: "{" + mark + "}" for mark in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$"}
)


class Grid(NamedTuple):
    """A table to print, in the order of `render.table`'s arguments."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


def check_format(output_format: Format | None, *, others: bool) -> None:
    """`others` says whether the call sends anything else to stdout."""
    if output_format and others:
        raise UsageError("--format prints a table, and so cannot go with --json or an output named -. Choose one.")


def print_grid(grid: Grid, output_format: Format) -> None:
    cells = [[" ".join(render.plain(cell).plain.split()) for cell in row] for row in (grid.columns, *grid.rows)]
    numeric = [all(map(_NUMBER.fullmatch, column[1:])) for column in zip(*cells, strict=True)]
    _WRITERS[output_format](grid.title, cells, numeric)


def _markdown(title: str, cells: list[list[str]], numeric: list[bool]) -> None:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    heading, *rows = ("| " + " | ".join(map(escaped, row)) + " |" for row in cells)
    rule = "|" + "".join("--:|" if right else "---|" for right in numeric)
    sys.stdout.write("\n".join([escaped(title), "", heading, rule, *rows, "\n"]))


def _latex(title: str, cells: list[list[str]], numeric: list[bool]) -> None:
    heading, *rows = (" & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in cells)
    columns = "".join("r" if right else "l" for right in numeric)
    tabular = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", heading, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    caption = rf"\caption{{{title.translate(_LATEX)}}}"
    sys.stdout.write("\n".join([r"\begin{table}", caption, *tabular, r"\end{table}", "\n"]))


def _csv(title: str, cells: list[list[str]], numeric: list[bool]) -> None:
    """A CSV file has no title. Its numbers are bare, so a column's percent sign moves to its heading."""

    def as_text(cell: str) -> str:
        return "'" + cell if cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell) else cell

    columns = []
    for (heading, *values), is_numeric in zip(zip(*cells, strict=True), numeric, strict=True):
        in_percent = is_numeric and any(values) and all(value.endswith("%") for value in values if value)
        column = (
            [f"{heading} (%)", *(value.removesuffix("%") for value in values)] if in_percent else [heading, *values]
        )
        columns.append(list(map(as_text, column)))
    csv.writer(sys.stdout, lineterminator="\n").writerows(zip(*columns, strict=True))


_WRITERS: dict[str, Callable[[str, list[list[str]], list[bool]], None]] = {
    "markdown": _markdown,
    "csv": _csv,
    "latex": _latex,
}
