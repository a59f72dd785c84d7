"""What has changed since a day: the count then and now, who moved, and what did it.

The count is made again with one kind of news added at a time, so the causes add up to the whole change.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from rollcall_cli.data.known import Known
from rollcall_cli.errors import RollcallError
from rollcall_cli.whip.context import CheckedQuestion, CountContext, Seating
from rollcall_cli.whip.cosponsors import cosponsors_before
from rollcall_cli.whip.entered import Entered, ask_with_entries
from rollcall_cli.whip.entries import Store
from rollcall_cli.whip.request import Question

Count = Mapping[str, Any]

_MOVED = 0.05  # the least change in a member's chance that is listed
_FIGURES = ("p_pass", "expected_yeas", "interval", "votes_needed", "assumes")


@dataclass(frozen=True)
class Earlier:
    """One vote as it stood when an earlier day began."""

    context: CountContext  # of that day
    day: dt.date
    seating: Seating
    entered: Entered

    @classmethod
    def ask(
        cls,
        context: CountContext,
        day: dt.date,
        store: Store,
        question: Question,
        now: CheckedQuestion,
        seating: Seating,
        board: bool,
    ) -> "Earlier":
        """Put the same question on the earlier day. `board` says whether the board's entries are used."""
        introduced = now.vote.upcoming.record["introduced"]
        if introduced and introduced > day:
            raise RollcallError(f"{now.vote.bill_id} was introduced on {introduced}. Give --since that day or later.")
        same = replace(question, bill=now.vote.bill_id or question.bill, motion=now.vote.motion)
        try:
            return cls(context, day, seating, ask_with_entries(context, store, same, seating, use_board=board))
        except RollcallError as error:
            raise RollcallError(f"--since: the vote cannot be counted as of {day}. {error}") from error

    def changes(self, context: CountContext, entered: Entered, told: Known, now: Count) -> dict[str, Any]:
        """Return the key `since` of the count `now`, which the other arguments gave.

        Only the board dates what a user knows, so anything else that is told counts as new.
        """
        nothing = Known(pins_are=told.pins_are, full_turnout=told.full_turnout)
        question, told_then = self.entered.asked.question, self.entered.use(nothing)

        def earlier_count(put: Question) -> Count:
            return self.context.counter.count(self.context.ask(put, self.seating).vote, told_then, top=0)

        then = earlier_count(question)
        today = context.ask(question, self.seating)
        signers = self._new_cosponsors(context, today)
        question = replace(question, cosponsors=(*question.cosponsors, *signers))
        steps = {"cosponsors": earlier_count(question)}
        if (assumes := today.vote.assumption.name) != then["assumes"]:
            steps["schedule"] = earlier_count(replace(question, assume=assumes))
        old_entries = replace(entered, asked=today, before=self.day, notes=[]).use(nothing)
        steps |= {"votes": context.counter.count(today.vote, old_entries, top=0), "entries": now}
        pairs = dict(zip(steps, zip([then, *steps.values()], steps.values(), strict=False), strict=True))
        before, after = _by_id(then), _by_id(now)
        return {
            "date": str(self.day),
            "then": {key: then[key] for key in _FIGURES},
            "now": {key: now[key] for key in _FIGURES},
            "causes": [
                {"cause": cause} | {key: new[key] - old[key] for key in ("p_pass", "expected_yeas")}
                for cause, (old, new) in pairs.items()
            ],
            "moved": _moved(before, after, {cause: (_by_id(old), _by_id(new)) for cause, (old, new) in pairs.items()}),
            "new_rollcalls": int((context.counter.view.agenda["date"] >= self.day).sum()),
            "new_cosponsors": [_person(before[member]) for member in signers if member in before],
            "joined": [_person(member) for key, member in after.items() if key not in before],
            "left": [_person(member) for key, member in before.items() if key not in after],
        }

    def _new_cosponsors(self, context: CountContext, today: CheckedQuestion) -> list[str]:
        """Of those who were seated on the earlier day. Where signatures have no dates, all of them are new."""
        signed = [
            cosponsors_before(context.counter.corpus, day).filter(pl.col("bill_id") == (today.vote.bill_id or ""))
            for day in (self.day, context.counter.date)
        ]
        then, now = (set(table.collect()["member_id"]) for table in signed)
        return sorted((now - then) & self.entered.asked.voters)


def _by_id(count: Count) -> dict[str, Any]:
    return {member["member_id"]: member for member in count["members"]}


def _person(member: Mapping[str, Any]) -> dict[str, Any]:
    return {key: member[key] for key in ("member_id", "name", "party", "state", "district")}


def _moved(before: Count, after: Count, steps: Mapping[str, tuple[Count, Count]]) -> list[dict[str, Any]]:
    """List those whose chance moved, the furthest first, each with the cause that moved them most that way."""
    moved = []
    for key, member in after.items():
        if key in before and abs(change := member["p_yea"] - before[key]["p_yea"]) >= _MOVED:
            parts = {cause: (new[key]["p_yea"] - old[key]["p_yea"]) / change for cause, (old, new) in steps.items()}
            figures = {"p_yea_then": before[key]["p_yea"], "p_yea": member["p_yea"]}
            moved.append(_person(member) | figures | {"cause": max(parts, key=parts.__getitem__)})
    return sorted(moved, key=lambda member: -abs(member["p_yea"] - member["p_yea_then"]))
