"""LegiScan's session datasets, as CSV tables."""

import html
import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

import polars as pl
from msgspec.structs import replace

from rollcall_cli.files.headers import column_name
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress, states
from rollcall_cli.sources.conventions.bare_votes import read_bare_votes
from rollcall_cli.sources.formats.ballot_cells import parse_choices
from rollcall_cli.sources.formats.table import TableFormat, TableSet, all_ballots, declared_totals
from rollcall_cli.sources.records import Bill, Mention, Person, RollCall

NAME = "legiscan"
_CODES = {"1": "yea", "2": "nay", "3": "absent", "4": "absent"}
_CHAMBERS = {"h": "house", "a": "house", "assembly": "house", "s": "senate", "j": "joint", "l": "legislature"}
_URL = re.compile(r"legiscan\.com/(\w\w)/\w+/[^/]+/(\w+)(?:/(\w+))?")
_REFERRAL = re.compile(
    r"referred to (?:the )?(?:committee on )?(?!(?:second|third) reading|committee of the whole)(.+)", re.I
)
_SIGNERS_ADDED = re.compile(r"(sponsor|author)\S* added|\badded\b.*(sponsor|author)(s|\b)", re.I)
Row = dict[str, Any]


def read(tables: TableSet, collector: Collector) -> None:
    people, is_person = _read_people(tables)
    surnames = {person.id: person.last_name for person in people.values()}
    bills = _read_bills(tables, is_person, surnames, collector)
    rows = tables.rows(
        "rollcalls",
        required="roll_call_id",
        optional="chamber description",
        dates="date",
        integers="roll_call_id bill_id yea nay total",
    )
    listed = {row["roll_call_id"]: row for row in rows}
    parts = {
        name: table.select(
            key="roll_call_id",
            raw=pl.coalesce("vote_desc", "vote"),
            choice=parse_choices(table, "vote", name, _CODES),
            person="people_id",
            dataset=pl.lit(_dataset(name)),
        )
        for name, table in tables.each(
            "votes", required="roll_call_id people_id vote", optional="vote_desc", integers="roll_call_id people_id"
        )
    }
    ballots = all_ballots(parts, "key raw choice person dataset", listed, "LegiScan's rollcalls.csv", collector)
    voters = dict(ballots.group_by("key").agg(pl.col("person").n_unique()).rows())
    placed = {key: row for key, row in listed.items() if row["date"] and row["chamber"]}
    collector.report.skip("roll calls with no date or no chamber", *(key for key in listed if key not in placed))
    rollcalls = _rollcalls(placed, bills, voters, collector)
    # A voter's district goes with their ballots, since it changes with the session and the chamber.
    cast = set(ballots["person"].unique())
    collector.people.extend(replace(p, district=None) if p.id in cast else p for p in people.values())
    chambers = {key: rollcall.chamber for key, rollcall in rollcalls.items()}
    collector.add_table(
        rollcalls,
        ballots.with_columns(chamber=pl.col("key").replace(chambers)),
        lambda key, dataset, chamber: _mention(key, people.get((dataset, key)), chamber),
    )


def _dataset(name: str) -> str:
    """The folder of one session. People keep their ids from one to the next, but may change party."""
    folder = PurePosixPath(name).parent
    return str(folder.parent if folder.name in ("csv", "bill", "people", "vote") else folder)


def _state_in_path(name: str) -> str | None:
    """LegiScan's archives file a session under its state, as in MI/2021-2022_Regular_Session."""
    folder = PurePosixPath(_dataset(name)).parent.name
    return folder.lower() if folder in ("US", *congress.STATE_CODES.values()) else None


def _read_people(tables: TableSet) -> tuple[dict[tuple[str, str], Person], dict[str, bool]]:
    """The people by dataset and id, and whether each id is a person rather than a committee."""
    people, is_person = {}, {}
    optional = "name last_name party district"
    for row in tables.rows("people", required="people_id", optional=optional, integers="people_id committee_id"):
        key = row["people_id"]
        is_person[key] = row["committee_id"] in (None, "0")
        if is_person[key]:
            person = Person(NAME, key, row["name"], row["last_name"], None, row["district"], row["party"])
            people[_dataset(row["_file"]), key] = person
    return people, is_person


def _mention(key: str, person: Person | None, chamber: str) -> Mention:
    """A session gives each person one district. For one who changed chambers, it may be that of the other seat."""
    if person is None:
        return Mention(NAME, key)
    other = {"senate": "HD-", "house": "SD-"}.get(chamber.rpartition("-")[2])
    is_stale = other and (person.district or "").startswith(other)
    return Mention(NAME, key, party=person.party, district=None if is_stale else person.district)


