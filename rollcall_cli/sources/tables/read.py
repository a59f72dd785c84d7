"""Join the tables into roll calls, members, bills and ballots.

A million ballots come from a few thousand roll calls and voters. All text is handled in those small tables, and the
ballots themselves are numbers that point into them.
"""

import re
from functools import partial

import polars as pl

from rollcall_cli.files.cells import FILE
from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.formats.table import checked
from rollcall_cli.sources.report import NO_BALLOTS
from rollcall_cli.sources.tables import ballots as cast
from rollcall_cli.sources.tables import bills, ids, indexes, refusals, rollcalls
from rollcall_cli.sources.tables.columns import MEMBER, READ, ROLLCALL, Table, own_name
from rollcall_cli.sources.tables.members import Members
from rollcall_cli.sources.tables.spellings import unify_spellings


def read(found: list[Table], collector: Collector) -> None:
    tables = refusals.readable(found, collector)
    if not tables:
        return
    by_kind = {kind: _joined([table for table in tables if table.kind == kind], kind) for kind in READ}
    ballots = cast.with_meanings(by_kind.pop("ballots"), tables, collector)
    held, held_of = cast.distinct(ballots, [FILE, *ROLLCALL.split()])
    by_kind["held"] = indexes.with_headings_respelled(held, by_kind["rollcalls"])
    by_kind["voters"], voter_of = cast.distinct(ballots, MEMBER.split())
    ballots = ballots.select(FILE, LINE, "choice", "meaning", held=held_of, voter=voter_of)
    by_kind = unify_spellings(by_kind, collector)

    rows, place_of = _rollcall_rows(by_kind, ballots, collector)
    ballots = ballots.with_columns(rollcall=place_of.gather(held_of))
    members = Members(checked(by_kind["members"], "", optional=MEMBER), collector)
    voters = checked(by_kind["voters"], "", optional=MEMBER).with_row_index("_row").to_dicts()
    members.identify(voters, cast.together(ballots, absent_too=True), cast.together(ballots, absent_too=False))
    records = [rollcalls.rollcall(row, members) for row in rows]
    untold = (record.result for record in records if record.result and record.passed is None)
    collector.report.warn("results that say neither passed nor failed, so are not checked", *dict.fromkeys(untold))
    dated = {table.name for table in tables if "joined" in table.rows or "date" in table.rows}
    bills.read(by_kind, dated, rows, members, collector)
    if ballots.is_empty():
        collector.report.skip(NO_BALLOTS, *(record.rollcall_id for record in records))
        return
    ballots = cast.one_each(ballots, voters, records, collector.report)
    words, word_of = cast.distinct(ballots, ["choice", "meaning"])
    values = [collector.values.setdefault(word, len(collector.values)) for word in words["choice", "meaning"].rows()]
    mentions = pl.Series([collector.mention(members.describe(voter)) for voter in voters]).gather(ballots["voter"])
    collector.add_indexed(records, ballots["rollcall"], mentions, pl.Series(values).gather(word_of))


def _joined(tables: list[Table], kind: str) -> pl.DataFrame:
    """The tables of one kind end to end, with each row's file."""
    are_ballots = kind == "ballots"  # Ballots may run to millions, so they get no empty columns.
    files = pl.Enum(list(dict.fromkeys(table.name for table in tables))) if are_ballots else pl.String
    columns = dict.fromkeys(["choice"] if are_ballots else READ[kind].split(), pl.String)
    parts = [table.rows.with_columns(pl.lit(table.name, files).alias(FILE)) for table in tables]
    # Scorecards whose sheets or files are named for different chambers hold those chambers' votes.
    named = [re.findall("house|senate|assembly", own_name(t.name).lower()) for t in tables if t.layout == "matrix"]
    if [len(found) for found in named] == [1] * len(tables) and len({found[0] for found in named}) > 1:
        parts = [
            part if "chamber" in part else part.with_columns(chamber=pl.lit(chamber))
            for part, [chamber] in zip(parts, named, strict=True)
        ]
    empty = pl.DataFrame(schema={LINE: pl.Int64, FILE: files} | columns)
    return pl.concat([empty, *parts], how="diagonal", rechunk=len(parts) > 1)


def _rollcall_rows(
    by_kind: dict[str, pl.DataFrame], ballots: pl.DataFrame, collector: Collector
) -> tuple[list[rollcalls.Row], pl.Series]:
    """All that is known of each roll call, and which of them each row of `held` is."""
    votes_twice = partial(cast.votes_twice, ballots)
    held = ids.with_ids(indexes.parsed(by_kind["held"], collector), votes_twice)
    held, described = indexes.matched_with(held, by_kind, collector)
    key = ids.key_of(held, votes_twice)
    held = held.with_columns(_key=key)
    about = rollcalls.describe(pl.concat([described.with_columns(_key=key), held], how="diagonal"))
    voted = set(held["_key"])
    idle = [key for key, row in about.items() if key not in voted and "date" not in row]
    collector.report.skip(NO_BALLOTS, *(about.pop(key)["rollcall_id"] for key in idle))
    rows = list(about.values())
    rollcalls.fill_dates(rows, collector)
    rollcalls.fill_chambers(rows, collector)
    return rows, held["_key"].replace_strict({key: place for place, key in enumerate(about)}, return_dtype=pl.UInt32)
