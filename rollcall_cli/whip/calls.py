"""Who to call: in each party, the members who might leave it on this vote, and why."""

from collections.abc import Callable
from functools import cache
from textwrap import shorten
from typing import Any

import numpy as np

from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.evaluation.analyses.record import NO_PARTY
from rollcall_cli.forecaster.explain import likest_break
from rollcall_cli.forecaster.forecast import Forecast
from rollcall_cli.forecaster.joint import Count

Member = dict[str, Any]
Reasons = Callable[[int, int, bool], str]  # by place among the seated, quadrant, and whether it is a yea that breaks
_IN_PLAY = 0.1  # the least chance of defecting that is worth a call


def calls(
    members: list[Member], benches: dict[str, np.ndarray], count: Count, told: dict[str, str], why: Reasons, top: int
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
            members[places[at]]
            | {"p_defect": float(against[at]), "reason": why(int(places[at]), count.quadrant, line == "nay")}
            for at in chosen
        ]
        result.append({"party": party, "line": line, "members": listed})
    return result


def reasons_for(made: Forecast, index: int) -> Reasons:
    view, row = made.evidence.view, int(made.evidence.rows[index])
    columns, on_bill = (
        np.flatnonzero(view.seated[row]),
        view.agenda["motion"][row] in ("passage", "suspension", "other"),
    )

    @cache
    def why(place: int, quadrant: int, toward_yea: bool) -> str:
        column = int(columns[place])
        if toward_yea and column == made.evidence.history.author[row]:
            return "Is its author"
        if toward_yea and on_bill and view.cosponsored[row, column]:
            return "Cosponsors the bill"
        if (earlier := likest_break(made, index, quadrant, column)) is None:
            return "No earlier break with the party" if made.evidence.has_record[index, column] else "Has little record"
        vote = view.agenda.row(earlier, named=True)
        what = vote["purpose"] or vote["short_title"] or vote["title"] or vote["subject"]
        which = f"{vote['motion']}, {vote['rollcall_id']}"
        about = f"“{shorten(what, 70, placeholder='…')}” ({which})" if what else which
        did = "Voted" if view.parties[view.party[row, column]].lower() in NO_PARTY else "Broke ranks to vote"
        return f"{did} {CLASSES[view.choices[earlier, column]]} on {about}"

    return why
