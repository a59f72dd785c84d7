"""Putting the board's entries into a count. What a call gives itself comes before them."""

import datetime as dt
from dataclasses import dataclass, field, replace
from typing import Any

from rollcall_cli.data.known import Known
from rollcall_cli.errors import RollcallError
from rollcall_cli.report.sentence import ON_THE_BILL, listed, party_members, plural
from rollcall_cli.whip.context import CheckedQuestion, CountContext, Seating
from rollcall_cli.whip.entries import PINS, Entries, Store
from rollcall_cli.whip.forecaster_count import check_told
from rollcall_cli.whip.other_models import FORECASTER
from rollcall_cli.whip.procedure import check_motion
from rollcall_cli.whip.request import Question

_OF_THE_QUESTION = ("motion", "assume", "idea_of")


@dataclass
class Entered:
    """A question, with the entries that bear on it. `use` gathers what a reader must be told of them."""

    asked: CheckedQuestion
    entries: Entries | None = None
    before: dt.date | None = None  # Entries from this day on are not used.
    settings: dict[str, str] = field(default_factory=dict)  # These are the vote's settings that the board supplied.
    notes: list[str] = field(default_factory=list)
    used: dict[str, Any] | None = None

    def use(self, told: Known) -> Known:
        """Add the entered positions to what the call itself was told."""
        if self.entries is None:
            return told
        stated = _positions(self.entries.standing("member", self.before))
        pins = {member: PINS[position] for member, position in stated.items() if position in PINS}
        if gone := sorted(pins.keys() - self.asked.voters):
            self.notes.append(f"Entries for members who have no vote on this are left out: {', '.join(gone)}.")
        pins = {member: pin for member, pin in pins.items() if member not in gone and member not in told.pins}
        told = replace(told, pins=pins | dict(told.pins))
        lines = {
            party: line
            for party, line in _positions(self.entries.standing("party", self.before)).items()
            if party not in told.positions and self._can_hold(party, line, told)
        }
        parts = (
            [plural(len(pins), "member")] * bool(pins)
            + list(map(party_members, lines))
            + ["the kind of vote"] * bool(self.settings)
        )
        if parts:
            self.used = {"members": len(pins), "positions": lines, **self.settings}
            self.notes.insert(0, f"It uses the board's entries for {listed(parts)}. --no-board leaves them out.")
        if self.before and any(change.at.date() >= self.before for change in self.entries.changes):
            self.notes.append(f"The board's entries from {self.before} on are not used.")
        return replace(told, positions=lines | dict(told.positions))

    def marked(self, count: dict[str, Any]) -> dict[str, Any]:
        """Have the count say which entries it used."""
        return count | {"board": self.used, "notes": [*self.notes, *count["notes"]]}

    def _can_hold(self, party: str, line: str, told: Known) -> bool:
        if party not in self.asked.parties:
            self.notes.append(f"The position entered for {party} is left out, as that party has no seat.")
            return False
        try:
            check_told(replace(told, positions={party: line}), self.asked.vote.seated)
        except RollcallError:
            self.notes.append(f"Caution: the position entered for {party} is left out, as its members go against it.")
            return False
        return True


def ask_with_entries(
    context: CountContext, store: Store, question: Question, seating: Seating, *, use_board: bool = True
) -> Entered:
    """Ask a question, and find its entries. They are about the bill's own text, in a vote on the floor."""
    is_rewritten = bool(question.title or question.text)
    saved = store.draft(question.bill or "")
    if saved and (draft := saved.draft):
        # A sponsor who has since left the chamber cannot be named.
        sponsor = draft.sponsor if draft.sponsor in context.voting_body(seating).roster.members["member_id"] else None
        question = replace(
            question,
            bill=None,
            title=question.title or draft.title,
            text=question.text or draft.text or None,
            sponsor=question.sponsor or sponsor,
        )
    asked, counter = context.ask(question, seating), context.counter
    bill = saved.bill if saved else asked.vote.bill_id
    if not use_board or bill is None:
        return Entered(asked)
    chamber, notes = counter.view.period.chamber, []
    if saved and saved.chamber != chamber:
        notes.append(f"Caution: {bill} was added in another chamber. For its entries, give --chamber {saved.chamber}.")
    entries = store.read(chamber, bill)
    if not entries.changes:
        return Entered(asked, notes=notes)
    if is_rewritten or seating.committee or asked.vote.motion not in ON_THE_BILL or counter.model != FORECASTER:
        note = "The board's entries are not used: they are for the forecaster's count of this bill on the floor."
        return Entered(asked, notes=[note])
    of_vote = entries.standing("vote", counter.date).get("", {})
    settings: dict[str, Any] = {
        name: of_vote[name] for name in _OF_THE_QUESTION if name in of_vote and getattr(question, name) is None
    }
    if settings.get("idea_of") not in asked.parties:
        settings.pop("idea_of", None)
    if "motion" in settings:
        try:
            check_motion(counter.view, settings["motion"])
        except RollcallError:  # Refusing would also close the only page on which the entry can be changed.
            motion = settings.pop("motion")
            notes.append(f"Caution: the motion entered is left out, as the {chamber} has held no {motion} votes.")
    return Entered(context.ask(replace(question, **settings), seating), entries, counter.date, settings, notes)


def _positions(standing: dict[str, dict[str, str]]) -> dict[str, str]:
    return {key: fields["position"] for key, fields in standing.items() if "position" in fields}
