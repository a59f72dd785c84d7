"""A division as the UK Parliament's Commons Votes API or Lords Votes API gives it."""

import re
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import msgspec

from rollcall_cli.files.cells import date_of
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions.motions import typed_motion
from rollcall_cli.sources.records import Mention, RollCall, second_of_day

FORMAT = "uk-parliament"


@dataclass(frozen=True)
class House:
    """One API's layout. Its keys are given in lower case, since the two APIs capitalise differently."""

    chamber: str
    lists: dict[str, str]  # Each list leads to the choice of its members. Tellers count with their side.
    counts: dict[str, str]  # Each count leads to the list whose length it declares.


COMMONS = House(
    "commons",
    {"ayes": "yea", "ayetellers": "yea", "noes": "nay", "notellers": "nay", "novoterecorded": "absent"},
    {"ayecount": "ayes", "nocount": "noes"},
)
LORDS = House(
    "lords", {"contents": "yea", "contenttellers": "yea", "notcontents": "nay", "notcontenttellers": "nay"}, {}
)


class _Member(msgspec.Struct):
    memberid: int
    name: str | None = None
    listas: str | None = None
    party: str | None = None
    memberfrom: str | None = None


class _Division(msgspec.Struct):
    divisionid: int
    date: str
    number: int | None = None
    title: str = ""


def read(record: dict[str, Any], collector: Collector) -> None:
    house, record = COMMONS if "Ayes" in record else LORDS, _tidied(record)
    division = msgspec.convert(record, _Division, strict=False)
    lists = {key: msgspec.convert(record.get(key, []), list[_Member], strict=False) for key in house.lists}
    if not any(members for key, members in lists.items() if "teller" not in key and house.lists[key] != "absent"):
        # A page of search results names only the tellers.
        return collector.report.skip("divisions listed without their lobbies", str(division.divisionid))
    cast: dict[Mention, tuple[str, str]] = {}
    for key, members in lists.items():
        for member in members:
            choice, mention = house.lists[key], _mention(member, house)
            earlier = cast.setdefault(mention, (key, choice))[1]
            if {earlier, choice} == {"yea", "nay"}:  # A member abstains by passing through both lobbies.
                cast[mention] = "both", "present"
    if any(record.get(count) not in (None, len(lists[key])) for count, key in house.counts.items()):
        collector.report.warn("roll calls whose ballots differ from their declared totals", str(division.divisionid))

    # A title reads "Canal Bill: Second Reading" or "Canal Bill Report Stage: Amendment 4".
    on_bill = re.fullmatch(r"(.+? Bill)\b\W*(.*)", division.title)
    question = on_bill[2] if on_bill else None
    rollcall = RollCall(
        rollcall_id=str(division.divisionid),
        chamber=house.chamber,
        number=division.number,
        date=date_of(division.date),
        order=second_of_day(division.date),
        motion=typed_motion(question or ""),
        question=question or None,
        subject=division.title or None,
        source=FORMAT,
    )
    ballots = [(word, choice, [collector.mention(mention)]) for mention, (word, choice) in cast.items()]
    return collector.add_rollcall(rollcall, ballots)


def _mention(member: _Member, house: House) -> Mention:
    surname = (member.listas or "").partition(",")[0] or None
    seat = member.memberfrom if house is COMMONS else None  # For a peer, this field holds the kind of peerage.
    return Mention("plain", str(member.memberid), member.name, surname, party=member.party, district=seat)


def _tidied(value: Any) -> Any:
    """Put the keys in lower case, leave out those with no value, and tidy the spacing of text."""
    if isinstance(value, str):
        return " ".join(normalize("NFC", value).split())
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key.lower(): _tidied(item) for key, item in value.items() if item is not None}
