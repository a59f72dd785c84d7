"""Reading the tables that a user brings to a count: bills, pins and a roster. Each may be a file, a frame or a dict."""

from collections.abc import Mapping
from typing import Any

from rollcall_cli.files.frames import Table, as_frame, path_of
from rollcall_cli.progress import Reporter
from rollcall_cli.sources.lists import read_list
from rollcall_cli.whip import pins, request, rosters
from rollcall_cli.whip.session import Seating


def read_bills(table: Table, name: str, reporter: Reporter) -> tuple[list[Any], str]:
    """Return the rows, and what messages call the table."""
    return _rows(table, name, request.COLUMNS, "bill_id|title|text", request.SYNONYMS, ("bill_id", "motion"), reporter)


def read_pins(table: Table | None, reporter: Reporter) -> list[Any]:
    if table is None:
        return []
    if (rows := pins.rows_of(table)) is not None:
        return rows
    needs = "position name|member_id"
    rows, name = _rows(table, "pins", pins.COLUMNS, needs, pins.SYNONYMS, ("name", "position"), reporter)
    if not rows:
        reporter.warn(f"--pin had no effect: {name} lists nobody.")
    return rows


def read_seating(roster: Table | None, committee: str | None, reporter: Reporter) -> Seating:
    if roster is None:
        return Seating(committee=committee)
    rows, name = _rows(
        roster, "roster", rosters.COLUMNS, "member_id|name", rosters.SYNONYMS, ("name", "party"), reporter
    )
    return Seating(tuple(tuple(row.items()) for row in rows), name, committee)


def _rows(
    table: Table,
    name: str,
    columns: str,
    needs: str,
    synonyms: Mapping[str, str],
    pairs: tuple[str, str],
    reporter: Reporter,
) -> tuple[list[Any], str]:
    path = path_of(table)
    name = str(path or name)
    listed = read_list(path or as_frame(table, name, pairs), columns, needs=needs, also=synonyms, name=name)
    for note in listed.notes:
        reporter.warn(note)
    return listed.rows, name
