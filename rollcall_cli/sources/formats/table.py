"""What the readers of tabular formats share: telling tables apart, and getting them by kind."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import MISSING, as_whole, convert, parse_dates, refuse, require_values
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.column_names import has_columns

STAND_IN_DATES = "roll calls without a date, given stand-in dates that only keep their order"
_WHOLE = "[0-9]{1,15}"


class TableSet:
    """The tables of one format, by kind. They refer to each other, so they are read once all are in."""

    def __init__(self, date_order: str | None = None) -> None:
        self._tables: dict[str, list[tuple[str, pl.DataFrame]]] = defaultdict(list)
        self._date_order = date_order

    def add(self, kind: str, name: str, table: pl.DataFrame) -> None:
        self._tables[kind].append((name, table))

    def leave_out(self, files: list[str]) -> None:
        for kind, listed in self._tables.items():
            self._tables[kind] = [(name, table) for name, table in listed if name not in files]

    def names(self, kind: str) -> list[str]:
        return [name for name, _ in self._tables[kind]]

    def each(self, kind: str, **columns: str) -> Iterator[tuple[str, pl.DataFrame]]:
        """Each table of a kind with its file's name. The arguments list the columns to check, as for `checked`."""
        for name, table in self._tables[kind]:
            yield name, checked(table, name, self._date_order, **columns)

    def rows(self, kind: str, **columns: str) -> Iterator[dict[str, Any]]:
        """Every row of a kind, checked as in `each`, with its file's name as `_file`."""
        for name, table in self.each(kind, **columns):
            yield from table.with_columns(_file=pl.lit(name)).iter_rows(named=True)


def checked(
    table: pl.DataFrame,
    name: str,
    date_order: str | None = None,
    *,
    required: str = "",
    optional: str = "",
    dates: str = "",
    integers: str = "",
) -> pl.DataFrame:
    """The table with some columns checked, which are listed between spaces.

    Required columns have a value in every row; the others are null where the table lacks them or says NA.
    Dates are parsed, and their text is kept as NAME_text. Integers stay text, less any ".0".
    """
    for column in required.split():
        if column not in table.columns:
            raise RollcallError(f"{name} has no column {column}. Add it, or get the file again.")
    require_values(table, required.split(), name)
    absent = {*optional.split(), *dates.split(), *integers.split()} - set(table.columns)
    table = table.with_columns(pl.lit(None, pl.String).alias(column) for column in sorted(absent))
    blankable = {*optional.split(), *integers.split()} - {*required.split(), *absent}
    table = table.with_columns(pl.when(~pl.col(c).is_in(MISSING)).then(pl.col(c)) for c in blankable)
    for column in dates.split():
        parsed = parse_dates(table, column, name, date_order, option="--date-order")
        if column in required.split() and parsed.null_count():
            refuse(table, column, table[column].filter(parsed.is_null())[0], name, "Give a date.")
        table = table.with_columns(parsed, table[column].alias(f"{column}_text"))
    for column in integers.split():
        if not table[column].str.contains(f"^{_WHOLE}$").all():
            table = table.with_columns(convert(table, column, name, _whole, pl.String))
    return table


def _whole(text: str) -> str:
    if not re.fullmatch(_WHOLE, whole := as_whole(text)):
        raise ValueError("It should be a whole number.")
    return whole


@dataclass(frozen=True)
class TableFormat:
    name: str
    # For each kind of table, columns that it has and no earlier kind or format does, between spaces.
    # "a|b" asks for either, and "!a" for its absence.
    signatures: dict[str, str]
    read: Callable[[TableSet, Collector], None]
    synonyms: dict[str, str] = field(default_factory=dict)  # These are other names that people give a column.

    def renames(self, columns: list[str]) -> dict[str, str]:
        renames: dict[str, str] = {}
        for synonym, column in self.synonyms.items():
            if synonym in columns and column not in columns and column not in renames.values():
                renames[synonym] = column
        return renames

    def kind_of(self, columns: list[str]) -> str | None:
        names = {*columns, *self.renames(columns).values()}
        return next((kind for kind, needed in self.signatures.items() if has_columns(names, needed)), None)


def declared_totals(yeas: str | None, nays: str | None) -> tuple[int, int] | None:
    return (int(yeas), int(nays)) if yeas and nays else None


def all_ballots(
    parts: dict[str, pl.DataFrame], columns: str, listed: Collection[str], needs: str, collector: Collector
) -> pl.DataFrame:
    """Join the tables, given by file name. With none, the result has no rows, and `columns` (between spaces)."""
    if not parts:
        return pl.DataFrame(schema=dict.fromkeys(columns.split(), pl.String))
    if not listed:
        raise RollcallError(f"{next(iter(parts))} needs {needs}. Ingest them together.")
    ballots = pl.concat(parts.values())
    report_orphans(ballots["key"], set(listed), collector)
    return ballots


def report_orphans(keys: pl.Series, known: set[str], collector: Collector) -> None:
    """Count the ballots whose roll call is in no table."""
    orphans = keys.filter(~keys.is_in(list(known)))
    examples = orphans.unique(maintain_order=True).head(5)
    collector.report.skip("ballots of roll calls that no table lists", *examples, count=len(orphans))