def _read_bills(
    tables: TableSet, is_person: dict[str, bool], surnames: dict[str, str | None], collector: Collector
) -> dict[str, tuple[str | None, Bill]]:
    """Each bill with its state, by LegiScan's id."""
    history: dict[str, dict[tuple[str, int], str]] = defaultdict(dict)
    for row in tables.rows("history", required="bill_id", dates="date", integers="bill_id sequence"):
        if row["date"] and row["action"]:
            history[row["bill_id"]][row["date"].isoformat(), int(row["sequence"] or 0)] = row["action"]
    sponsors: dict[str, dict[str, int]] = defaultdict(dict)
    for row in tables.rows("sponsors", required="bill_id people_id", integers="bill_id people_id position"):
        if is_person.get(row["people_id"], True):
            sponsors[row["bill_id"]][row["people_id"]] = int(row["position"] or 0)

    bills = {}
    for row in tables.rows(
        "bills", required="bill_id bill_number", optional="title description url state", integers="bill_id session_id"
    ):
        url = _URL.search(row["url"] or "")
        state = (url[1] if url else row["state"] or "").lower() or None
        term = f"{state}{url[2]}{url[3] or ''}".lower() if url else f"{state or ''}{row['session_id']}"
        bill_id, measure_type, number = states.measure(row["bill_number"], term)
        actions = [(day, text) for (day, _), text in sorted(history[row["bill_id"]].items())]
        introduced = actions[0][0] if actions else None
        additions = [(day, text) for day, text in actions if _SIGNERS_ADDED.search(text)]
        ranked = sorted(sponsors[row["bill_id"]].items(), key=lambda item: (item[1], int(item[0])))
        signers = [
            (collector.mention(Mention(NAME, person)), _day_added(surnames.get(person), additions), None)
            for person, _ in ranked
        ]
        referrals = (match[1] for _, text in actions if (match := _REFERRAL.search(text)))
        first_referral = next(referrals, None)
        # LegiScan writes titles as for a web page, with &amp; and &#039;.
        short_title, description = (row[key] and html.unescape(row[key]) for key in ("title", "description"))
        title = description or short_title
        bill = Bill(
            bill_id=bill_id,
            term=term,
            measure_type=measure_type,
            number=number,
            introduced=introduced,
            title=title,
            short_title=short_title if short_title != title else None,
            latest_title=title,
            committees=[first_referral] if first_referral else [],
            source=NAME,
            sponsor=signers[0][0] if signers else None,
            cosponsors=list(signers[1:]),
            actions=list(actions),
        )
        bills[row["bill_id"]] = state, bill
        collector.bills.append(bill)
    return bills


def _day_added(surname: str | None, additions: list[tuple[str, str]]) -> str | None:
    """LegiScan lists the signers as of the download, so only an action that names one shows when they had signed."""
    naming = (day for day, text in additions if surname and re.search(rf"\b{re.escape(surname)}\b", text, re.I))
    return max(naming, default=None)


def _rollcalls(
    listed: dict[str, Row], bills: dict[str, tuple[str | None, Bill]], voters: dict[str, int], collector: Collector
) -> dict[str, RollCall]:
    # A roll call whose bill is missing takes the state and session of the others in its dataset.
    usual: dict[str, set[tuple[str | None, str | None]]] = defaultdict(set)
    for row in listed.values():
        if known := bills.get(row["bill_id"]):
            usual[_dataset(row["_file"])].add((known[0], known[1].term))
    for key, row in listed.items():
        row["state"], row["bill"] = bills.get(row["bill_id"], (None, None))
        row["term"] = row["bill"].term if row["bill"] else None
        if not row["bill"] and len(others := usual[_dataset(row["_file"])]) == 1:
            [(row["state"], row["term"])] = others
        row["state"] = row["state"] or _state_in_path(row["_file"])
        if not row["state"]:
            collector.report.warn("roll calls of an unknown state (add the session's bills.csv)", key)
        chamber = column_name(row["chamber"])
        row["chamber"] = states.chamber_name(row["state"], _CHAMBERS.get(chamber, chamber))
        voters[key] = max(int(row["total"] or 0), voters.get(key, 0))
    rollcalls = {key: _rollcall(row, collector) for key, row in listed.items()}
    states.describe_all(rollcalls, voters, collector.report)
    read_bare_votes(rollcalls.values(), {bill.bill_id: bill.actions for _, bill in bills.values()})
    return rollcalls


def _rollcall(row: Row, collector: Collector) -> RollCall:
    description, bill = row["description"], row["bill"]
    number = re.search(r"(?:roll call|rcs?|vote)\s*(?:#|no\.?)\s*(\d{1,9})", description or "", re.IGNORECASE)
    declared = declared_totals(row["yea"], row["nay"])
    passed = states.stated_result(description)
    if passed and declared and declared[0] < declared[1]:
        collector.report.warn("roll calls described as passed with more nays than yeas", row["roll_call_id"])
        passed = None
    return RollCall(
        rollcall_id=row["roll_call_id"],
        chamber=row["chamber"],
        committee=row["chamber"].endswith("joint"),  # Connecticut's committees seat members of both chambers.
        term=row["term"],
        number=int(number[1]) if number else None,
        date=row["date"],
        bill_id=bill.bill_id if bill else row["bill_id"] and f"{NAME}-{row['bill_id']}",
        measure_type=bill.measure_type if bill else None,
        result=description,
        passed=passed,
        declared=declared,
        source=NAME,
        wording=description,
    )


FORMAT = TableFormat(
    NAME,
    {
        "votes": "roll_call_id people_id vote",
        "rollcalls": "roll_call_id bill_id date chamber yea nay",
        "bills": "bill_id session_id bill_number",
        "people": "people_id name role",
        "sponsors": "bill_id people_id position",
        "history": "bill_id date sequence action",
        "documents": "bill_id document_id document_type",  # This table holds only links.
    },
    read,
)
