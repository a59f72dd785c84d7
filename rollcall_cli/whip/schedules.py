"""What is coming up: the House's weekly floor schedule, or any legislature's table of bills and motions."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.fetch.plan import congress_on, monday_of
from rollcall_cli.files.archives import Unpacker
from rollcall_cli.files.cells import date_of, parse_dates
from rollcall_cli.files.headers import LINE
from rollcall_cli.files.markup import Element, parse_xml
from rollcall_cli.sources.conventions.congress import measure
from rollcall_cli.whip.request import Question, question_of

# Typed by hand, with or without dots and spaces, and often after words such as "Senate amendments to".
_NUMBER = re.compile(r"\b[HS][\s.]*(?:R|(?:(?:J|Con)[\s.]*)?Res)?[\s.]*\d+", re.IGNORECASE)
_NO_NUMBER = "It has no bill number."
# What those words say of the motion. A suspension is one vote, whatever it is on.
_MOTIONS = {
    "veto": "veto-override",
    "conference report": "conference-report",
    "instruct": "instruct",
    "to conference": "procedural",
    "discharge": "proceed",
    "to table": "table",
    "amendment": "concur",
    "concur in": "concur",
}


@dataclass(frozen=True)
class Item:
    label: str  # This is the bill's number as it was typed.
    title: str | None
    category: str | None  # This is suspension, rule or other. It is None in a user's table.
    question: Question | str  # Text in its place gives the reason why there is no question.
    pulled: bool = False
    chamber: str | None = None
    day: dt.date | None = None


@dataclass(frozen=True)
class Schedule:
    name: str
    items: list[Item]
    week: dt.date | None = None
    updated: str | None = None
    chamber: str | None = None

    def of_week(self, day: dt.date | None, chamber: str | None) -> "Schedule":
        """Hold the schedule to the week and chamber asked for. A table may cover many weeks."""
        monday = day and monday_of(day)
        if self.week and monday and monday_of(self.week) != monday:
            raise UsageError(f"{self.name} is for the week of {self.week}, not of {monday}. Leave --week out.")
        if self.chamber and chamber and chamber.lower() != self.chamber:
            raise UsageError(f"{self.name} is the House's schedule. Leave --chamber out, or give a table of bills.")
        items = [
            replace(item, question=f"It is for another week: {item.day}.")
            if monday and item.day and monday_of(item.day) != monday
            else item
            for item in self.items
        ]
        return replace(self, items=items, week=self.week or monday)


def floor_schedule(path: Path, defaults: Question) -> Schedule | None:
    """Read the House's XML. Return None for a file that is no markup, and so may be a table."""
    file = next(Unpacker().unpack(path), None)
    if file is None or not file.data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return None
    is_page = re.search(rb"<html", file.data[:1000], re.IGNORECASE)
    if is_page or (root := parse_xml(file)).tag != "floorschedule":
        raise RollcallError(
            f"{file.name} is not the House's floor schedule, and may be an error page. "
            "Download the week's XML again, or give a table with bill and motion columns."
        )
    week = None
    with suppress(ValueError):
        week = dt.date.fromisoformat(root.get("week-date", "").strip()[:10])
    if week is None:
        raise RollcallError(f"{file.name} has no readable week-date on <floorschedule>. Write it as YYYY-MM-DD.")
    term = root.get("congress-num", "").strip() or congress_on(week + dt.timedelta(4))
    items = [_item(element, term, defaults) for element in root.iter("floor-item")]
    return Schedule(file.name, items, week, root.get("update-date") or None, "house")


def _item(element: Element, term: int | str, defaults: Question) -> Item:
    label, title = (
        " ".join("".join(found.itertext()).split()) if (found := element.find(tag)) is not None else ""
        for tag in ("legis-num", "floor-text")
    )
    heading = next((parent.get("type", "") for parent in element.iterancestors("category")), "").lower()
    category = "suspension" if "suspen" in heading else "rule" if "rule" in heading else "other"
    question: Question | str = _NO_NUMBER
    if number := _NUMBER.search(label):
        # A title may cite other bills or begin with any word, so it is read only where it opens with a motion.
        opening = re.match(r"(?i)(?:motion (?:to|on) |veto message|conference report|senate amendment).{0,30}", title)
        wording = f"{label} {opening[0] if opening else ''}".lower()
        motion = next((motion for words, motion in _MOTIONS.items() if words in wording), None)
        motion = "suspension" if category == "suspension" else motion
        question = replace(defaults, bill=measure(number[0], term)[0], motion=motion)
    return Item(label, title or None, category, question, pulled=bool(element.get("remove-date", "").strip()))


def table_schedule(rows: Sequence[Mapping[str, Any]], name: str, defaults: Question) -> Schedule:
    """Read rows with the columns of `predict --file`. Beside a bill's number, a title only labels the item."""
    items = []
    for row, day in zip(rows, _days(rows, name), strict=True):
        question: Question | str = _NO_NUMBER
        if row["bill_id"] or row["sponsor_id"] or row["text"]:
            try:
                question = question_of({**row, "title": None, "text": None} if row["bill_id"] else row, defaults)
            except RollcallError as error:
                question = str(error)
        items.append(Item(row["bill_id"] or "", row["title"], None, question, chamber=row["chamber"], day=day))
    return Schedule(name, items)


def _days(rows: Sequence[Mapping[str, Any]], name: str) -> list[dt.date | None]:
    """The whole column says whether 11/12/2023 begins with its month."""
    with suppress(ValueError):
        return [date_of(row["date"]) if row["date"] else None for row in rows]
    cells = {"date": [row["date"] for row in rows], LINE: [row["place"].rpartition(" ")[2] for row in rows]}
    days = parse_dates(pl.DataFrame(cells), "date", name)
    # That reads 1/15/27 as the date of a record, which cannot lie ahead.
    return days.zip_with(days.dt.year() > dt.date.today().year - 98, days.dt.offset_by("100y")).to_list()
