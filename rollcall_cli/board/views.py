"""What the page is sent. Figures are worded here, by the functions that word them for `predict`."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from rollcall_cli.board.wording import without_flags
from rollcall_cli.report import sentence
from rollcall_cli.report.page import chance, party_colors, percent
from rollcall_cli.report.prospects import odds
from rollcall_cli.report.whip import STANCE_LABELS, benches_of, seat_chart, stance
from rollcall_cli.whip import ledger
from rollcall_cli.whip.entries import Edit, Entries

Row = dict[str, Any]

_WEEK = dt.timedelta(days=7)
_EDITS_SHOWN = 8  # of one change; an imported sheet may make hundreds
_UNASSIGNED = ""
_STILL_OPEN = ("lean yea", "undecided", "lean nay")
_VOTE_FIELDS = {"assume": "Counted", "motion": "Motion", "idea_of": "Idea of", "goal": "Goal"}
_ASSUMPTIONS = {"scheduled": "as if the leaders hold the vote", "as-it-stands": "as members stand today"}


def bill(count: Row, entries: Entries) -> Row:
    """Return all that a bill's page shows."""
    entered = entries.standing("member")
    members = [_member(member, entered.get(member["member_id"], {})) for member in count["members"]]
    chart = seat_chart(benches_of(members))
    stances = Counter(member["stance"] for member in members)
    lines = entries.standing("party")
    seats = Counter(member["party"] for member in members)
    return watched_bill(count, entries) | {
        "headline": without_flags(count["headline"]),
        "setting": sentence.setting(count),
        "source": sentence.data_line(count),
        "notes": list(filter(None, map(without_flags, count["notes"]))),
        "expected_nays": round(sum(party["expected_nays"] for party in count["parties"])),
        "vote": entries.standing("vote").get("", {}),
        "motions": sentence.ON_THE_BILL,
        "parties": [
            {
                "party": party,
                "name": sentence.party_members(party),
                "color": color,
                "seats": seats[party],
                "yeas": round(sum(member["p_yea"] for member in members if member["party"] == party)),
                "position": lines.get(party, {}).get("position", ""),
            }
            for party, color in party_colors(sorted(seats, key=lambda party: (-seats[party], party))).items()
        ],
        "members": members,
        "stances": [
            {"stance": name, "label": label, "members": stances[name]} for name, label in STANCE_LABELS.items()
        ],
        "chart": chart | {"seats": [(*place, member["member_id"]) for place, member in chart["seats"]]},
        "calls": _calls_by_owner(count, members),
        "counts": entries.counts,
        "history": _history(entries),
        "undo": entries.next_undo(),
    }


def watched_bill(count: Row, entries: Entries) -> Row:
    """Return a bill's row in the watch list."""
    return uncounted_bill(entries, None) | {
        "title": count["title"],
        "status": "draft" if entries.draft else count["status"],
        "prospects": _prospects(count["prospects"]),
        "p_pass": count["p_pass"],
        "chance": sentence.chance(count["p_pass"]),
        "assumes": _ASSUMPTIONS[count["assumes"]],
        "expected_yeas": round(count["expected_yeas"]),
        "interval": count["interval"],
        "votes_needed": count["votes_needed"],
        "seats": len(count["members"]),
        "week": _last_week(count, entries),
    }


def uncounted_bill(entries: Entries, error: str | None) -> Row:
    return {
        "chamber": entries.chamber,
        "chamber_name": sentence.chamber_name(entries.chamber),
        "bill": entries.bill,
        "name": _bill_name(entries),
        "title": entries.draft.title if entries.draft else "",
        "watched": entries.watched,
        "error": error,
    }


def found_bill(found: Row) -> Row:
    """Return a row of the search's results. The nearest matches to a failed search have no prospects."""
    return {
        "bill": found["bill_id"],
        "name": sentence.measure_name(found["bill_id"], "house"),
        **{key: found.get(key) for key in ("title", "term", "status", "sponsor", "sponsor_party")},
        "prospects": _prospects(found),
    }


def path(count: Row) -> Row:
    steps = [step | {"chance": sentence.chance(step["p_pass"])} for step in count["path"]]
    return {"goal": count["goal"], "steps": steps, "note": count["path_note"]}


