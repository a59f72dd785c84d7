"""congress-legislators' committees and their members. The two files are joined once both are read."""

import re
from typing import Any

import msgspec

from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress

FORMAT = "congress-committees"
# From 3 January until the new Congress fills its committees, the file of members is empty.
NO_MEMBERS = "congress-committees, with no members yet"
_NO_SEATS = re.compile(rb'[\s{},]*+("?[A-Z0-9]+"?:\s*\[\s*\][\s},]*+)*+')


class _Subcommittee(msgspec.Struct):
    thomas_id: str | int
    name: str


class _Committee(msgspec.Struct):
    thomas_id: str
    name: str
    type: str
    subcommittees: list[_Subcommittee] = []


class _Seat(msgspec.Struct):
    name: str | None = None
    bioguide: str | None = None
    thomas: str | int | None = None
    title: str | None = None


def is_membership(records: Any) -> bool:
    lists = records.values() if isinstance(records, dict) else ()
    first = next((seats[0] for seats in lists if isinstance(seats, list) and seats), None)
    return isinstance(first, dict) and "rank" in first and not {"bioguide", "thomas"}.isdisjoint(first)


def is_empty_membership(name: str, data: bytes) -> bool:
    """An empty file has nothing but its name to be known by."""
    return "committee-membership" in name and bool(_NO_SEATS.fullmatch(data))


def read_names(records: Any, collector: Collector) -> None:
    for committee in msgspec.convert(records, list[_Committee]):
        collector.committees.append((committee.thomas_id, committee.name, committee.type))
        for part in committee.subcommittees:
            name = f"{committee.name}, Subcommittee on {part.name}"
            collector.committees.append((f"{committee.thomas_id}{part.thomas_id:0>2}", name, committee.type))


def read_members(records: Any, collector: Collector) -> None:
    for committee_id, seats in msgspec.convert(records, dict[str, list[_Seat]]).items():
        for seat in seats:
            mention = congress.mention(
                "bioguide" if seat.bioguide else "thomas", seat.bioguide or seat.thomas, None, None
            )
            mention = msgspec.structs.replace(mention, name=seat.name)
            collector.committee_seats.append((committee_id, collector.mention(mention), seat.title))
