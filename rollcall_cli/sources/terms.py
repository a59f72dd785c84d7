"""Who held which seat, and when: as rosters date it, and otherwise as the rolls show."""

import datetime as dt
from collections.abc import Sequence

import polars as pl

from rollcall_cli.data.corpus import SCHEMAS
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.linking.identity import Directory
from rollcall_cli.sources.records import Mention

_SCHEMA = SCHEMAS["terms"]
_SEAT = ("state", "district", "party")
_NEXT_LEGISLATURE = dt.timedelta(days=731)


def roster_terms(collector: Collector, directory: Directory, renamed: dict[str, str]) -> pl.DataFrame:
    """Return the dated `service` of the people read. A term that is read again replaces the earlier one."""
    rows = [
        (member_id, s.chamber, s.start, s.end, s.state, s.district, s.party, False, s.caucus)
        for person in collector.people
        for s in person.service
        if s.start != dt.date.min and (member_id := directory.member_ids[person.scheme, person.id])
    ]
    terms = pl.DataFrame(rows, _SCHEMA, orient="row")
    if collector.earlier is not None:
        earlier = collector.earlier.terms.filter(~pl.col("from_rolls")).collect()
        terms = pl.concat([earlier.with_columns(pl.col("member_id").replace(renamed or {"": ""})), terms])
    return terms.unique(("member_id", "chamber", "start"), keep="last", maintain_order=True)


def sitting_or_elected(terms: pl.DataFrame, rollcalls: pl.DataFrame) -> pl.Series:
    """Return those who hold a seat at their chamber's last roll call, or take one soon after it."""
    last = rollcalls.group_by("chamber").agg(last=pl.col("date").max())
    soon = pl.col("start") <= pl.col("last") + _NEXT_LEGISLATURE
    return terms.join(last, on="chamber").filter(pl.col("end") >= pl.col("last"), soon)["member_id"]


def with_terms_from_rolls(
    listed: pl.DataFrame, stretches: pl.DataFrame, directory: Directory, mentions: Sequence[Mention]
) -> pl.DataFrame:
    """Add what no roster covers. `stretches` has a row for each mention, chamber, term and party on the floor."""
    # The House's rolls give no districts, but the bills of that Congress give their sponsors'.
    districts = {(key, m.term): m.district for m, key in zip(mentions, directory.keys, strict=True) if m.district}
    last_chamber = {directory.keys[index]: chamber for index, chamber in stretches.select("mention", "chamber").rows()}
    rows = []
    for index, chamber, term, party, start, end in stretches.select(
        "mention", "chamber", "term", "party", "start", "end"
    ).iter_rows():
        mention, key = mentions[index], directory.keys[index]
        person = directory.people[key]
        state = person.state if mention.state in (None, "XX") else mention.state
        if key[0] in congress.ID_SCHEMES:
            district = districts.get((key, term)) if chamber == "house" else None
        else:
            district = mention.district or (person.district if chamber == last_chamber[key] else None)
        rows.append((directory.member_ids[key], chamber, start, end, state, district, party, True, None, term))
    rolled = (
        pl.DataFrame(rows, {**_SCHEMA, "term": pl.String()}, orient="row")
        .group_by("member_id", "chamber", "term", *_SEAT, "from_rolls", "caucus")
        .agg(pl.col("start").min(), pl.col("end").max())
        .select(_SCHEMA.names())
        .with_row_index()
    )
    covered = rolled.join(listed, on=("member_id", "chamber")).filter(
        pl.col("start") <= pl.col("end_right"), pl.col("end") >= pl.col("start_right")
    )
    uncovered = rolled.join(covered, on="index", how="anti").drop("index")
    return pl.concat([listed, uncovered]).sort("member_id", "start", "end", "chamber", *_SEAT)