def member(explained: Row, record: Row | None, everything: Sequence[Entries]) -> Row:
    """Return a member's record, given what `predict` and `member` say of them."""
    member_id = explained["member_id"]
    allies = record["allies"] if record else []
    return {
        "reasons": [
            {"reason": each["reason"], "toward": "yea" if each["log_odds"] > 0 else "nay"}
            for each in explained["reasons"]
        ],
        "on_the_issue": explained["on_the_issue"],
        "record": record and {key: percent(record[key], 0) for key in ("loyalty", "attendance")},
        "broke_ranks": record["broke_ranks"] if record else [],
        "allies": [ally | {"agreement": percent(ally["agreement"], 0)} for ally in allies],
        "notes": sorted(
            (
                {"at": change.at, "bill": _bill_name(entries), "note": edit.value}
                for entries in everything
                for change in entries.in_force().values()
                for edit in change.edits
                if (edit.about, edit.id, edit.field) == ("member", member_id, "note") and edit.value
            ),
            key=lambda note: note["at"],
            reverse=True,
        ),
    }


def _member(member: Row, entered: Mapping[str, str]) -> Row:
    return {
        **{key: member[key] for key in ("member_id", "name", "party", "newcomer", "p_yea", "p_nay", "p_not_voting")},
        **{field: entered.get(field, "") for field in ("position", "owner", "note")},
        "seat": sentence.seat(member),
        "stance": stance(member),
        "chance": chance(member["p_yea"], certain=member["pinned"]),
    }


def _bill_name(entries: Entries) -> str | None:
    if entries.draft:
        return entries.bill.replace("-", " ").capitalize()
    return sentence.measure_name(entries.bill, entries.chamber)


def _prospects(prospect: Row) -> list[str]:
    """Give the chances that are still open."""
    if not prospect.get("pending") or prospect["p_chamber"] is None:
        return []
    chamber = [f"{odds(prospect['p_chamber'])} to pass its chamber"] * (prospect["p_chamber"] < 1)
    return chamber + [f"{odds(prospect['p_law'])} to become law"] * (not prospect["resolution"])


def _last_week(count: Row, entries: Entries) -> Row | None:
    """Compare the count with the one that the board showed a week ago, or else with its first."""
    if not entries.counts:
        return None
    older = [reading for reading in entries.counts if reading.at <= ledger.now() - _WEEK]
    then = older[-1] if older else entries.counts[0]
    change = round(count["expected_yeas"]) - round(then.expected_yeas)
    return {"at": then.at, "yeas": change, "chance": sentence.chance(then.p_pass)}


def _calls_by_owner(count: Row, members: Sequence[Row]) -> list[Row]:
    """List those whom the model would call and those whom the user has not yet settled, the least certain first."""
    reasons = {each["member_id"]: each["reason"] for party in count["calls"] for each in party["members"]}
    by_owner: dict[str, list[Row]] = {}
    for each in sorted(members, key=lambda member: abs(member["p_yea"] - member["p_nay"])):
        is_open = each["position"] in _STILL_OPEN or (each["owner"] and not each["position"])
        if is_open or each["member_id"] in reasons:
            call = {"member_id": each["member_id"], "reason": reasons.get(each["member_id"])}
            by_owner.setdefault(each["owner"], []).append(call)
    owners = sorted(by_owner, key=lambda owner: (owner == _UNASSIGNED, owner.casefold()))
    return [{"owner": owner, "members": by_owner[owner]} for owner in owners]


def _history(entries: Entries) -> list[Row]:
    """Describe each change, the latest first."""
    undone = {change.undoes for change in entries.changes}
    return [
        {
            "at": change.at,
            "edits": list(map(_described, change.edits[:_EDITS_SHOWN])),
            "more": len(change.edits[_EDITS_SHOWN:]),
            "is_undo": change.undoes is not None,
            "undone": place in undone,
        }
        for place, change in reversed(list(enumerate(entries.changes)))
    ]


def _described(edit: Edit) -> tuple[str, str]:
    """Return whom an edit is about, and what it did."""
    if edit.about == "vote":
        value = _ASSUMPTIONS.get(edit.value, edit.value) if edit.field == "assume" else edit.value
        return _VOTE_FIELDS[edit.field], value or "left to the model"
    who = edit.name or edit.id
    if not edit.value:
        return who, f"{edit.field} cleared"
    if edit.field == "position":
        return who, f"{edit.was} → {edit.value}" if edit.was else edit.value
    return who, f"“{edit.value}”" if edit.field == "note" else f"assigned to {edit.value}"
