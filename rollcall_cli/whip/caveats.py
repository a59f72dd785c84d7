"""What a reader of a whip count must be told."""

import datetime as dt

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import vice_presidents_party
from rollcall_cli.data.view import View
from rollcall_cli.forecaster.standing import unchosen
from rollcall_cli.whip.seating import Roster

_STALE_DAYS = 90


def cautions(view: View, row: int, roster: Roster, assumes: str) -> list[str]:
    """Say where the question is unlike any that the model learned from, so that its answer may be far off."""
    asked, notes = view.agenda.row(row, named=True), []
    if assumes == "scheduled" and unchosen(view, row):
        notes.append(
            "Caution: this is a minority bill that has not moved. Leaders schedule only those they can accept."
        )
    if asked["vehicle"]:
        notes.append("The bill is a vehicle: its text was replaced, so it is read by its title and summary of the day.")
    elif asked["motion"] == "concur":
        notes.append("If the other chamber has replaced the bill's text, give the new one with --title or --text-file.")
    if view.period.us_congress and view.period.chamber == "senate" and not vice_presidents_party(asked["date"]):
        notes.append(
            "The Vice President of that day is not known, so the tie-break is unknown, and a tie counts as a loss."
        )
    if asked["motion"] == "suspension" and assumes == "scheduled":
        notes.append("Leaders suspend the rules for bills that both sides back, and the forecast takes this for one.")
    terms = (asked["term"], view.agenda["term"][view.n_train - 1])
    if roster.date and roster.date < view.period.test_start and None not in terms and terms[0] != terms[1]:
        notes.append("Caution: the bill is of term {} and the members of {}. See --date and --roster.".format(*terms))
    return notes


def caveats(
    view: View, row: int, members: pl.DataFrame, roster: Roster, age: int | None, date: dt.date | None
) -> list[str]:
    notes = []
    if age is not None and age > _STALE_DAYS:
        notes.append(f"The roll of {roster.date} is {age:,} days old. If seats have changed hands, ingest newer votes.")
    if roster.vacancies:
        counted = "count toward a threshold of the seats" if roster.seats else "are not counted"
        notes.append(f"Vacant seats ({roster.vacancies}) {counted}.")
    earlier = np.flatnonzero(view.measure[: view.n_train] == view.measure[row])
    if len(earlier):
        how = "" if date else " To forecast one without hindsight, give its --date."
        notes.append(f"Earlier roll calls on this bill, up to {view.agenda['date'][int(earlier[-1])]}, are known.{how}")
    if newcomers := members["newcomer"].sum():
        notes.append(f"Members with few or no votes on record ({newcomers}) are less certain.")
    index = {party: place for place, party in enumerate(view.parties)}
    trained = view.party[: view.n_train]
    # The last roll nearly always settles it, and is a thousandth of the work.
    unknown = [p for p in members["party"].unique().sort() if index[p] not in trained[-1] and index[p] not in trained]
    if unknown:
        notes.append(f"Caution: nobody voted under these party names in training: {', '.join(unknown)}.")
    if not view.agenda["text"][: view.n_train].str.len_bytes().sum():
        notes.append("The corpus has no bill text, so the forecast does without it.")
    return notes
