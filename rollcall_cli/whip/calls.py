"""Who to call: in each party, the members who might leave it on this vote, and why."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rollcall_cli.forecaster.joint import Count

Member = dict[str, Any]
Why = Callable[[int, bool], str]  # by place among the seated, and whether it is a yea that breaks
_IN_PLAY = 0.1  # A member is worth a call who has at least this chance of defecting.


def calls(
    members: list[Member], benches: dict[str, np.ndarray], count: Count, told: dict[str, str], why: Why, top: int
) -> list[dict[str, Any]]:
    """`benches` has each party's places in `members`. `p_defect` supposes that the party keeps its likelier line."""
    free, present = np.array([not member["pinned"] for member in members]), 1 - count.probabilities[:, 2]
    held = np.where(count.group_for > 0.5, count.if_group[1], count.if_group[0])
    result = []
    for party, places in benches.items():
        line = told.get(party) or ("yea" if held[places].mean() > 0.5 else "nay")
        lean = count.probabilities[places, 0] / np.maximum(present[places], 1e-9) if line == "split" else held[places]
        against = (
            {"yea": 1 - lean, "nay": lean, "split": np.minimum(lean, 1 - lean)}[line] * present[places] * free[places]
        )
        chosen = [at for at in np.argsort(-against, kind="stable")[:top].tolist() if against[at] >= _IN_PLAY]
        listed = [
            members[places[at]] | {"p_defect": float(against[at]), "reason": why(int(places[at]), line == "nay")}
            for at in chosen
        ]
        result.append({"party": party, "line": line, "members": listed})
    return result
