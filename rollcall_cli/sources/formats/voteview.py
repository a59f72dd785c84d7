"""Voteview's members, rollcalls and votes tables. Its fitted columns describe outcomes, and are never read."""

import datetime as dt
import re
from typing import Any

import polars as pl

from rollcall_cli.data.names import join_text, split_label
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import refuse
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress, nominations
from rollcall_cli.sources.conventions.amendments import is_senate_purpose, senate_purpose
from rollcall_cli.sources.conventions.choices import NOT_SEATED
from rollcall_cli.sources.formats import congress_rollcall
from rollcall_cli.sources.formats.ballot_cells import parse_choices
from rollcall_cli.sources.formats.table import TableFormat, TableSet, declared_totals, report_orphans
from rollcall_cli.sources.records import Mention, Person, RollCall
from rollcall_cli.sources.report import NO_BALLOTS

NAME = "voteview"
# Paired and announced positions (2 to 5) were never cast, so they enter no tally.
CODES = {"0": NOT_SEATED, "1": "yea", "6": "nay", "7": "present", "8": "present"}
CODES |= dict.fromkeys("23459", "absent")
PARTIES = {"100": "D", "200": "R", "328": "I"}
PRESIDENT_ROWS = "positions of the President, which are not ballots"
_PRESIDENT_IDS = range(99869, 99950)  # These are used only where no table of members says who the President is.
_ON_AMENDMENTS = ("amendment", "table", "procedural", "cloture", "concur")
_STATED_RESULT = re.compile(
    r"\([^()]*\b(passed|failed|agreed|rejected|adopted|defeated|carried)\b[^()]*\)"
    r"|(?<=\.)\s+(motion |amendment )?(passed|failed|agreed to|rejected|adopted|defeated)\b.*",
    re.IGNORECASE,
)


def read(tables: TableSet, collector: Collector) -> None:
    parties = {row["party_code"]: row["party_name"] for row in tables.rows("parties", integers="party_code")}
    members, presidents = _read_members(tables, parties | PARTIES, collector)
    rollcalls, listed = _read_rollcalls(tables, collector)
    columns = "congress rollnumber icpsr cast_code"
    parts = []
    for name, table in tables.each("votes", required=f"chamber {columns}", integers=columns):
        if not listed:
            raise RollcallError(f"{name} needs Voteview's rollcalls table for its dates. Ingest them together.")
        _check_chambers(table, name, "president")
        chamber = pl.col("chamber").str.to_lowercase()
        parts.append(
            table.select(
                key=pl.concat_str("congress", chamber, "rollnumber", separator=" "),
                raw="cast_code",
                choice=parse_choices(table, "cast_code", name, CODES),
                congress="congress",
                chamber=chamber,
                icpsr="icpsr",
            )
        )
    if not parts:
        return collector.report.skip(NO_BALLOTS, *(r.rollcall_id for r in rollcalls.values()))
    ballots = pl.concat(parts)
    known = {icpsr for _, icpsr in members}
    presidents |= {str(icpsr) for icpsr in _PRESIDENT_IDS} - known
    is_president = ballots["icpsr"].is_in(list(presidents))
    collector.report.skip(PRESIDENT_ROWS, count=int(is_president.sum()))
    ballots = ballots.filter(~is_president, pl.col("choice") != NOT_SEATED)
    report_orphans(ballots["key"], listed, collector)

    def describe(term: str, chamber: str, icpsr: str) -> Mention:
        return members.get((f"{term} {chamber}", icpsr)) or Mention("icpsr", icpsr, chamber=chamber, term=term)

    return collector.add_table(rollcalls, ballots, describe)


def _check_chambers(table: pl.DataFrame, name: str, *also: str) -> None:
    for chamber in table["chamber"].unique(maintain_order=True):
        if chamber.lower() not in (*congress.CHAMBERS.values(), *also):
            refuse(table, "chamber", chamber, name, "It should be House or Senate.")


