"""Whip lists that have no column of positions, turned into a row for each member."""

import re

import polars as pl

from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.conventions.stances import is_stance

_UNMARKED = ("0", "false", "-")
_ABOUT_STANCE = re.compile(r"(^|_)(position|opinion|rating|stance|stands?|lean(s|ing)?|intent(ion)?|whip)(_|$)")
_MARK = r"(?i)^(1|true|[^n])$"


def by_member(table: pl.DataFrame) -> pl.DataFrame:
    """From columns such as Yes, Lean no and Undecided, which hold names or marks; any other table as it is."""
    stances = [column for column in table.columns if column != LINE and _is_heading(column)]
    if len(stances) < 2:
        return table
    cells = table.select(LINE, *stances).unpivot(stances, index=LINE, variable_name="position", value_name="name")
    cells = cells.filter(~pl.col("name").str.to_lowercase().is_in(_UNMARKED)).sort(LINE, maintain_order=True)
    if cells["name"].str.contains(_MARK).all():
        return table.drop(stances).join(cells.drop("name"), on=LINE, maintain_order="left")
    # A count may stand over or under each column of names.
    return cells.filter(~pl.col("name").str.contains(r"^\d+$")) if table.width == len(stances) + 1 else table


def stance_column(table: pl.DataFrame) -> str | None:
    """The one column that both its name and its cells show to hold positions, such as "Position on the bill"."""
    named = [column for column in table.columns if _ABOUT_STANCE.search(column)]
    found = [column for column in named if any(map(_is_position, table[column].drop_nulls().unique()))]
    return found[0] if len(found) == 1 else None


def _is_heading(column: str) -> bool:
    return is_stance(column) and not column[0].isdigit()


def _is_position(cell: str) -> bool:
    return is_stance(cell) or cell.isdecimal()
