"""A chamber's procedure: which motions it has, and what each needs to carry."""

import datetime as dt
import re
from typing import Any

import polars as pl

from rollcall_cli.data.view import View
from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.conventions import congress, nominations

_NOT_IN_CONGRESS = {
    "house": ("cloture", "nomination", "treaty"),
    "senate": ("previous-question", "rule", "suspension"),
}
# Few other legislatures have these, so one that has held no such vote is taken to lack them.
_RARE_ELSEWHERE = ("cloture", "nomination", "rule", "treaty")
_NOMINATION = re.compile(
    r"(?i:\bnominations? of\b|^nomination|nomination$)|, of [\w ]+, to be |^[^,]+ to be (an? |the )?[A-Z]"
)
_LEGISLATION = re.compile(r"^(?i:to |an? (bill|act|(\w+ )?resolution) )|\bAct\b")


def check_motion(view: View, motion: str) -> None:
    """Refuse a motion that the chamber does not have. One that it has voted on, it has."""
    chamber, held = view.period.chamber, view.agenda["motion"].unique().sort().to_list()
    lacking = _NOT_IN_CONGRESS.get(chamber.removeprefix("us-"), ()) if _is_congress(view) else _RARE_ELSEWHERE
    if motion in lacking and motion not in held:
        fault = "has no" if _is_congress(view) else "has no record of any"
        raise RollcallError(
            f"The {chamber} {fault} {motion} votes. Choose another --chamber, or a --motion from: {', '.join(held)}."
        )


def usual_threshold(view: View, motion: str, wording: str, bill: dict[str, Any], day: dt.date) -> tuple[str, str]:
    """Return the fraction and its base. `wording` is the motion as the user typed it."""
    if not _is_congress(view):
        alike = view.agenda.filter(motion=motion)
        if alike.is_empty():
            return congress.threshold(None, "", motion)[0], commonest(view.agenda, "threshold_base")
        threshold = commonest(alike, "threshold")
        return threshold, commonest(alike.filter(pl.col("threshold") == threshold), "threshold_base")
    chamber, title = view.period.chamber.removeprefix("us-"), bill["title"] or ""
    if motion == "cloture" and is_nomination(bill):
        last_roll_of_day = 10**6
        if nominations.closed_by_majority(1, title, day, last_roll_of_day):
            return "1/2", "voting"
    hidden = congress.hidden_threshold(chamber, motion, wording, title)
    return congress.threshold(hidden, chamber, motion)[:2]


def commonest(table: pl.DataFrame, column: str) -> Any:
    modes = table[column].drop_nulls().mode().sort()
    return modes[0] if len(modes) else None


def _is_congress(view: View) -> bool:
    """LegiScan's copy of Congress names its chambers us-house and us-senate."""
    return view.period.us_congress or view.period.chamber.startswith("us-")


def is_nomination(bill: dict[str, Any]) -> bool:
    """A bill about nominations is still a bill."""
    title, is_numbered = bill["title"] or "", congress.measure(bill["bill_id"].partition("-")[0], "")[0]
    return bool(_NOMINATION.search(title)) and not (is_numbered or _LEGISLATION.search(title))