def _read_members(
    tables: TableSet, parties: dict[str, str], collector: Collector
) -> tuple[dict[tuple[str, str], Mention], set[str]]:
    """Return each member by ("107 house", ICPSR id), and the Presidents' ids. A switcher has an id for each party."""
    members, presidents = {}, set()
    for name, table in tables.each("members", required="chamber"):
        _check_chambers(table, name, "president")
    for row in tables.rows(
        "members",
        required="congress chamber icpsr",
        optional="bioguide_id state_abbrev",
        integers="congress icpsr party_code district_code",
    ):
        chamber, bioguide = row["chamber"].lower(), row["bioguide_id"]
        if chamber == "president":
            presidents.add(row["icpsr"])
            continue
        last, given = split_label(row["bioname"] or "")
        last = surname_case(last)
        members[f"{row['congress']} {chamber}", row["icpsr"]] = Mention(
            "bioguide" if bioguide else "icpsr",
            bioguide or row["icpsr"],
            name=f"{given} {last}".strip(),
            last_name=last,
            state=row["state_abbrev"],
            party=parties.get(row["party_code"], row["party_code"]),
            district=row["district_code"] if chamber == "house" else None,
            chamber=chamber,
            term=row["congress"],
        )
        if bioguide:
            alias = [("icpsr", row["icpsr"])]
            collector.people.append(Person("bioguide", bioguide, aliases=alias, on_roster=False))
    return members, presidents


def surname_case(surname: str) -> str:
    """Voteview's capitals as people write them: McCAIN is McCain."""
    return re.sub(r"([^\W\d_a-z])([^\W\d_a-z]+)", lambda run: run[1] + run[2].lower(), surname)


def _read_rollcalls(tables: TableSet, collector: Collector) -> tuple[dict[str, RollCall], set[str]]:
    """Return the roll calls to keep, and the keys of all that are listed."""
    rollcalls, listed = {}, set()
    for name, table in tables.each(
        "rollcalls",
        required="congress chamber rollnumber date",
        optional="bill_number vote_result vote_desc vote_question dtl_desc majority_requirement",
        dates="date",
        integers="congress rollnumber session clerk_rollnumber yea_count nay_count",
    ):
        _check_chambers(table, name)
        clerked = pl.col("clerk_rollnumber").is_not_null().any().over("chamber", pl.col("date").dt.year())
        for row in table.with_columns(year_has_numbers=clerked).iter_rows(named=True):
            key = f"{row['congress']} {row['chamber'].lower()} {row['rollnumber']}"
            listed.add(key)
            rollcall = _rollcall(row)
            if congress.is_election(row["vote_question"] or row["dtl_desc"]):
                collector.report.skip(congress.ELECTIONS, rollcall.rollcall_id)
            else:
                rollcalls[key] = rollcall
    return rollcalls, listed


def _rollcall(row: dict[str, Any]) -> RollCall:
    chamber, term = row["chamber"].lower(), int(row["congress"])
    number = int(row["clerk_rollnumber"]) if row["clerk_rollnumber"] else None
    year = congress.session_year(term, int(row["session"])) if row["session"] and number else row["date"].year
    # Before the clerks' numbers begin, Voteview's own cannot be mistaken for one.
    own_number = row["rollnumber"] + ("v" if row["year_has_numbers"] else "")
    detail = _STATED_RESULT.sub("", row["dtl_desc"] or "")
    return described(
        congress.rollcall_id(chamber, number or own_number, term, year),
        chamber,
        term,
        row["date"],
        measure=row["bill_number"],
        question=row["vote_question"] or " ".join(detail.split(",")[0].split()[:12]),
        subject=row["vote_desc"] or detail,
        result=row["vote_result"],
        number=number,
        requires=row["majority_requirement"],  # Older downloads lack this column.
        declared=declared_totals(row["yea_count"], row["nay_count"]),
    )


def described(
    rollcall_id: str, chamber: str, term: int, day: dt.date, *, question: str | None, subject: str | None, **more: Any
) -> RollCall:
    """Build a roll call from Voteview's wording. `more` is as for `congress_rollcall.described`."""
    if chamber == "senate":
        question = congress.senate_question(question or "")
    rollcall = congress_rollcall.described(
        rollcall_id, chamber, term, day, question=join_text(question), subject=join_text(subject), source=NAME, **more
    )
    if chamber == "senate":
        nominees = nominations.count(more["measure"], subject)
        is_guess = rollcall.threshold_assumed and rollcall.motion == "cloture"
        if is_guess and nominations.closed_by_majority(nominees, subject, day, rollcall.number):
            rollcall.threshold, rollcall.threshold_base = "1/2", "voting"
        subject = nominations.subject(subject, nominees)
        rollcall.subject = join_text(subject)
        if rollcall.motion in _ON_AMENDMENTS and is_senate_purpose(subject):
            rollcall.purpose = senate_purpose(subject)
        if rollcall.motion == "amendment":
            rollcall.author_line = congress.senate_author(subject)
    return rollcall


FORMAT = TableFormat(
    NAME,
    {
        "votes": "congress chamber rollnumber icpsr cast_code",
        "rollcalls": "congress chamber rollnumber date",
        "members": "congress chamber icpsr bioname",
        "parties": "party_code party_name",
    },
    read,
)
