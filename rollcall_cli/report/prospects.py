"""A bill's status and prospects in words, for the terminal and the page alike."""

from collections.abc import Mapping
from typing import Any

Prospect = Mapping[str, Any]  # This is a row of `prospects.forecast.SCHEMA`.

_ROUNDS_TO_NONE, _SHOWN_IN_TENTHS, _ROUNDS_TO_ALL = 0.001, 0.0095, 0.995
_UNLIKELY = 0.35
# A bill whose chance of passing its chamber is below each of these is described so. Leaders seldom hold a vote that
# they would lose, so that chance is nearly the chance of a vote.
_GETS_A_VOTE = (
    (_UNLIKELY, "is unlikely to get a vote"),
    (0.65, "may or may not get a vote"),
    (1, "is likely to get a vote"),
)


def odds(probability: float | None) -> str:
    """Most bills' chances are small, so those under 1% are given to a tenth."""
    if probability is None:
        return ""
    if 0 < probability < _ROUNDS_TO_NONE:
        return "<0.1%"
    if _ROUNDS_TO_ALL <= probability < 1:
        return ">99%"
    return f"{probability:.1%}" if 0 < probability < _SHOWN_IN_TENTHS else f"{probability:.0%}"


def prospect_lines(prospect: Prospect) -> list[str]:
    """Return a sentence for the status and chances, one for the usual rates, and one for each reason."""
    if prospect["no_prospects"]:
        return [f"No prospects: {prospect['no_prospects']}."]
    status = f"Status on {prospect['as_of']}: {prospect['status']}." if prospect["status"] else ""
    if not prospect["pending"]:
        return [status]
    open_questions = {"chamber": "to pass the chamber it began in"} if prospect["p_chamber"] < 1 else {}
    if not prospect["resolution"]:
        open_questions["law"] = "to become law"
    if not open_questions:
        return [status]
    chances = ", and ".join(f"{odds(prospect[f'p_{name}'])} {words}" for name, words in open_questions.items())
    usual = " and ".join(odds(prospect[f"usual_{name}"]) for name in open_questions)
    return [
        f"{status} Prospects: {chances}.".strip(),
        f"The usual for bills like it: {usual}, of {prospect['bills_like_it']}.",
        *(f"{reason['effect'].capitalize()} its chance: {reason['text']}." for reason in prospect["reasons"]),
    ]


def headline_lead(prospect: Prospect | None, bill: str, assumes_because: str | None) -> str | None:
    """Say how far a pending bill will get, and whether the schedule or its record shows it to have been taken up."""
    if not prospect or not prospect["pending"] or prospect["p_chamber"] is None:
        return None
    law = None if prospect["resolution"] else odds(prospect["p_law"])
    if prospect["p_chamber"] == 1:
        got_to = "was vetoed" if prospect["status"] == "vetoed" else f"has {prospect['status']}"
        return law and f"{bill} {got_to}{' chambers' * got_to.endswith('both')}, and its chance to become law is {law}."
    chances = f"its chance to get through its own chamber this session is {odds(prospect['p_chamber'])}"
    chances += f", and to become law {law}." if law else "."
    outlook = next(words for below, words in _GETS_A_VOTE if prospect["p_chamber"] < below)
    if assumes_because == "record" and prospect["p_chamber_from_record"] < _UNLIKELY:
        outlook = "was taken up, but is now unlikely to get a vote"
    elif assumes_because in ("schedule", "record"):
        outlook = "has been taken up"
    return f"{bill} {outlook}: {chances}"
