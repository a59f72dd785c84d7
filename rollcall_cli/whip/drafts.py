"""Writing a user's question as a roll call, so that it is read as any other is."""

import datetime as dt
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from rollcall_cli.data.agenda import SUMMARY_CHARACTERS
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import DAY
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import DRAFT_ID
from rollcall_cli.errors import BillError
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.conventions.motions import is_rule, typed_motion
from rollcall_cli.sources.linking.lookup import find_bill, find_member
from rollcall_cli.whip.procedure import check_motion, commonest, usual_threshold
from rollcall_cli.whip.request import Question
from rollcall_cli.whip.seats import Roster

_OF_BILL = ("bill_id", "term", "measure_type", "introduced", "title", "short_title", "sponsor_id")
_DATED = (("summaries", "date"), ("actions", "date"), ("cosponsors", "joined"), ("cosponsors", "withdrawn"))


@dataclass(frozen=True)
class Upcoming:
    bill_id: str | None
    record: dict[str, Any]  # This is the bill's record, with the user's changes.
    rollcall: dict[str, Any]  # It is in the form that `with_upcoming` takes.
    notes: list[str]
    meanings: dict[str, str | None] = field(default_factory=dict)  # what the user says that a yes and a no stand for


@dataclass(frozen=True)
class Drafter:
    corpus: Corpus
    view: View
    date: dt.date | None
    _questions: dict[tuple[str, str | None], str | None] = field(default_factory=dict, init=False)

    def draft(self, question: Question, roster: Roster) -> Upcoming:
        view = self.view
        notes: list[str] = []

        def member_id(name: str | None) -> str | None:
            return (
                roster.members["member_id"][find_member(roster.members.to_dicts(), name, among=roster.among)]
                if name
                else None
            )

        bill_id = find_bill(self._bill_ids, question.bill, self._term) if question.bill else None
        day = self.date or self._next_sitting(bill_id)
        record, changes = self._record(bill_id, day, notes)
        if question.title:
            changes["title"] = question.title
        if question.sponsor:
            changes["sponsor_id"] = member_id(question.sponsor)
        record |= {"short_title": None} if question.title else {}
        record |= changes
        if question.text and len(question.text) > SUMMARY_CHARACTERS:
            notes.append(
                f"Only the first {SUMMARY_CHARACTERS:,} characters of the text are read; a summary works best."
            )
        motion, text = (
            question.motion or _motion_meant(view, question) or _usual_motion(view, record),
            question.text and question.text[:SUMMARY_CHARACTERS],
        )
        check_motion(view, motion)
        if motion == "amendment":
            changes["purpose"] = text
            if not text and view.agenda["purpose"].count():
                notes.append("The amendment's wording is not known. Give it with --text-file.")
            if not question.mover and (view.mover >= 0).any():
                notes.append("An amendment's author says most about how it will go. Name one with --mover.")
        else:
            changes["summary"] = text
            if not record["sponsor_id"] and (view.sponsor >= 0).any():
                notes.append(
                    "No sponsor is known, and the sponsor's side is among the best clues. Name one with --sponsor."
                )
        if motion not in view.agenda["motion"]:
            notes.append(f"The model has seen no {motion} vote in this chamber, so this forecast is a rough guess.")
        rollcall = self._rollcall(record, motion, day) | self._threshold(question, record, motion, day, notes) | changes
        rollcall |= self._meanings(question, rollcall["question"])
        signed, mover = [member_id(name) for name in question.cosponsors], member_id(question.mover)
        if mover and motion != "amendment" and self._seldom_has_mover(motion):
            mover = None
            notes.append(f"--mover had no effect: {motion} votes have none. For an amendment, add --motion amendment.")
        meanings = {"yes_means": question.yes_means, "no_means": question.no_means}
        rollcall |= {"mover_id": mover, "cosponsors": signed}
        return Upcoming(bill_id, record, rollcall, notes, meanings if any(meanings.values()) else {})

    def _meanings(self, question: Question, usual: str | None) -> dict[str, str | None]:
        """Return what a yes and a no stand for. A yes that is nearly always set against one no gets that one."""
        yes = question.yes_means or usual
        against = self.view.agenda.filter(pl.col("question").eq_missing(yes))
        no = commonest(against, "meaning_no")
        is_settled = no is not None and 2 * (against["meaning_no"] == no).sum() > against.height
        return {"question": yes, "meaning_no": question.no_means or (no if is_settled else None)}

    def _seldom_has_mover(self, motion: str) -> bool:
        """Where other motions have one. The model would take the mover for the bill's author."""
        named, alike = self.view.mover >= 0, (self.view.agenda["motion"] == motion).to_numpy()
        return bool(named.any() and named[alike].sum() < 0.05 * alike.sum())

    def _rollcall(self, record: dict[str, Any], motion: str, day: dt.date) -> dict[str, Any]:
        return {name: record[name] for name in ("bill_id", "term", "measure_type")} | {
            "rollcall_id": "(upcoming)",
            "date": day,
            "motion": motion,
            "question": self._usual_question(motion, record["measure_type"]),
            "subject": None if motion == "amendment" else record["short_title"] or record["title"],
        }

    def _usual_question(self, motion: str, measure_type: str | None) -> str | None:
        if (motion, measure_type) not in self._questions:
            alike = self.view.agenda.select("motion", "measure_type", "question").filter(motion=motion)
            same_type = alike.filter(pl.col("measure_type").eq_missing(measure_type))
            self._questions[motion, measure_type] = commonest(same_type if same_type.height else alike, "question")
        return self._questions[motion, measure_type]

    def _threshold(
        self, question: Question, record: dict[str, Any], motion: str, day: dt.date, notes: list[str]
    ) -> dict[str, Any]:
        period = self.view.period
        threshold, base = usual_threshold(self.view, motion, question.wording, record, day)
        if motion == "cloture" and period.us_congress and not question.threshold:
            notes.append(
                f"Cloture is taken to need {threshold}: 3/5 on legislation, 1/2 on a nomination. See --threshold."
            )
        if question.threshold and question.threshold != threshold and period.us_congress:
            base = congress.threshold(question.threshold, period.chamber, motion)[1]
        return {
            "threshold": question.threshold or threshold,
            "threshold_base": question.base or base,
            "threshold_assumed": question.threshold is None,
        }

    @cached_property
    def _bills(self) -> pl.DataFrame:
        return self.corpus.bills.select(_OF_BILL).collect()

    @cached_property
    def _bill_ids(self) -> pl.Series:
        tables = (self._bills.lazy(), self.corpus.rollcalls)
        return pl.concat(table.select("bill_id").drop_nulls() for table in tables).collect().to_series()

    @cached_property
    def _term(self) -> str | None:
        """The latest term that had begun, by its roll calls or its bills: a new one has bills first."""
        held = self.corpus.rollcalls.filter(chamber=self.view.period.chamber).select("term", "date")
        dated = pl.concat([held, self._bills.lazy().select("term", date="introduced")]).drop_nulls()
        starts = dated.group_by("term").agg(pl.col("date").min()).filter(pl.col("date") <= (self.date or dt.date.max))
        terms = starts.sort("date", "term").collect()["term"]
        return terms[-1] if len(terms) else None

    @cached_property
    def _latest_news(self) -> dict[str, dt.date]:
        """By bill, the last day on its record, where that is after the last roll call."""
        tables = self.corpus.tables()
        days = [tables[name].select("bill_id", day=column) for name, column in (("bills", "introduced"), *_DATED)]
        news = pl.concat(days).filter(pl.col("day") >= self.view.period.test_start).group_by("bill_id").max()
        return dict(news.collect().rows())

    def _next_sitting(self, bill_id: str | None) -> dt.date:
        """The chamber's usual weekday (it bears on absence) that first follows everything on record."""
        day = (
            self._latest_news[bill_id] + DAY
            if bill_id and bill_id in self._latest_news
            else self.view.period.test_start
        )
        return day + DAY * ((self.view.agenda["date"].dt.weekday().mode().sort()[0] - day.isoweekday()) % 7)

    def _record(self, bill_id: str | None, day: dt.date, notes: list[str]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return a bill's record, and what must be added to it because the corpus lacks it."""
        blank, agenda = dict.fromkeys(_OF_BILL), self.view.agenda
        if bill_id is None:
            usual = commonest(agenda.filter(pl.col("motion").is_in(["passage", "other"])), "measure_type")
            return blank | {"bill_id": DRAFT_ID, "term": agenda["term"][-1], "measure_type": usual}, {}
        if (place := self._bills["bill_id"].index_of(bill_id)) is not None:
            record = self._bills.row(place, named=True)
            if record["introduced"] and record["introduced"] > day:
                raise BillError(
                    f"{bill_id} was introduced on {record['introduced']}, so nothing was known of it on {day}.",
                    "Give a later --date, or describe it as a draft with --title.",
                )
            return record, {}
        # A roll call's subject is known on its day, but not before.
        mentions = self.corpus.rollcalls.filter(pl.col("bill_id") == bill_id, pl.col("date") <= day).collect()
        if mentions.is_empty():
            raise BillError(
                f"Nothing was known of {bill_id} on {day}.", "Give a later --date, or --title instead of --bill."
            )
        notes.append(f"The corpus has no record of {bill_id}, so the forecast rests on its roll calls' subject.")
        subject = commonest(mentions.filter(pl.col("motion") != "amendment"), "subject")
        return blank | mentions.select("bill_id", "term", "measure_type").row(-1, named=True), {"title": subject}


def _motion_meant(view: View, question: Question) -> str | None:
    """A yes is read as `ingest` reads a roll call's question."""
    if question.yes_means:
        return typed_motion(question.yes_means)
    return commonest(view.agenda.drop_nulls("meaning_no"), "motion") if question.no_means else None


def _usual_motion(view: View, record: dict[str, Any]) -> str:
    motions = set(view.agenda["motion"])
    if "rule" in motions and record["measure_type"] == "hres" and is_rule(record["title"]):
        return "rule"
    return "other" if "other" in motions and "passage" not in motions else "passage"
