"""Voteview's legacy .ord files: fixed width, a line a member, with dates and bills in a separate table."""

import datetime as dt
import re
from typing import Any

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.conventions.choices import NOT_SEATED
from rollcall_cli.sources.formats import congress_rollcall, voteview
from rollcall_cli.sources.formats.table import STAND_IN_DATES, TableFormat, TableSet, declared_totals
from rollcall_cli.sources.records import Mention, RollCall

NAME = "voteview-ord"
_LINE = re.compile(r"([ \d]{2}\d)([ \d]{4}\d)([ \d]\d)([ \d]\d)([A-Z][A-Z .]{6}).([ \d]{2}\d)[ \d]{2}(.{11})(\d+)")
_FIELDS = ("congress", "icpsr", "state_code", "district", "state", "party", "name", "codes")
_STATE_CODES = {name[:7].strip(): code for name, code in congress.STATE_CODES.items()}
_STATE_CODES = {name: code for name, code in _STATE_CODES.items() if code not in congress.TERRITORIES}


def looks_like(data: bytes) -> bool:
    first = data[:20_000].decode(errors="replace").strip("\r\n").splitlines()[:1]
    return bool(first and _LINE.fullmatch(first[0].rstrip()))


def as_table(name: str, data: bytes) -> pl.DataFrame:
    """Fields touch, so they are cut by position."""
    rows: list[list[object]] = []
    for number, line in enumerate(data.decode().splitlines(), 1):
        if not line.strip("\x1a \t"):
            continue
        match = _LINE.fullmatch(line.rstrip())
        if match is None or (rows and len(match[8]) != len(str(rows[0][-1]))):
            raise RollcallError(f"{name}, line {number} is not laid out like the first. Get the file again.")
        rows.append([number, *(field.strip() for field in match.groups())])
    return pl.DataFrame(rows, [LINE, *_FIELDS], orient="row")


def read(tables: TableSet, collector: Collector) -> None:
    descriptions = dict(
        tables.each(
            "descriptions", required="date session number", dates="date", integers="session number yeatotal naytotal"
        )
    )
    used = set()
    for name, table in tables.each("members"):
        is_president = pl.col("state") == "USA"
        members = table.filter(~is_president)
        term, count = int(table["congress"][0]), len(table["codes"][0])
        collector.report.skip(voteview.PRESIDENT_ROWS, count=count * (table.height - members.height))
        chamber = "senate" if (members["district"].cast(pl.Int64) == 0).all() else "house"
        opens = congress.session_year(term, 1)
        fitting = [
            other
            for other, rows in descriptions.items()
            if rows.height == count and rows["date"].dt.year().is_between(opens, opens + 2).all()
        ]
        if fitting:
            used.add(fitting[0])
            rollcalls = [_described(row, chamber, term) for row in descriptions[fitting[0]].iter_rows(named=True)]
        else:
            collector.report.warn(STAND_IN_DATES, name, count=count)
            rollcalls = _undescribed(count, chamber, term)
        for rollcall in rollcalls:
            rollcall.source = NAME
        _add(rollcalls, members, collector)
    collector.report.skip("description tables that fit no .ord file", *(n for n in descriptions if n not in used))


def _described(row: dict[str, Any], chamber: str, term: int) -> RollCall:
    return voteview.described(
        congress_rollcall.official_id(chamber, term, int(row["session"]), int(row["number"])),
        chamber,
        term,
        row["date"],
        measure=row["bill"],
        question=row["question"],
        subject=row.get("description"),
        result=row.get("result"),
        number=int(row["number"]),
        declared=declared_totals(row["yeatotal"], row["naytotal"]),
    )


def _undescribed(count: int, chamber: str, term: int) -> list[RollCall]:
    """Return roll calls spread evenly over the Congress, under ids that cannot be taken for the clerk's."""
    opens = dt.date(congress.session_year(term, 1), 1, 3)
    days = (opens + dt.timedelta(days=720 * index // count) for index in range(count))
    return [
        RollCall(
            rollcall_id=congress.rollcall_id(chamber, f"{number}v", term, day.year),
            chamber=chamber,
            term=str(term),
            date=day,
            source=NAME,
        )
        for number, day in enumerate(days, 1)
    ]


def _add(rollcalls: list[RollCall], members: pl.DataFrame, collector: Collector) -> None:
    chamber, term = rollcalls[0].chamber, rollcalls[0].term
    voters = []
    for row in members.iter_rows(named=True):
        surname = voteview.surname_case(re.split(r",|\s\s", row["name"])[0])
        state, party = _STATE_CODES.get(row["state"].lower()), voteview.PARTIES.get(row["party"], row["party"])
        mention = Mention("icpsr", row["icpsr"].lstrip("0"), surname, surname, state, party, None, chamber, term)
        voters.append(collector.mention(mention))
    for rollcall, codes in zip(rollcalls, zip(*members["codes"], strict=True), strict=True):
        if congress.is_election(rollcall.question):
            collector.report.skip(congress.ELECTIONS, rollcall.rollcall_id)
            continue
        groups = (
            (code, voteview.CODES[code], [voter for voter, cast in zip(voters, codes, strict=True) if cast == code])
            for code in sorted(set(codes))
            if voteview.CODES[code] != NOT_SEATED
        )
        collector.add_rollcall(rollcall, groups)


FORMAT = TableFormat(NAME, {"descriptions": "date session number bill question yeatotal"}, read)
