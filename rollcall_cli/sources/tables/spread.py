"""Tables with a column for each way to vote, which holds either a mark for the row's member or a list of names."""

from dataclasses import replace

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import MISSING
from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.column_names import has_columns, with_full_names
from rollcall_cli.sources.conventions.choices import choice_of
from rollcall_cli.sources.tables.columns import MARKS, Sources, Table

_UNMARKED = ("0", "0.0", "false", "-", "none", "nil", *(word.lower() for word in MISSING))


def as_ballots(table: Table, sources: Sources) -> Table | None:
    """A row for each ballot; None if it is no such table, as when the columns hold tallies."""
    ways = [name for name in table.rows.columns if choice_of(name)]
    has_members = has_columns(set(sources), "member_id|name|last_name")
    if not {"yea", "nay"} <= set(map(choice_of, ways)) or not has_columns(set(sources), MARKS):
        return None
    if has_members and "choice" in sources:
        return None
    if not has_members and "id" in table.rows and "rollcall_id" not in sources:  # Each row is a roll call.
        sources = sources | {"rollcall_id": pl.col("id")}
        table = replace(table, read_as=table.read_as | {"id": "rollcall_id"})
    about = with_full_names(table.rows.select(LINE, **sources).drop("choice", strict=False))
    cells = table.rows.unpivot(ways, index=LINE, variable_name="choice", value_name="cell")
    cells = cells.filter(~pl.col("cell").str.to_lowercase().is_in(_UNMARKED))
    if (
        cells.is_empty()
        or not cells["cell"].str.contains(r"(?i)^(1|1\.0|true|yes|\D)$" if has_members else r"\p{L}{2}").all()
    ):
        return None
    if has_members:
        rows = about.join(cells.drop("cell"), on=LINE, how="left", maintain_order="left")
        for line in rows.filter(pl.col(LINE).is_duplicated() | pl.col("choice").is_null())[LINE]:
            raise RollcallError(f"{table.name}, line {line}: mark exactly one of {', '.join(ways)}.")
    else:
        # Commas part the names only where nothing else does, since "Ash, Al" is one name.
        between = r"[;|\n]" if cells["cell"].str.contains(r"[;|\n]").any() else r",? (and|&) |,"
        names = pl.col("cell").str.replace_all(r", ([JS]r\b|II)", " ${1}").str.replace_all(between, ";").str.split(";")
        voters = cells.select(LINE, "choice", name=names).explode("name").with_columns(pl.col("name").str.strip_chars())
        rows = about.join(voters.filter(pl.col("name") != ""), on=LINE, maintain_order="left_right")
    return replace(table, kind="ballots", rows=rows, read_as=table.read_as | {way: choice_of(way) for way in ways})
