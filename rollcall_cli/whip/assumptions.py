"""Whether a count may assume the leaders' blessing. It may only where something shows that they have given it."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rollcall_cli.fetch.plan import monday_of
from rollcall_cli.forecaster.unscheduled import HELD, Premise
from rollcall_cli.report.sentence import ON_THE_BILL
from rollcall_cli.whip import schedules
from rollcall_cli.whip.drafts import Upcoming
from rollcall_cli.whip.procedure import is_nomination
from rollcall_cli.whip.progress import Progress
from rollcall_cli.whip.request import Question
from rollcall_cli.workspace.artifact import Artifact

FETCHED = Path("rollcall-data")  # `fetch` saves here unless it is told otherwise.


@dataclass(frozen=True)
class Assumption:
    premise: Premise
    because: str  # This is asked, schedule, record or motion, or unscheduled if nothing shows the leaders' blessing.
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return "scheduled" if self.premise.scheduled else "as-it-stands"


def assumption_for(question: Question, upcoming: Upcoming, progress: Progress) -> Assumption:
    """What the user asks for comes first, then the schedule, and then the bill's record."""
    if not _is_on_the_bill(upcoming) or question.no_means:
        given = {"--assume": question.assume == "as-it-stands", "--idea-of": question.idea_of}
        idle = (f"{flag} had no effect: it applies only to a vote on the bill itself." for flag in given if given[flag])
        return Assumption(HELD, "motion", tuple(idle))
    # Under a new title, a bill is no longer the one that a committee or the leaders took up.
    progress = Progress() if question.title else progress
    today = Premise(False, progress.reported, progress.own_committee, question.idea_of)
    scheduled = Premise(idea_of=question.idea_of)
    if question.assume == "as-it-stands":
        return Assumption(today, "asked")
    if question.schedule and not progress.taken_up:
        note = (
            f"Only its place on {Path(question.schedule).name} shows that the leaders will hold the vote. "
            "Without that schedule, `rollcall predict` counts it as members stand today, which may differ."
        )
        return Assumption(scheduled, "schedule", (note,))
    if question.schedule or question.assume:
        return Assumption(scheduled, "schedule" if question.schedule else "asked")
    if progress.taken_up:
        return Assumption(scheduled, "record", ("Its record shows that the leaders have taken it up.",))
    return Assumption(today, "unscheduled")


def _is_on_the_bill(upcoming: Upcoming) -> bool:
    motion = upcoming.rollcall["motion"]
    on_nomination = motion in ("cloture", "proceed") and is_nomination(upcoming.record)
    return motion in ON_THE_BILL and not on_nomination


def saved_schedule(monday: dt.date, ingest: Artifact) -> Path | None:
    """Return the House's floor schedule for a week, if `fetch` has saved it."""
    folders = (*map(Path, ingest.parameters["paths"]), FETCHED)
    return next(filter(Path.is_file, (folder / "schedule" / f"{monday:%Y%m%d}.xml" for folder in folders)), None)


def scheduled_bills(days: Iterable[dt.date], ingest: Artifact) -> dict[str | None, Question]:
    """Return, by bill, what the House's saved schedules list for the weeks of some days."""
    listed: dict[str | None, Question] = {}
    for monday in sorted(set(map(monday_of, days))):
        path = saved_schedule(monday, ingest)
        if path and (schedule := schedules.floor_schedule(path, Question(schedule=path.name))):
            questions = (item.question for item in reversed(schedule.items) if not item.pulled)
            listed |= {question.bill: question for question in questions if isinstance(question, Question)}
    return listed
