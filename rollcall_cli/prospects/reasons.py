"""A forecast's main reasons, in words. Each states a fact of the bill's record, and which way it moves the chance."""

import math
from typing import TYPE_CHECKING, Any

import polars as pl

from rollcall_cli.data.status import PASSED_ONE, STAGES
from rollcall_cli.prospects.features import TOPICS
from rollcall_cli.prospects.timelines import MILESTONES

if TYPE_CHECKING:
    from rollcall_cli.prospects.model import Model

Row = dict[str, Any]

_MOST_REASONS = 3
# The first two reasons are always given. A third must move the log odds by this much.
_ALWAYS_GIVEN, _NOTABLE = 2, 0.1
_AMPLE_DAYS = 200
_LOW_NUMBER = 30
_PACKAGE, _FLOOD = 3, 40  # Both count the bills filed on one day.
_LONG_SERVICE_YEARS = 6
_RECENT_DAYS = 10  # A shorter wait is no sign of stalling, and a longer one is no sign of moving.
_FEW_AGAINST = 0.15
_QUOTED_CHARACTERS = 90
_ALIKE_AT_STAGE = (
    "",
    " that got out of committee",
    " that passed one chamber",
    " that passed both",
    " that were vetoed",
)


def explain(predicted: pl.DataFrame, model: "Model") -> Row:
    """Return `bills_like_it` and `reasons` for one row. The reasons are for p_chamber, or once that is 1, for p_law."""
    row, parts = predicted.row(0, named=True), model.contributions(predicted)
    effects = {topic: sum(parts.get(name, 0.0) for name in names) for topic, names in TOPICS.items()}
    effects["wording"] = sum(part for name, part in parts.items() if name.startswith("wording_"))
    # The sponsor's two track records would read as the same reason twice.
    if effects["sponsor"] * effects["sponsor_in_committee"] > 0:
        del effects[min("sponsor", "sponsor_in_committee", key=lambda topic: abs(effects[topic]))]
    reasons: list[Row] = []
    for topic, effect in sorted(effects.items(), key=lambda item: -abs(item[1])):
        if not effect or (len(reasons) >= _ALWAYS_GIVEN and abs(effect) < _NOTABLE):
            break
        raises = effect > 0
        if text := _wording(row, model, raises) if topic == "wording" else _fact(topic, row, raises):
            reasons.append({"effect": "raises" if raises else "lowers", "text": text})
    # The first reason is the strongest of those that explain why the chance is above, or below, the usual rate.
    question = "law" if row["stage"] >= STAGES.index(PASSED_ONE) else "chamber"
    gap = "raises" if row[f"p_{question}"] > row[f"usual_{question}"] else "lowers"
    first = next((reason for reason in reasons if reason["effect"] == gap), None)
    reasons.sort(key=lambda reason: reason is not first)
    return {"bills_like_it": _alike(row, model), "reasons": reasons[:_MOST_REASONS]}


def _alike(row: Row, model: "Model") -> str:
    side = f" from the {'majority' if row['majority'] else 'minority'}" * row["by_side"]
    kind = "bills" if row["is_bill"] else "resolutions"
    first, last = model.years
    sessions = f"the session that began in {first}" if first == last else f"sessions that began from {first} to {last}"
    return f"{row['usual_bills']:,} {kind}{side}{_ALIKE_AT_STAGE[row['stage']]}, in {sessions}"


def _wording(row: Row, model: "Model", raises: bool) -> str | None:
    score = "wording_law_if_passed" if row["stage"] >= STAGES.index(PASSED_ONE) else "wording_chamber"
    phrase = model.wording.telling_phrase(row["wording"], score, raises=raises)
    return phrase and f'Bills with titles like its own ("{phrase}") have done {"well" if raises else "badly"}'


