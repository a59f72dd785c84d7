"""HowTheyVote.eu's export of the European Parliament's roll calls."""

import datetime as dt
import re
from collections import defaultdict
from typing import Any

from rollcall_cli.data.names import join_text
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions.motions import passed_of
from rollcall_cli.sources.formats.ballot_cells import parse_choices
from rollcall_cli.sources.formats.table import TableFormat, TableSet, all_ballots, declared_totals
from rollcall_cli.sources.records import Bill, Mention, Person, RollCall, second_of_day

NAME = "howtheyvote"
CHAMBER = "european-parliament"
# Descriptions are in French or English. A yea on a proposal to reject opposes the text, as on tabling.
_MOTIONS = (
    ("table", r"rejet|rejection"),
    ("recommit", r"renvoi|referral back"),
    ("proceed", r"urgen|engager des n|enter into"),
    ("procedural", r"ordre du jour|agenda|demande|request"),
)
_TEXT = "description amendment_subject amendment_number reference procedure_reference procedure_title"


def read(tables: TableSet, collector: Collector) -> None:
    for row in tables.rows("members", required="id", integers="id"):
        name = " ".join(filter(None, (row["first_name"], row["last_name"])))
        collector.people.append(Person(NAME, row["id"], name, row["last_name"], row["country_code"]))
    committees = defaultdict(list)
    for row in tables.rows("committees", required="vote_id committee_code", integers="vote_id"):
        committees[row["vote_id"]].append(row["committee_code"])

    rollcalls: dict[str, RollCall] = {}
    bills: dict[str, Bill] = {}
    rows = tables.rows(
        "votes",
        required="id timestamp",
        optional=f"{_TEXT} procedure_type is_main result",
        dates="timestamp",
        integers="id count_for count_against",
    )
    # The votes are read in the order held, so that a procedure is described as at its first vote.
    for row in sorted(rows, key=lambda row: (row["timestamp"], int(row["id"]))):
        rollcall = rollcalls[row["id"]] = _rollcall(row)
        if rollcall.bill_id and rollcall.bill_id not in bills:
            title = row["procedure_title"] or row["display_title"]
            bills[rollcall.bill_id] = Bill(
                bill_id=rollcall.bill_id,
                term=rollcall.term,
                measure_type=rollcall.measure_type,
                number=rollcall.bill_id.partition("(")[0],
                title=title,
                latest_title=title,
                committees=committees[row["id"]],
                source=NAME,
            )
    collector.bills.extend(bills.values())

    parts = {
        name: table.select(
            key="vote_id",
            raw="position",
            choice=parse_choices(table, "position", name),
            member="member_id",
            country="country_code",
            group="group_code",
        )
        for name, table in tables.each(
            "ballots", required="vote_id member_id position", optional="group_code", integers="vote_id member_id"
        )
    }
    ballots = all_ballots(parts, "key raw choice member country group", rollcalls, "HowTheyVote's votes.csv", collector)
    collector.add_table(
        rollcalls, ballots, lambda member, country, group: Mention(NAME, member, state=country, party=group)
    )


def _rollcall(row: dict[str, Any]) -> RollCall:
    question = join_text(row["description"], row["amendment_subject"])
    motion = next((motion for motion, pattern in _MOTIONS if re.search(pattern, question or "", re.I)), None)
    is_main = (row["is_main"] or "true").lower() in ("true", "1")
    return RollCall(
        rollcall_id=row["id"],
        chamber=CHAMBER,
        term=str(_term(row["timestamp"])),
        date=row["timestamp"],
        order=second_of_day(row["timestamp_text"]),
        bill_id=row["procedure_reference"],
        measure_type=row["procedure_type"] and row["procedure_type"].lower(),
        # The other votes are on amendments or on single paragraphs, which change the text just the same.
        motion=motion or ("passage" if is_main else "amendment"),
        question=question,
        subject=join_text(row["reference"], row["display_title"]),
        result=row["result"],
        passed=passed_of(row["result"]),
        declared=declared_totals(row["count_for"], row["count_against"]),
        source=NAME,
    )


def _term(day: dt.date) -> int:
    """Terms last five years, from July 1979."""
    return (day.year - 1979 - (day.month < 7)) // 5 + 1


FORMAT = TableFormat(
    NAME,
    {
        "ballots": "vote_id member_id position country_code",
        "votes": "id timestamp display_title",
        "members": "id first_name last_name country_code",
        "committees": "vote_id committee_code",
        # Known, but not needed: each ballot carries its group.
        "groups": "code official_label short_label",
        "memberships": "member_id group_code term start_date",
    },
    read,
)
