"""Open States' CSV export (format 2.1) and its roster. `openstates_json.py` gives its JSON the same shape."""

import datetime as dt
from collections import Counter, defaultdict
from typing import Any

import polars as pl

from rollcall_cli.data.names import split_label, words
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress, states
from rollcall_cli.sources.conventions.bare_votes import read_bare_votes
from rollcall_cli.sources.conventions.choices import choice_of
from rollcall_cli.sources.conventions.motions import passed_of
from rollcall_cli.sources.formats.ballot_cells import parse_choices
from rollcall_cli.sources.formats.openstates_bodies import CHAMBERS, Clue, name_bodies
from rollcall_cli.sources.formats.openstates_json import MADE_ID
from rollcall_cli.sources.formats.openstates_rolls import mend_rolls
from rollcall_cli.sources.formats.openstates_voters import with_known_ids, without_phantoms
from rollcall_cli.sources.formats.table import TableFormat, TableSet, all_ballots
from rollcall_cli.sources.records import Bill, Mention, Person, RollCall, Service, second_of_day

NAME = "openstates"
Row = dict[str, Any]


def read(tables: TableSet, collector: Collector) -> None:
    report = collector.report
    _prefer_csv(tables, collector)
    roster = _read_roster(tables)
    collector.people.extend(roster)
    bills, origins, introductions = _read_bills(tables)
    counts: dict[str, Counter[str | None]] = defaultdict(Counter)
    rows = tables.rows("counts", required="vote_event_id option value", integers="value")
    for (key, option), count in {(row["vote_event_id"], row["option"]): int(row["value"]) for row in rows}.items():
        counts[key][choice_of(option)] += count
    optional = "result bill_id jurisdiction session_identifier"
    votes = {
        row["id"]: row for row in tables.rows("votes", required="id start_date", optional=optional, dates="start_date")
    }
    parts = {
        name: table.select(
            "id",
            "voter_id",
            "voter_name",
            key="vote_event_id",
            raw="option",
            choice=parse_choices(table, "option", name),
        )
        for name, table in tables.each("ballots", required="vote_event_id option", optional="id voter_id")
    }
    ballots = all_ballots(parts, "id voter_id voter_name key raw choice", votes, "Open States' votes table", collector)
    if votes and not parts:
        report.warn("Open States tables of votes without their ballots (add vote_people.csv)", *tables.names("votes"))
    # The same export given twice repeats row ids; a roll that the scraper doubled does not.
    ballots = ballots.filter(pl.col("id").is_null() | pl.struct("key", "id").is_first_distinct()).drop("id")

    organizations = {row["id"]: row for row in tables.rows("organizations", required="id")}
    ids = [row["organization_id"] for row in votes.values()]
    all_chambers = all(organizations.get(key, {}).get("classification") in CHAMBERS for key in ids)
    clues = [] if all_chambers else [introductions, *_clues(votes, ballots, roster, origins)]
    bodies = name_bodies(ids, organizations, clues, report)
    rollcalls = {key: _rollcall(row, bills, *bodies[row["organization_id"]], counts[key]) for key, row in votes.items()}
    for key, row in votes.items():
        if rollcalls[key].committee:
            rollcalls[key].committee_name = organizations[row["organization_id"]].get("name")
    places = [(key, rollcall.chamber, rollcall.term) for key, rollcall in rollcalls.items()]
    schema = dict.fromkeys(("key", "chamber", "term"), pl.String)
    ballots = ballots.join(pl.DataFrame(places, schema, orient="row"), on="key", maintain_order="left")
    ballots = without_phantoms(ballots, rollcalls, counts, roster, report)
    voters = {key: counts[key].total() for key in rollcalls}
    voters |= dict(ballots.group_by("key").agg(pl.struct("voter_id", "voter_name").n_unique()).rows())
    states.describe_all(rollcalls, voters, report)
    read_bare_votes(rollcalls.values(), {bill.bill_id: bill.actions for bill in bills.values()})
    ballots = with_known_ids(mend_rolls(ballots, rollcalls, report), rollcalls, report)
    _read_sponsors(tables, bills, origins, ballots, collector)
    collector.bills.extend(bills.values())
    collector.add_table(rollcalls, ballots, _mention)


