"""What a user can do on the board. Every count comes from `Project.predict`, which reads the entries by itself."""

import shlex
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from textwrap import shorten
from typing import Any, TypeVar

import polars as pl

from rollcall_cli.analysis.lookup.bills import bills_with_prospects
from rollcall_cli.board import views
from rollcall_cli.board.importing import edits_in_sheet
from rollcall_cli.board.wording import without_flags
from rollcall_cli.data.periods import choose_chamber
from rollcall_cli.errors import RollcallError, own_errors
from rollcall_cli.progress import Reporter
from rollcall_cli.project import Project
from rollcall_cli.prospects.forecast import Prospects
from rollcall_cli.report.sentence import chamber_name
from rollcall_cli.report.whip import whip_page
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.stages.common.prospects import load_prospects
from rollcall_cli.stages.common.provenance import is_sample
from rollcall_cli.whip import ledger
from rollcall_cli.whip.entries import Draft, Edit, Entries, Reading, Store
from rollcall_cli.whip.sheet import new_sheet
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.locks import holding
from rollcall_cli.workspace.workspace import Workspace, default_root

T = TypeVar("T")
Summary = dict[str, Any]

_BILLS_LISTED = 25
_TITLE_WIDTH = 150  # characters of a draft's text that stand in for a missing title
_SAME_YEAS = 0.001  # A count that differs from the last by less than this differs only by rounding.


class _GivingWayError(Exception):
    """The search for a path has stopped, so that a redraw need not wait for it."""


class Progress(Reporter):
    """Keeps the latest step of the work, which the page asks for while it waits."""

    def __init__(self) -> None:
        self.doing = ""
        self.waiting: set[int] = set()  # the threads that are waiting for the models

    def checkpoint(self) -> None:
        if self.waiting:
            raise _GivingWayError

    def note(self, message: str) -> None:
        self.doing = without_flags(message)

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        self.note(description)
        yield from items


