"""JSON that nests its ballots inside its votes: four publishers' layouts, and lists of ayes and noes in any other."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import msgspec

from rollcall_cli.files.headers import column_name
from rollcall_cli.sources.conventions.choices import choice_of
from rollcall_cli.sources.formats import congress_apis, openstates, uk_divisions
from rollcall_cli.sources.report import IngestReport

Object = dict[str, Any]
# Each publisher's records, by the keys that only they have. They may sit at any depth, alone or in lists.
PUBLISHERS = (
    (congress_apis.CONGRESS_GOV, {"rollCallNumber", "sessionNumber", "results"}),
    (congress_apis.PROPUBLICA, {"congress", "roll_call", "positions"}),
    (uk_divisions.FORMAT, {"DivisionId", "Ayes", "Noes"}),
    (uk_divisions.FORMAT, {"divisionId", "contents", "notContents"}),
    (openstates.NAME, {"identifier", "session", "jurisdiction", "from_organization"}),
    (openstates.NAME, {"identifier", "legislative_session", "sponsors", "votes"}),
)
READERS = {
    congress_apis.CONGRESS_GOV: congress_apis.read_congress_gov,
    congress_apis.PROPUBLICA: congress_apis.read_propublica,
    uk_divisions.FORMAT: uk_divisions.read,
}
AYES_OR_NOES = re.compile(rb'(?i)"(ayes|noes|yeas|nays)"\s*:\s*\[')
_NESTING = re.compile(rb'"\s*:\s*[\[{]')
_OF_A_VOTE = ("date", "bill", "bill_id", "question", "motion")
_BALLOT_KEYS = ("vote", "option", "position", "choice", "vote_cast", "vote_position")
# What `id` and `name` mean depends on the object that has them.
_VOTE_KEYS = {"name": "title"} | dict.fromkeys(("id", "vote_id", "roll_call_id", "division_id"), "rollcall_id")
_MEMBER_KEYS = {"id": "member_id", "title": "member_title", "number": "member_number"}
# A list with such a name is passed on as ballots, so that its meaning is asked about.
_MAY_BE_SIDE = re.compile(
    r"(?i)dissent|oppos|against|contra(?!ct)|reject|objector|supporters|favou?r|assent|agree[sd]?$"
)


def decode(data: bytes) -> list[Any]:
    """Return the file's JSON values, or none if it is flat or is no JSON. The table reader deals with those."""
    try:
        return msgspec.json.Decoder().decode_lines(data) if _NESTING.search(data) else []
    except msgspec.DecodeError:
        return []


def published(value: Any) -> Iterator[tuple[str, Object]]:
    """Yield each record of a known publisher, with the name of its format."""
    if isinstance(value, dict):
        if found := next((name for name, keys in PUBLISHERS if keys <= value.keys()), None):
            yield found, value
            return
        value = list(value.values())
    for item in value:
        if isinstance(item, dict | list):
            yield from published(item)


def as_records(document: Any, name: str, report: IngestReport) -> list[Object]:
    """Return a flat record for each ballot, with all that its vote and the objects around it say."""
    votes = list(_votes(document, {}, "", report))
    own_ids = Counter((about.get("rollcall_id"), about.get("date")) for about, _ in votes)
    made_ids = Counter[str]()
    records = []
    for about, ballots in votes:
        has_id = about.get("rollcall_id") and own_ids[about["rollcall_id"], about.get("date")] == 1
        if not has_id:
            # The day and the subject stay the same when the file gains votes, as a position in it would not.
            subject = next((about[key] for key in ("bill_id", "bill", "title") if about.get(key)), None)
            stem = f"{about.get('date', '')} {subject or PurePosixPath(name).stem}".strip()
            made_ids[stem] += 1
            about["rollcall_id"] = f"{stem} {made_ids[stem]}"
        records += [about | ballot for ballot in ballots]
    return records


