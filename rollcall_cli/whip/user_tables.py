"""Reading the tables that a user brings to a count: bills, pins and a roster. Each may be a file, a frame or a dict."""

from collections.abc import Mapping
from typing import Any

from rollcall_cli.files.frames import Table, as_frame, path_of
from rollcall_cli.progress import Reporter
from rollcall_cli.sources.lists import TypedList, read_list
from rollcall_cli.whip import pins, request, rosters
from rollcall_cli.whip.context import Seating


def read_bills(table: Table, name: str, reporter: Reporter) -> tuple[list[Any], str]:
    """Return the rows, and what messages call the table."""
    pairs = ("bill_id", "motion")
    listed, name = _read(table, name, request.COLUMNS, "bill_id|title|text", request.SYNONYMS, pairs, reporter)
    return listed.rows, name


def read_pins(table: Table | None, codes: str | None, reporter: Reporter) -> list[Any]:
    if table is None:
        return []
    if (rows := pins.rows_of(table)) is not None:
        return pins.with_meanings(rows, codes, "pins") if codes else rows
    listed, name = _read(table, "pins", pins.COLUMNS, pins.NEEDS, pins.SYNONYMS, ("name", "position"), reporter)
    if not listed.rows:
        reporter.warn(f"--pin had no effect: {name} lists nobody.")
    if "position" in listed.columns:
        return pins.with_meanings(listed.rows, codes, name)
    return [row | {"position": row["p_yea"]} for row in listed.rows]


def read_seating(roster: Table | None, committee: str | None, reporter: Reporter) -> Seating:
    if roster is None:
        return Seating(committee=committee)
    listed, name = _read(
        roster, "roster", rosters.COLUMNS, "member_id|name", rosters.SYNONYMS, ("name", "party"), reporter
    )
    return Seating(tuple(tuple(row.items()) for row in listed.rows), name, committee)


def _read(
    table: Table,
    name: str,
    columns: str,
    needs: str,
    synonyms: Mapping[str, str],
    pairs: tuple[str, str],
    reporter: Reporter,
) -> tuple[TypedList, str]:
    path = path_of(table)
    name = str(path or name)
    listed = read_list(path or as_frame(table, name, pairs), columns, needs=needs, also=synonyms, name=name)
    for note in listed.notes:
        reporter.warn(note)
    return listed, name
