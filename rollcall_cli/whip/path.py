"""The path to a goal: whom to win, in order, until the chance to pass crosses even odds.

Members are taken from those whom the count cannot yet rely on, the likeliest first. That order is the model's chance of
their vote as things stand. It says nothing of who can be persuaded.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from rollcall_cli.data.known import Known
from rollcall_cli.errors import RollcallError
from rollcall_cli.report.sentence import plural

Goal = Literal["pass", "defeat"]

_RELIED_ON = 2 / 3  # Winning a member who is already likelier than this to help adds too little.
_LONG_SHOT = 0.25  # A member less likely than this to help has shown little sign of it.
# A party's leaders are needed where the votes that are lacking are more than a handful, and are also either of these
# shares of its members: the first in all, or the second in long shots.
_HANDFUL, _REVOLT, _LONG_SHOT_REVOLT = 3, 0.25, 0.05
_ADJECTIVES = {"D": "Democratic", "R": "Republican"}


@dataclass(frozen=True)
class _Candidate:
    member: Mapping[str, Any]
    support: float  # This is the chance that they vote the goal's way, if they vote.


def find_path(
    count: Mapping[str, Any], told: Known, goal: Goal, p_pass_if: Callable[[Known], float], longest: int | None = None
) -> dict[str, Any]:
    """Return the keys `goal`, `path` and `path_note` for a count that was made with `told`.

    Each step is counted with its pins, as a user's own would be. A path of more than `longest` steps is left out.
    """
    if _is_reached(goal, count["p_pass"]):
        likelier = "pass than to fail" if goal == "pass" else "fail than to pass"
        return {"goal": goal, "path": [], "path_note": f"It is already likelier to {likelier}."}
    candidates = _candidates(count, goal)
    steps = _walk(candidates[:longest], told, goal, p_pass_if)
    lacking = _votes_lacking(count, goal)
    notes = []
    if party := _party_whose_leaders_decide(count, _enough_for(lacking, candidates)):
        notes.append(
            f"No path is plausible without the {_ADJECTIVES.get(party, party)} leaders: "
            f"the count is about {plural(lacking, 'vote')} short."
        )
    if not steps and longest is not None and longest < len(candidates):
        notes.append(f"It would take more than {plural(longest, 'member')}.")
    elif not steps:
        notes.append("Even odds cannot be reached unless a position that you gave changes.")
    elif len(steps) < lacking and told.pins_are != "public" and count["model"]["name"] == "forecaster":
        notes.append(
            f"These are fewer than the {lacking} votes that are lacking. "
            "The path counts on their being a sign that others are moving too."
        )
    return {"goal": goal, "path": steps, "path_note": " ".join(notes) or None}


def _is_reached(goal: Goal, p_pass: float) -> bool:
    return p_pass > 0.5 if goal == "pass" else p_pass < 0.5


def _candidates(count: Mapping[str, Any], goal: Goal) -> list[_Candidate]:
    """Order everyone who is not pinned as firm or absent. Those who are relied on come last, the least sure first."""
    key = "p_yea" if goal == "pass" else "p_nay"
    free = [
        _Candidate(member, member[key] / max(member["p_yea"] + member["p_nay"], 1e-12))
        for member in count["members"]
        if not (member["pinned"] and member["pin"] in (None, 0, 1))
    ]
    return sorted(free, key=lambda one: one.support if one.support > _RELIED_ON else -one.support)


def _walk(
    candidates: list[_Candidate], told: Known, goal: Goal, p_pass_if: Callable[[Known], float]
) -> list[dict[str, Any]]:
    """Win the candidates one by one, and return the steps, or none if they do not reach the goal."""
    steps = []
    for candidate in candidates:
        member = candidate.member
        won = replace(told, pins={**told.pins, member["member_id"]: float(goal == "pass")})
        try:
            p_pass = p_pass_if(won)
        except RollcallError:  # One more from this party would contradict the position that it was given.
            continue
        told = won
        about = {key: member[key] for key in ("member_id", "name", "party", "state", "district", "p_yea")}
        steps.append(about | {"p_pass": p_pass})
        if _is_reached(goal, p_pass):
            return steps
    return []


def _votes_lacking(count: Mapping[str, Any], goal: Goal) -> int:
    """Return how many votes must change sides in the median outcome."""
    yeas = int(np.searchsorted(np.cumsum(count["tally"]), 0.5))
    needed: int = count["votes_needed"]
    return max(needed - yeas if goal == "pass" else yeas - needed + 1, 1)


def _enough_for(votes: int, candidates: list[_Candidate]) -> list[_Candidate]:
    """Return the first candidates who add that many votes, without any help from those who are not won."""
    gained = np.cumsum([1 - candidate.support for candidate in candidates])
    return candidates[: int(np.searchsorted(gained, votes)) + 1]


def _party_whose_leaders_decide(count: Mapping[str, Any], needed: list[_Candidate]) -> str | None:
    seats = Counter(member["caucus"] for member in count["members"])
    long_shots = Counter(one.member["caucus"] for one in needed if one.support < _LONG_SHOT)
    for party, members in Counter(one.member["caucus"] for one in needed).most_common():
        is_revolt = members > _REVOLT * seats[party] or long_shots[party] > _LONG_SHOT_REVOLT * seats[party]
        if members > _HANDFUL and is_revolt:
            return str(party)
    return None