def _votes(value: Any, around: Object, label: str, report: IngestReport) -> Iterator[tuple[Object, list[Object]]]:
    """Yield what is said of each vote, and its ballots. `label` is the key under which `value` stands."""
    if isinstance(value, list):
        for item in value:
            yield from _votes(item, around, label, report)
    if not isinstance(value, dict):
        return
    value = {column_name(key): item for key, item in value.items()}
    about = around | _plain_values(value)
    # The lists may stand in an object of their own, as in {"date": ..., "votes": {"yes": [...], "no": [...]}}.
    holders = [value, *(item for item in value.values() if isinstance(item, dict) and not _has_text(item))]
    ballots = next(filter(None, (_by_side(holder, report) for holder in holders)), None)
    if not ballots and any("date" in key or key == "id" for key in about):
        ballots = _by_party(value, report) or _by_member(value)
    if ballots:
        yield {_VOTE_KEYS.get(key, key): item for key, item in about.items()}, ballots
        return
    # An `id` among "bills" is a `bill_id` to the votes inside.
    owner = label.removesuffix("s") or "document"
    about = {f"{owner}_{key}" if key in ("id", "name", "number") else key: item for key, item in about.items()}
    for key, item in value.items():
        yield from _votes(item, about, key, report)


def _has_text(value: Object) -> bool:
    return any(isinstance(item, str) for item in value.values())


def _plain_values(value: Object) -> Object:
    """An object within gives a value for each of its keys: bill_id, bill_title."""
    inner = {f"{key}_{k}": v for key, item in value.items() if isinstance(item, dict) for k, v in item.items()}
    return {column_name(key): item for key, item in (inner | value).items() if isinstance(item, str | int | float)}


def _word(key: str) -> str:
    return re.sub(r"_(votes|voters|members|list)$|^votes_", "", column_name(key))


def _lists(holder: Object) -> dict[str, list[Object]]:
    """Return the members in each list. A side's list may stand beside its count, in an object of its own."""
    lists = {}
    for key, items in holder.items():
        if isinstance(items, dict) and choice_of(_word(key)):
            items = next((inner for inner in items.values() if isinstance(inner, list)), None)
        if isinstance(items, list):
            lists[key] = [_member(item) for item in items if item not in (None, "")]
    return lists


def _by_side(holder: Object, report: IngestReport, *, is_part: bool = False) -> list[Object]:
    """Return the ballots in lists such as "ayes", "no_votes" and "absent", if the ayes or the noes are among them."""
    lists = _lists(holder)
    choices = {key: choice_of(_word(key)) for key, members in lists.items() if all(members)}
    voted = [member for key, choice in choices.items() if choice in ("yea", "nay") for member in lists[key]]
    if not (voted or is_part):
        return []
    choices |= {key: "unknown" for key, choice in choices.items() if not choice and _MAY_BE_SIDE.search(key)}
    unread = (key for key in lists if lists[key] and not choices.get(key))
    report.skip("lists beside the ayes and noes that name no way to vote", *unread)
    # A list of those present may be the attendance, which includes everyone who voted.
    return [
        member | {"choice": _word(key)}
        for key, choice in choices.items()
        for member in (lists[key] if choice else ())
        if choice in ("yea", "nay") or member not in voted
    ]


def _by_party(holder: Object, report: IngestReport) -> list[Object]:
    """Return the ballots of a vote that is listed party by party, as in [{"party": "Red", "ayes": [...]}]."""
    parts = [part for items in holder.values() if isinstance(items, list) for part in items if isinstance(part, dict)]
    return [
        {"party": part[key]} | ballot
        for part in parts
        for key in part.keys() & {"party", "group", "faction"}
        if isinstance(part[key], str) and part.keys().isdisjoint((*_OF_A_VOTE, "title"))
        for ballot in _by_side(part, report, is_part=True)
    ]


def _by_member(holder: Object) -> list[Object]:
    """Return the ballots in a list such as [{"name": ..., "vote": "aye"}], or an object such as {"Alder": "aye"}."""
    for items in holder.values():
        if isinstance(items, dict) and len(items) > 2:
            items = [{"name": name, "choice": word} for name, word in items.items()]
        ballots = [_member(item) for item in items] if isinstance(items, list) else []
        # One member's record has the same shape turned round, but its party is outside and its bills are inside.
        if "party" in holder or any(not ballot.keys().isdisjoint(_OF_A_VOTE) for ballot in ballots):
            continue
        words = [str(ballot.get(key)) for ballot in ballots for key in _BALLOT_KEYS]
        if sum(choice_of(word) is not None for word in words) > len(ballots) / 2:
            return ballots
    return []


def _member(item: Any) -> Object:
    """A member is listed by name, by id or as an object."""
    if isinstance(item, dict):
        return {_MEMBER_KEYS.get(key, key): value for key, value in _plain_values(item).items()}
    return {"name": item} if isinstance(item, str) else {"member_id": item} if isinstance(item, int) else {}