def _fact(topic: str, row: Row, raises: bool) -> str | None:
    """Return None where the record has no plain fact that explains a push in that direction."""
    if topic in ("sponsor", "committee", "sponsor_in_committee", "namesake"):
        return _track_record(topic, row, raises)
    if topic == "side":
        return _side(row, raises)
    majority, minority = row["majority_cosponsors"], row["minority_cosponsors"]
    if topic == "cosponsors" and majority + minority:
        has = "has" if row["congress"] or not row["bill_id"] else "has gained"  # States date only the later ones.
        return f"It {has} {_count(majority, 'cosponsor')} from the majority and {minority or 'none'} from the minority"
    if topic == "cosponsors" and row["congress"] and not raises:
        return "It has no cosponsors"
    if topic == "cosponsor_ties" and row["cosponsor_ties_success"] is not None:
        return (
            f"Its first cosponsors have signed {'many' if raises else 'few'} of the bills that its committee reported"
        )
    if topic == "time" and 0 < row["days_left"] < (_AMPLE_DAYS if not raises else math.inf):
        return f"{'About' if raises else 'Only about'} {_count(row['days_left'], 'day')} of the session remain"
    if topic == "time" and row["days_left"] <= 0 and not raises:
        return "The session is usually over by now"
    if topic == "idle" and row["age"] and row["days_idle"] is not None:
        return _idleness(row, raises)
    if topic == "progress" and row["defeats"] and not raises:
        return "It has lost a vote on the floor"
    if topic == "progress" and row["last_wording"] and (row["age"] or row["stage"]):
        wording = row["last_wording"].rstrip(".")
        lead = "Its last action was" if raises else "Its record goes no further than"
        return f'{lead} "{wording[:_QUOTED_CHARACTERS]}{"…" * (len(wording) > _QUOTED_CHARACTERS)}"'
    if topic == "vote" and row["against"] is not None:
        return _opposition(row["against"], raises)
    if topic == "same_day" and raises and (row["same_day_sponsor_id"] or 0) >= _PACKAGE:
        return f"It is one of a package of {row['same_day_sponsor_id']} that its sponsor filed together"
    if topic == "same_day" and not raises and (row["same_day_senate"] or 0) >= _FLOOD:
        return f"It is one of {row['same_day_senate']:,} filed in its chamber on one day"
    if topic == "number" and raises and row["number"] and row["number"] <= _LOW_NUMBER:
        return "It has one of the session's first numbers"
    if topic == "seniority" and raises and (row["years_served"] or 0) >= _LONG_SERVICE_YEARS:
        return f"Its sponsor has served at least {row['years_served']} years"
    if topic == "referrals" and not raises and (row["referrals"] or 0) > 1:
        return f"It was sent to {row['referrals']} committees"
    if topic == "kind" and raises and row["omnibus"]:
        return "It is an omnibus bill"
    return None


def _side(row: Row, raises: bool) -> str | None:
    if row["majority"] is None:
        return None
    if not raises and row["majority"] and row["leads_both"] is False:
        return "Its sponsor's party does not lead the other chamber"
    return f"Its sponsor is in the {'majority' if raises else 'minority'}" if row["majority"] == raises else None


def _opposition(against: float, raises: bool) -> str | None:
    if (against < _FEW_AGAINST) != raises:
        return None
    share = f"{'Only ' * raises}{against:.0%} of those voting" if against else "Nobody"
    return f"{share} opposed it at its last roll call"


def _idleness(row: Row, raises: bool) -> str | None:
    if not raises:
        is_stalled = row["days_in_stage"] > _RECENT_DAYS
        return f"It has got no further for {row['days_in_stage']} days" if is_stalled else None
    if row["days_idle"] > _RECENT_DAYS:
        return None
    return f"Its last action was {_count(row['days_idle'], 'day')} ago" if row["days_idle"] else "It has just moved"


def _track_record(group: str, row: Row, raises: bool) -> str | None:
    ratios = [row[f"{group}_{scope}_{milestone}"] or 0.0 for scope in ("now", "before") for milestone in MILESTONES]
    if not sum(ratios) or (sum(ratios) > 0) != raises:
        return None
    committee = (
        (row["committee"] or "").removesuffix(" committee").title().replace(" And ", " and ").replace("'S", "'s")
    )
    bills = {
        "sponsor": "Its sponsor's other bills",
        "committee": f"Other bills sent to {committee}",
        "sponsor_in_committee": f"Its sponsor's other bills in {committee}",
        "namesake": "Other bills with the same title",
    }
    return f"{bills[group]} have got {'further' if raises else 'less far'} than is usual"


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"
