"""Counts on one corpus, plan and day. What a further what-if can use again is kept."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.data.direction import FOR_THE_BILL
from rollcall_cli.data.known import Known
from rollcall_cli.errors import RollcallError
from rollcall_cli.fetch.plan import congress_on
from rollcall_cli.forecaster.lines import Lines
from rollcall_cli.forecaster.movers import named_sides
from rollcall_cli.options import PinsAre
from rollcall_cli.progress import Reporter
from rollcall_cli.report.sentence import headline
from rollcall_cli.stages.plan import Plan
from rollcall_cli.whip import committees, ledger, pins, rosters
from rollcall_cli.whip.cosponsors import suggest
from rollcall_cli.whip.names import Names, party_named
from rollcall_cli.whip.other_models import FORECASTER
from rollcall_cli.whip.path import Goal, find_path
from rollcall_cli.whip.prospects import with_prospects
from rollcall_cli.whip.request import Question
from rollcall_cli.whip.seats import Roster, latest_roll
from rollcall_cli.whip.vote_counter import Vote, VoteCounter
from rollcall_cli.workspace.workspace import Workspace

Rows = Sequence[Mapping[str, Any]]
_KEPT_VOTES = 32


@dataclass(frozen=True)
class Seating:
    """Who a user asks to have counted."""

    # A roster's rows are held as pairs, so that they can be a cache's key.
    rows: tuple[tuple[tuple[str, Any], ...], ...] | None = None
    file: str = ""
    committee: str | None = None


@dataclass(frozen=True)
class VotingBody:
    """The chamber or committee that is counted, with the means to find its members by name."""

    roster: Roster
    names: Names
    committee: dict[str, str] | None


@dataclass(frozen=True)
class CheckedQuestion:
    """A question that has been checked, and is ready to be counted."""

    question: Question
    vote: Vote
    voting_body: VotingBody
    voters: frozenset[str]
    parties: list[str]
    idle: list[str]  # There is a warning here for each option that changes nothing.


def _seated_party(typed: str, roster: Roster, flag: str) -> str:
    parties = roster.members["party"].unique().sort().to_list()
    if (party := party_named(parties, typed)) is None:
        raise RollcallError(f"No seated party is called {typed!r}. Give {flag} one of: {', '.join(parties)}.")
    return party


class CountContext:
    """Checks questions and counts them, for one corpus, plan and day."""

    def __init__(self, workspace: Workspace, plan: Plan, date: dt.date | None, reporter: Reporter) -> None:
        self._root: Path = workspace.root
        self._reporter, self._date_given = reporter, date is not None
        self.counter = VoteCounter(workspace, plan, date, reporter)
        self._day = date or dt.date.max
        view, today = self.counter.view, ledger.now().date()
        if date is None and view.period.us_congress:
            # Terms say who has come and gone since the last roll call, if that is recent enough to speak for today.
            later = congress_on(today) - congress_on(view.agenda["date"][-1])
            if later == 0 and today >= view.period.test_start:
                self._day = today
            elif later == 1 and latest_roll(self.counter.corpus, view, today).date is None:
                self.counter, self._day = VoteCounter(workspace, plan, today, reporter), today
        self._splits = set(workspace.folder("split").glob("[!.]*"))
        self._voting_body = lru_cache(4)(self._seat)
        self.ask = lru_cache(_KEPT_VOTES)(self._ask)

    def collected(self) -> bool:
        """Whether `gc` has run since, and may have taken what the counter reads."""
        return not all(map(Path.exists, self._splits))

    def voting_body(self, seating: Seating) -> VotingBody:
        return self._voting_body(seating, self._day)

    def _seat(self, seating: Seating, day: dt.date) -> VotingBody:
        corpus, view, committee = self.counter.corpus, self.counter.view, None
        rows = None if seating.rows is None else [dict(row) for row in seating.rows]
        if seating.committee:
            floor = latest_roll(corpus, view, day)
            source = seating.file or "congress-legislators"
            if rows is None and not committees.has_lists(corpus, view.period.chamber):
                roster, name = committees.from_votes(seating.committee, floor, corpus, view, day)
                source = "votes"
            elif rows is None:
                given = day if self._date_given else None
                roster, name = committees.from_corpus(seating.committee, floor, corpus, view, given)
            else:
                roster, name = committees.from_roster(seating.committee, floor, rows, seating.file, corpus, view)
            committee = {"name": name, "source": source}
        else:
            roster = (
                latest_roll(corpus, view, day) if rows is None else rosters.roster_of(rows, seating.file, corpus, view)
            )
        return VotingBody(roster, Names(roster.members.to_dicts(), roster.among), committee)

    def _ask(self, question: Question, seating: Seating) -> CheckedQuestion:
        # A committee decides by a majority of those voting, whatever the floor will need.
        put = replace(question, threshold=question.threshold or "1/2", base=question.base or "voting")
        put = put if seating.committee else question
        voting_body = self.voting_body(seating)
        if question.idea_of:
            put = replace(put, idea_of=_seated_party(question.idea_of, voting_body.roster, "--idea-of"))
        government = (_seated_party(party, voting_body.roster, "--government") for party in question.government)
        put = replace(put, government=tuple(dict.fromkeys(government)))
        vote = self.counter.prepare(put, voting_body.roster)
        last_roll = voting_body.roster.date
        if self.counter.view.period.us_congress and last_roll and congress_on(vote.day) > congress_on(last_roll):
            voting_body = self._voting_body(seating, vote.day)
            vote = self.counter.prepare(put, voting_body.roster)
        voters, parties = frozenset(vote.seated["member_id"]), vote.seated["party"].unique().sort().to_list()
        return CheckedQuestion(question, vote, voting_body, voters, parties, self._idle(question, vote.motion))

    def _idle(self, question: Question, motion: str) -> list[str]:
        """The model can use only the kinds of fact that its training votes had."""
        view, agenda = self.counter.view, self.counter.view.agenda
        many_sided = self.counter.model == FORECASTER and Lines.of(view).many_sided
        signing_counts = self.counter.model == FORECASTER and motion in (*FOR_THE_BILL, "other")
        learned = {
            "sponsor": question.sponsor and (view.sponsor >= 0).any(),
            "cosponsors": question.cosponsors and (view.cosponsored.any() or signing_counts),
            "mover": question.mover and ((view.mover >= 0).any() or (many_sided and named_sides(view).any())),
            "no_means": question.no_means and many_sided and agenda["meaning_no"].count(),
            "government": many_sided,
            "text": question.text and agenda.select((pl.col("text").str.len_bytes() > 0).any()).item(),
        }
        flags = {"cosponsors": "--cosponsor", "text": "--text-file", "no_means": "--no-means"}
        lacking = {"no_means": "meaning of a no that it reads", "government": "coalitions"}
        return [
            f"{f'The {name} column' if question.place else flags.get(name, f'--{name}')} had no effect: "
            f"the votes that the model learned from have no {lacking.get(name, name)}."
            for name, known in learned.items()
            if getattr(question, name) and not known
        ]

    def tell(
        self,
        asked: CheckedQuestion,
        positions: Sequence[tuple[str, str]],
        pinned: Rows,
        member: str | None,
        *,
        pins_are: PinsAre = "inferred",
        full_turnout: bool = False,
    ) -> Known:
        """Put what the user knows in the chamber's own terms, and check the member to be explained."""
        if member:
            asked.voting_body.names.find({"name": member})
        here = [row for row in pinned if not pins.sits_elsewhere(row, self.counter.view.period.chamber)]
        if len(here) < len(pinned):
            self._reporter.warn(f"Rows of --pin for the other chamber, left out: {len(pinned) - len(here)}.")
        stated = pins.pins_of(here, asked.voting_body.names)
        if pinned and not stated:
            self._reporter.warn("--pin had no effect: nobody in it has a position.")
        if voteless := sorted(set(stated) - asked.voters):
            self._reporter.warn(
                f"Delegates do not vote on this motion, so their pins had no effect: {', '.join(voteless)}."
            )
        stated = {member: pin for member, pin in stated.items() if member in asked.voters}
        return Known(pins.positions_of(positions, asked.parties), stated, pins_are, full_turnout)

    def count(self, asked: CheckedQuestion, told: Known, member: str | None = None, top: int = 10) -> dict[str, Any]:
        for sentence in asked.idle:
            self._reporter.warn(sentence)
        count = self.counter.count(asked.vote, told, member, top)
        roster = asked.voting_body.roster
        seats = len(roster.counted or asked.voters - set(roster.delegates)) + roster.vacancies
        count = {
            **count,
            "committee": asked.voting_body.committee,
            "roll": count["roll"] | {"seats": seats, "vacancies": roster.vacancies},
            "threshold_assumed": asked.question.threshold is None,
        }
        count = with_prospects(count, asked.vote.prospect)
        return {"headline": headline(count)} | count

    def path(
        self, asked: CheckedQuestion, told: Known, count: Mapping[str, Any], goal: Goal, longest: int | None = None
    ) -> dict[str, Any]:
        """Return the keys `goal`, `path` and `path_note`, for the count that `told` gave."""

        def p_pass_if(known: Known) -> float:
            self._reporter.checkpoint()
            return self.counter.p_pass(asked.vote, known)

        return find_path(count, told, goal, p_pass_if, longest)

    def to_cosponsor(self, asked: CheckedQuestion, count: Mapping[str, Any], top: int) -> list[dict[str, Any]]:
        """Return whom to ask to cosponsor, the likeliest to sign first."""
        found = suggest(self.counter.corpus, self.counter.date, asked.vote.upcoming, count["members"])
        if found is None:
            self._reporter.warn("Nobody is suggested as a cosponsor: the record shows no earlier cosponsors.")
        return (found or [])[:top]

    def save(self, counts: Sequence[dict[str, Any]], told: Sequence[Known]) -> None:
        prospects, ingest = self.counter.prospects, self.counter.ingest
        for count, known in zip(counts, told, strict=True):
            count["saved"] = ledger.save(self._root, count, known, prospects, ingest.id, date_given=self._date_given)
        self._reporter.note(f"Forecasts saved in {self._root / 'ledger'}: {len(counts)}. `rollcall track` scores them.")