def _prefer_csv(tables: TableSet, collector: Collector) -> None:
    """The JSON export's votes have no ids, so beside the same session's CSV they would count twice."""
    votes = dict(tables.each("votes", optional="bill_id"))
    exports = [name for name, table in votes.items() if table["id"].str.contains(MADE_ID).any()]
    bills = {bill for name in votes.keys() - exports for bill in votes[name]["bill_id"]} if exports else set()
    if repeated := [name for name in exports if bills.intersection(votes[name]["bill_id"])]:
        collector.report.skip("Open States JSON files whose session was also given as CSV", *repeated)
        tables.leave_out(repeated)


def _clues(votes: dict[str, Row], ballots: pl.DataFrame, roster: list[Person], origins: dict[str, str]) -> list[Clue]:
    """Pair bodies with chambers, by where the roster seats their voters and where their first bills began."""
    seats = {key: s.chamber for p in roster for s in p.service for key in (p.id, p.name, p.last_name)}
    bodies = pl.DataFrame({"key": list(votes), "body": [row["organization_id"] for row in votes.values()]})
    voters = (
        ballots.join(bodies, on="key").select("body", pl.coalesce("voter_id", "voter_name")).unique(maintain_order=True)
    )
    latest_first = sorted(votes.values(), key=lambda row: row["start_date"], reverse=True)
    first_body = {row["bill_id"]: row["organization_id"] for row in latest_first}
    return [
        [(body, seats.get(voter)) for body, voter in voters.rows()],
        [(body, origins.get(bill)) for bill, body in first_body.items()],
    ]


def _mention(person_id: str | None, label: str | None, chamber: str | None, term: str | None) -> Mention:
    last, given = split_label(label or "")
    initial, _, rest = last.partition(". ")
    if len(initial) == 1 and rest and not given:  # The name is written like "J. Smith".
        last, given = rest, initial
    name = f"{given} {last}".strip() or None
    return Mention(NAME, person_id, name, last or None, chamber=chamber, term=term)


def _read_roster(tables: TableSet) -> list[Person]:
    people = []
    for row in tables.rows("people", required="id name", optional="current_district given_name family_name"):
        party = congress.party_code(row["current_party"])
        chamber = CHAMBERS.get((row["current_chamber"] or "").lower())
        people.append(
            Person(
                NAME,
                row["id"],
                name=row["name"],
                last_name=row["family_name"] or row["name"].split()[-1],
                district=row["current_district"] and row["current_district"].removesuffix(".0"),
                party=party,
                given_names=row["given_name"] or "",
                service=[Service(chamber, dt.date.min, dt.date.max, None, party)] if chamber else [],
            )
        )
    return people


def _state_and_term(row: Row) -> tuple[str | None, str]:
    jurisdiction = (row["jurisdiction"] or "").lower()
    state = congress.STATE_CODES.get(jurisdiction, jurisdiction.replace(" ", "-")).lower()
    return state or None, state + "".join((row["session_identifier"] or "").removesuffix(".0").lower().split())


