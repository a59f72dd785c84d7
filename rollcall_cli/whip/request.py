"""What a user asks to have forecast."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rollcall_cli.data.thresholds import parse_fraction
from rollcall_cli.data.vocabulary import MOTIONS, THRESHOLD_BASES
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.files.archives import Unpacker
from rollcall_cli.files.cells import date_of
from rollcall_cli.files.encoding import decode
from rollcall_cli.sources.conventions.motions import motion_named, typed_motion

ASSUMPTIONS = ("scheduled", "as-it-stands")
COLUMNS = "bill_id title text sponsor_id cosponsors mover_id motion threshold base assume idea_of date chamber"
COLUMNS += " yes_means no_means"
SYNONYMS = {
    "bill_id": "legis_num number",
    "title": "short_title floor_text",
    "text": "summary description bill_text bill_summary",
    "motion": "question vote_question motion_text action",
    "threshold": "requires majority_requirement majority_needed",
    "yes_means": "meaning_yes",
    "no_means": "meaning_no",
    "base": "threshold_base",
    "assume": "assumes",
}


@dataclass(frozen=True)
class Question:
    """One vote: on a bill of the corpus, a draft, or a bill with some of its record changed."""

    bill: str | None = None
    title: str | None = None
    text: str | None = None
    sponsor: str | None = None
    cosponsors: tuple[str, ...] = ()
    mover: str | None = None
    motion: str | None = None
    wording: str = ""  # This is the motion as it was typed, which may say more than its name.
    threshold: str | None = None
    base: str | None = None
    assume: str | None = None  # This is `scheduled` or `as-it-stands`. None lets the schedule and the record decide.
    idea_of: str | None = None  # This is the party whose idea it is.
    yes_means: str | None = None  # what a yes stands for, as the chamber words it
    no_means: str | None = None
    government: tuple[str, ...] = ()  # the parties that the user says govern
    schedule: str | None = None  # This is the name of the schedule that lists it.
    place: str = ""  # An error begins with this, which is the file and line that the question came from.


def parse_day(day: dt.date | str, flag: str = "--date") -> dt.date:
    try:
        return date_of(str(day))
    except ValueError:
        raise UsageError(f"{flag} cannot be {day!r}. Write it as YYYY-MM-DD.") from None


def parse_choice(text: str | None, choices: Sequence[str], name: str) -> str | None:
    choice = re.sub(r"[\s_]+", "-", text.strip().lower()) if text else None
    if choice not in (*choices, None):
        raise UsageError(f"{name} is {text!r}. Write one of: {', '.join(choices)}.")
    return choice


def parse_motion(text: str) -> str:
    """Read a motion's name, or a clerk's wording such as "Motion to table"."""
    if (motion := typed_motion(text)) == "other" and not motion_named(text):
        raise UsageError(f"There is no motion {text!r}. Choose from: {', '.join(MOTIONS)}.")
    return motion


def parse_threshold(text: str) -> str:
    try:
        return parse_fraction(text)
    except ValueError:
        raise UsageError(
            f"The threshold cannot be {text!r}. Give a fraction such as 1/2 or 2/3; "
            "60 of 100 seats is --threshold 3/5 --base seats."
        ) from None


def read_text(path: Path) -> str:
    files = list(Unpacker().unpack(path))
    if len(files) != 1 or files[0].data.startswith((b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise RollcallError(f"{path} is not one plain text file. Save the draft as text, and give that.")
    if not (text := " ".join(decode(files[0])[0].decode().split())):
        raise RollcallError(f"{path} is empty. Put the draft's text in it, or leave --text-file out.")
    return text


def questions_of(rows: Sequence[Mapping[str, Any]], name: str, defaults: Question) -> list[Question]:
    if not rows:
        raise RollcallError(f"{name} lists no bills. Give it a header with a bill or title column, and a row for each.")
    for flag in ("date", "chamber"):
        if any(row[flag] for row in rows):
            raise RollcallError(f"{name} has a {flag} column, but a call has one {flag}. Remove it, and use --{flag}.")
    return [question_of(row, defaults) for row in rows]


def question_of(row: Mapping[str, Any], defaults: Question) -> Question:
    """Read a row with COLUMNS. Flags supply the motion, threshold, base and assumptions of a row that has none."""
    place = f"{row['place']}: "
    if not (row["bill_id"] or row["title"] or row["text"]):
        raise RollcallError(f"{place}there is no bill, title or text. Fill one in, or remove the row.")
    if row["no_means"] and row["motion"] and not row["yes_means"] and not motion_named(row["motion"]):
        # Beside the meaning of a no, a `question` is the meaning of a yes, as it is in a table of roll calls.
        row = {**row, "yes_means": row["motion"], "motion": None}
    try:
        return Question(
            bill=row["bill_id"],
            title=row["title"],
            text=row["text"],
            sponsor=row["sponsor_id"],
            cosponsors=tuple(filter(None, map(str.strip, re.split(r"[;|\n]", row["cosponsors"] or "")))),
            mover=row["mover_id"],
            motion=parse_motion(row["motion"]) if row["motion"] else defaults.motion,
            wording=row["motion"] or defaults.wording,
            threshold=parse_threshold(row["threshold"]) if row["threshold"] else defaults.threshold,
            base=parse_choice(row["base"], THRESHOLD_BASES, "base") or defaults.base,
            assume=parse_choice(row["assume"], ASSUMPTIONS, "assume") or defaults.assume,
            idea_of=row["idea_of"] or defaults.idea_of,
            yes_means=row["yes_means"] or defaults.yes_means,
            no_means=row["no_means"] or defaults.no_means,
            government=defaults.government,
            place=place,
        )
    except UsageError as error:
        raise RollcallError(f"{place}{error}") from error
