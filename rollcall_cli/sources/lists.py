"""The lists that people type, such as pins and rosters, read by the same rules as tables of votes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.archives import Unpacker
from rollcall_cli.files.cells import MISSING
from rollcall_cli.files.headers import LINE
from rollcall_cli.files.tables import frame_as_table, tables_in
from rollcall_cli.sources.column_names import COMMON_NAMES, has_columns, renames, with_full_names
from rollcall_cli.sources.report import IngestReport
from rollcall_cli.sources.tables.totals import without_totals
from rollcall_cli.sources.whip_lists import by_member, stance_column


@dataclass(frozen=True)
class TypedList:
    rows: list[dict[str, Any]]  # Each has every wanted column, as text or None, and its file and line under `place`.
    columns: set[str]  # These are the wanted columns that the list has.
    notes: list[str]  # These say what was left unread.


def read_list(
    source: Path | pl.DataFrame,
    wanted: str,
    *,
    needs: str,
    also: Mapping[str, str] | None = None,
    name: str = "",
    encoding: str | None = None,
) -> TypedList:
    """Read the `wanted` columns, found by their common names or by those in `also`, from every sheet that fits.

    Columns are listed between spaces; in `needs`, "a|b" asks for either. `name` is what messages call a frame.
    """
    columns = wanted.split()
    sought = [*columns, "first_name", "last_name"] if "name" in columns else columns
    others = {column: f"{COMMON_NAMES.get(column, '')} {(also or {}).get(column, '')}" for column in sought}

    def fits(names: set[str]) -> bool:
        names = names | set(renames(names, sought, others).values())
        return has_columns(names | ({"name"} if "last_name" in names else set()), needs)

    def tables() -> Iterator[tuple[str, pl.DataFrame]]:
        if isinstance(source, pl.DataFrame):
            yield name, frame_as_table(source, name)
        else:
            yield from (table for file in Unpacker().unpack(source) for table in tables_in(file, fits, encoding))

    name = name or ("The table" if isinstance(source, pl.DataFrame) else str(source))
    result, unfit = TypedList([], set(), []), []
    for label, table in tables():
        written = table.columns
        if "position" in columns and not fits(set(written)):
            table = by_member(table)
            if "position" not in table and (column := stance_column(table)):
                table = table.rename({column: "position"})
                result.notes.append(f"The column {column} of {label} was read as the members' positions.")
        if not fits(set(table.columns)):
            unfit.append((label, _listed(written)))
            continue
        table = without_totals(label, table, totals := IngestReport()).rename(renames(table.columns, sought, others))
        result.notes.extend(
            f"{row} was not read: it is a total." for n in totals.skipped.values() for row in n.examples
        )
        table = with_full_names(table) if "name" in columns else table
        if unread := _listed([c for c in table.columns if c not in sought and table[c].is_not_null().any()]):
            result.notes.append(f"Columns of {label} that were not read: {unread}.")
        result.columns.update(set(columns) & set(table.columns))
        for row in table.iter_rows(named=True):
            cells = {column: None if row.get(column) in MISSING else row.get(column) for column in columns}
            result.rows.append(cells | {"place": f"{label}, line {row[LINE]}"})
    if not result.columns:
        found = f"has the columns {unfit[0][1]}" if unfit and unfit[0][1] else "is empty"
        header = ", and ".join(item.replace("|", " or ") for item in needs.split())
        raise RollcallError(f"{name} {found}. Give it a header row with {header}.")
    result.notes.extend(f"{label} was not read: it has the columns {found}." for label, found in unfit)
    return result


def _listed(columns: list[str]) -> str:
    return ", ".join(column for column in columns if column != LINE)[:200]
