"""What a count adds where many parties take sides: who moved the question, who governs, and who abstains."""

from typing import Any

import polars as pl

from rollcall_cli.forecaster.forecast import Forecast
from rollcall_cli.forecaster.unscheduled import Premise

_OFTEN_NAMED = 0.1  # Where this share of the votes name a mover, a question that names none is worth a note.
_DISCIPLINED = 0.5  # A government with less discipline than this is too loose to be called one.


def describe(made: Forecast, row: int, premise: Premise) -> tuple[dict[str, Any], list[str]]:
    """Return the keys to add to the count of the view's roll call `row`, and the notes that say them in words."""
    if made.lineups is None:
        return {}, []
    history, government, view = made.evidence.history, made.evidence.government, made.evidence.view
    people = view.members.select("member_id", "name", party=pl.Series(view.parties).gather(view.party[row].clip(0)))
    sides = {"yes": people.filter(history.named[row] > 0), "no": people.filter(history.named[row] < 0)}
    notes = []
    for side, members in sides.items():
        if labels := [f"{name} ({party})" for _, name, party in members.rows()]:
            notes.append(f"A {side} is read as the proposal of {_listed(labels)}.")
    if not notes and history.named[: view.n_train].any(axis=1).mean() >= _OFTEN_NAMED:
        notes.append(
            "No seated member is named as the mover, which here is the best clue. "
            "If there is one, name them in --yes-means or --no-means."
        )
    inferred, unity = government.parties(history, row), float(government.unity[row])
    is_firm = government.discipline(row) >= _DISCIPLINED
    if premise.government and set(premise.government) != set(inferred):
        notes.append(
            f"Lately {_listed(inferred)} have won most divided votes, and voted together on {unity:.0%} of them. "
            + (
                "A party that --government moves to the other side is expected to vote much as that side did."
                if is_firm
                else "Majorities shift here, so --government changes little or nothing."
            )
        )
    elif is_firm and not premise.government:
        notes.append(f"{_listed(inferred)} lately won most divided votes, as a government does. See --government.")
    parties = list(premise.government) or (inferred if is_firm else [])
    about = {"parties": parties, "told": bool(premise.government), "unity": unity}
    return {"named": {side: members.to_dicts() for side, members in sides.items()}, "government": about}, notes


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
