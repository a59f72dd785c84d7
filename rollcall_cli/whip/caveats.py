"""What a reader of a whip count must be told."""

import datetime as dt

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import vice_presidents_party
from rollcall_cli.data.view import View
from rollcall_cli.forecaster.unscheduled import Premise, Unscheduled
from rollcall_cli.report.sentence import party_members
from rollcall_cli.whip.seating import Roster

_STALE_DAYS = 90
_CLEAR_LEAN = 1.0  # log odds that an idea is one party's
_UNITING = -0.1  # an idea that divides the parties this much less than most needs no owner


def cautions(view: View, row: int, roster: Roster, premise: Premise) -> list[str]:
    """Say where the question is unlike any that the model learned from, so that its answer may be far off."""
    asked, notes = view.agenda.row(row, named=True), []
    if asked["vehicle"]:
        notes.append("The bill is a vehicle: its text was replaced, so it is read by its title and summary of the day.")
    elif asked["motion"] == "concur":
        notes.append("If the other chamber has replaced the bill's text, give the new one with --title or --text-file.")
    if view.period.us_congress and view.period.chamber == "senate" and not vice_presidents_party(asked["date"]):
        notes.append(
            "The Vice President of that day is not known, so the tie-break is unknown, and a tie counts as a loss."
        )
    if asked["motion"] == "suspension" and premise.scheduled:
        notes.append("Leaders suspend the rules for bills that both sides back, and the forecast takes this for one.")
    terms = (asked["term"], view.agenda["term"][view.n_train - 1])
    if roster.date and roster.date < view.period.test_start and None not in terms and terms[0] != terms[1]:
        notes.append("Caution: the bill is of term {} and the members of {}. See --date and --roster.".format(*terms))
    return notes


def of_sides(unscheduled: Unscheduled, row: int, premise: Premise) -> list[str]:
    """Say what put the parties on their sides of a bill that is counted as members stand today."""
    view, history = unscheduled.evidence.view, unscheduled.evidence.history
    if premise.scheduled:
        return []
    if not history.lines.by_role or (history.leaders[row, :2] < 0).any():
        return ["No party governs this chamber, so the bill is taken to be like those that it has voted on."]
    clues, parties = unscheduled.clues(row, premise), [view.parties[party] for party in history.leaders[row, :2]]
    notes = []
    for place, shares in (("in the other chamber", clues.other_chamber), ("in committee", clues.in_committee)):
        seen = [f"{s:.0%} of {party_members(p)}" for p, s in zip(parties, shares, strict=True) if not np.isnan(s)]
        if seen:
            notes.append(f"At its last vote {place}, {' and '.join(seen)} backed the bill.")
    if notes or premise.idea_of or premise.reported:
        return notes
    backers, others = parties if clues.idea.lean > 0 else parties[::-1]
    reading = f"with similar words have been backed more by {party_members(backers)}"
    if clues.cosponsors.any() or clues.idea.divides < _UNITING:
        return []
    is_clear = abs(clues.idea.lean) >= _CLEAR_LEAN
    if clues.sponsor >= 0:
        crossed = is_clear and parties[clues.sponsor] != backers and clues.idea.divides > 0
        return [f"Caution: bills {reading} than by the sponsor's party. See --idea-of."] * crossed
    if not is_clear:
        return ["Caution: its words do not show which party's idea it is. Say so with --idea-of, or give --sponsor."]
    return [f"Bills {reading}. If this one points the other way, give --idea-of {others}."]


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
