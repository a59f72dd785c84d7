"""Joining a count to its bill's prospects, so that the two answers agree."""

from typing import Any

from rollcall_cli.data.periods import DAY
from rollcall_cli.data.status import PASSED_BOTH, VETOED
from rollcall_cli.prospects.forecast import Draft
from rollcall_cli.whip.drafts import Upcoming

# A bill that loses one of these votes has failed. One that loses under suspension may come back under a rule.
_DECISIVE = ("passage", "other")
_MAY_LOSE = "It is less likely to win its vote than its record suggests"


def as_draft(upcoming: Upcoming, chamber: str) -> Draft:
    """Like the count, prospects rest on the record up to the day before the vote."""
    asked = upcoming.rollcall
    return Draft(
        day=asked["date"] - DAY,
        term=asked["term"],
        senate=chamber.endswith("senate"),
        bill_id=upcoming.bill_id,
        title=asked.get("title"),
        sponsor_id=asked.get("sponsor_id"),
        cosponsors=asked["cosponsors"],
    )


def with_prospects(count: dict[str, Any], prospect: dict[str, Any]) -> dict[str, Any]:
    """Add `status`, `p_chamber` and `p_law` to a count, and the rest of what is known of them under `prospects`."""
    prospect = prospect | {"as_of": str(prospect["as_of"]), "p_chamber_from_record": prospect["p_chamber"]}
    if prospect["pending"] and None not in (prospect["p_chamber"], count["p_pass"]) and not count["committee"]:
        prospect = _in_line_with_count(prospect, count)
    return count | {key: prospect[key] for key in ("status", "p_chamber", "p_law")} | {"prospects": prospect}


def _in_line_with_count(prospect: dict[str, Any], count: dict[str, Any]) -> dict[str, Any]:
    """The count knows what the record does not: the members, the schedule and whatever the user has told it.

    A bill is no likelier to get through a chamber than to win its vote there. If that vote is on the schedule, it is
    no less likely either.
    """
    p_pass, p_chamber, p_law = count["p_pass"], prospect["p_chamber"], prospect["p_law"]
    is_decisive = count["motion"] in _DECISIVE
    is_scheduled = count["assumes_because"] == "schedule" and count["motion"] in (*_DECISIVE, "suspension")
    is_first_chamber = prospect["senate"] == count["chamber"].endswith("senate")
    if is_first_chamber and p_chamber < 1:
        if is_decisive and p_pass < p_chamber:
            return _moved(prospect, p_pass, p_law * p_pass / p_chamber, _MAY_LOSE)
        if is_scheduled and p_pass > p_chamber:
            return _moved(prospect, p_pass, p_law * p_pass / p_chamber, "It is on the floor's schedule")
    elif not is_first_chamber and is_decisive and prospect["status"] not in (PASSED_BOTH, VETOED) and p_pass < p_law:
        return _moved(prospect, p_chamber, p_pass, _MAY_LOSE)
    return prospect


def _moved(prospect: dict[str, Any], p_chamber: float, p_law: float, why: str) -> dict[str, Any]:
    reason = {"effect": "raises" if p_chamber > prospect["p_chamber"] else "lowers", "text": why}
    return prospect | {"p_chamber": p_chamber, "p_law": p_law, "reasons": [reason, *prospect["reasons"][:2]]}
