"""Looking at a table's cells: which of them are ballots, and how its first rows were written."""

import re
from itertools import zip_longest

import polars as pl

from rollcall_cli.files.cells import MISSING, is_date
from rollcall_cli.files.headers import Grid, names_in, printable
from rollcall_cli.sources.column_names import renames
from rollcall_cli.sources.conventions.choices import meaning_of

_ROWS_SHOWN, _COLUMNS_SHOWN, _CHARACTERS_SHOWN = 4, 14, 24
_VALUES_CHECKED = 100


def values_of(column: pl.Series) -> set[str]:
    return set(column.drop_nulls().unique()) - set(MISSING)


def holds_votes(column: pl.Series, codes: dict[str, str]) -> bool:
    """Whether at least half of its distinct values are known ways to vote."""
    values = sorted(values_of(column) - {"Other"})[:_VALUES_CHECKED]  # "Other" may be the name of a bloc too.
    return 2 * sum(meaning_of(value, codes) is not None for value in values) >= len(values) > 0


def is_code(cell: str) -> bool:
    """A digit, a sign or a letter, as authors write ballots."""
    return re.fullmatch(r"-?\d(\.0)?|\D\ufe0f?", cell) is not None


def lacks_header(grid: Grid, codes: dict[str, str], stated: set[str]) -> bool:
    """Whether the row that should name the columns is a record. `stated` are the columns that --columns names."""
    names = names_in(grid.header)
    who = ("member_id", "name", "last_name", "party")
    in_words = {code: meaning for code, meaning in codes.items() if code[:1].isalpha()}  # Votes may be headed 1, 2, 3.
    # --columns makes a header of any row, even of one whose `choice` is itself a ballot.
    is_recognised = grid.recognised and not any(len(name) > 1 and meaning_of(name, in_words) for name in names & stated)
    if is_recognised or names.intersection(who) or renames(names, who):
        return False
    if any(cell and f"column_{place}" in stated for place, cell in enumerate(grid.header, 1)):
        return True
    columns = [(top.strip(), rest) for top, *rest in zip_longest(*grid.top[grid.header_at :]) if top and top.strip()]
    over_votes = [top for top, rest in columns if any(meaning_of(cell or "", in_words) for cell in rest)]
    cast = [top for top in over_votes if meaning_of(top, in_words)]
    # Votes may be headed A to Z, so a Y or an N shows nothing unless most columns of votes begin with one.
    if any(len(top) > 1 for top in cast) or 2 * len(cast) > len(over_votes):
        return True
    if any(is_date(top) and all(map(is_date, rest)) for top, rest in columns if rest):
        return True
    numbers = [int(top) for top, _ in columns if top.isdecimal()]
    is_numbering = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    if len(numbers) == 1 and any(
        top.isdecimal() and is_code(top) and rest and all(is_code(cell or "") for cell in rest) for top, rest in columns
    ):
        return True  # a lone column of codes
    recurring = sum(top in rest for top, rest in columns)
    # Files that were joined end to end repeat the whole header.
    is_repeated = any(names_in(row) == names for row in grid.top[grid.header_at + 1 :]) and len(names) == len(columns)
    is_common = any(len(top) > 1 and top.isalpha() and rest.count(top) > 1 for top, rest in columns)
    return (is_common or 2 * recurring >= len(columns) > 1) and not is_numbering and not is_repeated


def lines_above(grid: Grid) -> str:
    """The text above the header, less its empty lines."""
    lines = (", ".join(filter(None, map(printable, row))) for row in grid.top[: grid.header_at])
    return "\n".join(filter(None, lines))


def preview(grid: Grid) -> str:
    rows = [row for row in grid.top[grid.header_at :] if any(row)][:_ROWS_SHOWN]
    lines = (
        " | ".join((printable(cell) or "")[:_CHARACTERS_SHOWN] for cell in row[:_COLUMNS_SHOWN])
        + " | ..." * (len(row) > _COLUMNS_SHOWN)
        for row in rows
    )
    return "".join(f"\n  {line}" for line in lines)
