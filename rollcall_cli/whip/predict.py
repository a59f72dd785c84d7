"""`predict`, `upcoming` and `track`: from what a user gave to the summary that is printed."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from rollcall_cli.analysis.export import check_page, write_page
from rollcall_cli.data.known import Known
from rollcall_cli.errors import RollcallError, UnknownBillError, UsageError
from rollcall_cli.files.frames import PathLike, Table, path_of
from rollcall_cli.options import PinsAre
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.common.prospects import load_prospects
from rollcall_cli.stages.common.upcoming_inputs import TABLES
from rollcall_cli.stages.plan import Plan
from rollcall_cli.whip import ledger, request
from rollcall_cli.whip.changes import Earlier
from rollcall_cli.whip.context import CheckedQuestion, CountContext
from rollcall_cli.whip.entered import ask_with_entries
from rollcall_cli.whip.entries import Store
from rollcall_cli.whip.other_models import FORECASTER, model_of, with_training_options
from rollcall_cli.whip.path import Goal
from rollcall_cli.whip.pins import Positions, parse_positions
from rollcall_cli.whip.sheet import Sheet
from rollcall_cli.whip.user_tables import read_bills, read_pins, read_seating
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.outputs import input_files
from rollcall_cli.workspace.references import pointers
from rollcall_cli.workspace.workspace import Workspace

_TITLES_OFFERED = 5


def make_question(
    *,
    bill: str | None,
    title: str | None,
    text: str | None,
    text_file: PathLike | None,
    sponsor: str | None,
    cosponsors: Sequence[str],
    mover: str | None,
    motion: str | None,
    threshold: str | float | None,
    base: str | None,
    assume: str | None,
    idea_of: str | None,
    yes_means: str | None = None,
    no_means: str | None = None,
    government: Sequence[str] = (),
) -> request.Question:
    """Read the options that describe one vote."""
    if text_file:
        if text is not None:
            raise UsageError("The text argument is given in two ways. Keep one.")
        text = request.read_text(input_files(text_file)[0])
    return request.Question(
        bill=bill,
        title=title,
        text=text,
        sponsor=sponsor,
        cosponsors=tuple(cosponsors),
        mover=mover,
        motion=request.parse_motion(motion) if motion else None,
        wording=motion or "",
        threshold=None if threshold is None else request.parse_threshold(str(threshold)),
        base=base,
        assume=assume,
        idea_of=idea_of,
        yes_means=yes_means,
        no_means=no_means,
        government=tuple(government),
    )


class Predictor:
    """Counts votes for one `Project`. It keeps its last context, so that a further what-if is quick."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._last: tuple[tuple[Any, ...], CountContext] | None = None

    def predict(
        self,
        workspace: Workspace,
        plan: Plan,
        question: request.Question,
        *,
        file: Table | None,
        date: dt.date | str | None,
        positions: Positions | None,
        pins: Table | None,
        pins_are: PinsAre | None,
        full_turnout: bool,
        codes: str | None,
        roster: Table | None,
        committee: str | None,
        member: str | None,
        top: int,
        html: PathLike | None,
        save: bool,
        use_board: bool,
        goal: Goal | None = None,
        sheet: PathLike | None = None,
        since: dt.date | str | None = None,
        suggest_cosponsors: bool = False,
    ) -> list[dict[str, Any]]:
        """Return the count of the question, or of each row of `file`. Everything is checked before any training."""
        reporter = self._reporter
        _check_one_or_many(question, file, html)
        _check(html, top, file, pins, roster)
        questions = [question] if file is None else request.questions_of(*read_bills(file, "file", reporter), question)
        party_lines, pinned = parse_positions(positions or ()), read_pins(pins, codes, reporter)
        kept = _open_sheet(sheet, file, html, reporter)
        if pins_are and pins is None and not kept and not goal:
            reporter.warn("--pins-are had no effect: there is no --pin.")
        if codes and pins is None and not kept:
            reporter.warn("--codes had no effect: there is no --pin.")
        seating = read_seating(roster, committee, reporter)
        day = request.parse_day(date) if date else None
        then = _day_before(since, day) if since else None
        context = self._context(workspace, plan, day)
        store = Store(workspace.root)
        try:
            entered = [ask_with_entries(context, store, each, seating, use_board=use_board) for each in questions]
        except UnknownBillError:
            if question.bill:
                _offer_titles(context, question.bill)
            raise
        asked = [each.asked for each in entered]
        told = [
            context.tell(each, party_lines, pinned, member, pins_are=pins_are or "inferred", full_turnout=full_turnout)
            for each in asked
        ]
        if kept:
            told = [_with_sheet(told[0], kept, context, asked[0], codes)]
        told = [each.use(known) for each, known in zip(entered, told, strict=True)]
        earlier = []
        if then:
            past = self._earlier._context(workspace, plan, then)
            pairs = zip(questions, asked, strict=True)
            earlier = [Earlier.ask(past, then, store, put, now, seating, use_board) for put, now in pairs]
        counts = [context.count(each, known, member, top) for each, known in zip(asked, told, strict=True)]
        counts = [each.marked(count) for each, count in zip(entered, counts, strict=True)]
        for index, count in enumerate(counts):
            if goal:
                count |= context.path(asked[index], told[index], count, goal)
            if suggest_cosponsors:
                count["suggested_cosponsors"] = context.to_cosponsor(asked[index], count, top)
            if earlier:
                count["since"] = earlier[index].changes(context, entered[index], told[index], count)
        if kept:
            counts[0]["sheet"] = kept.refresh(counts[0]["members"])
        if html:
            from rollcall_cli.report.whip import whip_page

            self._write_page(html, whip_page(counts[0]))
        if save:
            context.save(counts, told)
        return counts

    def upcoming(
        self,
        workspace: Workspace,
        plan: Plan,
        *,
        week: dt.date | str | None,
        schedule: Table | None,
        date: dt.date | str | None,
        chamber: str | None,
        assume: str | None,
        roster: Table | None,
        top: int,
        html: PathLike | None,
        save: bool,
        use_board: bool,
    ) -> dict[str, Any]:
        """Return the counts of a week's schedule."""
        from rollcall_cli.whip import schedules
        from rollcall_cli.whip.week import as_of, find_schedule, forecast_week

        reporter = self._reporter
        _check(html, top, schedule, roster)
        ingest = require(workspace, "ingest")
        # The leaders made the schedule, so they have agreed to every vote on it.
        defaults = request.Question(assume=assume or "scheduled")
        day_in_week = request.parse_day(week, "--week") if week else None
        if schedule is None:
            (schedule,) = input_files(find_schedule(day_in_week, ingest, chamber, reporter))
        listed = schedules.floor_schedule(path, defaults) if (path := path_of(schedule)) else None
        listed = listed or schedules.table_schedule(*read_bills(schedule, "schedule", reporter), defaults)
        listed = listed.of_week(day_in_week, chamber)
        seating = read_seating(roster, None, reporter)
        day = request.parse_day(date) if date else as_of(listed)
        context = self._context(workspace, plan.set("split", chamber=listed.chamber), day)
        summary = forecast_week(
            context, listed, seating, Store(workspace.root), use_board=use_board, top=top, save=save
        )
        if html:
            from rollcall_cli.report.week import week_page

            self._write_page(html, week_page(summary))
        return summary

    def track(self, workspace: Workspace, top: int) -> dict[str, Any]:
        """Return the ledger's entries beside their results."""
        from rollcall_cli.whip import track_record

        _check(None, top)
        ingest = require(workspace, "ingest")
        entries, damaged = ledger.read(workspace.root)
        for path in damaged:
            self._reporter.warn(f"{path} has changed since it was saved, and is left out. Restore it from a backup.")
        rows, scores = track_record.track(entries, load_corpus(ingest), top)
        fates, fate_scores = track_record.track_fates(entries, load_prospects(workspace, self._reporter))
        rows = [row | {"fate": fates[row["id"]]} for row in rows]
        pending = sum(row["status"] == "pending" for row in rows)
        return {
            "entries": rows,
            "scores": scores,
            "fate_scores": fate_scores,
            "pending": pending,
            "damaged": list(map(str, damaged)),
        }

    @cached_property
    def _earlier(self) -> "Predictor":
        """It keeps the context of the day that counts are compared with."""
        return Predictor(self._reporter)

    def _context(self, workspace: Workspace, plan: Plan, date: dt.date | None) -> CountContext:
        if model_of(plan) != FORECASTER:
            plan = with_training_options(plan, workspace, self._reporter)
        stages = [pointers(workspace).get(stage) for stage in TABLES]
        key = (workspace.root.absolute(), require(workspace, "ingest").link, stages, plan, date, ledger.now().date())
        # Nothing can tell whether a Python object has changed since the last count, so it is fitted again.
        if self._last is None or plan.own is not None or self._last[0] != key or self._last[1].collected():
            self._last = key, CountContext(workspace, plan, date, self._reporter)
        return self._last[1]

    def _write_page(self, path: PathLike, page: str) -> None:
        write_page(page, Path(path))
        self._reporter.note(f"Wrote {path}")