class Board:
    """One workspace, shared by the threads that answer the page. `options` go to every call of `predict`."""

    def __init__(self, root: Path, options: Mapping[str, Any]) -> None:
        self.root, self.store, self.progress = root, Store(root), Progress()
        self._options = options
        self._lock = threading.RLock()
        self._projects: dict[str | None, Project] = {}  # by chamber, as each keeps only its last model at hand
        self._loaded: tuple[str, Prospects] | None = None  # with the id of its corpus
        self._first_seen: dict[tuple[str, str], Reading] = {}  # the last count of each bill that has no entries yet

    def workspace(self) -> Summary:
        """Return the chambers, the usual one first. With no records, there are none."""
        with self._working():
            if (ingest := Workspace(self.root).current("ingest")) is None:
                is_default = self.root.resolve() == default_root().resolve()
                prefix = "" if is_default else f"ROLLCALL_WORKSPACE={shlex.quote(str(self.root.absolute()))} "
                return {"chambers": [], "synthetic": False, "ingest": f"{prefix}rollcall ingest"}
            corpus = self._prospects().corpus
            usual = choose_chamber(corpus, None)
            held = corpus.rollcalls.filter(~pl.col("committee")).select("chamber").unique().collect()["chamber"]
        chambers = sorted(held, key=lambda chamber: (chamber != usual, chamber))
        return {"chambers": [{"id": c, "name": chamber_name(c)} for c in chambers], "synthetic": is_sample(ingest)}

    def load_sample(self) -> None:
        with self._working():
            if Workspace(self.root).current("ingest") is not None:
                raise RollcallError("This workspace has records already, so the sample was not loaded.")
            self._project(None).ingest(SAMPLE_DIR)

    def search(self, query: str) -> Summary:
        """Find bills by their words. With none, list those with the best prospects."""
        with self._working():
            found, _ = bills_with_prospects(
                self._prospects(), query, sponsor=None, term=None, statuses=(), by_prospects=not query.strip(),
                day=None, top=_BILLS_LISTED,
            )  # fmt: skip
        return {"total": found["total"], "bills": list(map(views.found_bill, found["bills"] or found["nearest"]))}

    def watch_list(self) -> Summary:
        with own_errors():
            everything, faults = self.store.read_all()
        rows = []
        for entries in everything:
            if entries.watched or entries.draft:
                try:
                    rows.append(views.watched_bill(*self._recount(entries.chamber, entries.bill)))
                except RollcallError as error:
                    rows.append(views.uncounted_bill(entries, without_flags(str(error))))
        return {"bills": rows, "faults": faults}

    def add_draft(self, chamber: str, draft: Draft) -> str:
        """Keep a draft once it has been counted, which checks its sponsor."""
        text = " ".join(draft.text.split())
        if not (title := draft.title.strip() or shorten(text, _TITLE_WIDTH, placeholder="…")):
            raise RollcallError("Paste the draft's text, or give it a title.")
        count = self._predict(chamber, None, title=title, text=text or None, sponsor=draft.sponsor.strip() or None)
        sponsor = count["sponsor"]["member_id"] if count["sponsor"] else ""
        with own_errors():
            return self.store.add_draft(count["chamber"], Draft(title, text, sponsor)).bill

    def bill(self, chamber: str, bill: str) -> Summary:
        return views.bill(*self._recount(chamber, bill))

    def enter(self, chamber: str, bill: str, edits: Sequence[Edit]) -> None:
        with self._changing(chamber, bill) as entries:
            entries.enter(edits)

    def undo(self, chamber: str, bill: str, place: int) -> None:
        with self._changing(chamber, bill) as entries:
            entries.undo(place)

    def watch(self, chamber: str, bill: str, *, watched: bool) -> None:
        with self._changing(chamber, bill) as entries:
            entries.watched = watched

    def path(self, chamber: str, bill: str) -> Summary | None:
        """Return the path to the bill's goal, or None if it gave way to other work and should be asked for again."""
        with self._working(is_urgent=False), suppress(_GivingWayError):
            goal = self.store.read(chamber, bill).standing("vote").get("", {}).get("goal", "pass")
            return views.path(self._predict(chamber, bill, goal=goal))
        return None

    def import_sheet(self, chamber: str, bill: str, data: bytes, name: str) -> Summary:
        """Enter a sheet as one change. Return how many members it changed, and what was left out.

        A sheet that comes back after some days still holds what was exported, which must not replace newer entries.
        """
        edits, left_out = edits_in_sheet(data, name, self._predict(chamber, bill)["members"])
        with self._changing(chamber, bill) as entries:
            before, outdated = len(entries.changes), entries.outdated(edits)
            entries.enter([edit for edit in edits if edit not in outdated])
        changed = {edit.id for change in entries.changes[before:] for edit in change.edits}
        kept = [f"the {edit.field} of {edit.name}" for edit in outdated]
        return {"members": len(changed), "left_out": left_out, "kept": kept}

    def export_sheet(self, chamber: str, bill: str, *, as_workbook: bool) -> bytes:
        count, entries = self._recount(chamber, bill)
        return new_sheet(count["members"], entries.standing("member"), ".xlsx" if as_workbook else ".csv")

    def member(self, chamber: str, bill: str, member_id: str) -> Summary:
        count, record = self._predict(chamber, bill, member=member_id), None
        with self._working(), suppress(RollcallError):  # A newcomer has no record.
            held = self._prospects().corpus.rollcalls.filter(chamber=chamber)
            term = held.select(pl.col("term").sort_by("date").last()).collect().item()
            record = self._project(chamber).member(member_id, chamber=chamber, term=term).to_dict()
        return views.member(count["member"], record, self.store.read_all()[0])

    def save(self, chamber: str, bill: str) -> str:
        """Add the count to the track record, and return the id that it has there."""
        return str(self._predict(chamber, bill, save=True)["saved"])

    def publish(self, chamber: str, bill: str, *, with_notes: bool) -> str:
        count, entries = self._recount(chamber, bill)
        notes = list(filter(None, map(without_flags, count["notes"])))
        return whip_page(count | {"notes": notes}, entries.standing("member") if with_notes else {})

    def _recount(self, chamber: str, bill: str) -> tuple[Summary, Entries]:
        """Count a bill. If it is watched and the count has moved, add that to its counts over time."""
        with self._working():
            count = self._predict(chamber, bill)
            key = count["chamber"], count["bill_id"] or bill
            entries = self.store.read(*key)
            figures = (count["expected_yeas"], tuple(count["interval"]), count["votes_needed"], count["p_pass"])
            reading = Reading(ledger.now(), *figures)
            if not (entries.watched or entries.counts):
                self._first_seen[key] = reading
            elif not entries.counts or _has_moved(entries.counts[-1], reading):
                with self._changing(*key) as entries:
                    entries.counts.append(reading)
        return count, entries

    @contextmanager
    def _changing(self, chamber: str, bill: str) -> Iterator[Entries]:
        """This does not wait for a model that is training, so an entry is on disk at once."""
        with own_errors(), self.store.changing(chamber, bill) as entries:
            if not entries.counts and (first := self._first_seen.get((chamber, bill))):
                entries.counts.append(first)
            yield entries

    def _predict(self, chamber: str, bill: str | None, **asked: Any) -> Summary:
        with self._working():
            return self._project(chamber).predict(bill, chamber=chamber, **self._options, **asked).to_dict()

    def _project(self, chamber: str | None) -> Project:
        return self._projects.setdefault(chamber, Project(self.root, reporter=self.progress))

    def _prospects(self) -> Prospects:
        """Keep the bills' histories between searches, until a new `ingest`."""
        workspace = Workspace(self.root)
        corpus_id = require(workspace, "ingest").id
        if self._loaded is None or self._loaded[0] != corpus_id:
            self._loaded = corpus_id, load_prospects(workspace, self.progress)
        return self._loaded[1]

    @contextmanager
    def _working(self, *, is_urgent: bool = True) -> Iterator[None]:
        """Let one thread at a time use the models, and keep `gc` out only for that long."""
        if is_urgent:
            self.progress.waiting.add(threading.get_ident())
        with self._lock, own_errors(), holding():
            self.progress.waiting.discard(threading.get_ident())
            try:
                yield
            finally:
                self.progress.doing = ""


def _has_moved(last: Reading, now: Reading) -> bool:
    others = [(reading.interval, reading.votes_needed, reading.p_pass) for reading in (last, now)]
    return abs(last.expected_yeas - now.expected_yeas) > _SAME_YEAS or others[0] != others[1]
