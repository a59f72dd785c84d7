"""A roster that a user gives: a new term's members, or a committee's."""

import re
from collections.abc import Sequence
from typing import Any

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.names import without_title, words
from rollcall_cli.data.view import View
from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.conventions.congress import party_code
from rollcall_cli.sources.linking.lookup import NoSuchMemberError, state_code
from rollcall_cli.whip.names import MEMBER_COLUMNS, Names, is_vacant, party_named
from rollcall_cli.whip.seats import NEARLY_ALL, SCHEMA, Roster, delegates_among, members_on, seats_to_beat

COLUMNS = f"{MEMBER_COLUMNS} committee"
SYNONYMS = {"member_id": "id", "committee": "committees committee_name committee_assignments"}
_LISTED = 12
# It matches an ending such as "(D-NJ)".
_PARTY_AND_STATE = re.compile(r"\s*[(\[]([A-Z])(?:[-,] ?([A-Za-z. ]+))?[-\w ]*[)\]]$")

Row = dict[str, Any]


def roster_of(rows: Sequence[Row], name: str, corpus: Corpus, view: View) -> Roster:
    """Seat a chamber from a list of all its members."""
    members, notes = identify(rows, name, corpus, view)
    vacancies = sum(map(is_vacant, rows))
    if abs((members.height + vacancies) / (usual := int(view.seated[-1].sum())) - 1) > 1 - NEARLY_ALL:
        notes.append(f"Caution: {name} lists {members.height} members, and the latest roll had {usual}.")
    delegates = delegates_among(view, members)
    seats = seats_to_beat(view, members.height - len(delegates), vacancies)
    return Roster(members, delegates, None, tuple(notes), seats=seats, vacancies=vacancies)


def identify(rows: Sequence[Row], name: str, corpus: Corpus, view: View) -> tuple[pl.DataFrame, list[str]]:
    """Return the members and notes on them. A row that fits nobody the model knows is a newcomer, and needs a party."""
    everyone = members_on(corpus, view.period.chamber, view.period.test_start)
    voted = view.members.select("member_id", "name", "state", party=pl.Series(view.parties).gather(view.usual_party))
    known = voted.join(everyone.select("member_id", "district"), on="member_id", how="left").to_dicts()
    # Most of the corpus's people left long ago, so only an id can mean one of them.
    ids = pl.Series([(row["member_id"] or row["name"] or "").lower() for row in rows], dtype=pl.String)
    named = everyone.filter(pl.col("member_id").str.to_lowercase().is_in(ids.implode())).to_dicts()
    by_id = {member["member_id"].casefold(): member for member in [*named, *known]}
    names = Names(known, "member")
    seats: dict[str, Row] = {}
    unmatched = []
    for row in (row for row in rows if not is_vacant(row)):
        place, label = row["place"], row["name"] or row["member_id"]
        if not label:
            raise RollcallError(
                f"{place}: there is no member_id or name. Fill one in, write Vacant, or remove the row."
            )
        found: Any = by_id.get((row["member_id"] or label).casefold())
        doubt = ""
        try:
            found = found or names.find(row | {"member_id": None, "name": label})
        except NoSuchMemberError as error:
            doubt = f" (or is it {error.near_misses[0]}?)" if error.near_misses else ""
        except RollcallError as error:
            raise RollcallError(f"{place}: {error}") from error
        member = dict(found or _newcomer(row, label))
        if party := row["party"] or (not found and member["party"]):
            member["party"] = party_named(view.parties, party) or party_code(party)
        if not member["party"]:
            raise RollcallError(f"{place}: {label!r} is new to the corpus{doubt}. Give their party, or check the name.")
        member |= {column: row[column].removesuffix(".0") for column in ("state", "district") if row[column]}
        if member["state"] and view.period.us_congress:
            member["state"] = state_code(member["state"])
        # A list of committee seats has a row for each.
        if member["member_id"] in seats and not row["committee"]:
            raise RollcallError(f"{place}: {label!r} is there twice. Keep one row, or give each an id.")
        if not found and member["member_id"] not in seats:
            unmatched.append((not doubt, f"{label}{doubt}"))
        seats[member["member_id"]] = {column: member.get(column) for column in SCHEMA}
    if not seats:
        raise RollcallError(f"{name} lists no members. Give it a header with member_id or name, and party.")
    listed = "; ".join(label for _, label in sorted(unmatched)[:_LISTED]) + "…" * (len(unmatched) > _LISTED)
    note = f"Rows of {name} that fit no known member, and are taken as newcomers ({len(unmatched)}): {listed}"
    return pl.DataFrame(list(seats.values()), SCHEMA), [note] * bool(unmatched)


def _newcomer(row: Row, label: str) -> Row:
    suffix = _PARTY_AND_STATE.search(label)
    name = " ".join(without_title(label[: suffix.start()] if suffix else label).split())
    # A column called `member` may hold ids or names.
    has_id = row["member_id"] and (row["name"] or " " not in label)
    member_id = row["member_id"] if has_id else "-".join(("new", *words(name)))
    return {"member_id": member_id, "name": name, "party": suffix and suffix[1], "state": suffix and suffix[2]}
