"""Roll calls whose wording does not say what they were, such as "House Vote #12", and votes on many bills at once.

A bill's actions on the day tell what such a vote was, but they also tell how it went: a bill that is not brought up
has no third reading. So a vote is never read from its own day. It is read as earlier votes like it turned out to be.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from rollcall_cli.sources.conventions.states import assume_threshold
from rollcall_cli.sources.conventions.wordings import UNKNOWN, Step, shape_of, step_of
from rollcall_cli.sources.records import RollCall

Actions = Sequence[tuple[str | None, str]]  # These are the days and texts of a bill's actions, in order.

CALENDAR = "Calendar of bills"
# A day that has a conference report and a repassage was about the report, so the more particular come first.
_ON_THE_BILL = tuple(map(step_of, ("Veto override", "Conference report", "Concur", "Passage")))
_FEWEST_PRECEDENTS = 10
_LEAST_ON_THE_BILL = 0.75  # This share of its precedents must have been votes on the bill itself.


def read_bare_votes(rollcalls: Iterable[RollCall], actions: Mapping[str | None, Actions]) -> None:
    """Give the floor's unread roll calls a motion where their precedents agree, and mark the calendars."""
    floor = sorted((r for r in rollcalls if not r.committee), key=lambda r: (r.date, r.number or 0, r.rollcall_id))
    precedents: dict[tuple[object, ...], Counter[Step]] = defaultdict(Counter)
    voted_on: set[tuple[str, str | None]] = set()
    for day, held in groupby(floor, attrgetter("date")):
        today, learned = list(held), []
        last_on_bill = {(rollcall.chamber, rollcall.bill_id): rollcall for rollcall in today}
        for copies in _single_votes(today):
            for rollcall in (rollcall for rollcall in copies if rollcall.motion == "other"):
                history = actions.get(rollcall.bill_id, ())
                before = [text for when, text in history if when and when < str(day)]
                alike = (rollcall.chamber, shape_of(rollcall.wording or ""), len(copies) > 1)
                is_back = (rollcall.chamber, rollcall.bill_id) in voted_on
                kinds = [(*alike, is_back, shape_of(before[-1]) if before else ""), (*alike, is_back), alike]
                _read(rollcall, [precedents[kind] for kind in kinds])
                # The votes that lead up to a bill's last of the day are on amendments and procedure.
                is_last = last_on_bill[rollcall.chamber, rollcall.bill_id] is rollcall
                was = _business(text for when, text in history if when == str(day)) if is_last else UNKNOWN
                learned += [(kind, was) for kind in kinds]
            _mark_calendar(copies)
        for kind, was in learned:
            precedents[kind][was] += 1
        voted_on.update(last_on_bill)


def _single_votes(rollcalls: list[RollCall]) -> list[list[RollCall]]:
    """Group one day's roll calls. A vote on several bills is listed under each, with one number and wording."""
    votes = defaultdict(list)
    for rollcall in rollcalls:
        votes[rollcall.chamber, rollcall.wording, rollcall.number or rollcall.rollcall_id].append(rollcall)
    return list(votes.values())


def _read(rollcall: RollCall, precedents: list[Counter[Step]]) -> None:
    """Go by the first kind of precedent that there are enough of."""
    seen = next((counts for counts in precedents if counts.total() >= _FEWEST_PRECEDENTS), None)
    if seen and 1 - seen[UNKNOWN] / seen.total() >= _LEAST_ON_THE_BILL:
        rollcall.motion, rollcall.question, _ = max(_ON_THE_BILL, key=seen.__getitem__)
        assume_threshold(rollcall)


def _business(actions: Iterable[str]) -> Step:
    """The vote on the bill that a day's actions record, if any. A committee's report is no vote of the floor's."""
    motions = {step_of(text).motion for text in actions if not re.search(r"(?i)favorabl|reported", text)}
    return next((step for step in _ON_THE_BILL if step.motion in motions), UNKNOWN)


def _mark_calendar(copies: list[RollCall]) -> None:
    first = copies[0]
    for rollcall in copies if len({copy.bill_id for copy in copies}) > 1 else ():
        if rollcall.motion == "passage":
            rollcall.question = CALENDAR
        if rollcall is not first and rollcall.declared == first.declared:
            rollcall.copy_of = first.rollcall_id
