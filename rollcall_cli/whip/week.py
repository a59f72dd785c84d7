"""Forecasting every item on a schedule."""

import datetime as dt
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.data.known import Known
from rollcall_cli.errors import BillError, RollcallError, UsageError
from rollcall_cli.fetch.plan import monday_of
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.common.provenance import is_sample
from rollcall_cli.whip import ledger
from rollcall_cli.whip.assumptions import FETCHED, saved_schedule
from rollcall_cli.whip.context import CheckedQuestion, CountContext, Seating
from rollcall_cli.whip.entered import ask_with_entries
from rollcall_cli.whip.entries import Store
from rollcall_cli.whip.schedules import Item, Schedule
from rollcall_cli.workspace.artifact import Artifact


def find_schedule(day: dt.date | None, ingest: Artifact, chamber: str | None, reporter: Reporter) -> Path:
    """Return the copy that `fetch` saved, or else download one. At a weekend, the week meant is the coming one."""
    monday = monday_of(day or ledger.now().date() + dt.timedelta(2))
    house = load_corpus(ingest).rollcalls.filter(
        pl.col("rollcall_id").str.contains(r"^h\d+-\d+\.\d+$"), chamber="house"
    )
    if (chamber or "house").lower() != "house" or house.head(1).collect().is_empty():
        raise UsageError(
            "Only the US House publishes a schedule that rollcall can find. "
            "Give --schedule FILE, a table with the columns bill and motion."
        )
    if saved := saved_schedule(monday, ingest):
        return saved
    from rollcall_cli.fetch.folder import fetch_schedule

    try:
        if fetched := fetch_schedule(monday, FETCHED, reporter=reporter):
            return fetched
    except RollcallError as error:
        cause = str(error).split("\n")[:2][-1].strip()  # The lines that follow name flags which only `fetch` has.
        raise RollcallError(
            f"The schedule for the week of {monday} is not in {FETCHED}, and could not be downloaded: {cause}\n"
            f"Run `rollcall fetch --week {monday}` when you are online, or give --schedule FILE."
        ) from error
    raise RollcallError(
        f"The House has no floor schedule for the week of {monday}: a recess, or not posted yet. "
        "Try another --week, or give --schedule FILE."
    )


def as_of(schedule: Schedule) -> dt.date | None:
    """A week is forecast from its first morning, so that a past one has no hindsight; the present one from today."""
    if schedule.week is None:
        return min((item.day for item in schedule.items if item.day), default=None)
    today = ledger.now().date()
    return today if schedule.week <= today and monday_of(today) == monday_of(schedule.week) else schedule.week


def forecast_week(
    context: CountContext, schedule: Schedule, seating: Seating, store: Store, *, use_board: bool, top: int, save: bool
) -> dict[str, Any]:
    """Return the forecasts, closest vote first, and the items that have none."""
    counter, ready, unmatched = context.counter, [], []
    chamber = counter.view.period.chamber
    context.voting_body(seating)  # A fault in the roster is raised here, so that no item is blamed for it.
    done = _held_already(context, schedule.week)
    for item in (item for item in schedule.items if not item.pulled):
        asked = _asked(context, item, schedule.name, seating)
        if isinstance(asked, CheckedQuestion) and asked.vote.bill_id:
            key = (asked.vote.bill_id, asked.vote.motion, asked.question.mover)
            asked, done[key] = done.get(key, asked), "It is listed twice."
        if isinstance(asked, str):
            unmatched.append({"item": item.label, "title": item.title, "reason": asked})
        else:
            entered = ask_with_entries(context, store, asked.question, seating, use_board=use_board)
            ready.append((entered, entered.use(Known()), {"item": item.label, "category": item.category}))
    # Counting waits until now, so that the counter can take all the prepared votes at once.
    forecasts: list[dict[str, Any]] = [
        each.marked(context.count(each.asked, told, top=top)) | listing for each, told, listing in ready
    ]
    if save:
        context.save(forecasts, [told for _, told, _ in ready])
    forecasts.sort(key=lambda c: (abs(c["p_pass"] - 0.5), abs(c["expected_yeas"] - c["votes_needed"])))
    by_voice = any(count["motion"] == "suspension" for count in forecasts) and counter.view.period.us_congress
    first = forecasts[0] if forecasts else {}
    return {
        "week": schedule.week and str(schedule.week),
        "date": str(counter.date) if counter.date else first.get("date"),
        "chamber": chamber,
        "schedule": schedule.name,
        "updated": schedule.updated,
        "synthetic": is_sample(counter.ingest),
        **{key: first.get(key) for key in ("source", "model")},
        "forecasts": forecasts,
        "unmatched": unmatched,
        "pulled": [{"item": item.label, "title": item.title} for item in schedule.items if item.pulled],
        "notes": ["Most suspensions pass by voice. Their counts are for a roll call, if one is demanded."] * by_voice,
    }


def _asked(context: CountContext, item: Item, schedule: str, seating: Seating) -> CheckedQuestion | str:
    """Return the item ready to be counted, or the reason why it cannot be."""
    if isinstance(item.question, str):
        return item.question
    chamber = context.counter.view.period.chamber
    if item.chamber and not f"-{chamber}".endswith("-" + "-".join(item.chamber.lower().split())):
        return f"It is before another chamber than the {chamber}: {item.chamber}. See --chamber."
    try:
        return context.ask(replace(item.question, schedule=schedule), seating)
    except BillError as error:
        return error.problem.removeprefix(item.question.place)
    except RollcallError as error:
        return str(error).removeprefix(item.question.place)


def _held_already(
    context: CountContext, week: dt.date | None
) -> dict[tuple[str, str, str | None], CheckedQuestion | str]:
    """In midweek, some items have had their vote."""
    if week is None:
        return {}
    held = context.counter.view.agenda.filter(pl.col("date") >= week).select("bill_id", "motion", "date")
    return {(bill, motion, None): f"It was voted on {day}." for bill, motion, day in held.rows()}