def _check_one_or_many(question: request.Question, file: Table | None, html: PathLike | None) -> None:
    described = question.bill or question.title or question.text
    if not described and file is None:
        raise UsageError("Say what to forecast: --bill, a draft's --title or --text-file, or a --file of many.")
    if file is not None and (described or question.sponsor or question.cosponsors or question.mover):
        raise UsageError("--file describes each bill in its own row. Leave the other options that describe one out.")
    if file is not None and html:
        raise UsageError("--html is a page for one bill. For a page of many, use `rollcall upcoming --schedule`.")


def _day_before(since: dt.date | str, day: dt.date | None) -> dt.date:
    then = request.parse_day(since, "--since")
    if then > (day or ledger.now().date()):
        raise UsageError(f"--since {then} is after {'--date' if day else 'today'}. Give an earlier day.")
    return then


def _open_sheet(sheet: PathLike | None, file: Table | None, html: PathLike | None, reporter: Reporter) -> Sheet | None:
    if sheet is None:
        return None
    if file is not None:
        raise UsageError("--sheet is the list for one bill. Leave out --file, and keep a sheet for each.")
    if html and Path(html).resolve() == Path(sheet).resolve():
        raise UsageError("--sheet and --html name the same file. Give the page another name.")
    return Sheet(Path(sheet), reporter)


