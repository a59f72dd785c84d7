"""What a reader of a whip count must be told."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import GOVERNING, OPPOSITION, vice_presidents_party
from rollcall_cli.data.view import View
from rollcall_cli.forecaster.unscheduled import Clues, Premise, Unscheduled, cause_chances
from rollcall_cli.report.sentence import party_members
from rollcall_cli.whip.seats import Roster

_STALE_DAYS = 90
_CONTESTED = 0.25  # an idea with less chance than this of dividing the parties needs no owner
_UNSETTLED = 0.2  # its owner is unclear if the less likely party has more than this share of that chance


@dataclass(frozen=True)
class Sides:
    """What a reader is told of how the parties were put on their sides."""

    notes: tuple[str, ...] = ()
    unclear: bool = False  # nothing shows which party is for the bill and which against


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


def of_sides(unscheduled: Unscheduled, row: int, premise: Premise) -> Sides:
    """Say what put the parties on their sides of a bill that the leaders have not taken up."""
    view, history = unscheduled.evidence.view, unscheduled.evidence.history
    if premise.scheduled and premise.idea_of is None and not unscheduled.unlike_floor_bills[row]:
        return Sides()
    if not history.lines.by_role or (history.leaders[row, :2] < 0).any():
        note = "No party governs this chamber, so the bill is taken to be like those that it has voted on."
        return Sides(() if premise.scheduled else (note,))
    clues, parties = unscheduled.clues(row, premise), [view.parties[party] for party in history.leaders[row, :2]]
    causes = cause_chances(clues, unscheduled.settings)
    if premise.scheduled:
        note = (
            f"Caution: most {party_members(parties[GOVERNING])} seem to oppose it today, and this count supposes that "
            "their leaders have won them over. For a vote forced on the leaders, use --assume as-it-stands."
        )
        return Sides((note,) if causes[OPPOSITION] > 0.5 else ())
    notes = []
    for place, shares in (("in the other chamber", clues.other_chamber), ("in committee", clues.in_committee)):
        seen = [f"{s:.0%} of {party_members(p)}" for p, s in zip(parties, shares, strict=True) if not np.isnan(s)]
        if seen:
            notes.append(f"At its last vote {place}, {' and '.join(seen)} backed the bill.")
    if notes or premise.idea_of or premise.reported:
        return Sides(tuple(notes))
    return _of_words(clues, causes, parties)


def _of_words(clues: Clues, causes: np.ndarray, parties: list[str]) -> Sides:
    """Say whose idea a bill was taken for, where only its words and its sponsor show that."""
    if causes.sum() < _CONTESTED:
        return Sides()
    likelier = int(causes.argmax())
    backers, others = parties[likelier], parties[1 - likelier]
    if causes.min() > _UNSETTLED * causes.sum():
        why = "its words do not show" if clues.sponsor < 0 else "its words and its sponsor leave it unclear"
        note = (
            f"Caution: {why} which party's idea it is, so the count is a blend of opposite outcomes. "
            f"Say which with --idea-of {backers} or --idea-of {others}."
        )
        return Sides((note,), unclear=True)
    if clues.sponsor == likelier or clues.cosponsors[likelier]:
        return Sides()
    despite = "" if clues.sponsor < 0 else ", though its sponsor is not one of them"
    note = (
        f"It is read as an idea of the {party_members(backers)}, who have backed bills with similar words{despite}. "
        f"Words can mislead: if this one points the other way, give --idea-of {others}."
    )
    return Sides((note,))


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