def _read_bills(tables: TableSet) -> tuple[dict[str, Bill], dict[str, str], Clue]:
    """Return the bills and their chambers of origin by id, and each one's first acting body with that chamber."""
    bills, origins = {}, {}
    for row in tables.rows("bills", required="id identifier", optional="jurisdiction organization_classification"):
        _, term = _state_and_term(row)
        bill_id, measure_type, number = states.measure(row["identifier"], term)
        title = row["title"]
        bills[row["id"]] = Bill(
            bill_id=bill_id,
            term=term,
            measure_type=measure_type,
            number=number,
            title=title,
            latest_title=title,
            source=NAME,
        )
        if chamber := CHAMBERS.get((row["organization_classification"] or "").lower()):
            origins[row["id"]] = chamber
    first = {}
    for row in tables.rows("actions", required="bill_id", dates="date"):
        if (bill := bills.get(row["bill_id"])) and row["date"] and row["description"]:
            day = row["date"].isoformat()
            bill.actions.append((day, row["description"]))
            if bill.introduced is None or day < bill.introduced:
                bill.introduced, first[row["bill_id"]] = day, row["organization_id"]
    for row in tables.rows("abstracts", required="bill_id"):
        if (bill := bills.get(row["bill_id"])) and row["abstract"]:
            bill.summaries.append((bill.introduced, row["abstract"], True))
    return bills, origins, [(body, origins.get(key)) for key, body in first.items()]


def _read_sponsors(
    tables: TableSet, bills: dict[str, Bill], origins: dict[str, str], ballots: pl.DataFrame, collector: Collector
) -> None:
    """A cosponsor may sit in the other chamber, so a full name is looked for in both."""
    states_of = {row["id"]: _state_and_term(row)[0] for row in tables.rows("bills", optional="jurisdiction")}
    origin_of = {key: states.chamber_name(states_of[key], chamber) for key, chamber in origins.items()}
    rows = tables.rows("sponsorships", required="bill_id", optional="person_id name")
    people = [row for row in rows if row["entity_type"] != "organization" and (row["name"] or row["person_id"])]
    sponsors = [row for row in people if row["bill_id"] in bills]
    leaders = {r["bill_id"]: r for r in sponsors[::-1] if (r["primary"] or "").lower() in ("true", "1", "t", "yes")}
    # A name sits where it votes, else where its own bills begin; failing that session, in any other.
    seen = [(bills[key].term, row["name"], origin_of[key]) for key, row in leaders.items() if key in origin_of]
    labels = ballots.select("term", "voter_name", "chamber").unique().filter(pl.len().over("term", "voter_name") == 1)
    seen += sorted(labels.drop_nulls().rows())
    homes = {(when, name): chamber for term, name, chamber in seen for when in (term, None)}
    for row in sponsors:
        key, name, bill = row["bill_id"], row["name"], bills[row["bill_id"]]
        is_surname = len(words(name)) == 1 and not row["person_id"]
        chamber = origin_of.get(key) if is_surname else homes.get((bill.term, name)) or homes.get((None, name))
        mention = collector.mention(_mention(row["person_id"], name, chamber, bill.term))
        if row is leaders.get(key):
            bill.sponsor = mention
        else:
            bill.cosponsors.append((mention, None, None))


def _rollcall(
    row: Row, bills: dict[str, Bill], chamber: str, committee: bool, counts: dict[str | None, int]
) -> RollCall:
    state, term = _state_and_term(row)
    bill = bills.get(row["bill_id"])
    return RollCall(
        rollcall_id=row["id"],
        chamber=states.chamber_name(state, chamber),
        committee=committee,
        term=term,
        date=row["start_date"],
        order=second_of_day(row["start_date_text"]),
        bill_id=bill.bill_id if bill else row["bill_id"],
        measure_type=bill.measure_type if bill else None,
        wording=row["motion_text"],
        result=row["result"],
        passed=passed_of(row["result"]),
        declared=(counts.get("yea", 0), counts.get("nay", 0)) if counts else None,
        source=NAME,
    )


FORMAT = TableFormat(
    NAME,
    {
        "ballots": "vote_event_id option voter_name",
        "counts": "vote_event_id option value",
        "votes": "id motion_text start_date organization_id",
        "bills": "id identifier title session_identifier",
        "sponsorships": "bill_id entity_type primary",
        "abstracts": "id bill_id abstract",
        "actions": "bill_id organization_id description date",
        "organizations": "id name parent_id classification",
        "people": "id name current_party current_chamber",
        "unused": "id bill_id|vote_event_id note",  # These tables hold other titles, versions, documents and sources.
        "links": "id media_type url document_id|version_id",
    },
    read,
)