def _with_sheet(told: Known, sheet: Sheet, context: CountContext, asked: CheckedQuestion, codes: str | None) -> Known:
    """Add the sheet's positions. Where --pin names a member too, it wins."""
    everyone = context.counter.corpus.members.select("member_id").collect().to_series()
    seated = set(asked.voting_body.roster.members["member_id"])
    stated = sheet.positions(asked.voting_body.names, seated, set(everyone), codes)
    return replace(told, pins={member: pin for member, pin in stated.items() if member in asked.voters} | {**told.pins})


def _check(html: PathLike | None, top: int, *tables: Any) -> None:
    if top < 0:
        raise UsageError(f"--top cannot be {top!r}. Give how many members to list.")
    input_files(*map(path_of, tables))
    if html:
        check_page(Path(html), "--html")


def _offer_titles(context: CountContext, wanted: str) -> None:
    """Refuse with the bills whose titles have those words, if there are any."""
    from rollcall_cli.analysis.lookup.bills import search_bills

    found = search_bills(context.counter.corpus, wanted, sponsor=None, term=None, top=_TITLES_OFFERED)[0]
    if near := [f"  {b['bill_id']}  {(b['title'] or '')[:80]}" for b in found["bills"] or found["nearest"]]:
        raise RollcallError("\n".join([f"The corpus has no bill {wanted!r}. Give one of these ids:", *near]))
