"""Forecasts of votes not yet held, and their record afterwards."""

from __future__ import annotations

import datetime as dt
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rollcall_cli.api.base import Base, command
from rollcall_cli.api.counts import TrackRecord, Week, WhipCount, WhipCounts
from rollcall_cli.api.frames import PathLike, Table, as_frame
from rollcall_cli.api.scoring import check_page
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.options import Device
from rollcall_cli.stages.plan import Overrides, Plan
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.files import write_text
from rollcall_cli.workspace.outputs import input_files

if TYPE_CHECKING:
    from rollcall_cli.whip.pins import Positions
    from rollcall_cli.whip.session import Seating, Session

Assumption = Literal["scheduled", "as-it-stands"]
Day = dt.date | str


class Predicting(Base):
    _kept: tuple[tuple[Any, ...], Session] | None = None

    @command
    def predict(
        self,
        bill: str | None = None,
        *,
        title: str | None = None,
        text: str | None = None,
        text_file: PathLike | None = None,
        sponsor: str | None = None,
        cosponsor: str | Sequence[str] | None = None,
        file: Table | None = None,
        motion: str | None = None,
        mover: str | None = None,
        chamber: str | None = None,
        committee: str | None = None,
        threshold: str | float | None = None,
        base: Literal["voting", "present", "seats"] | None = None,
        date: Day | None = None,
        assume: Assumption | None = None,
        position: Positions | None = None,
        positions: Positions | None = None,
        pin: Table | None = None,
        pins: Table | None = None,
        pins_are: Literal["fair", "public"] | None = None,
        roster: Table | None = None,
        member: str | None = None,
        top: int = 10,
        html: PathLike | None = None,
        save: bool = False,
        train_years: int | None = None,
        settings: Overrides | None = None,
        seed: int | None = None,
        device: Device | None = None,
    ) -> WhipCount | WhipCounts:
        """Count the votes on a bill, a draft, or each row of `file`. Everything is checked before any training.

        `positions={"D": "nay"}` and `pins={"Issa": "lean nay"}` say what you know; `position` and `pin` are the same.
        """
        plan = self._plan(locals() | {"text": None})  # a draft's, and not the `--text` of other commands
        described = bill or title or text or text_file
        if not described and file is None:
            raise UsageError("Say what to forecast: --bill, a draft's --title or --text-file, or a --file of many.")
        if file is not None and (described or sponsor or cosponsor or mover):
            raise UsageError(
                "--file describes each bill in its own row. Leave the other options that describe one out."
            )
        if file is not None and html:
            raise UsageError("--html is a page for one bill. For a page of many, use `rollcall upcoming --schedule`.")
        positions, pins = _either(position, positions, "position"), _either(pin, pins, "pin")
        _check(html, top, text_file, file, pins, roster)

        from rollcall_cli.whip import request
        from rollcall_cli.whip.pins import parse_positions

        question = request.Question(
            bill=bill,
            title=title,
            text=_either(text, request.read_text(Path(text_file)) if text_file else None, "text"),
            sponsor=sponsor,
            cosponsors=(cosponsor,) if isinstance(cosponsor, str) else tuple(cosponsor or ()),
            mover=mover,
            motion=request.parse_motion(motion) if motion else None,
            threshold=None if threshold is None else request.parse_threshold(str(threshold)),
            base=base,
            assume=assume,
        )
        questions = [question] if file is None else request.questions_of(*self._bills(file, "file"), question)
        lines, pinned = parse_positions(positions or ()), self._pins(pins)
        if pins_are and pins is None:
            self.reporter.warn("--pins-are had no effect: there is no --pin.")
        seating = self._seating(roster, committee)
        session = self._session(plan, request.parse_day(date) if date else None)
        try:
            asked = [session.ask(each, seating) for each in questions]
        except RollcallError as error:
            if bill and str(error).startswith(f"The corpus has no bill {bill!r}. Give"):  # no number is near it
                _offer_titles(session, bill)
            raise
        told = [session.tell(each, lines, pinned, member, public=pins_are == "public") for each in asked]
        counts = [session.count(each, known, member, top) for each, known in zip(asked, told, strict=True)]
        if html:
            self._write_page(html, WhipCount(counts[0]).page())
        if save:
            session.save(counts, told)
        return WhipCount(counts[0]) if file is None else WhipCounts({"forecasts": counts})

    @command
    def upcoming(
        self,
        *,
        week: Day | None = None,
        schedule: Table | None = None,
        date: Day | None = None,
        chamber: str | None = None,
        assume: Assumption | None = None,
        roster: Table | None = None,
        top: int = 10,
        html: PathLike | None = None,
        save: bool = False,
        train_years: int | None = None,
        settings: Overrides | None = None,
        seed: int | None = None,
        device: Device | None = None,
    ) -> Week:
        """Forecast every item on the House's floor schedule for a week, or in a table of bills and motions."""
        plan = self._plan(locals())
        _check(html, top, schedule, roster)
        ingest = require(self.workspace, "ingest")

        from rollcall_cli.data.known import Told
        from rollcall_cli.whip import request, schedules
        from rollcall_cli.whip.week import as_of, find_schedule, forecast_week

        # The leaders made the schedule, so they have agreed to every vote on it.
        defaults = request.Question(assume=assume or "scheduled")
        day_in_week = request.parse_day(week, "--week") if week else None
        if schedule is None:
            schedule = find_schedule(day_in_week, ingest, chamber, self.reporter)
        listed = schedules.floor_schedule(path, defaults) if (path := _path(schedule)) else None
        listed = listed or schedules.table_schedule(*self._bills(schedule, "schedule"), defaults)
        listed = listed.of_week(day_in_week, chamber)
        seating = self._seating(roster, None)
        day = request.parse_day(date) if date else as_of(listed)
        session = self._session(plan.set("split", chamber=listed.chamber), day)
        result = Week(forecast_week(session, listed, seating, top))
        if html:
            self._write_page(html, result.page())
        if save:
            session.save(result["forecasts"], [Told()] * len(result["forecasts"]))
        return result

    @command
    def track(self, *, top: int = 3) -> TrackRecord:
        """Score the saved forecasts on the roll calls that have come in, with each vote's `top` surprises."""
        _check(None, top)
        ingest = require(self.workspace, "ingest")

        from rollcall_cli.stages.common.loading import load_corpus
        from rollcall_cli.whip import ledger, tracking

        entries, damaged = ledger.read(self.root)
        for path in damaged:
            self.reporter.warn(f"{path} has changed since it was saved, and is left out. Restore it from a backup.")
        rows, scores = tracking.track(entries, load_corpus(ingest), top)
        pending = sum(row["status"] == "pending" for row in rows)
        return TrackRecord({"entries": rows, "scores": scores, "pending": pending, "damaged": list(map(str, damaged))})

    def _session(self, plan: Plan, date: dt.date | None) -> Session:
        from rollcall_cli.whip import ledger
        from rollcall_cli.whip.session import Session

        key = (self.root.absolute(), require(self.workspace, "ingest").link, plan, date, ledger.now().date())
        if self._kept is None or self._kept[0] != key or self._kept[1].collected():
            self._kept = key, Session(self.workspace, plan, date, self.reporter)
        return self._kept[1]

    def _rows(
        self, table: Table, name: str, columns: str, needs: str, also: Mapping[str, str], pairs: tuple[str, str]
    ) -> tuple[list[Any], str]:
        """Return a list's rows, and what messages call it."""
        from rollcall_cli.sources.lists import read_list

        path = _path(table)
        name = str(path or name)
        listed = read_list(path or as_frame(table, name, pairs), columns, needs=needs, also=also, name=name)
        for note in listed.notes:
            self.reporter.warn(note)
        return listed.rows, name

    def _bills(self, table: Table, name: str) -> tuple[list[Any], str]:
        from rollcall_cli.whip.request import COLUMNS, SYNONYMS

        return self._rows(table, name, COLUMNS, "bill_id|title|text", SYNONYMS, ("bill_id", "motion"))

    def _pins(self, table: Table | None) -> list[Any]:
        from rollcall_cli.whip.pins import COLUMNS, SYNONYMS, rows_of

        if table is None:
            return []
        if (rows := rows_of(table)) is not None:
            return rows
        rows, name = self._rows(table, "pins", COLUMNS, "position name|member_id", SYNONYMS, ("name", "position"))
        if not rows:
            self.reporter.warn(f"--pin had no effect: {name} lists nobody.")
        return rows

    def _seating(self, table: Table | None, committee: str | None) -> Seating:
        from rollcall_cli.whip.rosters import COLUMNS, SYNONYMS
        from rollcall_cli.whip.session import Seating

        if table is None:
            return Seating(committee=committee)
        rows, name = self._rows(table, "roster", COLUMNS, "member_id|name", SYNONYMS, ("name", "party"))
        return Seating(tuple(tuple(row.items()) for row in rows), name, committee)

    def _write_page(self, path: PathLike, page: str) -> None:
        write_text(Path(path), page)
        self.reporter.note(f"Wrote {path}")


def _offer_titles(session: Session, wanted: str) -> None:
    from rollcall_cli.analysis.lookup.bills import search_bills

    found = search_bills(session.counter.corpus, wanted, sponsor=None, term=None, top=5)[0]
    if near := [f"  {b['bill_id']}  {(b['title'] or '')[:80]}" for b in found["bills"] or found["nearest"]]:
        raise RollcallError("\n".join([f"The corpus has no bill {wanted!r}. Give one of these ids:", *near]))


def _path(table: Any) -> Path | None:
    return Path(table).expanduser() if isinstance(table, str | os.PathLike) else None


def _either(one: Any, other: Any, name: str) -> Any:
    if one is not None and other is not None:
        raise UsageError(f"The {name} argument is given in two ways. Keep one.")
    return other if one is None else one


def _check(html: PathLike | None, top: int, *tables: Any) -> None:
    if html:
        check_page(Path(html), "--html")
    if top < 0:
        raise UsageError(f"--top cannot be {top!r}. Give how many members to list.")
    input_files(*(str(path) for path in map(_path, tables) if path))
