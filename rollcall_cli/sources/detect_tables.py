"""Tell a table's format from its columns, and keep it until all its companions are found."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.files.archives import SourceFile
from rollcall_cli.files.headers import Grid, refuse_repeats
from rollcall_cli.files.tables import grids_in
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.column_names import renames
from rollcall_cli.sources.conventions.choices import parse_codes
from rollcall_cli.sources.formats import howtheyvote, legiscan, openstates
from rollcall_cli.sources.formats.table import TableFormat, TableSet
from rollcall_cli.sources.options import UnsettledError
from rollcall_cli.sources.tables import read, refusals, table_kinds
from rollcall_cli.sources.tables.columns import Table, parse_columns
from rollcall_cli.sources.tables.totals import without_totals

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json", ".xlsx", ".parquet")
# Other tables share the column names of these formats' ballots, and show it by having dates too.
_UNDATED_BALLOTS = (howtheyvote.NAME, legiscan.NAME, openstates.NAME)
NO_ROWS = "tables with a header and no rows"
_MOST_CLAUSES = 4  # A line of prose has commas too, and may have this many clauses.


class Unrecognised(Exception):
    """A file in no known format. The message says what it seems to be."""


@dataclass
class Waiting:
    """Tables refer to each other, so they are read only when all have been found."""

    # Each has a format, a kind, a file's name and its rows.
    tables: list[tuple[str, str, str, pl.DataFrame]] = field(default_factory=list)
    others: list[Table] = field(default_factory=list)  # These are of no format that has a reader of its own.

    def extend(self, other: "Waiting") -> None:
        self.tables += other.tables
        self.others += other.others

    def read(self, collector: Collector, formats: Sequence[TableFormat]) -> None:
        sets = {known.name: TableSet(collector.options.date_order) for known in formats}
        for found, kind, name, table in self.tables:
            sets[found].add(kind, name, table)
        for known in formats:
            known.read(sets[known.name], collector)
        read.read(self.others, collector)


class TableSorter:
    def __init__(self, collector: Collector, formats: Sequence[TableFormat]) -> None:
        self._collector, self._formats = collector, formats
        self._stated = parse_columns(collector.options.columns)
        self._codes = parse_codes(collector.options.codes)
        self.waiting = Waiting()

    def read(self, file: SourceFile, *, decoded: bool = False) -> str:
        """Put a file's tables aside, and return their format. `decoded` says that text is UTF-8 already."""
        formats, unknown = [], []
        for grid in grids_in(file, self.is_known_header, decoded=decoded):
            # Notes and licences sit beside the data, and need not parse as tables.
            expected = grid.recognised or file.path.suffix in TABLE_SUFFIXES or bool(self._codes or self._stated)
            try:
                cells = grid.table(repeats=True)
                found = self._by_own_reader(grid, cells) or table_kinds.sort_table(grid, cells, self._collector)
            except RollcallError as error:
                if expected or isinstance(error, UsageError | UnsettledError):
                    raise
                raise Unrecognised("text") from None
            if isinstance(found, str) or found.kind:
                formats.append(found if isinstance(found, str) else found.layout)
                self._collector.report.skip(NO_ROWS, *[grid.name] * cells.is_empty())
            elif expected or cells.width > _MOST_CLAUSES + 1 or refusals.may_hold_ballots(found, self._codes):
                unknown.append(found)
            else:
                continue
            if isinstance(found, Table):
                self.waiting.others.append(found)
        if not formats:
            columns = ", ".join(unknown[0].read_as)[:200] if unknown else ""
            raise Unrecognised(f"a table with the columns {columns}" if unknown else "text")
        self._collector.report.skip("sheets in no known layout", *(table.name for table in unknown))
        return formats[0]

    def _by_own_reader(self, grid: Grid, table: pl.DataFrame) -> str | None:
        is_users = "date" in table or bool(renames(table.columns, ["date"])) or "date" in self._stated
        for known in self._formats:
            kind = known.kind_of(table.columns)
            may_be_users = (
                kind in ("ballots", "votes") and table_kinds.kind_by_names(table.columns, self._stated) == "ballots"
            )
            if kind and not (
                may_be_users and ("choice" in self._stated or (is_users and known.name in _UNDATED_BALLOTS))
            ):
                refuse_repeats(grid.header, grid.name)
                table = without_totals(grid.name, table.rename(known.renames(table.columns)), self._collector.report)
                self.waiting.tables.append((known.name, kind, grid.name, table))
                return known.name
        return None

    def is_known_header(self, names: set[str]) -> bool:
        if len(names) < 2:  # Under a wrong separator, every row is a single cell.
            return False
        return any(known.kind_of(list(names)) for known in self._formats) or any(
            table_kinds.kind_by_names(names, stated) for stated in (self._stated, {})
        )
