"""A bill with its votes, from Open States' API or its JSON export, as rows of the tables of its CSV export."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
import polars as pl

from rollcall_cli.files.headers import LINE

# The columns that `openstates.py` reads of each table.
_COLUMNS = {
    "bills": "id identifier title session_identifier jurisdiction organization_classification",
    "actions": "bill_id organization_id description date",
    "abstracts": "bill_id abstract",
    "sponsorships": "bill_id name person_id entity_type primary",
    "votes": "id bill_id motion_text start_date result organization_id session_identifier jurisdiction",
    "counts": "vote_event_id option value",
    "ballots": "vote_event_id option voter_name voter_id",
    "organizations": "id classification parent_id",
    "people": "id name current_party current_chamber current_district",
}
MADE_ID = "/vote-"  # The id that is made for a vote of the export is its bill's id, this, and a number.
Object = dict[str, Any]


class _Person(msgspec.Struct):
    id: str
    name: str
    party: str | None = None
    current_role: Object | None = None


class _Ballot(msgspec.Struct):
    option: str
    voter_name: str
    voter: _Person | None = None


class _Sponsor(msgspec.Struct):
    name: str
    primary: bool = False
    entity_type: str = "person"
    person: _Person | None = None


# Where the API has an object, the export has a plain value under another key. The export has no ids but the bills'.
class _Vote(msgspec.Struct):
    start_date: str
    id: str | None = None
    motion_text: str | None = None
    result: str | None = None
    organization: Object = {}
    organization__classification: str | None = None
    counts: list[Object] = []
    votes: list[_Ballot] = []


class _Bill(msgspec.Struct):
    id: str
    identifier: str
    title: str | None = None
    session: str | None = None
    legislative_session: str | None = None
    jurisdiction: Object = {}
    jurisdiction_name: str | None = None
    from_organization: Object = {}
    chamber: str | None = None
    sponsorships: list[_Sponsor] | None = None
    sponsors: list[_Sponsor] = []
    abstracts: list[Object] | None = None
    actions: list[Object] | None = None
    votes: list[_Vote] | None = None


def as_tables(records: list[Object]) -> dict[str, pl.DataFrame]:
    rows: dict[str, list[list[str | None]]] = defaultdict(list)
    for bill in msgspec.convert(records, list[_Bill]):
        for kind, *cells in _rows(bill):
            rows[kind].append([None if cell in (None, "") else str(cell) for cell in cells])
    tables = {
        kind: pl.DataFrame(cells, dict.fromkeys(_COLUMNS[kind].split(), pl.String), orient="row")
        for kind, cells in rows.items()
    }
    for kind in tables.keys() & {"people", "organizations"}:
        tables[kind] = tables[kind].unique(maintain_order=True)
    return {kind: table.with_row_index(LINE, 1) for kind, table in tables.items()}


def _rows(bill: _Bill) -> Iterator[tuple[Any, ...]]:
    """Yield the name of a table and a row of it."""
    session = bill.session or bill.legislative_session, bill.jurisdiction.get("name", bill.jurisdiction_name)
    origin = bill.from_organization.get("classification", bill.chamber)
    yield "bills", bill.id, bill.identifier, bill.title, *session, origin
    yield from (("actions", bill.id, None, row.get("description"), row.get("date")) for row in bill.actions or ())
    yield from (("abstracts", bill.id, row.get("abstract")) for row in bill.abstracts or ())
    people = []
    for sponsor in bill.sponsorships or bill.sponsors:
        people.append(person := sponsor.person)
        yield "sponsorships", bill.id, sponsor.name, person and person.id, sponsor.entity_type, sponsor.primary
    for place, vote in enumerate(sorted(bill.votes or (), key=lambda vote: vote.start_date), 1):
        key = vote.id or f"{bill.id}{MADE_ID}{place}"
        kind = vote.organization.get("classification", vote.organization__classification)
        body = vote.organization.get("id", kind)
        yield "organizations", body, kind, None
        yield "votes", key, bill.id, vote.motion_text, vote.start_date, vote.result, body, *session
        yield from (("counts", key, count.get("option"), count.get("value")) for count in vote.counts)
        for ballot in vote.votes:
            people.append(person := ballot.voter)
            yield "ballots", key, ballot.option, ballot.voter_name, person and person.id
    for person in {person.id: person for person in people if person}.values():
        role = person.current_role or {}
        yield "people", person.id, person.name, person.party, role.get("org_classification"), role.get("district")
